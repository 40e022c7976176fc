"""The recipe in docs/architecture.md works in a copy of the code."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

USE_THE_SETTING = """
import json
from changed import lab
from changed.simulator import Bout

distances = []
for limit in (1.25, None):
    config = lab.load_config("light-seeking", {"arena.starts.poses": [[2, 2, 0]], "rules.max_distance": limit})
    bout = Bout(config.task.scenario, ["manual"], 0)
    bout.steer(0, 1, 0)
    bout.step(30)
    distances.append(float(bout.robots["outcome"]["distance"][0]))
lab.init(lab.load_config(config, {"rules.max_distance": 5}), "whole.yaml")
print(json.dumps(distances))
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


def test_the_recipe_for_a_setting_works(tmp_path):
    package = tmp_path / "changed"
    for folder in ("neat", "arenas", "agents", "simulator", "lab"):
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    apply_the_recipes(package)
    distances = json.loads(subprocess.check_output([sys.executable, "-c", USE_THE_SETTING], cwd=tmp_path, timeout=400))
    # At 0.1 metres in a tick, the robot passes the limit of 1.25 in its 13th tick. With no limit it drives for all 30.
    assert distances == pytest.approx([1.3, 3.0])
    written = (tmp_path / "whole.yaml").read_text("utf-8")
    assert re.search(r"# A robot stops, as if.*\n( *#.*\n)* *max_distance: 5", written)
