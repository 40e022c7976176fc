"""A champion and its figures are what they claim."""

import json

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Brain
from neatarena.cli.app import app
from neatarena.lab.config.load import as_of
from neatarena.neat import Generation
from neatarena.simulator import Simulator, trial_seeds


def results(folder):
    return [(folder / name).read_bytes() for name in ("champion.json", "history.csv")]


def nearness_to_the_corner(bouts):
    return -np.nanmin(np.hypot(bouts.paths[..., 0], bouts.paths[..., 1]), axis=2)


def fixed_task(random, algorithm):
    """Its lights and its start are fixed, and its sensors have no noise."""
    settings = {
        "arena": {
            "size": [6, 6],
            "walls": [[0, 4, random.uniform(1, 4), 4]],
            "lights": {"positions": random.uniform(0.5, 3.5, (8, 2)).tolist()},
            "starts": {"poses": [[5.3, 0.7, random.uniform(90, 180)]]},
        },
        "robot.sensors": [{"kind": "range", "angle": angle, "range": 2} for angle in (50, 0, -50)],
        "rules.max_ticks": 150,
        "fitness.trials": 1,
        "population": 30,
        "selection": {"inherit": str(random.choice(["average", "average", "either"])), "survival": 0.5},
        "champion": {"validation_trials": 2, "finalists": int(random.integers(1, 3)), "final_trials": 2},
        "champion.test_trials": 2,
    }
    if algorithm == "auto":
        del settings["selection"]
    return lab.load_config("maze", settings)


@pytest.mark.parametrize("function", [None, nearness_to_the_corner])
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("algorithm", ["classic", "auto"])
def test_with_no_randomness_no_genome_was_fitter_than_the_champion(algorithm, seed, function, tmp_path):
    config, scored = fixed_task(np.random.default_rng(seed), algorithm), []

    def score_the_next(run, rows=None):
        if run.evolution.totals.generations < 6:
            brain = Brain(run.evolution.populations[0].ask(), config.robot.sensors)
            own, rival, paths, *_ = Simulator(config.task, 1).play(brain, np.array([seed]), frames=151)
            scored.append((function(lab.Results(own, rival, lambda: paths)) if function else own["lights"] / 8).max())

    with lab.Run.create(config, seed=seed, generations=3, workers=1, out=tmp_path, fitness=function) as run:
        score_the_next(run)
        run.complete(score_the_next)
    changes = {"champion.validation_trials": 3} | ({"mutation.add_node": 0.3} if algorithm == "classic" else {})
    summary = lab.resume(tmp_path, changes, generations=6, workers=1, fitness=function, observer=score_the_next)
    assert len(scored) == 6
    assert summary.champion.fitness >= max(scored) - 1e-6


@pytest.mark.parametrize(
    ("preset", "algorithm"), [("xor", "classic"), ("paper-xor", "classic"), ("blog-xor", "classic"), ("xor", "auto")]
)
@pytest.mark.parametrize("seed", range(3))
def test_no_xor_genome_was_fitter_than_the_champion(preset, algorithm, seed, tmp_path):
    scored = []

    def score_the_next(run, rows):
        if not run.evolution.stop_reason or run.evolution.totals.generations == 4:
            scored.append(run.store.config.task.score(run.evolution.populations[0].ask(), None).max())

    settings = {"stop_when_solved": False, "algorithm": algorithm}
    lab.evolve(preset, settings, seed=seed, generations=4, out=tmp_path, observer=score_the_next)
    assert lab.resume(tmp_path, generations=12, observer=score_the_next).champion.fitness >= max(scored) - 1e-12


@pytest.mark.parametrize("preset", ["light-seeking", "coevolution"])
def test_an_averaged_genome_that_is_worse_never_stands(preset, small_config, tmp_path, monkeypatch):
    def lifeless(generation, share):
        return generation.best.with_parameters(np.zeros_like(generation.best.parameters))

    monkeypatch.setattr(Generation, "consensus", lifeless)
    lab.evolve(small_config(preset, algorithm="classic"), {"champion.validation_trials": 30}, workers=1, out=tmp_path)
    with lab.RunReader(tmp_path) as run:
        assert all(run.store.best_of(generation).genome.parameters.any() for generation in range(1, 7))


