"""Every action of the main screen, in the groups that the help lists."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ....neat.genetics.genome_data import GenomeData
from ....neat.pruning.schedules import SCHEDULES
from ...control.evolution_process import PACES
from ...control.run_control import RunControl
from ...control.session import Session
from ...drawing.painter import Painter
from ...model.bout_spec import Driving
from ...model.editing.task_draft import TaskDraft
from ...model.race import pruning_against_none
from ...model.sources import config_behind
from ...widgets.action import Action
from ..explanations import about
from ..panning import ZOOM_STEP
from ..screen import Navigator
from .arena_mouse import HINTS, ArenaMouse, Tool

Option = TypeVar("Option")


def bout_actions(session: Session) -> list[Action]:
    head, trials = session.playhead, session.playback.has_trials

    def play_or_pause() -> None:
        head.playing = not head.playing
        if head.playing and session.playback.complete and head.time == (0 if head.reverse else session.length):
            session.rewind()

    return [
        Action("Play or pause", "Space", play_or_pause, "pause" if head.playing else "play_arrow"),
        Action("Back to the start", "Home", session.restart, "first_page"),
        Action("Step back", "←", partial(head.step, -1), "chevron_left", repeats=True),
        Action("Step forward", "→", partial(head.step, 1), "chevron_right", repeats=True),
        _switch("Play in reverse", "R", head, "reverse", "fast_rewind"),
        _switch("Loop", "L", head, "loop", "repeat"),
        Action("Slower", "↓", partial(head.change_speed, -1), "remove"),
        Action("Faster", "↑", partial(head.change_speed, 1), "add"),
        Action("Previous trial", "B", partial(session.change_trial, -1), "chevron_left", trials),
        Action(
            "Next trial",
            "N",
            partial(session.change_trial, 1),
            "chevron_right",
            trials,
            about="Another trial has other starting positions.",
        ),
    ]


def run_actions(session: Session, run_control: RunControl) -> list[Action]:
    generation, pace, adjust = (
        (session.spec and session.spec.generation) or 1,
        run_control.settings.pace,
        run_control.adjust,
    )
    paces = [Action(pace_name(each), "", partial(adjust, pace=each), active=each == pace) for each in PACES]
    strategies = [
        Action(each, "", partial(adjust, strategy=each), active=each == run_control.strategy, about=about(each))
        for each in SCHEDULES
    ]

    def start_or_pause() -> None:
        if not (run_control.started or session.following):
            session.follow()
        run_control.start_or_pause()

    earlier, later = partial(session.pick_generation, generation - 1), partial(session.pick_generation, generation + 1)
    return [
        Action("Start or pause evolution", "E", start_or_pause, "pause" if run_control.evolving else "play_arrow"),
        Action("Previous generation", "[", earlier, "chevron_left", generation > 1, repeats=True),
        Action("Next generation", "]", later, "chevron_right", generation < run_control.generations, repeats=True),
        Action("Follow the newest generation", "F", session.follow, "last_page", active=session.following),
        Action("Pace of evolution", "A", partial(_run_next, paces), choices=paces),
        Action(
            "Pruning strategy",
            "P",
            partial(_run_next, strategies),
            enabled=not session.is_race,
            choices=strategies,
            about="In a race, each run keeps its own."
            if session.is_race
            else "A change applies from the next generation on.",
        ),
    ]


def experiment_actions(session: Session, arena_mouse: ArenaMouse) -> list[Action]:
    spec, alone = session.spec, len(session.playbacks) == 1
    robots, driving = bool(spec) and arena_mouse.can_edit, spec.driving if spec else None
    rivals = bool(robots and spec and spec.match.opponent and not driving)

    def tool(name: str, key: str, tool: Tool, icon: str) -> Action:
        choose = partial(setattr, arena_mouse, "tool", tool)
        return Action(name, key, choose, icon, arena_mouse.can_edit, arena_mouse.tool == tool, HINTS[tool])

    def drive(name: str, key: str, way: Driving, icon: str, tip: str) -> Action:
        return Action(name, key, partial(session.drive, way), icon, robots, driving == way, tip)

    def compare() -> None:
        session.compare(spec if alone else None)
        if alone:
            session.jobs.notify("A copy stays on the right. Change the left one, or open another from the gallery.")

    pinning, swapping = (
        "Keep this champion on the right, to see another in the same trial.",
        "Only the player's brain can be cut.",
    )
    return [
        tool("Move", "1", "move", "open_with"),
        tool("Add a light", "2", "light", "light_mode"),
        tool("Draw a wall", "3", "wall", "fence"),
        tool("Remove", "4", "erase", "delete"),
        Action("Undo", "Ctrl+Z", session.undo, "undo", bool(session.earlier)),
        Action("Clear the edits", "K", session.clear_edits, "layers_clear", bool(spec) and session.playback.edited),
        drive("Drive", "D", "alone", "sports_esports", "Steer with the arrow keys."),
        drive("Challenge", "V", "against", "sports_kabaddi", "Drive your own robot against this champion."),
        Action(
            "Compare", "C", compare, "vertical_split", bool(spec) and not session.is_race, bool(session.pinned), pinning
        ),
        Action("Swap player and opponent", "X", session.swap_sides, "swap_horiz", rivals, about=swapping),
    ]


def lab_actions(session: Session, painter: Painter, navigator: Navigator) -> list[Action]:
    spec, view = session.spec, painter.view
    has_brain = bool(spec and spec.match.player.champion and spec.driving != "alone")

    def race() -> None:
        config = config_behind(session.playback, session.monitor)
        navigator.race(session.task_name, pruning_against_none(config))

    def edit() -> None:
        playback, monitor, champion = session.playback, session.monitor, spec.match.player.champion if spec else None
        brain = champion.model_copy(update={"network": GenomeData.of(spec.genome)}) if spec and champion else None
        trial = playback.recording.trial // (playback.recording.sides[-1] + 1) if playback.recording else 0

        def draft() -> TaskDraft:
            found = TaskDraft.of(config_behind(playback, monitor))
            if not playback.recording:
                return found
            if playback.edits and playback.recording.arena not in found.layouts:
                return found.with_only(playback.recording.arena)  # the edits were made in a test arena
            return replace(found, trial=trial % len(found.layouts))

        navigator.edit(session.task_name, draft, playback.edits, brain)

    editing = "Change the world, the robot, the fitness or the settings, and evolve again."
    wire = "Add and delete links and nodes, set their weights, and see what happens to the score."
    racing = "Evolve this task twice on the same seed, with pruning and without."
    return [
        Action("Edit", "Ctrl+E", edit, "edit", about=editing),
        _switch("Wire", "W", view, "wiring", "cable", has_brain, wire),
        Action("Minimize", "Z", session.minimize, "compress", has_brain, bool(session.minimizer), about("Minimizing")),
        Action("Race", "Q", race, "sports_score", bool(spec) and not session.is_race, about=racing),
    ]


def view_actions(session: Session, painter: Painter) -> list[Action]:
    view, camera, bout = painter.view, painter.view.camera, session.playback.recording is not None
    charts = painter.charts_for(session.snapshot)
    about_ghosts = f"{about('Ghosts')} Only the newest generation, and those that this window saw, have them."
    return [
        _switch("Ghosts", "G", view, "ghosts", "blur_on", session.playback.ghosts is not None, about_ghosts),
        _switch("Trails", "T", view, "trails", "gesture", bout),
        _switch("Sensors", "S", view, "sensors", "sensors", bout),
        _switch(
            "Panels",
            "H",
            view,
            "panels",
            "view_sidebar",
            tip="Show the brains and charts, here and in saved pictures.",
        ),
        _switch("The brain alone", "I", view, "brain_alone", "psychology", painter.has_brain(session.snapshot)),
        Action("Zoom in", "+", partial(camera.zoom_by, ZOOM_STEP), "zoom_in", bout, repeats=True),
        Action("Zoom out", "-", partial(camera.zoom_by, 1 / ZOOM_STEP), "zoom_out", bout, repeats=True),
        Action("Fit the arena", "0", camera.fit, "fit_screen", bout),
        Action(
            "Next chart",
            "Tab",
            lambda: setattr(view, "chart", _after(painter.chart, charts)),
            enabled=bool(painter.chart),
        ),
    ]


def pace_name(pace: float) -> str:
    return "full speed" if pace == math.inf else f"{pace:g} gen/s"


def _switch(name: str, key: str, owner: object, field: str, icon: str, enabled: bool = True, tip: str = "") -> Action:
    on = getattr(owner, field)
    return Action(name, key, partial(setattr, owner, field, not on), icon, enabled, on, tip)


def _after(current: object, options: Sequence[Option]) -> Option:
    return options[(options.index(current) + 1) % len(options)] if current in options else options[0]


def _run_next(choices: list[Action]) -> None:
    _after(next((choice for choice in choices if choice.active), None), choices).run()
