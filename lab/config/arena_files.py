"""The files that a config's `arena` can name: arenas, mazes and pictures."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from pathlib import Path
from typing import Any

from ...arenas.maps import is_traced
from ...arenas.mazes import maze_settings
from .. import catalogue
from ..errors import InputError
from ..io.files import read_bytes
from .parse import MAX_BYTES, Document, Key, dotted, find_named, path_from, read_document

_ARENA: Key = ("arena",)
_VARIANT_LISTS = ("variants", "test_variants")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".pbm", ".pgm", ".ppm", ".tif", ".tiff", ".webp")


def read_settings(path: Path) -> Document:
    """A built-in file has no places, so that an error points at what the user wrote."""
    document = read_document(path)
    if path in (*catalogue.presets().values(), *catalogue.arenas().values()):
        return Document(document.data)
    return document


def arena_layers(base: Document, layer: Document, folder: Path) -> list[Document]:
    """What a layer's `arena` says beyond its own keys. Paths in it start from `folder`."""
    match layer.data.get("arena"):
        case None:
            return []
        case []:
            raise InputError(f"{layer.place_of(_ARENA)}: arena: the list should have at least one arena")
        case list() | tuple():
            # Like a name, a list has replaced the arena beneath. A text does that to the list in turn.
            listed = layer.part(_ARENA).under(("variants",))
            return [Document({"arena": ""}), _expanded(listed, folder).under(_ARENA)]
        case dict() as section:
            _check_not_hidden(base, layer)
            layers = [_expanded(layer.part(_ARENA), folder).under(_ARENA)]
            if isinstance(lights := section.get("lights"), dict) and "count" in lights and "positions" not in lights:
                layers.append(Document({"arena": {"lights": {"positions": None}}}))
            return layers
    return [_expanded(layer.part(_ARENA), folder).under(_ARENA)]


def with_paths_from(layer: Document, folder: Path) -> Document:
    """The layer with the files under its `arena` taken from `folder`."""

    def moved(name: str, is_map: bool) -> str:
        return name if not is_map and name.lower() in catalogue.arenas() else str(path_from(folder, name))

    if "arena" not in layer.data:
        return layer
    return Document(layer.data | {"arena": _renamed(layer.data["arena"], moved)}, layer.places)


def _renamed(arena: Any, rename: Callable[[str, bool], str]) -> Any:
    if isinstance(arena, str | Path):
        return rename(str(arena), False)
    if isinstance(arena, list | tuple):
        return [_renamed(each, rename) for each in arena]
    if not isinstance(arena, dict):
        return arena
    inner = {name: _renamed(arena[name], rename) for name in arena if name in _VARIANT_LISTS or isinstance(name, int)}
    return arena | inner | ({"map": rename(str(arena["map"]), True)} if _is_path(arena.get("map")) else {})


def _is_path(value: Any) -> bool:
    return isinstance(value, str | Path) and not is_traced(value)


def _expanded(arena: Document, folder: Path, is_variant: bool = False) -> Document:
    """An arena with each name replaced by its file's settings, and each map's path taken from the right folder."""
    if isinstance(arena.data, str | Path):
        try:
            path = find_named(str(arena.data), catalogue.arenas(), "arena", folder)
        except InputError as error:
            raise InputError(f"{arena.place_of(())}: {error}") from None
        arena, folder = _read_arena(path), path.parent
    if not isinstance(arena.data, dict):
        return arena
    data, places = dict(arena.data), dict(arena.places)
    if _is_path(data.get("map")):
        data["map"] = str(path_from(folder, str(data["map"])))
    for name in _VARIANT_LISTS:
        listed = data.get(name)
        if listed and is_variant:
            raise InputError(f"{arena.place_of((name,))}: a variant cannot have {name} of its own")
        if isinstance(listed, list | tuple | dict):
            numbers = list(listed) if isinstance(listed, dict) else range(len(listed))
            variants = {at: _expanded(arena.part((name, at)), folder, is_variant=True) for at in numbers}
            settings = {at: variant.data for at, variant in variants.items()}
            data[name] = settings if isinstance(listed, dict) else list(settings.values())
            places |= {(name, at, *key): place for at in numbers for key, place in variants[at].places.items()}
        elif is_variant:
            data.pop(name, None)
    return Document(data, places)


def is_picture_or_maze(path: Path) -> bool:
    return _is_picture(path) or _is_maze(path)


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in _PICTURES


def _is_maze(path: Path) -> bool:
    """The first thing in a maze file, after any byte order mark and comments, is a number."""
    if path.suffix.lower() in (".yaml", ".yml") or not path.is_file():
        return False
    return bool(re.match(rb"(?:[^!-~]|#.*\n)*+[-+.]?[0-9]", read_bytes(path, MAX_BYTES)))


def _read_arena(path: Path) -> Document:
    if _is_picture(path):
        return Document({"map": path.name}, {(): str(path)})
    if _is_maze(path):
        try:
            return Document(maze_settings(read_bytes(path, MAX_BYTES)), {(): str(path)})
        except ValueError as error:
            raise InputError(f"{path}:{error}") from None
    arena = read_settings(path)
    if "arena" in arena.data:
        raise InputError(f"{arena.place_of(('arena',))}: an arena's file holds only what stands under `arena:`")
    return arena


def _check_not_hidden(base: Document, layer: Document) -> None:
    """Refuse a setting that would have no effect, because each variant beneath has its own."""
    beneath, given = base.data.get("arena"), layer.data["arena"]
    variants = beneath.get("variants") if isinstance(beneath, dict) else None
    if not variants or not isinstance(variants, list) or "variants" in given:
        return
    for key in _leaves(given):
        if all(_has(variant, key) for variant in variants):
            raise InputError(
                f"{layer.place_of(_ARENA + key)}: {dotted(_ARENA + key)} would have no effect, since each of "
                "arena.variants has its own; give a whole arena as a file, or set `variants` and `test_variants` too"
            )


def _leaves(section: dict[Any, Any]) -> Iterator[Key]:
    for name, value in section.items():
        yield from ((name, *inner) for inner in _leaves(value)) if isinstance(value, dict) else [(name,)]


def _has(section: Any, key: Key) -> bool:
    return reduce(lambda data, name: data.get(name) if isinstance(data, dict) else None, key, section) is not None
