import pytest

from neatarena import lab
from neatarena.neat import Genome, Link, Node

ALWAYS_HALF = Genome.build(2, 1, [Node(2, 0, "sigmoid")], [])


@pytest.mark.parametrize("preset", ["light-seeking", "duel"])
def test_a_genome_scores_what_evaluate_gives_its_champion(preset):
    genome = lab.load_champion(preset).genome
    scores = lab.score([genome.with_parameters(0 * genome.parameters), genome], preset, trials=20, seed=4, workers=1)
    assert scores[0] < scores[1] == lab.evaluate(preset, trials=20, seed=4, workers=1).fitness


def test_recurrent_and_other_genomes_can_be_mixed():
    champion = lab.load_champion("light-seeking").genome
    inputs, nodes = champion.shape.inputs, [Node(champion.shape.inputs + output, 1, "tanh") for output in range(2)]
    other = Genome.build(inputs, 2, nodes, [Link(0, inputs, 1)], recurrent=not champion.shape.recurrent)
    alone = [lab.score(genome, "light-seeking", workers=1)[0] for genome in (other, champion)]
    assert lab.score([other, champion, other], "light-seeking", workers=1).tolist() == [*alone, alone[0]]


def test_a_genome_that_does_not_fit_is_named():
    with pytest.raises(lab.InputError, match="genome 1 has 2 inputs and 1 outputs"):
        lab.score([lab.load_champion("maze").genome, ALWAYS_HALF], "maze")


def test_a_problem_with_no_arena_is_scored_too():
    assert lab.score(ALWAYS_HALF, "xor").tolist() == [4 - 4 * 0.5**2]
