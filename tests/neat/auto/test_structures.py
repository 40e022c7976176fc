import numpy as np
import pytest

from neatarena.neat import Genome, Genomes, Link, Node
from neatarena.neat.auto.gaussian import Draws, Moments
from neatarena.neat.auto.growth import Growth, Numbers, grown, sensing_rates
from neatarena.neat.auto.lineage import Lineage
from neatarena.neat.auto.scaling import InputScale, InputStatistics
from neatarena.neat.auto.structures import Design, pruned
from neatarena.neat.genetics.activations import RELU, TANH
from neatarena.neat.genetics.arrays import Shape
from neatarena.neat.settings import NetworkSettings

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
    measured = InputStatistics.measured(np.array([each[:2] for each in activity]))
    assert measured.means == pytest.approx(rows.mean(axis=0))
    assert measured.scale.deviations == pytest.approx([rows[:, 0].std(), 7])


def test_two_measurements_mix_like_equally_many_values():
    first, second = (InputStatistics(half.mean(axis=0), half.var(axis=0)) for half in np.split(np.sort(ROWS, 0), 2))
    assert np.array(first.mixed_with(second)) == pytest.approx(np.array([ROWS.mean(axis=0), ROWS.var(axis=0)]))


def test_an_input_with_rare_peaks_has_its_origin_near_its_usual_value():
    flashes, steady = np.repeat([0.0, 50], [99, 1]), np.linspace(999, 1001, 100)
    rows = np.column_stack([flashes, steady])
    assert InputStatistics(rows.mean(axis=0), rows.var(axis=0)).usual_values == pytest.approx([0, 1000], abs=0.01)


def test_a_species_draws_the_same_networks_after_the_inputs_were_measured_again():
    genome, other = small(), InputScale(np.array([40, 0.5]), np.array([3, 0.2]))
    lineage, draws = Lineage.of(design_of(genome)), Draws.mirrored(6, 5, 0.5, np.random.default_rng(0))

    def drawn(scale):
        rows = np.vstack([lineage.gaussian.samples(draws), lineage.centre])
        return Genomes(genome.shape, scale.pool_of(genome.genes, rows)).predict(ROWS)

    before = drawn(SCALE)
    lineage.rescale(SCALE, other)
    assert drawn(other) == pytest.approx(before)


def test_a_network_that_senses_rates_answers_mainly_to_changes():
    shape, settings = Shape(2, 2, True), NetworkSettings(output_activation="identity")
    lineage = Lineage.of(sensing_rates(shape, settings, Numbers(10)))
    parameters = lineage.gaussian.samples(Draws.mirrored(2000, len(lineage.centre), 0, np.random.default_rng(0)))
    genomes = Genomes(shape, InputScale(np.zeros(2), np.ones(2)).pool_of(lineage.structure, parameters))
    before, at_the_step, after = genomes.predict([[0, 0], [1, 0], [1, 0]]).transpose(1, 0, 2)
    assert (at_the_step - before).std() / (after - before).std() == pytest.approx(10, rel=0.1)


def test_a_new_memory_holds_a_flash_of_its_input():
    genome = Genome.build(1, 1, [Node(1, 0.0, "tanh")], [Link(0, 1, 0.5, True, 0)], recurrent=True)
    larger = grown(design_of(genome), genome.shape, Growth(8, 1.0, 0.0), TANH, Numbers(10), np.random.default_rng(1))
    pool = InputScale(np.zeros(1), np.ones(1)).pool_of(larger.structure, larger.moments.mean[None])
    links, held = larger.structure.links, []
    for flash in (-100, 100):
        network = Genomes(genome.shape, pool)[0].network()
        for value in [flash] + [0] * 200:
            network([value])
        held.append(network.values[links["target"][(links["source"] == links["target"]) & (links["target"] > 1)]])
    # tanh(2x) = x at ±0.9575.
    assert len(held[0]) > 1 and held[0] * held[1] == pytest.approx(-(0.9575**2), abs=1e-3)


def test_no_loop_is_made_of_unbounded_neurons():
    genome = Genome.build(2, 2, [Node(2, 0.0, "identity"), Node(3, 0.0, "relu")], [Link(0, 2, 0.5, True, 0)], True)
    design, numbers, random = design_of(genome), Numbers(10), np.random.default_rng(0)
    for _ in range(5):
        design = grown(design, genome.shape, Growth(2, 1.0, 0.5), RELU, numbers, random)
    steps = np.zeros((14, 14))
    steps[design.structure.links["source"], design.structure.links["target"]] = 1
    assert not np.linalg.matrix_power(steps, 14).any()


def test_a_genome_on_raw_inputs_computes_what_its_parameters_would_on_standardised_ones():
    genome = small()
    assert outputs(design_of(genome), genome.shape) == pytest.approx(genome.predict((ROWS - SCALE[0]) / SCALE[1]))
    raw = Genomes(genome.shape, SCALE.pool_of(genome.genes, genome.parameters[None]))[0]
    assert SCALE.parameters_of(raw.genes) == pytest.approx(genome.parameters)


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("neurons", [0, 1, 5])
def test_growth_leaves_the_mean_network_as_it_was(recurrent, neurons):
    genome = small(recurrent)
    larger = grown(
        design_of(genome), genome.shape, Growth(neurons, 1.0, 0.5), TANH, Numbers(10), np.random.default_rng(1)
    )
    assert len(larger.structure.nodes) == 4 + neurons and len(larger.structure.links) > 3 + 3 * neurons
    assert outputs(larger, genome.shape) == pytest.approx(outputs(design_of(genome), genome.shape))


def test_pruning_takes_the_least_certain_link_with_its_dead_end_and_keeps_one():
    genome = small()
    for design in pruned(design_of(genome), genome.shape, [1, 3]):
        assert design.structure.links[["source", "target"]].tolist() == [(0, 2)]
        assert len(design.structure.nodes) == 3
        assert design.moments.mean.tolist() == [0.5, 0.1]
