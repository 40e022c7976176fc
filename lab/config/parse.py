"""YAML as people write it, read into plain data that remembers the line of every key.

Every value stays text until a settings model types it, so `1e-3`, `010` and `"5"` mean what they say.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError, NotFound, suggestion
from ..io.files import read_bytes
from .invisibles import as_seen, trimmed, with_plain_layout

MAX_BYTES = 2_000_000
MAX_DEPTH = 16
MAX_VALUES = 50_000
MAX_CHARACTERS = 2_500_000

Key = tuple[str | int, ...]

_NULLS = ("", "~", "null")
_AS_TYPED = ("arena", "map", "variants", "test_variants", "preset", "env")
"""Keys whose values may be paths or the ids of environments. All other names are read in lower case."""
_SYNTAX_HINTS = {
    "start any token|tab": "indent with spaces, not tabs, and quote text that starts with a symbol",
    "mapping values|simple key": "here or above, a key lacks its colon or a plain space after it, or is misaligned",
    "document start": "a config is YAML, so write `section:` and not `[section]`; see the manual's page on neat-python",
}


@dataclass
class Document:
    data: Any = field(default_factory=dict)
    places: dict[Key, str] = field(default_factory=dict)
    """Where each key was written, as `file:line`."""

    def place_of(self, key: Key) -> str:
        """The place of a key, or else of the nearest section around it."""
        while key and key not in self.places:
            key = key[:-1]
        return self.places.get(key, "settings")

    def part(self, key: Key) -> "Document":
        """The value of a key, as a document of its own."""
        data = self.data
        for name in key:
            data = data[name]
        places = {inner: self.places[key + inner] for inner in _keys_in(data) if key + inner in self.places}
        return Document(data, places | {(): self.place_of(key)})

    def under(self, key: Key) -> "Document":
        """This document as the value of a key in an otherwise empty one."""
        data = self.data
        for name in reversed(key):
            data = {name: data}
        places = {key[:end]: self.place_of(()) for end in range(1, len(key))}
        return Document(data, places | {key + inner: place for inner, place in self.places.items()})

    def updated(self, other: "Document") -> "Document":
        """Sections are merged, and lists replaced, unless single items are named by number."""
        places = self.places | other.places
        return Document(_merged(self.data, other.data, (), other), places)


def _keys_in(data: Any) -> Iterator[Key]:
    if not isinstance(data, dict | list):
        return
    for name, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield (name,)
        yield from ((name, *inner) for inner in _keys_in(value))


def _merged(old: Any, new: Any, key: Key, source: Document) -> Any:
    if new is None and isinstance(old, dict) and key not in (("ancestor",), ("rival_ancestor",)):
        return old  # a section whose lines were all commented out
    if not isinstance(new, dict):
        return new
    if isinstance(old, list):
        items = list(old)
        for name, value in new.items():
            if not isinstance(name, int) or name >= len(old):
                raise InputError(
                    f"{source.place_of((*key, name))}: {dotted(key)} is a list; "
                    f"give all of it, or an item by its number (it has {len(old)}, counted from 0)"
                )
            items[name] = _merged(old[name], value, (*key, name), source)
        return items
    old = old if isinstance(old, dict) else {}
    return old | {name: _merged(old.get(name), value, (*key, name), source) for name, value in new.items()}


def dotted(key: Key) -> str:
    return ".".join(map(str, key))


def split_key(text: str) -> Key:
    parts = as_seen(text).strip().lower().replace("-", "_").split(".")
    return tuple(int(part) if re.fullmatch("[0-9]{1,6}", part) else part for part in parts)


def read_document(path: Path, as_typed: Callable[[Key], bool] | None = None) -> Document:
    """Read a file of settings.

    Where `as_typed` holds for a key, its text, or the keys of its section, stay exactly as they were typed.
    """
    content = read_bytes(path, MAX_BYTES)
    try:
        text = content.decode(json.detect_encoding(content))  # YAML has the same encodings as JSON
    except UnicodeDecodeError:
        raise InputError(f"{path} is not text in UTF-8 or UTF-16") from None
    document = _Reader(str(path), numbered=True, as_typed=as_typed).read(text, ())
    if document.data is None:
        raise InputError(f"{path} holds no settings")
    if not isinstance(document.data, dict):
        raise InputError(f"{path}:1: expected settings as lines of `key: value`")
    return document


def read_override(text: str) -> Document:
    """Read `KEY=VALUE` from a command line."""
    name, equals, value = text.partition("=")
    if not (equals and name.strip() and value.strip()):
        raise InputError(f"{text!r} is not KEY=VALUE, as in population=200")
    key = split_key(name)
    if len(key) > MAX_DEPTH:
        raise InputError(f"{name[:40]}: nested deeper than the limit of {MAX_DEPTH}")
    return _Reader(f"in {text[:60]!r}", numbered=False).read(value, key).under(key)


def find_named(name: str, known: dict[str, Path], kind: str, folder: Path, others: Iterable[str] = ()) -> Path:
    """A built-in file by its name in any letter case, or else a user's file by its path."""
    if name.lower() in known:
        return known[name.lower()]
    path = path_from(folder, name)
    if os.path.lexists(path):
        return path
    if path.suffix or len(Path(name).parts) > 1:
        raise InputError(f"{path} does not exist")
    raise NotFound(f"no {kind} is named {name!r}; {suggestion(name.lower(), [*known, *others])}")


