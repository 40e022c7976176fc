"""A user's fitness function is used wherever something is chosen, or its absence is an error."""

import itertools
import json

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Brain
from neatarena.simulator import Simulator, trial_seeds


def fasting(results):
    """The opposite of what the tasks measure."""
    return results.own["distance"] / 100 - results.own["lights"]


@pytest.fixture
def evolved(small_config, tmp_path):
    def evolve(preset, function=fasting, folder="run", **settings):
        return lab.evolve(small_config(preset, **settings), workers=1, out=tmp_path / folder, fitness=function)

    return evolve


def test_a_champion_records_its_function_and_both_scores(evolved):
    summary = evolved("paper-light-seeking")
    champion = lab.load_champion(summary.folder / "champion.json")
    bouts = Simulator(champion.task, 1).play(champion.brain, trial_seeds(20, 1, "test"))
    assert champion.origin.custom_fitness and lab.load_champion(f"{summary.folder}@2").origin.custom_fitness
    assert champion.score.fitness == pytest.approx(champion.task.bout_fitness(bouts.own).mean())
    assert champion.fitness == champion.score.custom_fitness == pytest.approx(fasting(bouts).mean())
    result = lab.evaluate(champion, fitness=fasting)
    assert result.chosen_by_function and result.custom_fitness == result.stored_custom_fitness == champion.fitness


def test_a_run_whose_champion_file_does_not_name_its_function_still_needs_it(evolved):
    path = evolved("paper-light-seeking").folder / "champion.json"
    data = json.loads(path.read_text())
    del data["origin"]["custom_fitness"], data["score"]["custom_fitness"]
    path.write_text(json.dumps(data))
    with pytest.raises(lab.InputError, match="Python fitness function"):
        lab.polish(path.parent)


def test_refining_uses_the_function_or_refuses(evolved):
    champion = evolved("paper-light-seeking", **{"rules.max_ticks": 60, "champion.test_trials": 300}).champion
    for refine in (lab.minimize, lab.polish):
        with pytest.raises(lab.InputError, match=rf"lab\.{refine.__name__}\(\.\.\., fitness="):
            refine(champion)
    polished = lab.polish(champion, steps=20, workers=1, fitness=fasting).after
    assert lab.evaluate(polished, fitness=fasting).custom_fitness == polished.fitness > champion.fitness
    curve = lab.minimize(champion, workers=1, fitness=lambda results: fasting(results) - 100).curve
    assert curve[0].fitness == pytest.approx(champion.fitness - 100, abs=0.2)


def test_after_a_kill_the_champion_is_chosen_by_the_function_or_not_at_all(evolved, small_config, tmp_path):
    killed = tmp_path / "killed"
    with lab.Run.create(small_config("paper-light-seeking"), workers=1, out=killed, fitness=fasting) as run:
        for _ in range(6):
            run.step()
        run.checkpoint()
    for use in (lab.evaluate, lab.report, lab.load_champion):
        with pytest.raises(lab.InputError, match="Python fitness function"):
            use(killed)
    champion = evolved("paper-light-seeking").champion
    assert lab.load_champion(killed, fasting) == champion
    assert lab.evaluate(killed, fitness=fasting).custom_fitness == champion.fitness
    assert "chosen by a Python fitness function" in lab.report(killed, fitness=fasting).findings["killed"][1]


