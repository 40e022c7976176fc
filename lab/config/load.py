"""From a preset's name or a file, and overrides, to a checked `Config`."""

from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, get_args

from ...arenas import Arena
from ...neat.plugins import Plugin, of_users
from ...neat.settings import Algorithm, classic_keys, without_classic_keys
from .. import catalogue
from ..errors import InputError, suggestion
from ..io.files import PathLike, as_name
from ..problems.settings import TERMS
from .arena_files import arena_layers, is_picture_or_maze, read_settings, with_paths_from
from .messages import validated
from .model import Change, Config
from .parse import Document, Key, dotted, find_named, read_document, read_override, split_key

Overrides = Iterable[str] | Mapping[str, Any]
"""`["fitness.trials=10"]`, as on the command line, or `{"fitness.trials": 10}`."""

TaskLike = PathLike | Config
"""A preset's name, a YAML file, or a config."""

_FIXED = ("preset", "seed", "problem", "changes", "custom_fitness", "ancestor", "rival_ancestor")


def load_config(task: TaskLike, overrides: Overrides | list[Document] = ()) -> Config:
    """Read and check the settings of a run, and return them as a `Config`.

    - `task` is a preset's name, the path of a YAML file, or a `Config`.
    - `overrides` replaces some of its settings. It is a dict, as in `{"fitness.trials": 10}`, or a list of texts as
      on the command line, as in `["fitness.trials=10"]`.

    Raises InputError if anything is wrong. The message gives the file, the line, the key and the cause.

    ```python
    config = lab.load_config("maze", {"population": 200})
    print(config.population, config.task.input_names)
    ```
    """
    layers = documents_of(overrides)
    if any("preset" in layer.data for layer in layers):
        raise InputError("a preset is chosen as the task, or by `preset:` in a config file, not by an override")
    document = _assembled(task, layers, None)
    if algorithm := _algorithm_asked_for(document.data):
        document = _assembled(task, layers, algorithm)
        if not classic_keys(document.data):
            document.data["algorithm"] = algorithm
    config = validated(Config, document)
    written = Document({"changes": [{"set": change.set} for change in config.changes]}, document.places)
    is_from_file = not isinstance(task, Config) and not any("changes" in layer.data for layer in layers)
    folder = Path(as_name(task, "task")).expanduser().parent if is_from_file else Path()
    listed = [
        (change.generation, [with_paths_from(_nested(written.part(("changes", at, "set"))), folder)])
        for at, change in enumerate(config.changes)
    ]
    return _with_changes(config.model_copy(update={"changes": ()}), listed)


def _assembled(task: TaskLike, overrides: list[Document], algorithm: Algorithm | None) -> Document:
    """The presets, the task's own file and the overrides, each over those before it.

    With an `algorithm`, the presets give the values that they have for it.
    """
    if isinstance(task, Config):
        document = Document(task.as_given())
        if (task.algorithm, algorithm) == ("auto", "classic"):
            document = _with_preset(document, Path(), algorithm)
        elif (task.algorithm, algorithm) == ("classic", "auto"):
            document = Document(without_classic_keys(document.data))
    else:
        path, document = _read_task(as_name(task, "task"))
        is_preset = path in catalogue.presets().values()
        document = _with_preset(Document({"preset": path.stem}) if is_preset else document, path.parent, algorithm)
    return reduce(lambda base, override: _layered(base, override, Path()), overrides, document)


def _algorithm_asked_for(data: dict[str, Any]) -> Algorithm | None:
    """By name, or else by a setting that only the classic algorithm has, from the start or in a later change."""
    if data.get("algorithm") is not None:
        return data["algorithm"] if data["algorithm"] in get_args(Algorithm) else None
    changes = data.get("changes")
    later = [each.get("set") for each in changes if isinstance(each, dict)] if isinstance(changes, list) else []
    settings = data, *(_nested(Document(each)).data for each in later if isinstance(each, dict))
    return "classic" if any(map(classic_keys, settings)) else None


def _nested(settings: Document) -> Document:
    """With each dotted key turned into sections."""
    layers = (settings.part((name,)).under(split_key(name)) for name in settings.data)
    return reduce(Document.updated, layers, Document({}, {(): settings.place_of(())}))


def with_change(config: Config, generation: int, overrides: Overrides) -> Config:
    """Record settings that apply from a generation on. Those that a population cannot take are refused."""
    earlier = tuple(change for change in config.changes if change.generation <= generation)
    layers = documents_of(overrides)
    added = [(generation, layers)] if layers else []
    changed = _with_changes(config.model_copy(update={"changes": earlier}), added)
    return changed.model_copy(update={"changes": changed.changes + config.changes[len(earlier) :]})


def as_of(config: Config, generation: int) -> Config:
    """The settings in force in a generation."""
    changes = [change for change in config.changes if change.generation <= generation]
    if not changes:
        return config
    document = Document(config.as_data())
    for change in changes:
        document = _layered(document, Document(change.set), Path())
    return validated(Config, document)


def plugins_of(config: Config) -> list[Plugin]:
    """The plug-ins that a run uses in any of its generations."""
    phases = [config, *(as_of(config, change.generation) for change in config.changes)]
    return list(dict.fromkeys(plugin for phase in phases for plugin in phase.used_plugins))


