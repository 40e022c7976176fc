"""The config with which a run starts or goes on, from what its caller gave."""

import itertools
import secrets

from ...neat import Genome
from ...neat.genetics.genome_data import GenomeData
from ..champions.file import Champion
from ..config.load import Overrides, as_of, load_config, with_change
from ..config.model import Config
from ..errors import InputError
from ..problems.base import Problem
from ..problems.fitness_function import BoutFitness
from .constant_fitness import check_fitness_can_vary
from .lookup import ChampionLike, load_champion
from .store import Store


def first_config(
    config: Config,
    seed: int | None,
    generations: int | None,
    start_from: ChampionLike | None,
    fitness: BoutFitness | None,
) -> Config:
    if start_from is not None:
        config = _with_ancestor(config, start_from)
    if seed is None:
        seed = secrets.randbelow(1_000_000) if config.seed is None else config.seed
    given = {"seed": seed, "generations": generations, "custom_fitness": True if fitness else None}
    config = load_config(config, {key: value for key, value in given.items() if value is not None})
    _check_map_solid(config)
    check_fitness_can_vary(config)
    return _checked_for_running(config, fitness)


def _check_map_solid(config: Config) -> None:
    scenario = config.task.scenario
    layouts = [layout for _, layout in scenario.arena.keyed_layouts()] if scenario else []
    if any(layout.map_solid == "light" for layout in layouts) and not any(layout.map for layout in layouts):
        raise InputError("arena.map_solid: this would have no effect, since there is no map; give one as arena.map")


def later_config(store: Store, overrides: Overrides, generations: int | None, fitness: BoutFitness | None) -> Config:
    """`generations` is the new total. Overrides apply from the next generation on."""
    done = store.last_generation()
    config = with_change(store.config, done + 1, overrides)
    if config.changes != store.config.changes:
        check_fitness_can_vary(config, done + 1)
    if generations is not None:
        config = load_config(config, {"generations": generations})
    if config.generations < done:
        raise InputError(f"{store.path.parent} already has {done} generations; give the new total, not how many more")
    return _checked_for_running(config, fitness)


def _checked_for_running(config: Config, fitness: BoutFitness | None) -> Config:
    """Checked now, since a config that fails midway would stay in the store and stop every `resume`."""
    if config.custom_fitness and not fitness:
        raise InputError("this run selects by a Python function; pass that as `fitness` to lab.evolve or lab.resume")
    if fitness and not config.custom_fitness:
        raise InputError("this run began without a fitness function, so it cannot take one")
    task_keys = type(config.task).model_fields.keys()
    task_changes = (change.generation for change in config.changes if change.set.keys() & task_keys)
    for generation in {1, *task_changes}:
        task = as_of(config, generation).task
        task.check_players(task.populations)
    return config


def _with_ancestor(config: Config, source: ChampionLike) -> Config:
    """Put a champion's genome into a config, which then repeats the run with no other file.

    Where the sides are unequal, each side of the champion's file starts the side of the same name.
    """
    champion, names = load_champion(source), config.task.side_names
    by_side = {each.side: each for each in (champion, champion.rival) if each}
    starts = {0: champion}
    if names and by_side.keys() <= set(names):
        starts = {population: by_side[name] for population, name in enumerate(names) if name in by_side}
    for population, each in starts.items():
        _check_fit(each, config.task.task_of(population))
    genomes = {population: each.genome for population, each in starts.items()}
    # With links from inputs alone, recurrence changes nothing. Otherwise the brain must keep its own timing.
    timed = (each for each in genomes.values() if any(k.enabled and k.source >= each.shape.inputs for k in each.links))
    recurrent = next((genome.shape.recurrent for genome in timed), config.network.recurrent)
    changes: dict[str, object] = {"network.recurrent": recurrent}
    for population, genome in genomes.items():
        ancestor = GenomeData.of(Genome.build(*genome.shape[:2], genome.nodes, genome.links, recurrent))
        changes["rival_ancestor" if population else "ancestor"] = ancestor.model_dump(mode="json")
    if config.algorithm == "classic":
        # A lower limit would clip the champion's weights, and so change what it does.
        largest = max(float(abs(genome.parameters).max()) for genome in genomes.values())
        changes["mutation.limit"] = max(config.mutation.limit, largest)
    return load_config(config, changes)


def _check_fit(champion: Champion, task: Problem) -> None:
    does, needed = champion.task.purpose, task.purpose
    if does != needed:
        raise InputError(f"the champion to start from {does}, but this task needs one that {needed}")
    for kind, own, wanted in (
        ("sensor" if task.scenario else "input", champion.task.input_names, task.input_names),
        ("output", champion.task.output_names, task.output_names),
    ):
        for number, (has, needs) in enumerate(itertools.zip_longest(own, wanted, fillvalue="nothing"), 1):
            if has != needs:
                raise InputError(
                    f"the champion does not fit this task: its {kind} {number} is {has}, where the task has {needs} "
                    f"(the champion has {', '.join(own)})"
                )
