import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from neatarena.neat.breeding.ranking import rank
from neatarena.neat.breeding.species import SPECIES


@given(
    st.lists(st.tuples(st.sampled_from([-1e300, -0.0, 0.0, 0.5, 7]), st.integers(0, 2), st.integers(0, 3)), min_size=1)
)
def test_ranking_is_by_species_fitness_size_and_position(rows):
    fitness, sizes, labels = map(np.array, zip(*rows, strict=True))
    _, membership, counts = np.unique(labels, return_inverse=True, return_counts=True)
    species = np.zeros(len(counts), SPECIES)
    species["first"] = counts.cumsum() - counts
    ranking, leaders = rank(fitness.astype(float), sizes, membership, species)
    assert ranking.tolist() == np.lexsort((sizes, -fitness, membership)).tolist()
    assert leaders.tolist() == sorted(ranking[species["first"]], key=lambda genome: (-fitness[genome], sizes[genome]))
