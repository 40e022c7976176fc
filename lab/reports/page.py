"""A page and the folder of files beside it."""

import base64
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ..io.fallback_file import write_or_fall_back
from ..io.jinja import render


class Picture(NamedTuple):
    source: str
    """The picture itself, as a data address."""
    link: str


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    words: int = 1
    """How many of the first columns hold words and not numbers."""


class Page:
    def __init__(self, path: Path, files: Path) -> None:
        self.path, self._files = path, files

    def attach(self, name: str, text: str) -> str:
        """Write a file, and return the page's link to it. Users' names may be part of `name`."""
        stem, suffix = name.rsplit(".", 1)
        name = f"{re.sub(r'[^a-z0-9]+', '-', stem.lower()).strip('-')[:120]}.{suffix}"
        return quote(f"{self._files.name}/{write_or_fall_back(self._files / name, text).name}")

    def picture(self, name: str, svg: str) -> Picture:
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        return Picture(source, self.attach(f"{name}.svg", svg))

    def write(self, template: str, **values: Any) -> None:
        self.path = write_or_fall_back(self.path, render(Path(__file__).with_name(template), **values))
