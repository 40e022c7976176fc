"""Evolve a network that computes sin(x) from a table of examples, and then make it as small as possible."""

import numpy as np

from neatarena import neat

x = np.linspace(-3, 3, 50)
examples = neat.Examples(x, np.sin(x))
settings = neat.Settings.model_validate(
    {
        # Classic NEAT can follow the gradient of the error, which suits a smooth curve.
        "algorithm": "classic",
        # The default output, a sigmoid, could not give the negative targets.
        "network": {"hidden_activations": ["tanh"], "output_activation": "identity"},
        "mutation": {"add_node": 0.2, "new_node": "beside"},
        # After 2 generations without progress, tune the weights of up to 3 good genomes by gradient descent.
        "freeze": {"plateau": 2, "genomes": 3},
    }
)

# The fitness is minus the sum of the squared errors, so 0 would be perfect.
result = neat.evolve(examples, inputs=1, outputs=1, settings=settings, target=-0.05, seed=1)
print(result)
print("shrunk to", neat.minimize(result.genome, examples, least_fitness=-0.05))
