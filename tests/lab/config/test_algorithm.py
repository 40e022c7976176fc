import pickle

import pytest
import yaml

from neatarena import lab
from neatarena.lab import catalogue
from neatarena.lab.studies.load import read_plan

RATE = {"mutation.add_node": 0.25}


@pytest.mark.parametrize(
    "overrides",
    [
        RATE,
        {"algorithm": "classic"},
        {"pruning.choose": "saliency"},
        {"changes": [{"generation": 5, "set": RATE}]},
        {"robot.drive": "steering"},
        {"network.recurrent": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("preset", ["light-seeking", "maze"])
def test_overrides_give_the_same_at_once_as_on_a_loaded_config(preset, overrides):
    own = {"population": 30, "pruning.strategy": "phased"}
    loaded, at_once = lab.load_config(preset, own), lab.load_config(preset, own | overrides)
    for config in (loaded, lab.load_config(loaded), pickle.loads(pickle.dumps(loaded))):
        assert lab.load_config(config, overrides) == at_once


def test_a_classic_setting_brings_the_preset_s_classic_values():
    config = lab.load_config("maze", RATE)
    assert (config.algorithm, config.mutation.add_node, config.mutation.initial_sigma) == ("classic", 0.25, 1.5)
    assert (config.network.output_activation, config.selection.inherit) == ("identity", "average")


@pytest.mark.parametrize("preset", catalogue.presets())
def test_every_preset_runs_with_either_algorithm_and_init_writes_only_its_keys(preset, tmp_path):
    for algorithm in ("auto", "classic"):
        config = lab.load_config(preset, {"algorithm": algorithm})
        path = lab.init(config, tmp_path / f"{algorithm}.yaml")
        written = yaml.safe_load(path.read_text(encoding="utf-8"))
        assert written["algorithm"] == lab.load_config(lab.load_config(preset), {"algorithm": algorithm}).algorithm
        assert ("mutation" in written) == ("choose" in written["pruning"]) == (algorithm == "classic")
        assert lab.load_config(path) == config


def test_a_classic_setting_is_refused_once_auto_is_named():
    with pytest.raises(lab.InputError, match=r"mutation\.add_node: only the classic algorithm has this setting"):
        lab.load_config("xor", RATE | {"algorithm": "auto"})


@pytest.mark.parametrize(
    ("arms", "algorithms"),
    [
        ("[none, stagprune]", ["auto", "auto"]),
        ("{none: , fast: {mutation.add_node: 0.5}}", ["classic", "classic"]),
        ("{new: {}, old: {algorithm: classic}}", ["auto", "classic"]),
        ("{new: {algorithm: auto}, none: , fast: {mutation.add_node: 0.5}}", ["auto", "classic", "classic"]),
        ("{new: {}, paper: {task: paper-light-seeking}}", ["auto", "classic"]),
        ("{new: {}, old: {task: classic.yaml}}", ["auto", "classic"]),
    ],
)
def test_the_arms_of_a_study_share_an_algorithm_unless_they_name_one(arms, algorithms, study_file):
    study_file("preset: light-seeking\nalgorithm: classic", "classic.yaml")
    (experiment,) = read_plan(study_file(f"task: light-seeking\narms: {arms}")).experiments
    assert [arm.config.algorithm for arm in experiment.arms] == algorithms
