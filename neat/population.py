"""A population as users see it: it checks what they pass, and hands the breeding to one of the searches."""

import copy
import math
import numbers
import secrets
from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .archive.behaviours import Behaviours
from .archive.elites import Archive
from .auto.contest import ContestSearch
from .auto.search import AutoSearch
from .classic import ClassicSearch
from .diversity.search import ArchiveSearch, ClassicNoveltySearch, DiversitySearch, kind_of
from .generation import Generation, Search
from .genetics.arrays import Shape
from .genetics.genome import Genome, Genomes, checked_shape
from .jit.compile import Array
from .settings import Settings, classic_keys
from .state import CONTEST_KEY, is_auto, state_of
from .tuning.freeze import Polisher

MAX_FIRST_LINKS = 50_000_000
MAX_FIRST_NODES = 100_000_000
"""The most links and nodes that a whole population may have when it is made, or when it is enlarged."""


def _new_search(shape: Shape, settings: Settings, seed: int, ancestor: Genome | None, coevolving: bool) -> Search:
    search = {
        ("auto", "fitness"): ContestSearch if coevolving else AutoSearch,
        ("classic", "fitness"): ClassicSearch,
        ("classic", "novelty"): ClassicNoveltySearch,
    }.get((settings.algorithm or "auto", settings.selection.objective), DiversitySearch)
    return search(shape, settings, seed, ancestor)


