"""Files written by released versions. Add a folder for each new format, and never remake an old one."""

import json
import shutil
from pathlib import Path

import pytest

from neatarena import lab, neat
from neatarena.lab import catalogue

VERSION_1 = Path(__file__).parent / "run-version-1"


def test_a_version_1_run_opens_whole_and_goes_on(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "run")
    champion, stored = lab.load_champion(folder), json.loads((folder / "champion.json").read_text())
    assert [link._asdict() for link in champion.genome.links] == stored["genome"]["links"]
    assert lab.read_tournament(folder).generations == (1, 2, 3, 4)
    assert lab.load_config(folder / "config.yaml").changes[0].set == {"pruning": {"strategy": "phased"}}
    with lab.RunReader(folder) as run:
        assert run.store.best_of(champion.origin.generation, champion.origin.population).genome == champion.genome
        assert len(run.genomes(1)) == 8
    assert lab.resume(folder, generations=5).generations == 5
    assert (folder / "history.csv").read_text().startswith((VERSION_1 / "history.csv").read_text())


def test_every_robot_preset_has_a_champion():
    robots = {name for name in catalogue.presets() if lab.load_config(name).task.scenario}
    assert set(catalogue.champions()) == robots


@pytest.mark.parametrize("name", catalogue.champions())
def test_a_bundled_champion_plays_its_preset_as_well_as_it_claims(name):
    champion, result = lab.load_champion(name), lab.evaluate(name)
    assert (champion.task, champion.origin.preset) == (lab.load_config(name).task, name)
    # Another platform's sine may differ in its last bit, and the bouts with it.
    assert result.fitness == pytest.approx(result.stored_fitness, rel=0.08)


@pytest.mark.parametrize("change", ["fitness.terms.speed=1", "fitness.goal=[1, 1]"])
def test_a_champion_is_saved_in_version_1_unless_it_needs_more(change, tmp_path):
    old = lab.load_champion(VERSION_1 / "champion.json")
    assert json.loads(old.to_json())["task"] == json.loads((VERSION_1 / "champion.json").read_text())["task"]
    assert json.loads(old.to_json())["version"] == 1
    new = old.model_copy(update={"task": lab.load_config(VERSION_1 / "config.yaml", [change]).task})
    new.save(tmp_path / "new.json")
    assert json.loads(new.to_json())["version"] == 2 and lab.load_champion(tmp_path / "new.json") == new
    assert neat.load(tmp_path / "new.json") == old.genome


def test_a_version_2_champion_opens_with_both_sides():
    stored = json.loads((path := VERSION_1.with_name("champion-version-2.json")).read_text())
    mouse = lab.load_champion(f"{path}:mouse")
    assert [link._asdict() for link in mouse.genome.links] == stored["other_side"]["genome"]["links"]
    assert (mouse.task.robot.count, mouse.rival.task.robot.count, mouse.task.rules.on_contact) == (1, 2, "escape")
