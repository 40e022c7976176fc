import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from neatarena import lab

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.usefixtures("no_report")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster(ExitStack):
    """A real scheduler and workers, each a process in an empty folder of its own."""

    def start(self, folder, workers, **environment):
        self.folders, contact = folder, folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "scheduler", "--port", "0", "--scheduler-file", contact)
        options = "--scheduler-file", contact, "--nthreads", "1", "--no-nanny"
        self.workers = [self._dask(f"worker{index}", "worker", *options, **environment) for index in range(workers)]
        with distributed.Client(scheduler_file=contact, timeout=120) as client:
            client.wait_for_workers(workers, timeout=120)
            return client.scheduler.address

    def _dask(self, name, *words, **environment):
        (self.folders / name).mkdir()
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
        process = self.enter_context(subprocess.Popen(command, cwd=self.folders / name, env=os.environ | environment))
        self.callback(process.kill)
        return process


@pytest.fixture
def cluster(monkeypatch):
    monkeypatch.setattr("neatarena.lab.studies.cluster._CENSUS_SECONDS", 0)
    with Cluster() as cluster:
        yield cluster


def killing(process):
    return lambda progress: process.kill() if (progress.stage, progress.done) == ("runs", 8) else None


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, mixed, tmp_path, caplog):
    address = cluster.start(tmp_path, workers=2)
    summary = lab.study(mixed[0], out=tmp_path / "out", cluster=address, observer=killing(cluster.workers[0]))
    assert cluster.workers[0].poll() is not None
    assert "died or left" in caplog.text
    assert (summary.folder / "runs.csv").read_bytes() == (mixed[1].folder / "runs.csv").read_bytes()
    assert not any((tmp_path / "worker1").iterdir())


def test_a_lost_scheduler_leaves_a_study_that_goes_on_locally(cluster, mixed, rows_of, tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.lab.studies.cluster.CONNECT_SECONDS", 2)
    address, out = cluster.start(tmp_path, workers=1), tmp_path / "out"
    with pytest.raises(ConnectionError, match="lost the scheduler"):
        lab.study(mixed[0], out=out, cluster=address, observer=killing(cluster.scheduler))
    assert 8 <= len(rows_of(out / "runs.csv")) < 54
    lab.study(out, workers=1)
    assert (out / "runs.csv").read_bytes() == (mixed[1].folder / "runs.csv").read_bytes()


def test_a_worker_of_another_version_is_refused(cluster, tmp_path):
    installed = tmp_path / "site" / "neatarena-0.0.1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: neatarena\nVersion: 0.0.1\n")
    address = cluster.start(tmp_path, workers=1, PYTHONPATH=str(installed.parent))
    with pytest.raises(lab.InputError, match=r"the worker tcp://127\.0\.0\.1:\d+ has neatarena 0\.0\.1, but"):
        lab.study("paper", out=tmp_path / "out", cluster=address)
    assert not (tmp_path / "out").exists()


def test_an_unreachable_scheduler_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.lab.studies.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    with pytest.raises(lab.InputError, match="no Dask scheduler answers"):
        lab.study("paper", out=tmp_path / "out", cluster=address)
    with pytest.raises(lab.InputError, match="not a scheduler's address"):
        lab.study("paper", out=tmp_path / "out", cluster="tcp://127.0.0.1:port")
    assert not (tmp_path / "out").exists()