@pytest.mark.parametrize("settings", [{"mutation.add_node": 0.6}, {"population": 100}], ids=["classic", "auto"])
def test_the_history_describes_the_robot_that_a_generation_names(settings, small_config, tmp_path):
    config = small_config("light-seeking", **settings)
    lab.evolve(config, workers=1, out=tmp_path)
    trials = trial_seeds(config.champion.validation_trials, config.seed, "validation")
    with lab.RunReader(tmp_path) as run:
        for row in run.history():
            champion = lab.load_champion(f"{tmp_path}@{row['generation']}")
            own = Simulator(config.task, 1).play(champion.brain, trials).own
            assert row["validation_fitness"] == pytest.approx(config.task.bout_fitness(own).mean())
            assert row["lights"] == own["lights"].mean()
            assert (row["best_hidden"], row["best_links"]) == (champion.genome.hidden_count, champion.genome.link_count)


@pytest.mark.parametrize(
    ("preset", "targets"),
    [("paper-light-seeking", (0.15, 0.2, 0.25, 0.3, 2)), ("coevolution", (0.05, 0.2, 0.3, 2)), ("xor", (3.1, 3.5, 5))],
)
def test_a_run_stops_as_solved_only_with_a_champion_that_reaches_the_target(preset, targets, small_config, tmp_path):
    endings = set()
    for target in targets:
        settings = {"fitness.target": target, "stop_when_solved": True, "seed": 1, "generations": 10}
        config = lab.load_config(preset, settings) if preset == "xor" else small_config(preset, **settings)
        summary = lab.evolve(config, workers=1, out=tmp_path / f"{target}")
        assert summary.solved == (lab.evaluate(summary.folder, workers=1).fitness >= target)
        assert summary.solved or summary.stopped == "generations"
        endings.add(summary.stopped)

        halting = tmp_path / f"halting {target}"
        lab.evolve(config, generations=1, workers=2, out=halting)
        for total in (2, 3, 5, 10, 10):
            again = lab.resume(halting, generations=total, workers=2)
        assert (again.stopped, results(halting)) == (summary.stopped, results(summary.folder))
    assert endings == {"solved", "generations"}


def test_a_lucky_validation_does_not_stop_a_run(small_config, tmp_path):
    config = small_config("paper-light-seeking", **{"champion.validation_trials": 1, "champion.test_trials": 200})
    lab.evolve(config, generations=12, workers=1, out=tmp_path / "free")
    with lab.RunReader(tmp_path / "free") as run:
        luckiest = max(row["validation_fitness"] for row in run.history())
        assert luckiest > max(run.champion_of(generation).fitness for generation in range(1, 13))
    settings = {"fitness.target": luckiest, "stop_when_solved": True}
    summary = lab.evolve(config, settings, generations=13, workers=1, out=tmp_path / "aimed")
    assert (summary.stopped, summary.solved, summary.generations) == ("generations", False, 13)


@pytest.mark.parametrize(("algorithm", "population"), [("classic", 20), ("auto", 60)])
def test_a_validation_score_from_another_measure_never_stops_a_resumed_run(
    algorithm, population, small_config, tmp_path
):
    config = small_config("light-seeking", algorithm=algorithm, population=population)
    first = lab.evolve(config, {"fitness.measure": "lights"}, workers=1, out=tmp_path)
    assert first.champion.fitness > 0.99
    summary = lab.resume(tmp_path, {"fitness.measure": "share", "fitness.target": 0.99}, generations=8, workers=1)
    assert (summary.stopped, summary.generations, summary.solved) == ("generations", 8, False)


def test_a_solved_run_goes_on_to_a_higher_target(tmp_path):
    first = lab.evolve("xor", {"fitness.target": 3.2}, seed=1, out=tmp_path)
    summary = lab.resume(tmp_path, {"fitness.target": 3.99})
    assert summary.generations > first.generations
    assert summary.stopped == "solved" and summary.champion.score.fitness >= 3.99


