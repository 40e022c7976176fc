"""Encoding a GIF."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image
from pygame import Surface, surfarray

from ...neat.jit.compile import Array
from ..graphics import theme

_COLOURS = 255
"""A GIF has 256 colours. The last is kept to mark the pixels that did not change since the frame before."""
_FLAT_COLOURS = 20


def encode_gif(frames: Iterable[Surface], samples: Iterable[Surface], rate: int) -> bytes:
    """The bytes of a GIF with `rate` frames a second. The surfaces must have 32 bits a pixel.

    All frames share one palette, which is made from `samples`, so that colours do not flicker.
    """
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
    """The pixels as an array of shape (height, width), each as the integer 0xRRGGBB."""
    return surfarray.pixels2d(surface).T & 0xFFFFFF


def _palette(samples: Sequence[Array]) -> Array:
    """A palette with the commonest colours exactly, and the others chosen by the median cut algorithm.

    Each colour is weighted by the cube root of its count, so that rare colours are not lost.
    """
    colours, counts = np.unique(samples, return_counts=True)
    weighted = _channels(colours.repeat(np.cbrt(counts).astype(int)))
    cut = Image.fromarray(weighted.astype(np.uint8)[None]).quantize(_COLOURS - _FLAT_COLOURS - len(_key_colours()))
    return np.r_[
        _key_colours(),
        _channels(colours[counts.argsort()[-_FLAT_COLOURS:]]),
        np.reshape(cut.getpalette() or (), (-1, 3)),
    ]


def _channels(colours: Array) -> Array:
    return ((colours[:, None] >> (16, 8, 0)) & 255).astype(float)


def _key_colours() -> list[theme.Colour]:
    """These colours carry meaning, so the palette includes them even if few pixels have them."""
    inks = theme.BLUE, theme.ORANGE, theme.LIGHT, theme.GREEN, theme.PURPLE, theme.RED
    return [theme.mix(theme.PANEL, ink, share) for ink in inks for share in (0.4, 0.6, 0.8, 1)]
