"""What else happens on the machine never ends a run or loses its work."""

import os
import pickle
import shutil
import sqlite3
import traceback
from contextlib import closing
from pathlib import Path

import pytest

from neatarena import lab
from neatarena.lab.studies.store import StudyStore

FILES = ("champion.json", "history.csv", "config.yaml")


def contents(folder):
    return [(folder / name).read_bytes() for name in FILES]


def test_an_open_cursor_holds_up_neither_a_run_nor_its_resumption(small_run, tmp_path):
    folder, cursors = tmp_path / "run", []
    with lab.Run.create("paper-xor", seed=1, generations=20, out=folder) as run:
        notebook = sqlite3.connect(folder / "run.sqlite")

        def read(run, rows):
            run.checkpoint()
            if rows[0]["generation"] == 10:
                cursors.append(notebook.execute("SELECT generation FROM generations"))
                assert cursors[0].fetchone() == (1,)

        run.complete(read)
    with closing(notebook):
        lab.resume(folder, generations=60)
        copy = shutil.copytree(folder, tmp_path / "copy")
        assert cursors[0].fetchall() == [(generation,) for generation in range(2, 11)]
    for each in (folder, copy):
        with lab.RunReader(each) as reader:
            assert len(reader.history()) == 60
        lab.resume(each, generations=100)
        assert contents(each) == contents(small_run("paper-xor"))
        assert {path.name for path in each.iterdir()} - {".lock"} == {*FILES, "run.sqlite"}


def test_an_open_cursor_does_not_hold_up_a_study(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "studies/version-1.sqlite", tmp_path / "study.sqlite")
    with StudyStore(tmp_path) as store, closing(sqlite3.connect(tmp_path / "study.sqlite")) as notebook:
        store.set_plan(store.plan())
        cursor = notebook.execute("SELECT * FROM sqlite_master")
        cursor.fetchone()
        store.add_failure(1, 99, "no room")
        with StudyStore(tmp_path) as other:
            assert other.failure(1, 99) == "no room"


def test_reading_a_read_only_run_creates_no_file(small_run, tmp_path, monkeypatch):
    name = "a run #1%20" if os.name == "nt" else "a run #1?"  # signs with a meaning in SQLite's URIs
    folder = shutil.copytree(small_run("xor"), tmp_path / name, ignore=shutil.ignore_patterns("*-wal", "*-shm"))
    before = set(folder.iterdir())
    monkeypatch.setattr(os, "access", lambda path, mode: path != folder)
    with lab.RunReader(folder) as run:
        assert run.champion_of(1).origin.generation == 1
        assert set(folder.iterdir()) == before


def test_a_change_of_the_working_folder_does_not_move_a_run(small_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    summary = lab.evolve("xor", seed=1, out="run", observer=lambda run, rows: os.chdir(elsewhere))
    assert contents(summary.folder) == contents(tmp_path / "run") == contents(small_run("xor"))
    shutil.copytree(small_run("paper-coevolution"), "contest", ignore=shutil.ignore_patterns("tournament.json"))
    lab.tournament("contest", sample=2, trials=2, progress=lambda share: os.chdir(tmp_path / "run"))
    assert (elsewhere / "contest/tournament.json").exists()
    assert [path.name for path in elsewhere.iterdir()] == ["contest"]


def test_interruptions_print_one_line_and_pickle(tmp_path):
    summary = lab.evolve("xor", seed=1, generations=2, out=tmp_path)
    for stop in (lab.Interrupted(summary), lab.Abandoned(tmp_path)):
        (line,) = traceback.format_exception_only(stop)
        assert str(tmp_path) in line and len(line + repr(stop)) < 300 + 2 * len(str(tmp_path))
        assert vars(pickle.loads(pickle.dumps(stop))) == vars(stop)


@pytest.fixture
def held(monkeypatch):
    """The names of files that cannot be changed, as on Windows while Excel has them open."""
    names, open_file, replace = set(), Path.open, Path.replace

    def refuse(path):
        if path.name in names:
            raise PermissionError(13, "Permission denied", str(path))

    def guarded_open(path, mode="r", *others, **options):
        if "r" not in mode:
            refuse(path)
        return open_file(path, mode, *others, **options)

    monkeypatch.setattr(Path, "open", guarded_open)
    monkeypatch.setattr(Path, "replace", lambda path, target: refuse(target) or replace(path, target))
    return names


def test_a_history_that_was_open_for_a_while_loses_no_row(held, small_run, tmp_path):
    def open_and_close(run, rows):
        (held.add if 10 <= rows[0]["generation"] < 20 else held.discard)("history.csv")
        run.checkpoint()

    summary = lab.evolve("paper-xor", seed=1, out=tmp_path, observer=open_and_close)
    assert (summary.outdated_files, contents(tmp_path)) == ((), contents(small_run("paper-xor")))


def test_files_that_stay_open_are_named_and_written_by_the_next_resume(held, small_run, tmp_path, caplog):
    lab.evolve("paper-xor", seed=1, generations=2, out=tmp_path)
    held.update(FILES)
    summary = lab.resume(tmp_path, generations=100)
    assert set(summary.outdated_files) == set(FILES) and "history.csv is out of date" in caplog.text
    assert lab.load_champion(tmp_path) == summary.champion
    held.clear()
    assert lab.resume(tmp_path).outdated_files == ()
    assert contents(tmp_path) == contents(small_run("paper-xor"))
