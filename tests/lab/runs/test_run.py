import csv
import json
import os
import shutil
import signal
import sqlite3

import numpy as np
import pytest

from neatarena import lab


def results(folder):
    return [(folder / name).read_bytes() for name in ("champion.json", "history.csv")]


def history(folder):
    with (folder / "history.csv").open(newline="") as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    "preset", ["light-seeking", "paper-light-seeking", "maze", "paper-coevolution", "coevolution", "duel"]
)
def test_workers_and_a_stop_change_no_byte(preset, small_run, small_config, tmp_path):
    lab.evolve(small_config(preset), generations=2, workers=2, out=tmp_path)
    lab.resume(tmp_path, generations=5, workers=3)
    lab.resume(tmp_path, generations=6, workers=2)
    assert results(tmp_path) == results(small_run(preset))


@pytest.mark.parametrize("preset", ["light-seeking", "coevolution", "duel"])
def test_the_default_search_resumes_exactly_before_and_after_a_round_starts(preset, small_config, tmp_path):
    config = small_config(preset, algorithm="auto", generations=23)
    lab.evolve(config, workers=1, out=tmp_path / "whole")
    lab.evolve(config, generations=1, workers=2, out=tmp_path / "stopped")
    for generations in (10, 11, 12, 23):
        lab.resume(tmp_path / "stopped", generations=generations, workers=1 + generations % 2)
    assert results(tmp_path / "stopped") == results(tmp_path / "whole")


def test_a_run_of_the_default_search_refuses_a_classic_setting(small_run, tmp_path):
    folder = shutil.copytree(small_run("light-seeking"), tmp_path / "run")
    with pytest.raises(lab.InputError, match=r"only the classic algorithm has mutation\.add_node.*start a new run"):
        lab.resume(folder, ["mutation.add_node=0.1"], generations=9)
    assert results(folder) == results(small_run("light-seeking"))


@pytest.mark.parametrize("preset", ["xor", "paper-xor", "blog-xor"])
def test_xor_resumes_exactly_and_is_solved(preset, small_run, tmp_path):
    total = lab.load_config(preset).generations
    lab.evolve(preset, seed=1, generations=2, out=tmp_path)
    summary = lab.resume(tmp_path, generations=total)
    assert results(tmp_path) == results(small_run(preset))
    answers = summary.champion.genome.predict([[0, 0], [0, 1], [1, 0], [1, 1]]).round().ravel().tolist()
    if preset == "paper-xor":
        assert (summary.stopped, summary.generations) == ("generations", 100)
    else:
        assert (summary.stopped, summary.solved, answers) == ("solved", True, [0, 1, 1, 0])
    assert lab.resume(tmp_path).generations == summary.generations


def test_another_seed_gives_another_run(small_run, small_config, tmp_path):
    lab.evolve(small_config("light-seeking"), seed=2, out=tmp_path)
    assert results(tmp_path)[1] != results(small_run("light-seeking"))[1]


def test_the_history_has_a_row_for_each_generation_and_population(small_run):
    rows = history(small_run("coevolution"))
    assert [(row["generation"], row["population"]) for row in rows] == [(g, p) for g in range(1, 7) for p in (0, 1)]
    assert (rows[0]["size"], rows[0]["mean_hidden"], rows[0]["best_links"]) == (20, 0, rows[0]["mean_links"])
    assert all(row["best_fitness"] >= row["mean_fitness"] and 0 <= row["vs_hunter"] <= 1 for row in rows)


def test_ctrl_c_saves_everything(small_run, small_config, tmp_path):
    def press_ctrl_c(run, rows):
        if rows[0]["generation"] == 3:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(lab.Interrupted) as caught:
        lab.evolve(small_config("maze"), out=tmp_path, observer=press_ctrl_c)
    assert (caught.value.summary.stopped, len(history(tmp_path))) == ("interrupted", 3)
    assert lab.load_champion(tmp_path) == caught.value.summary.champion
    lab.resume(tmp_path)
    assert results(tmp_path) == results(small_run("maze"))


def test_work_since_the_last_checkpoint_is_simply_done_again(small_run, small_config, tmp_path):
    with lab.Run.create(small_config("duel"), out=tmp_path) as run:
        run.step()
        run.checkpoint()
        run.step()
    assert lab.load_champion(tmp_path).origin.generation == 1
    lab.resume(tmp_path)
    assert results(tmp_path) == results(small_run("duel"))


