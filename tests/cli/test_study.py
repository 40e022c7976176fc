import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from neatarena import lab
from neatarena.lab.studies.store import StudyStore

STUDY = "task: paper-xor\nseeds: 30\nset: {population: 30, generations: 60}\narms: [none, random]\n"


def has_run(folder, seed):
    try:
        with StudyStore(folder) as store:
            return store.has_run(1, seed)
    except lab.InputError:
        return False


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_a_study_stopped_in_any_way_resumes_to_the_same_results(command, tmp_path):
    (tmp_path / "mine.yaml").write_text(STUDY)
    folder, line = tmp_path / "studies" / "mine", [sys.executable, "-m", "neatarena.cli", "study", "mine.yaml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    for seed, number, send in [(2, "SIGINT", os.killpg), (8, "SIGTERM", os.kill), (14, "SIGKILL", os.kill)]:
        with subprocess.Popen([*line, "--workers", "1"], cwd=tmp_path, **pipes) as process:
            while not has_run(folder, seed):
                assert process.poll() is None
                time.sleep(0.01)
            children = psutil.Process(process.pid).children()
            assert not [link for each in [psutil.Process(process.pid), *children] for link in each.net_connections()]
            send(process.pid, getattr(signal, number))
            # The pipes close only once the workers have ended too.
            printed, errors = process.communicate(timeout=120)
        assert "Traceback" not in errors
        if number != "SIGKILL":
            assert process.returncode == 130
            assert "neatarena study studies/mine" in printed
            assert f"paper-xor,none,{seed}," in (folder / "runs.csv").read_text()

    resumed = command("study", "studies/mine", "--json")
    figures = json.loads(resumed.stdout)
    assert (resumed.returncode, figures["runs"], figures["finished"], figures["failed"]) == (0, 60, 60, 0)
    assert (tmp_path / figures["report"]).is_file()
    whole = lab.study(tmp_path / "mine.yaml", out=tmp_path / "whole", workers=2)
    assert (folder / "runs.csv").read_bytes() == (whole.folder / "runs.csv").read_bytes()
    assert figures["comparisons"] == whole.report.comparisons


def test_report_prints_its_findings(quick_command, small_run, tmp_path):
    result = quick_command("report", small_run("xor"), "--out", "page.html")
    assert (result.returncode, (tmp_path / "page-files" / "network.svg").is_file()) == (0, True)
    assert "It reaches the target" in result.stdout


def test_studies_are_listed_and_a_near_name_is_corrected(quick_command):
    assert json.loads(quick_command("list", "--json").stdout)["studies"].keys() == {"paper", "pruning", "verdict"}
    result = quick_command("study", "papr")
    assert (result.returncode, result.stderr) == (2, "error: no study or file is named 'papr'; did you mean paper?\n")
