"""Contests whose two sides differ, so that each has a champion of its own."""

import json
import shutil
from types import SimpleNamespace

import jsonschema
import numpy as np
import pytest
import yaml

from neatarena import lab, neat
from neatarena.lab.problems.evaluator import Rivals, StoredChampion

SIDES = {
    "sides": ["eater", "runner"],
    "rules.max_ticks": 40,
    "fitness.measure": "lights",
    "rival_fitness.terms.distance": 1,
    "rival_robot": {"speed": 1.5, "sensors": [{"kind": "range", "fan": 3}, {"kind": "compass"}]},
    "arena.starts.poses": [[1, 1, 0], [6, 5, 180]],
}


@pytest.fixture(scope="module")
def config(small_config):
    small = small_config("light-seeking").model_dump(include={"population", "champion", "seed", "generations"})
    return lab.load_config("light-seeking", small | {"problem": "contest", "fitness.trials": 2} | SIDES)


@pytest.fixture(scope="module")
def run(config, tmp_path_factory):
    return lab.evolve(config, workers=1, out=tmp_path_factory.mktemp("sides") / "run").folder


def outcomes(match):
    bouts = [match.bout(trial) for trial in range(match.trials)]
    for bout in bouts:
        bout.step(1000)
    return np.array([bout.robots["outcome"][0] for bout in bouts])


def test_each_side_has_a_champion_with_its_own_fitness(run):
    eater, runner = lab.load_champion(run), lab.load_champion(f"{run}:Runner")
    assert (eater.side, eater.origin.population, runner.side, runner.origin.population) == ("eater", 0, "runner", 1)
    assert (eater.rival, runner.rival) == (runner, eater) and lab.load_champion(f"{run}/champion.json:runner") == runner
    assert eater.fitness == lab.evaluate(run).stored_fitness == outcomes(lab.matchup(run))["lights"].mean()
    assert runner.fitness == pytest.approx(outcomes(lab.matchup(runner))["distance"].mean())
    assert lab.evaluate(f"{run}:runner").stored_fitness == runner.fitness > 3
    assert json.loads(eater.to_json())["version"] == 2


def test_a_resumed_run_is_the_unbroken_one(config, run, tmp_path):
    lab.evolve(config, generations=3, workers=2, out=tmp_path)
    lab.resume(tmp_path, generations=6, workers=1)
    for name in ("champion.json", "history.csv"):
        assert (tmp_path / name).read_bytes() == (run / name).read_bytes()
    for key, value in {"sides": "[a, b]", "rival_robot.sensors": "[{kind: light}]"}.items():
        with pytest.raises(lab.InputError, match=f"{key} cannot change"):
            lab.resume(tmp_path, [f"{key}={value}"], generations=7)


def test_an_opponent_comes_from_the_other_side(run):
    with lab.RunReader(run) as reader:
        early = [reader.store.best_of(2, population).genome for population in (0, 1)]
    for side, (player, opponent) in enumerate([(run, f"{run}:runner@2"), (f"{run}:runner", f"{run}@2:eater")]):
        for vs in (opponent, f"{run}@2"):
            match = lab.matchup(player, run / "config.yaml", vs)
            assert match.opponent.champion.genome == early[1 - side]
            assert match.opponent.name == f"run@2:{('runner', 'eater')[side]}"
            assert match.bout().robots["x"].tolist() == [[1, 6], [6, 1]][side]
    assert lab.evaluate("forager", vs=run, trials=2).side == "runner"


@pytest.mark.parametrize(
    ("player", "vs", "message"),
    [
        ("{run}:runer", None, "has no side runer; did you mean runner"),
        ("{run}:runner", "{run}:runner@2", "both on the side runner; one must be eater"),
        ("duel:b", None, "duel is not from a contest with unequal sides"),
    ],
)
def test_a_wrong_side_is_refused(player, vs, message, run):
    with pytest.raises(lab.InputError, match=message):
        lab.matchup(player.format(run=run), vs=vs and vs.format(run=run))


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("rival_fitness.terms.goal_time=1", "rival_fitness.terms.goal_time: this needs a point"),
        ("rival_fitness.measure=rmse", "rival_fitness.measure: rmse cannot score"),
        ("sides=[cat, cat]", "sides: the two names must differ"),
        ("sides=[cat, a/b]", "sides.1: should be a short word"),
    ],
)
def test_a_mistake_is_named(override, message):
    with pytest.raises(lab.InputError, match=message):
        lab.load_config("coevolution", [override])


def test_the_second_side_copies_what_it_leaves_out(tmp_path):
    config = lab.load_config("duel", ["fitness.target=0.9", "rival_fitness.draw=0.6"])
    assert config.rival_fitness == config.fitness.model_copy(update={"draw": 0.6, "target": None})
    assert config.task.task_of(1).side_names == ("b", "a") and config.task.task_of(1).task_of(1) == config.task
    written = lab.init(config, tmp_path / "whole.yaml")
    assert lab.load_config(written) == config
    jsonschema.validate(yaml.safe_load(written.read_text("utf-8")), lab.schema())


@pytest.mark.parametrize(
    "arena",
    [
        {"starts": {"poses": [[1, 1, 0]], "mirrored": True}},
        {"starts": {"poses": [[1, 1, 0], [2, 3, 90]]}, "variants": [{}, {"starts": {"poses": [[4, 4, 0], [5, 2, 0]]}}]},
    ],
)
def test_each_side_keeps_its_starts_in_the_others_view(arena, config):
    task = lab.load_config(config, {"arena": arena}).task
    for trial in (0, 2):
        poses = [
            lab.matchup("forager", side).bout(trial).robots[["x", "y", "cos"]].tolist() for side in task.side_tasks
        ]
        assert np.array(poses[0]) == pytest.approx(np.array(poses[1][::-1]))


