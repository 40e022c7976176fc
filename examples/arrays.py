"""Fit arrays of examples, with gradient descent during the run, and then shrink the network."""

import numpy as np

from neatarena import neat

x = np.linspace(-3, 3, 50)
examples = neat.Examples(x, np.sin(x))
settings = neat.Settings.model_validate(
    {
        "network": {"hidden_activations": ["tanh"], "output_activation": "identity"},
        "mutation": {"add_node": 0.2, "new_node": "beside"},
        "freeze": {"plateau": 2, "genomes": 3},
    }
)

result = neat.evolve(examples, inputs=1, outputs=1, settings=settings, target=-0.05, seed=1)
print(result)
print("shrunk to", neat.minimize(result.genome, examples, least_fitness=-0.05))
