from neatarena.neat import Genome, Link, Node, Population, Settings


def test_a_split_keeps_the_old_weight_on_the_way_out():
    ancestor = Genome.build(1, 1, [Node(1, 0, "tanh")], [Link(0, 1, -2.5)])
    mutation = {"add_node": 1, "add_link": 0, "weight_rate": 0, "bias_rate": 0}
    population = Population(1, 1, Settings(population=3, mutation=mutation), ancestor=ancestor)
    population.ask()
    population.tell([0, 0, 0])
    _, first, second = population.ask()
    node = first.nodes[1].id
    assert [link[:4] for link in first.links] == [(0, 1, -2.5, False), (0, node, 1, True), (node, 1, -2.5, True)]
    assert first == second
