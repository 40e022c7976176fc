import csv
import json

import numpy as np
import pytest

from neatarena import lab, neat

COPIES = """
@lab.fitness(range=(0, 1))
def my_share(results):
    return results.own["lights"] / 10

@lab.schedule
def my_phases(view):
    stagnant = view.species["stagnant"]
    return view.species["pruning"] ^ ((stagnant > 0) & (stagnant % view.settings.patience == 0))

@lab.schedule
def my_adaptive(view):
    mean_links = np.bincount(view.membership, view.links) / view.species["size"]
    return mean_links > view.links[view.fitness.argmax()]
"""
FAR = """
@lab.fitness
def far(results):
    return results.own["distance"] - 100

@lab.schedule
def alternating(view):
    return view.generation % 2 == 0
"""
OWN = {"fitness.measure": "far", "fitness.target": None, "pruning.strategy": "alternating"}
CLASSIC = {"mutation": {"add_node": 0.3, "add_link": 0.3}, "pruning.scale_rates": True, "species.threshold": 0.5}


def history(folder):
    return list(csv.DictReader((folder / "history.csv").read_text("utf-8").splitlines()))


@pytest.mark.parametrize(
    ("built_in", "copy", "search"),
    [("stagprune", "my_phases", {"pruning.patience": 2, "generations": 23}), ("adaptive", "my_adaptive", CLASSIC)],
    ids=["auto", "classic"],
)
def test_built_ins_that_are_written_again_give_the_same_run(
    built_in, copy, search, plugin_file, small_config, tmp_path
):
    plugin_file(COPIES)
    config = small_config("light-seeking", **search, stop_when_solved=False)
    ours = lab.evolve(config, {"fitness.measure": "share", "pruning.strategy": built_in}, workers=1, out=tmp_path / "a")
    mine = lab.evolve(config, {"fitness.measure": "my_share", "pruning.strategy": copy}, workers=2, out=tmp_path / "b")
    assert history(mine.folder) == history(ours.folder)
    assert len({row["pruning_share"] for row in history(mine.folder)}) > 1
    assert (mine.champion.genome, mine.champion.score) == (ours.champion.genome, ours.champion.score)


@pytest.mark.parametrize(("preset", "search"), [("light-seeking", CLASSIC), ("coevolution", {})])
def test_every_step_goes_by_the_plugins(preset, search, plugin_file, small_config, tmp_path, monkeypatch):
    plugin_file(FAR)
    monkeypatch.setattr("neatarena.lab.problems.search_refiner._REPAIR_BATCHES", 1)
    config = small_config(preset, **OWN, **search, **{"rules.max_ticks": 30})
    unbroken = lab.evolve(config, workers=1, out=tmp_path / "unbroken")
    run = lab.evolve(config, generations=3, workers=1, out=tmp_path / "run").folder
    champion = lab.resume(run, generations=6, workers=1).champion
    assert champion == unbroken.champion == lab.load_champion(run) and history(run) == history(unbroken.folder)
    assert list(json.loads((run / "champion.json").read_text())["plugins"]) == ["fitness far"]

    match, distances = lab.matchup(run), []
    for trial in range(match.trials):
        bout = match.bout(trial)
        bout.step(30)
        distances.append(bout.robots["outcome"]["distance"][0])
    assert lab.evaluate(run).fitness == champion.fitness == pytest.approx(np.mean(distances) - 100)
    for refined in (lab.polish(run, steps=10, workers=1), lab.minimize(run, workers=1)):
        assert refined.after.plugins == champion.plugins and -100 < refined.after.fitness < -90
    assert lab.export(run, tmp_path / "brain.py").exists()
    assert f"Links: {champion.genome.link_count}." in lab.report(run).findings["run"][0]


FAILING = """
@lab.fitness
def flaky(results):
    validating = results.own.shape[1] == 4
    if GENERATIONS and GENERATIONS[-1] == 4 and FAULT == ("validation" if validating else "training"):
        return results.own["light"]
    return results.own["lights"]

@lab.schedule
def counting(view):
    GENERATIONS.append(view.generation)
    return [1, 2] * 50 if FAULT == "schedule" and view.generation == 4 else view.generation % 2 == 0

GENERATIONS = []
"""


