"""A new kind of problem is one subclass in a plug-in file, and everything then works with it."""

import importlib.util
import inspect
import itertools
import re
import runpy
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

from neatarena import lab, neat
from neatarena.lab.problems.base import PROBLEMS
from neatarena.neat.genetics.genome_data import GenomeData

BIT_PAIRS = list(itertools.product((0, 1), repeat=2))
NEW_KINDS = Path(__file__).with_name("new_kinds")
SEARCH = "population: 30\nmutation: {add_node: 0.3}\nnetwork: {recurrent: false}\n"
CONFIGS = {
    "adder": f"problem: adder\n{SEARCH}",
    "echo": f"problem: echo\ngain: 0.8\n{SEARCH}pruning: {{strategy: random, choose: saliency}}\n",
}


def adder_fitness(network):
    rows = itertools.product((0, 1), repeat=3)
    return 16 - sum(np.square(np.subtract(network(row), [sum(row) >= 2, sum(row) % 2])).sum() for row in rows)


def echo_fitness(network, gain=0.8):
    return 1 / (1 + sum((network([x])[0] - gain * x) ** 2 for x in (0, 0.25, 0.5, 0.75, 1)))


@pytest.fixture
def configs(tmp_path):
    for name, text in CONFIGS.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    return {name: tmp_path / f"{name}.yaml" for name in CONFIGS}


@pytest.fixture
def registered(monkeypatch):
    """The new kinds exist in this process until the test ends."""
    for name in CONFIGS:
        spec = importlib.util.spec_from_file_location(f"new_kind_{name}", NEW_KINDS / f"{name}.py")
        monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules[spec.name])


@pytest.mark.parametrize(("name", "fitness_of"), [("adder", adder_fitness), ("echo", echo_fitness)])
def test_every_step_works_with_a_new_kind(name, fitness_of, registered, configs, tmp_path):
    written = lab.init(configs[name], tmp_path / "whole.yaml")
    assert lab.load_config(written) == lab.load_config(configs[name])
    jsonschema.validate(yaml.safe_load(written.read_text("utf-8")), lab.schema())

    unbroken = lab.evolve(written, seed=1, generations=12, out=tmp_path / "unbroken")
    run = lab.evolve(written, seed=1, generations=5, out=tmp_path / "run").folder
    champion = lab.resume(run, generations=12).champion
    assert champion == unbroken.champion == lab.load_champion(run)
    assert (run / "history.csv").read_bytes() == (unbroken.folder / "history.csv").read_bytes()
    assert lab.evaluate(run).fitness == champion.fitness == pytest.approx(fitness_of(champion.genome.network()))

    polished = lab.polish(f"{run}@1", steps=20)
    assert polished.before.fitness < polished.after.fitness
    assert polished.after.fitness == pytest.approx(fitness_of(polished.after.genome.network()))
    with lab.RunReader(run) as reader:
        large = max(reader.genomes(), key=lambda genome: genome.link_count)
    shrunk = lab.minimize(champion.model_copy(update={"network": GenomeData.of(large)}), tolerance=0.5)
    assert shrunk.after.genome.link_count < large.link_count
    assert shrunk.before.fitness / 2 <= shrunk.after.fitness == pytest.approx(fitness_of(shrunk.after.genome.network()))

    exported = runpy.run_path(str(lab.export(run, tmp_path / "brain.py")))
    assert fitness_of(exported["activate"]) == pytest.approx(champion.fitness)
    for suffix in ("c", "json", "svg", "dot"):
        assert champion.task.output_names[0] in lab.export(run, tmp_path / f"brain.{suffix}").read_text("utf-8")
    assert f"Links: {champion.genome.link_count}." in lab.report(run).findings["run"][0]


def test_a_setting_of_its_own_is_checked_described_and_can_change(registered, configs, tmp_path):
    assert "times this.\ngain: 0.8\n" in lab.init(configs["echo"], tmp_path / "whole.yaml").read_text("utf-8")
    for task, override, message in [
        (configs["echo"], "gain=loud", "gain: should be a valid number"),
        (configs["echo"], "gian=1", "did you mean gain"),
        (configs["echo"], "arena=rooms", "arena: does not apply to the problem echo"),
        ("xor", "gain=1", "gain: does not apply to the problem xor"),
    ]:
        with pytest.raises(lab.InputError, match=message):
            lab.load_config(task, [override])

    run = lab.evolve(configs["echo"], seed=1, generations=3, out=tmp_path / "run").folder
    with pytest.raises(lab.InputError, match="channels cannot change during a run"):
        lab.resume(run, ["channels=2"], generations=6)
    with pytest.raises(lab.InputError, match="has the inputs x0, but this task gives the inputs x0, x1"):
        lab.evaluate(run, lab.load_config(configs["echo"], ["channels=2"]))
    with pytest.raises(lab.InputError, match="solves echo, but this task needs one that solves adder"):
        lab.evaluate(run, configs["adder"])
    champion = lab.resume(run, ["gain=0.1"], generations=6).champion
    assert champion.fitness == pytest.approx(echo_fitness(champion.genome.network(), 0.1))


@pytest.mark.parametrize("scores", [2.0, np.nan, [[0.5]]])
def test_a_score_that_is_not_one_number_in_the_range_is_refused(scores, registered, configs, tmp_path, monkeypatch):
    monkeypatch.setattr(PROBLEMS["echo"], "score", lambda self, genomes, activity: [scores] * len(genomes))
    with pytest.raises(neat.PluginError, match="one number in its fitness_range, which is 0 to 1"):
        lab.evolve(configs["echo"], out=tmp_path / "run")


def test_a_table_must_name_every_column(registered, configs, monkeypatch):
    monkeypatch.setattr(PROBLEMS["adder"], "columns", ("a", "b", "c", "sum"))
    with pytest.raises(lab.InputError, match="has 5 columns, but 4 names"):
        lab.load_config(configs["adder"])


@pytest.mark.parametrize(
    ("base", "name", "fitness_of"),
    [
        (lab.Problem, "echo", lambda network: echo_fitness(network, 0.5)),
        (lab.TableProblem, "and", lambda network: sum(1 - (network([a, b])[0] - a * b) ** 2 for a, b in BIT_PAIRS)),
    ],
)
def test_the_example_in_a_docstring_is_learnt(base, name, fitness_of, plugin_file, tmp_path):
    plugin_file(*re.findall(r"```python\n(.*?)```", inspect.getdoc(base), re.DOTALL))
    champion = lab.evolve(lab.Config(problem=name), seed=1, generations=20, out=tmp_path / "run").champion
    assert (
        0.95 * champion.task.fitness_range[1] < champion.fitness == pytest.approx(fitness_of(champion.genome.network()))
    )
