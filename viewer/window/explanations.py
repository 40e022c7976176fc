"""Short explanations of fitness, pruning and the other ideas that the window shows."""

from functools import cache

import yaml
from pygame import FRect

from ..graphics import theme
from ..graphics.canvas import Canvas
from ..graphics.fonts import ASSETS
from .overlays import draw_sheet

_COLUMNS, _GAP = 3, 24


@cache
def _texts() -> dict[str, dict[str, str]]:
    return yaml.safe_load((ASSETS / "explanations.yaml").read_text(encoding="utf-8"))


def about(idea: str) -> str:
    """The explanation of an idea, a pruning strategy, a chart or a fitness term. It is empty if there is none."""
    return next((texts[idea] for texts in _texts().values() if idea in texts), "")


def draw_explanations(canvas: Canvas) -> None:
    """The ideas fill the first columns, and the pruning strategies the last."""
    body = draw_sheet(canvas, "What it all means", (min(canvas.area.width - 32, 1100), 604))
    width, ideas = (body.width + _GAP) / _COLUMNS - _GAP, list(_texts()["ideas"].items())
    half = (len(ideas) + 1) // 2
    strategies = [(f"Pruning strategy: {name}", text) for name, text in _texts()["strategies"].items()]
    for column, entries in enumerate((ideas[:half], ideas[half:], strategies)):
        x, y = body.left + column * (width + _GAP), body.top
        for title, text in entries:
            canvas.text(title, (x, y + 8), theme.PRUNED if entries is strategies else theme.ACCENT, bold=True)
            y = canvas.paragraph(text, FRect(x, y + 18, width, body.bottom - y), 13, theme.TEXT) + 12
