"""Encoding a GIF."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image
from pygame import Surface, surfarray

from ..neat.jit.compile import Array
from .drawing import theme

_COLOURS = 255
"""The last place is left for the parts of a frame that did not change."""
_FLAT_COLOURS = 20
_INKS = [
    theme.mix(theme.PANEL, ink, share)
    for ink in (theme.BLUE, theme.ORANGE, theme.YELLOW, theme.GREEN, theme.PURPLE)
    for share in (0.4, 0.6, 0.8, 1)
]
"""These carry meaning even where few pixels have them."""


def encode_gif(frames: Iterable[Surface], samples: Iterable[Surface], rate: int) -> bytes:
    """Frames have 32 bits a pixel. One palette, made from `samples`, keeps colours from flickering."""
    palette = _palette([_colours(sample) for sample in samples])
    # Pillow's own mapping to a palette drops each channel's last two bits, which turns a dim glow into rings.
    nearest = np.full(2**24, _COLOURS, np.uint8)

    def indexed(frame: Surface) -> Image.Image:
        colours = _colours(frame)
        indices = nearest.take(colours)
        unknown = indices == _COLOURS
        new, places = np.unique(colours[unknown], return_inverse=True)
        nearest[new] = ((palette**2).sum(axis=1) - 2 * _channels(new) @ palette.T).argmin(axis=1)
        indices[unknown] = nearest[new][places]
        image = Image.fromarray(indices)
        image.putpalette(palette.astype(np.uint8).tobytes())
        return image

    images, buffer = map(indexed, frames), io.BytesIO()
    next(images).save(buffer, "GIF", save_all=True, append_images=images, duration=1000 // rate, loop=0)
    return buffer.getvalue()


def _colours(surface: Surface) -> Array:
    """(height, width) of 0xRRGGBB."""
    return surfarray.pixels2d(surface).T & 0xFFFFFF


def _palette(samples: Sequence[Array]) -> Array:
    """The commonest colours exactly, and the rest by median cut, with rare ones given more than their due."""
    colours, counts = np.unique(samples, return_counts=True)
    weighted = _channels(colours.repeat(np.cbrt(counts).astype(int)))
    cut = Image.fromarray(weighted.astype(np.uint8)[None]).quantize(_COLOURS - _FLAT_COLOURS - len(_INKS))
    return np.r_[
        _INKS, _channels(colours[counts.argsort()[-_FLAT_COLOURS:]]), np.reshape(cut.getpalette() or (), (-1, 3))
    ]


def _channels(colours: Array) -> Array:
    return ((colours[:, None] >> (16, 8, 0)) & 255).astype(float)
