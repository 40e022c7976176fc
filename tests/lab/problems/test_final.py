import numpy as np
import pytest

from neatarena import lab, neat
from neatarena.lab.problems.evaluator import DirectEvaluator, RunContext, StoredChampion


class Archive:
    """Generation n has a champion with 7 - n links, and a lower validation score than the one before."""

    def __init__(self):
        links, output = [neat.Link(source, 6, 1.0) for source in range(6)], [neat.Node(6, 0.0, "tanh")]
        self.all = [StoredChampion(n, 0, neat.Genome.build(6, 1, output, links[: 7 - n])) for n in range(1, 7)]

    def best_by_validation(self, count, since):
        return self.all[:count]

    def best_of_each_size(self, since):
        return self.all

    def validation_score_of(self, generation):
        return 9.0


def links_of_winner(algorithm, deficits, own_luck, shared_luck):
    """The genome with 6 links has a mean of 10. One with fewer trails by its deficit, give or take `own_luck`."""
    luck = np.resize([-1.0, 1.0], 100)

    def play(genomes):
        rows = [-deficits.get(links, 5) + own_luck * luck if links < 6 else 0 * luck for links in genomes.link_counts]
        return 10 + np.array(rows) + shared_luck * luck

    run = RunContext(0, neat.Settings(algorithm=algorithm), None, False, Archive(), 1, None)
    return DirectEvaluator(lab.load_config("xor").task.scorer(), run).winner_of_final(6, 1, play).genome.link_count


@pytest.mark.parametrize(
    ("algorithm", "deficits", "own_luck", "shared_luck", "links"),
    [
        ("auto", {4: 0.05, 3: 0.09, 2: 0.11}, 1, 3, 3),  # the standard error of a difference is 1 / √99
        ("auto", {4: 0.004, 3: 0.006}, 0, 3, 4),  # the run gained 1
        ("auto", {4: 0.004, 3: 0.006}, 0, 0, 6),  # with no chance in the task, any difference is real
        ("classic", {4: 0.05}, 1, 3, 6),
    ],
)
def test_the_smallest_finalist_that_is_about_as_fit_wins(algorithm, deficits, own_luck, shared_luck, links):
    assert links_of_winner(algorithm, deficits, own_luck, shared_luck) == links


def test_a_store_finds_the_best_champion_of_each_size(tmp_path):
    settings = {"population": 20, "generations": 45, "fitness.trials": 1, "champion.validation_trials": 3}
    lab.evolve("light-seeking", settings | {"champion.final_trials": 2}, seed=1, out=tmp_path, workers=1)
    with lab.RunReader(tmp_path) as reader:
        rows, found = list(reader.history()), reader.store.best_of_each_size(5)
    best = {}
    for row in sorted(rows[4:], key=lambda row: (-row["validation_fitness"], row["best_links"])):
        best.setdefault(row["best_links"], row["generation"])
    assert len(best) > 1 and [each.generation for each in found] == list(best.values())
