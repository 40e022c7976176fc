from typing import Literal

import numpy as np
import pygame
import pytest

from neatarena.agents.sensors import RimSensor
from neatarena.viewer.drawing import theme
from neatarena.viewer.drawing.camera import Camera
from neatarena.viewer.drawing.canvas import Canvas
from neatarena.viewer.drawing.look import Look
from neatarena.viewer.drawing.painter import Painter
from neatarena.viewer.drawing.robots import draw_sensors
from neatarena.viewer.model.opening import open_replay
from neatarena.viewer.model.picture import Picture


class Bumper(RimSensor):
    kind: Literal["bumper"] = "bumper"


class Nose(RimSensor):
    kind: Literal["nose"] = "nose"
    view: float = 60


class Whisker(RimSensor):
    kind: Literal["whisker"] = "whisker"
    range: float = 2


@pytest.mark.parametrize("model", [Bumper, Nose, Whisker])
def test_a_new_kind_of_sensor_is_drawn_on_its_side_and_shows_its_reading(model):
    def ink(reading):
        canvas = Canvas(pygame.Surface((200, 200)), 1)
        lens = Camera().lens(canvas.area, (10, 10))
        draw_sensors(canvas, lens, (5, 5, 0), 1, [model(angle=90)], np.array([reading]), theme.ORANGE)
        return pygame.surfarray.array3d(canvas.surface)

    assert ink(1).sum() > ink(0).sum() > 0
    assert not ink(1)[:, 100:].any()


def painted(painter, picture):
    canvas = Canvas(pygame.Surface((640, 400)), 1)
    painter.draw(canvas, canvas.area, picture)
    return pygame.surfarray.array3d(canvas.surface)


def test_a_frame_does_not_depend_on_those_that_were_drawn_before_it(seeker):
    show = open_replay(seeker).shows[0].frozen()
    assert len(show.recording.moment(show.length).lights) < len(show.recording.moment(0).lights)
    look = Look()
    painter = Painter(look)
    for time, zoom in ((0, 1), (show.length, 1), (show.length, 3), (1, 1)):
        picture, look.camera.zoom = Picture("", (show,), time), zoom
        assert (painted(painter, picture) == painted(Painter(look), picture)).all()


def test_the_floor_lies_where_the_lens_says_and_the_ending_leaves_it_clear(seeker):
    show, painter = open_replay(seeker).shows[0].frozen(), Painter(Look(trails=False, sensors=False))
    last = painted(painter, Picture("", (show,), show.length))
    just_before = painted(painter, Picture("", (show,), show.length - 1e-9))
    (left, top), (right, bottom) = np.round(painter.lenses[0].points([(0, 7), (7, 0)])).astype(int)
    floor = last[left + 1 : right - 1, top + 1 : bottom - 1]
    assert not (floor == theme.PANEL).all(axis=2).any()
    assert (floor != just_before[left + 1 : right - 1, top + 1 : bottom - 1]).any(axis=2).mean() < 0.02
    assert (last[:, bottom + 6 :] != just_before[:, bottom + 6 :])[left:right].any()
