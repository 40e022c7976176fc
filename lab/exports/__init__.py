"""A network in forms that need no neatarena."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from ..arguments import AnyPath, MustBe, checked
from ..errors import InputError, suggestion
from ..io.files import unused_path, write_atomically
from .code import as_c, as_python
from .drawing import as_dot, as_svg
from .neat_python import as_neat_python
from .subject import Names, NetworkLike, Subject

FORMATS: dict[str, tuple[Callable[[Subject], str], tuple[str, ...]]] = {
    "neat-python": (as_neat_python, (".json",)),
    "python": (as_python, (".py",)),
    "c": (as_c, (".c",)),
    "svg": (as_svg, (".svg",)),
    "dot": (as_dot, (".dot", ".gv")),
}
"""Each format's writer and suffixes."""

FormatName = Annotated[str, MustBe("a format's name")]


@checked
def export(
    champion: NetworkLike,
    out: AnyPath,
    to: FormatName | None = None,
    overwrite: bool = False,
    *,
    input_names: Names = None,
    output_names: Names = None,
) -> Path:
    """Write a network in a form that can be used without neatarena, and return the file's path.

    - `champion` is a `neat.Genome`, a file that its `save` wrote, or a champion in any form that `load_champion` takes.
    - `out` is the file to write.
    - `to` is the format: `"python"` (`.py`), `"c"` (`.c`), `"neat-python"` (`.json`), `"svg"` (`.svg`) or `"dot"`
      (`.dot` or `.gv`). With None, the suffix of `out` decides.
    - `overwrite` allows an existing file to be replaced.
    - `input_names` and `output_names` are lists with a name for each input and each output. With None, a champion has
      those of its task, and a genome has `input 0`, `output 0` and so on.

    Raises InputError if the format is unknown, or if the file exists and `overwrite` is false.

    ```python
    lab.export("maze", "brain.py")
    ```
    """
    if to is None:
        to = next((name for name, (_, suffixes) in FORMATS.items() if Path(out).suffix.lower() in suffixes), None)
        if to is None:
            raise InputError(f"the suffix of {out} names no format; add --to, with one of {', '.join(FORMATS)}")
    if to.lower() not in FORMATS:
        raise InputError(f"no format is named {to!r}; {suggestion(to.lower(), FORMATS)}")
    path, (write, _) = unused_path(out, overwrite), FORMATS[to.lower()]
    write_atomically(path, write(Subject.of(champion, input_names, output_names)))
    return path
