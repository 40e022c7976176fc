"""The first screen: things to try, the tasks with their champions, and the user's saved work."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from pygame import FRect

from ...lab import InputError, Problem, load_config
from ..control.jobs import Jobs
from ..control.new_files import base_name
from ..drawing.arena.panel import ArenaPanel
from ..drawing.gallery_preview import draw_preview
from ..graphics import theme
from ..graphics.camera import Camera
from ..graphics.canvas import Canvas
from ..graphics.view_options import ViewOptions
from ..model import gallery_entries
from ..model.editing.task_draft import TaskDraft
from ..model.gallery_entries import Kind, Preview, Saved, TaskEntry
from ..model.playhead import TICKS_A_SECOND, comfortable_speed
from ..model.race import RACE_TASK, pruning_against_none
from ..widgets.action import Action
from ..widgets.controls import Controls, HitArea, Scroll
from .screen import Navigator, Screen

_GAP, _MARGIN = 10, 20
_CARD, _LEAST_CARD_WIDTH, _HEADING = 168, 320, 36
_SAVED_WIDTH, _SAVED_ROW = 230, 46
_REFRESH_SECONDS = 1.0
_ICONS: dict[Kind, str] = {"run": "timeline", "champion": "emoji_events", "world": "map", "recording": "movie"}


class Gallery(Screen):
    """It fills `previews` in the background. The window keeps them for the next visit."""

    def __init__(self, jobs: Jobs, controls: Controls, navigator: Navigator, previews: dict[str, Preview]) -> None:
        self._jobs, self._controls, self._navigator = jobs, controls, navigator
        self.task_entries, self.chosen = gallery_entries.task_entries(), 0
        self.saved: list[Saved] = []
        self._kind: Kind | None = None
        self._previews = previews
        self._arenas = {entry.name: ArenaPanel() for entry in self.task_entries}
        self._cards: list[FRect] = []
        self._scroll, self._saved_scroll, self._room = Scroll(), Scroll(), FRect()
        self._clock, self._closed = 0.0, False
        self._refresh()
        jobs.submit("previews", self._load_previews)

    def _load_previews(self) -> None:
        tasks: dict[TaskEntry, Problem] = {}
        for entry in self.task_entries:
            # A preset may need a package that is not installed. Evolving it then says which.
            with suppress(InputError):
                if entry.name not in self._previews and not self._closed:
                    tasks[entry] = gallery_entries.task_of(entry)
                    if gallery_entries.is_plain(tasks[entry]):
                        self._previews[entry.name] = gallery_entries.preview_of(entry, tasks.pop(entry))
        for entry, task in tasks.items():
            if not self._closed:
                self._previews[entry.name] = gallery_entries.preview_of(entry, task)

    def _refresh(self) -> None:
        self._refreshed = self._clock
        self._jobs.submit("listing", gallery_entries.saved_work, partial(setattr, self, "saved"))

    def actions(self) -> dict[str, list[Action]]:
        entry, go = self.task_entries[self.chosen], self._navigator
        moves = ("←", "to the left", -1, 0), ("→", "to the right", 1, 0), ("↑", "above", 0, -1), ("↓", "below", 0, 1)
        return {
            "Try": [
                Action(
                    "Build a world",
                    "B",
                    partial(go.edit, "my-world", TaskDraft.blank),
                    "edit",
                    about="Draw a maze, give the robot senses, and evolve there.",
                ),
                Action(
                    "Race pruning against none",
                    "Q",
                    partial(self._race, RACE_TASK),
                    "sports_score",
                    about="Two runs on one seed. Whose brain ends up smaller?",
                ),
                Action(
                    "Wire a brain",
                    "W",
                    go.wire_from_scratch,
                    "cable",
                    about="Join sensors to wheels. Can you beat evolution?",
                ),
            ],
            "Tasks": [
                *(Action(f"Choose the task {where}", key, partial(self._move, *way)) for key, where, *way in moves),
                Action("Evolve it", "Enter", partial(go.open_task, entry.name), enabled=entry.preset),
                Action("Watch its champion", "C", partial(go.open_any, entry.name), enabled=entry.champion),
            ],
            "Saved": [self._opening(each, str(number)) for number, each in enumerate(self._listed[:9], 1)],
        }

    @property
    def _listed(self) -> list[Saved]:
        return [each for each in self.saved if self._kind in (None, each.kind)]

    def _opening(self, saved: Saved, key: str = "") -> Action:
        go, path = self._navigator, saved.path.absolute()
        edit = partial(go.edit, base_name(path.stem), partial(TaskDraft.read, path))
        return Action(f"Open {saved.path}", key, edit if saved.kind == "world" else partial(go.open_any, path))

    def _race(self, name: str) -> None:
        self._navigator.race(name, pruning_against_none(load_config(name)))

    def _move(self, across: int, down: int) -> None:
        """Choose the next card, or the nearest in the next row, and scroll to it."""
        if not self._cards:
            return
        here, last = self._cards[self.chosen], len(self._cards) - 1
        beyond = [at for at, card in enumerate(self._cards) if down * (card.top - here.top) > 1]
        nearest = min(
            beyond,
            default=self.chosen,
            key=lambda at: (abs(self._cards[at].top - here.top), abs(self._cards[at].left - here.left)),
        )
        self.chosen = min(max(nearest + across, 0), last)
        card = self._cards[self.chosen].inflate(0, 2 * _HEADING)
        self._scroll.offset += min(card.top - self._room.top, 0) + max(card.bottom - self._room.bottom, 0)

    def update(self, seconds: float, held: Collection[str]) -> None:
        self._clock += seconds
        if self._clock - self._refreshed > _REFRESH_SECONDS and not self._jobs.busy("listing"):
            self._refresh()

    def close(self) -> None:
        self._closed = True

    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> FRect:
        area = canvas.area.inflate(-2 * _MARGIN, -2 * _MARGIN)
        name = canvas.text("neatarena", (area.left, header.centery + 2), size=24, bold=True)
        if pinned := self._navigator.pinned:
            canvas.text(
                f"Open a champion to compare it with {pinned.match.player.name}",
                (name.right + 16, name.centery + 3),
                theme.ACCENT,
                14,
                widest=header.right - name.right - 130,
            )
            self._controls.button_row(
                canvas, header, [Action("Unpin", "", partial(setattr, self._navigator, "pinned", None), "push_pin")]
            )
        else:
            canvas.text(
                "Evolve robot brains, prune them, and watch them think",
                (name.right + 16, name.centery + 3),
                theme.MUTED,
                14,
            )
        top = header.bottom + 8
        self._room = room = FRect(area.left, top, area.width - _SAVED_WIDTH - _MARGIN, canvas.area.bottom - top)
        with self._controls.scrolling(canvas, room, "tasks", self._scroll) as start:
            y = self._draw_things_to_try(canvas, FRect(room.left, start, room.width, 84), groups["Try"])
            self._scroll.length = self._draw_cards(canvas, room, y) - start + _GAP
        self._draw_saved(canvas, FRect(area.right - _SAVED_WIDTH, top, _SAVED_WIDTH, area.bottom - top))
        return room.inflate(0, -16)

    def _draw_things_to_try(self, canvas: Canvas, rect: FRect, actions: list[Action]) -> float:
        width = (rect.width + _GAP) / len(actions)
        for place, action in enumerate(actions):
            card = FRect(rect.left + place * width, rect.top, width - _GAP, rect.height)
            canvas.fill(
                card, theme.mix(theme.PANEL, theme.ACCENT, 0.3 if self._controls.is_hovered(action.name) else 0.16), 10
            )
            canvas.icon(action.icon, (card.left + 26, card.top + 22), theme.ACCENT, 24)
            canvas.text(
                action.name,
                (card.left + 46, card.top + 22),
                size=15 if width > 260 else 13,
                bold=True,
                widest=card.width - 50,
            )
            canvas.paragraph(action.about, FRect(card.left + 14, card.top + 41, card.width - 28, 36), colour=theme.TEXT)
            self._controls.hit_areas[action.name] = HitArea(card, lambda point, button, run=action.run: run())
        return rect.bottom + _GAP

    def _draw_cards(self, canvas: Canvas, room: FRect, y: float) -> float:
        columns = max(int((room.width + _GAP) / _LEAST_CARD_WIDTH), 1)
        width, self._cards = (room.width + _GAP) / columns, []
        for group, entries in groupby(self.task_entries, lambda entry: entry.group):
            canvas.text(group, (room.left, y + _HEADING / 2 - 2), size=15, bold=True)
            top = y + _HEADING
            for place, entry in enumerate(entries):
                row, column = divmod(place, columns)
                card = FRect(room.left + column * width, top + row * (_CARD + _GAP), width - _GAP, _CARD)
                if card.colliderect(room):
                    self._draw_card(canvas, card, len(self._cards), entry)
                self._cards.append(card)
                y = card.bottom + _GAP
        return y

    def _draw_card(self, canvas: Canvas, card: FRect, index: int, entry: TaskEntry) -> None:
        go, chosen, inner = self._navigator, index == self.chosen, card.inflate(-20, -20)
        canvas.card(card.inflate(-2, -2), theme.PANEL, theme.ACCENT if chosen else theme.PANEL)
        self._controls.hit_areas[entry.name] = HitArea(card, lambda point, button: setattr(self, "chosen", index))
        side = inner.height - 38
        picture = FRect(inner.left, inner.top, min(1.25 * side, 0.42 * inner.width), side)
        self._draw_preview(canvas, picture, entry.name)
        text = FRect(picture.right + 12, inner.top + 22, inner.right - picture.right - 12, side - 18)
        canvas.text(entry.name, (text.left, inner.top + 9), size=15, bold=True, widest=text.width + 8)
        canvas.paragraph(entry.about, text)
        buttons = {
            "Champion": Action(
                f"Watch the {entry.name} champion", "C", partial(go.open_any, entry.name), enabled=entry.champion
            ),
            "Evolve": Action(f"Evolve {entry.name}", "Enter", partial(go.open_task, entry.name), enabled=entry.preset),
            "Edit": Action(
                f"Edit {entry.name}",
                "",
                partial(go.edit, f"my-{entry.name}", lambda: TaskDraft.of(load_config(entry.name))),
                enabled=entry.preset,
                about="Change its world, its robot or its settings.",
            ),
            "Race": Action(
                f"Race {entry.name}",
                "",
                partial(self._race, entry.name),
                enabled=entry.preset,
                about="Evolve it twice on the same seed, with pruning and without.",
            ),
        }
        x, spare = inner.left, (inner.width + 6 - sum(map(canvas.text_width, buttons))) / len(buttons)
        for label, action in buttons.items():
            width = canvas.text_width(label) + spare
            if action.enabled:
                self._controls.button(
                    canvas, FRect(x, inner.bottom - 30, width - 6, 30), action, label, chosen and label == "Evolve"
                )
                x += width

    def _draw_preview(self, canvas: Canvas, rect: FRect, name: str) -> None:
        task, playback = self._previews.get(name, (None, None))
        if playback and playback.recording:
            scenario = playback.recording.scenario
            viewport = Camera().viewport(rect, playback.recording.arena.size, margin=4)
            time = self._clock * comfortable_speed(scenario) * TICKS_A_SECOND % (playback.length + 20)
            self._arenas[name].draw(canvas, viewport, playback, time, ViewOptions(sensors=False))
            return
        canvas.fill(rect, theme.FLOOR, 6)
        if task and not task.scenario:
            draw_preview(canvas, rect, task)
        elif self._jobs.busy("previews"):
            canvas.text("loading…", rect.center, theme.FAINT, 12, align=0.5)

    def _draw_saved(self, canvas: Canvas, rect: FRect) -> None:
        controls, inner = self._controls, rect.inflate(-24, 0)
        canvas.fill(rect, theme.PANEL, 10)
        canvas.text("Your work", (inner.left + 2, rect.top + 22), size=15, bold=True)
        for place, (kind, icon) in enumerate(_ICONS.items()):
            only = Action(
                f"Show only {kind}s",
                "",
                partial(setattr, self, "_kind", None if kind == self._kind else kind),
                icon,
                active=kind == self._kind,
            )
            controls.button(canvas, FRect(inner.right - 28 * (4 - place) + 4, rect.top + 8, 28, 28), only)
        room, listed = FRect(rect.left + 6, rect.top + 44, rect.width - 18, rect.height - 116), self._listed
        with controls.scrolling(canvas, room, "saved", self._saved_scroll) as top:
            self._saved_scroll.length = len(listed) * _SAVED_ROW
            for index, saved in enumerate(listed):
                if (row := FRect(room.left, top + index * _SAVED_ROW, room.width, _SAVED_ROW - 2)).colliderect(room):
                    controls.button(canvas, row, self._opening(saved))
                    canvas.icon(_ICONS[saved.kind], (row.left + 18, row.centery), theme.MUTED, 18)
                    where = "" if saved.path.parent == Path() else f" · in {saved.path.parent}/"
                    canvas.text(saved.path.name, (row.left + 36, row.centery - 8), bold=True, widest=row.width - 40)
                    canvas.text(
                        saved.about + where, (row.left + 36, row.centery + 9), theme.MUTED, 11, widest=row.width - 38
                    )
        if not listed:
            kinds = f"{self._kind}s" if self._kind else "runs, champions, worlds and recordings"
            canvas.paragraph(
                f"The {kinds} that you save appear here.", FRect(inner.left + 2, room.top + 4, inner.width, 60)
            )
        hint = "To open something from another folder, drop it on this window."
        canvas.paragraph(hint, FRect(inner.left + 2, rect.bottom - 50, inner.width, 40))
