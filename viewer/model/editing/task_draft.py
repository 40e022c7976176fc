"""A task while the user is editing it. It need not make sense as a whole until it is evolved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import yaml

from ....agents import Robot, Sensor
from ....arenas import Arena
from ....lab import Champion, Config, InputError, load_config
from ....lab.config.messages import Model, validated
from ....lab.config.parse import Document, Key, read_document
from ....lab.config.write import config_text
from ....lab.problems.settings import TERMS
from ....lab.runs.setup import first_config
from ....neat.genetics.genome_data import GenomeData
from ....neat.settings import without_classic_keys
from .wiring import for_inputs

_BLANK = {
    "generations": 60,
    "fitness": {"measure": "share", "trials": 8},
    "champion": {"validation_trials": 48, "final_trials": 200},
    "robot.turn": 3,
    "rules": {"max_ticks": 400, "on_stall": "bump", "energy": {"per_tick": 0}},
}
"""How a new world differs from `light-seeking`: a robot has the time to explore it, and may bump into walls."""


@dataclass(frozen=True, eq=False)
class TaskDraft:
    data: dict[str, Any]
    """All the settings, as in a config file. Drafts share its parts, so never change it."""
    trial: int = 0
    """The trial on show. In a task with several arenas, this also chooses the one that is edited."""

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(config.as_given() | {"preset": None, "ancestor": None, "changes": []})

    @classmethod
    def blank(cls) -> Self:
        return cls.of(load_config("light-seeking", _BLANK))

    @classmethod
    def read(cls, path: Path) -> Self:
        """A config, or an arena's file, which gets the robot and the rules of a blank world."""
        data = read_document(path).data
        if data.keys() <= Arena.model_fields.keys():
            return cls.of(load_config(load_config("light-seeking", _BLANK), {"arena": str(path)}))
        try:
            return cls.of(load_config(path))
        except InputError:
            if not cls.blank().data.keys() <= data.keys():
                raise
            return cls(data).with_value(("preset",), None)  # the editor saved it unfinished

    @property
    def has_arena(self) -> bool:
        return "arena" in self.data

    @cached_property
    def layouts(self) -> tuple[Arena, ...]:
        return _checked(Arena, self.data["arena"]).layouts

    @property
    def arena(self) -> Arena:
        return self.layouts[self.trial % len(self.layouts)]

    @cached_property
    def arena_data(self) -> dict[str, Any]:
        """Every setting of the arena on show, also those that it takes from the others or from the defaults."""
        return {name: _plain(getattr(self.arena, name)) for name in Arena.model_fields}

    @cached_property
    def robots(self) -> dict[str, Robot]:
        """By key: `robot`, and `rival_robot` if the second side has a robot of its own."""
        keys = [key for key in ("robot", "rival_robot") if self.data.get(key) is not None]
        return {key: _checked(Robot, self.data["robot"] | self.data[key]) for key in keys}

    def get(self, key: Key) -> Any:
        value: Any = self.data | {"arena": self.arena_data} if key[0] == "arena" else self.data
        for part in key:
            value = value[part]
        return value

    def with_value(self, key: Key, value: Any) -> Self:
        """Set one setting. Raises InputError if that would leave an arena or a robot that cannot even be drawn."""
        section = str(key[0])
        if section == "arena":
            key, value = self._arena_key(key[1]), _with(self.arena_data[str(key[1])], key[2:], value)
        elif section in self.robots and len(key) > 2:
            key, value = key[:2], _with(_plain(getattr(self.robots[section], str(key[1]))), key[2:], value)
        data = _with(self.data, key, value)
        if key == ("algorithm",) and value != "classic":
            data = without_classic_keys(data)
        if key[1:2] == ("terms",):
            data = data | {section: _with_matching_measure(data[section])}
        draft = replace(self, data=data)
        if draft.has_arena:
            _ = draft.layouts, draft.robots
        return draft

    def appended(self, key: Key, value: Any) -> Self:
        return self.with_value(key, [*(self.get(key) or ()), value])

    def without(self, key: Key) -> Self:
        """Remove an entry from a list."""
        return self.with_value(key[:-1], [each for at, each in enumerate(self.get(key[:-1])) if at != key[-1]])

    def with_only(self, arena: Arena) -> Self:
        return replace(self, data=self.data | {"arena": _plain(arena)}, trial=0)

    def _arena_key(self, name: str | int) -> Key:
        if self.data["arena"].get("variants"):
            return "arena", "variants", self.trial % len(self.layouts), name
        return "arena", name

    def nearest_config(self) -> Config:
        """Its config, or if its parts do not fit together yet, that of a blank world."""
        try:
            return _checked(Config, self.data)
        except InputError:
            return _checked(Config, self.blank().data)

    def config(self) -> Config:
        """Raises InputError, with the cause, if the settings do not fit together or could not be evolved."""
        config = _checked(Config, self.data)
        first_config(config, 0, None, None, None)
        return config

    def text(self) -> str:
        """The whole task as a config file. One that does not fit together yet is written without comments."""
        try:
            return config_text(_checked(Config, self.data))
        except InputError:
            return yaml.safe_dump(self.data, default_flow_style=None, sort_keys=False)


def fitted(champion: Champion, config: Config) -> Champion:
    """A champion as the ancestor for a config. Links follow their sensors, and a new sensor starts with none."""
    old, new = champion.task.scenario, config.task.scenario
    if not (old and new):
        return champion
    if champion.task.output_names != config.task.output_names:
        raise InputError("the brain on show has other outputs than this robot's drive; evolve afresh instead")
    genome = for_inputs(champion.genome, _old_places(old.robot.sensors, new.robot.sensors))
    return champion.model_copy(update={"task": config.task, "network": GenomeData.of(genome)})


def _checked(model: type[Model], data: dict[str, Any]) -> Model:
    """An error names the setting, but no file."""
    return validated(model, Document(data, {(): ""}))


def _old_places(old: Sequence[Sensor], new: Sequence[Sensor]) -> list[int | None]:
    """For each new sensor, the old one that it was: the same one, or else one of its kind that has been changed."""
    places: list[int | None] = [None] * len(new)
    for matches in (lambda a, b: a == b, lambda a, b: a.kind == b.kind):
        for at, sensor in enumerate(new):
            if places[at] is None:
                places[at] = next((i for i, each in enumerate(old) if i not in places and matches(each, sensor)), None)
    return places


def _with(whole: Any, key: Key, value: Any) -> Any:
    """A copy of nested lists and dicts, with one value replaced."""
    if not key:
        return value
    if isinstance(first := key[0], int):
        return [*whole[:first], _with(whole[first], key[1:], value), *whole[first + 1 :]]
    return (whole or {}) | {first: _with((whole or {}).get(first), key[1:], value)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else value


def _with_matching_measure(fitness: dict[str, Any]) -> dict[str, Any]:
    """With its last term gone, a fitness goes back to its problem's default measure."""
    terms = {name: weight for name, weight in fitness["terms"].items() if weight}
    kept = {name: value for name, value in fitness.items() if terms or (name, value) != ("measure", TERMS)}
    return kept | {"terms": terms}
