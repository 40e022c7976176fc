"""Checking a document against a settings model, with errors that give the place, the key and the cause."""

import itertools
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from ...agents.sensors import SENSOR_MODELS
from ...neat import plugins
from ..errors import InputError, UnknownName, suggestion
from ..plugins.loading import load_installed
from ..problems.variants import ByProblem
from .invisibles import invisible_hint
from .parse import Document, Key, dotted, split_key

Model = TypeVar("Model", bound=BaseModel)

_UNKNOWN_KEY = ("extra_forbidden", "invalid_key")
_REPEATS = (
    "variants",
    "test_variants",
    "more_lights",
    "rival_starts",
    "rival_robot",
    "rival_fitness",
    "rival_ancestor",
)
"""Sections with the same keys as another one, which is suggested instead."""
_EXPECTED = {
    "greater_than": "greater than {gt}",
    "greater_than_equal": "greater than or equal to {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "less than or equal to {le}",
    "finite_number": "a finite number",
    "string_too_long": "text of at most {max_length} characters",
    "string_pattern_mismatch": "a short word of letters, digits, - and _",
    "string_type": "text",
    "tuple_type": "a list",
    **dict.fromkeys(("float_type", "float_parsing"), "a valid number"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    **dict.fromkeys(("dict_type", "model_attributes_type"), "a section of `key: value` lines"),
}
"""What a value should have been, by the type of pydantic's error. The braces name entries of the error's `ctx`."""


def validated(model: type[Model], document: Document) -> Model:
    load_installed()
    try:
        return model.model_validate(_normalized(model, document.data, (), document))
    except ValidationError as failure:
        # A misspelt key is the likely cause of any other error.
        error = min(failure.errors(), key=lambda error: error["type"] not in _UNKNOWN_KEY)
        key, cause = _explained(model, error)
        cause += invisible_hint(dotted(key) + (error["input"] if isinstance(error["input"], str) else ""))
        is_missing = isinstance(error.get("ctx", {}).get("error"), plugins.MissingPlugin)
        kind = UnknownName if is_missing or error["type"] == "union_tag_invalid" else InputError
        raise kind(": ".join(filter(None, (document.place_of(key), dotted(key), cause)))) from None


def validated_in_store(model: type[Model], data: Any, store: Path) -> Model:
    """For data that we wrote ourselves, so that anything wrong with it is damage, unless it needs a plug-in."""
    place = f"{store} is damaged"
    try:
        return validated(model, Document(data, {(): place}))
    except UnknownName as error:
        raise UnknownName(str(store.parent) + str(error).removeprefix(place)) from None


def _normalized(model: type[BaseModel], data: Any, key: Key, document: Document) -> Any:
    """Drop the sections that were left empty, and refuse a count of 1.000, which pydantic would take for 1."""
    if not isinstance(data, dict):
        return data
    fields = _fields(model)
    known = [name for name in data if name in fields]
    # One unknown key is enough to report, and pydantic would build an error for each.
    tidy = {name: data[name] for name in (*known, *itertools.islice((name for name in data if name not in fields), 1))}
    for name in known:
        value, annotation, inner = data[name], fields[name].annotation, (*key, name)
        section = inner_model(annotation)
        if section and get_origin(annotation) is dict and isinstance(value, dict):
            tidy[name] = {each: _normalized(section, value[each], (*inner, each), document) for each in value}
        elif section and isinstance(value, list):
            tidy[name] = [_normalized(section, item, (*inner, at), document) for at, item in enumerate(value)]
        elif section:
            tidy[name] = _normalized(section, value, inner, document)
            if value is None:
                del tidy[name]
        elif _is_whole(annotation) and isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.000", value):
            readings = f"{value[:-4]} or {value.replace('.', '')}"
            raise InputError(
                f"{document.place_of(inner)}: {dotted(inner)}: {value} could mean {readings}; write one of those"
            )
    return tidy


def _is_whole(annotation: Any) -> bool:
    return annotation is int or any(map(_is_whole, get_args(annotation)))


def _fields(model: type[BaseModel]) -> dict[str, FieldInfo]:
    """By the names that files use."""
    if issubclass(model, ByProblem):
        model = model.with_all_keys()
    return {field.alias or name: field for name, field in model.model_fields.items()}


def _explained(model: type[BaseModel], error: ErrorDetails) -> tuple[Key, str]:
    """The key at fault, and what is wrong with it."""
    location, value, kind, context = error["loc"], error["input"], error["type"], error.get("ctx", {})
    # pydantic puts a sensor's kind into the location, after its number.
    tags = [at for at in range(2, len(location)) if location[at - 2] == "sensors" and location[at] in SENSOR_MODELS]
    key: Key = tuple(part for at, part in enumerate(location) if at not in tags)
    sensor = SENSOR_MODELS[str(location[tags[0]])] if tags else None
    if kind == "value_error":
        # A model's own validator names the key within that model first, as in "lights.margin: leaves no room".
        cause = str(context["error"]).partition("\n")[0]
        if named := re.fullmatch(r"([\w.]+): (.*)", cause):
            return key + split_key(named[1]), named[2]
        return key, cause
    if kind == "invalid_key" and isinstance(value, int):
        return key[:-1], f"{value} is not a key; if it follows a decimal comma, write a point"
    if kind in _UNKNOWN_KEY:
        section = sensor or _section_at(model, key[:-1])
        # What is misplaced in an item of a list, such as a shape's `radius`, is seldom a setting from elsewhere.
        is_in_item = any(isinstance(part, int) for part in key[-2:-1])
        return key, _unknown_key(section if is_in_item else model, section, str(key[-1]))
    if kind == "union_tag_invalid":
        return (*key, "kind"), str(plugins.missing("sensor", str(value["kind"]), plugins.names("sensor")))
    if kind == "union_tag_not_found":
        return key, f"a sensor needs a kind: {', '.join(plugins.names('sensor'))}"
    if kind == "literal_error":
        options = _choices(_annotation_at(sensor or model, key))
        return key, f"{_shown(value)} is not a choice; {suggestion(str(value), options)}"
    if kind == "missing":
        return (key[:-1], "the list is too short") if isinstance(key[-1], int) else (key, "is missing")
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+,\d+", value):
        return key, f"{value} has a comma; write a decimal point, and no thousands separator"
    if kind == "tuple_type" and key and isinstance(key[-1], int):
        return key[:-1], "should be a list of lists, as in [[1, 2], [3, 4]]"
    if kind == "model_type":
        first = next(iter(_fields(_section_at(model, key))))
        return key, f"should be a section of `key: value` lines, such as `{first}:`, not {_shown(value)}"
    if kind == "too_long":
        return key, f"the list should have at most {_items(context['max_length'])}"
    if kind == "too_short":
        return key, f"the list should have at least {_items(context['min_length'])}"
    if kind in _EXPECTED:
        limits = {name: f"{Decimal(str(limit)).normalize():f}" for name, limit in context.items() if name != "pattern"}
        return key, f"should be {_EXPECTED[kind].format(**limits)}, not {_shown(value)}"
    return key, f"{_shown(value)} is not allowed: {error['msg']}"


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count} items"


