import math
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from neatarena import lab
from neatarena.lab.studies.engine import fingerprint

dask = pytest.importorskip("dask")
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
    monkeypatch.setattr("neatarena.lab.studies.cluster._WORKER_CHECK_SECONDS", 0)
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def tiny_study(study_file):
    """If a refusal fails to come, this ends at once."""
    return study_file("task: xor\nseeds: 1\nset: {population: 4, generations: 1}")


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


def test_a_study_outlives_workers_that_retire(mixed, tmp_path):
    options = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    retired = []
    # A call to a worker that has just left would otherwise be tried for 30 seconds.
    patience = {"distributed.comm.timeouts.connect": "3s", "distributed.deploy.lost-worker-timeout": "100ms"}
    with (
        dask.config.set(patience),
        distributed.LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **options) as cluster,
    ):

        def retire_the_only_worker(progress):
            """As at the end of its lifetime. The cluster is empty until `adapt` replaces it."""
            if (progress.stage, progress.done) == ("runs", 8):
                (worker,) = cluster.workers.values()
                cluster.sync(worker.close_gracefully)
                retired.append(worker.status.name)

        cluster.adapt(minimum=1, maximum=1, interval="100ms")
        address = cluster.scheduler_address
        summary = lab.study(mixed[0], out=tmp_path / "out", cluster=address, observer=retire_the_only_worker)
    assert (retired, summary.failed) == (["closed"], 0)
    assert summary.data.read_bytes() == mixed[1].data.read_bytes()


def test_a_worker_of_another_version_is_refused(cluster, tiny_study, tmp_path):
    installed = tmp_path / "site" / "llvmlite-0.0.1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: llvmlite\nVersion: 0.0.1\n")
    address = cluster.start(tmp_path, workers=1, PYTHONPATH=str(installed.parent))
    with pytest.raises(lab.InputError, match=r"the worker tcp://127\.0\.0\.1:\d+ has llvmlite 0\.0\.1, but"):
        lab.study(tiny_study, out=tmp_path / "out", cluster=address)
    assert not (tmp_path / "out").exists()


def test_a_worker_with_other_source_code_of_the_same_version_is_refused(cluster, tiny_study, tmp_path):
    root, copy = Path(lab.__file__).parents[1], tmp_path / "site" / "neatarena"
    for folder in ("neat", "arenas", "agents", "simulator", "lab"):
        shutil.copytree(root / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    source = copy / "lab/problems/base.py"
    source.write_text(source.read_text("utf-8") + "MAX_TRIALS = 5\n", "utf-8")
    address = cluster.start(tmp_path, workers=1, PYTHONPATH=str(copy.parent))
    with pytest.raises(lab.InputError, match=r"has the neatarena source code \w{8}, but this machine"):
        lab.study(tiny_study, out=tmp_path / "out", cluster=address)
    assert not (tmp_path / "out").exists()


def test_a_maths_library_that_rounds_differently_changes_the_fingerprint(monkeypatch):
    before, sin = fingerprint.__wrapped__(), math.sin
    monkeypatch.setattr(math, "sin", lambda x: math.nextafter(sin(x), 2) if 1 < x < 1.001 else sin(x))
    assert [name for name, value in fingerprint.__wrapped__().items() if before[name] != value] == ["the maths library"]


def test_an_unreachable_scheduler_is_refused(tiny_study, tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.lab.studies.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    with pytest.raises(lab.InputError, match="no Dask scheduler answers"):
        lab.study(tiny_study, out=tmp_path / "out", cluster=address)
    with pytest.raises(lab.InputError, match="not a scheduler's address"):
        lab.study(tiny_study, out=tmp_path / "out", cluster="tcp://127.0.0.1:port")
    assert not (tmp_path / "out").exists()


def test_workers_get_the_plugins_and_report_a_failure_at_its_line(cluster, plugin_file, study_file, rows_of, tmp_path):
    file = plugin_file(
        "lab.sensor(lambda robots: robots['x'], name='east')\n"
        "lab.reward(lambda robots: robots['x'], name='eastward')\n"
        "lab.reward(lambda robots: robots['z'], name='broken')\n"
        "lab.driver(lambda readings: np.hstack([readings, readings]), name='eager')\n"
    )
    study = study_file(
        """
        task: coevolution
        seeds: 1
        set:
          {population: 6, generations: 2, rules.max_ticks: 10, robot.sensors: [{kind: east}],
          opponents.drivers: [eager], champion: {validation_trials: 2, final_trials: 2, test_trials: 2}}
        arms: {sound: {fitness.terms.eastward: 1}, faulty: {fitness.terms.broken: 1}}
        """
    )
    file.unlink()
    summary = lab.study(study, out=tmp_path / "out", cluster=cluster.start(tmp_path, workers=1))
    assert (summary.finished, summary.failed) == (1, 1)
    with closing(sqlite3.connect(summary.folder / "study.sqlite")) as store:
        assert "mine.py, line 5: the reward broken raised KeyError" in str(
            store.execute("SELECT * FROM failures").fetchall()
        )
    local = lab.study(study, out=tmp_path / "local", workers=1)
    assert rows_of(summary.folder / "runs.csv") == rows_of(local.folder / "runs.csv") != []
