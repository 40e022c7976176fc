import itertools
import math
import multiprocessing
from functools import partial
from pathlib import Path

import pytest

from neatarena import lab, viewer
from neatarena.agents import SCRIPTS
from neatarena.simulator import Simulator, trial_seeds
from neatarena.viewer.drawing.charts.series import evolution_charts
from neatarena.viewer.model.run_monitor import RunMonitor
from neatarena.viewer.model.sources import open_run


def best_of(folder, generation, population=0):
    with lab.RunReader(folder) as reader:
        return reader.store.best_of(generation, population).genome


def test_the_timeline_the_keys_and_the_chart_pick_generations(replaying, run):
    user = replaying(folder := run("solo"))
    user.drag(user.hit_area("generations", 0.5), user.hit_area("generations", 0))
    assert user.painter.brains[0].state.genome == best_of(folder, 1)
    user.press("]", "]", "]", "[")
    assert user.recording.segments[0].drivers[0].genome == best_of(folder, 3)
    user.click(user.hit_area("chart", 0.99))
    assert user.spec.generation == 12
    assert len(user.playback.ghosts) == 30


def test_the_figures_in_the_chart_are_those_of_the_robots_shown(run):
    for kind, populations in (("solo", 1), ("contest", 2)):
        monitor = RunMonitor(run(kind))
        config, (figure, *_) = monitor.config, evolution_charts(monitor.history).charts[0].curves
        trials = trial_seeds(config.champion.validation_trials, config.seed, "validation")
        for generation, side in itertools.product((1, 2, 5), range(populations)):
            robot = monitor.spec(generation).match.drivers[side]
            own = Simulator(config.task, 1).play(robot, trials, SCRIPTS if populations == 2 else ()).own
            expected = (own["result"].mean() + 1) / 2 if populations == 2 else config.task.bout_fitness(own).mean()
            assert figure.values[generation - 1, side] == pytest.approx(expected)


def test_a_replay_says_when_a_champion_is_in_another_body(tmp_path):
    lines = viewer.replay("light-seeking", vs="maze", save=tmp_path / "bout.png", size=(320, 200))
    assert lines[0] == "maze plays in another body than its own: turn 1.0 instead of 3.0."


def test_nodes_stay_in_place_and_what_changed_is_marked(replaying, run):
    user = replaying(folder := run("solo"))
    user.click(user.hit_area("generations", 0))
    changes, kept = 0, 0
    for generation in range(2, 13):
        positions = user.painter.brains[0].geometry.positions
        user.press("]")
        geometry = user.painter.brains[0].geometry
        old, new = (
            {(link.source, link.target) for link in best_of(folder, each).links if link.enabled}
            for each in (generation - 1, generation)
        )
        assert {part for part in geometry.grown if isinstance(part, tuple)} == new - old
        assert {link.pair for link in geometry.lost_links} == old - new
        assert all(geometry.positions[node] == positions[node] for node in geometry.slots if node in positions)
        changes, kept = changes + len(old ^ new), kept + len(geometry.slots.keys() & positions.keys()) - 5
    assert changes and kept


def test_a_cell_of_the_tournament_plays_that_pair(replaying, run):
    user = replaying(folder := run("contest"))
    user.press("Tab", "Tab")
    user.click("Play the tournament")
    user.click(user.hit_area("matrix", 0.3, 0.9))
    sides = lab.read_tournament(folder).populations
    brains = [panel.state.genome for panel in user.painter.brains]
    assert brains == [best_of(folder, 5, sides[4]), best_of(folder, 2, sides[1])]
    scored = lab.evaluate(f"{folder}@5", vs=f"{folder}@2", seed=1, trials=1)
    assert user.recording.frames["lights"][-1].tolist() == [scored.lights, scored.opponent_lights]


def test_evolution_is_steered_from_the_window_and_saved_as_any_run_is(window, configs):
    user = window()
    user.app.evolve("solo", partial(lab.Run.create, configs / "solo.yaml", seed=5, generations=10**6))
    user.wait_for_playback()
    run_control = user.session.run_control
    user.click("Start or pause evolution", "Pruning strategy", "stagprune")
    user.wait_until(lambda: run_control.monitor.config.pruning.strategy == "stagprune")
    paused_at = run_control.generations
    user.click("Pace of evolution", "full speed")
    user.frames(30)
    assert (user.settle().session.run_control.generations, run_control.settings.pace) == (paused_at, math.inf)
    user.press("E")
    user.wait_until(lambda: user.spec.generation > paused_at + 5, seconds=0.5)
    user.app.__exit__()

    assert multiprocessing.active_children() == []
    folder = Path("runs/solo-1")
    with lab.RunReader(folder) as reader:
        done, (change,) = reader.store.last_generation(), reader.config.changes
    assert (change.generation, change.set) == (paused_at + 1, {"pruning": {"strategy": "stagprune"}})
    again = lab.evolve(folder / "config.yaml", generations=done, workers=1).folder
    for name in ("history.csv", "champion.json"):
        assert (again / name).read_bytes() == (folder / name).read_bytes()


