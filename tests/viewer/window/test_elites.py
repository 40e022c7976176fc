from neatarena import lab


def test_a_click_on_a_cell_or_a_size_plays_its_elite(replaying, small_config, tmp_path):
    search = {"selection.objective": "map-elites", "diversity.behaviour": ["x", "y", "links"], "rules.max_ticks": 80}
    lab.evolve(small_config("maze", **search), out=tmp_path / "run", workers=1)
    with lab.RunReader(tmp_path / "run") as run:
        archive = run.archive()
    user = replaying(tmp_path / "run")
    for tab, names in (("Elites", ("x", "y")), ("Visited", ("x", "y")), ("Sizes", ("links",))):
        user.click(f"{tab} chart")
        for index in archive.best_by(*names)[[0, -1]]:
            places = zip(archive.axes, archive.cells[index], strict=True)
            across, up = [*((cell + 0.5) / axis.cells for axis, cell in places if axis.name in names), 0.5][:2]
            user.click(user.hit_area("matrix", across, 1 - up))
            assert user.painter.brains[0].state.genome == archive.elites[index]
    assert user.recording.ticks > 0
