"""Score a whole generation at once with numpy. The networks learn to tell whether a point is inside a circle."""

import numpy as np

from neatarena import neat

points = np.random.default_rng(0).uniform(-1, 1, (200, 2))
inside = np.hypot(*points.T) < 0.8


def accuracy(genomes: neat.Genomes) -> np.ndarray:
    """For each genome, the share of the points that it gets right."""
    outputs = genomes.predict(points)  # in the shape (genomes, points, outputs)
    says_inside = outputs[:, :, 0] > 0.5
    return (says_inside == inside).mean(axis=1)


result = neat.evolve(neat.Batch(accuracy), inputs=2, outputs=1, target=0.85, generations=1000, seed=1)
print(result)
