"""Panning and zooming an arena with the mouse."""

from ..graphics.camera import Camera, Viewport
from ..graphics.canvas import Point
from ..widgets.controls import Drag

ZOOM_STEP = 1.25


def pan(camera: Camera, viewport: Viewport, size: Point, start: Point) -> Drag:
    """Start a drag that keeps the same place of an arena of this `size` under the pointer."""
    (x, y), (across, up) = camera.centre, _share(viewport, size, start)

    def drag(point: Point) -> None:
        now, camera.centre = _share(viewport, size, point), (x, y)
        camera.pan(across - now[0], up - now[1])

    return Drag(drag)


def zoom(camera: Camera, viewport: Viewport, size: Point, point: Point, notches: float) -> None:
    camera.zoom_by(ZOOM_STEP**notches, _share(viewport, size, point))


def _share(viewport: Viewport, size: Point, point: Point) -> Point:
    x, y = viewport.place(point)
    return x / size[0], y / size[1]
