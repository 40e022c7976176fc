import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import lsq_linear, rosen, rosen_der

from neatarena import lab, neat
from neatarena.neat import Examples, Genome, Link, Node
from neatarena.neat.tuning.gradient import loss_gradient, squared_error
from neatarena.neat.tuning.lbfgs import visited_points

XOR = Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


@pytest.mark.parametrize("recurrent", [False, True])
def test_gradients_match_finite_differences(drifting, naive_outputs, recurrent):
    random = np.random.default_rng(1)
    rows, targets = random.normal(size=(5, 3)), random.normal(size=(5, 2))
    for genome in list(drifting(12, network={"recurrent": recurrent}))[-1].genomes[:12]:
        # A bias of exactly 0 would put an unfed relu on its kink.
        genome = genome.with_parameters(random.normal(0, 0.5, len(genome.parameters)))

        def loss(parameters, genome=genome):
            return ((naive_outputs(genome.with_parameters(parameters), rows) - targets) ** 2).sum()

        value, gradient = loss_gradient(genome, rows, squared_error(targets))
        steps = 1e-6 * np.eye(len(gradient))
        numeric = [(loss(genome.parameters + step) - loss(genome.parameters - step)) / 2e-6 for step in steps]
        assert value == pytest.approx(loss(genome.parameters))
        np.testing.assert_allclose(gradient, numeric, rtol=1e-5, atol=1e-6)


def test_descent_finds_the_least_squares_line():
    random = np.random.default_rng(0)
    x, y = random.normal(size=30), random.normal(size=30)
    polished = Examples(x, y).polish(Genome.build(1, 1, [Node(1, 5, "identity")], [Link(0, 1, -5)]))
    np.testing.assert_allclose(polished.genome.parameters, np.polyfit(x, y, 1), atol=1e-5)


def test_descent_is_never_worse_keeps_the_structure_and_counts_both_passes(drifting):
    examples = Examples(np.eye(3), np.eye(3)[:, :2])
    for genome in list(drifting(8))[-1].genomes[:20]:
        polished = examples.polish(genome, steps=3)
        assert polished.fitness >= examples.precise_fitness(genome)[0] - 1e-12
        assert [link[:2] for link in polished.genome.links] == [link[:2] for link in genome.links]
        assert polished.evaluations in (2, 4, 6)


def test_search_needs_no_gradient():
    genome = Genome.build(1, 1, [Node(1, 1, "identity")], [Link(0, 1, 1)])
    guesses = neat.search(genome, lambda batch: -abs(batch.predict([[0], [1]])[:, :, 0] - [2, -1]).sum(axis=1), 12, 0)
    np.testing.assert_allclose(list(itertools.islice(guesses, 80))[-1].parameters, [-3, 2], atol=1e-3)


def test_minimize_finds_the_one_input_that_matters():
    rows = np.random.default_rng(0).normal(size=(40, 3))
    nodes = [Node(3, 0, "identity"), Node(4, 0.2, "tanh"), Node(5, 0, "tanh")]
    pairs = [(0, 4), (1, 4), (2, 5), (1, 5), (4, 3), (5, 3), (0, 3)]
    smallest = neat.minimize(
        Genome.build(3, 1, nodes, [Link(*pair, 0.5) for pair in pairs]), Examples(rows, 2 * rows[:, 1]), -1e-4
    )
    assert (smallest.hidden_count, [link[:2] for link in smallest.links]) == (0, [(1, 3)])


def test_freezing_counts_every_gradient():
    settings = neat.Settings(population=20, freeze={"plateau": 0, "steps": 2})
    assert neat.evolve(XOR, 2, 1, settings, generations=1).evaluations == 20 + 2 * 2


@pytest.mark.parametrize("seed", range(10))
def test_a_bounded_descent_finds_the_bounded_least_squares_fit(seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(40, 6)) @ random.normal(size=(6, 6))
    targets = rows @ random.normal(0, 2, 6) + random.normal(size=40)
    genome = Genome.build(6, 1, [Node(6, 0, "identity")], [Link(source, 6, 3) for source in range(6)])
    polished = Examples(rows, targets).polish(genome, limit=1)
    right = lsq_linear(np.column_stack([rows, np.ones(40)]), targets, (-1, 1), "bvls")
    assert np.abs(polished.genome.parameters).max() == 1
    assert -polished.fitness == pytest.approx(2 * right.cost, rel=1e-6)


def test_the_descent_follows_rosenbrocks_valley_to_its_minimum():
    points = list(visited_points(lambda x: (rosen(x), rosen_der(x)), np.array([-1.2, 1.0]), 30))
    assert len(points) < 70
    np.testing.assert_allclose(points[-1].position, [1, 1], atol=1e-4)


LINE = Genome.build(1, 1, [Node(1, 0, "identity")], [Link(0, 1, 0)])


def test_a_descent_backs_away_from_an_infinite_loss():
    def loss(outputs):
        return (np.inf if outputs.item() > 0.5 else (outputs.item() - 0.25) ** 2), 2 * (outputs - 0.25)

    assert neat.descend(LINE, [[1]], loss).genome.network()([1]) == pytest.approx([0.25], abs=1e-5)


