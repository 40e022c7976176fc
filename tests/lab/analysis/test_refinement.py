import numpy as np
import pytest

from neatarena import lab
from neatarena.lab.problems.search_refiner import NO_CHANCE, SearchRefiner


def test_with_no_chance_refining_keeps_the_best_genome_that_it_ever_scored():
    seen = []

    def rugged(genomes, trials, activity):
        seen.extend(scores := [np.sin(1000 * genome.parameters).sum() for genome in genomes])
        return np.array(scores)[:, None]

    *_, (best, fitness) = SearchRefiner(rugged, 0, NO_CHANCE).improvements(lab.load_champion("maze").genome, 10)
    assert fitness == [max(seen)] == [np.sin(1000 * best.parameters).sum()]


def structure(champion):
    return [link[:2] for link in champion.genome.links if link.enabled]


@pytest.mark.parametrize("preset", ["xor", "paper-xor", "paper-light-seeking"])
def test_polish_improves_the_weights_alone(preset, small_run, tmp_path):
    # The champion of a whole paper-xor run leaves nothing to improve.
    run = lab.evolve(preset, seed=1, generations=1, out=tmp_path).folder if preset == "paper-xor" else small_run(preset)
    result = lab.polish(run, steps=30)
    assert result.after.score.fitness > result.before.score.fitness == lab.load_champion(run).score.fitness
    assert structure(result.after) == structure(result.before)
    assert lab.evaluate(result.after).fitness == result.after.score.fitness
    assert (result.after.origin.edits, result.evaluations > 0) == (("polish",), True)


def test_polish_never_returns_a_worse_champion(small_run):
    champion = lab.load_champion(small_run("xor"))
    for _ in range(4):
        polished = lab.polish(champion).after
        assert polished.score.fitness >= champion.score.fitness
        champion = polished


def test_minimize_finds_the_smallest_xor(tmp_path):
    bloated = lab.evolve(
        "paper-xor", ["pruning.strategy=none", "mutation.add_node=0.3", "mutation.add_link=0.5"], seed=1, out=tmp_path
    ).champion
    result = lab.minimize(bloated)
    assert bloated.genome.hidden_count > 2
    assert (result.after.genome.hidden_count, result.after.genome.link_count) == (1, 5)
    assert result.after.score.fitness >= 0.99
    sizes = [point[:2] for point in result.curve]
    assert sizes == sorted(set(sizes), reverse=True)
    assert all(point.as_fit == (point[:2] >= (1, 5)) for point in result.curve)


def test_minimize_keeps_a_robots_held_out_fitness(small_config, tmp_path):
    always_growing = {"mutation.add_node": 1, "mutation.exclusive": False, "selection.elite_size": 1000}
    config = small_config("paper-light-seeking", **{"pruning.strategy": "none", "generations": 6}, **always_growing)
    result = lab.minimize(lab.evolve(config, out=tmp_path).champion)
    before, after = (lab.evaluate(champion, trials=4000, seed=99) for champion in (result.before, result.after))
    assert after.hidden < before.hidden and after.links < before.links
    assert after.fitness >= 0.98 * before.fitness
