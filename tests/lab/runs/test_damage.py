"""Stored files that were cut short, garbled or edited are refused in a line, or else work."""

import io
import json
import re
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from neatarena import lab, neat
from neatarena.lab.reports.study.samples import Samples
from neatarena.lab.studies.results import runs_csv
from neatarena.lab.studies.store import StudyStore
from neatarena.simulator.recordings.file import decode
from neatarena.simulator.recordings.recorder import Recorder

RUN = Path(__file__).parent / "run-version-1"
STUDY = Path(__file__).parents[1] / "studies/version-1.sqlite"
RECORDING = Path(__file__).parents[2] / "simulator/recordings/version-1.bout"
GENOME = Path(__file__).parents[2] / "neat/genetics/genome-version-1.json"
MAZE = "0\n400\n3\n20 80\n0\n80 20\n50 50\n0 0 100 0\n100 0 100 100\n40 30 40 100\n"
NONSENSE = [None, -1, 0, 1, 1e-9, 3, 0.5, 2**31, 2**70, 1e308, float("nan"), "x", "", [], [[]], {}, True]

chances = given(chance=st.randoms(use_true_random=True))


def garbled(content, chance):
    at = chance.randrange(len(content))
    tails = [b"", bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :], content[at + 1 :]]
    return content[:at] + chance.choices(tails, [1, 4, 1])[0]


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def edited_json(text, chance):
    whole = [json.loads(text)]
    section, key = chance.choice(list(places(whole)))
    if section is not whole and chance.random() < 0.2:
        del section[key]
    else:
        section[key] = chance.choice(NONSENSE)
    return json.dumps(whole[0])


def edited_array(array, chance):
    if array.dtype.kind == "U":
        return np.array(edited_json(str(array), chance))
    if chance.random() < 0.3:
        return chance.choice([array[:0], array[1:], array[::-1], array[None], np.zeros(len(array)), np.array(3)])
    array = array.copy()
    column = array[chance.choice(array.dtype.names)] if array.dtype.names else array
    extremes = [np.nan, np.inf, -1e308] if column.dtype.kind == "f" else [2**31 - 1, -(2**31), 40]
    column[chance.randrange(len(column))] = chance.choice([-1, 0, 1, *extremes])
    return array


def edited_value(value, chance):
    """One cell of a store, edited within whatever it holds."""
    if chance.random() < 0.15 or not isinstance(value, str | bytes):
        return chance.choice([-1, 0, 2, 2**40, 0.5, "x", b"", b"x"])
    if isinstance(value, str):
        return edited_json(value, chance) if value[0] in "[{" else "x"
    if value.startswith(b"PK"):
        arrays, buffer = dict(np.load(io.BytesIO(value))), io.BytesIO()
        name = chance.choice(list(arrays))
        np.savez(buffer, **arrays | {name: edited_array(arrays[name], chance)})
        return buffer.getvalue()
    if value.startswith(b"x\x9c"):
        return zlib.compress(edited_json(zlib.decompress(value), chance).encode())
    return garbled(value, chance)


