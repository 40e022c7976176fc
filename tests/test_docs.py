"""The manual is true: its commands and code run, only made smaller, and its tables name what the code has."""

import fnmatch
import gc
import json
import re
import runpy
import shlex
import shutil
import socket
import subprocess
import sys
import textwrap
from contextlib import ExitStack, nullcontext
from functools import reduce
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from neatarena import lab, neat
from neatarena.cli.app import app
from neatarena.viewer.window.app import App

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = ROOT / "docs/reference.md"

SMALL_RUN = "population=12 fitness.trials=2 champion.validation_trials=2 champion.final_trials=2 --workers 1"
SMALL_STUDY = ["population=6", "generations=2"]
SHRINKING = {
    "evolve": f"{SMALL_RUN} --generations 5",
    "watch": f"{SMALL_RUN} --generations 2 --size 800x500",
}
# These would install packages, start the tests again, or time things.
NOT_RUN = re.compile(r"python -m pip |pip |make |.*benchmarks/")
LOOPBACK_ONLY = {
    "scheduler": "--no-dashboard --dashboard-address 127.0.0.1:0",
    "worker": "--no-dashboard --dashboard-address 127.0.0.1:0 --host 127.0.0.1 --no-nanny --nworkers 1",
}

C_MAIN = """
#include <stdio.h>
int main(void)
{
    double good[] = {0.3, 0.1, 0.0}, broken[] = {0.3, NAN, 0.0}, motors[2];
    control(good, motors);
    printf("%.17g %.17g ", motors[0], motors[1]);
    control(broken, motors);
    printf("%g %g", motors[0], motors[1]);
}
"""

NEAT_PYTHON_KEYS = """
import json, sys
from functools import reduce
import neat, neat.config

keys = [key.name for key in neat.Config._Config__params]

def note(key, *_):
    keys.append(key.name)
    texts = {"initial_connection": "full", "structural_mutation_surer": "default"}
    return {str: texts.get(key.name, "random"), list: ["random"]}.get(key.value_type, 1)

neat.config.ConfigParameter.interpret = note
for kind in (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation):
    kind.parse_config({})
for name in sys.argv[1:]:
    reduce(getattr, name.split(".")[1:], neat)
print(json.dumps(keys))
"""


def blocks(page, *languages):
    fenced = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(block) for language, block in fenced if language in languages]


def commands(page):
    """A block that names no language may be a diagram, unless it starts with a command."""
    scripts = blocks(page, "sh") + [block for block in blocks(page, "") if block.startswith("neatarena ")]
    return [line for script in scripts for line in script.splitlines() if line and not NOT_RUN.match(line)]


def program(page):
    return "\n".join(block for block in blocks(page, "python") if block not in python_files(page).values())


def python_files(page):
    """A Python block that gives a file's name in its first line is that file."""
    return {named[1]: block for block in blocks(page, "python") if (named := re.match(r"# (\w+\.py)\n", block))}


def yaml_files(page):
    """Each YAML block gives its file's name in its first line."""
    return {block.partition("\n")[0].removeprefix("# "): block for block in blocks(page, "yaml")}


def first_column(page, heading):
    """The names in the first column of the table under a heading."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8").partition(f"# {heading}\n")[2].partition("\n#")[0]
    return {name for cell in re.findall(r"^\| (`.*?) \|", text, re.MULTILINE) for name in re.findall(r"`(.*?)`", cell)}


def is_run_here(page):
    """tests/test_wheel.py runs the page on plug-ins, with neatarena installed as users have it."""
    return (page.name == "plugins.md") == ("site-packages" in Path(lab.__file__).parts)


@pytest.fixture
def hasty_reader(monkeypatch):
    """A reader with a display, who closes each window once it shows a bout."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    for module in ("commands", "window.app"):
        monkeypatch.setattr(f"neatarena.viewer.{module}.has_display", lambda: True)
    frame = App.frame

    def frame_then_close(window, seconds):
        frame(window, seconds)
        if window.screen and window.screen.session.playbacks:
            window.running = False

    monkeypatch.setattr(App, "frame", frame_then_close)
    interval = sys.getswitchinterval()
    yield
    sys.setswitchinterval(interval)
    gc.unfreeze()


