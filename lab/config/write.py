"""Writing a config as YAML, with each setting's meaning as a comment."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import yaml
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ..io.files import PathLike, unused_path, write_atomically
from .load import TaskLike, load_config
from .messages import inner_model
from .model import Config

_SCHEMA = Path(__file__).resolve().parents[1] / "schemas/config.json"
_FIRST = (
    "preset",
    "problem",
    "seed",
    "generations",
    "stop_when_solved",
    "algorithm",
    "population",
    "fitness",
    "pruning",
)


def init(task: TaskLike, out: PathLike, overwrite: bool = False) -> Path:
    """Write a config file for you to edit, with every setting and a comment on what each means. Returns its path.

    - `task` is the preset, config file or `Config` whose values are written.
    - `out` is the path of the new YAML file. Its first line tells editors where the schema is.
    - `overwrite` allows an existing file to be replaced. Without it, an existing file raises InputError.
    """
    path = unused_path(out, overwrite)
    write_atomically(path, f"# yaml-language-server: $schema={_SCHEMA.as_uri()}\n\n{config_text(load_config(task))}")
    return path


def config_text(config: Config) -> str:
    data = config.as_data()
    ordered = {name: data[name] for name in (*_FIRST, *type(config.task).model_fields)} | data
    return "\n".join(_lines(config, Config.with_all_keys(), ordered, "")).lstrip() + "\n"


def _lines(section: BaseModel, described: type[BaseModel], data: dict[str, Any], indent: str) -> Iterator[str]:
    """`described` is the model that gives each key its description and its choices."""
    for name, value in data.items():
        field = described.model_fields[name]
        comment = field.description or ""
        if choices := _choices(field):
            comment += f" One of: {', '.join(choices)}."
        if not indent:
            yield ""
        yield from textwrap.wrap(comment, 100, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")
        if isinstance(inner := getattr(section, name), BaseModel):
            yield f"{indent}{name}:"
            yield from _lines(inner, inner_model(field.annotation) or type(inner), value, indent + "  ")
        elif isinstance(value, list) and value and isinstance(value[0], list | dict):
            yield f"{indent}{name}:"
            yield from (f"{indent}  - {_inline(item)}" for item in value)
        else:
            yield f"{indent}{name}: {_inline(value)}"


def _choices(field: FieldInfo) -> list[str]:
    """Those that plug-ins can add to are not in the field's type, but in its schema."""
    if get_origin(field.annotation) is Literal:
        return list(get_args(field.annotation))
    schema: dict[str, Any] = {}
    if callable(field.json_schema_extra):
        field.json_schema_extra(schema)
    return schema.get("enum", [])


def _inline(value: Any) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**9)
    return text.strip()[1:-1]
