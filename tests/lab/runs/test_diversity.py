import numpy as np
import pytest

from neatarena import lab, neat
from neatarena.simulator import Measures, Simulator, trial_seeds

NOVELTY, MAP = {"selection.objective": "novelty"}, {"selection.objective": "map-elites"}


def archive_of(folder, population=0):
    with lab.RunReader(folder) as run:
        return run.archive(population)


def test_behaviours_are_the_means_of_the_training_bouts(small_config, plugin_file, tmp_path):
    plugin_file(
        "@lab.behaviour(uses='area')\ndef style(results):\n"
        "    return np.stack([results.own['area'], results.paths[:, :, 1, 0]], axis=-1)\n"
        "@lab.reward\ndef east(robots):\n    return robots['x']\n"
    )
    config = small_config("light-seeking", **MAP, diversity={"behaviour": ["speed", "style", "east", "links"]})
    with lab.Run.create(config, out=tmp_path / "run", workers=1) as run:
        genomes = run.evolution.populations[0].ask()
        run.step()
        run.checkpoint()
    simulator = Simulator(config.task, 1, Measures(area=True, rewards=("east",)))
    played = simulator.play(config.task.brain(genomes), trial_seeds(2, 1, "training", 1), frames=2)
    columns = played.own["speed"], played.own["area"], played.paths[:, :, 1, 0], played.own["east"]
    archive = archive_of(tmp_path / "run")
    assert archive.names == ("speed", "style 0", "style 1", "east", "links")
    assert archive.visited == pytest.approx(np.c_[np.mean(columns, axis=2).T, genomes.link_counts])


@pytest.mark.parametrize(
    ("preset", "objective"),
    [("maze", NOVELTY), ("light-seeking", MAP), ("duel", NOVELTY), ("maze", NOVELTY | {"algorithm": "classic"})],
)
def test_a_resumed_run_equals_a_whole_one_whatever_the_validation(small_config, tmp_path, preset, objective):
    config = small_config(preset, **objective, **{"rules.max_ticks": 60})
    lab.evolve(config, out=tmp_path / "whole", workers=1)
    lab.evolve(config, generations=3, out=tmp_path / "parts", workers=1)
    lab.resume(tmp_path / "parts", generations=6, workers=2)
    for name in ("history.csv", "champion.json"):
        assert (tmp_path / "whole" / name).read_bytes() == (tmp_path / "parts" / name).read_bytes()
    lab.evolve(config, {"champion.validation_trials": 9}, out=tmp_path / "validated", workers=1)
    whole, *others = (archive_of(tmp_path / name) for name in ("whole", "parts", "validated"))
    for other in others:
        assert np.array_equal(whole.visited, other.visited) and np.array_equal(whole.fitness, other.fitness)
    assert [(axis.low, axis.high) for axis in whole.axes] == [(0, side) for side in config.arena.size]


def test_a_new_task_empties_the_archive_and_other_changes_keep_it(small_config, tmp_path):
    lab.evolve(small_config("light-seeking", **MAP), generations=2, out=tmp_path, workers=1)
    lab.resume(tmp_path, {"diversity.cells": 4}, generations=3)
    assert set(archive_of(tmp_path).visited_in) == {1, 2, 3} and archive_of(tmp_path).axes[0].cells == 4
    lab.resume(tmp_path, {"arena.lights.count": 3}, generations=5)
    assert set(archive_of(tmp_path).visited_in) == {4, 5}
    for change in (NOVELTY, {"diversity.behaviour": "speed"}):
        with pytest.raises(lab.InputError, match="cannot change during a run"):
            lab.resume(tmp_path, change, generations=6)


