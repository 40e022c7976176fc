"""`fitness.terms`, and sensors, rewards and drivers of the user's own."""

import csv
import json
import math

import jsonschema
import numpy as np
import pytest
import yaml

from neatarena import lab, neat

MINE = """
@lab.sensor
def east(robots, scale=7):
    return robots["x"] / scale

@lab.reward
def eastward(robots):
    return robots["x"] - robots.before["x"]

@lab.driver
def straight(readings):
    return np.ones((len(readings), 2))

@lab.fitness(uses=["eastward", "area"])
def summed(results):
    return 2 * results.own["eastward"] - results.own["area"]
"""
NO_LIGHTS = {
    "arena": {"lights": {"count": 0}, "starts": {"poses": [[1, 1, 0]]}},
    "rules": {"max_ticks": 30, "energy": {"per_tick": 0}},
}
OWN = {"robot.sensors": [{"kind": "east", "scale": 5}, {"kind": "range"}], "rules.max_ticks": 20}


@pytest.mark.parametrize(
    ("fitness", "expected"),
    [
        # From (1, 1) it drives 0.1 metres east in each of 30 ticks of 0.1 seconds, and ends at (4, 1).
        ({"terms": {"distance": 2, "speed": -1, "collisions": 5}}, 2 * 3 - 1),
        ({"terms": {"goal_distance": -1}, "goal": [4, 5]}, -4),
        ({"terms": {"goal_time": 1, "goal_reached": 10}, "goal": [3, 1], "goal_radius": 0.25}, 1.8 + 10),
        ({"terms": {"eastward": 0.5, "survival": 2}}, 1.5 + 2),
    ],
)
def test_terms_are_a_weighted_sum(fitness, expected, plugin_file):
    plugin_file(MINE)
    result = lab.evaluate("straight", lab.load_config("light-seeking", NO_LIGHTS | {"fitness": fitness}), trials=2)
    assert result.fitness == pytest.approx(expected, abs=1e-6)
    assert result.success == (float("goal_reached" in fitness["terms"]) if "goal" in fitness else None)


def test_a_fitness_plugin_gets_the_measures_that_it_uses(plugin_file):
    plugin_file(MINE)
    by_terms, by_plugin = (
        lab.evaluate("forager", lab.load_config("light-seeking", [key]), trials=5).fitness
        for key in ("fitness.terms={eastward: 2, area: -1}", "fitness.measure=summed")
    )
    assert by_terms == pytest.approx(by_plugin) and by_terms != 0


def test_a_fitness_function_can_read_each_ticks_readings_and_motors(plugin_file):
    plugin_file(MINE)
    task = lab.load_config("light-seeking", NO_LIGHTS | OWN)

    def traces(results):
        assert results.readings[..., :20, 0] == pytest.approx(results.paths[..., :20, 0] / 5)
        return np.nansum(results.motors[..., 0], axis=-1)

    assert lab.evaluate("straight", task, trials=2, fitness=traces).custom_fitness == 20


def test_terms_and_measures_replace_each_other(plugin_file, tmp_path):
    plugin_file(MINE)
    written = lab.init("light-seeking", tmp_path / "task.yaml")
    written.write_text(written.read_text("utf-8").replace("terms: {}", "terms: {lights: 1, stalls: -3}"), "utf-8")

    def formula(*overrides):
        return lab.load_config(written, overrides).fitness.formula

    assert formula() == "lights − 3 × stalls"
    assert formula("fitness.terms.stalls=0", "fitness.terms.eastward=0.01") == "0.01 × eastward + lights"
    assert formula("fitness.measure=share") == "share"
    assert formula("fitness.measure=summed") == "summed"
    assert formula("fitness.measure=summed", "fitness.terms.speed=1") == "speed"
    whole = lab.init(lab.load_config(written, OWN), tmp_path / "whole.yaml")
    jsonschema.validate(yaml.safe_load(whole.read_text("utf-8")), lab.schema())
    study = {"task": "maze", "set": {"fitness.terms.area": 1}, "grid": {"fitness.terms.stalls": [0, -1]}}
    jsonschema.validate(study, lab.schema("study"))


