"""The first screen: choose a task to evolve, a champion to watch, or a recent run."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from pygame import FRect

from ...lab import Problem
from ..drawing import theme
from ..drawing.arena import ArenaPanel, draw_ground
from ..drawing.camera import Camera
from ..drawing.canvas import Canvas
from ..drawing.look import Look
from ..model import shelf
from ..model.jobs import Jobs
from ..model.playhead import TICKS_A_SECOND, easy_speed
from ..model.show import Show
from .action import Action
from .controls import Controls, Spot

_COLUMNS, _GAP, _MARGIN = 3, 10, 20
_RECENT_WIDTH, _RECENT_HEIGHT = 224, 52
_MOVES = ("←", "to the left", -1), ("→", "to the right", 1), ("↑", "above", -_COLUMNS), ("↓", "below", _COLUMNS)


class Gallery:
    """`evolve` takes a preset's name, and `open_any` a champion's name or a path."""

    def __init__(
        self, jobs: Jobs, controls: Controls, evolve: Callable[[str], None], open_any: Callable[[str | Path], None]
    ) -> None:
        self._controls, self._evolve, self._open = controls, evolve, open_any
        self.exhibits, self.chosen = shelf.exhibits(), 0
        self.recents: list[shelf.Recent] = []
        self._tasks: dict[str, Problem] = {}
        self._previews: dict[str, Show] = {}
        self._arenas = {exhibit.name: ArenaPanel() for exhibit in self.exhibits}
        self._clock = 0.0
        jobs.submit("recents", shelf.recents, partial(setattr, self, "recents"))
        jobs.submit("previews", self._load_previews)

    def _load_previews(self) -> None:
        for exhibit in self.exhibits:
            self._tasks[exhibit.name] = shelf.task_of(exhibit)
        for exhibit in self.exhibits:
            if exhibit.champion:
                self._previews[exhibit.name] = shelf.preview_of(exhibit)

    def actions(self) -> dict[str, list[Action]]:
        exhibit = self.exhibits[self.chosen]
        return {
            "Tasks": [
                *(
                    Action(f"Choose the task {where}", key, partial(self._choose, self.chosen + step))
                    for key, where, step in _MOVES
                ),
                Action("Evolve it", "Enter", partial(self._evolve, exhibit.name), enabled=exhibit.preset),
                Action("Watch its champion", "C", partial(self._open, exhibit.name), enabled=exhibit.champion),
            ],
            "Recent": [
                Action(f"Open {each.path}", str(number), partial(self._open, each.path.absolute()))
                for number, each in enumerate(self.recents, 1)
            ],
        }

    def update(self, seconds: float, held: Collection[str]) -> None:
        self._clock += seconds

    def close(self) -> None:
        self._previews = {}

    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> None:
        area = canvas.area.inflate(-2 * _MARGIN, -2 * _MARGIN)
        name = canvas.text("neatarena", (area.left, header.centery + 8), size=24, bold=True)
        canvas.text(
            "Evolve robot brains, prune them, and watch them think",
            (name.right + 16, name.centery + 3),
            theme.MUTED,
            14,
        )
        top, width = header.bottom + 52, area.width - _RECENT_WIDTH - _MARGIN
        canvas.text("Tasks and their champions", (area.left, top - 18), theme.MUTED, bold=True)
        across, down = (width + _GAP) / _COLUMNS, (area.bottom - top + _GAP) / math.ceil(len(self.exhibits) / _COLUMNS)
        for index, exhibit in enumerate(self.exhibits):
            row, column = divmod(index, _COLUMNS)
            self._draw_card(
                canvas, FRect(area.left + column * across, top + row * down, across - _GAP, down - _GAP), index, exhibit
            )
        self._draw_recents(
            canvas, FRect(area.right - _RECENT_WIDTH, top, _RECENT_WIDTH, area.bottom - top), groups["Recent"]
        )

    def _choose(self, index: int) -> None:
        self.chosen = index if 0 <= index < len(self.exhibits) else self.chosen

    def _draw_card(self, canvas: Canvas, card: FRect, index: int, exhibit: shelf.Exhibit) -> None:
        canvas.card(card.inflate(-2, -2), theme.PANEL, theme.ACCENT if index == self.chosen else theme.PANEL)
        self._controls.spots[exhibit.name] = Spot(card, lambda point, button: self._choose(index))
        inner = card.inflate(-24, -24)
        side = min(inner.height - 40, inner.width * 0.48)
        self._draw_preview(canvas, FRect(inner.left, inner.top, side, side), exhibit.name)
        left = inner.left + side + 12
        size = 15 if canvas.text_width(exhibit.name, 15, True) <= inner.right - left else 12.5
        canvas.text(exhibit.name, (left, inner.top + 9), size=size, bold=True, widest=inner.right - left + 8)
        canvas.paragraph(exhibit.about, FRect(left, inner.top + 24, inner.right - left, inner.height - 60))
        evolve = Action(f"Evolve {exhibit.name}", "Enter", partial(self._evolve, exhibit.name))
        watch = Action(f"Watch the {exhibit.name} champion", "C", partial(self._open, exhibit.name))
        if exhibit.preset:
            self._controls.button(
                canvas, FRect(inner.left, inner.bottom - 30, side, 30), evolve, "Evolve", index == self.chosen
            )
        if exhibit.champion:
            self._controls.button(canvas, FRect(left, inner.bottom - 30, inner.right - left, 30), watch, "Champion")

    def _draw_preview(self, canvas: Canvas, rect: FRect, name: str) -> None:
        task, show = self._tasks.get(name), self._previews.get(name)
        scenario, table = (task.scenario, task.examples) if task else (None, None)
        if not scenario:
            canvas.fill(rect, theme.FLOOR, 6)
            for (a, b), (target,) in zip(table.inputs.tolist(), table.targets.tolist(), strict=True) if table else ():
                at = rect.left + rect.width * (0.28 + 0.44 * a), rect.bottom - rect.height * (0.28 + 0.44 * b)
                canvas.circle(at, rect.width / 8, theme.signed(2 * target - 1))
                canvas.text(f"{target:.0f}", at, theme.FLOOR, 14, align=0.5, bold=True)
            return
        lens = Camera().lens(rect, scenario.arena.size, margin=4)
        if show:
            time = self._clock * easy_speed(scenario) * TICKS_A_SECOND % (show.length + 20)
            self._arenas[name].draw(canvas, lens, show, time, Look(sensors=False))
        else:
            draw_ground(canvas, lens, scenario, scenario.arena.walls)

    def _draw_recents(self, canvas: Canvas, rect: FRect, actions: list[Action]) -> None:
        canvas.text("Recent runs and recordings", (rect.left, rect.top - 18), theme.MUTED, bold=True)
        canvas.fill(rect, theme.PANEL, 10)
        step = min(_RECENT_HEIGHT, (rect.height - 80) / shelf.MOST_RECENT)
        for index, (recent, action) in enumerate(zip(self.recents, actions, strict=True)):
            row = FRect(rect.left + 6, rect.top + 6 + index * step, rect.width - 12, step - 2)
            self._controls.button(canvas, row, action)
            canvas.text(recent.path.name, (row.left + 10, row.centery - 9), bold=True, widest=row.width - 20)
            canvas.text(recent.about, (row.left + 10, row.centery + 9), theme.MUTED, 11, widest=row.width - 16)
        if not self.recents:
            canvas.text("Runs that you start appear here.", (rect.left + 16, rect.top + 26), theme.MUTED, 12)
        hint = "Drop a champion, a recording, a config or a run's folder on this window to open it."
        canvas.paragraph(hint, FRect(rect.left + 16, rect.bottom - 64, rect.width - 32, 60))
