"""Configs that describe worlds."""

import shutil

import pytest
from PIL import Image, ImageDraw

from neatarena import lab

TASK = """
preset: light-seeking
population: 6
generations: 3
fitness: {trials: 2}
champion: {validation_trials: 2, final_trials: 2, test_trials: 4}
rules: {max_ticks: 20}
arena: {variants: [Maps/Left.png], test_variants: [{map: Maps/Left.png, size: [9, 9]}]}
changes:
  - {generation: 2, set: {arena.variants: [Maps/Right.png]}}
"""


def test_runs_champions_and_studies_outlive_the_pictures(tmp_path, no_report, rows_of):
    (maps := tmp_path / "task/Maps").mkdir(parents=True)
    for name, box in {"Left": (0, 0, 3, 9), "Right": (16, 0, 19, 9)}.items():
        ImageDraw.Draw(picture := Image.new("L", (20, 20), 255)).rectangle(box, fill=0)
        picture.save(maps / f"{name}.png")
    (task := maps.with_name("task.yaml")).write_text(TASK)
    (study := maps.with_name("study.yaml")).write_text("task: task.yaml\nseeds: 1")
    unbroken = lab.evolve(task, seed=2, workers=1, out=tmp_path / "unbroken").champion
    run = lab.evolve(task, seed=2, generations=1, workers=1, out=tmp_path / "run").folder
    lab.study(study, out=tmp_path / "study", workers=1)
    assert unbroken.task.arena.variants[0].map != lab.load_champion(run).task.arena.variants[0].map
    shutil.rmtree(maps.parent)

    assert lab.resume(run, generations=3, workers=1).champion == unbroken
    assert lab.evolve(run / "config.yaml", workers=1, out=tmp_path / "again").champion == unbroken
    assert lab.evaluate(run / "champion.json").stored_fitness == unbroken.fitness
    lab.study(tmp_path / "study", seeds=2, workers=1)
    assert float(rows_of(tmp_path / "study/runs.csv")[1]["fitness"]) == unbroken.fitness


@pytest.mark.parametrize(
    ("arena", "message"),
    [
        ("{obstacles: [{radius: 1}]}", "obstacles.0.radius: unknown key; choose from circle, box"),
        ("{obstacles: [{circle: 0.1, count: 1.000}]}", "obstacles.0.count: 1.000 could mean 1 or 1000"),
        ("{colour: red}", r"did you mean arena.lights.colour\?"),
        ("{variants: [{lights: , size: [5]}]}", "variants.0.size: the list is too short"),
    ],
)
def test_a_mistake_in_a_world_is_named(arena, message):
    with pytest.raises(lab.InputError, match=message):
        lab.load_config("light-seeking", [f"arena={arena}"])
