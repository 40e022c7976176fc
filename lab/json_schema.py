"""JSON Schemas for editors: the settings models, widened to what a file may say."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from ..arenas import Arena
from ..neat import plugins
from . import catalogue
from .config.model import Config
from .errors import InputError, suggestion
from .plugins.loading import load_installed
from .studies.study_file import StudyFile

Schema = dict[str, Any]

_CONFIG = "#/definitions/config"
_SETTINGS = "#/definitions/settings"
_GRID = "#/definitions/grid"


def schema(kind: str = "config") -> Schema:
    """Returns the JSON Schema of one kind of YAML file, as a dict. Editors use it to complete keys and to mark
    mistakes.

    `kind` is `"config"`, `"arena"` or `"study"`, and any other raises InputError. The schema is in draft 7, which most
    editors understand.
    """
    load_installed()
    makers = {"config": lambda: _config("#"), "arena": lambda: _arena(schema_of(Arena), "#"), "study": _study}
    if kind not in makers:
        raise InputError(f"no schema is named {kind!r}; {suggestion(kind, makers)}")
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"neatarena {kind}"} | makers[kind]()


def schema_of(model: type[BaseModel]) -> Schema:
    """With every section written out in its place."""
    whole = model.model_json_schema()
    return _converted(whole, whole["$defs"]) | {"type": "object"}


def _converted(source: Schema, definitions: Schema) -> Schema:
    if "$ref" in source:
        source = definitions[source["$ref"].rpartition("/")[2]] | source
    new = {name: value for name, value in source.items() if name not in ("$defs", "$ref", "discriminator", "title")}
    if "properties" in new:
        new["properties"] = {name: _converted(value, definitions) for name, value in new["properties"].items()}
        if "required" not in new:
            new["type"] = ["object", "null"]  # a section whose lines are all commented out
    for name in ("items", "additionalProperties"):
        if isinstance(new.get(name), dict):
            new[name] = _converted(new[name], definitions)
    for old_name, name in (("anyOf", "anyOf"), ("oneOf", "anyOf"), ("prefixItems", "items")):
        if old_name in new:
            new[name] = [_converted(option, definitions) for option in new.pop(old_name)]
    return new


def _arena(arena: Schema, pointer: str) -> Schema:
    """Its variants refer to its own keys, instead of repeating them. A variant may also be a name."""
    keys = arena["properties"]
    variant = _section(_references(keys["variants"]["items"]["properties"], pointer))
    for name in ("variants", "test_variants"):
        keys[name]["items"] = {"anyOf": [variant, _name_or_path(catalogue.arenas())]}
    keys["more_lights"]["items"] = {"$ref": f"{pointer}/properties/lights"}
    return arena


def _references(names: Iterable[str], pointer: str) -> Schema:
    return {name: {"$ref": f"{pointer}/properties/{name}"} for name in names}


def _config(pointer: str) -> Schema:
    config = schema_of(Config.with_all_keys())
    keys = config["properties"]
    keys["preset"] = {"description": keys["preset"]["description"], "enum": [*catalogue.presets(), None]}
    keys["arena"] = _arena(keys["arena"], f"{pointer}/properties/arena") | {
        "type": ["object", "string", "array", "null"],
        "items": {"$ref": f"{pointer}/properties/arena/properties/variants/items"},
        "if": {"type": "string"},
        "then": _name_or_path(catalogue.arenas()),
        "examples": list(catalogue.arenas()),
    }
    sensors = keys["robot"]["properties"]["sensors"]
    if own_kinds := plugins.names("sensor", built_in=False):
        own = {"type": "object", "properties": {"kind": {"enum": own_kinds}}, "required": ["kind"]}
        sensors["items"]["anyOf"].append(own)
    changed = [
        {name: value for name, value in kind.items() if name != "required"} for kind in sensors["items"]["anyOf"]
    ]
    sensors |= {
        "type": ["array", "object"],
        "patternProperties": {"^[0-9]+$": {"anyOf": changed}},
        "additionalProperties": False,
    }
    keys["changes"]["items"]["properties"]["set"] = _settings(config, pointer)
    return config


def _settings(config: Schema, config_pointer: str) -> Schema:
    """Some of a config's settings, whose keys may be dotted."""
    settings = _section({}) | {"patternProperties": {}}
    for key, pointer, value in _dotted_keys(config, config_pointer):
        settings["properties"][key] = {"$ref": pointer}
        if _is_list(value):
            settings["patternProperties"][_numbered(key, value)] = {}
        elif isinstance(each := value.get("additionalProperties"), dict):
            settings["patternProperties"][_named(key)] = each
    return settings


