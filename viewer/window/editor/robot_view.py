"""The robot from above, with sensors that can be added, dragged round its rim, and stretched."""

import math
from functools import partial
from typing import Any

import numpy as np
import pygame
from pygame import FRect

from ....agents import Robot, Sensor
from ....agents.sensors import SENSOR_MODELS
from ....lab import InputError
from ...control.editing import Editing
from ...drawing.arena.robots import draw_robot
from ...drawing.arena.sensors import numbers_of, sensor_colour
from ...graphics import theme
from ...graphics.canvas import Canvas, Point, arc, toward
from ...model.editing.surgery import sensor_labels
from ...widgets.controls import Controls, Drag, HitArea

HINT = "Drag a sensor round the rim, or drag its reach. Click the rim to add one."
_AHEAD = math.pi / 2
"""The robot faces up, so that its left is the user's."""
_BODY, _HANDLE, _ANGLE_STEP = 0.2, 9, 5


class RobotView:
    """The body is drawn larger than to scale, so that there is room for the handles. Reaches are to scale."""

    def __init__(self, editing: Editing, controls: Controls) -> None:
        self.key = "robot"
        """Which side's robot is edited."""
        self.centre, self.rim = (0.0, 0.0), 1.0
        self._editing, self._controls = editing, controls
        self._selected, self._scale = 0, 1.0

    @property
    def robot(self) -> Robot:
        return self._editing.draft.robots[self.key]

    @property
    def selected(self) -> int:
        return min(self._selected, len(self.robot.sensors) - 1)

    def select(self, index: int) -> None:
        self._selected = index

    def add(self, kind: str) -> None:
        """Add a sensor in the widest gap between those that face forward. Its distances suit the robot's size."""
        fields, radius = SENSOR_MODELS[kind].model_fields if kind in SENSOR_MODELS else {}, self.robot.radius
        taken = sorted({-90, 90, *(angle for each in self.robot.sensors if abs(angle := _angle_of(each) or 0) < 90)})
        widest = int(np.diff(taken).argmax())
        angle = round((taken[widest] + taken[widest + 1]) / 2 / _ANGLE_STEP) * _ANGLE_STEP
        usual = {
            "angle": angle,
            "range": round(radius * (2.5 if kind == "wall_warning" else 10), 4),
            "near": round(5 * radius, 4),
        }
        self._append({"kind": kind} | {name: value for name, value in usual.items() if name in fields})

    def delete(self) -> None:
        if len(self.robot.sensors) == 1:
            raise InputError("A robot needs at least one sensor.")
        self._replace_all([each for at, each in enumerate(self._sensors) if at != self.selected])

    def mirror(self) -> None:
        sensor = self._sensors[self.selected]
        self._append(sensor | {"angle": -sensor.get("angle", 0)})

    @property
    def _sensors(self) -> list[dict[str, Any]]:
        return [each.model_dump(mode="json") for each in self.robot.sensors]

    def _append(self, sensor: dict[str, Any]) -> None:
        self._replace_all([*self._sensors, sensor])
        self._selected = len(self.robot.sensors) - 1

    def _replace_all(self, sensors: list[dict[str, Any]]) -> None:
        self._editing.change(self._editing.draft.with_value((self.key, "sensors"), sensors))

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        sensors, half = self.robot.sensors, min(rect.size) / 2 - 26
        self.centre, self.rim = rect.center, _BODY * half
        if not self._controls.active_drag:
            furthest = max(_reach_of(each)[1] for each in sensors) or self.robot.radius
            self._scale = (half - self.rim) / (1.15 * furthest)
        self._controls.hit_areas["rim"] = HitArea(rect, self._press_rim)
        with canvas.clipped(rect):
            self._draw_rulers(canvas, half)
            for at in sorted(range(len(sensors)), key=lambda at: at == self.selected):
                self._draw_reach(canvas, sensors[at], at == self.selected)
            draw_robot(canvas, self.centre, _AHEAD, self.rim - 4, theme.SIDES[self.key != "robot"])
            for at in sorted(range(len(sensors)), key=lambda at: at == self.selected):
                self._draw_handles(canvas, at)

    def _draw_rulers(self, canvas: Canvas, half: float) -> None:
        """Rings at round distances from the rim."""
        most = (half - self.rim) / self._scale
        power = 10.0 ** math.floor(math.log10(most / 2))
        step = next(power * each for each in (1, 2, 5, 10) if most / (power * each) < 5)
        for distance in np.arange(step, most, step).tolist():
            canvas.circle(self.centre, radius := self.rim + distance * self._scale, theme.RULE, 1)
            canvas.text(f"{distance:g} m", toward(self.centre, -_AHEAD, radius + 8), theme.MUTED, 11, align=0.5)
        for word, angle in (("ahead", 0), ("left", 1), ("right", -1)):
            canvas.text(word, toward(self.centre, _AHEAD * (1 + angle), half + 10), theme.MUTED, 12, align=0.5)

    def _mount(self, sensor: Sensor) -> tuple[Point, float]:
        angle = _AHEAD + math.radians(_angle_of(sensor) or 0)
        return toward(self.centre, angle, self.rim), angle

    def _draw_reach(self, canvas: Canvas, sensor: Sensor, selected: bool) -> None:
        (mount, angle), colour = self._mount(sensor), sensor_colour(sensor, *theme.SIDES)
        if _angle_of(sensor) is None:
            return
        reach, ink = (
            _reach_of(sensor)[1] * self._scale or 0.5 * self.rim,
            theme.mix(theme.PANEL, colour, 1 if selected else 0.45),
        )
        if half := math.radians(numbers_of(sensor).get("view", 0) / 2):
            fan = np.vstack([mount, arc(mount, reach, angle - half, angle + half, 48)])
            canvas.tint(fan, colour, 0.16 if selected else 0.05)
            canvas.ring(fan, ink)
        else:
            canvas.line(mount, toward(mount, angle, reach), ink, 2)

    def _draw_handles(self, canvas: Canvas, at: int) -> None:
        sensor, selected = self.robot.sensors[at], at == self.selected
        if _angle_of(sensor) is None:
            return
        (mount, angle), colour, (setting, reach) = (
            self._mount(sensor),
            sensor_colour(sensor, *theme.SIDES),
            _reach_of(sensor),
        )
        canvas.circle(mount, _HANDLE + (4 if selected else 2), theme.ACCENT if selected else theme.PANEL)
        canvas.circle(mount, _HANDLE, colour)
        canvas.text(str(at + 1), mount, theme.PANEL, 11, align=0.5, bold=True)
        tip = [sensor_labels(self.robot.sensors)[at], "Drag to move it. Right-click to remove it."]
        self._controls.hit_areas[f"sensor {at}"] = HitArea(_square(mount), partial(self._press_sensor, at), tip)
        if selected and setting:
            end = toward(mount, angle, reach * self._scale)
            canvas.circle(end, 7, colour, 2.5)
            canvas.text(f"{setting} {reach:g} m", toward(end, angle, 20), size=12, align=0.5 - 0.5 * math.cos(angle))
            self._controls.hit_areas["reach"] = HitArea(
                _square(end), lambda point, button: Drag(partial(self._stretch, setting))
            )

    def _angle_at(self, point: Point) -> float:
        angle = math.degrees(math.atan2(self.centre[1] - point[1], point[0] - self.centre[0]) - _AHEAD)
        return round(math.remainder(angle, 360) / _ANGLE_STEP) * _ANGLE_STEP

    def _press_rim(self, point: Point, button: int) -> None:
        """Add a copy of the selected sensor, or a range finder if that has no place on the rim."""
        if button == pygame.BUTTON_LEFT and abs(math.dist(point, self.centre) - self.rim) <= 1.5 * _HANDLE:
            on_rim = _angle_of(self.robot.sensors[self.selected]) is not None
            like = self._sensors[self.selected] if on_rim else {"kind": "range", "range": 10 * self.robot.radius}
            self._append(like | {"angle": self._angle_at(point)})

    def _press_sensor(self, at: int, point: Point, button: int) -> Drag | None:
        self._selected = at
        if button == pygame.BUTTON_RIGHT:
            return self.delete()
        return Drag(lambda point: self._editing.set((self.key, "sensors", at, "angle"), self._angle_at(point)))

    def _stretch(self, setting: str, point: Point) -> None:
        reach = max(math.dist(point, self.centre) - self.rim, 12) / self._scale
        self._editing.set((self.key, "sensors", self.selected, setting), float(f"{reach:.2g}"))


def _angle_of(sensor: Sensor) -> float | None:
    return numbers_of(sensor).get("angle")


def _reach_of(sensor: Sensor) -> tuple[str, float]:
    """The setting that says how far it senses, and its value."""
    numbers = numbers_of(sensor)
    return next(((name, numbers[name]) for name in ("range", "near") if name in numbers), ("", 0))


def _square(centre: Point) -> FRect:
    return FRect(centre, (0, 0)).inflate(2 * _HANDLE + 4, 2 * _HANDLE + 4)
