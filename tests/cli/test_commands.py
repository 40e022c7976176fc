import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from neatarena import lab
from neatarena.cli.app import app

QUICK = ["population=20", "fitness.trials=2", "champion.final_trials=5", "champion.test_trials=20"]


def test_list_names_every_preset(command):
    printed = command("list").stdout
    assert all(
        f" {name} " in printed for name in ("xor", "light-seeking", "maze", "duel", "blog-xor", "rooms", "hunter")
    )


def test_init_evolve_resume_evaluate(command, tmp_path):
    assert command("init", "light-seeking", "--out", "my robot.yaml").returncode == 0
    first = command("evolve", "my robot.yaml", *QUICK, "--seed", 3, "--generations", 2)
    assert "the last generation was reached" in first.stdout
    assert re.search("neatarena replay (['\"])runs/my robot-1\\1", first.stdout)
    assert "generation 2/2: best" in first.stderr and "ticks/s" in first.stderr and "\x1b" not in first.stderr

    figures = json.loads(command("resume", "runs/my robot-1", "--generations", 4, "--json").stdout)
    assert (figures["generations"], figures["evaluations"], figures["solved"]) == (4, 80, False)
    assert figures["ticks"] > 80 * 2 * 10 and figures["seconds"] > 0
    score = json.loads(command("evaluate", "runs/my robot-1", "--json").stdout)
    assert [score[key] for key in ("fitness", "hidden", "links")] == [
        figures[key] for key in ("fitness", "hidden", "links")
    ]
    assert "repeated exactly" in command("evaluate", "runs/my robot-1").stdout


def test_a_terminal_gets_a_live_display(command):
    shown = command("evolve", "paper-xor", env={"TTY_COMPATIBLE": "1", "TERM": "xterm"}).stderr
    assert re.search(r"generation 100/100 .*\n.*best +.*mean +.*species", shown) and "generation 100/100:" not in shown
    assert "\x1b[" in shown or os.name == "nt"  # there, a console can also be redrawn through calls to the system


def test_contest_commands(quick_command):
    assert quick_command("evolve", "coevolution", *QUICK, "--generations", 3, "--out", "run").returncode == 0
    bouts = json.loads(quick_command("evaluate", "run", "--vs", "Hunter", "--trials", 11, "--json").stdout)
    assert bouts["wins"] + bouts["draws"] + bouts["losses"] == 11
    assert {"spinning", "idle", "forced_stalls"} < bouts.keys()
    assert "Dominance" in quick_command("tournament", "run", "--trials", 4).stdout
    assert json.loads(quick_command("tournament", "run", "--all", "--trials", 4, "--json").stdout)["generations"] == [
        1,
        2,
        3,
    ]


@pytest.mark.parametrize("verb", ["minimize", "polish"])
def test_refining_writes_a_champion_and_overwrites_only_when_asked(verb, quick_command, small_run, tmp_path):
    figures = json.loads(quick_command(verb, small_run("xor"), "--out", "new.json", "--json").stdout)
    champion = lab.load_champion(tmp_path / "new.json")
    assert (figures["fitness"], figures["hidden"]) == (champion.score.fitness, champion.genome.hidden_count)
    assert quick_command(verb, small_run("xor"), "--out", "new.json").returncode == 2
    assert "Before" in quick_command(verb, small_run("xor"), "--out", "new.json", "--force").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["evolve", "ligth-seeking"], "did you mean light-seeking?"),
        (["evolve", "missing.yaml"], "missing.yaml does not exist"),
        (["evolve", "xor", "mutation.add_node=2"], "less than or equal to 1"),
        (["evolve", "xor", "--workers", "0"], "--workers"),
        (["evolve", "xor", "--add-node", "0.1"], "as mutation.add_node=0.1"),
        (["evolve", "xor", "--out", Path(__file__) / "a"], "is not a folder"),
        (["evolve", "rooms"], "arena=rooms"),
        (["evolve", "light-seeking", "arena.lights.count=0"], "no lights"),
        (["evolve", "coevolution", "arena.starts.poses=[[3.5, 3, 0]]"], "no room for the robots"),
        (["polish", "forager", "--out", "a.json"], "has no network"),
        (["resume", "."], "not a run folder"),
        (["evaluate", "foragr"], "did you mean forager?"),
        (["evaluate", "forager", "--trials", "0"], "trials must be from 1"),
        (["evaluate", "forager", "--task", "xor"], "needs one that computes XOR"),
    ],
)
def test_bad_input_gets_a_short_error_and_writes_nothing(words, cause, quick_command, tmp_path):
    result = quick_command(*words)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    "moment",
    [
        "lab.runs.run.compile_for",
        "lab.problems.table._TableEvaluator.score",
        "cli.run_progress.Progress.__call__",
        "lab.problems.evaluator.Evaluator.choose_champion",
    ],
)
@pytest.mark.parametrize("verb", [["evolve"], ["watch", "--save=film.png"]])
def test_a_second_ctrl_c_stops_at_once_and_names_the_way_back(verb, moment, monkeypatch, capsys, small_run, tmp_path):
    def press_twice(*_):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(f"neatarena.{moment}", press_twice)
        app([*verb, "xor", "--seed=1", "--out=run"])
    assert "neatarena resume run" in capsys.readouterr().err
    assert lab.resume("run").champion == lab.load_champion(small_run("xor"))


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("sign", [".lock", "run.sqlite", "champion.json"])
def test_a_kill_as_a_file_appears_loses_nothing(sign, small_run, tmp_path):
    line = [sys.executable, "-m", "neatarena.cli", "evolve", "xor", "--seed=1", "--out=."]
    with subprocess.Popen(line, cwd=tmp_path) as process:
        while process.poll() is None and not (tmp_path / sign).exists():
            time.sleep(0.0005)
        process.kill()
    if (tmp_path / "run.sqlite").exists():
        lab.resume(tmp_path)
    else:
        lab.evolve("xor", seed=1, out=tmp_path)
    for file in ("champion.json", "history.csv", "config.yaml"):
        assert (tmp_path / file).read_bytes() == (small_run("xor") / file).read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 130), ("SIGKILL", -9)])
def test_a_signal_loses_nothing(name, status, tmp_path):
    folder = tmp_path / "stopped"
    line = [
        sys.executable,
        "-m",
        "neatarena.cli",
        "evolve",
        "paper-light-seeking",
        *QUICK,
        "--seed=1",
        "--generations=100000",
    ]
    with subprocess.Popen([*line, "--out", folder], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (
            (folder / "history.csv").exists() and (folder / "history.csv").stat().st_size
        ):
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
        printed = process.communicate()[0]
    assert process.returncode == status
    assert ("neatarena resume" in printed) == (status == 130)
    with lab.RunReader(folder) as run:
        total = run.store.last_generation() + 3
    lab.resume(folder, generations=total)
    lab.evolve("paper-light-seeking", QUICK, seed=1, generations=total, out=tmp_path / "unbroken")
    for file in ("champion.json", "history.csv", "config.yaml"):
        assert (folder / file).read_bytes() == (tmp_path / "unbroken" / file).read_bytes()
