"""Every action of the main screen, in the groups that the help lists."""

import math
from collections.abc import Sequence
from functools import partial
from typing import TypeVar, get_args

from ...neat.pruning.schedules import Strategy
from ..drawing.painter import Painter
from ..model.bill import Driving
from ..model.campaign import Campaign
from ..model.evolver import PACES
from ..model.theatre import Theatre
from .action import Action
from .hands import HINTS, ZOOM_STEP, Hands, Tool

Option = TypeVar("Option")


def bout_actions(theatre: Theatre) -> list[Action]:
    head, trials = theatre.playhead, bool(theatre.bill and theatre.show.recording)

    def play_or_pause() -> None:
        head.playing = not head.playing
        if head.playing and theatre.show.complete and head.time == (0 if head.reverse else theatre.length):
            head.rewind(theatre.length)

    return [
        Action("Play or pause", "Space", play_or_pause, "pause" if head.playing else "play_arrow"),
        Action("Back to the start", "Home", partial(head.seek, 0), "first_page"),
        Action("Step back", "←", partial(head.step, -1), "chevron_left", repeats=True),
        Action("Step forward", "→", partial(head.step, 1), "chevron_right", repeats=True),
        _switch("Play in reverse", "R", head, "reverse", "fast_rewind"),
        _switch("Loop", "L", head, "loop", "repeat"),
        Action("Slower", "↓", partial(head.change_speed, -1), "remove"),
        Action("Faster", "↑", partial(head.change_speed, 1), "add"),
        Action("Previous trial", "B", partial(theatre.change_trial, -1), "chevron_left", trials),
        Action("Next trial", "N", partial(theatre.change_trial, 1), "chevron_right", trials, about="Another layout."),
    ]


def run_actions(theatre: Theatre, campaign: Campaign) -> list[Action]:
    generation, pace, order = (theatre.bill and theatre.bill.generation) or 1, campaign.orders.pace, campaign.order
    paces = [Action(pace_name(each), "", partial(order, pace=each), active=each == pace) for each in PACES]
    strategies = [
        Action(each, "", partial(order, strategy=each), active=each == campaign.strategy) for each in get_args(Strategy)
    ]

    def start_or_pause() -> None:
        if not (campaign.evolver or theatre.following):
            theatre.follow()
        campaign.start_or_pause()

    earlier, later = partial(theatre.pick_generation, generation - 1), partial(theatre.pick_generation, generation + 1)
    return [
        Action("Start or pause evolution", "E", start_or_pause, "pause" if campaign.evolving else "play_arrow"),
        Action("Previous generation", "[", earlier, "chevron_left", generation > 1, repeats=True),
        Action("Next generation", "]", later, "chevron_right", generation < campaign.generations, repeats=True),
        Action("Follow the newest generation", "F", theatre.follow, "last_page", active=theatre.following),
        Action("Pace of evolution", "A", partial(_run_next, paces), choices=paces),
        Action(
            "Pruning strategy",
            "P",
            partial(_run_next, strategies),
            choices=strategies,
            about="From the next generation on.",
        ),
    ]


def hand_actions(theatre: Theatre, hands: Hands) -> list[Action]:
    bill, alone = theatre.bill, len(theatre.shows) == 1
    robots, driving = bool(bill) and hands.can_edit, bill.driving if bill else None
    rivals = bool(robots and bill and bill.match.opponent and not driving)

    def tool(name: str, key: str, tool: Tool, icon: str) -> Action:
        choose = partial(setattr, hands, "tool", tool)
        return Action(name, key, choose, icon, hands.can_edit, hands.tool == tool, HINTS[tool])

    def drive(name: str, key: str, way: Driving, icon: str, about: str) -> Action:
        return Action(name, key, partial(theatre.drive, way), icon, robots, driving == way, about)

    def compare() -> None:
        theatre.compare(bill if alone else None)
        if alone:
            theatre.jobs.tell("Pinned on the right. Now pick a generation, cut a link, or drop a champion here.")

    pinning, swapping = "Pin this champion, to see another on the same layout.", "Surgery works on the player."
    return [
        tool("Move", "1", "move", "open_with"),
        tool("Add a light", "2", "light", "light_mode"),
        tool("Draw a wall", "3", "wall", "fence"),
        tool("Remove", "4", "erase", "delete"),
        Action("Undo", "Ctrl+Z", theatre.undo, "undo", bool(theatre.earlier)),
        drive("Drive", "D", "alone", "sports_esports", "Steer with the arrow keys."),
        drive("Challenge", "V", "against", "sports_kabaddi", "Drive against the champion on show."),
        Action("Compare", "C", compare, "vertical_split", bool(bill), not alone, pinning),
        Action("Swap player and opponent", "X", theatre.swap_sides, "swap_horiz", rivals, about=swapping),
    ]


def view_actions(theatre: Theatre, painter: Painter) -> list[Action]:
    look, camera, bout = painter.look, painter.look.camera, theatre.show.recording is not None
    charts = painter.charts_for(theatre.picture)
    haunted = "The rest of the population. A run keeps only its newest, and those that this window has seen."
    return [
        _switch("Ghosts", "G", look, "ghosts", "blur_on", theatre.show.ghosts is not None, haunted),
        _switch("Trails", "T", look, "trails", "gesture", bout),
        _switch("Sensors", "S", look, "sensors", "sensors", bout),
        _switch("Panels", "H", look, "panels", "view_sidebar", about="The brains and charts, also in saved films."),
        Action("Zoom in", "+", partial(camera.zoom_by, ZOOM_STEP), "zoom_in", bout, repeats=True),
        Action("Zoom out", "-", partial(camera.zoom_by, 1 / ZOOM_STEP), "zoom_out", bout, repeats=True),
        Action("Fit the arena", "0", camera.fit, "fit_screen", bout),
        Action(
            "Next chart",
            "Tab",
            lambda: setattr(look, "chart", _after(painter.chart, charts)),
            enabled=bool(painter.chart),
        ),
    ]


def pace_name(pace: float) -> str:
    return "full speed" if pace == math.inf else f"{pace:g} gen/s"


def _switch(name: str, key: str, owner: object, field: str, icon: str, enabled: bool = True, about: str = "") -> Action:
    on = getattr(owner, field)
    return Action(name, key, partial(setattr, owner, field, not on), icon, enabled, on, about)


def _after(current: object, options: Sequence[Option]) -> Option:
    return options[(options.index(current) + 1) % len(options)] if current in options else options[0]


def _run_next(choices: list[Action]) -> None:
    _after(next((choice for choice in choices if choice.active), None), choices).run()
