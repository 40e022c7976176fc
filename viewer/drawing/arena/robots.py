"""Drawing the robots, their trails and the ghosts."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Surface

from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Pose, Recording
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Point, toward
from ...graphics.theme import Colour

_TRAIL_POINTS = 300
_TRAIL_SHADES = 12
_SHORT_TRAIL = 20
_GHOST_HEADINGS = 32
_WIDEST_GHOST = 48


def draw_robot(canvas: Canvas, at: Point, heading: float, size: float, colour: Colour, active: bool = True) -> None:
    """Draw a robot with the radius `size`. A larger image is rotated and shrunk, so that the robot turns smoothly."""
    pixels = max(2, round(size * canvas.scale))
    body = _body(min(2 * pixels, 160), colour if active else theme.mix(colour, theme.FLOOR, 0.5))
    turned = pygame.transform.rotozoom(body, math.degrees(heading), 3 * pixels / body.width)
    canvas.surface.blit(turned, turned.get_rect(center=tuple(map(round, canvas.pixel(at)))))


def draw_outline(canvas: Canvas, at: Point, heading: float, size: float, label: str) -> None:
    canvas.circle(at, size, theme.TEXT, 1.5)
    canvas.line(at, toward(at, heading, size), theme.TEXT, 1.5)
    canvas.text(label, (at[0], at[1] - size - 10), theme.TEXT, 11, align=0.5)


def draw_trail(
    canvas: Canvas, viewport: Viewport, recording: Recording, seat: int, time: float, head: Pose, colour: Colour
) -> None:
    """Draw a robot's path, fading with age. It begins at the start, or where the user last put the robot."""
    last, path, scenario = min(int(time), recording.ticks), recording.frames[["x", "y"]][:, seat], recording.scenario
    edits = [segment.tick for segment in recording.segments[1:] if segment.tick <= last]
    leap = 2 * scenario.robot_of(recording.sides[seat]).speed * scenario.rules.tick
    first = max((tick for tick in edits if math.dist(*path[tick - 1 : tick + 1].tolist()) > leap), default=0)
    frames = recording.frames[first : last + 1 : 1 + (last - first) // _TRAIL_POINTS, seat]
    points = viewport.points(np.c_[np.r_[frames["x"], head[0]], np.r_[frames["y"], head[1]]])
    stride = _TRAIL_POINTS // _TRAIL_SHADES
    for end in reversed(range(len(points), 1, -stride)):
        freshness = 1 - (len(points) - end) / _TRAIL_POINTS
        shade = theme.mix(theme.FLOOR, colour, 0.3 + 0.5 * freshness**2)
        canvas.lines(points[max(end - stride - 1, 0) : end], shade, 2)


def draw_short_trails(
    canvas: Canvas,
    viewport: Viewport,
    recording: Recording,
    time: float,
    heads: Sequence[Pose],
    colours: Sequence[Colour],
) -> None:
    """Draw a thin line through each robot's last few places."""
    last = min(int(time), recording.ticks)
    frames = recording.frames[max(last - _SHORT_TRAIL, recording.segment_at(time).tick) : last + 1][::-2][::-1]
    places = np.concatenate([np.stack([frames["x"], frames["y"]], axis=-1), np.array(heads)[None, :, :2]])
    paths = viewport.points(places.swapaxes(0, 1)).reshape(len(heads), -1, 2)
    shades = {colour: theme.mix(theme.FLOOR, colour, 0.5) for colour in set(colours)}
    canvas.hairlines(list(paths), [shades[colour] for colour in colours])


def draw_ghosts(canvas: Canvas, viewport: Viewport, paths: Array, time: float, radius: float) -> None:
    """Draw the ghosts whose own bouts have not ended yet. `paths` is `Playback.ghosts`."""
    if (tick := int(time)) + 1 >= paths.shape[1]:
        return
    poses = paths[:, tick] + (time - tick) * (paths[:, tick + 1] - paths[:, tick])
    poses = poses[np.isfinite(poses[:, 0])]
    pixels = max(2, min(round(0.8 * radius * viewport.scale * canvas.scale), _WIDEST_GHOST))
    headings = ((poses[:, 2] / math.tau * _GHOST_HEADINGS).round().astype(int) % _GHOST_HEADINGS).tolist()
    canvas.stamp([_ghost(pixels, heading) for heading in headings], viewport.points(poses[:, :2]))


@theme.cached(32)
def _body(radius: int, colour: Colour) -> Surface:
    """An image of a robot that faces right, on a square with sides of three radii."""
    body, dark = Surface((3 * radius, 3 * radius), pygame.SRCALPHA), theme.mix(colour, theme.FLOOR, 0.8)
    body.fill((*colour, 0))
    canvas = Canvas(body, radius, (-1.5 * radius, -1.5 * radius))
    canvas.fill(pygame.FRect(-1, -1, 2, 2), colour, 1)
    for side in (-1, 1):
        wheel = pygame.FRect(-0.52, side * 0.9 - 0.19, 1.04, 0.38)
        canvas.fill(wheel.inflate(0.14, 0.14), dark, 0.2)
        canvas.fill(wheel, theme.mix(colour, theme.TEXT, 0.75), 0.14)
    canvas.polygon([(0.75, 0), (-0.35, 0.42), (-0.1, 0), (-0.35, -0.42)], dark)
    return body


@theme.cached(4 * _GHOST_HEADINGS)
def _ghost(radius: int, heading: int) -> Surface:
    ghost, angle = Surface((4 * radius, 4 * radius), pygame.SRCALPHA), heading / _GHOST_HEADINGS * math.tau
    ghost.fill((*theme.GHOST, 0))
    centre = 2 * radius, 2 * radius
    pygame.draw.circle(ghost, (*theme.GHOST, 44), centre, 2 * radius)
    corners = [
        toward(centre, angle + turn, radius * length) for turn, length in ((0, 1.5), (2.3, 1), (0, -0.2), (-2.3, 1))
    ]
    pygame.draw.polygon(ghost, (*theme.GHOST, 150), corners)
    return pygame.transform.smoothscale(ghost, centre)
