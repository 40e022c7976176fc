"""A whole first lesson, with the mouse and keys of a real X server."""

from pathlib import Path

from neatarena import lab

MAZE = ((2, 0, 2, 4.5), (2, 4.5, 4, 4.5), (5, 7, 5, 2))


def run_to_its_champion(user):
    user.wait_for_playback()
    user.click("Pace of evolution", "full speed")
    control = user.session.run_control
    user.wait_until(lambda: control.has_champion and not control.started, seconds=0.1)
    user.click("Follow the newest generation", "Follow the newest generation")


def test_draw_a_maze_add_a_sensor_evolve_race_minimize_save_and_reopen(real_user):
    user = real_user
    user.app.show_gallery()
    user.frames()
    user.click("Build a world")
    for wall in MAZE:
        user.drag(user.place(*wall[:2]), user.place(*wall[2:]))
    assert user.draft.arena.walls == MAZE

    user.click("Robot tab", "Add a sensor", "range")
    (x, y), rim = user.screen.robot.centre, user.screen.robot.rim
    user.drag("sensor 3", (x - rim, y))
    assert user.draft.robots["robot"].input_names[3] == "range +90°"

    user.click("Rules tab")
    user.type("rules.max_ticks", "150")
    user.click("Run tab")
    for setting, value in (("seed", "7"), ("population", "30"), ("generations", "25")):
        user.type(setting, value)
    user.click("Save", "Evolve here")
    run_to_its_champion(user)
    evolved = lab.load_champion("runs/my-world-1")
    assert (evolved.task.arena.walls, evolved.genome.shape.inputs, evolved.origin.seed) == (MAZE, 4, 7)
    assert user.painter.brains[0].state.genome == evolved.genome
    assert user.recording.moment(0).walls == MAZE
    assert evolved.fitness > lab.evaluate("runs/my-world-1@1").fitness

    user.click("Race")
    run_to_its_champion(user)
    race = Path("runs/my-world-race-1")
    left, right = (lab.load_config(race / side / "config.yaml") for side in ("left", "right"))
    assert (left.pruning.strategy, right.pruning.strategy, left.seed, right.seed) == ("none", "adaptive", 7, 7)
    unpruned, pruned = (lab.load_champion(race / side) for side in ("left", "right"))
    assert pruned.genome == evolved.genome  # the same settings and seed as before
    assert [panel.state.genome for panel in user.painter.brains] == [unpruned.genome, pruned.genome]
    assert user.session.snapshot.history.columns["pruning_share"].any(axis=0).tolist() == [False, True]
    assert user.session.scores == (unpruned.fitness, pruned.fitness)

    user.click("Minimize")
    user.wait_until(lambda: not user.session.minimizer, seconds=0.25).settle()
    small = user.painter.brains[0].state.genome
    assert small.link_count < unpruned.genome.link_count
    assert user.session.effect.with_cuts > 0.9 * unpruned.fitness

    user.click("Save", "Save as a champion", "Gallery")
    user.wait_until(lambda: "Open my-world-race-1.json" in user.app.controls.hit_areas)
    user.click("Open my-world-race-1.json")
    reopened = user.spec.match.player.champion
    assert (reopened.genome, reopened.origin.edits, reopened.task) == (small, ("minimized",), evolved.task)
    user.click("Gallery", "Open my-world-1.yaml")
    assert (user.draft.config().task, user.draft.config().population) == (evolved.task, 30)