def test_a_contests_final_and_tournament_go_by_the_function(evolved):
    summary = evolved("paper-coevolution", generations=2, **{"champion.final_trials": 31})
    folder, task = summary.folder, summary.champion.task
    for use in (lambda: lab.tournament(folder), lambda: lab.load_champion(f"{folder}@1")):
        with pytest.raises(lab.InputError, match="Python fitness function"):
            use()
    assert "No tournament was played" in lab.report(folder).findings["run"][-1]

    def points(player, rival, trials):
        bouts = Simulator(task, 1).play(Brain(player, task.robot.sensors), trials, [Brain(rival, task.robot.sensors)])
        return (np.sign(fasting(bouts) - fasting(bouts._replace(own=bouts.rival))).mean() + 1) / 2

    with lab.RunReader(folder) as run:
        finalists = [run.store.best_of(*key).genome for key in itertools.product((2, 1), (0, 1))]
    totals, trials = np.zeros(4), trial_seeds(31, 1, "final")
    for earlier, later in itertools.combinations(range(4), 2):
        share = points(finalists[later], finalists[earlier], trials)
        totals[[later, earlier]] += share, 1 - share
    assert summary.champion.genome == finalists[totals.argmax()]
    first, second = (lab.load_champion(f"{folder}@{generation}", fasting).genome for generation in (1, 2))
    result = lab.tournament(folder, trials=31, workers=1, fitness=fasting)
    assert result.points[1][0] == pytest.approx(points(second, first, trial_seeds(31, 1, "test")))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda r: (r.own["distance"] - r.own["distance"].mean()) / r.own["distance"].std(), "own bouts alone"),
        (lambda r: r.own["distance"].argsort(axis=0).argsort(axis=0), "own bouts alone"),
        (lambda r: r.own["distance"] / r.own["distance"].max(axis=0), "own bouts alone"),
        (lambda r: r.own["lights"] / r.own["result"], "finite"),
        (lambda r: r.own["lights"].mean(axis=1), r"the shape \(20, 2\)"),
        (lambda r: "good", "array of numbers"),
    ],
)
def test_an_unsound_function_is_refused_by_its_cause_and_nothing_is_stored(function, cause, evolved, tmp_path):
    with pytest.raises(lab.InputError, match=cause):
        evolved("light-seeking", function)
    assert not list((tmp_path / "run").iterdir())


def test_a_function_that_fails_only_in_validation_leaves_a_run_that_goes_on(evolved):
    whole = evolved("light-seeking", folder="whole")
    folder = evolved("light-seeking", generations=3).folder
    with pytest.raises(lab.InputError, match="finite"):
        lab.resume(folder, generations=6, fitness=lambda r: fasting(r) * (np.nan if r.own.shape == (2, 4) else 1))
    assert lab.resume(folder, generations=6, fitness=fasting).champion == whole.champion


def test_a_function_cannot_spoil_the_history_by_working_in_place(evolved):
    def in_place(results):
        fitness = fasting(results)
        results.own["lights"] = -5
        return fitness

    folders = evolved("light-seeking", in_place, "a").folder, evolved("light-seeking", folder="b").folder
    assert len({(folder / "history.csv").read_text() for folder in folders}) == 1


def test_paths_are_those_of_the_scored_bouts():
    seen = []
    lab.evaluate("maze", trials=3, workers=1, fitness=lambda results: seen.append(results.paths) or fasting(results))
    bout, track = lab.matchup("maze").bout(2), []
    track += bout.robots[["x", "y"]].tolist()
    while not bout.over:
        bout.step()
        track += bout.robots[["x", "y"]].tolist()
    assert seen[0].shape == (1, 3, bout.scenario.rules.max_ticks + 1, 3)
    assert seen[0][0, 2, : len(track), :2] == pytest.approx(np.array(track), abs=1e-5)
    assert np.isnan(seen[0][0, 2, len(track) :]).all()


def test_the_scale_of_a_function_does_not_change_the_rates_and_no_lights_are_needed(evolved):
    def genomes(scale, scale_rates=True):
        settings = {"arena.lights.count": 0, "pruning.scale_rates": scale_rates, "mutation.add_node": 0.5}
        name = f"{scale} {scale_rates}"

        def far(results):
            return scale * results.own["distance"]

        folder = evolved("light-seeking", far, name, generations=6 if scale == 1 else 3, **settings).folder
        lab.resume(folder, generations=6, workers=1, fitness=far)
        with lab.RunReader(folder) as run:
            return list(run.genomes())

    assert genomes(1) == genomes(2**-14) != genomes(1, scale_rates=False)


def test_the_target_is_in_the_functions_units(evolved):
    settings = {"fitness.target": 50, "stop_when_solved": True}
    summary = evolved("light-seeking", lambda results: 50 + results.own["lights"], **settings)
    assert (summary.stopped, summary.solved, summary.generations) == ("solved", True, 1)


def test_after_a_change_of_function_only_later_generations_give_the_champion(evolved):
    folder = evolved("light-seeking", lambda results: 1000 + results.own["lights"]).folder
    assert lab.resume(folder, generations=8, workers=1, fitness=fasting).champion.origin.generation >= 7
    assert lab.resume(folder, generations=9, workers=1, fitness=fasting).champion.origin.generation >= 7