def _is_list(value: Schema) -> bool:
    return ("items" in value and "properties" not in value) or any(
        "items" in option for option in value.get("anyOf", ())
    )


def _study() -> Schema:
    config, study = _config(_CONFIG), schema_of(StudyFile)
    task, name = _name_or_path(catalogue.presets()), {"type": "string"}
    strategy = {"$ref": f"{_CONFIG}/properties/pruning/properties/strategy"}
    shared = {
        "task": task,
        "set": {"allOf": [{"$ref": _SETTINGS}], "properties": dict.fromkeys(("task", "preset", "sensor_noise"), False)},
        "arms": _names_or_sections(strategy, {"$ref": _SETTINGS}),
        "grid": {"$ref": _GRID},
        "retests": {"type": ["object", "null"], "additionalProperties": {"$ref": _SETTINGS}},
    }
    own = study["properties"]["tasks"]["additionalProperties"]
    own["properties"] = {key: {"$ref": f"#/properties/{key}"} for key in own["properties"]}
    for key, value in (shared | {"tasks": _names_or_sections(name | {"examples": task["examples"]}, own)}).items():
        described = {word: text for word, text in study["properties"][key].items() if word == "description"}
        study["properties"][key] = described | value

    settings, grid = _settings(config, _CONFIG), _section({})
    settings["properties"] |= {
        "task": task,
        "preset": task,
        "sensor_noise": {"type": "number", "minimum": 0, "maximum": 1},
    }
    del settings["properties"]["seed"]
    for key, pointer, value in _dotted_keys(config, _CONFIG):
        if key in ("preset", "seed"):
            continue
        grid["properties"][key] = _values({"$ref": pointer})
        if inner := value.get("properties"):
            nested = _section({name: {"$ref": f"{_GRID}/properties/{key}.{name}"} for name in inner})
            grid["properties"][key] |= nested | {"type": ["array", "object"]}
        if _is_list(value):
            grid.setdefault("patternProperties", {})[_numbered(key, value)] = _values({})
        elif isinstance(each := value.get("additionalProperties"), dict):
            grid.setdefault("patternProperties", {})[_named(key)] = _values(each)
    return study | {"definitions": {"config": config, "settings": settings, "grid": grid}}


def _dotted_keys(section: Schema, pointer: str, prefix: str = "") -> Iterator[tuple[str, str, Schema]]:
    # A section that may be null is one of two options.
    if "properties" in (first := section.get("anyOf", [{}])[0]):
        section, pointer = first, f"{pointer}/anyOf/0"
    for name, value in section.get("properties", {}).items():
        yield prefix + name, f"{pointer}/properties/{name}", value
        yield from _dotted_keys(value, f"{pointer}/properties/{name}", f"{prefix}{name}.")


def _numbered(key: str, items: Schema) -> str:
    """A pattern for one item of a list, or for a part of it, as in `robot.sensors.2.range`."""
    item = items["items"] if isinstance(items.get("items"), dict) else {}
    kinds = item.get("anyOf", [item])
    parts = dict.fromkeys(["[0-9]+", *(name for kind in kinds for name in kind.get("properties", ()))])
    return rf"^{re.escape(key)}\.[0-9]+(\.({'|'.join(parts)})(\..+)?)?$"


def _named(key: str) -> str:
    """A pattern for one entry of a setting whose keys the user chooses, as in `fitness.terms.stalls`."""
    return rf"^{re.escape(key)}\.\w+$"


def _section(keys: Schema) -> Schema:
    return {"type": ["object", "null"], "properties": keys, "additionalProperties": False}


def _values(each: Schema) -> Schema:
    return {"type": "array", "items": each, "minItems": 1}


def _name_or_path(names: Iterable[str]) -> Schema:
    return {"type": "string", "pattern": rf"^({'|'.join(names)})$|[./\\]", "examples": list(names)}


def _names_or_sections(name: Schema, section: Schema) -> Schema:
    return {"anyOf": [name, _values(name), {"type": ["object", "null"], "additionalProperties": section}]}