def test_a_tournament_plays_one_side_against_the_other(run, tmp_path):
    run = shutil.copytree(run, tmp_path / "run")
    result = lab.tournament(run, sample=3, trials=10, workers=1)
    assert lab.read_tournament(run) == result and (result.version, result.dominant, result.cycles) == (2, [], [])
    eater, runner = (lab.evaluate(f"{run}:{side}@6", vs=f"{run}@1", trials=10) for side in result.sides)
    assert (result.fitness[0][2][0], result.fitness[1][2][0]) == pytest.approx((eater.fitness, runner.fitness))
    assert result.points[2][0] == pytest.approx((eater.wins + eater.draws / 2) / 10)
    findings = " ".join(lab.report(run).findings["run"])
    assert "The champion of the side runner" in findings and "the mean fitness of eater goes from" in findings


def test_either_side_is_refined_exported_and_started_from(config, run, tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.lab.problems.search_refiner._REPAIR_BATCHES", 1)
    eater, runner = lab.load_champion(run), lab.load_champion(f"{run}:runner")
    lab.minimize(runner, tolerance=0.5, workers=1).after.save(small := tmp_path / "small.json")
    assert lab.load_champion(small).genome.link_count < runner.genome.link_count
    assert lab.load_champion(f"{small}:eater") == eater.with_rival(lab.load_champion(small))
    assert runner.task.input_names[-1] in lab.export(f"{run}:runner", tmp_path / "brain.py").read_text("utf-8")
    with lab.Run.create(config, start_from=runner, out=tmp_path / "next") as started:
        firsts = [population.ask()[0].parameters.tolist() for population in started.evolution.populations]
    assert firsts == [eater.genome.parameters.tolist(), runner.genome.parameters.tolist()]


def test_a_study_compares_both_sides(config, run, rows_of, study_file, tmp_path):
    lab.init(config, tmp_path / "task.yaml")
    study = study_file("task: task.yaml\nseeds: 1\narms: {long: {generations: 25}, short: {}}")
    long, short = rows_of(lab.study(study, out=tmp_path / "out", workers=1).folder / "runs.csv")
    assert float(short["rival_fitness"]) == lab.load_champion(run).rival.fitness
    assert (
        float(long["cross_play"]) == pytest.approx(1 - float(short["cross_play"])) and float(long["cross_play"]) > 0.5
    )


def test_a_chase_is_the_same_bout_from_either_side(config):
    chase = {"rules.on_contact": "catch", "rules.on_stall": "bump", "rules.max_ticks": 200, "rival_robot.speed": 0.2}
    measures = {"fitness.measure": "pursuit", "rival_fitness.measure": "evasion", "rules.energy.per_tick": 0}
    tasks = lab.load_config(config, chase | measures).task.side_tasks
    chaser, fugitive = (lab.evaluate("hunter", task, vs="hunter", trials=2) for task in tasks)
    assert (chaser.wins, chaser.success, fugitive.losses, fugitive.success) == (2, 1, 2, 0)
    assert fugitive.fitness == pytest.approx(chaser.ticks / 200) == 1 - chaser.fitness


def test_the_second_robot_copies_what_it_leaves_out():
    config = lab.load_config("maze", ["problem=contest", "rival_robot.speed=2", "rules.on_contact=catch"])
    assert config.rival_robot == config.robot.model_copy(update={"speed": 2}) and config.robot.turn == 3
    assert [side.fitness.yardstick for side in config.task.side_tasks] == ["hunter", "hunter"]


def test_the_second_sides_plugins_are_used_and_recorded(config, plugin_file, tmp_path):
    source = """
lab.sensor(lambda robots: robots["y"], name="north")
lab.reward(lambda robots: 0 * robots["x"] + 2, name="two")
"""
    plugin_file(source)
    own = {"rival_robot.sensors": [{"kind": "north"}], "rival_fitness.terms": {"two": 1, "ticks": -2, "distance": 0}}
    champion = lab.evolve(
        config, own | {"rules.on_stall": "bump"}, generations=1, workers=1, out=tmp_path / "run"
    ).champion
    assert list(champion.plugins) == ["sensor north", "reward two"] and champion.rival.fitness == 0
    plugin_file(source.replace("+ 2", "+ 3"))
    result = lab.evaluate(f"{tmp_path}/run:runner")
    assert result.changed_plugins == ["reward two"] and result.fitness == pytest.approx(result.ticks)


def test_the_hall_of_fame_holds_the_opponents_that_are_sometimes_beaten():
    def prey(left, right):
        return neat.Genome.build(8, 2, [neat.Node(8, left, "identity"), neat.Node(9, right, "identity")], [], True)

    # A predator that stands still never meets a prey that does, and meets a moving one only in some layouts.
    still, moving = prey(0, 0), prey(1, 0.9)

    def best_of(generation, population):
        return StoredChampion(generation, population, moving if (generation, population) == (2, 1) else still)

    starts = {"arena.starts.within": [0.5, 0.5, 1, 1.5], "arena.rival_starts.within": [1.5, 0.5, 2, 1.5]}
    config = lab.load_config("predator-prey", {"opponents.hall_of_fame": 2, "arena.size": [2.5, 2]} | starts)
    evaluator = config.evaluator(SimpleNamespace(best_of=best_of), 1, None)
    assert evaluator._opponents(8, Rivals(1, neat.Genomes.of([still]))) == [still, moving, still]
