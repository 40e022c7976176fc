"""neat-python evolving the robots of peer_worlds.py.

The checkout's own `neat/` must not be on the path, so run the benchmarks as scripts, not with `python -m`.
"""

import random
import tempfile
import time
from pathlib import Path
from typing import Any

import neat
from peer_worlds import is_plain, room_of

from neatarena import lab
from neatarena.neat import Genome

CONFIG = """
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = {population}
reset_on_extinction = True
seed = {seed}
[DefaultGenome]
num_inputs = {inputs}
num_outputs = {outputs}
num_hidden = 0
feed_forward = {feed_forward}
initial_connection = full_direct
activation_default = {activation}
activation_options = {activation}
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.5
conn_delete_prob = 0.5
node_add_prob = 0.2
node_delete_prob = 0.2
enabled_default = True
enabled_mutate_rate = 0.01
{attributes}
[DefaultSpeciesSet]
compatibility_threshold = 3
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
"""
ATTRIBUTE = """{0}_init_mean = {1}
{0}_init_stdev = {2}
{0}_max_value = 30
{0}_min_value = -30
{0}_mutate_power = 0.5
{0}_mutate_rate = {3}
{0}_replace_rate = {4}
"""


def peer_config(config: lab.Config, seed: int) -> Any:
    inputs, outputs, recurrent = config.shape
    activation = "sigmoid" if config.problem == "xor" else "tanh"
    return stock_config(config.population, inputs, outputs, recurrent, activation, seed)


def stock_config(population: int, inputs: int, outputs: int, recurrent: bool, activation: str, seed: int) -> Any:
    """neat-python's stock rates, which are those of its XOR example."""
    rows = (("weight", 0, 1, 0.8, 0.1), ("bias", 0, 1, 0.7, 0.1), ("response", 1, 0, 0, 0))
    text = CONFIG.format(
        population=population,
        seed=seed,
        inputs=inputs,
        outputs=outputs,
        feed_forward=not recurrent,
        activation=activation,
        attributes="".join(ATTRIBUTE.format(*row) for row in rows),
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neat.ini")
        path.write_text(text)
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(*kinds, str(path))


def robot_task(config: lab.Config) -> lab.Solo | lab.Contest:
    task = config.task
    assert isinstance(task, lab.Solo | lab.Contest)
    return task


def copy_genes(ours: Genome, theirs: Any, settings: Any) -> None:
    inputs = ours.shape.inputs
    keys = {slot: -1 - slot for slot in range(inputs)} | {node.id: node.id - inputs for node in ours.nodes}
    theirs.nodes = {keys[node.id]: theirs.create_node(settings, keys[node.id]) for node in ours.nodes}
    theirs.connections = {}
    for link in ours.links:
        gene = theirs.create_connection(settings, keys[link.source], keys[link.target], 10_000 + link.innovation)
        theirs.connections[gene.key] = gene


def ticks_per_second(config: lab.Config, seconds: float, seed: int = 1, ancestor: Genome | None = None) -> float:
    """Evolve with neat-python, breeding included, for whole generations until the processor time is up."""
    task = robot_task(config)
    if is_plain(task) and not ancestor:
        # The task needs no memory, and neat-python runs feed-forward networks faster.
        config = config.model_copy(update={"network": config.network.model_copy(update={"recurrent": False})})
    settings, fitness_of = peer_config(config, seed), task.fitness_formula()
    build = (neat.nn.RecurrentNetwork if config.network.recurrent else neat.nn.FeedForwardNetwork).create
    populations = [neat.Population(settings) for _ in range(task.populations)]
    for genome in populations[0].population.values() if ancestor else ():
        copy_genes(ancestor, genome, settings.genome_config)
    champions = [next(iter(population.population.values())) for population in populations]
    spent, ticks = 0.0, 0
    while spent < seconds:
        rooms = [room_of(task, random.getrandbits(40)) for _ in range(config.fitness.trials)]
        began = time.process_time()
        for side, population in enumerate(populations):

            def score(genomes: list[Any], _: Any, side: int = side, rooms: list[Any] = rooms) -> None:
                networks = [build(champion, settings) for champion in champions]
                for _key, genome in genomes:
                    networks[side], genome.fitness = build(genome, settings), 0
                    for room in rooms:
                        for network in networks if config.network.recurrent else ():
                            network.reset()
                        genome.fitness += (1 - 2 * side) * fitness_of(room.play([each.activate for each in networks]))
                champions[side] = max((genome for _key, genome in genomes), key=lambda genome: genome.fitness)

            population.run(score, 1)
        spent, ticks = spent + time.process_time() - began, ticks + sum(room.ticks for room in rooms)
    return ticks / spent
