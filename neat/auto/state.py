"""The default search's own part of a saved state, and the checks that it must pass before a search goes on from it."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from ..breeding.species import SPECIES
from ..genetics.arrays import LINK, NODE, Genes, Shape
from ..genetics.genome import Genome
from ..jit.compile import Array
from ..sections import Count, Rate
from ..state import CONTEST_KEY, ROUNDS_KEY, STRICT, State, checked_column, parsed, saved_array
from .ascent import Ascent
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


class ContestState(NamedTuple):
    descended: bool
    next_number: int
    ascent: Ascent
    inputs: InputStatistics


_NUMBERS = TypeAdapter(tuple[Rounds, LastGeneration, list[Progress]], config=STRICT)
_CONTEST_NUMBERS = TypeAdapter(tuple[bool, Count], config=STRICT)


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
    whole = checked_column(arrays, "whole", SPECIES)
    if len(whole) != 1 or whole["first"][0]:
        raise ValueError("the state's record of its rounds is damaged")
    drawn = np.bincount(saved.membership[1:], minlength=len(saved.species))
    fits = len(progress) == len(drawn) and drawn.all() and (drawn == saved.species["offspring"]).all()
    if not (fits if saved.counters.generation else len(saved.species) == 1):
        raise ValueError("the species do not match the genomes")
    lineages = [
        _lineage(arrays, f"species_{index}_", shape, rounds.next_number, each) for index, each in enumerate(progress)
    ]
    return AutoState(rounds, last, lineages, _inputs(arrays, shape), whole)


def contest_arrays(state: ContestState) -> dict[str, Array]:
    ascent = state.ascent
    parts = ascent.structure._asdict() | {"mean": ascent.mean, "centre": ascent.centre}
    arrays = {CONTEST_KEY: np.array(json.dumps(state[:2])), "inputs": np.array(state.inputs)}
    return arrays | {f"species_0_{name}": part.copy() for name, part in parts.items()}


def contest_state_of(arrays: Mapping[str, Array], saved: State) -> ContestState:
    """The reverse. Raises ValueError if the arrays are damaged, or do not fit the rest of the state."""
    (descended, next_number), shape = parsed(arrays, CONTEST_KEY, _CONTEST_NUMBERS), saved.genomes.shape
    if len(saved.species) != 1:
        raise ValueError("the species do not match the genomes")
    genes, size = _structure(arrays, "species_0_", shape, next_number)
    mean, centre = (_floats(arrays, f"species_0_{name}", (size,)) for name in ("mean", "centre"))
    return ContestState(descended, next_number, Ascent(genes, mean, centre), _inputs(arrays, shape))


def _inputs(arrays: Mapping[str, Array], shape: Shape) -> InputStatistics:
    inputs = InputStatistics(*_floats(arrays, "inputs", (2, shape.inputs)))
    if (inputs.variances < 0).any():
        raise ValueError("the state's record of its inputs is damaged")
    return inputs


def _lineage(arrays: Mapping[str, Array], prefix: str, shape: Shape, next_number: int, progress: Progress) -> Lineage:
    genes, size = _structure(arrays, prefix, shape, next_number)
    mean, path, centre = (_floats(arrays, prefix + name, (size,)) for name in ("mean", "path", "centre"))
    factor = _floats(arrays, f"{prefix}factor", (size,), (size, size))
    return Lineage(genes, Gaussian(mean, factor, path), centre, progress)


def _structure(arrays: Mapping[str, Array], prefix: str, shape: Shape, next_number: int) -> tuple[Genes, int]:
    """With its number of parameters."""
    genes = Genes(checked_column(arrays, f"{prefix}nodes", NODE), checked_column(arrays, f"{prefix}links", LINK))
    size = len(Genome(shape, genes).parameters)
    if not genes.links["enabled"].all():
        raise ValueError(f"the state's {prefix}links are damaged")
    if (genes.nodes["id"] >= next_number).any() or (genes.links["innovation"] >= next_number).any():
        raise ValueError("the state's record of its rounds would give a new gene the number of an old one")
    return genes, size


def _floats(arrays: Mapping[str, Array], name: str, *shapes: tuple[int, ...]) -> Array:
    array = saved_array(arrays, name)
    if array.dtype != np.float64 or array.shape not in shapes or not np.isfinite(array).all():
        raise ValueError(f"the state's {name} is not the kind of array that state() gives")
    return array.copy()
