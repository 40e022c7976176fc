import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "neat": set(),
    "arenas": {"neat"},
    "agents": {"neat"},
    "simulator": {"neat", "agents", "arenas"},
    "lab": {"neat", "agents", "arenas", "simulator"},
    "viewer": {"neat", "agents", "arenas", "simulator", "lab"},
    "cli": {"neat", "agents", "arenas", "simulator", "lab", "viewer"},
}


def imported_names(file):
    package = file.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ["neatarena", *package[: len(package) + 1 - node.level]] if node.level else []
            yield from (".".join([*base, *filter(None, [node.module]), alias.name]) for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_folders_import_only_those_beneath_them(folder):
    names = [name.split(".") for file in (ROOT / folder).rglob("*.py") for name in imported_names(file)]
    assert names
    assert {name[1] for name in names if name[0] == "neatarena"} - {folder} <= MAY_IMPORT[folder]
    assert folder == "viewer" or "pygame" not in {name[0] for name in names}


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "numba", "pygame"}),
        (["list"], {"numpy", "numba", "pygame"}),
        (["evolve", "paper-light-seeking", "--generations", "1"], {"pygame", "matplotlib"}),
    ],
)
def test_commands_import_only_what_they_need(tmp_path, words, unwanted):
    line = [sys.executable, "-X", "importtime", "-m", "neatarena.cli", *words]
    log = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted


def follow_the_recipes(package):
    """Copy the product, and make the changes that the architecture page shows."""
    for folder in MAY_IMPORT:
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    recipes = "".join(re.findall(r"```diff\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL))
    for change in re.split(r"^--- ", recipes, flags=re.MULTILINE)[1:]:
        name, _, hunks = change.partition("\n")
        text = (package / name).read_text("utf-8") if (package / name).exists() else ""
        for hunk in hunks.split("@@\n"):
            old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != other) for other in "+-")
            assert text.count(old) == 1, f"{name} no longer has\n{old}"
            text = text.replace(old, new)
        (package / name).write_text(text, "utf-8")


def test_the_recipes_add_a_sensor_a_strategy_and_a_task(tmp_path):
    follow_the_recipes(tmp_path / "changed")
    line = [sys.executable, "-m", "changed.cli", "init", "homing", "--out", "mine.yaml"]
    subprocess.run(line, cwd=tmp_path, check=True)
    config = (tmp_path / "mine.yaml").read_text("utf-8")
    assert "kind: compass" in config and "strategy: alternating" in config