def _annotation_at(model: type[BaseModel], key: Key) -> Any:
    """The type of the innermost field that a key passes through."""
    annotation = None
    for name in key:
        if isinstance(name, str) and name in _fields(model):
            annotation = _fields(model)[name].annotation
            model = inner_model(annotation) or model
    return annotation


def _choices(annotation: Any) -> list[str]:
    """The values of every `Literal` in a type."""
    if get_origin(annotation) is Literal:
        return [str(option) for option in get_args(annotation)]
    return [option for part in get_args(annotation) for option in _choices(part)]


def _shown(value: Any) -> str:
    return "empty" if value is None else repr(value)[:40]


def _unknown_key(root: type[BaseModel], section: type[BaseModel], name: str) -> str:
    outer, dot, inner = name.partition(".")
    if dot and outer in _fields(section):
        return f"a key cannot have a dot here; write {outer} as a section, with {inner} in it"
    if keys := keys_ending_in(root, name):
        return f"unknown key here; did you mean {' or '.join(keys)}?"
    return f"unknown key; {suggestion(name, _fields(section))}"


def keys_ending_in(model: type[BaseModel], name: str) -> list[str]:
    """The whole key of each setting that is called this, or whose key ends so."""
    ending = split_key(name)
    return [dotted(key) for key in _all_keys(model) if key[-len(ending) :] == ending]


def inner_model(annotation: Any) -> type[BaseModel] | None:
    """The one settings model that a field holds, alone or in a list, if any."""
    options = [annotation, *get_args(annotation)]
    return next((option for option in options if isinstance(option, type) and issubclass(option, BaseModel)), None)


def _section_at(model: type[BaseModel], key: Key) -> type[BaseModel]:
    for name in key:
        if isinstance(name, str) and name in _fields(model):
            model = inner_model(_fields(model)[name].annotation) or model
    return model


def _all_keys(model: type[BaseModel]) -> Iterator[Key]:
    for name, field in _fields(model).items():
        yield (name,)
        if name not in _REPEATS and (inner := inner_model(field.annotation)):
            yield from ((name, *key) for key in _all_keys(inner))