def _with_changes(config: Config, added: Iterable[tuple[int, list[Document]]]) -> Config:
    changes = list(config.changes)
    now = as_of(config, changes[-1].generation).model_copy(update={"changes": ()}) if changes else config
    for generation, layers in added:
        if changes and generation < changes[-1].generation:
            raise InputError(f"{layers[0].place_of(())}: changes must be listed in the order of their generations")
        now, difference = _changed(now, layers)
        # The length of a run changes nothing within it, so it is not a change to record.
        difference.pop("generations", None)
        if difference:
            changes.append(Change(generation=generation, set=difference))
    return config.model_copy(update={"changes": tuple(changes), "generations": now.generations})


def _changed(before: Config, layers: list[Document]) -> tuple[Config, dict[str, Any]]:
    """The new settings, and those of them that differ. They are checked together, since one may need another."""
    document = Document(before.as_data())
    for layer in layers:
        document = _layered(document, layer, Path())
    if document.data["algorithm"] not in (before.algorithm, None):
        raise _cannot_change(document, ("algorithm",))
    if before.algorithm == "auto" and (keys := classic_keys(document.data)):
        raise InputError(
            f"{document.place_of(split_key(keys[0]))}: only the classic algorithm has {keys[0]}, and this run uses "
            "auto; start a new run with that setting"
        )
    after = validated(Config, document)
    difference = _difference(before.as_data(), after.as_data())
    fixed: list[Key] = [(name,) for name in _FIXED if name in difference]
    if not fixed and (key := before.task.key_that_changes_network(after.task)):
        fixed.append(key)
    fixed += [("network", name) for name in ("recurrent", "output_activation") if name in difference.get("network", ())]
    if "objective" in difference.get("selection", ()):
        fixed.append(("selection", "objective"))
    if "behaviour" in difference.get("diversity", ()):
        fixed.append(("diversity", "behaviour"))
    if fixed:
        raise _cannot_change(document, fixed[0])
    return after, difference


def _cannot_change(document: Document, key: Key) -> InputError:
    return InputError(f"{document.place_of(key)}: {dotted(key)} cannot change during a run; start a new run")


def _difference(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _difference(before[name], value) if isinstance(value, dict) and before.get(name) else value
        for name, value in after.items()
        if before.get(name) != value
    }


def documents_of(overrides: Overrides | list[Document]) -> list[Document]:
    items: list[Any] = [overrides]
    if isinstance(overrides, Iterable) and not isinstance(overrides, str):
        items = list(overrides)
    for item in items:
        if not isinstance(item, str | Document):
            raise InputError(f"overrides must be a dict of settings or a list of KEY=VALUE texts, not {item!r:.40}")
    if isinstance(overrides, Mapping):
        return [Document(value, {(): f"in {key!r}"}).under(split_key(key)) for key, value in overrides.items()]
    return [item if isinstance(item, Document) else read_override(item) for item in items]


def _read_task(name: str) -> tuple[Path, Document]:
    as_arena = f"{name} is an arena; play in it with `neatarena evolve light-seeking arena={name}`"
    if name.lower() in catalogue.arenas() and not Path(name).exists():
        raise InputError(as_arena)
    if of_users("problem", name) and name not in catalogue.presets() and not Path(name).exists():
        raise InputError(f"{name} is a problem, not a task; write `problem: {name}` in a YAML file, and give that file")
    path = find_named(name, catalogue.presets(), "preset or file", Path())
    if path.is_dir():
        raise InputError(f"{name} is a folder, not a task; to continue a run, use `neatarena resume`")
    if is_picture_or_maze(path):
        raise InputError(as_arena)
    document = read_settings(path)
    if "genome" in document.data:
        raise InputError(f"{name} is a champion, not a task; start from it with `neatarena evolve TASK --from {name}`")
    if document.data.keys() & {"task", "tasks", "arms"}:
        raise InputError(f"{name} is a study, not a task; run it with `neatarena study {name}`")
    if document.data and document.data.keys() <= Arena.model_fields.keys():
        raise InputError(as_arena)
    return path, document


def _with_preset(document: Document, folder: Path, algorithm: Algorithm | None) -> Document:
    name = document.data.get("preset")
    if name is None:
        return _layered(Document(), document, folder)
    name, presets = str(name).lower(), catalogue.presets()
    if name not in presets:
        raise InputError(f"{document.place_of(('preset',))}: no preset is named {name!r}; {suggestion(name, presets)}")
    document.data["preset"] = name
    base = _with_preset(read_settings(presets[name]), folder, algorithm)
    if algorithm == "auto":
        base = Document(without_classic_keys(base.data))
    elif algorithm == "classic" and name in catalogue.classic_settings():
        base = base.updated(Document(read_document(catalogue.classic_settings()[name]).data))
    return _layered(base, document, folder)


def _layered(base: Document, layer: Document, folder: Path) -> Document:
    implied = (each for name in ("fitness", "rival_fitness") for each in _implied_fitness(name, base, layer))
    return reduce(Document.updated, (layer, *arena_layers(base, layer, folder), *implied), base)


def _implied_fitness(section: str, base: Document, layer: Document) -> list[Document]:
    """A layer's measure replaces the terms beneath it, and its terms replace the measure."""
    match base.data.get(section), layer.data.get(section):
        case {"terms": dict(beneath)}, {"measure": measure} as fitness if measure != TERMS:
            own = fitness.get("terms")
            dropped = {name: 0 for name in beneath if not (isinstance(own, dict) and name in own)}
            return [Document({section: {"terms": dropped}})] if dropped else []
        case _, {"terms": dict(terms)} as fitness if terms and "measure" not in fitness:
            return [Document({section: {"measure": TERMS}})]
    return []
