import os
import shutil
from statistics import fmean

import pytest

from neatarena import lab
from neatarena.lab.problems.contests import evaluators


def tournament_of(beats, size):
    points = [[0.9 if (a, b) in beats else 0.1 if (b, a) in beats else 0.5 for b in range(size)] for a in range(size)]
    return lab.Tournament(
        seed=0, trials=288, generations=range(10, 10 * size + 1, 10), populations=[0] * size, points=points
    )


def test_steady_progress_has_neither_cycles_nor_forgetting():
    result = tournament_of({(a, b) for a in range(4) for b in range(a)}, 4)
    assert (result.dominant, result.cycles, result.forgetting) == ([10, 20, 30, 40], [], [])
    assert result.strengths == pytest.approx([0.1, 1.1 / 3, 1.9 / 3, 0.9])


def test_rock_paper_scissors_is_flagged():
    result = tournament_of({(1, 0), (2, 1), (0, 2), (3, 0), (3, 1)}, 4)
    assert (result.dominant, result.cycles, result.forgetting) == ([10, 20, 40], [(10, 30, 20)], [(30, 10)])


def test_a_narrow_loss_is_not_forgetting():
    points = [[0.5, 0.54], [0.46, 0.5]]
    assert lab.Tournament(seed=0, trials=288, generations=[1, 2], populations=[0, 0], points=points).forgetting == []


def test_a_narrow_win_is_a_level_but_not_a_clear_one():
    points = [[0.5, 0.1, 0.1], [0.9, 0.5, 0.49], [0.9, 0.51, 0.5]]
    result = lab.Tournament(seed=0, trials=288, generations=[1, 2, 3], populations=[0] * 3, points=points)
    assert (result.dominant, result.clearly_dominant) == ([1, 2, 3], [1, 2])


def test_the_stored_matrix_is_what_evaluate_finds(small_run, tmp_path):
    run = shutil.copytree(small_run("coevolution"), tmp_path / "run")
    assert lab.read_tournament(run) is None
    result = lab.tournament(run, sample=3, trials=30)
    assert lab.read_tournament(run) == result
    assert (result.generations[0], result.generations[-1]) == (1, 6)
    pair = lab.evaluate(f"{run}@6", vs=f"{run}@1", trials=30, seed=result.seed)
    assert result.points[2][0] == pytest.approx((pair.wins + pair.draws / 2) / 30) == 1 - result.points[0][2]
    assert lab.tournament(run, sample=None, trials=2).generations == (1, 2, 3, 4, 5, 6)


def test_a_tournament_needs_a_contest(small_run):
    with pytest.raises(lab.InputError, match="not a contest"):
        lab.tournament(small_run("maze"))


@pytest.mark.parametrize(("preset", "hall"), [("paper-coevolution", 0), ("duel", 8)])
def test_genomes_meet_the_other_populations_champions(preset, hall, small_config, tmp_path, monkeypatch):
    met, choose = {}, evaluators.ContestEvaluator._opponents
    monkeypatch.setattr(
        evaluators.ContestEvaluator,
        "_opponents",
        lambda evaluator, at, rivals: (
            met.setdefault((at, rivals.population), choose(evaluator, at, rivals))
            if evaluator.run.search.population > 2
            else choose(evaluator, at, rivals)
        ),
    )
    config = small_config(
        preset, **{"selection.inherit": "either", "opponents.species_champions": 1, "opponents.hall_of_fame": hall}
    )
    lab.evolve(config, out=tmp_path)
    with lab.RunReader(tmp_path) as run:
        for side in (0, 1):
            generations = [5, 1, 2, 3, 4] if config.opponents.hall_of_fame else [5]
            assert met[6, side] == [run.store.best_of(generation, side).genome for generation in generations]


def test_a_read_only_contest_can_be_reported_elsewhere(small_run, tmp_path, monkeypatch):
    run, access = shutil.copytree(small_run("paper-coevolution"), tmp_path / "run"), os.access
    (run / "tournament.json").unlink(missing_ok=True)
    monkeypatch.setattr(os, "access", lambda path, mode: path != run and access(path, mode))
    assert (lab.report(run, tmp_path / "page.html").files / "tournament.csv").exists()
    assert not (run / "tournament.json").exists()


def test_scripted_drivers_never_affect_selection(small_run, small_config, tmp_path):
    lab.evolve(
        small_config("coevolution"), {"champion.validation_trials": 10, "fitness.yardstick": "hunter"}, out=tmp_path
    )
    with lab.RunReader(tmp_path) as changed, lab.RunReader(small_run("coevolution")) as plain:
        assert list(changed.genomes()) == list(plain.genomes())
    assert lab.load_champion(tmp_path).genome == lab.load_champion(small_run("coevolution")).genome


def test_approach_is_the_speed_towards_a_near_opponent_by_who_leads():
    match, speeds = lab.matchup("forager", "duel", vs="hunter", trials=24), {True: [], False: []}
    for trial in range(24):
        bout = match.bout(trial)
        while not bout.over:
            (here, there), energy = bout.robots["x"] + 1j * bout.robots["y"], bout.robots["outcome"]["energy"].copy()
            bout.step()
            if abs(there - here) <= 150 and abs(energy[0] - energy[1]) > 200 and energy[0] > 0:
                move = complex(bout.robots["x"][0], bout.robots["y"][0]) - here
                speeds[bool(energy[0] > energy[1])].append((move * abs(there - here) / (there - here)).real / 1.33)
    result = lab.evaluate("forager", "duel", vs="hunter", trials=24)
    assert (result.approach_ahead, result.approach_behind) == pytest.approx([*map(fmean, speeds.values())])
    assert lab.evaluate("hunter", "duel", vs="forager", trials=8).approach_ahead > 0.5
    assert lab.evaluate("coevolution", trials=2).approach_ahead is None


def test_the_bundled_duel_champion_attacks_when_ahead_and_flees_when_behind():
    result = lab.evaluate("duel", vs="hunter", trials=200)
    assert result.approach_ahead > 0.4 and result.approach_behind < -0.4