class Terminal(ExitStack):
    """Runs a page's commands. Its cluster is a real one, of one worker on this machine."""

    def __init__(self):
        super().__init__()
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        self.scheduler_address = f"tcp://127.0.0.1:{self.port}"

    def run(self, line):
        line, _, output_file = line.replace("HOST", "127.0.0.1").replace("8786", str(self.port)).partition(" > ")
        tool, name, *words = shlex.split(line, comments=True)
        if tool == "dask":
            return self._start_dask(name, words)
        assert tool == "neatarena", line
        # These have no trials to make fewer, and are quick as they are.
        shrinking = "" if {"xor", "poles", "majority.yaml"} & set(words) else SHRINKING.get(name, "")
        result = CliRunner().invoke(app, [name, *words, *shrinking.split()], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
        if output_file:
            Path(output_file).write_text(result.stdout, encoding="utf-8")

    def _start_dask(self, name, words):
        from distributed import Client

        line = [sys.executable, "-m", "dask", name, *words, *LOOPBACK_ONLY[name].split()]
        self.callback(self.enter_context(subprocess.Popen(line)).kill)
        if name == "worker":
            with Client(self.scheduler_address, timeout=120) as client:
                client.wait_for_workers(1, timeout=120)


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    """In an empty folder. Studies are tiny, and a script that asks SLURM for a cluster gets the terminal's."""
    monkeypatch.chdir(tmp_path)
    study = lab.study

    def small_study(source, overrides=(), **options):
        size = {"seeds": 2} if options.get("cluster") else {"seeds": 1, "workers": 1}
        summary = study(source, [*overrides, *SMALL_STUDY], **options | size)
        assert summary.finished == summary.runs
        return summary

    monkeypatch.setattr(lab, "study", small_study)
    with Terminal() as terminal:
        cluster = SimpleNamespace(scheduler_address=terminal.scheduler_address, adapt=lambda **_: None)
        monkeypatch.setitem(
            sys.modules, "dask_jobqueue", SimpleNamespace(SLURMCluster=lambda **_: nullcontext(cluster))
        )
        yield terminal


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != REFERENCE and (commands(page) or program(page)) and is_run_here(page)],
    ids=lambda page: page.name,
)
def test_the_examples_on_a_page_run_in_order(page, terminal, monkeypatch, small_run, hasty_reader):
    for name, text in (yaml_files(page) | python_files(page)).items():
        Path(name).write_text(text, encoding="utf-8")
    for preset in set(re.findall(r"runs/([a-z-]+)-1\b", "\n".join(commands(page)))):
        shutil.copytree(small_run(preset), f"runs/{preset}-1")
    if page.name != "tutorial.md":
        # Rendering a report's figures would take most of the time, at any size of study.
        monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)

    for line in commands(page):
        terminal.run(line)
    if "lab.study(" in program(page):
        exec(program(page), {"__name__": "__main__"})  # in this process, where studies are tiny
    elif program(page):
        Path("page.py").write_text(program(page), encoding="utf-8")
        printed = subprocess.check_output([sys.executable, "page.py"], text=True)
        assert bool(re.search("^True", printed, re.MULTILINE)) == ("print(result.solved" in program(page))


@pytest.mark.parametrize(
    "example",
    [block for block in blocks(REFERENCE, "python") if re.search(r"\blab\.", block)],
    ids=lambda block: re.search(r"lab\.[\w.]+", block)[0],
)
def test_an_example_of_lab_in_the_reference_runs(example, terminal, monkeypatch, small_run, small_config):
    """Its other examples are run by tests/neat/test_docstrings.py and tests/lab/problems/test_new_kinds.py."""
    shutil.copytree(small_run("light-seeking"), "my-run")
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    monkeypatch.setattr(
        "neatarena.lab.runs.run.load_config",
        lambda task, overrides: small_config(lab.load_config(task, overrides), generations=8),
    )
    exec(example, {"__name__": "__main__", "lab": lab, "neat": neat})


