import ctypes
import html
import json
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from xml.etree import ElementTree

import numpy as np
import pytest

from neatarena import lab
from neatarena.lab.champions.file import Origin, Score
from neatarena.lab.exports import FORMATS
from neatarena.neat import Genome, Link, Node, Population
from neatarena.neat.genetics.activations import ACTIVATIONS
from neatarena.neat.genetics.genome_data import GenomeData

ROWS = np.random.default_rng(0).uniform(-1, 1, (12, 3))
SVG = "{http://www.w3.org/2000/svg}"

# neat-python has no reader for its format, and runs in another folder, where our neat/ does not hide it.
RUN_IN_NEAT_PYTHON = """
import json, sys
import neat
from neat.export.json_format import validate_json

activations, aggregations = neat.activations.ActivationFunctionSet(), neat.aggregations.AggregationFunctionSet()
rows, results = json.load(sys.stdin), []
for path in sys.argv[1:]:
    data = json.load(open(path))
    validate_json(data)
    neurons = [
        (
            node["id"], activations.get(node["activation"]["name"]), aggregations.get(node["aggregation"]["name"]),
            node["bias"], node["response"],
            [(link["from"], link["weight"]) for link in data["connections"] if link["to"] == node["id"]],
        )
        for node in data["nodes"] if node["type"] != "input"
    ]
    kind = {"feedforward": neat.nn.FeedForwardNetwork, "recurrent": neat.nn.RecurrentNetwork}[data["network_type"]]
    network = kind(data["topology"]["input_keys"], data["topology"]["output_keys"], neurons)
    results.append([network.activate(row) for row in rows])
json.dump(results, sys.stdout)
"""


def champion_of(genome, **origin):
    task = lab.load_config("paper-light-seeking").task
    return lab.Champion(origin=Origin(**origin), score=Score(fitness=0.5), task=task, genome=GenomeData.of(genome))


def mutants(recurrent, output):
    settings = lab.load_config(
        "paper-light-seeking",
        {
            "population": 10,
            "network": {"recurrent": recurrent, "hidden_activations": ACTIVATIONS, "output_activation": output},
            "mutation": {"add_node": 0.5, "add_link": 0.9, "exclusive": False, "limit": 1.5},
            "pruning": {"strategy": "threshold", "warmup": 20, "scale_rates": False},
        },
    )
    population, random = Population(3, 2, settings, seed=ACTIVATIONS.index(output)), np.random.default_rng(1)
    for _ in range(30):
        population.tell(random.random(len(population.ask())))
    return list(population.ask())


@pytest.fixture(scope="module")
def genomes():
    outputs = [Node(3, 0.3, "tanh"), Node(4, -0.2, "sigmoid")]
    unwired = Genome.build(3, 2, outputs, [])
    constant_source = Genome.build(3, 2, [*outputs, Node(9, 0.4, "relu")], [Link(9, 3, -1e-7), Link(3, 4, 2.0)])
    exploding = Genome.build(3, 2, [*outputs, Node(7, 1.0, "identity")], [Link(7, 7, -1e9), Link(7, 3, 1e-12)], True)
    evolved = [genome for loops in (False, True) for output in ACTIVATIONS for genome in mutants(loops, output)]
    assert {node.activation for genome in evolved for node in genome.nodes[2:]} == set(ACTIVATIONS)
    assert any(not link.enabled for genome in evolved for link in genome.links)
    return [unwired, constant_source, exploding, *evolved]


def exported(genomes, folder, suffix):
    return [lab.export(champion_of(genome), folder / f"brain{at}{suffix}") for at, genome in enumerate(genomes)]


def assert_same_outputs(outputs, genome):
    np.testing.assert_allclose(outputs, genome.predict(ROWS), rtol=0, atol=1e-6)


def test_python_gives_our_outputs_again_after_a_reset(genomes, tmp_path):
    for genome, path in zip(genomes, exported(genomes, tmp_path, ".py"), strict=True):
        module = {}
        exec(path.read_text(encoding="ascii"), module)
        for _ in range(2):
            assert_same_outputs([module["activate"](row) for row in ROWS.tolist()], genome)
            module["reset"]()
        with pytest.raises(ValueError, match="takes 3 inputs"):
            module["activate"]([0.0])


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_c_compiles_without_warnings_and_gives_our_outputs(genomes, tmp_path):
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    for genome, path in zip(genomes, exported(genomes, tmp_path, ".c"), strict=True):
        subprocess.run(["cc", *flags, path, "-o", path.with_suffix(".so"), "-lm"], check=True)
        library = ctypes.CDLL(str(path.with_suffix(".so")))
        for _ in range(2):
            outputs = np.zeros((len(ROWS), 2))
            for row, output in zip(ROWS, outputs, strict=True):
                assert library.brain_activate(row.ctypes, output.ctypes) == 0
            assert_same_outputs(outputs, genome)
            library.brain_reset()