@pytest.mark.parametrize(
    ("algorithm", "one", "another"),
    [("classic", "species.threshold=0.2", "species.target=null"), ("auto", "fitness.trials=3", "pruning.warmup=0")],
)
def test_a_changed_setting_is_recorded_so_that_the_config_repeats_the_run(
    algorithm, one, another, small_config, tmp_path
):
    first, second = tmp_path / "first", tmp_path / "second"
    lab.evolve(small_config("light-seeking", algorithm=algorithm), generations=3, out=first)
    lab.resume(first, ["pruning.strategy=random", "population=30", one], generations=5)
    lab.resume(first, ["arena=fixed", another, "generations=7"])
    lab.resume(first, ["arena=rooms"], generations=9)
    assert [row["size"] for row in history(first)] == [20] * 4 + [30] * 5
    assert "pruning: {strategy: random}" in (first / "config.yaml").read_text(encoding="utf-8").partition("changes:")[2]
    champion = lab.evolve(first / "config.yaml", out=second).champion
    assert results(first) == results(second)
    assert champion.origin.generation >= 8 and champion.task.arena == lab.load_config("maze").arena


@pytest.mark.parametrize(
    ("override", "name"),
    [
        ("robot.sensors=[{kind: energy}]", "robot.sensors"),
        ("robot.drive=steering", "robot.drive"),
        ("network.recurrent=true", "network.recurrent"),
        ("seed=5", "seed"),
        ("algorithm=auto", "algorithm"),
    ],
)
def test_a_change_that_a_population_cannot_take_is_refused_by_name(override, name, small_run, tmp_path):
    folder = shutil.copytree(small_run("paper-light-seeking"), tmp_path / "run")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(lab.InputError, match=f"{name} cannot change"):
        lab.resume(folder, [override], generations=9)
    assert before.items() <= {path.name: path.read_bytes() for path in folder.iterdir()}.items() | {(".lock", b"")}


def test_nothing_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [lab.evolve("xor").folder.name for _ in range(2)] == ["xor-1", "xor-2"]
    for out, cause in (
        ("runs/xor-1", "already holds a run"),
        ("runs", "not an empty folder"),
        ("runs/xor-1/history.csv", "not an empty"),
    ):
        with pytest.raises(lab.InputError, match=cause):
            lab.evolve("xor", out=out)


def test_not_even_force_overwrites_a_run(small_run):
    with pytest.raises(lab.InputError, match="part of a run"):
        lab.init("xor", small_run("xor") / "run.sqlite", overwrite=True)


def test_an_edited_config_is_neither_ignored_nor_erased(small_run, tmp_path):
    folder = shutil.copytree(small_run("xor"), tmp_path / "run")
    edited = (folder / "config.yaml").read_bytes().replace(b"population: 150", b"population: 44")
    (folder / "config.yaml").write_bytes(edited)
    with pytest.raises(lab.InputError, match="KEY=VALUE"):
        lab.resume(folder)
    (folder / "config.yaml").rename(folder / "mine.yaml")
    assert lab.resume(folder).solved
    assert (folder / "mine.yaml").read_bytes() == edited


def test_a_run_that_fails_at_once_leaves_its_folder_free(small_config, tmp_path):
    with pytest.raises(ValueError, match="must return the shape"):
        lab.evolve(small_config("maze"), out=tmp_path, fitness=lambda results: 1)
    assert lab.evolve(small_config("maze"), out=tmp_path).generations == 6


def test_what_a_killed_start_leaves_does_not_block_its_folder(small_run, tmp_path):
    for name in (".lock", ".run.sqlite.part", ".run.sqlite.part-journal"):
        (tmp_path / name).write_bytes(b"half")
    lab.evolve("xor", seed=1, out=tmp_path)
    assert results(tmp_path) == results(small_run("xor"))


