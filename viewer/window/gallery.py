"""The first screen: choose a task to evolve, a champion to watch, or a recent run."""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from pygame import FRect

from ...lab import InputError, Problem
from ..control.jobs import Jobs
from ..drawing.arena.panel import ArenaPanel, draw_ground
from ..drawing.gallery_preview import draw_preview
from ..graphics import theme
from ..graphics.camera import Camera
from ..graphics.canvas import Canvas
from ..graphics.view_options import ViewOptions
from ..model import gallery_entries
from ..model.playback import Playback
from ..model.playhead import TICKS_A_SECOND, comfortable_speed
from .action import Action
from .controls import Controls, HitArea

_COLUMNS, _GAP, _MARGIN = 3, 10, 20
_MOST_ROWS = 4
_RECENT_WIDTH, _RECENT_HEIGHT = 224, 52
_MOVES = ("←", "to the left", -1), ("→", "to the right", 1), ("↑", "above", -_COLUMNS), ("↓", "below", _COLUMNS)


class Gallery:
    """It calls `evolve` with the name of a preset, and `open_any` with the name of a champion or with a path."""

    def __init__(
        self, jobs: Jobs, controls: Controls, evolve: Callable[[str], None], open_any: Callable[[str | Path], None]
    ) -> None:
        self._controls, self._evolve, self._open = controls, evolve, open_any
        self.task_entries, self.chosen = gallery_entries.task_entries(), 0
        self.recents: list[gallery_entries.Recent] = []
        self._tasks: dict[str, Problem] = {}
        self._previews: dict[str, Playback] = {}
        self._arenas = {entry.name: ArenaPanel() for entry in self.task_entries}
        self._clock = 0.0
        jobs.submit("recents", gallery_entries.recents, partial(setattr, self, "recents"))
        jobs.submit("previews", self._load_previews)

    def _load_previews(self) -> None:
        for entry in self.task_entries:
            # A preset may need a package that is not installed. Evolving it then says which.
            with suppress(InputError):
                self._tasks[entry.name] = gallery_entries.task_of(entry)
        for entry in self.task_entries:
            if entry.champion:
                self._previews[entry.name] = gallery_entries.preview_of(entry)

    def actions(self) -> dict[str, list[Action]]:
        entry = self.task_entries[self.chosen]
        return {
            "Tasks": [
                *(
                    Action(f"Choose the task {where}", key, partial(self._choose, self.chosen + step))
                    for key, where, step in _MOVES
                ),
                Action("Evolve it", "Enter", partial(self._evolve, entry.name), enabled=entry.preset),
                Action("Watch its champion", "C", partial(self._open, entry.name), enabled=entry.champion),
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
        self._draw_cards(canvas, FRect(area.left, top, width, area.bottom - top))
        self._draw_recents(
            canvas, FRect(area.right - _RECENT_WIDTH, top, _RECENT_WIDTH, area.bottom - top), groups["Recent"]
        )

    def _draw_cards(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the page of cards that holds the chosen one."""
        count = len(self.task_entries)
        rows = min(math.ceil(count / _COLUMNS), _MOST_ROWS)
        first = self.chosen - self.chosen % (rows * _COLUMNS)
        page, heading = self.task_entries[first : first + rows * _COLUMNS], "Tasks and their champions"
        if len(page) < count:
            heading += f": {first + 1} to {first + len(page)} of {count}. Use the arrow keys for the others."
        canvas.text(heading, (rect.left, rect.top - 18), theme.MUTED, bold=True)
        across, down = (rect.width + _GAP) / _COLUMNS, (rect.height + _GAP) / rows
        for place, entry in enumerate(page):
            row, column = divmod(place, _COLUMNS)
            card = FRect(rect.left + column * across, rect.top + row * down, across - _GAP, down - _GAP)
            self._draw_card(canvas, card, first + place, entry)

    def _choose(self, index: int) -> None:
        if index >= 0:
            self.chosen = min(index, len(self.task_entries) - 1)

    def _draw_card(self, canvas: Canvas, card: FRect, index: int, entry: gallery_entries.TaskEntry) -> None:
        canvas.card(card.inflate(-2, -2), theme.PANEL, theme.ACCENT if index == self.chosen else theme.PANEL)
        self._controls.hit_areas[entry.name] = HitArea(card, lambda point, button: self._choose(index))
        inner = card.inflate(-24, -24)
        side = min(inner.height - 40, inner.width * 0.48)
        self._draw_preview(canvas, FRect(inner.left, inner.top, side, side), entry.name)
        left = inner.left + side + 12
        size = 15 if canvas.text_width(entry.name, 15, True) <= inner.right - left else 12.5
        canvas.text(entry.name, (left, inner.top + 9), size=size, bold=True, widest=inner.right - left + 8)
        canvas.paragraph(entry.about, FRect(left, inner.top + 24, inner.right - left, inner.height - 60))
        evolve = Action(f"Evolve {entry.name}", "Enter", partial(self._evolve, entry.name))
        watch = Action(f"Watch the {entry.name} champion", "C", partial(self._open, entry.name))
        if entry.preset:
            self._controls.button(
                canvas, FRect(inner.left, inner.bottom - 30, side, 30), evolve, "Evolve", index == self.chosen
            )
        if entry.champion:
            self._controls.button(canvas, FRect(left, inner.bottom - 30, inner.right - left, 30), watch, "Champion")

    def _draw_preview(self, canvas: Canvas, rect: FRect, name: str) -> None:
        task, playback = self._tasks.get(name), self._previews.get(name)
        if not task or not (scenario := task.scenario):
            canvas.fill(rect, theme.FLOOR, 6)
            if task:
                draw_preview(canvas, rect, task)
            return
        viewport = Camera().viewport(rect, scenario.arena.size, margin=4)
        if playback:
            time = self._clock * comfortable_speed(scenario) * TICKS_A_SECOND % (playback.length + 20)
            self._arenas[name].draw(canvas, viewport, playback, time, ViewOptions(sensors=False))
        else:
            draw_ground(canvas, viewport, scenario, scenario.arena.walls)

    def _draw_recents(self, canvas: Canvas, rect: FRect, actions: list[Action]) -> None:
        canvas.text("Recent runs and recordings", (rect.left, rect.top - 18), theme.MUTED, bold=True)
        canvas.fill(rect, theme.PANEL, 10)
        step = min(_RECENT_HEIGHT, (rect.height - 80) / gallery_entries.MOST_RECENT)
        for index, (recent, action) in enumerate(zip(self.recents, actions, strict=True)):
            row = FRect(rect.left + 6, rect.top + 6 + index * step, rect.width - 12, step - 2)
            self._controls.button(canvas, row, action)
            canvas.text(recent.path.name, (row.left + 10, row.centery - 9), bold=True, widest=row.width - 20)
            canvas.text(recent.about, (row.left + 10, row.centery + 9), theme.MUTED, 11, widest=row.width - 16)
        if not self.recents:
            canvas.text("Runs that you start appear here.", (rect.left + 16, rect.top + 26), theme.MUTED, 12)
        hint = "Drop a champion, a recording, a config or a run's folder on this window to open it."
        canvas.paragraph(hint, FRect(rect.left + 16, rect.bottom - 64, rect.width - 32, 60))
