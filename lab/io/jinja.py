"""Jinja templates that lie beside the module that fills them."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2


def render(template: Path, **values: Any) -> str:
    """In `.html.jinja` and `.svg.jinja`, every value is escaped."""
    return _environment(template.parent).get_template(template.name).render(values)


@cache
def _environment(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=jinja2.select_autoescape(["html.jinja", "svg.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
