import errno
import multiprocessing
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from neatarena import lab
from neatarena.lab.io.folder import locked
from neatarena.lab.studies.engine import engine_name
from neatarena.lab.studies.load import read_plan
from neatarena.lab.studies.store import StudyStore

pytestmark = pytest.mark.usefixtures("no_report")

XOR = "task: paper-xor\nset: {population: 20, generations: 5}\n"


def runs_made(*arguments, **options):
    seen = []
    lab.study(*arguments, workers=1, observer=seen.append, **options)
    return sum(progress.stage == "runs" and progress.done > 0 for progress in seen)


def test_a_row_is_the_run_that_evolve_makes(mixed, rows_of, tmp_path):
    path, summary = mixed
    rows = rows_of(summary.folder / "runs.csv")
    assert (summary.runs, summary.finished, summary.failed, len(rows)) == (54, 54, 0, 54)
    for experiment in read_plan(path).experiments:
        (row,) = (row for row in rows if (row["task"], row["arm"], row["seed"]) == (experiment.task, "<b>=1+1", "4"))
        run = lab.evolve(experiment.arms[1].config, seed=4, out=tmp_path / experiment.task, workers=1)
        genome, history = run.champion.genome, rows_of(run.folder / "history.csv")
        last = [float(each["best_hidden"]) for each in history if each["generation"] == "8"]
        assert {name: float(row[name]) for name in ("fitness", "hidden", "links", "added_links", "last_hidden")} == {
            "fitness": run.champion.score.fitness,
            "hidden": genome.hidden_count,
            "links": genome.link_count,
            "added_links": genome.link_count - (2 if experiment.task == "paper-xor" else 6),
            "last_hidden": sum(last) / len(last),
        }


def test_cross_play_shares_out_the_points_of_each_seed(mixed, rows_of):
    rows = rows_of(mixed[1].folder / "runs.csv")
    assert {row["task"] for row in rows if row["cross_play"]} == {"paper-coevolution"}
    shares = [[float(row["cross_play"]) for row in rows if row["cross_play"] and row["seed"] == s] for s in "123456"]
    assert [sum(each) for each in shares] == pytest.approx([1.5] * 6)
    assert any(each[0] != each[1] for each in shares)


def test_more_seeds_later_give_the_same_bytes_on_any_number_of_workers(mixed, tmp_path):
    path, summary = mixed
    # Two of the three arms have equal settings, and share their runs.
    assert runs_made(path, seeds=2, out=tmp_path) == 3 * 2 * 2
    assert runs_made(tmp_path, seeds=6) == 3 * 2 * 4
    assert runs_made(path, out=tmp_path) == 0
    assert (tmp_path / "runs.csv").read_bytes() == (summary.folder / "runs.csv").read_bytes()


def test_a_folder_takes_new_arms_but_no_new_meaning_for_a_name(study_file, rows_of, tmp_path):
    out = tmp_path / "out"
    assert runs_made(study_file(XOR + "arms: [none]"), seeds=2, out=out) == 2
    assert runs_made(study_file(XOR + "arms: [none, random]"), seeds=2, out=out) == 2
    before = (out / "runs.csv").read_bytes()
    with pytest.raises(lab.InputError, match=r"none with mutation.add_node = 0.03, and it is now 0.5"):
        lab.study(study_file(XOR + "arms: [none]"), ["mutation.add_node=0.5"], out=out)
    with pytest.raises(lab.InputError, match="holds another study"):
        lab.study(study_file("task: blog-xor"), out=out)
    with pytest.raises(lab.InputError, match="are fixed"):
        lab.study(out, ["population=5"])
    assert (out / "runs.csv").read_bytes() == before


def test_a_grid_has_columns_of_its_own(study_file, rows_of, tmp_path):
    path = study_file(XOR + "first_seed: 7\nseeds: 1\narms: [none]\ngrid: {population: [5, 6], generations: [2]}")
    rows = rows_of(lab.study(path, out=tmp_path / "out", workers=1).folder / "runs.csv")
    found = [(row["seed"], row["population"], row["generations (set)"], row["evaluations"]) for row in rows]
    assert found == [("7", "5", "2", "10"), ("7", "6", "2", "12")]


def test_a_failed_run_loses_no_other_and_is_reported(study_file, rows_of, tmp_path, caplog, monkeypatch):
    # Without the check before the study, the cramped arm fails in its workers.
    monkeypatch.setattr("neatarena.lab.studies.load.first_config", lambda *_, **__: None)
    text = """
    task: paper-coevolution
    seeds: 2
    set: {population: 6, generations: 2, champion.test_trials: 4}
    arms:
      none:
      cramped: {arena: {size: [0.6, 0.6], lights: {count: 1, margin: 0.3}, starts: {margin: 0.3}}}
      random:
    """
    summary = lab.study(study_file(text), out=tmp_path / "out", workers=1)
    assert (summary.finished, summary.failed) == (4, 2)
    assert [row["arm"] for row in rows_of(summary.folder / "runs.csv") if row["cross_play"]] == ["none", "random"] * 2
    assert "cramped, seed 2 failed" in caplog.text
    assert "cramped, seed 2: ValueError" in lab.report(summary.folder).page.read_text(encoding="utf-8")
    assert runs_made(summary.folder) == 2


def test_a_dead_worker_is_reported_and_its_run_repeated(mixed, tmp_path, caplog):
    others = set(multiprocessing.active_children())

    def kill_the_workers(progress):
        if (progress.stage, progress.done) == ("runs", 5):
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()

    summary = lab.study(mixed[0], out=tmp_path, workers=2, observer=kill_the_workers)
    assert "A worker died" in caplog.text
    assert summary.failed == 0
    assert (tmp_path / "runs.csv").read_bytes() == (mixed[1].folder / "runs.csv").read_bytes()
    assert set(multiprocessing.active_children()) == others


