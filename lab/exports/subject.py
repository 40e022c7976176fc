"""What is exported: a genome, with names for its inputs and outputs, and its champion if it has one."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ...neat import Genome, load
from ...neat.genetics.genome_file import is_genome_file
from ..champions.file import Champion
from ..config.parse import path_from
from ..errors import InputError
from ..runs.lookup import ChampionLike, load_champion

NetworkLike = Genome | ChampionLike
"""A genome, its file, or a champion in any form."""
Names = Sequence[str] | None


class Subject(NamedTuple):
    genome: Genome
    input_names: tuple[str, ...]
    """These may be a user's own text. Each is one line, which a format must still escape in its own way."""
    output_names: tuple[str, ...]
    champion: Champion | None

    @classmethod
    def of(cls, source: NetworkLike, input_names: Names = None, output_names: Names = None) -> Self:
        found = _found(source)
        if isinstance(found, Genome):
            genome, champion = found, None
            inputs = [f"input {index}" for index in range(genome.shape.inputs)]
            outputs = [f"output {index}" for index in range(genome.shape.outputs)]
        else:
            genome, champion = found.genome, found
            inputs, outputs = champion.task.input_names, champion.task.output_names
        return cls(genome, _names("input", input_names, inputs), _names("output", output_names, outputs), champion)


def _found(source: NetworkLike) -> Genome | Champion:
    if isinstance(source, Genome):
        return source
    try:
        return load_champion(source)
    except InputError:
        if not (isinstance(source, str | os.PathLike) and is_genome_file(path_from(Path(), os.fspath(source)))):
            raise
    try:
        return load(source)
    except ValueError as error:
        raise InputError(str(error)) from None


def _names(kind: str, given: Names, defaults: Sequence[str]) -> tuple[str, ...]:
    given = defaults if given is None else given
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
    if len(names) != len(defaults) or not all(isinstance(name, str) for name in names):
        raise InputError(
            f"{kind}_names must be a list with a name for each {kind}, {len(defaults)} in all, not {given!r:.60}"
        )
    return tuple("".join(letter if letter.isprintable() else " " for letter in name) for name in names)
