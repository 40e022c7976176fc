"""A command that neatarena prints must open the user's own work when it is pasted."""

import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

from neatarena import lab
from neatarena.cli.output import command_line
from neatarena.lab.studies.folder import locate


@pytest.mark.parametrize("name", ["maze", "Duel", "forager", "mine"])
def test_a_run_is_found_even_with_a_built_in_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary = lab.evolve("xor", {"population": 5}, generations=1, seed=1, out=name, workers=1)
    argument = shlex.split(command_line("replay", Path(name)))[-1]
    assert lab.load_champion(argument) == summary.champion


def test_a_study_is_found_even_with_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text("task: xor\nseeds: 1\nset: {population: 5, generations: 1}\narms: [none]")
    lab.study("mine.yaml", out="paper", workers=1)
    plan, folder = locate(shlex.split(command_line("study", Path("paper")))[-1], (), None, None)
    assert (plan.runs, folder.resolve()) == (1, tmp_path / "paper")


def test_other_words_are_left_as_they_are():
    assert command_line("evolve", "maze") == "neatarena evolve maze"
    assert command_line("replay", Path("mine")) == "neatarena replay mine"


def test_on_windows_a_path_with_signs_of_the_shell_is_quoted(monkeypatch):
    monkeypatch.setattr("neatarena.cli.output.sys", SimpleNamespace(platform="win32"))
    assert command_line("resume", Path("runs", "R&D(2)"), "a.b=false") == 'neatarena resume "runs/R&D(2)" a.b=false'
