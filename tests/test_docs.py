import fnmatch
import gc
import json
import re
import shlex
import shutil
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest
from typer.testing import CliRunner

from neatarena import lab, neat
from neatarena.cli.app import app
from neatarena.viewer.window.app import App

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

SMALL_RUN = "population=12 fitness.trials=2 champion.validation_trials=2 champion.final_trials=2 --workers 1"
SHRINKING = {
    "evolve": f"{SMALL_RUN} --generations 5",
    "watch": f"{SMALL_RUN} --generations 2 --size 800x500",
    "study": "population=6 generations=2 --seeds 1 --workers 1",
}
# These need other machines, but for the pruning study, whose many figures are slow to draw at any size.
LEFT_OUT = re.compile("--cluster|SLURMCluster|study pruning")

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
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [block for language, block in fenced if language in languages]


def commands(page):
    lines = [line for block in blocks(page, "sh", "") for line in block.splitlines() if line.startswith("neatarena")]
    return [line for line in lines if not LEFT_OUT.search(line)]


def program(page):
    return "\n".join(block for block in blocks(page, "python") if not LEFT_OUT.search(block))


@pytest.fixture
def hasty_reader(monkeypatch):
    """A reader with a display, who closes each window once it shows a bout."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    for module in ("commands", "window.app"):
        monkeypatch.setattr(f"neatarena.viewer.{module}.has_display", lambda: True)
    frame = App.frame

    def frame_then_close(window, seconds):
        frame(window, seconds)
        if window.screen and window.screen.theatre.shows:
            window.running = False

    monkeypatch.setattr(App, "frame", frame_then_close)
    interval = sys.getswitchinterval()
    yield
    sys.setswitchinterval(interval)
    gc.unfreeze()


def prepare(page, small_run):
    """Save the files that the page shows, and make those that it takes for granted."""
    for block in blocks(page, "yaml"):
        for name in re.findall(r"\A# (\S+\.yaml)", block):
            Path(name).write_text(block, encoding="utf-8")
    for preset in set(re.findall(r"runs/([a-z-]+)-1\b", "\n".join(commands(page)))):
        shutil.copytree(small_run(preset), f"runs/{preset}-1")
    if page.name == "studies.md":
        Path("mine.yaml").write_text("task: xor\nset: {population: 6, generations: 2}\n")
    if page.name == "export.md":
        for name in ("brain.py", "brain.json"):
            lab.export("light-seeking", name)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) or program(page)], ids=lambda page: page.name
)
def test_the_examples_on_a_page_run_in_order(page, tmp_path, monkeypatch, small_run, hasty_reader):
    monkeypatch.chdir(tmp_path)
    prepare(page, small_run)
    for line in commands(page):
        _, name, *words = shlex.split(line.partition(" > ")[0], comments=True)
        result = CliRunner().invoke(app, [name, *words, *SHRINKING.get(name, "").split()], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
    if program(page):
        Path("page.py").write_text(program(page), encoding="utf-8")
        printed = subprocess.check_output([sys.executable, "page.py"], text=True)
        assert printed.startswith("True") == ("print(result.solved" in program(page))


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
