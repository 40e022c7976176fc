import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "neat": set(),
    "arenas": set(),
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
