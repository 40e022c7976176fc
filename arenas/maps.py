"""Maps: the dark parts of a picture, as outlines.

An arena keeps the outlines and not the picture's name, so a saved run or champion does not need the file. They are
kept as one text in the WKT format, with the picture stretched to the square from (0, 0) to (1, 1) and y pointing up.
"""

import re
import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..neat.jit.compile import Array

if TYPE_CHECKING:
    from shapely import Geometry

MAX_PIXELS = 4096 * 4096
MAX_SIDES = 5000
"""The most straight pieces that a map's outlines may have."""

_MAX_BORDER = 400_000
"""The most pairs of a dark and a light pixel side by side. It refuses a photograph before the work of tracing it."""
_GRID_SIDE = 128
"""In a picture up to this size with only two shades, each pixel is meant as a square."""
_DARK = 0.501
"""A hair above half, so that dark pixels that touch only at their corners are joined."""
_DECIMALS = 5
_TOO_FINE = (
    f"has too much detail for the limit of {MAX_SIDES:,} straight pieces; use a drawing with plain, filled shapes"
)


def is_traced(value: Any) -> bool:
    """Whether a value of `arena.map` is outlines already, and not the path of a picture."""
    return isinstance(value, str) and bool(re.match(r"(?i)\s*(multi)?polygon\s*(\(\s*\(|empty\s*$)", value))


def as_outlines(value: Any) -> Any:
    """Check a value of `arena.map`, and trace it if it is the path of a picture."""
    if not isinstance(value, str | Path):
        raise ValueError("should be the name of a picture's file, such as room.png")
    outlines = str(value) if is_traced(value) else traced(Path(value))
    dark_parts(outlines)
    return outlines


@lru_cache(maxsize=64)
def dark_parts(outlines: str) -> "Geometry":
    """The polygons that a traced map describes."""
    import shapely

    parts: Any = shapely.from_wkt(outlines, on_invalid="ignore")
    if parts is not None and shapely.get_num_coordinates(parts) > 2 * MAX_SIDES:
        raise ValueError(f"the map {_TOO_FINE}")
    if parts is None or not parts.is_valid or not (parts.is_empty or shapely.box(0, 0, 1, 1).covers(parts)):
        raise ValueError("these outlines are damaged; give the name of the picture again")
    return parts


def traced(path: Path) -> str:
    """The outlines of a picture's dark parts."""
    import shapely

    shades = _shades(path)
    dark = shades < _DARK
    if np.ptp(shades) > 0.1 and (dark.all() or not dark.any()):
        missing = "lighter" if dark.all() else "darker"
        raise ValueError(f"nothing in {path.name} is {missing} than middle grey; draw it in black and white")
    if np.count_nonzero(np.diff(dark, axis=0)) + np.count_nonzero(np.diff(dark, axis=1)) > _MAX_BORDER:
        raise ValueError(f"{path.name} {_TOO_FINE}")
    height, width = shades.shape
    if max(height, width) <= _GRID_SIDE and len(np.unique(shades)) <= 2:
        rows, columns = np.nonzero(dark)
        parts, tolerance = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)), 0.0
    else:
        parts, tolerance = _dark_areas(shades), min(1.0, max(height, width) / 300)
    # Simplifying with care that no outlines cross is slow for very many, so they are first counted without it.
    rough = shapely.simplify(shapely.get_rings(shapely.get_parts(parts)), tolerance, preserve_topology=False)
    if np.maximum(shapely.get_num_coordinates(rough), 4).sum() > MAX_SIDES:
        raise ValueError(f"{path.name} {_TOO_FINE}")
    parts = shapely.transform(shapely.simplify(parts, tolerance), lambda points: points / (width, -height) + (0, 1))
    parts = shapely.set_precision(shapely.buffer(parts, 0), 10**-_DECIMALS)
    return shapely.to_wkt(shapely.normalize(parts), rounding_precision=_DECIMALS)


def _dark_areas(shades: Array) -> "Geometry":
    """Polygons in pixels. An edge passes between pixels where the shade is middle grey, so soft edges stay smooth."""
    import contourpy
    import shapely

    # The shades belong to the pixels' centres. One more row on each side carries them to the picture's edges.
    x, y = (np.concatenate([[0], np.arange(count) + 0.5, [count]]) for count in shades.shape[::-1])
    tracer: Any = contourpy.contour_generator(x, y, np.pad(shades, 1, "edge"), fill_type="OuterOffset")
    areas = (np.split(points, starts[1:-1]) for points, starts in zip(*tracer.filled(-1, _DARK), strict=True))
    return shapely.MultiPolygon([shapely.Polygon(outer, holes) for outer, *holes in areas])


def _shades(path: Path) -> Array:
    """How light each pixel is, from 0 to 1, with the top row first."""
    from PIL import Image, ImageOps

    if not path.is_file():
        raise ValueError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    too_large = ValueError(f"{path.name} has more than the limit of {MAX_PIXELS:,} pixels; scale it down")
    Image.init()
    # Pillow would run an EPS file as a program, in Ghostscript.
    formats = [name for name in Image.OPEN if name != "EPS"]
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as file:
            picture = ImageOps.exif_transpose(file) if file.width * file.height <= MAX_PIXELS else None
    except Image.DecompressionBombError:
        raise too_large from None
    except PermissionError:
        raise ValueError(f"{path} cannot be read: permission denied") from None
    except Exception:  # each of Pillow's decoders has its own errors
        raise ValueError(f"{path.name} is not a picture, or is a damaged one; save it as PNG") from None
    if picture is None:
        raise too_large
    if picture.mode.startswith(("I", "F")):
        values = np.asarray(picture, np.float32)
        white = (
            65535 if picture.mode.startswith("I;16") else next((top for top in (1, 255) if values.max() <= top), 65535)
        )
        grey, opacity = (
            np.nan_to_num(values / white, nan=1).clip(0, 1),
            values != picture.info.get("transparency", np.nan),
        )
    else:
        grey, opacity = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA"), np.float32) / 255, 2, 0)
    on_white = 1 - (1 - grey) * opacity
    # A drawing in light ink on a clear background shows only on black.
    return on_white if (on_white < _DARK).any() or not opacity.any() else grey * opacity
