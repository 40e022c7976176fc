"""Zooming and panning: which part of an arena a panel shows."""

from dataclasses import dataclass

import numpy as np
from pygame import FRect

from ...neat.jit.compile import Array
from .canvas import Point, Points

MAX_ZOOM = 12.0


@dataclass(frozen=True)
class Viewport:
    """Converts between the arena's coordinates, in which y points up, and the canvas's, in which it points down."""

    rect: FRect
    origin: Point
    """Where the arena's point (0, 0) lies on the canvas."""
    scale: float
    """Canvas units for each unit of the arena."""

    def point(self, x: float, y: float) -> Point:
        """From the arena to the canvas."""
        return self.origin[0] + x * self.scale, self.origin[1] - y * self.scale

    def points(self, points: Points) -> Array:
        return np.reshape(points, (-1, 2)) * (self.scale, -self.scale) + self.origin

    def place(self, point: Point) -> Point:
        """From the canvas to the arena."""
        return (point[0] - self.origin[0]) / self.scale, (self.origin[1] - point[1]) / self.scale


@dataclass
class Camera:
    zoom: float = 1.0
    centre: Point = (0.5, 0.5)
    """The point in the middle of the panel, as shares of the arena's width and height."""

    def viewport(self, rect: FRect, size: Point, margin: float = 14) -> Viewport:
        """The viewport for an arena of this `size` in the panel `rect`. At a zoom of 1, the whole arena just fits."""
        scale = self.zoom * max(min((rect.width - 2 * margin) / size[0], (rect.height - 2 * margin) / size[1]), 1e-9)
        x, y = self.centre[0] * size[0] * scale, self.centre[1] * size[1] * scale
        return Viewport(rect, (rect.centerx - x, rect.centery + y), scale)

    def zoom_by(self, factor: float, around: Point | None = None) -> None:
        """Multiply the zoom by `factor`. The point `around`, given like `centre`, keeps its place on the screen."""
        zoom, (x, y) = min(max(self.zoom * factor, 1.0), MAX_ZOOM), around or self.centre
        keep, self.zoom = 1 - self.zoom / zoom, zoom
        self.pan((x - self.centre[0]) * keep, (y - self.centre[1]) * keep)
        if zoom == 1:
            self.fit()

    def pan(self, across: float, up: float) -> None:
        self.centre = min(max(self.centre[0] + across, 0), 1), min(max(self.centre[1] + up, 0), 1)

    def fit(self) -> None:
        self.zoom, self.centre = 1.0, (0.5, 0.5)
