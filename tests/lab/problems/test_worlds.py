"""Fitness and success in worlds with zones, teams and several arenas."""

import numpy as np
import pytest

from neatarena import lab

# The driver moves 0.1 metres east in each tick, from (1, 1).
EAST = {
    "arena": {"lights": {"count": 0}, "starts": {"poses": [[1, 1, 0]]}},
    "rules": {"max_ticks": 30, "energy": {"per_tick": 0.5}},
}


def goal_at(x, y):
    return {"zones": [{"kind": "goal", "circle": 0.3, "at": [x, y]}]}


@pytest.fixture(autouse=True)
def straight():
    lab.driver(lambda readings: np.ones((len(readings), 2)), name="straight")


def task_with(**changes):
    return lab.load_config(lab.load_config("light-seeking", EAST), changes)


def test_a_champion_is_tested_in_arenas_that_it_never_trained_in(small_config, tmp_path):
    arenas = {"variants": [goal_at(3, 1), goal_at(1, 6)], "test_variants": [goal_at(6, 6)]}
    task = task_with(arena=arenas, fitness={"measure": "success"})
    tested, trained = (lab.evaluate("straight", task, trials=10, training_arenas=each) for each in (False, True))
    assert (tested.success, tested.fitness, trained.success, trained.fitness) == (0, 0, 0.5, 0.5)

    runs = []
    for goal in (goal_at(6, 6), goal_at(1.5, 1)):
        config = small_config(task, **{"arena.test_variants": [goal], "fitness.terms.goal_distance": -1})
        runs.append(lab.evolve(config, workers=1, out=tmp_path / str(len(runs))))
    assert (
        len({(run.champion.genome.parameters.tobytes(), (run.folder / "history.csv").read_text()) for run in runs}) == 1
    )
    assert runs[0].champion.fitness < -4 < runs[1].champion.fitness == lab.evaluate(runs[1].folder).stored_fitness
    report = lab.report(runs[0].folder)
    assert any("arenas that evolution never saw" in finding for finding in report.findings["0"])
    assert {"training-arena-2.svg", "test-arena-1.svg"} <= {file.name for file in report.files.iterdir()}


@pytest.mark.parametrize(
    ("arena", "expected", "highest"),
    [
        ({"lights": {"positions": [[2, 1], [5, 5]], "energy": 3}}, (20 + 3) / (20 + 6), 1),
        ({"more_lights": [{"positions": [[2, 1]], "energy": -4}, {"positions": [[5, 5]]}]}, (20 - 4) / (20 + 10), 1),
        ({"zones": [{"kind": "hazard", "box": [0.5, 1], "at": [2, 1], "energy": 1}]}, (20 - 5) / 20, 1),
        ({"zones": [{"kind": "charger", "box": [0.5, 1], "at": [2, 1], "energy": 0.25}]}, (20 + 1.25) / 20, np.inf),
    ],
)
def test_survival_counts_every_source_of_energy(arena, expected, highest):
    task = task_with(arena=arena)
    assert lab.evaluate("straight", task, trials=1).fitness == pytest.approx(expected)
    assert task.task.fitness_range == (0, highest)


def test_a_team_shares_its_brain_and_its_lights():
    arena = {"starts": {"poses": [[1, 1, 0], [1, 3, 0]]}, "lights": {"positions": [[2, 1], [2, 3], [3, 3], [6, 6]]}}
    task = task_with(arena=arena, robot={"count": 2}, fitness={"measure": "share"})
    result = lab.evaluate("straight", task, trials=1, fitness=lambda results: results.members["lights"] @ [1, 10])
    assert (result.fitness, result.custom_fitness) == (3 / 4, 21)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fitness.measure": "success"}, "success needs an aim"),
        ({"fitness.measure": "delivered"}, "delivered needs pucks"),
        ({"fitness.terms": {"puck_progress": 1, "delivered": 1}}, "terms: delivered needs pucks"),
        ({"arena.map_solid": "light"}, "map_solid: this would have no effect"),
        ({"fitness.measure": "pursuit"}, "pursuit cannot score the problem solo"),
        ({"arena": goal_at(6, 6)}, "set fitness.measure to success"),
        ({"rival_robot.speed": 2}, "rival_robot: this needs a second side"),
    ],
)
def test_a_task_that_cannot_be_learnt_is_refused(changes, message, tmp_path):
    with pytest.raises(lab.InputError, match=message):
        lab.evolve(task_with(**changes), out=tmp_path)


def test_the_history_keeps_its_columns_when_the_aim_goes(small_config, rows_of, tmp_path):
    lab.evolve(small_config(task_with(arena=goal_at(1.2, 1), fitness={"terms": {"speed": 1}})), out=tmp_path, workers=1)
    lab.resume(tmp_path, ["arena.zones=[]"], generations=7, workers=1)
    assert [row["success"] for row in rows_of(tmp_path / "history.csv")][-2:] == ["1.0", "0.0"]
