"""The file in which `evolve` saves its work, so that the same call can go on from it."""

import hashlib
import io
import json
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from ..examples import Examples
from ..files import newer_format, read_arrays, write_atomically
from ..genetics.genome import Genome, Genomes
from ..genetics.genome_file import genome_from
from ..jit.compile import Array
from ..sections import Count
from ..state import checked_column, genomes_in
from ..user_code import digest_of
from .fitness_loop import Batch, Fitness, FitnessLoop
from .history import ROW, named
from .winner import Candidates, Scored

FORMAT, VERSION = "neatarena checkpoint", 1
PAUSE_SECONDS = 1.0
_SAMPLE_SIZE = 5
_ADVICE = "give another path, or delete the file to start again"


class _Ending(BaseModel, arbitrary_types_allowed=True, defer_build=True):
    winner: Scored
    evaluations: Count


class _Record(BaseModel, arbitrary_types_allowed=True, defer_build=True):
    """All in a checkpoint that is not an array."""

    format: str = FORMAT
    version: int = VERSION
    arguments: dict[str, Any]
    fitness: str
    """A hash of the examples, or of the function's code."""
    candidates: Candidates
    ending: _Ending | None = None
    """What the run returned, if it has ended. Under noise, choosing again would give another answer."""


class Checkpoint:
    def __init__(self, path: Path, loop: FitnessLoop) -> None:
        self._path, self._loop, self._digest = path.absolute(), loop, _digest_of(loop.fitness)
        self._stamp, self._due, self._saved_generations = _stamp_of(self._path), 0.0, 0
        self._record: _Record | None = None
        self._arrays: dict[str, Array] = {}

    def resume(self, any_seed: bool) -> None:
        """Put the loop where the file left off, if there is one. Raises ValueError if it is not of this very run."""
        if self._stamp is None:
            return
        loop, path = self._loop, self._path
        record, arrays = _read(path)
        for name, value in self._arguments().items():
            if record.arguments.get(name, value) != value and not (name == "seed" and any_seed):
                raise ValueError(f"{path} is of a run with {name}={record.arguments[name]}, not {value}; {_ADVICE}")
        with _damage_reported(path):
            loop.population.restore(arrays)
            history = checked_column(arrays, "history", ROW)
            sample = genomes_in(_unprefixed(arrays, "sample_"), loop.population.shape)
            scores = checked_column(arrays, "sample_fitness", np.dtype(np.float64))
            if not (0 < len(history) == loop.population.generation and len(scores) == len(sample)):
                raise ValueError("its parts do not fit together")
        if len(history) > loop.generations:
            raise ValueError(
                f"{path} is of a run that has done {len(history)} generations, so generations must be at least that"
            )
        if not self._is_same_fitness(record, sample, scores):
            raise ValueError(f"{path} is of a run with another fitness; {_ADVICE}")
        loop.history, loop.winner.candidates = history.tolist(), record.candidates
        loop.evaluations = int(named(loop.history[-1])["evaluations"])
        self._record, self._arrays, self._saved_generations = record, arrays, len(history)
        if record.ending and loop.finished:
            loop.chosen, loop.evaluations = record.ending.winner, record.ending.evaluations

    def _is_same_fitness(self, record: _Record, sample: Genomes, scores: Array) -> bool:
        """A function is judged by its scores, so that it may be edited. Under noise, only its code can tell."""
        if isinstance(self._loop.fitness, Examples) or record.candidates.noisy:
            return record.fitness == self._digest
        again = self._loop.scores_of(sample)
        if np.allclose(again, scores, rtol=1e-6, atol=0):
            return True
        # Classic NEAT never notices noise, and the default search takes two generations to.
        return record.fitness == self._digest and not np.array_equal(again, self._loop.scores_of(sample))

    def _arguments(self) -> dict[str, Any]:
        population = self._loop.population
        target = None if self._loop.target == np.inf else self._loop.target
        own = {"inputs": population.shape.inputs, "outputs": population.shape.outputs, "seed": population.seed}
        return own | {"target": target} | dict(_flattened(population.settings.model_dump(mode="json")))

    def save_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        """It does nothing if there is no new generation, or if one was left half bred."""
        loop, last, began = self._loop, self._loop.last, time.monotonic()
        if last is None or loop.breeding or last.number == self._saved_generations:
            return
        sample, scores = last.genomes, last.fitness
        # A batch's scores may depend on all its genomes together.
        if not isinstance(loop.fitness, Batch):
            chosen = np.argsort(-scores)[:: max(1, len(scores) // _SAMPLE_SIZE)][:_SAMPLE_SIZE]
            sample, scores = Genomes.of([sample[index] for index in chosen]), scores[chosen]
        self._arrays = loop.population.state() | {"history": np.array(loop.history, ROW), "sample_fitness": scores}
        self._arrays |= {f"sample_{name}": array for name, array in sample.pool._asdict().items()}
        self._write(_Record(arguments=self._arguments(), fitness=self._digest, candidates=loop.winner.candidates))
        self._saved_generations, now = last.number, time.monotonic()
        # A huge population would otherwise spend much of its time being saved.
        self._due = now + max(PAUSE_SECONDS, 20 * (now - began))

    def save_ending(self, winner: Scored) -> None:
        """The rest stays as it was before the winner was chosen, so that more generations can follow."""
        if self._record and not self._record.ending:
            ending = _Ending(winner=winner, evaluations=self._loop.evaluations)
            self._write(self._record.model_copy(update={"ending": ending}))

    def _write(self, record: _Record) -> None:
        if _stamp_of(self._path) not in (None, self._stamp):
            raise ValueError(f"another program has written to {self._path}; give each run a checkpoint of its own")
        text = json.dumps(record, default=lambda part: part.as_dict() if isinstance(part, Genome) else vars(part))
        arrays: dict[str, Any] = self._arrays | {"evolve": np.array(text.encode())}
        np.savez(buffer := io.BytesIO(), **arrays)
        try:
            write_atomically(self._path, buffer.getvalue())
        finally:
            self._stamp = _stamp_of(self._path)
        self._record = record


def _read(path: Path) -> tuple[_Record, dict[str, Array]]:
    with path.open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise ValueError(f"{path} is not a checkpoint of neat.evolve, or is only part of one; give another path")
        with _damage_reported(path):
            arrays = read_arrays(file) if "evolve.npy" in zipfile.ZipFile(file).namelist() else {}
            text = arrays["evolve"].item() if arrays else "{}"
            kind, version = map(dict(json.loads(text)).get, ("format", "version"))
    if kind != FORMAT:
        raise ValueError(f"{path} is not a checkpoint of neat.evolve; give another path")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(newer_format(path, version))
    with _damage_reported(path):
        content = json.loads(text, object_hook=lambda part: genome_from(part) if "links" in part else part)
        return _Record.model_validate(content), arrays


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, TypeError, ValueError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        raise ValueError(f"{path} is damaged ({cause:.120}); {_ADVICE}") from None


def _digest_of(fitness: Fitness) -> str:
    if isinstance(fitness, Examples):
        tables = fitness.inputs, fitness.targets
        return hashlib.sha256(b"".join(table.tobytes() for table in tables)).hexdigest()
    return digest_of(fitness)


def _stamp_of(path: Path) -> tuple[int, int] | None:
    """Numbers that change when a file is written, or None if there is no file."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _unprefixed(arrays: Mapping[str, Array], prefix: str) -> dict[str, Array]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