BAD_INPUTS = [np.nan, np.inf, -np.inf, 1e100, -1e300]
ADDER = Genome.build(3, 2, [Node(3, 0, "identity"), Node(4, 0, "sigmoid")], [Link(0, 3, 1), Link(3, 3, 1)], True)


def test_python_refuses_bad_inputs_as_we_do_and_keeps_its_memory(tmp_path):
    module, network = {}, ADDER.network()
    exec(exported([ADDER], tmp_path, ".py")[0].read_text(encoding="ascii"), module)
    for count, bad in enumerate([*BAD_INPUTS, None, np.complex128(1 + 2j)], 1):
        messages = []
        for step in (module["activate"], network):
            with pytest.raises(ValueError, match=r"inputs\[2\]") as error:
                step([1, 0, bad])
            messages.append(str(error.value))
            assert step([1, 0, 9.9e99]) == [count, 0.5]
        assert messages[0] == messages[1]
    assert "raises a ValueError" in module["__doc__"]


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_c_refuses_the_same_inputs_and_keeps_its_memory(tmp_path):
    (path,) = exported([ADDER], tmp_path, ".c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", path, "-o", path.with_suffix(".so"), "-lm"], check=True)
    step, outputs = ctypes.CDLL(str(path.with_suffix(".so"))).brain_activate, np.zeros(2)
    for count, bad in enumerate(BAD_INPUTS, 1):
        assert step(np.array([1, 0, bad]).ctypes, outputs.ctypes) == -1 and np.isnan(outputs).all()
        assert step(np.array([1, 0, 9.9e99]).ctypes, outputs.ctypes) == 0 and outputs.tolist() == [count, 0.5]
    assert "returns -1" in path.read_text().partition("*/")[0]


def test_neat_python_gets_its_timestamp_and_the_file_repeats(tmp_path):
    first, second = (path.read_text() for path in exported([ADDER, ADDER], tmp_path, ".json"))
    assert first == second
    assert datetime.fromisoformat(json.loads(first)["metadata"]["created_timestamp"]) == datetime.fromtimestamp(0, UTC)


def test_neat_python_gives_our_outputs(genomes, tmp_path):
    # It has no limit on a node's value, so the network that explodes is left out.
    genomes = genomes[:2] + genomes[3:]
    command = [sys.executable, "-c", RUN_IN_NEAT_PYTHON, *exported(genomes, tmp_path, ".json")]
    printed = subprocess.check_output(command, input=json.dumps(ROWS.tolist()), text=True, cwd=tmp_path)
    for genome, outputs in zip(genomes, json.loads(printed), strict=True):
        assert_same_outputs(outputs, genome)


def test_svg_shows_every_node_and_enabled_link_within_the_picture(genomes, tmp_path):
    for genome, path in zip(genomes, exported(genomes, tmp_path, ".svg"), strict=True):
        picture = ElementTree.parse(path).getroot()
        discs = picture.findall(f"{SVG}circle")
        assert (len(discs), len(picture.findall(f"{SVG}g"))) == (5 + genome.hidden_count, genome.link_count)
        for place, size in (("cx", "width"), ("cy", "height")):
            assert all(0 < float(disc.get(place)) < float(picture.get(size)) for disc in discs)
        assert "light +40°" in [text.text for text in picture.findall(f"{SVG}text")]


def test_dot_has_an_edge_for_each_enabled_link(genomes, tmp_path):
    for genome, path in zip(genomes, exported(genomes, tmp_path, ".dot"), strict=True):
        edges = [line.split()[:3:2] for line in path.read_text(encoding="utf-8").splitlines() if "->" in line]
        assert sorted(edges) == sorted([str(link.source), str(link.target)] for link in genome.links if link.enabled)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_the_dot(genomes, tmp_path):
    (path,) = exported(genomes[-1:], tmp_path, ".dot")
    result = subprocess.run(["dot", "-Tplain", path], capture_output=True, encoding="utf-8", check=True)
    assert (result.stdout.count("\nedge "), result.stderr) == (genomes[-1].link_count, "")


