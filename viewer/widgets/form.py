"""A form with a row for each setting of a model. Its names, limits, choices and tooltips all come from that model."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError
from pygame import FRect

from ..graphics import theme
from ..graphics.canvas import Canvas
from .action import Action
from .controls import Controls, HitArea

Key = tuple[str | int, ...]
"""The path to a setting, such as ("rules", "energy", "start")."""
ROW = 30
_CONTROL_WIDTH = 156
_MOST_NUMBERS = 4


class Setting(NamedTuple):
    """What a field's JSON schema says about the control that it needs."""

    adapter: TypeAdapter[Any]
    about: str
    schema: dict[str, Any]
    optional: bool
    choices: list[Any]

    @property
    def is_number(self) -> bool:
        return self.schema.get("type") in ("number", "integer")

    @property
    def is_editable(self) -> bool:
        """Long lists, such as the walls, are edited in the picture instead."""
        parts = self.schema.get("prefixItems", ())
        is_short = 0 < len(parts) <= _MOST_NUMBERS and all(part.get("type") in ("number", "integer") for part in parts)
        return bool(self.choices) or self.is_number or is_short

    def checked(self, name: str, value: Any) -> Any:
        """The value as plain data. Raises ValueError with the model's own reason if it is not allowed."""
        try:
            return self.adapter.dump_python(self.adapter.validate_python(value), mode="json")
        except ValidationError as error:
            reason = error.errors()[0]["msg"].replace("Input should", "it should").partition(", unable")[0]
            count = len(self.schema.get("prefixItems", ()))
            wrong_count = error.errors()[0]["type"] in ("missing", "too_long")
            raise ValueError(f"{name}: {f'give {count} numbers' if wrong_count else reason}") from None

    def parsed(self, text: str) -> Any:
        text = text.strip().replace("−", "-")
        if self.optional and text.lower() in ("", "none", "null"):
            return None
        if self.is_number:
            return text.replace(",", "" if self.schema["type"] == "integer" else ".")
        return re.split(r"[\s,;x×]+", text.strip("[]()"))

    def stepped(self, value: float | None, direction: int) -> float:
        """The next round number up or down, within the limits."""
        schema, size = self.schema, abs(value or 0) - 1e-9 * (direction * (value or 0) < 0)
        step = 10.0 ** math.floor(math.log10(size)) / 2 if size > 0 else 0.1 if schema.get("maximum") == 1 else 1
        step = (
            5 if schema.get("maximum") in (180, 360) else max(round(step), 1) if schema["type"] == "integer" else step
        )
        steps = round((value or 0) / step, 6)
        moved = round((math.floor(steps) + 1 if direction > 0 else math.ceil(steps) - 1) * step, 9)
        return min(max(moved, schema.get("minimum", -math.inf)), schema.get("maximum", math.inf))


@cache
def setting_of(model: type[BaseModel], name: str) -> Setting:
    field = model.model_fields[name]
    adapter: TypeAdapter[Any] = TypeAdapter(field.rebuild_annotation())
    schema = adapter.json_schema(mode="serialization")
    if callable(field.json_schema_extra):
        field.json_schema_extra(schema)
    options = schema.get("anyOf", [schema])
    main, optional = options[0], any(each.get("type") == "null" for each in options)
    choices = [True, False] if main.get("type") == "boolean" else main.get("enum", [])
    about = " ".join((field.description or "").replace("`", "").split())
    return Setting(adapter, about, main, optional, [*choices, None] if choices and optional else choices)


class Form:
    """Draws rows downwards from `y`. `change` is called with a setting's key and its new, checked value."""

    def __init__(
        self, canvas: Canvas, controls: Controls, rect: FRect, y: float, change: Callable[[Key, Any], object]
    ) -> None:
        self.canvas, self.controls, self.y = canvas, controls, y
        self._rect, self._change = rect, change

    def next_row(self, height: float = ROW) -> FRect:
        self.y += height
        return FRect(self._rect.left, self.y - height + 2, self._rect.width, height - 4)

    def heading(self, text: str) -> None:
        row = self.next_row(ROW + 4)
        self.canvas.text(text, (row.left, row.centery + 3), theme.ACCENT, 14, bold=True, widest=row.width)

    def note(self, text: str, colour: theme.Colour | None = None) -> None:
        self.y = (
            self.canvas.paragraph(text, FRect(self._rect.left, self.y + 2, self._rect.width, 400), colour=colour) + 6
        )

    def buttons(self, *actions: Action) -> None:
        row = self.next_row(ROW + 4)
        width = (row.width + 6) / len(actions)
        for place, action in enumerate(actions):
            self.controls.button(
                self.canvas, FRect(row.left + place * width, row.top, width - 6, row.height), action, action.name
            )

    def section(
        self,
        key: Key,
        section: BaseModel,
        given: Mapping[str, Any] | None = None,
        *,
        only: Sequence[str] = (),
        without: Collection[str] = (),
    ) -> None:
        """A row for each setting of `section`, and then its subsections. Values in `given` replace its own."""
        model, given = type(section), given or {}
        names = [name for name in only or model.model_fields if name not in without]
        inner = [name for name in names if isinstance(getattr(section, name), BaseModel)]
        for name in names:
            if name not in inner and (setting := setting_of(model, name)).is_editable:
                self.row((*key, name), setting, given.get(name, getattr(section, name)))
        for name in inner:
            self.heading(_label(name).capitalize())
            self.section((*key, name), getattr(section, name), given.get(name), without=without)

    def row(self, key: Key, setting: Setting, value: Any, explain: Callable[[str], str] = lambda choice: "") -> None:
        """One setting. Its control is named by the dotted key, and `explain` gives a tooltip for each choice."""
        row, name, label = self.next_row(), ".".join(map(str, key)), _label(str(key[-1]))
        if not row.colliderect(self._rect):
            return
        canvas, controls, tip = self.canvas, self.controls, [label, setting.about]
        box = FRect(row.right - _CONTROL_WIDTH, row.top, _CONTROL_WIDTH, row.height)
        canvas.text(label, row.midleft, widest=box.left - row.left - 6)
        controls.hit_areas[f"about {name}"] = HitArea(FRect(row.topleft, (box.left - row.left, row.height)), tip=tip)

        def change(new: Any) -> None:
            self._change(key, setting.checked(label, new))

        if setting.choices == [True, False]:
            icon = "check_box" if value else "check_box_outline_blank"
            controls.button(canvas, box, Action(name, "", partial(change, not value), icon), _shown(value))
        elif setting.choices:
            menu = [
                Action(_shown(each), "", partial(change, each), active=each == value, about=explain(each))
                for each in setting.choices
            ]
            controls.button(canvas, box, Action(name, "", lambda: None, choices=menu), _shown(value))
        else:
            if setting.is_number:
                for x, icon, word, way in ((box.left, "remove", "Lower", -1), (box.right - 26, "add", "Raise", 1)):
                    step = Action(f"{word} {name}", "", partial(change, setting.stepped(value, way)), icon)
                    controls.button(canvas, FRect(x, box.top, 26, box.height), step)
                    controls.hit_areas[step.name] = controls.hit_areas[step.name]._replace(tip=())
                box = box.inflate(-56, 0)
            controls.field(canvas, box, name, _shown(value), lambda text: change(setting.parsed(text)))


def _label(name: str) -> str:
    return name.replace("_", " ")


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