class Population:
    """A population that evolves by NEAT, for when you want to write the loop yourself.

    Call `ask` for the genomes, score them, and give their fitness to `tell`, which breeds the next generation.

    - `inputs` and `outputs` are the numbers of input and output nodes of every network.
    - The same `settings`, `seed` and fitness values always give the same genomes. With `seed=None` a new seed is drawn,
      and the attribute `seed` tells which.
    - `fitness_range` is the (lowest, highest) possible fitness. Only `pruning.scale_rates` uses it.
    - With an `ancestor`, the first generation is that genome and copies of it with mutated weights (with `classic`,
      all kept within `mutation.limit`). Without one, every input is linked to every output by a random weight.
    - Set `coevolving` if the genomes are scored against opponents that evolve too. The `auto` algorithm then takes
      many small steps with one species, which suits a score that is mostly luck and that has no fixed meaning.

    ```python
    from neatarena import neat

    population = neat.Population(inputs=2, outputs=1, seed=1)
    for _ in range(10):
        fitness = [genome.network()([1.0, 0.5])[0] for genome in population.ask()]
        generation = population.tell(fitness)
    print(generation.number, generation.best_fitness)
    ```
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        settings: Settings | None = None,
        *,
        seed: int | None = 0,
        fitness_range: tuple[float, float] = (0.0, 1.0),
        ancestor: Genome | None = None,
        coevolving: bool = False,
    ) -> None:
        settings = Settings.model_validate(settings or {})
        self.shape = checked_shape(inputs, outputs, settings.network.recurrent)
        if ancestor and ancestor.shape != self.shape:
            raise ValueError(f"the ancestor has {ancestor.shape}, but the population has {self.shape}")
        hidden, links = (ancestor.hidden_count, len(ancestor.links)) if ancestor else (0, inputs * outputs)
        check_size(settings.population, inputs + outputs + hidden, links)
        if not -math.inf < fitness_range[0] < fitness_range[1] < math.inf:
            raise ValueError("fitness_range must be two finite numbers, (lowest, highest)")
        self.fitness_range, self._asked = fitness_range, False
        self.behaviour_ranges: dict[str, tuple[float, float]] = {}
        """What the problem knows about the ranges of its behaviours. `diversity.ranges` comes before it."""
        self._search = _new_search(self.shape, _search_settings(settings), _checked_seed(seed), ancestor, coevolving)

    @property
    def seed(self) -> int:
        """The seed from which all of its random choices follow."""
        return self._search.seed

    @property
    def generation(self) -> int:
        """The number of generations that have been scored so far."""
        return self._search.generation

    @property
    def wants_activity(self) -> bool:
        """Whether the next `tell` can use the `activity` of the genomes' nodes."""
        return self._search.wants_activity

    @property
    def settings(self) -> Settings:
        """The settings in use. You can assign new ones between generations, except for `algorithm`,
        `network.recurrent`, `selection.objective` and `diversity.behaviour`. A lower `mutation.limit` cuts down the
        weights of the present genomes at once.
        """
        return self._search.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        settings, before, genomes = _search_settings(settings), self.settings, self._search.genomes
        if before.algorithm == "classic" and "algorithm" not in settings.model_fields_set:
            settings = settings.for_algorithm("classic")
        if settings.network.recurrent != self.shape.recurrent:
            raise ValueError("network.recurrent cannot change once a population exists")
        if _sought_by(settings) != _sought_by(before):
            raise ValueError("selection.objective and diversity.behaviour cannot change once a population exists")
        if settings.algorithm != before.algorithm:
            raise ValueError(
                f"this population uses the {before.algorithm} algorithm, but the settings are for the other; "
                "make the population with the `algorithm` that you want"
            )
        if settings.population > max(len(genomes), before.population):
            check_size(
                settings.population, len(genomes.pool.nodes) / len(genomes), len(genomes.pool.links) / len(genomes)
            )
        self._search.adopt(settings)

    def __setstate__(self, attributes: dict[str, object]) -> None:
        """Even a shallow copy needs its own species and innovations, since `tell` changes them in place."""
        vars(self).update(copy.deepcopy(attributes))

    def ask(self) -> Genomes:
        """Return the genomes that are to be scored. Asking again before `tell` gives the same ones."""
        self._asked = True
        return self._search.genomes

    def tell(
        self,
        fitness: ArrayLike,
        activity: Array | None = None,
        polish: Polisher | None = None,
        behaviours: Behaviours | None = None,
    ) -> Generation:
        """Take the fitness of the genomes from `ask`, breed the next generation, and return the scored one.

        - `fitness` has one finite number for each genome, in the same order. Higher is better.
        - `activity` is needed only for `pruning.choose: saliency`. Get it from `genomes.new_activity()`, and fill it
          with `genomes.predict(rows, activity)`. The `auto` algorithm measures the inputs of its first generation by
          itself, as long as you run the genomes from `ask` in this process.
        - `polish` is a function that tunes one genome's weights, such as `Examples.polish`. The `freeze` settings say
          when it is called.
        - `behaviours` is needed only for novelty search and MAP-Elites. It has one number or one row of numbers for
          each genome, or is a dict of such arrays by name.
        """
        scores, activity = self._checked_fitness(fitness), self._checked_activity(activity)
        if isinstance(self._search, ArchiveSearch):
            self._search.record(scores, behaviours, self.behaviour_ranges)
        self._asked = False
        return self._search.breed(scores, activity, polish, self.fitness_range)

    @property
    def archive(self) -> Archive | None:
        """What novelty search or MAP-Elites has found so far. It is None before the first `tell`, or without them."""
        return self._search.archive if isinstance(self._search, ArchiveSearch) else None

    def clear_archive(self) -> None:
        """Empty the archive, if there is one. Do this when the problem changes, so that old scores no longer hold."""
        if isinstance(self._search, ArchiveSearch):
            self._search.forget()

    def _checked_fitness(self, fitness: ArrayLike) -> Array:
        if not self._asked:
            raise RuntimeError("call ask() before each tell()")
        given = np.asarray(fitness)
        if given.dtype.kind == "c":
            raise ValueError(f"generation {self.generation + 1} has a fitness that is a complex number")
        scores = given.astype(np.float64)
        if scores.shape != (len(self._search.genomes),):
            raise ValueError(
                f"generation {self.generation + 1} needs one fitness for each of its {len(self._search.genomes)} "
                f"genomes, but got the shape {scores.shape}"
            )
        genome = np.isfinite(scores).argmin()
        if not math.isfinite(scores[genome]):
            raise ValueError(
                f"genome {genome} of generation {self.generation + 1} has no finite fitness ({scores[genome]})"
            )
        return scores

    def _checked_activity(self, activity: Array | None) -> Array | None:
        if activity is None and self.settings.pruning.choose == "saliency":
            raise ValueError(
                "pruning.choose is saliency, so tell() needs the genomes' activity; see Genomes.new_activity"
            )
        if activity is None or not self.wants_activity:
            return None
        return np.ascontiguousarray(self._search.genomes.checked_activity(activity))

    def state(self) -> dict[str, Array]:
        """Return all that is needed to go on later, as a dict of arrays that `numpy.savez` can save.

        It holds the genomes, the species, the seed and the `population` setting, but no other settings.
        """
        return self._search.state()

    def restore(self, state: Mapping[str, Array]) -> Self:
        """Go on from a saved `state`, and return this population.

        The seed, the `population` setting, the `algorithm` and `coevolving` come from the state, and the other settings
        stay as they are. If the state is damaged, or its networks have other inputs or outputs, this raises a
        `ValueError` and changes nothing.
        """
        saved = state_of(state, self.shape, self.seed, self.settings.population)
        algorithm, objective = kind_of(state) or ("auto" if is_auto(state) else "classic", "fitness")
        settings = self.settings
        if objective != settings.selection.objective:
            raise ValueError(f"the state has selection.objective {objective}, not {settings.selection.objective}")
        if algorithm == "auto" and (keys := classic_keys(settings.model_dump(exclude_defaults=True))):
            raise ValueError(f"the state is from the auto algorithm, which has no setting {keys[0]}")
        if algorithm != settings.algorithm:
            settings = settings.for_algorithm(algorithm)
        # It starts tiny, since its genomes are replaced at once.
        tiny = settings.model_copy(update={"population": 2})
        search = _new_search(self.shape, tiny, saved.seed, None, CONTEST_KEY in state)
        search.adopt(settings.model_copy(update={"population": saved.size}))
        search.restore(saved, state)
        self._search, self._asked = search, False
        return self


def _search_settings(settings: Settings) -> Settings:
    """Only the fields of `Settings`, checked again, since `model_copy` checks nothing."""
    values = {name: getattr(settings, name) for name in Settings.model_fields}
    if "algorithm" not in settings.model_fields_set:
        del values["algorithm"]
    return Settings(**values)


def _sought_by(settings: Settings) -> tuple[str, ...]:
    objective = settings.selection.objective
    return () if objective == "fitness" else (objective, *settings.diversity.behaviour)


def _checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral):
        raise ValueError(f"the seed must be a whole number or None, not {seed!r}")
    return int(seed)


def check_size(population: int, nodes: float, links: float) -> None:
    """Raise ValueError if a population would be too large for memory. `nodes` and `links` are per genome."""
    for name, count, most in (("links", links, MAX_FIRST_LINKS), ("nodes", nodes, MAX_FIRST_NODES)):
        if population * count > most:
            raise ValueError(
                f"a generation of {population:,} genomes would have over {most:,} {name}; lower the population"
            )
