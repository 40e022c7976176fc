from neatarena import lab


def test_resume_checks_its_settings_together(tmp_path):
    """The wall is outside the old arena, and the old walls are outside the new one."""
    small = {"population": 5, "champion": {"validation_trials": 2, "final_trials": 2, "test_trials": 2}}
    lab.evolve("maze", small, generations=1, seed=1, out=tmp_path / "run", workers=1)
    changed = ["arena.walls=[[3, 0, 3, 6.5]]", "arena.size=[7, 7]"]
    arena = lab.resume(tmp_path / "run", changed, generations=2, workers=1).champion.task.arena
    assert (arena.size, arena.walls) == ((7, 7), ((3, 0, 3, 6.5),))
