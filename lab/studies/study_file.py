"""A study file, as people write it."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...neat.sections import Section
from ..config.messages import validated
from ..config.model import Config
from ..config.parse import Document, Key, dotted, read_document
from ..errors import InputError
from .plan import MAX_RETESTS, MAX_RUNS, FigureName

Text = Annotated[str, Field(max_length=2000)]


class Design(Section):
    """What is run on one task. A key that a task leaves out takes its value from the top of the study file."""

    task: str | None = None
    """What is evolved: a preset's name, or the path of a config file, starting from the study file's folder."""
    seeds: Annotated[int, Field(ge=1, le=MAX_RUNS)] = 20
    """How many runs each arm has. Each run has another seed, and more runs can show smaller differences."""
    set: dict[str, Any] = Field(default_factory=dict)
    """Settings that every run has, on top of those of its task, as in `{population: 50, mutation.add_node: 0.1}`."""
    arms: dict[str, dict[str, Any] | None] = Field(default_factory=dict)
    """The alternatives that are compared, each of which is called an arm. Give a list of pruning strategies, as in
    `[none, random]`, or a name and settings for each, as in `{small: {population: 50}, large: {population: 200}}`.
    """
    grid: dict[str, Any] = Field(default_factory=dict)
    """Settings that each have a list of values to try, as in `{population: [50, 200]}`. Every combination is run. If
    there are arms, they are compared within each combination. If not, the combinations are compared with each other.
    """
    retests: Annotated[dict[str, dict[str, Any]], Field(max_length=MAX_RETESTS)] = Field(default_factory=dict)
    """Changed tasks on which every champion is scored too, to see how well it holds up. Give a name and settings for
    each, as in `{a larger room: {arena.size: [10, 10]}, noise: {sensor_noise: 0.3}}`. The extra key `sensor_noise`
    gives every sensor at least that much `noise`.
    """
    control: str | None = None
    """The name of the arm that the others are compared with. With null, it is the first arm."""
    equivalence: Annotated[float, Field(gt=0, lt=1)] = 0.03
    """The largest difference in fitness that is too small to matter, as a share of the range of fitness. If fitness
    runs from 0 to 10, then at 0.03 the report calls two arms "as fit" when the runs show that their means are within
    0.3. Where fitness has no known range, the range runs from the mean fitness of the control's first generation to
    that of the control's champions.
    """
    note: Text = ""
    """A paragraph of your own, which the report shows above this task's results."""
    captions: dict[FigureName, Text] = Field(default_factory=dict)
    """Text of your own for the report's figures, under the keys `curves`, `arena` and `champions`."""


class StudyFile(Design):
    """A study: many runs that compare settings over several seeds."""

    title: Text | None = None
    """The title of the report. With null, it is the name of the study file."""
    first_seed: Annotated[int, Field(ge=0, le=2**62)] = 1
    """The seed of each arm's first run. Later runs count up from it, so all arms use the same seeds."""
    tasks: dict[str, Design] = Field(default_factory=dict)
    """Several tasks to run the study on, in place of `task`. Give a list of presets or config files, or a section for
    each task with its own `task`, `seeds`, `set`, `arms` and so on.
    """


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
        case ("title" | "task" | "control" | "note" | "set" | "grid" | "arms" | "retests",):
            return True
        case ("arms" | "retests" | "captions", _):
            return True
        case ("arms", _, "task") | ("grid", "arena" | "env", int()):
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
            raise InputError(f"{place}: {dotted(key)} is a list of names, as in [a, b], or lines of `name: settings`")
        if name in section:
            raise InputError(f"{place}: {name} is repeated in {dotted(key)}")
        section[name], document.places[*key, name] = None, place
    return section
