"""How a Jupyter notebook shows a bout."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..lab.notebook import image_html
from ..simulator import Bout
from ..simulator.recordings.recorder import Recorder
from ..simulator.recordings.recording import Recording
from .export.media_file import MediaFile
from .graphics.view_options import ViewOptions
from .model.playback import Playback
from .model.snapshot import Snapshot

_SIZE = 432, 480

Edits = Sequence[tuple[int, str, tuple[Any, ...]]]
"""For each call that changed a bout: the tick, the name of the method, and its arguments."""


def bout_html(bout: Bout, edits: Edits) -> str:
    """An animation of the whole bout, which is played again for it, so that `bout` stays as it is."""
    recording = recording_of(bout, edits)
    with TemporaryDirectory() as folder:
        film = MediaFile(Path(folder, "bout.gif"), ViewOptions(panels=False), _SIZE)
        content = film.save([Snapshot("", (Playback(None, recording),))]).read_bytes()
    return image_html(content, "image/gif", f"A bout of {recording.ticks:,} ticks. {recording.ending}.")


def recording_of(bout: Bout, edits: Edits) -> Recording:
    """A bout that the user steers is recorded only as far as they have played it."""
    again = Bout(bout.scenario, bout.drivers, bout.trial)
    for tick, method, arguments in edits:
        if tick == 0:
            getattr(again, method)(*arguments)
    names = [driver if isinstance(driver, str) else f"network {seat + 1}" for seat, driver in enumerate(bout.drivers)]
    start, recorder = again.tick, Recorder(again, bout.scenario, bout.trial, names, None)
    for tick, method, arguments in edits:
        if tick > 0:
            recorder.step(tick - again.tick)
            getattr(again, method)(*arguments)
    recorder.step((bout.tick if "manual" in bout.drivers else bout.scenario.rules.max_ticks) - again.tick)
    # After `take_over`, nothing is known of the earlier ticks, so the robots wait through them.
    recording = recorder.recording
    recording.frames[:start] = recording.frames[start]
    return replace(recording, segments=(recording.segments[0]._replace(tick=0),))
