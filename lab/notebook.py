"""How a Jupyter notebook shows genomes, results, champions and runs."""

import base64
import html
from collections.abc import Sequence
from pathlib import Path

from ..neat import Genome, Result
from .champions.file import Champion
from .io.files import STORE_FILE
from .io.paths import shortened
from .pictures import curves_svg, draw
from .runs.reader import RunReader
from .runs.run import Summary
from .runs.store import Row

_MOST_NODES, _MOST_LINKS = 300, 2000
"""A picture of more would be slow to show and too crowded to read, so it is made only if `draw` is called."""


def genome_svg(genome: Genome) -> str | None:
    """With None, the notebook shows the genome as text."""
    return draw(genome).svg if _is_readable(genome) else None


def result_html(result: Result) -> str:
    return _html([result.summary], curves=[result.history], network=result.genome)


def champion_html(champion: Champion) -> str:
    return _html([_about(champion)], network=champion)


def summary_html(summary: Summary) -> str:
    """The folder may have been deleted or resumed since."""
    if not (summary.folder / STORE_FILE).exists():
        return champion_html(summary.champion)
    with RunReader(summary.folder) as run:
        history = [row for row in run.history() if row["generation"] <= summary.generations]
    return _run_html(summary.folder, history, summary.champion)


def run_html(folder: Path) -> str:
    with RunReader(folder) as run:
        return _run_html(folder, run.history(), run.champion() if run.has_champion_file else None)


def _run_html(folder: Path, history: Sequence[Row], champion: Champion | None) -> str:
    lines = [f"The run in {shortened(folder)}. Generations: {history[-1]['generation'] if history else 0:,}."]
    populations = sorted({row["population"] for row in history})
    curves = [[row for row in history if row["population"] == each] for each in populations]
    return _html([*lines, _about(champion)] if champion else lines, curves, champion)


def image_html(content: bytes, media_type: str, description: str) -> str:
    """An image that carries its own data. Unlike an SVG within the page, it cannot affect the rest of the notebook."""
    source = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    return f'<div><img src="{source}" alt="{html.escape(description)}" style="max-width: 100%"></div>\n'


def _is_readable(genome: Genome) -> bool:
    return genome.shape.inputs + len(genome.nodes) <= _MOST_NODES and genome.link_count <= _MOST_LINKS


def _about(champion: Champion) -> str:
    genome, origin, score = champion.genome, champion.origin, champion.score
    lights, side = score.lights if champion.task.most_lights else None, f":{champion.side}" if champion.side else ""
    figures = {"fitness": score.fitness, "custom fitness": score.custom_fitness, "lights": lights}
    cells = [f"{name} {value:.4g}" for name, value in figures.items() if value is not None]
    return (
        f"Champion of {origin.preset or champion.task.problem}{side}, from generation {origin.generation:,}: "
        f"{', '.join(cells)}, hidden {genome.hidden_count}, links {genome.link_count}"
    )


def _html(lines: list[str], curves: Sequence[Sequence[Row]] = (), network: Genome | Champion | None = None) -> str:
    parts = [f"<p>{html.escape(line)}</p>\n" for line in lines]
    parts += [_svg_html(curves_svg(history), "Fitness and size in each generation") for history in curves if history]
    if any(row["pruning_share"] for history in curves for row in history):
        parts.append("<p><small>Orange shading shows the share of the genomes that were being pruned.</small></p>\n")
    if network and _is_readable(network.genome if isinstance(network, Champion) else network):
        parts.append(_svg_html(draw(network).svg, "The network"))
    return "".join(parts)


def _svg_html(svg: str, description: str) -> str:
    return image_html(svg.encode(), "image/svg+xml", description)
