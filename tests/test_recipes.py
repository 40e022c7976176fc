"""The recipes in docs/architecture.md, and the example problems in docstrings, work in a copy of the code."""

import csv
import inspect
import itertools
import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from neatarena import lab

ROOT = Path(__file__).parent.parent

# The copy has to compile, so one process does everything and prints what the tests need.
USE_THE_ADDITIONS = """
import itertools, json
from pathlib import Path
from changed import lab
from changed.agents import Brain
from changed.lab.catalogue import catalogue
from changed.simulator import Bout

few_trials = {"validation_trials": 4, "finalists": 2, "final_trials": 4, "test_trials": 4}
small = {"population": 20, "fitness.trials": 2, "champion": few_trials}
champion = lab.evolve("homing", small, seed=1, generations=10, workers=1, out="homing").champion
lab.init("homing", "whole.yaml")
facts = {"description": catalogue()["presets"]["homing"], "inputs": champion.task.input_names}

def bout_from(heading, driver, **rules):
    changes = {"arena.starts.poses": [[2, 2, heading]], "rules": rules}
    return Bout(lab.load_config("homing", changes).task.scenario, [driver], 0)

facts["compass"] = {}
for heading in (0, 60, 180, -135):
    bout = bout_from(heading, Brain(champion.genome, champion.task.robot.sensors))
    bout.step()
    facts["compass"][heading] = bout.values[0, :2].tolist()

facts["distance"] = []
for limit in (1.25, None):
    bout = bout_from(0, "manual", max_distance=limit, max_ticks=30)
    bout.steer(0, 1, 0)
    bout.step(30)
    facts["distance"].append(float(bout.robots["outcome"]["distance"][0]))

bits = lambda count: list(itertools.product((0, 1), repeat=count))
for name, rows in {"majority": bits(3), "and": bits(2), "echo": [[x / 4] for x in range(5)]}.items():
    Path(f"{name}.yaml").write_text(f"problem: {name}")
    champion = lab.evolve(f"{name}.yaml", {"network.recurrent": False}, seed=1, generations=30, out=name).champion
    facts[name] = champion.fitness, [float(champion.genome.network()(row)[0]) for row in rows]
print(json.dumps(facts))
"""


def apply_the_recipes(package):
    recipes = "".join(re.findall(r"```diff\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL))
    for change in re.split(r"^--- ", recipes, flags=re.MULTILINE)[1:]:
        name, _, hunks = change.partition("\n")
        text = (package / name).read_text("utf-8") if (package / name).exists() else ""
        for hunk in hunks.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            old = "".join(line[1:] for line in lines if line[0] != "+")
            new = "".join(line[1:] for line in lines if line[0] != "-")
            assert text.count(old) == 1, f"{name} no longer has\n{old}"
            text = text.replace(old, new)
        (package / name).write_text(text, "utf-8")


def test_the_recipes_work(tmp_path):
    """This is one test, so that parallel test workers do not each compile a copy."""
    package = tmp_path / "changed"
    for folder in ("neat", "arenas", "agents", "simulator", "lab"):
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    apply_the_recipes(package)
    for name, base in {"echo": lab.Problem, "and": lab.TableProblem}.items():
        (example,) = re.findall(r"```python\n(.*?)```", inspect.getdoc(base), re.DOTALL)
        (package / f"lab/problems/{name}.py").write_text(example, "utf-8")
    facts = json.loads(subprocess.check_output([sys.executable, "-c", USE_THE_ADDITIONS], cwd=tmp_path, timeout=400))

    check_the_sensor(facts["compass"])
    check_the_strategy(tmp_path / "homing/history.csv")
    check_the_setting(facts["distance"], tmp_path / "whole.yaml")
    check_the_preset(facts["description"], facts["inputs"])
    check_a_table(*facts["majority"], [sum(row) >= 2 for row in itertools.product((0, 1), repeat=3)])
    check_a_table(*facts["and"], [False, False, False, True])
    check_echo(*facts["echo"])


def check_the_sensor(readings):
    assert len(readings) == 4
    for degrees, (ahead, left) in readings.items():
        heading = math.radians(int(degrees))
        assert (ahead, left) == pytest.approx((math.cos(heading), -math.sin(heading)), abs=1e-9)


def check_the_strategy(history):
    shares = [float(row["pruning_share"]) for row in csv.DictReader(history.read_text("utf-8").splitlines())]
    assert shares == [0, 0, 1, 1, 1, 0, 0, 0, 1, 1]


def check_the_setting(distances, written_config):
    # At 0.1 metres in a tick, the robot passes the limit of 1.25 in its 13th tick. With no limit it drives for all 30.
    assert distances == pytest.approx([1.3, 3.0])
    assert re.search(r"# A robot stops, as if.*\n( *#.*\n)* *max_distance: 5", written_config.read_text("utf-8"))


def check_the_preset(description, inputs):
    assert description.startswith("One robot with a compass")
    assert inputs == ["compass", "compass +90°", "range"]


def check_a_table(fitness, outputs, wanted):
    assert [output > 0.5 for output in outputs] == wanted
    assert fitness == pytest.approx(sum(1 - (output - bit) ** 2 for output, bit in zip(outputs, wanted, strict=True)))


def check_echo(fitness, outputs):
    assert fitness == pytest.approx(1 / (1 + sum((output - 0.5 * x / 4) ** 2 for x, output in enumerate(outputs))))
