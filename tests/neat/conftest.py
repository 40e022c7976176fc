import math

import numpy as np
import pytest

from neatarena.neat import Population, Settings

FUNCTIONS = {
    "sigmoid": lambda x: 0.5 + 0.5 * math.tanh(2.45 * x),
    "tanh": math.tanh,
    "relu": lambda x: min(max(x, 0), 1e12),
    "identity": lambda x: min(max(x, -1e12), 1e12),
}


@pytest.fixture(scope="session")
def naive_values():
    """An evaluator that shares no code with the product. It gives every node's value in every row, in order of id."""

    def evaluate(genome, rows):
        recurrent = genome.shape.recurrent
        nodes = {node.id: node for node in genome.nodes}
        links = [link for link in genome.links if link.enabled]

        def fire(node, read):
            total = nodes[node].bias + sum(link.weight * read(link.source) for link in links if link.target == node)
            return FUNCTIONS[nodes[node].activation](total)

        def settle(node):
            if node not in values:
                values[node] = fire(node, settle)
            return values[node]

        results, values = [], dict.fromkeys(nodes, 0.0)
        for row in rows:
            values = (values if recurrent else {}) | dict(enumerate(row))
            if recurrent:
                values = {node: fire(node, values.get) for node in nodes}
            results.append([*row, *map(settle, nodes)])
        return np.array(results)

    return evaluate


@pytest.fixture(scope="session")
def naive_outputs(naive_values):
    return lambda genome, rows: naive_values(genome, rows)[:, genome.shape.inputs :][:, : genome.shape.outputs]


@pytest.fixture(scope="session")
def drifting():
    """The generations of a population whose fitness is pure chance, under heavy mutation."""

    def generations(count, seed=0, **changes):
        settings = {
            "population": 60,
            "network": {"hidden_activations": list(FUNCTIONS), "output_activation": "tanh"},
            "mutation": {"add_node": 0.4, "add_link": 0.7, "limit": 2},
            "selection": {"prefer_smaller": False},
        }
        for name, value in changes.items():
            settings[name] = settings.get(name, {}) | value if isinstance(value, dict) else value
        population, random = Population(3, 2, Settings(**settings), seed=seed), np.random.default_rng(seed)
        for _ in range(count):
            genomes = population.ask()
            activity = genomes.new_activity()
            genomes.predict(random.normal(size=(4, 3)), activity)
            yield population.tell(random.random(len(genomes)), activity)

    return generations
