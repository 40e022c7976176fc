"""Select robots by your own fitness over a bout's results: here, lights eaten without spinning on the spot."""

import numpy as np

from neatarena import lab, simulator


def graceful(results: simulator.Results) -> np.ndarray:
    return results.own["lights"] - 0.05 * results.own["spinning"]


summary = lab.evolve("light-seeking", generations=20, seed=1, fitness=graceful)
score = lab.evaluate(summary.folder)
print(f"{score.lights:.1f} lights a trial, spinning in {score.spinning:.0%} of the ticks; saved in {summary.folder}")
