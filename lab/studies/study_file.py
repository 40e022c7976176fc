"""A study file, as people write it."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...neat.sections import Section
from ..config.messages import validated
from ..config.model import Config
from ..config.parse import Document, Key, dotted, read_document
from ..errors import InputError
from .plan import MAX_RUNS, FigureName

Text = Annotated[str, Field(max_length=2000)]


class Design(Section):
    """What is run on one task. What a task leaves out, it takes from the top of the file."""

    task: str | None = None
    """A preset, or a config file beside the study file."""
    seeds: Annotated[int, Field(ge=1, le=MAX_RUNS)] = 20
    """Runs for each arm."""
    set: dict[str, Any] = Field(default_factory=dict)
    """Settings for every run. Keys may be dotted or nested."""
    arms: dict[str, dict[str, Any] | None] = Field(default_factory=dict)
    """What is compared: a list of pruning strategies, or names with settings."""
    grid: dict[str, Any] = Field(default_factory=dict)
    """A list of values for any settings. Every combination is run."""
    control: str | None = None
    """The arm that the others are compared with; null for the first."""
    equivalence: Annotated[float, Field(gt=0, lt=1)] = 0.03
    """Arms are as fit when they differ by less than this share of the range of fitness."""
    note: Text = ""
    """A paragraph for the report."""
    captions: dict[FigureName, Text] = Field(default_factory=dict)
    """Text under the report's figures."""


class StudyFile(Design):
    title: Text | None = None
    """Of the report."""
    first_seed: Annotated[int, Field(ge=0, le=2**62)] = 1
    """All arms use this seed and those after it."""
    tasks: dict[str, Design] = Field(default_factory=dict)
    """Several tasks: a list of presets or files, or names that each have their own design."""


def read_study_file(path: Path) -> tuple[StudyFile, Document]:
    document = read_document(path, _as_typed)
    _normalize(document, ())
    tasks = document.data.get("tasks")
    for name in tasks or ():
        tasks[name] = tasks[name] or {}
        if isinstance(tasks[name], dict):
            _normalize(document, ("tasks", name))
    file = validated(StudyFile, document)
    if not (file.task or file.tasks):
        raise InputError(f"{path}: a study needs `task: NAME` or `tasks: [NAME, ...]`, each a preset or a config file")
    return file, document


def _as_typed(key: Key) -> bool:
    """Names, prose and paths keep their letters, and the keys of settings may have dots."""
    match tuple(name for name in key if name != "<<"):
        case ("tasks",) | ("tasks", int()):
            return True
        case ("tasks", _, *inner):
            return _as_typed(tuple(inner))
        case ("title" | "task" | "control" | "note" | "set" | "grid" | "arms",) | ("arms" | "captions", _):
            return True
        case ("arms", _, "task") | ("grid", "arena", int()):
            return True
    return False


def _normalize(document: Document, key: Key) -> None:
    """Drop empty keys, and turn a list of tasks or arms into a section with no settings for each."""
    section = document.part(key).data
    for name, value in list(section.items()):
        if name in Config.with_all_keys().model_fields and name != "seed":
            fix = "name it as `task:`" if name == "preset" else "put it under `set:`, or in an arm"
            raise InputError(f"{document.place_of((*key, name))}: {name} is a setting of a run; {fix}")
        if value is None:
            del section[name]
        elif name in ("tasks", "arms") and not isinstance(value, dict):
            section[name] = _named(document, (*key, name), value if isinstance(value, list) else [value])


def _named(document: Document, key: Key, names: list[Any]) -> dict[str, None]:
    section: dict[str, None] = {}
    for index, name in enumerate(names):
        place = document.place_of((*key, index))
        if not isinstance(name, str) or "," in name:
            raise InputError(f"{place}: {dotted(key)} is a list of names, [a, b], or a section of `name: settings`")
        if name in section:
            raise InputError(f"{place}: {name} is repeated in {dotted(key)}")
        section[name], document.places[*key, name] = None, place
    return section