def path_from(folder: Path, name: str) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111, since pathlib's raises for an unknown user


def _is_change(key: Key) -> bool:
    """Whether this is the `set` of one of a config's `changes`."""
    return len(key) >= 3 and key[-3] == "changes" and key[-1] == "set"


class _Reader:
    def __init__(self, source: str, numbered: bool, as_typed: Callable[[Key], bool] | None = None) -> None:
        self._as_typed = as_typed or (lambda key: False)
        self._source, self._numbered = source, numbered
        self._places: dict[Key, str] = {}
        self._values = self._characters = 0
        self._outer: Key = ()

    def read(self, text: str, outer: Key) -> Document:
        content = with_plain_layout(text)
        self._outer, self._places[()] = outer, self._source
        try:
            self._check_depth(content)
            root = yaml.compose(content, yaml.CBaseLoader)
        except yaml.MarkedYAMLError as error:
            problem = " ".join(filter(None, (error.problem, error.context)))
            # An unfinished key, bracket or quote is noticed only on a later line than its own.
            mark = error.context_mark if re.search("simple key|flow|quoted", problem) else error.problem_mark
            hint = next((f" ({hint})" for sign, hint in _SYNTAX_HINTS.items() if re.search(sign, problem)), "")
            raise InputError(f"{self._place(mark)}: {problem}{hint}") from None
        except yaml.YAMLError:
            raise InputError(f"{self._source} is not text in UTF-8 or UTF-16") from None
        return Document(None if root is None else self._plain(root, ()), self._places)

    def _check_depth(self, content: str) -> None:
        """Before composing, which recurses in C."""
        depth = 0
        for event in yaml.parse(content, yaml.CBaseLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > MAX_DEPTH:
                raise InputError(f"{self._place(event.start_mark)}: nested deeper than the limit of {MAX_DEPTH}")

    def _place(self, mark: Any) -> str:
        return f"{self._source}:{mark.line + 1}" if self._numbered and mark else self._source

    def _plain(self, node: yaml.Node, key: Key) -> Any:
        self._values += 1
        self._characters += len(dotted(key[-1:]))
        if isinstance(node, yaml.ScalarNode):
            self._characters += len(node.value)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS or len(key) > MAX_DEPTH:
            raise InputError(
                f"{self._place(node.start_mark)}: with its YAML aliases (*name) written out, this is past the limit of "
                f"{MAX_VALUES:,} values, {MAX_CHARACTERS:,} characters or {MAX_DEPTH} levels"
            )
        if isinstance(node, yaml.MappingNode):
            return self._section(node, key)
        if isinstance(node, yaml.SequenceNode):
            self._places |= {(*key, index): self._place(item.start_mark) for index, item in enumerate(node.value)}
            return [self._plain(item, (*key, index)) for index, item in enumerate(node.value)]
        text = trimmed(node.value)
        if not getattr(node, "style", None) and text.lower() in _NULLS:
            return None
        names = [name for name in self._outer + key if isinstance(name, str)]
        is_path = any(name.lower().rpartition(".")[2] in _AS_TYPED for name in names[-1:])
        return text if is_path or self._as_typed(key) else text.lower()

    def _section(self, node: yaml.MappingNode, key: Key) -> dict[str | int, Any]:
        section: dict[str | int, Any] = {}
        inherited: dict[str | int, Any] = {}
        for name_node, value in node.value:
            place = self._place(name_node.start_mark)
            if not isinstance(name_node, yaml.ScalarNode):
                raise InputError(f"{place}: a key must be a plain name")
            if name_node.value == "<<" and isinstance(value, yaml.MappingNode):
                inherited |= self._plain(value, (*key, "<<"))
                continue
            may_be_dotted = self._as_typed(key) or _is_change(self._outer + key)
            name, *inner = (trimmed(name_node.value),) if may_be_dotted else split_key(name_node.value)
            if inner:
                raise InputError(
                    f"{place}: write {name_node.value} as a section, `{name}:`, with {inner[0]} indented under it"
                )
            if name in section:
                raise InputError(
                    f"{place}: {dotted((*key, name))} is repeated; it is also at {self._places[*key, name]}"
                )
            self._places[*key, name] = place
            section[name] = self._plain(value, (*key, name))
        return inherited | section
