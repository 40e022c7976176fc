from typing import Literal

import numpy as np
import pygame
import pytest

from neatarena.agents.sensors import RimSensor
from neatarena.viewer.drawing.arena.sensors import draw_sensors
from neatarena.viewer.drawing.painter import Painter
from neatarena.viewer.graphics import theme
from neatarena.viewer.graphics.camera import Camera
from neatarena.viewer.graphics.canvas import Canvas
from neatarena.viewer.graphics.view_options import ViewOptions
from neatarena.viewer.model.snapshot import Snapshot
from neatarena.viewer.model.sources import open_replay


class Feeler(RimSensor):
    kind: Literal["feeler"] = "feeler"


class Nose(RimSensor):
    kind: Literal["nose"] = "nose"
    view: float = 60


class Whisker(RimSensor):
    kind: Literal["whisker"] = "whisker"
    range: float = 2


@pytest.mark.parametrize("model", [Feeler, Nose, Whisker])
def test_a_new_kind_of_sensor_is_drawn_on_its_side_and_shows_its_reading(model):
    def ink(reading):
        canvas = Canvas(pygame.Surface((200, 200)), 1)
        viewport = Camera().viewport(canvas.area, (10, 10))
        draw_sensors(canvas, viewport, (5, 5, 0), 1, [model(angle=90)], np.array([reading]), theme.SIDES)
        return pygame.surfarray.array3d(canvas.surface)

    assert ink(1).sum() > ink(0).sum() > 0
    assert not ink(1)[:, 100:].any()


def painted(painter, snapshot):
    canvas = Canvas(pygame.Surface((640, 400)), 1)
    painter.draw(canvas, canvas.area, snapshot)
    return pygame.surfarray.array3d(canvas.surface)


def test_a_frame_does_not_depend_on_those_that_were_drawn_before_it(seeker):
    playback = open_replay(seeker).playbacks[0].frozen()
    assert len(playback.recording.moment(playback.length).lights) < len(playback.recording.moment(0).lights)
    view = ViewOptions()
    painter = Painter(view)
    for time, zoom in ((0, 1), (playback.length, 1), (playback.length, 3), (1, 1)):
        snapshot, view.camera.zoom = Snapshot("", (playback,), time), zoom
        assert (painted(painter, snapshot) == painted(Painter(view), snapshot)).all()


def test_the_floor_lies_where_the_viewport_says_and_the_ending_leaves_it_clear(seeker):
    playback, painter = open_replay(seeker).playbacks[0].frozen(), Painter(ViewOptions(trails=False, sensors=False))
    last = painted(painter, Snapshot("", (playback,), playback.length))
    just_before = painted(painter, Snapshot("", (playback,), playback.length - 1e-9))
    (left, top), (right, bottom) = np.round(painter.viewports[0].points([(0, 7), (7, 0)])).astype(int)
    floor = last[left + 1 : right - 1, top + 1 : bottom - 1]
    assert not (floor == theme.PANEL).all(axis=2).any()
    assert (floor != just_before[left + 1 : right - 1, top + 1 : bottom - 1]).any(axis=2).mean() < 0.02
    assert (last[:, bottom + 6 :] != just_before[:, bottom + 6 :])[left:right].any()
