"""Select robots by your own fitness over a bout's results: here, lights eaten without a crash."""

import numpy as np

from neatarena import lab


def careful(results: lab.Results) -> np.ndarray:
    return results.own["lights"] - 3 * results.own["stalls"]


summary = lab.evolve("light-seeking", generations=20, seed=1, fitness=careful)
score = lab.evaluate(summary.folder)
print(f"{score.lights:.1f} lights and {score.stalls:.2f} crashes a trial; saved in {summary.folder}")