def test_any_problem_can_map_its_sizes_and_an_elite_is_a_champion(tmp_path):
    overrides = MAP | {"diversity.behaviour": "links", "stop_when_solved": False, "generations": 150}
    lab.evolve("xor", overrides, seed=1, out=tmp_path)
    small, large = (lab.load_champion(f"{tmp_path}@links={links}") for links in (2, 9))
    # With no hidden node, no network can do better than to answer 0.5 to everything.
    assert (small.genome.link_count, large.genome.link_count) == (2, 9) and small.fitness < 3.3 and large.solved
    for name, message in (("speed=1", "no axis 'speed'"), ("links=few", "name an elite"), ("links=nan", "is nan")):
        with pytest.raises(lab.InputError, match=message):
            lab.load_champion(f"{tmp_path}@{name}")


@pytest.mark.parametrize(
    ("preset", "diversity", "message"),
    [
        ("xor", {}, "has no robot, so its behaviour can only be links or hidden"),
        ("maze", {"behaviour": ["sped"]}, "did you mean speed"),
        ("maze", {"behaviour": ["goal_time"]}, "fitness.goal"),
        ("maze", {"behaviour": ["x", "x"]}, "listed twice"),
        ("maze", {"ranges": {"x": [3, 1]}}, "then a higher one"),
        ("maze", {"ranges": {"speed": [0, 1]}}, "list it in diversity.behaviour"),
    ],
)
def test_a_behaviour_that_cannot_be_measured_is_refused(preset, diversity, message):
    with pytest.raises(lab.InputError, match=message):
        lab.load_config(preset, NOVELTY | {"diversity": diversity})


def test_a_map_with_too_many_cells_is_refused(small_config, tmp_path):
    with pytest.raises(lab.InputError, match="1,000,000 cells"):
        lab.evolve(small_config("maze", **MAP, diversity={"cells": 1000}), out=tmp_path)


def test_a_behaviour_of_the_wrong_shape_is_blamed_on_its_plugin(small_config, plugin_file, tmp_path):
    plugin_file("@lab.behaviour\ndef flat(results):\n    return results.own['x'].ravel()\n")
    with pytest.raises(neat.PluginError, match=r"mine.py, line 3: the behaviour flat must return the shape \(20, 2\)"):
        lab.evolve(small_config("maze", **NOVELTY, diversity={"behaviour": "flat"}), out=tmp_path / "run")


def test_the_report_shows_the_map_and_lists_its_elites(small_config, tmp_path):
    config = small_config("maze", **MAP, diversity={"behaviour": ["links", "x", "y"]}, **{"rules.max_ticks": 60})
    lab.evolve(config, out=tmp_path, workers=1)
    lab.report(tmp_path)
    page, archive = (tmp_path / "report.html").read_text("utf-8"), archive_of(tmp_path)
    assert "Where robots ended" in page and "The best brain of each size" in page
    assert f"an elite in {len(archive.fitness)} cells" in page
    table = np.genfromtxt(next(tmp_path.rglob("elites.csv")), delimiter=",", names=True)
    assert table[["links", "x", "y"]].tolist() == list(map(tuple, archive.behaviours))
    assert table["fitness"].tolist() == archive.fitness.tolist()


def test_a_study_can_mix_objectives_and_each_row_is_that_objective_s_own_run(study_file, rows_of, tmp_path):
    text = """
    task: medium-maze
    seeds: 1
    set: {population: 20, generations: 4, rules.max_ticks: 80}
    grid: {selection.objective: [fitness, novelty, map-elites]}
    """
    summary = lab.study(study_file(text), out=tmp_path / "study", workers=1)
    rows, short = rows_of(summary.data), {"population": 20, "generations": 4, "rules.max_ticks": 80}
    for row in rows:
        objective = row["selection.objective"]
        run = lab.evolve("medium-maze", short | {"selection.objective": objective}, seed=1, out=tmp_path / objective)
        assert (float(row["fitness"]), int(row["evaluations"])) == (run.champion.fitness, run.evaluations)
    assert len({row["fitness"] for row in rows}) == len(summary.report.findings["medium-maze"]) == 3
