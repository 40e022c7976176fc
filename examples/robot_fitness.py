"""Evolve robots with a fitness function of your own. This one rewards eating lights and punishes crashes."""

import numpy as np

from neatarena import lab


def careful(results: lab.Results) -> np.ndarray:
    """A fitness for each bout, with a row for each genome and a column for each of its bouts."""
    return results.own["lights"] - 3 * results.own["stalls"]


summary = lab.evolve("light-seeking", generations=20, seed=1, fitness=careful)
score = lab.evaluate(summary.folder)
print(f"{score.lights:.1f} lights and {score.stalls:.2f} crashes a trial; saved in {summary.folder}")