def test_a_disk_that_is_full_for_a_moment_leaves_the_last_checkpoint_whole(small_run, tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(run, rows):
        if rows[0]["generation"] == 10:
            run.checkpoint()
        if rows[0]["generation"] == 90:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
            try:
                run.checkpoint()
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with pytest.raises(OSError, match=r"run\.sqlite: .*saved before is whole"):
        lab.evolve("paper-xor", seed=1, out=tmp_path, observer=fill_the_disk)
    assert 10 <= len(history(tmp_path)) < 90
    lab.resume(tmp_path)
    assert results(tmp_path) == results(small_run("paper-xor"))


def test_a_change_that_leaves_two_robots_no_room_is_not_recorded(small_run, tmp_path):
    folder = shutil.copytree(small_run("coevolution"), tmp_path / "run")
    with pytest.raises(lab.InputError, match="no room for the robots"):
        lab.resume(folder, ["arena.starts.poses=[[3.5, 3, 0]]"], generations=7)
    assert lab.resume(folder, generations=7).generations == 7


def test_a_read_only_run_is_read_but_not_resumed(small_run, tmp_path, monkeypatch):
    # Permissions do not bind root, who may be running the tests.
    folder = shutil.copytree(small_run("xor"), tmp_path / "run")
    monkeypatch.setattr(os, "access", lambda path, mode, **_: path != folder)
    for write in (lambda: lab.resume(folder), lambda: lab.evolve("xor", out=folder / "new/run")):
        with pytest.raises(lab.InputError, match="is read-only"):
            write()
    assert lab.load_champion(f"{folder}@1").origin.generation == 1


def test_a_second_writer_is_refused(tmp_path):
    with lab.Run.create("xor", out=tmp_path), pytest.raises(lab.InputError, match="another process"):
        lab.resume(tmp_path)
    assert lab.resume(tmp_path).solved


def test_a_custom_fitness_selects_and_its_failure_loses_nothing(small_config, tmp_path):
    def laziness(results):
        return -results.own["distance"]

    def stop_at_five(run, rows):
        if rows[0]["generation"] == 5:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        lab.evolve(small_config("paper-light-seeking"), out=tmp_path, fitness=laziness, observer=stop_at_five)
    assert len(history(tmp_path)) == 5
    with pytest.raises(lab.InputError, match="selects by a Python function"):
        lab.resume(tmp_path)
    with pytest.raises(ValueError, match="fitness nan"):
        lab.resume(tmp_path, fitness=lambda results: np.full(results.own.shape, np.nan))
    assert lab.resume(tmp_path, fitness=laziness).generations == 6
    assert -0.5 < history(tmp_path)[-1]["best_fitness"] <= 0


@pytest.mark.parametrize("algorithm", ["classic", "auto"])
def test_a_run_goes_on_from_a_champion_in_another_arena(algorithm, small_run, small_config, tmp_path):
    ancestor = lab.load_champion(small_run("light-seeking"))
    with lab.Run.create(
        small_config("paper-light-seeking", arena="rooms", algorithm=algorithm), start_from=ancestor, out=tmp_path / "a"
    ) as run:
        founders = run.evolution.populations[0].ask()
        rows = np.random.default_rng(0).random((5, 3))
        assert (founders[0].predict(rows) == ancestor.genome.predict(rows)).all()
        assert len(set(founders)) > 15
        run.complete()
    lab.evolve(tmp_path / "a/config.yaml", out=tmp_path / "b")
    assert results(tmp_path / "a") == results(tmp_path / "b")
    with pytest.raises(lab.InputError, match=r"sensor 3 is wall warning, where the task has range \+70°"):
        lab.evolve("maze", start_from=ancestor, out=tmp_path / "c")
    with pytest.raises(lab.InputError, match="drives a robot, but this task needs one that computes XOR"):
        lab.evolve("xor", start_from=ancestor, out=tmp_path / "c")
    assert not (tmp_path / "c").exists()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 99", "from a newer neatarena"),
        ("UPDATE checkpoint SET arrays = substr(arrays, 1, 900)", "damaged"),
        ("DELETE FROM checkpoint", "damaged"),
        ("UPDATE generations SET links = x'0000000000000000630000000100000000000000000000f0'", "damaged"),
        ("UPDATE generations SET history = 'x'", "damaged"),
        (f"UPDATE facts SET json = '{json.dumps({'population': 'x'})}'", "population"),
        ("DROP TABLE facts", "damaged"),
        ("ALTER TABLE generations RENAME merit TO worth", "lacks a table or a column"),
        ("DELETE FROM generations WHERE generation = 2", "has gaps"),
        ("UPDATE generations SET history = json_remove(history, '$.size')", "not as it was written"),
    ],
)
def test_a_damaged_store_is_refused(statement, cause, small_run, tmp_path):
    folder = shutil.copytree(small_run("xor"), tmp_path / "run")
    with sqlite3.connect(folder / "run.sqlite") as connection:
        connection.execute(statement)
    connection.close()
    with pytest.raises(lab.InputError, match=cause):
        lab.resume(folder)
    assert results(folder) == results(small_run("xor"))