def test_a_gradient_that_overflows_ends_the_descent_with_the_true_fitness():
    loop = Genome.build(1, 1, [Node(1, 1, "identity")], [Link(0, 1, 1), Link(1, 1, 30)], recurrent=True)
    examples = Examples(np.ones(400), np.zeros(400))
    assert examples.polish(loop) == (loop, examples.precise_fitness(loop)[0], 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: neat.descend(LINE, [[np.nan]], squared_error(1)), r"inputs\[0\]\[0\] is nan"),
        (lambda: neat.descend(LINE, [[1]], lambda outputs: (np.nan, outputs)), "loss returned nan"),
        (lambda: neat.descend(LINE, [[1]], lambda y: (np.nan if y.any() else 1, y - 1)), "loss returned nan"),
        (lambda: neat.descend(LINE, [[1]], lambda outputs: (np.inf, outputs)), "loss is inf"),
        (lambda: neat.descend(LINE, [[1]], lambda outputs: (1, [[np.nan]])), r"derivative\[0\]\[0\] is nan"),
        (lambda: neat.descend(LINE, [[1], [2]], lambda outputs: (1, [1])), r"shape \(2, 1\), not \(1,\)"),
        (lambda: neat.descend(LINE, [[1]], lambda outputs: 1.0), "a number and its derivative"),
        (lambda: neat.descend(LINE, [[1]], squared_error(1), steps=0), "steps must be"),
        (lambda: neat.descend(LINE, [[1]], squared_error(1), enough=np.nan), "enough must be"),
        (lambda: neat.descend(LINE, [[1]], squared_error(1), limit=0), "limit must be"),
        (lambda: Examples([1], [1]).polish(LINE, target=np.nan), "target must be"),
        (lambda: Examples([1], [[1, 1]]).polish(LINE), "2 columns for 1 outputs"),
        (lambda: neat.search(LINE, len, 1, 0), "size must be"),
        (lambda: neat.search(LINE, len, 4, None), "seed must be"),
        (lambda: next(neat.search(LINE, lambda _: [0, None, 0, 0], 4, 0)), r"fitness\[1\] is None"),
        (lambda: next(neat.search(LINE, lambda _: [np.inf, 0, 0, 0], 4, 0)), r"fitness\[0\] is inf"),
    ],
)
def test_bad_numbers_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def largest_weight(genomes):
    return max(np.abs(genomes.pool.links["weight"]).max(), np.abs(genomes.pool.nodes["bias"]).max())


@pytest.mark.parametrize("pruning", [{}, {"strategy": "blended", "choose": "saliency"}])
def test_the_limit_holds_for_every_genome_of_a_population(pruning):
    mutation = {"limit": 1, "add_node": 0.3, "add_link": 0.5, "weights": 0.3}
    settings = neat.Settings(population=30, mutation=mutation, pruning=pruning, freeze={"plateau": 0, "genomes": 3})
    population, largest = neat.Population(2, 1, settings), []
    for _ in range(30):
        genomes = population.ask()
        activity = genomes.new_activity()
        generation = population.tell(XOR.screen(genomes, activity), activity, polish=XOR.polish)
        assert generation.evaluations > 30 and (generation.fitness == XOR.screen(generation.genomes)).all()
        largest.append(largest_weight(generation.genomes))
    neat.evolve(XOR, 2, 1, settings, generations=5, observer=lambda each: largest.append(largest_weight(each.genomes)))
    assert max(largest) == 1


def test_the_limit_holds_in_blog_xor():
    summary = lab.evolve("blog-xor", {"mutation.limit": 1, "population": 40}, generations=25, seed=1, workers=1)
    assert summary.evaluations > 40 * 25 and np.abs(summary.champion.genome.parameters).max() == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"fitness": np.inf}, "fitness inf"),
        ({"genome": LINE.with_parameters([31, 0])}, "mutation.limit is 30"),
        ({"genome": Genome.build(1, 1, [Node(1, 0, "tanh")], [Link(0, 1, 0)])}, "only a genome's weights"),
    ],
)
def test_a_polisher_cannot_put_nonsense_into_a_population(change, cause):
    examples, settings = Examples([1], [1]), neat.Settings(population=4, freeze={"plateau": 0})
    population = neat.Population(1, 1, settings, ancestor=LINE)
    with pytest.raises(ValueError, match=cause):
        fitness = examples.screen(population.ask())
        population.tell(fitness, polish=lambda genome, steps, limit: examples.polish(genome)._replace(**change))


BLOG_XOR = """
import sys
from neatarena import lab
champion = lab.evolve("blog-xor", seed=3, workers=1).champion
print(champion.genome.links, lab.minimize(champion).after.genome.links, "scipy.optimize" in sys.modules)
"""


def test_blog_xor_and_its_minimum_depend_on_neither_blas_nor_scipy(tmp_path):
    line, environments = [sys.executable, "-c", BLOG_XOR], ({}, {"OPENBLAS_CORETYPE": "Prescott"})
    own, old = (subprocess.check_output(line, cwd=tmp_path, env=os.environ | each, text=True) for each in environments)
    assert own == old and own.split()[-1] == "False"
