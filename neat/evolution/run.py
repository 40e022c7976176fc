"""A whole evolution in one call, for the user's own problem."""

import itertools
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing

import numpy as np

from ..arguments import check_type, checked_count, checked_number
from ..examples import Examples
from ..files import PathLike, checked_file
from ..generation import Generation
from ..genetics.genome import Genome
from ..population import Population
from ..pruning.minimize import shrink
from ..settings import Settings
from .checkpoint import Checkpoint
from .fitness_loop import Batch, Fitness, FitnessLoop
from .history import named
from .progress import Progress
from .result import Result, Stopped
from .winner import Scored


def evolve(
    fitness: Fitness,
    inputs: int,
    outputs: int,
    settings: Settings | None = None,
    *,
    generations: int = 100,
    target: float | None = None,
    seed: int | None = 0,
    executor: Executor | None = None,
    observer: Callable[[Generation], None] | None = None,
    stop: Callable[[Generation], bool] | None = None,
    checkpoint: PathLike | None = None,
    progress: bool | None = None,
) -> Result:
    """Evolve networks that maximise a fitness, and return the best one in a `Result`.

    - `fitness` is a function that takes a `Genome` and returns a finite number, where higher is better. It can also be
      a `Batch` or `Examples`. For novelty search and MAP-Elites it returns `(fitness, behaviour)`, where the behaviour
      is a number, a list of numbers, or a dict of those by name.
    - `inputs` and `outputs` are the numbers of input and output nodes of every network.
    - `settings` is a `Settings`. Without it, the defaults are used.
    - The run stops after `generations` generations, or as soon as a fitness reaches `target`.
    - The same `seed` gives the same run. With `seed=None` a new one is drawn, and the result tells which.
    - `executor`, such as a `ProcessPoolExecutor`, scores several genomes at a time. It needs a function of one genome,
      and does not change the result.
    - `observer` is called with each `Generation` once it has been scored, for example to log it.
    - `stop` is called with each `Generation` too, and the run ends as soon as it returns true.
    - `checkpoint` is the path of a file in which the run is saved as it goes. If that file exists, the run goes on from
      it, and may be given more `generations`. A file of any other run or kind raises a `ValueError`, and is left as it
      is.
    - `progress=None` shows the progress on stderr, or in a notebook, once the run has taken a second. True shows it
      from the start, and False never does.

    After Ctrl-C it returns the best genome so far, and the result's `stopped` is `"interrupted"`. A second Ctrl-C, or
    one before any generation is done, raises `KeyboardInterrupt`.

    ```python
    from neatarena import neat

    def fitness(genome):
        (output,) = genome.network()([1.0, 0.0])
        return -abs(output - 0.25)

    result = neat.evolve(fitness, inputs=2, outputs=1, target=-0.01, seed=1)
    print(result.solved, result.genome)
    ```
    """
    _check_callers(fitness, executor, observer=observer, stop=stop)
    check_type("progress", progress, bool | None, "True, False or None")
    generations = checked_count("generations", generations)
    goal = np.inf if target is None else checked_number("target", target)
    settings = Settings.model_validate(settings or {})
    population = Population(inputs, outputs, _suited_to(fitness, settings), seed=seed)
    if population.settings.pruning.choose == "saliency" and not isinstance(fitness, Examples):
        raise ValueError(
            "pruning.choose: saliency must measure what each node does, which it cannot see inside a fitness "
            'function; set pruning.choose to "magnitude" or "random", or give the problem as neat.Examples'
        )
    loop = FitnessLoop(population, fitness, executor, generations, goal)
    file = None if checkpoint is None else Checkpoint(checked_file("checkpoint", checkpoint), loop)
    if file:
        file.resume(any_seed=seed is None)
    with closing(Progress(progress, generations, others_print=observer is not None)) as display:
        try:
            _run_generations(loop, file, display, observer, stop)
            result = _concluded(loop, file)
        except KeyboardInterrupt:
            if not loop.history:
                raise
            display.interrupted()
            result = _result(loop, loop.choose_early(), "interrupted")
        display.finish(result)
    return result


def _run_generations(
    loop: FitnessLoop,
    file: Checkpoint | None,
    display: Progress,
    observer: Callable[[Generation], None] | None,
    stop: Callable[[Generation], bool] | None,
) -> None:
    try:
        with loop.ctrl_c.handled():
            for (generation,) in loop:
                if file:
                    file.save_if_due()
                if observer:
                    observer(generation)
                display.update(loop.history[-1])
                if stop and stop(generation):
                    return
    finally:
        if file:
            file.save()


def _concluded(loop: FitnessLoop, file: Checkpoint | None) -> Result:
    if not loop.finished:
        return _result(loop, loop.choose_early(), "requested")
    winner = loop.choose()
    if file:
        file.save_ending(winner)
    return _result(loop, winner, "solved" if winner.fitness >= loop.target else "generations")


def _result(loop: FitnessLoop, winner: Scored, stopped: Stopped) -> Result:
    solved, history = bool(winner.fitness >= loop.target), tuple(map(named, loop.history))
    seed, archive = loop.population.seed, loop.population.archive
    return Result(*winner, len(history), loop.evaluations, solved, seed, stopped, history, archive)


def _suited_to(fitness: Fitness, settings: Settings) -> Settings:
    """Unless the user chose the outputs, they can reach whatever the examples want."""
    network = settings.network
    is_free = settings.algorithm == "auto" and "output_activation" not in network.model_fields_set
    if is_free and isinstance(fitness, Examples) and (fitness.targets.min() < 0 or fitness.targets.max() > 1):
        return settings.model_copy(update={"network": network.model_copy(update={"output_activation": "identity"})})
    return settings


def _check_callers(fitness: object, executor: object, **callbacks: object) -> None:
    if not isinstance(fitness, Examples):
        function = fitness.fitness if isinstance(fitness, Batch) else fitness
        check_type("fitness", function, Callable, "a function, a neat.Batch of a function, or neat.Examples")
    for name, callback in callbacks.items():
        if callback is not None:
            check_type(name, callback, Callable, "a function")
    if executor is not None:
        if isinstance(executor, type) or not hasattr(executor, "map"):
            raise ValueError(f"executor must be an object such as ProcessPoolExecutor(), not {executor!r:.60}")
        if isinstance(fitness, Batch | Examples):
            raise ValueError("an executor needs a function of one genome; a neat.Batch or neat.Examples cannot use one")


def minimize(genome: Genome, examples: Examples, least_fitness: float) -> Genome:
    """Make a genome smaller while its fitness on `examples` stays at `least_fitness` or above.

    It deletes nodes and links, and tunes the remaining weights to make up for them. It returns the smallest genome that
    it finds, or the given one if nothing can go. The fitness of `Examples` is minus the sum of the squared errors, so
    `least_fitness=-0.1` allows a sum of up to 0.1.
    """
    check_type("genome", genome, Genome, "a neat.Genome")
    check_type("examples", examples, Examples, "neat.Examples")
    floor = np.array([checked_number("least_fitness", least_fitness)])
    steps = shrink(genome, examples, lambda _: floor)
    return list(itertools.takewhile(lambda step: step.as_fit, steps))[-1].genome