def spoil_store(path, chance):
    if chance.random() < 0.3:
        return path.write_bytes(garbled(path.read_bytes(), chance))
    with closing(sqlite3.connect(path)) as store, store:
        names = [name for (name,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        table = chance.choice([name for name in names if store.execute(f"SELECT * FROM {name}").fetchall()])
        cursor = store.execute(f"SELECT rowid, * FROM {table}")
        row, at = chance.choice(cursor.fetchall()), chance.randrange(1, len(cursor.description))
        try:
            statement = f"UPDATE {table} SET {cursor.description[at][0]} = ? WHERE rowid = ?"
            store.execute(statement, (edited_value(row[at], chance), row[0]))
        except sqlite3.IntegrityError:
            store.execute(f"DELETE FROM {table} WHERE rowid = ?", row[:1])


def spoil_checkpoint(path, chance):
    with closing(sqlite3.connect(path)) as store, store:
        (arrays,) = store.execute("SELECT arrays FROM checkpoint").fetchone()
        store.execute("UPDATE checkpoint SET arrays = ?", [edited_value(arrays, chance)])


def spoil_json(path, chance):
    content = path.read_bytes()
    path.write_bytes(garbled(content, chance) if chance.random() < 0.3 else edited_json(content, chance).encode())


@contextmanager
def refusal_allowed(folder):
    try:
        yield
    except lab.InputError as error:
        assert folder.name in str(error) and len(str(error)) < 400 and "\n" not in str(error)


@pytest.fixture(scope="module")
def new_run(tmp_path_factory):
    return lambda: shutil.copytree(RUN, tmp_path_factory.mktemp("spoilt"), dirs_exist_ok=True)


@pytest.fixture(scope="module")
def short_run(small_config, tmp_path_factory):
    return lab.evolve(
        small_config("light-seeking"), generations=4, out=tmp_path_factory.mktemp("whole"), workers=1
    ).folder


@chances
def test_a_genome_file(chance, tmp_path_factory):
    spoil_json(path := shutil.copy(GENOME, tmp_path_factory.mktemp("spoilt") / "genome.json"), chance)
    try:
        genome = neat.load(path)
    except ValueError as error:
        assert "genome.json" in str(error) and "\n" not in str(error)
        return
    assert np.isfinite(genome.network()(np.ones(genome.shape.inputs))).all()


def spoilt_picture(suffix, chance):
    ImageDraw.Draw(picture := Image.new("L", (40, 30), 255)).ellipse((5, 5, 20, 15), fill=0)
    picture.save(buffer := io.BytesIO(), Image.registered_extensions()[suffix])
    return garbled(buffer.getvalue(), chance)


def spoilt_maze(chance):
    words = re.split(r"(\s+)", MAZE)
    words[chance.randrange(len(words))] = str(chance.choice(NONSENSE))
    return garbled(MAZE.encode(), chance) if chance.random() < 0.3 else "".join(words).encode()


@chances
def test_a_map_or_a_maze_file(chance, tmp_path_factory):
    suffix = chance.choice([".txt", ".txt", ".txt", ".png", ".gif", ".jpg", ".bmp", ".tif"])
    path = (folder := tmp_path_factory.mktemp("spoilt")) / f"{folder.name}{suffix}"
    path.write_bytes(spoilt_maze(chance) if suffix == ".txt" else spoilt_picture(suffix, chance))
    try:
        task = lab.load_config("hard-maze" if suffix == ".txt" else "light-seeking", {"arena": str(path)})
        assert np.isfinite(lab.evaluate("braitenberg", task, trials=1, workers=1).fitness)
    except lab.InputError as error:
        assert len(str(error)) < 400 and "\n" not in str(error)


@chances
def test_a_champion(chance, new_run):
    spoil_json((folder := new_run()) / "champion.json", chance)
    with refusal_allowed(folder):
        assert np.isfinite(lab.evaluate(folder, trials=2, workers=1).fitness)


@chances
def test_a_tournament(chance, new_run):
    spoil_json((folder := new_run()) / "tournament.json", chance)
    with refusal_allowed(folder):
        result = lab.read_tournament(folder)
        assert len(result.strengths) >= len(result.dominant) >= 1
        assert {at for case in result.cycles + result.forgetting for at in case} <= set(result.generations)


@settings(max_examples=40)
@chances
def test_a_runs_store(chance, new_run):
    spoil_and_use_store(new_run(), chance)


@settings(max_examples=40)
@chances
def test_the_store_of_a_run_of_the_default_search(chance, short_run, tmp_path_factory):
    spoil_and_use_store(shutil.copytree(short_run, tmp_path_factory.mktemp("spoilt"), dirs_exist_ok=True), chance)


@pytest.mark.parametrize("search", [{}, {"selection.objective": "map-elites"}, {"algorithm": "classic"}], ids=str)
def test_the_store_of_a_run_with_an_archive(search, small_config, tmp_path_factory):
    config = small_config("light-seeking", **{"selection.objective": "novelty"} | search)
    run = lab.evolve(config, generations=4, out=tmp_path_factory.mktemp("whole"), workers=1)

    @settings(max_examples=12)
    @chances
    def spoil_and_use(chance):
        folder = shutil.copytree(run.folder, tmp_path_factory.mktemp("spoilt"), dirs_exist_ok=True)
        spoil_checkpoint(folder / "run.sqlite", chance)
        with refusal_allowed(folder), lab.RunReader(folder) as reader:
            archive = reader.archive()
            assert len(archive.elites) == len(archive.fitness) > archive.best_by()[0]
        with refusal_allowed(folder):
            assert lab.resume(folder, generations=6, workers=1).generations == 6

    spoil_and_use()


def spoil_and_use_store(folder, chance):
    spoil_store(folder / "run.sqlite", chance)
    with refusal_allowed(folder), lab.RunReader(folder) as run:
        assert len(run.history()) == len(list(run.store.species()))
        assert run.champion_of(2, trials=2).genome.shape == run.config.shape
        assert (genomes := run.genomes()) is None or len(genomes.link_counts) == len(genomes)
    (folder / "config.yaml").unlink()
    with refusal_allowed(folder):
        assert lab.resume(folder, generations=6, workers=1).generations <= 6


@chances
def test_a_studys_store(chance, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spoilt")
    spoil_store(shutil.copy(STUDY, folder / "study.sqlite"), chance)
    with refusal_allowed(folder), StudyStore(folder) as store:
        plan = store.plan()
        finished = sum(sum(Samples(plan, store, experiment).counts) for experiment in plan.experiments)
        assert runs_csv(plan, store).count("\n") == finished + 1


def spoilt_recording(chance):
    if chance.random() < 0.2:
        return garbled(RECORDING.read_bytes(), chance)
    with zipfile.ZipFile(RECORDING) as whole, zipfile.ZipFile(buffer := io.BytesIO(), "w") as spoilt:
        chosen = chance.choice(["header.json", *whole.namelist()])
        for name in whole.namelist():
            spoil = edited_json if name == "header.json" else garbled
            spoilt.writestr(name, spoil(whole.read(name), chance) if name == chosen else whole.read(name))
    return buffer.getvalue()


@settings(max_examples=150)
@chances
def test_a_recording(chance):
    try:
        recording = decode(spoilt_recording(chance))
    except ValueError as error:
        assert len(str(error)) < 300 and "\n" not in str(error)
        return
    moment = recording.moment(chance.uniform(0, recording.ticks))
    assert recording.ending and len(moment.poses) == len(recording.seats)
    try:
        assert Recorder.fork(recording, moment).finished().ticks >= moment.tick
    except ValueError as error:
        assert "arena" in str(error)