@pytest.mark.parametrize("to", FORMATS)
def test_free_text_in_a_champion_file_never_reaches_an_export(genomes, tmp_path, to):
    text = '*/ """\n</svg> marker'
    path = lab.export(champion_of(genomes[-1], preset=text, edits=(text,)), tmp_path / "brain", to)
    assert "marker" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("to", FORMATS)
def test_a_genome_and_its_file_export_as_their_champion_does(genomes, tmp_path, to):
    champion, genome = champion_of(genomes[-1]), genomes[-1]
    names = {"input_names": champion.task.input_names, "output_names": champion.task.output_names}
    genome.save(tmp_path / "genome.json")
    expected, *texts = (
        lab.export(source, tmp_path / "brain", to, True, **names).read_text(encoding="utf-8")
        for source in (champion, genome, tmp_path / "genome.json")
    )
    of_the_task = r'\nCall it every .*\n|    "(fitness|generation)": .*\n'
    assert texts == [re.sub(of_the_task, "", expected)] * 2
    assert "output 1" in lab.export(genome, tmp_path / "plain", to).read_text(encoding="utf-8")


AWKWARD_NAMES = {
    "input_names": ['""" \\x θ', "*/ /* m/s ??/", "</text><script>\x00&amp;"],
    "output_names": ['two\nlines"]', "ends in \\"],
}


def test_names_stay_text_in_python_svg_and_json(tmp_path):
    text = {to: lab.export(ADDER, tmp_path / to, to, **AWKWARD_NAMES).read_text(encoding="utf-8") for to in FORMATS}
    names = [re.sub("[\n\x00]", " ", name) for each in AWKWARD_NAMES.values() for name in each]
    module = {}
    exec(text["python"], module)
    assert re.findall(r"puts\[\d\]: (.*)", module["__doc__"]) == names and module["activate"]([2, 0, 0]) == [2, 0.5]
    assert set(names) <= {label.text for label in ElementTree.fromstring(text["svg"]).findall(f"{SVG}text")}
    assert json.loads(text["neat-python"])["metadata"]["input_names"] == names[:3]
    labels = re.findall(r'label="((?:[^"\\]|\\.)*)", shape=box', text["dot"])
    assert [html.unescape(re.sub(r"\\n\w+ \+0$|\\(.)", r"\1", label)) for label in labels] == names


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_names_stay_in_the_comment_of_c(tmp_path):
    path = lab.export(ADDER, tmp_path / "brain.c", **AWKWARD_NAMES)
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", path], check=True)
    assert "m/s" in path.read_text(encoding="ascii")


@pytest.mark.parametrize("names", ["abc", ["a", "b"], [1, 2, 3], 3])
def test_names_that_do_not_fit_are_refused(tmp_path, names):
    with pytest.raises(lab.InputError, match="a name for each input, 3 in all"):
        lab.export(ADDER, tmp_path / "brain.py", input_names=names)


def test_a_damaged_genome_file_is_an_input_error(tmp_path):
    (tmp_path / "genome.json").write_text('{"format": "neatarena genome", "version": 1, "genome": {}}')
    with pytest.raises(lab.InputError, match=r"genome\.json is damaged: genome\.inputs"):
        lab.export(tmp_path / "genome.json", tmp_path / "brain.py")


def test_bad_requests_are_refused_and_overwrite_nothing(genomes, tmp_path):
    champion, path = champion_of(genomes[0]), tmp_path / "brain.c"
    path.write_text("mine")
    with pytest.raises(lab.InputError, match="already exists"):
        lab.export(champion, path)
    with pytest.raises(lab.InputError, match="did you mean python"):
        lab.export(champion, path, "pyton", overwrite=True)
    with pytest.raises(lab.InputError, match="names no format"):
        lab.export(champion, tmp_path / "brain.txt")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
    assert "brain_activate" in lab.export(champion, path, "C", overwrite=True).read_text()


def test_only_what_can_be_exported_is_suggested(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(lab.InputError, match="`neatarena evolve xor` makes one"):
        lab.export("xor", "brain.py")
    with pytest.raises(lab.InputError, match="choose from") as refusal:
        lab.export("foragr", "brain.py")
    assert "forager" not in str(refusal.value)
    with pytest.raises(lab.InputError, match="did you mean forager"):
        lab.evaluate("foragr")
