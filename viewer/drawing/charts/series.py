"""Choosing the curves for the charts of a run and of a bout."""

import numpy as np

from ....agents.drivers import sensors_of
from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Recording
from ...graphics import theme
from ...model.history import History
from ...model.playback import Episode, seats_in_focus
from ...model.progress import SHARED, progress_of
from ..arena.scoreboard import energy_counts
from .panel import Chart, ChartGroup, Curve


@theme.cached(2)
def evolution_charts(history: History) -> ChartGroup:
    """The charts of fitness, size and species. A run that only ever had one species gets two charts of size instead."""
    columns = history.columns
    if history.contenders:
        return _race_charts(history)

    def champion_and_mean(title: str, champion: str, mean: str, whole: bool = False) -> Chart:
        shown = Curve("champion", theme.YELLOW, columns[champion], 0 if whole else 2)
        return Chart(title, [shown, Curve("mean", theme.BLUE, columns[mean], 1 if whole else 2)])

    if history.against_scripts:
        # Fitness against opponents that keep changing says little about the two robots that are shown.
        charts = [Chart("Points vs scripts", [Curve("A | B", theme.YELLOW, columns["champion"])])]
    else:
        charts = [champion_and_mean("Fitness", "champion", "mean_fitness")]
    if columns["species"].max() == 1:
        for title, size in (("Links", "links"), ("Hidden nodes", "hidden")):
            charts.append(champion_and_mean(title, f"best_{size}", f"mean_{size}", whole=True))
    else:
        links = Curve("links", theme.GREEN, columns["mean_links"], 1)
        nodes = Curve("nodes", theme.ORANGE, columns["mean_hidden"], 1)
        alive, bands = Curve("alive", theme.MUTED, columns["species"], 0), columns["bands"]
        palette = np.array([theme.mix(theme.FLOOR, colour, 0.62) for colour in theme.SPECIES], np.uint8)
        charts += [
            Chart("Mean size", [links, nodes]),
            Chart("Species", [alive], bands.reshape(len(bands), -1), palette),
        ]
    return ChartGroup(history, "generation", 1, charts, columns["pruning_share"].mean(axis=1))


def _race_charts(history: History) -> ChartGroup:
    """The champions of two runs, each in the colour of its robot."""

    def chart(title: str, column: str, digits: int) -> Chart:
        values, names = history.columns[column], enumerate(history.contenders)
        return Chart(title, [Curve(name, theme.SIDES[run], values[:, [run]], digits) for run, name in names])

    score = chart("Points vs scripts" if history.against_scripts else "Fitness", "champion", 3)
    charts = [score, chart("Links", "best_links", 0), chart("Hidden nodes", "best_hidden", 0)]
    return ChartGroup(history, "generation", 1, charts, history.columns["pruning_share"].max(axis=1))


@theme.cached(2)
def bout_charts(recording: Recording, focus: int = 0) -> ChartGroup:
    """The charts of each side's progress, and of the motors and sensors of the player's robot in the seat `focus`."""
    # The readings and motor values of a tick are stored with the frame that follows it.
    frames, following = recording.frames, np.minimum(np.arange(len(recording.frames)) + 1, recording.ticks)
    seats, progress = seats_in_focus(recording, focus), progress_of(recording)
    names = [recording.segments[-1].names[seat] for seat in seats] if len(seats) == 2 else ["robot"]

    def by_side(title: str, values: Array, digits: int) -> Chart:
        return Chart(title, [Curve(name, theme.SIDES[at], values[:, [at]], digits) for at, name in enumerate(names)])

    own, has_energy = frames[following][:, seats[:1]], energy_counts(recording.scenario.rules)
    score = by_side(progress.title, progress.values, 0 if progress.counts else 1)
    if progress.title in SHARED:
        score = Chart(progress.title, [score.curves[0]._replace(name="now", colour=theme.YELLOW)])
    if has_energy and progress.title in ("Lights", "Distance"):
        score = by_side("Energy", frames["energy"][:, seats].clip(0), 0)
    motors = [Curve("speed", theme.GREEN, own["advance"]), Curve("left turn", theme.PURPLE, own["turn"])]
    charts = [score, Chart("Motors", motors)]
    if count := len(sensors_of(recording.segments[-1].drivers[0], recording.scenario.robot)):
        readings = abs(recording.values[following, seats[0], :count])
        strongest = Curve("strongest", theme.YELLOW, readings.max(axis=1, keepdims=True))
        palette = np.array([theme.mix(theme.FLOOR, theme.LIGHT, each**0.6) for each in np.linspace(0, 1, 64)], np.uint8)
        shades = readings / readings.max(axis=0).clip(1e-9) * (len(palette) - 1)
        charts.append(Chart("Sensors, in rows", [strongest], shades.astype(int), palette))
    return ChartGroup(recording, "tick", 0, charts)


@theme.cached(2)
def episode_charts(episode: Episode) -> ChartGroup:
    """A row of colour for each input and each output. Each row is scaled by its own largest value."""
    charts = []
    for title, first, count in (("Inputs", 0, episode.inputs), ("Outputs", episode.inputs, episode.outputs)):
        values = episode.values[:, first : first + count]
        shades = (values / abs(values).max(axis=0).clip(1e-9) + 1) / 2 * 64
        largest = Curve("largest", theme.MUTED, values.max(axis=1, keepdims=True))
        charts.append(Chart(f"{title}, in rows", [largest], shades.round().astype(int), theme.signed_shades(65)))
    return ChartGroup(episode, "step", 0, charts)
