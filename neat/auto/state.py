"""The default search's own part of a saved state, and the checks that it must pass before a search goes on from it."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from ..breeding.species import SPECIES
from ..genetics.arrays import LINK, NODE, Genes, Shape
from ..genetics.genome import Genome
from ..jit.compile import Array
from ..sections import Rate
from ..state import ROUNDS_KEY, State, checked_column, parsed, saved_array
from .gaussian import Gaussian
from .lineage import Lineage, Progress
from .rounds import Rounds
from .scaling import InputStatistics


class LastGeneration(NamedTuple):
    best_fitness: float
    mean_fitness: float
    noisiness: Rate
    """0 if fitness had no noise, and 1 if noise made most of the differences between genomes."""


class AutoState(NamedTuple):
    rounds: Rounds
    last: LastGeneration
    lineages: list[Lineage]
    inputs: InputStatistics
    whole: Array
    """One `SPECIES` record for the whole population, as the pruning schedule sees it."""


_NUMBERS = TypeAdapter(
    tuple[Rounds, LastGeneration, list[Progress]],
    config=ConfigDict(strict=True, allow_inf_nan=False, defer_build=True),
)


def auto_arrays(state: AutoState) -> dict[str, Array]:
    numbers = asdict(state.rounds), state.last, [asdict(each.progress) for each in state.lineages]
    arrays = {ROUNDS_KEY: np.array(json.dumps(numbers)), "inputs": np.array(state.inputs), "whole": state.whole.copy()}
    for index, lineage in enumerate(state.lineages):
        parts = lineage.structure._asdict() | vars(lineage.gaussian) | {"centre": lineage.centre}
        arrays |= {f"species_{index}_{name}": part.copy() for name, part in parts.items()}
    return arrays


def auto_state_of(arrays: Mapping[str, Array], saved: State) -> AutoState:
    """The reverse. Raises ValueError if the arrays are damaged, or do not fit the rest of the state."""
    (rounds, last, progress), shape = parsed(arrays, ROUNDS_KEY, _NUMBERS), saved.genomes.shape
    inputs = InputStatistics(*_floats(arrays, "inputs", (2, shape.inputs)))
    whole = checked_column(arrays, "whole", SPECIES)
    if len(whole) != 1 or whole["first"][0] or (inputs.variances < 0).any():
        raise ValueError("the state's record of its rounds is damaged")
    drawn = np.bincount(saved.membership[1:], minlength=len(saved.species))
    fits = len(progress) == len(drawn) and drawn.all() and (drawn == saved.species["offspring"]).all()
    if not (fits if saved.counters.generation else len(saved.species) == 1):
        raise ValueError("the species do not match the genomes")
    lineages = [_lineage(arrays, f"species_{index}_", shape, each) for index, each in enumerate(progress)]
    numbers = (part for each in lineages for part in (each.structure.nodes["id"], each.structure.links["innovation"]))
    if any((part >= rounds.next_number).any() for part in numbers):
        raise ValueError("the state's record of its rounds would give a new gene the number of an old one")
    return AutoState(rounds, last, lineages, inputs, whole)


def _lineage(arrays: Mapping[str, Array], prefix: str, shape: Shape, progress: Progress) -> Lineage:
    genes = Genes(checked_column(arrays, f"{prefix}nodes", NODE), checked_column(arrays, f"{prefix}links", LINK))
    size = len(Genome(shape, genes).parameters)
    if not genes.links["enabled"].all():
        raise ValueError(f"the state's {prefix}links are damaged")
    mean, path, centre = (_floats(arrays, prefix + name, (size,)) for name in ("mean", "path", "centre"))
    factor = _floats(arrays, f"{prefix}factor", (size,), (size, size))
    return Lineage(genes, Gaussian(mean, factor, path), centre, progress)


def _floats(arrays: Mapping[str, Array], name: str, *shapes: tuple[int, ...]) -> Array:
    array = saved_array(arrays, name)
    if array.dtype != np.float64 or array.shape not in shapes or not np.isfinite(array).all():
        raise ValueError(f"the state's {name} is not the kind of array that state() gives")
    return array.copy()