@pytest.mark.parametrize("page", [page for page in PAGES if yaml_files(page)], ids=lambda page: page.name)
def test_every_yaml_block_is_run(page):
    used = " ".join([*commands(page), *(text.partition("\n")[2] for text in yaml_files(page).values())]).split()
    assert not [name for name in yaml_files(page) if name not in used]


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_c_example_drives_the_motors_and_stops_them_for_a_broken_sensor(tmp_path):
    (example,) = [block for page in PAGES for block in blocks(page, "c")]
    lab.export("light-seeking", tmp_path / "brain.c")
    (tmp_path / "robot.c").write_text(example + C_MAIN, encoding="utf-8")
    subprocess.run(["cc", "-std=c99", "robot.c", "-o", "robot", "-lm"], cwd=tmp_path, check=True)
    motors = [float(word) for word in subprocess.check_output([tmp_path / "robot"]).split()]
    assert motors == pytest.approx([*lab.load_champion("light-seeking").genome.network()([0.3, 0.1, 0]), 0, 0])


def test_a_misspelt_key_gives_the_error_that_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/configs.md"
    Path("mine.yaml").write_text(yaml_files(page)["mine.yaml"].replace("trials", "trails"), encoding="utf-8")
    with pytest.raises(lab.InputError) as refusal:
        lab.load_config("mine.yaml")
    assert blocks(page, "text") == [f"error: {refusal.value}\n"]


def test_survival_follows_its_formula_and_worked_example():
    for per_move in (0, 0.5):
        match = lab.matchup(
            "braitenberg", lab.load_config("light-seeking", {"rules.energy.per_move": per_move}), trials=1
        )
        bout = match.bout(0)
        bout.step(1000)
        (outcome,) = bout.robots["outcome"]
        by_formula = (outcome["ticks"] * 0.3 + outcome["energy"]) / (20 + 10 * 10)
        assert lab.evaluate("braitenberg", match.task, trials=1).fitness == pytest.approx(by_formula)
    example = np.zeros(1, outcome.dtype)
    example[["lights", "ticks", "energy"]] = 4, 150, 15
    assert lab.load_config("light-seeking").task.bout_fitness(example) == pytest.approx([0.5])


def test_the_tables_name_every_field_and_column(small_run):
    outcome = lab.matchup("light-seeking").bout().robots["outcome"]
    assert first_column("library.md", "What a robot did") == set(outcome.dtype.names)
    histories = [small_run(preset) / "history.csv" for preset in ("light-seeking", "coevolution", "hard-maze")]
    columns = {name for path in histories for name in path.read_text(encoding="utf-8").splitlines()[0].split(",")}
    assert first_column("formats.md", "history.csv") == columns


@pytest.fixture(scope="module")
def generator():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "docs/generate.py")))


def test_the_reference_is_current(generator):
    assert REFERENCE.read_text(encoding="utf-8") == generator.reference_page(), "run `make reference`"


def test_the_reference_shows_types_without_their_checks(generator):
    assert generator.plain_type("Annotated[tuple[Annotated[int, Field(ge=0)], ...], Unique]") == "tuple[int, ...]"
    assert "Annotated[" not in REFERENCE.read_text(encoding="utf-8")


def test_every_public_name_has_a_docstring(generator):
    modules = generator.public_definitions()
    assert not [
        f"{module}.{name}" for module in modules for name, each in modules[module].items() if not each.docstring
    ]


def test_the_neat_python_page_places_each_of_its_keys_and_invents_none(tmp_path):
    page = (ROOT / "docs/neat-python.md").read_text(encoding="utf-8")
    rows = [row.split("|")[1:3] for row in page.splitlines() if row.startswith("| `")]
    theirs, ours = (re.findall(r"`([\w.*]+)[`(]", " ".join(column)) for column in zip(*rows, strict=True))
    classes = [name for name in theirs if name.startswith("neat.")]
    keys = json.loads(subprocess.check_output([sys.executable, "-c", NEAT_PYTHON_KEYS, *classes], cwd=tmp_path))
    placed = [fnmatch.filter(keys, name) for name in theirs if "." not in name and name != "eval_genomes"]
    assert all(placed) and {key for matches in placed for key in matches} == set(keys)

    sections = {"neat": neat, **dict(neat.Settings())}
    for first, *rest in (name.split(".") for name in ours if name.split(".")[0] in sections):
        reduce(getattr, rest, sections[first])


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert not [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
