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


@pytest.mark.parametrize(
    ("algorithm", "deficits", "luck", "links"),
    [
        ("auto", {3: 0.009}, 3, 3),  # the run gained 1, so half the links are worth 0.01
        ("auto", {3: 0.011}, 3, 6),
        ("auto", {3: 0.009, 1: 0.02}, 3, 1),
        ("auto", {3: 0.001}, 0, 6),  # with no chance in the task, any difference counts
        ("classic", {3: 0.001}, 3, 6),
    ],
)
def test_a_larger_finalist_must_be_fitter_by_the_price_of_its_links(algorithm, deficits, luck, links):
    def play(genomes):
        means = [10 - ({6: 0} | deficits).get(count, 5) for count in genomes.link_counts]
        return np.add.outer(means, [-luck, luck])

    run = RunContext(0, neat.Settings(algorithm=algorithm), None, False, Archive(), 1, None)
    evaluator = DirectEvaluator(lab.load_config("xor").task.scorer(), run)
    assert evaluator.winner_of_final(6, 1, play).genome.link_count == links


def test_a_store_finds_the_best_champion_of_each_size(tmp_path):
    settings = {"population": 20, "generations": 45, "fitness.trials": 1, "champion.validation_trials": 3}
    lab.evolve("light-seeking", settings | {"champion.final_trials": 2}, seed=1, out=tmp_path, workers=1)
    with lab.RunReader(tmp_path) as reader:
        rows, found = list(reader.history()), reader.store.best_of_each_size(5)
    best = {}
    for row in sorted(rows[4:], key=lambda row: (-row["validation_fitness"], row["best_links"])):
        best.setdefault(row["best_links"], row["generation"])
    assert len(best) > 1 and [each.generation for each in found] == list(best.values())
