"""What Jupyter shows, and the example notebook in a real kernel."""

import base64
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

from neatarena import lab, neat
from neatarena.simulator import Bout, Scenario
from neatarena.viewer.notebook import recording_of

TOUR = Path(__file__).parent.parent / "examples/tour.ipynb"
SVG = "{http://www.w3.org/2000/svg}"


def images(html):
    return [base64.b64decode(data) for data in re.findall(r'<img src="data:image/[\w+]+;base64,(.*?)"', html)]


def labels(svg):
    return {label.text for label in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def test_the_tour_runs_in_a_kernel_and_shows_its_pictures(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(TOUR, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    # Jupyter shows an error in drawing as one more output, and goes on.
    shown = [[output.data for output in cell.outputs if output.get("name") != "stderr"] for cell in cells]
    _, (progress, result), (genome,), (named,), _, (run,), (bout,), (champion,) = shown
    assert progress["text/plain"].startswith("Finished after generation 60")
    assert [len(images(each["text/html"])) for each in (result, run, bout, champion)] == [2, 2, 1, 1]
    assert {"Fitness", "Links"} <= labels(images(result["text/html"])[0]) & labels(images(run["text/html"])[0])
    assert "input 1" in labels(genome["image/svg+xml"]) and "a xor b" in labels(named["image/svg+xml"])
    assert "light +40°" in labels(images(champion["text/html"])[0])
    assert Image.open(io.BytesIO(images(bout["text/html"])[0])).n_frames > 5


def test_a_users_text_stays_text():
    champion = lab.load_champion("light-seeking")
    origin = champion.origin.model_copy(update={"preset": "<script>&"})
    html = champion.model_copy(update={"origin": origin})._repr_html_()
    assert "&lt;script&gt;&amp;" in html and "<script" not in html


def test_a_contest_shows_the_curves_of_each_population(small_run):
    with lab.RunReader(small_run("coevolution")) as run:
        first, second, _ = images(run._repr_html_())
    assert first != second and "Fitness" in labels(first) & labels(second)


def test_a_huge_genome_is_drawn_only_on_request():
    genome = neat.Population(60, 40, neat.Settings(population=2)).ask()[0]
    assert genome._repr_svg_() is None
    assert len(ElementTree.fromstring(lab.draw(genome).svg).findall(f"{SVG}g")) == 2400


@pytest.mark.filterwarnings("error")
def test_curves_are_drawn_for_one_generation_and_any_fitness(tmp_path):
    result = neat.evolve(lambda _: np.finfo(float).min, 1, 1, generations=1)
    assert "Fitness" in labels(lab.draw(result).save(tmp_path / "curves.svg").read_bytes())
    for name, cause in (("curves.svg", "already exists"), ("curves.png", r"must end in \.svg")):
        with pytest.raises(lab.InputError, match=cause):
            lab.draw(result).save(tmp_path / name)


def test_the_animation_is_of_the_whole_bout_and_leaves_it_as_it_is():
    bout = lab.matchup("duel").bout(1)
    bout.step(5)
    recording = recording_of(bout, bout._edits)
    assert bout.tick == 5
    bout.step(10_000)
    assert (recording.ticks, recording.frames[-1]["x"].tolist()) == (bout.tick, bout.robots["x"].tolist())


def test_a_steered_bout_is_shown_as_it_was_driven():
    bout, path = Bout(Scenario(), ["manual"], 0), []
    assert images(bout._repr_html_())
    bout.take_over(3, bout.robots, bout.lights)
    for advance, turn in [(0.5, 0), (0.5, 0), (0.2, 1), (-0.3, -1)]:
        bout.steer(0, advance, turn)
        bout.step()
        path.append(bout.robots["x"][0])
    assert recording_of(bout, bout._edits).frames["x"][4:, 0].tolist() == path
    assert images(bout._repr_html_())