@pytest.mark.parametrize(
    ("task", "overrides", "message"),
    [
        ("maze", ["fitness.terms.ligths=1"], r"no reward is named 'ligths'; did you mean lights\?.*--plugin"),
        ("maze", ["fitness.terms.goal_time=-1"], "fitness.terms.goal_time: this needs a point"),
        ("maze", ["fitness.terms.lights=0"], "at least one a weight"),
        ("maze", ["fitness.goal=[1, 1000]"], "outside the arena"),
        ("maze", ["fitness={measure: summed, terms: {lights: 1}}"], "give no terms as well"),
        ("maze", ["robot.sensors=[{kind: north}]"], "no sensor is named 'north'.*--plugin"),
        ("maze", ["robot.sensors=[{kind: east, size: 1}]"], "sensors.0.size: the sensor east has no such setting"),
        ("duel", ["fitness.yardstick=manual"], "no driver is named 'manual'.*--plugin"),
        ("xor", ["fitness.terms.lights=1"], "terms cannot score the problem xor"),
        ("xor", ["fitness.measure=summed"], "summed cannot score the problem xor"),
    ],
)
def test_a_mistake_is_named(task, overrides, message, plugin_file):
    plugin_file(MINE)
    with pytest.raises(lab.InputError, match=message):
        lab.load_config(task, overrides)


def test_a_task_with_no_lights_is_learnt(small_config, tmp_path):
    goal = {"fitness.terms.goal_distance": -1, "fitness.goal": [3, 2], "population": 40, "generations": 10}
    champion = lab.evolve(small_config("light-seeking", **NO_LIGHTS, **goal), workers=1, out=tmp_path / "run").champion
    assert champion.fitness > -math.dist((1, 1), (3, 2)) / 4
    with pytest.raises(lab.InputError, match="with no lights"):
        lab.evolve("light-seeking", NO_LIGHTS | {"fitness.terms.lights": 1}, out=tmp_path / "other")


def test_the_terms_can_change_during_a_run(small_config, tmp_path):
    lab.evolve(small_config("light-seeking", **{"fitness.terms.speed": 1}), generations=2, workers=1, out=tmp_path)
    for generations, change, formula in [(4, "fitness.measure=lights", "lights"), (6, "fitness.terms.area=1", "area")]:
        champion = lab.resume(tmp_path, [change], generations=generations, workers=1).champion
        assert champion.task.fitness.formula == formula and champion.origin.generation > generations - 2


def test_a_contest_with_all_three_kinds_works_in_every_step(plugin_file, small_config, tmp_path, monkeypatch):
    plugin_file(MINE)
    rival = {"fitness.yardstick": "straight", "opponents.drivers": ["straight"], "fitness.terms.eastward": 1}
    config = small_config("coevolution", **OWN, **rival, generations=4)
    unbroken = lab.evolve(config, workers=2, out=tmp_path / "unbroken")
    run = lab.evolve(config, generations=2, workers=1, out=tmp_path / "run").folder
    with pytest.raises(lab.InputError, match="yardstick cannot change"):
        lab.resume(run, ["fitness.yardstick=forager"], generations=4)
    champion = lab.resume(run, generations=4, workers=1).champion
    assert champion == unbroken.champion == lab.load_champion(run) and champion.score.opponent == "straight"
    assert list(champion.plugins) == ["sensor east", "reward eastward", "driver straight"]
    assert "vs_straight" in next(csv.reader((run / "history.csv").read_text("utf-8").splitlines()))
    assert lab.evaluate(run).fitness == lab.evaluate(run, vs="Straight").fitness == champion.fitness

    # No robot need eat a light, so the tournament goes by how far east each one got.
    played = lab.tournament(run, trials=6, workers=1)
    match, points = lab.matchup(f"{run}@4", vs=f"{run}@1", seed=played.seed), []
    for trial in range(6):
        bout = match.bout(trial)
        start = bout.robots["x"].copy()
        bout.step(20)
        own, other = bout.robots["x"] - start
        points.append((np.sign(own - other) + 1) / 2)
    result = lab.evaluate(f"{run}@4", vs=f"{run}@1", seed=played.seed, trials=6)
    assert played.points[3][0] == pytest.approx(np.mean(points)) == (result.wins + result.draws / 2) / 6
    assert any("straight" in finding for finding in lab.report(run).findings["run"])
    assert "east" in lab.export(run, tmp_path / "brain.py").read_text("utf-8")
    monkeypatch.setattr("neatarena.lab.problems.search_refiner._REPAIR_BATCHES", 1)
    for refined in (lab.polish(run, steps=1, workers=1), lab.minimize(run, workers=1)):
        assert refined.after.plugins == champion.plugins and refined.before.score == champion.score