def test_a_run_that_another_writes_is_followed_to_its_champion(window, configs):
    user = window()
    with lab.Run.create(configs / "solo.yaml", seed=1, generations=3, workers=1) as run:
        run.checkpoint()
        user.app.open(partial(open_run, run.folder))
        user.settle()
        for generation in (1, 2):
            genomes = list(run.evolution.populations[0].ask())
            run.step()
            run.checkpoint()
            user.wait_until(lambda generation=generation: user.spec and user.spec.generation == generation, 0.5)
            assert list(user.spec.ghost_genomes) == genomes
        user.press("E")
        user.wait_until(lambda: user.app.jobs.notice)
        assert "another process is writing" in user.notice
        champion = run.complete().champion
    user.wait_until(lambda: user.spec.match.player.champion == champion, 0.5)


def test_a_finished_run_evolves_on_and_a_dead_worker_is_reported(replaying, run):
    user = replaying(run("solo"))
    user.press("E")
    user.wait_until(lambda: user.session.run_control.generations > 12)
    (worker,) = multiprocessing.active_children()
    worker.kill()
    user.wait_until(lambda: not user.session.run_control.process)
    assert "evolution stopped unexpectedly" in user.notice


def test_a_run_that_cannot_start_ends_the_window_with_its_cause(window):
    Path("taken").write_text("mine")
    user = window()
    user.app.evolve("xor", partial(lab.Run.create, "xor", out="taken"))
    with pytest.raises(lab.InputError, match="taken already exists"):
        user.wait_for_playback()


def test_keys_cycle_the_settings_and_follow_a_finished_run_to_its_champion(replaying, run):
    user = replaying(f"{run('solo')}@2")
    user.press("A", "A", "P", "F")
    assert (user.session.run_control.settings.pace, user.session.run_control.strategy) == (2, "random")
    assert user.spec.match.player.champion == lab.load_champion("solo")
    user.frames(1, 1000)
    assert user.settle().spec.trial == user.spec.typical_trial + 1


def test_a_new_run_shows_its_first_generations_however_fast_it_evolves(window, configs):
    user, shown = window(), []
    user.app.evolve("solo", partial(lab.Run.create, configs / "solo.yaml", seed=1, generations=25))
    user.session.run_control.adjust(pace=math.inf)
    user.wait_until(lambda: user.session.run_control.has_champion, 0.2 / 60).wait_for_playback()
    user.press("Home")
    while "champion" not in user.spec.match.player.name:
        shown.append(user.spec.generation)
        user.frames(1, 1000)
        user.settle()
    assert shown == [1, 2, 3, 4, 5, 10, 20]
    geometry = user.painter.brains[0].geometry
    assert not (geometry.grown or geometry.lost_links)


def test_nothing_is_marked_as_removed_in_a_run_that_never_prunes(configs):
    for strategy, marks in (("none", False), ("random", True)):
        run = lab.evolve(configs / "solo.yaml", {"pruning.strategy": strategy}, generations=2, workers=1)
        assert RunMonitor(run.folder).spec(2).marks_losses == marks


def test_a_race_is_filmed_and_reopened_with_both_runs_as_they_were_saved(window, configs):
    task, options = configs / "solo.yaml", {"generations": 4, "workers": 1, "size": (320, 200)}
    viewer.watch(task, race=["population=20"], save="race.png", **options)
    sides = [Path("runs/solo-race-1", side) for side in ("left", "right")]
    left, right = (lab.load_config(side / "config.yaml") for side in sides)
    assert (left.seed, left.population, right.population) == (right.seed, 30, 20)
    user = window()
    user.app.show_gallery()
    user.settle().press("1")
    user.wait_for_playback().click(user.hit_area("generations", 0))
    assert [panel.state.name for panel in user.painter.brains] == ["population 30", "population 20"]
    assert [panel.state.genome for panel in user.painter.brains] == [best_of(side, 1) for side in sides]
    links = evolution_charts(user.session.snapshot.history).charts[1].curves
    assert [curve.values[-1, 0] for curve in links] == [best_of(side, 4).link_count for side in sides]
    with pytest.raises(lab.InputError, match="must differ"):
        viewer.watch(task, race=["population=30"], save="same.png", **options)
