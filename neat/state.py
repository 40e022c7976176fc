"""A population's state as plain arrays, and the checks that such arrays must pass before it goes on from them."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from .breeding.species import SPECIES
from .genetics.arrays import LINK, NODE, Pool, Shape
from .genetics.genome import Genomes
from .genetics.innovations import INNOVATION
from .jit.compile import Array
from .pruning.schedules import Phase
from .sections import Count, Positive, PositiveCount
from .settings import PopulationSize
from .tuning.freeze import Plateau

ROUNDS_KEY, CONTEST_KEY = "rounds", "contest_counters"
"""A state of the `auto` algorithm has one of these keys, and no other state has either."""


class Counters(NamedTuple):
    generation: Count
    threshold: Positive
    next_species: PositiveCount
    phase: Phase
    plateau: Plateau


class State(NamedTuple):
    genomes: Genomes
    membership: Array
    """The position in `species` of each genome's species."""
    species: Array
    innovations: Array
    counters: Counters
    seed: int
    size: int
    """The `population` setting, which is the size of the generation after `genomes`."""


class _Arguments(NamedTuple):
    seed: int
    size: PopulationSize
    inputs: int
    outputs: int
    recurrent: bool


STRICT = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)
_COUNTERS, _ARGUMENTS = TypeAdapter(Counters, config=STRICT), TypeAdapter(_Arguments, config=STRICT)


def arrays_of(state: State) -> dict[str, Array]:
    return {
        **state.genomes.pool._asdict(),
        "membership": state.membership,
        "species": state.species.copy(),
        "innovations": state.innovations,
        "counters": np.array(json.dumps(state.counters, default=asdict)),
        "arguments": np.array(json.dumps(_Arguments(state.seed, state.size, *state.genomes.shape))),
    }


def state_of(arrays: Mapping[str, Array], shape: Shape, seed: int, size: int) -> State:
    """Check and copy the state that the arrays hold. `seed` and `size` are used if the arrays do not give them."""
    if "arguments" in arrays:
        seed, size, *saved_shape = parsed(arrays, "arguments", _ARGUMENTS)
        if Shape(*saved_shape) != shape:
            raise ValueError(f"the state has {Shape(*saved_shape)}, but the population has {shape}")
    state = State(
        genomes_in(arrays, shape),
        checked_column(arrays, "membership", np.dtype(np.int64)),
        _species_in(arrays),
        checked_column(arrays, "innovations", INNOVATION),
        parsed(arrays, "counters", _COUNTERS),
        seed,
        size,
    )
    _check_counters(state.counters)
    _check_species(state)
    if not is_auto(arrays):
        check_innovations(state.genomes, state.innovations)
    return state


def is_auto(arrays: Mapping[str, Array]) -> bool:
    return ROUNDS_KEY in arrays or CONTEST_KEY in arrays


def genomes_in(arrays: Mapping[str, Array], shape: Shape) -> Genomes:
    pool = Pool(
        checked_column(arrays, "nodes", NODE),
        checked_column(arrays, "links", LINK),
        checked_column(arrays, "node_starts", np.dtype(np.int64)),
        checked_column(arrays, "link_starts", np.dtype(np.int64)),
    )
    if len(pool.node_starts) < 2:
        raise ValueError("the state has no genomes")
    return Genomes(shape, pool, check=False).checked()


def saved_array(arrays: Mapping[str, Array], name: str) -> Array:
    if name not in arrays:
        raise ValueError(f"the state lacks its {name}")
    return np.asarray(arrays[name])


def checked_column(arrays: Mapping[str, Array], name: str, dtype: np.dtype[Any]) -> Array:
    array = saved_array(arrays, name)
    if array.ndim != 1 or array.dtype.names != dtype.names or not np.can_cast(array.dtype, dtype):
        raise ValueError(f"the state's {name} are not the kind of array that state() gives")
    # A loaded dtype has lost its aligned flag, which numba needs and which `np.array(array, dtype)` would not restore.
    if array.dtype == dtype:
        return np.ascontiguousarray(array).view(np.uint8).copy().view(dtype)  # far quicker than field by field
    column = np.zeros(len(array), dtype)
    column[:] = array
    return column


def _species_in(arrays: Mapping[str, Array]) -> Array:
    """Species that were saved without an age count it from now."""
    if "age" in (saved_array(arrays, "species").dtype.names or ()):
        return checked_column(arrays, "species", SPECIES)
    names = [name for name in SPECIES.names or () if name != "age"]
    saved = checked_column(arrays, "species", SPECIES[names])
    species = np.zeros(len(saved), SPECIES)
    species[names] = saved
    return species


def parsed(arrays: Mapping[str, Array], name: str, adapter: TypeAdapter[Any]) -> Any:
    try:
        return adapter.validate_json(str(saved_array(arrays, name)))
    except ValidationError as error:
        raise ValueError(f"the state's {name} are damaged: {error.errors()[0]['msg'].lower()}") from None


def _check_counters(counters: Counters) -> None:
    phase = counters.phase
    in_the_past = all(
        0 <= n <= counters.generation for n in (phase.since, phase.floor_generation, counters.plateau.length)
    )
    if not in_the_past or (phase.floor or 0) < 0:
        raise ValueError("the state's counters are damaged: one is negative, or later than its generation")


def _check_species(state: State) -> None:
    species, membership, counters = state.species, state.membership, state.counters
    if len(membership) != len(state.genomes) or not _within(membership, 0, len(species) - 1):
        raise ValueError("the state's species do not match the genomes")
    sizes = np.bincount(membership, minlength=len(species))
    if not (sizes.all() and (species["size"] == sizes).all() and (species["first"] == sizes.cumsum() - sizes).all()):
        raise ValueError("the state's species do not match the genomes")
    largest = np.finfo(float).max
    ranges = {
        "id": (1, counters.next_species - 1),
        "age": (0, counters.generation),
        "stagnant": (0, counters.generation),
        "offspring": (0, largest),
        "best": (-largest, largest),
        "mean": (-largest, largest),
        "record": (-np.inf, largest),
        "share": (0, largest),
        "rate_scale": (0, 1),
    }
    for name, (least, most) in ranges.items():
        if not _within(species[name], least, most):
            raise ValueError(f"a species of the state has an impossible {name}")
    if len(np.unique(species["id"])) < len(species):
        raise ValueError("the ids of the state's species are repeated")


def check_innovations(genomes: Genomes, innovations: Array) -> None:
    """A number that the history does not hold would be given out again, to another gene."""
    nodes, links, _, _ = genomes.pool
    shape, last = genomes.shape, len(innovations) - 1
    if not (_within(links["innovation"], 0, last) and _within(nodes["id"], 0, shape.inputs + shape.outputs + last)):
        raise ValueError("the state's innovations do not match its genomes")


def _within(numbers: Array, least: float, most: float) -> bool:
    """False if any is NaN."""
    return bool(((numbers >= least) & (numbers <= most)).all())
