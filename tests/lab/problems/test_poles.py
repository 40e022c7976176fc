import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from neatarena import lab, neat
from neatarena.lab.problems.poles import LEANING, Balancers, Cart
from neatarena.simulator.poles import advance


def by_lagrange(_, state, force, lengths):
    """Two uniform rods on a cart of 1 kg, from their matrix of masses and with no friction."""
    lengths, angles, spins = np.array(lengths), state[2::2], state[3::2]
    moments = lengths / 10 * lengths / 2
    matrix = np.diag([1 + lengths.sum() / 10, *(lengths**3 / 30)])
    matrix[0, 1:] = matrix[1:, 0] = moments * np.cos(angles)
    forces = [force + moments @ (spins**2 * np.sin(angles)), *(9.8 * moments * np.sin(angles))]
    return np.c_[state[1::2], np.linalg.solve(matrix, forces)].ravel()


@pytest.mark.parametrize("lengths", [(1.0, 0.1), (2.0, 0.7)])
def test_the_poles_move_as_lagrange_s_equations_say(lengths):
    state = np.array([0.3, -0.5, 0.1, 0.4, -0.05, 0.2])
    expected = solve_ivp(by_lagrange, (0, 0.1), state, args=(1.5, lengths), rtol=1e-10, atol=1e-12).y[:, -1]
    assert all(advance(state, 1.5, lengths) for _ in range(5))
    assert state == pytest.approx(expected, rel=0.005)  # the friction makes up the rest


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    return lab.evolve("poles", seed=101, generations=80, workers=1, out=tmp_path_factory.mktemp("poles"))


def played(genome, state, steps):
    """The states that a network goes through, when Python calls it."""
    network, state, states = genome.network(), np.array(state, float), []
    while len(states) < steps and advance(state, 20 * network(state[::2])[0] - 10, (1.0, 0.1)):
        states.append(state.copy())
    return np.array(states)


def test_fitness_is_stanley_and_miikkulainen_s(solved):
    genome, idle = solved.champion.genome, neat.Genome.build(3, 1, [neat.Node(3, 0.0, "sigmoid")], [], recurrent=True)
    states, falling = (played(each, [0, 0, math.radians(4), 0, 0, 0], 1000) for each in (genome, idle))
    assert len(falling) < 100 < len(states) == 1000
    expected = [0.1 + 0.9 * 0.75 / np.abs(states[-100:, :4]).sum(), 0.1 * len(falling) / 1000]
    assert solved.champion.task.score(neat.Genomes.of([genome, idle]), None) == pytest.approx(expected)
    assert lab.score(idle, "poles") == [len(falling) / 100_000]


def test_a_solved_champion_balances_from_the_share_of_the_starts_that_its_score_says(solved):
    champion, ranges = solved.champion, np.array([2.16, 1.35, math.radians(3.6), math.radians(8.6)])
    balancer, shares = Balancers(Cart(), neat.Genomes.of([champion.genome])), np.array([0.05, 0.25, 0.5, 0.75, 0.95])
    starts = (np.append((2 * shares[list(at)] - 1) * ranges, [0, 0]) for at in np.ndindex(5, 5, 5, 5))
    passed = sum(balancer.trial(0, 1000, start)[0] == 1000 for start in starts)
    assert solved.solved and passed >= 200 and balancer.trial(0, 100_000, LEANING)[0] == 100_000
    assert champion.fitness == pytest.approx(1 + passed / 625)
    assert lab.evaluate(champion, lab.load_config("poles", {"cart.noise": 1})).fitness < 0.01