def test_training_against_a_driver_changes_the_fitness(plugin_file, small_config, tmp_path):
    plugin_file(MINE + "@lab.fitness\ndef rivals_speed(results):\n    return results.rival['speed']\n")
    plugin_file("@lab.driver\ndef still(readings):\n    return np.zeros((len(readings), 2))")
    means = []
    for drivers in ([], ["still"]):
        config = small_config("coevolution", **{"fitness.measure": "rivals_speed", "opponents.drivers": drivers})
        with lab.Run.create(config, workers=1, out=tmp_path / str(len(drivers))) as run:
            means.append(run.step()[0]["mean_fitness"])
    assert means[0] > 0.1 and means[1] == pytest.approx(means[0] / 2, rel=0.05)


def test_the_commands_score_a_driver_and_name_a_missing_one(command, plugin_file):
    plugin_file(MINE, load=False)
    words = "evaluate", "coevolution", "--vs", "straight", "--trials", 4, "--json"
    refused = command(*words)
    assert refused.returncode == 2 and "'straight'" in refused.stderr and "--plugin" in refused.stderr
    assert json.loads(command(*words, "--plugin", "mine.py").stdout)["opponent"] == "straight"


def test_a_sensor_that_fails_stops_the_run_where_it_can_be_resumed(plugin_file, small_config, tmp_path):
    plugin_file(MINE)
    config = small_config("light-seeking", **OWN)
    unbroken = lab.evolve(config, workers=1, out=tmp_path / "unbroken")

    def break_the_sensor(run, rows):
        if rows[0]["generation"] == 3:
            plugin_file(MINE.replace('robots["x"] / scale', 'robots["x"] * np.nan'))

    with pytest.raises(neat.PluginError, match=r"mine\.py, line 4: the sensor east returned nan"):
        lab.evolve(config, workers=1, out=tmp_path / "run", observer=break_the_sensor)
    plugin_file(MINE)
    with lab.RunReader(tmp_path / "run") as run:
        assert len(run.history()) == 3
    assert lab.resume(tmp_path / "run", workers=1).champion == unbroken.champion


def test_a_built_in_sensor_written_again_gives_the_same_run(plugin_file, small_config, tmp_path, monkeypatch):
    plugin_file("@lab.sensor\ndef charge(robots):\n    return np.clip(robots['energy'] / 64, 0, 1)")

    def evolved(sensor, workers, at_once):
        monkeypatch.setattr("neatarena.simulator.batch.WORLDS_IN_STEP", at_once)
        config = small_config("light-seeking", **{"robot.sensors": [{"kind": "light"}, sensor], "generations": 3})
        summary = lab.evolve(config, workers=workers, out=tmp_path / f"{at_once}")
        return summary.champion.genome, summary.champion.score, (summary.folder / "history.csv").read_text("utf-8")

    built_in = evolved({"kind": "energy", "scale": 64}, 1, 4)
    assert evolved({"kind": "charge"}, 1, 256) == evolved({"kind": "charge"}, 2, 12) == built_in
