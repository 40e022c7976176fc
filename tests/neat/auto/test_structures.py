import numpy as np
import pytest

from neatarena.neat import Genome, Genomes, Link, Node
from neatarena.neat.auto.gaussian import Moments
from neatarena.neat.auto.scaling import InputScale
from neatarena.neat.auto.structures import Design, Growth, grown, pruned
from neatarena.neat.genetics.activations import TANH

ROWS = np.random.default_rng(0).normal([100, 0], [20, 0.001], (50, 2))
SCALE = InputScale(ROWS.mean(axis=0), ROWS.std(axis=0))


def small(recurrent=False):
    links = [Link(0, 2, 0.5, True, 0), Link(1, 3, -1.0, True, 1), Link(3, 2, 0.01, True, 2)]
    return Genome.build(2, 1, [Node(2, 0.1, "tanh"), Node(3, -0.2, "tanh")], links, recurrent)


def design_of(genome):
    return Design(genome.genes, Moments.independent(genome.parameters, np.full(len(genome.parameters), 0.1)))


def outputs(design, shape):
    """Building `Genomes` also checks that the genes form a valid network."""
    return Genomes(shape, SCALE.pool_of(design.structure, design.moments.mean[None])).predict(ROWS)[0]


def test_the_scale_is_the_mean_and_deviation_of_all_that_the_genomes_saw():
    genomes, rows = Genomes.of([small(), small()]), np.column_stack([ROWS[:, 0], np.full(50, -7.0)])
    activity = [genomes.new_activity() for _ in range(2)]
    genomes.predict(rows[:10], activity[0])
    genomes.predict(rows[10:], activity[1])
    scale = InputScale.measured(np.array([each[:2] for each in activity]))
    assert scale.means == pytest.approx(rows.mean(axis=0))
    assert scale.deviations == pytest.approx([rows[:, 0].std(), 7])


def test_a_genome_on_raw_inputs_computes_what_its_parameters_would_on_standardised_ones():
    genome = small()
    assert outputs(design_of(genome), genome.shape) == pytest.approx(genome.predict((ROWS - SCALE[0]) / SCALE[1]))
    raw = Genomes(genome.shape, SCALE.pool_of(genome.genes, genome.parameters[None]))[0]
    assert SCALE.parameters_of(raw.genes) == pytest.approx(genome.parameters)


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("neurons", [0, 1, 5])
def test_growth_leaves_the_mean_network_as_it_was(recurrent, neurons):
    genome = small(recurrent)
    larger = grown(design_of(genome), genome.shape, Growth(neurons, 1.0, 0.5), TANH, 10, np.random.default_rng(1))
    assert len(larger.structure.nodes) == 4 + neurons and len(larger.structure.links) > 3 + 3 * neurons
    assert outputs(larger, genome.shape) == pytest.approx(outputs(design_of(genome), genome.shape))


def test_pruning_takes_the_least_certain_link_with_its_dead_end_and_keeps_one():
    genome = small()
    for design in pruned(design_of(genome), genome.shape, [1, 3]):
        assert design.structure.links[["source", "target"]].tolist() == [(0, 2)]
        assert len(design.structure.nodes) == 3
        assert design.moments.mean.tolist() == [0.5, 0.1]
