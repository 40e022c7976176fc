import json
import os

import pytest
from typer.main import get_command

from neatarena import lab
from neatarena.cli.app import app
from neatarena.neat import plugins

ALWAYS = "@lab.schedule\ndef always(view):\n    return True\n"
TINY = ("evolve", "xor", "pruning.strategy=always", "population=10", "--generations", 2, "--out", "run")


def test_every_command_has_the_option():
    commands = get_command(app).commands
    assert len(commands) > 10
    assert not [name for name, each in commands.items() if not any("--plugin" in one.opts for one in each.params)]


def test_a_missing_name_is_refused_until_its_file_is_given(command, plugin_file, tmp_path):
    plugin_file(ALWAYS + "open('imported', 'w').close()", load=False)
    refused = command(*TINY)
    assert refused.returncode == 2 and "'always'" in refused.stderr and "--plugin" in refused.stderr
    assert not (tmp_path / "imported").exists() and not (tmp_path / "run").exists()

    assert "neatarena replay run --plugin mine.py" in command(*TINY, "--plugin", "mine.py").stdout
    refused = command("resume", "run")
    assert refused.returncode == 2 and "'always'" in refused.stderr and "damaged" not in refused.stderr
    resumed = command("resume", "run", "--generations", 3, "--json", env={"NEATARENA_PLUGINS": "mine.py"})
    assert json.loads(resumed.stdout)["generations"] == 3 and "changed" not in resumed.stderr


def test_a_plugin_of_the_wrong_kind_is_told_where_it_belongs(plugin_file):
    plugin_file("@lab.reward\ndef laps(robots): ...")
    with pytest.raises(
        lab.InputError, match=r"no fitness is named 'laps'; the reward laps .* belongs in fitness.terms$"
    ):
        lab.evolve("light-seeking", {"fitness.measure": "laps"})


def test_a_problem_given_as_a_task_is_told_to_get_a_config(plugin_file):
    plugin_file("@lab.problem(inputs=1, outputs=1)\ndef flat(genome): return 0")
    with pytest.raises(lab.InputError, match=r"flat is a problem.*`problem: flat`"):
        lab.evolve("flat")


def test_an_installed_package_is_loaded_and_a_broken_one_stops_nothing(command, plugin_file, tmp_path):
    plugin_file(ALWAYS, load=False)
    (about := tmp_path / "mine-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[neatarena.plugins]\nbroken = not_there\nmine = mine\n")
    listed = command("list", "--json", env={"PYTHONPATH": f"{tmp_path}{os.pathsep}{os.getenv('PYTHONPATH', '')}"})
    assert list(json.loads(listed.stdout)["plug-ins"]) == ["schedule always"]
    assert "not_there" in listed.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:\n", "mine.py, line 3: SyntaxError"),
        ("x = 1\nnp.nothing\n", "mine.py, line 4: AttributeError"),
        ("raise SystemExit(3)", "mine.py, line 3: SystemExit"),
        ("@lab.schedule\ndef random(view): ...", "line 3: .*random is the name of a built-in schedule"),
        ("@lab.fitness\ndef lights(results): ...", "line 3: .*lights is the name of a built-in fitness"),
        ("@lab.reward\ndef distance(robots): ...", "line 3: distance is the name of a built-in term of fitness"),
        ("@lab.sensor\ndef far(robots): ...\n" * 2, "line 5: the sensor far is already defined in line 3"),
        ("lab.fitness(lambda results: 0)", "line 3: .*cannot name a fitness"),
        ("@lab.fitness('mine')\ndef f(results): ...", "line 3: .*write name="),
        ("@lab.fitness(range=(1, 0))\ndef f(results): ...", "line 3: .*range must be"),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(plugin_file, source, message):
    with pytest.raises(lab.InputError, match=message):
        plugin_file(source)


def test_a_file_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(lab.InputError, match=r"gone\.py does not exist"):
        lab.load_plugin(tmp_path / "gone.py")


def test_defining_a_name_again_replaces_it_for_a_config_that_exists(tmp_path):
    lab.schedule(lambda view: True, name="Mine")
    config = lab.load_config("xor", ["pruning.strategy=Mine", "algorithm=classic", "population=10"])
    lab.schedule(lambda view: False, name="mine")
    with lab.RunReader(lab.evolve(config, generations=3, out=tmp_path).folder) as run:
        assert [row["pruning_share"] for row in run.history()] == [0, 0, 0]
    assert plugins.names("schedule", built_in=False) == ["mine"]
    assert "mine" in lab.schema()["properties"]["pruning"]["properties"]["strategy"]["enum"]