def test_a_champion_from_before_a_kill_gives_way_to_the_later_generations(small_config, small_run, tmp_path):
    early = lab.evolve(small_config("light-seeking"), generations=1, workers=1, out=tmp_path).champion
    with lab.Run.open(tmp_path, generations=6, workers=1) as run:
        for _ in range(5):
            run.step()
        run.checkpoint()
    assert early != lab.load_champion(tmp_path) == lab.load_champion(small_run("light-seeking"))


def points_of(player, rival, task, trials):
    return (Simulator(task, 1).play(player, trials, [rival]).own["result"].mean() + 1) / 2


def test_each_generation_plays_with_its_own_sensors(small_config, tmp_path):
    config = small_config("coevolution")
    lab.evolve(config, generations=3, workers=1, out=tmp_path)
    sensors = [sensor.model_dump() for sensor in config.robot.sensors]
    dimmed = [sensor | {"gain": 0.002} if "gain" in sensor else sensor for sensor in sensors]
    lab.resume(tmp_path, {"robot.sensors": dimmed}, generations=9, workers=1)
    result, entrants = lab.tournament(tmp_path, sample=None, trials=20, workers=1), []
    with lab.RunReader(tmp_path) as run:
        for generation in range(1, 10):
            then = as_of(run.config, generation).task
            first, second = (Brain(run.store.best_of(generation, side).genome, then.robot.sensors) for side in (0, 1))
            winner = int(points_of(second, first, then, trial_seeds(96, 1, "play-off")) > 0.5)
            entrants.append((first, second)[winner])
            assert run.champion_of(generation, trials=1).brain == entrants[-1]
            assert result.populations[generation - 1] == winner
    trials = trial_seeds(20, 1, "test")
    assert entrants[0].sensors != entrants[-1].sensors
    assert result.points[8][:8] == pytest.approx([points_of(entrants[8], each, then, trials) for each in entrants[:8]])


@pytest.mark.parametrize(
    ("preset", "setting", "cause"),
    [
        ("light-seeking", "rules.energy.per_light=0", "rules.energy.per_light"),
        ("maze", "arena.lights.count=0", "no lights"),
        ("coevolution", "arena.lights.count=0", "no lights"),
    ],
)
def test_settings_that_give_all_the_same_fitness_are_refused(preset, setting, cause, small_config, tmp_path):
    with pytest.raises(lab.InputError, match=f"{cause}.* the same fitness"):
        lab.evolve(preset, [setting], out=tmp_path)
    lab.evolve(small_config(preset), generations=1, workers=1, out=tmp_path)
    with pytest.raises(lab.InputError, match=cause):
        lab.resume(tmp_path, [setting], generations=2)


def test_a_run_whose_fitness_never_varies_says_so(command, tmp_path):
    settings = "rules.max_ticks=2", "arena.lights.positions=[[6, 6]]", "arena.starts.poses=[[1, 1, 0]]"
    done = command("evolve", "light-seeking", *settings, "--generations=2", "--seed=1", "--out=run", "--json")
    said = json.loads(done.stdout)["learnt_nothing"]
    assert "learnt nothing" in said and "ate a light" in said and said in done.stderr
    assert lab.resume(tmp_path / "run").learnt_nothing == said
    assert lab.report(tmp_path / "run").findings["run"][0] == said
    assert (
        lab.resume(tmp_path / "run", {"rules.max_ticks": 500, "arena": "open"}, generations=4, workers=1).learnt_nothing
        is None
    )


def test_a_reach_that_is_too_short_for_the_robot_is_named(small_config, tmp_path):
    config = small_config("light-seeking", **{"rules.reach": 0.001, "rules.max_ticks": 2})
    assert "Raise rules.reach" in lab.evolve(config, seed=1, generations=1, workers=1, out=tmp_path).learnt_nothing


def test_another_body_is_named(capsys):
    assert lab.evaluate("light-seeking", vs="coevolution", trials=2).other_body is None
    said = "maze plays in another body than its own: turn 1.0 instead of 3.0."
    assert lab.evaluate("maze", task="light-seeking", trials=2).other_body == said
    words = "evaluate", "light-seeking", "--vs=maze", "--trials=2"
    app([*words], standalone_mode=False)
    assert said in capsys.readouterr().out
    app([*words, "--json"], standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["other_body"] == said
