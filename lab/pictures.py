"""`lab.draw`: a network, or the curves of an evolution, as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..neat import Result
from .errors import InputError
from .exports.drawing import as_svg
from .exports.subject import Names, NetworkLike, Subject
from .io.files import PathLike, unused_path, write_atomically

_LARGEST = 1e150
"""The length of an axis with larger numbers could overflow."""


@dataclass(frozen=True)
class Picture:
    """What `draw` returns. A Jupyter notebook shows it, and a script can save it."""

    svg: str = field(repr=False)
    """The picture as the text of an SVG file."""

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Write it to a file whose name ends in `.svg`, and return the path. Any web browser can show the file.

        Raises InputError if the file exists, unless `overwrite` is true.
        """
        path = unused_path(path, overwrite)
        if path.suffix.lower() != ".svg":
            raise InputError(f"cannot save {path}: the name must end in .svg")
        write_atomically(path, self.svg)
        return path

    def _repr_svg_(self) -> str:
        return self.svg


def draw(source: NetworkLike | Result, *, input_names: Names = None, output_names: Names = None) -> Picture:
    """Draw a network, or the curves of a `neat.Result`, and return a `Picture`.

    A network is a genome or a champion in any form that `export` takes, and the names are as for `export`.

    ```python
    lab.draw("light-seeking", input_names=["left eye", "right eye", "wall"]).save("brain.svg")
    ```
    """
    if not isinstance(source, Result):
        return Picture(as_svg(Subject.of(source, input_names, output_names)))
    if input_names is not None or output_names is not None:
        raise InputError("a result is drawn as curves, which have no names; for its network, draw result.genome")
    if not source.history:
        raise InputError("this result has no history to draw")
    return Picture(curves_svg(source.history))


def curves_svg(history: Sequence[Mapping[str, float]]) -> str:
    """The same curves as in a run's report, from one population's rows."""
    from .reports.run.figures import curves  # matplotlib takes a second to import, and a network needs none of it

    return curves({name: np.clip([row[name] for row in history], -_LARGEST, _LARGEST) for name in history[0]})