def test_a_run_that_always_kills_its_worker_fails_and_endless_deaths_stop_the_study(study_file, tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.lab.studies.local._exit_with_parent", sys.exit)
    path = study_file(XOR)
    summary = lab.study(path, seeds=1, out=tmp_path / "out", workers=1)
    assert (summary.finished, summary.failed) == (0, 1)
    with pytest.raises(ChildProcessError, match="workers keep dying"):
        lab.study(path, seeds=100, out=tmp_path / "out", workers=1)


def test_a_second_writer_and_a_foreign_folder_are_refused(mixed, tmp_path):
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(lab.InputError, match="holds no study"):
        lab.study(mixed[0], out=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    with locked(mixed[1].folder), pytest.raises(lab.InputError, match="another process is writing"):
        lab.study(mixed[1].folder)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 99", "newer neatarena"),
        ("PRAGMA application_id = 1", "not the database of a neatarena study"),
        ("UPDATE runs SET curves = x'0102'", "damaged"),
        ("UPDATE runs SET figures = '[1]'", "damaged"),
        ("DELETE FROM configs", "damaged"),
        ("UPDATE facts SET json = '{}'", "is missing"),
    ],
)
def test_a_damaged_or_newer_store_gets_a_message(mixed, tmp_path, damage, message):
    with closing(sqlite3.connect(shutil.copy(mixed[1].folder / "study.sqlite", tmp_path))) as database:
        database.executescript(damage)
    with pytest.raises(lab.InputError, match=message):
        lab.report(tmp_path)


def test_runs_of_another_engine_are_reported_and_kept_but_never_mixed_with_new_ones(rows_of, tmp_path, caplog):
    shutil.copy(Path(__file__).parent / "studies/version-1.sqlite", tmp_path / "study.sqlite")
    report = lab.report(tmp_path)
    old = rows_of(report.files / "runs.csv")
    assert len(old) == 4
    assert "Their paths are not shown" in report.page.read_text(encoding="utf-8")
    assert runs_made(tmp_path) == 0
    assert rows_of(tmp_path / "runs.csv") == old

    assert runs_made(tmp_path, seeds=2) == 8
    assert "made by neatarena 0.1.0, and cannot be compared" in caplog.text
    with StudyStore(tmp_path) as store:
        assert store.engines(store.numbers_of(store.plan().experiments[0])) == {engine_name()}
    assert runs_made(tmp_path / "earlier-1") == 0
    assert rows_of(tmp_path / "earlier-1" / "runs.csv") == old
    assert runs_made(tmp_path, seeds=3) == 4


def test_a_run_from_code_that_changed_midway_is_not_saved(study_file, rows_of, tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.lab.study_runner.engine_name", lambda: "the code as it was")
    with pytest.raises(lab.InputError, match="was changed while this study ran"):
        lab.study(study_file(XOR), out=tmp_path / "out", workers=1)
    assert rows_of(tmp_path / "out" / "runs.csv") == []


def test_when_and_at_what_size_a_robot_solved_are_its_champion_s(study_file, rows_of, tmp_path):
    text = """
    task: light-seeking
    seeds: 4
    set:
      population: 20
      generations: 6
      stop_when_solved: false
      champion: {validation_trials: 1, final_trials: 8, test_trials: 40}
    grid: {fitness.target: [0.01, 0.6]}
    """
    rows = rows_of(lab.study(study_file(text), out=tmp_path / "out", workers=1).data)
    assert {row["solved"] for row in rows} == {"0", "1"}
    for row in rows:
        assert row["solved"] == str(int(float(row["fitness"]) >= float(row["fitness.target"])))
        own = [row[name] if row["solved"] == "1" else "" for name in ("champion_generation", "hidden", "added_links")]
        assert [row[f"solved_{name}"] for name in ("generation", "hidden", "added_links")] == own


def test_a_change_of_directory_does_not_move_the_folder(study_file, rows_of, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    summary = lab.study(study_file(XOR), seeds=2, out="out", workers=1, observer=lambda _: os.chdir(elsewhere))
    assert (summary.folder, len(rows_of(tmp_path / "out" / "runs.csv"))) == (tmp_path / "out", 2)
    assert not any(elsewhere.iterdir())


def test_an_interruption_says_in_one_line_how_to_go_on(study_file, tmp_path):
    with pytest.raises(lab.StudyInterrupted) as stop:
        lab.study(study_file(XOR), out=tmp_path / "out", observer=lambda _: signal.raise_signal(signal.SIGINT))
    assert str(stop.value) == f"0 of 20 runs are saved; to continue, call lab.study on {tmp_path / 'out'}"


def test_files_that_another_program_holds_open_lose_nothing(study_file, rows_of, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("neatarena.lab.study_runner.report", lab.report)
    out = lab.study(study_file(XOR), seeds=1, out=tmp_path / "out", workers=1).folder
    held, replace = {out / "runs.csv", out / "report-files" / "runs.csv", out / "report.html"}, Path.replace

    def replace_as_on_windows(draft, target):
        if target in held:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    summary = lab.study(out, seeds=3, workers=1)
    assert (summary.data, len(rows_of(summary.data)), len(rows_of(out / "runs.csv"))) == (out / "runs-2.csv", 3, 1)
    assert 'href="report-files/runs-2.csv"' in (out / "report-2.html").read_text(encoding="utf-8")
    assert "runs.csv is open in another program, so the new one is runs-2.csv" in caplog.text
    held.clear()
    assert len(rows_of(lab.study(out, workers=1).folder / "runs.csv")) == 3