@pytest.mark.parametrize(
    ("preset", "fault", "saved", "message"),
    [
        ("light-seeking", "training", 4, "line 8: the fitness flaky raised ValueError: no field of name light"),
        ("light-seeking", "validation", 3, "line 8: the fitness flaky raised"),
        ("coevolution", "schedule", 3, r"line 11: the schedule counting must return (one value|the shape \(\) or)"),
    ],
)
def test_a_failure_loses_no_finished_generation(preset, fault, saved, message, plugin_file, small_config, tmp_path):
    keys = {"fitness.measure": "flaky", "pruning.strategy": "counting", "fitness.target": None}
    plugin_file(f"{FAILING}FAULT = {fault!r}")
    with pytest.raises(neat.PluginError, match=message) as failure:
        lab.evolve(small_config(preset, **keys), workers=1, out=tmp_path / "run")
    assert f"up to generation {saved}" in failure.value.__notes__[0]
    assert history(tmp_path / "run")[-1]["generation"] == str(saved)

    plugin_file(f"{FAILING}FAULT = None")
    resumed = lab.resume(tmp_path / "run", workers=1)
    unbroken = lab.evolve(small_config(preset, **keys), workers=1, out=tmp_path / "unbroken")
    assert history(resumed.folder) == history(unbroken.folder) and resumed.champion.genome == unbroken.champion.genome


@pytest.mark.parametrize(
    ("options", "returned", "message"),
    [
        ("", "results.own['lights'] * np.nan", "returned nan"),
        ("", "results.own['lights'].mean(axis=1)", "must return the shape"),
        ("", "results.own['distance'] - results.own['distance'].mean()", "gave a genome .* own bouts alone"),
        ("range=(0, 1)", "results.own['lights'] * 0 + 2", "returned 2, which is outside its range of 0 to 1"),
    ],
)
def test_a_bad_fitness_leaves_the_folder_free(options, returned, message, plugin_file, small_config, tmp_path):
    plugin_file(f"@lab.fitness({options})\ndef bad(results):\n    return {returned}")
    with pytest.raises(neat.PluginError, match=f"mine.py, line 3: the fitness bad {message}"):
        lab.evolve(small_config("light-seeking", **{"fitness.measure": "bad"}), out=tmp_path / "run")
    assert not list((tmp_path / "run").iterdir())


def test_the_command_prints_a_failure_without_a_traceback(command, plugin_file):
    plugin_file("@lab.schedule\ndef late(view):\n    return 1 / (3 - view.generation) > 0", load=False)
    ended = command("evolve", "xor", "pruning.strategy=late", "population=10", "--seed", 1, "--plugin", "mine.py")
    assert ended.returncode == 2 and "Traceback" not in ended.stderr
    assert "mine.py, line 5: the schedule late raised ZeroDivisionError" in ended.stderr
    assert "up to generation 2" in ended.stderr


def test_changed_code_is_noticed_and_old_scores_choose_no_champion(plugin_file, small_config, tmp_path, caplog):
    plugin_file(FAR)
    run = lab.evolve(small_config("light-seeking", **OWN), workers=1, out=tmp_path / "run").folder
    plugin_file("# Words and layout are no change.\n" + FAR)
    assert lab.evaluate(run).changed_plugins is None and not caplog.text

    plugin_file(FAR.replace("100", "200"))
    result = lab.evaluate(run / "champion.json")
    assert result.changed_plugins == ["fitness far"] and result.fitness == pytest.approx(result.stored_fitness - 100)
    champion = lab.resume(run, generations=8, workers=1).champion
    assert champion.origin.generation > 6 and not champion.changed_plugins
    assert caplog.text.count("The code of the fitness far has changed") == 1


def test_a_study_sends_the_code_and_repeats_only_the_runs_whose_code_changed(plugin_file, small_config, tmp_path):
    (tmp_path / "far_offsets.py").write_text("def offset():\n    return 100\n")
    source = "from far_offsets import offset\n" + FAR.replace("100", "offset()")
    plugin_file(source)
    lab.init(small_config("light-seeking", **OWN, **CLASSIC), tmp_path / "task.yaml")
    (tmp_path / "study.yaml").write_text("task: task.yaml\nseeds: 2\narms: [none, alternating]\n")
    (tmp_path / "far_offsets.py").unlink()

    def runs_made():
        made = []
        summary = lab.study(tmp_path / "study.yaml", out=tmp_path / "out", workers=1, observer=made.append)
        assert (summary.finished, summary.failed) == (4, 0)
        return sum(each.stage == "runs" and each.done > 0 for each in made)

    assert runs_made() == 4
    rows = csv.DictReader((tmp_path / "out/runs.csv").read_text().splitlines())
    (row,) = [row for row in rows if (row["arm"], row["seed"]) == ("alternating", "1")]
    assert float(row["fitness"]) == lab.evolve(tmp_path / "task.yaml", out=tmp_path / "run").champion.fitness
    plugin_file(source.replace("% 2", "% 3"))
    assert runs_made() == 2 and (tmp_path / "out/earlier-1").is_dir()
