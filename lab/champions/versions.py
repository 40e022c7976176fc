"""Writing a champion in version 1 of its format where that is enough, so that older releases can still open it."""

from typing import Any

from ..problems.base import Problem

_KEYS_OF_VERSION_1 = {
    "task": "problem fitness arena robot rules",
    "fitness": "measure trials draw light_bonus target yardstick",
    "arena": "size walls wall_thickness lights starts",
    "lights": "count margin mirrored positions",
    "starts": "margin poses mirrored",
    "robot": "radius speed turn drive sensors",
    "rules": "tick max_ticks reach energy on_stall on_contact",
    "energy": "start per_tick per_move per_light",
}
_SENSORS_OF_VERSION_1 = {
    **dict.fromkeys(("light", "robot"), "kind angle view gain near noise"),
    **dict.fromkeys(("wall_warning", "range"), "kind angle range"),
    **dict.fromkeys(("energy", "low_energy", "energy_lead"), "kind scale"),
}
_CHOICES_OF_VERSION_1 = {
    "problem": "solo contest xor",
    "measure": "survival lights share wins squared_error rmse",
    "yardstick": "braitenberg forager hunter",
    "drive": "wheels steering",
    "on_stall": "out bump",
    "on_contact": "block fight",
}


def task_data(task: Problem) -> dict[str, Any]:
    """Its settings, without those that version 1 lacks and that have their defaults."""
    whole = task.model_dump(mode="json")
    trimmed = _trimmed("task", whole, task.model_dump(mode="json", exclude_defaults=True))
    # The defaults of a user's own problem may change, so all of its keys are kept.
    return trimmed if task.scenario else whole | {"fitness": trimmed["fitness"]}


def fits_version_1(name: str, value: Any) -> bool:
    """Whether version 1 has every key and every choice within this setting."""
    if isinstance(value, dict):
        return all(key in _keys_in(name, value) and fits_version_1(key, each) for key, each in value.items())
    if isinstance(value, list):
        return all(fits_version_1(name, each) for each in value)
    return name not in _CHOICES_OF_VERSION_1 or value in _CHOICES_OF_VERSION_1[name].split()


def _keys_in(name: str, section: dict[str, Any]) -> list[str]:
    keys = _SENSORS_OF_VERSION_1.get(section["kind"]) if name == "sensors" else _KEYS_OF_VERSION_1.get(name)
    return (keys or "").split()


def _trimmed(name: str, whole: Any, changed: Any) -> Any:
    """`changed` is the same setting without its defaults, or None if it has nothing else."""
    if isinstance(whole, list):
        return [_trimmed(name, each, changed and changed[at]) for at, each in enumerate(whole)]
    if not isinstance(whole, dict) or not (old_keys := _keys_in(name, whole)):
        return whole
    changed = changed or {}
    return {key: _trimmed(key, each, changed.get(key)) for key, each in whole.items() if key in (*old_keys, *changed)}
