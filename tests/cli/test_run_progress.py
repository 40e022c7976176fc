import pytest

from neatarena.cli.run_progress import _cells

COMMON = {"best_fitness": 1, "mean_fitness": 0.5, "species": 2, "mean_hidden": 1, "mean_links": 3, "pruning_share": 0}


@pytest.mark.parametrize(
    ("columns", "shown"),
    [
        ({"lights": 2.0, "vs_random": 0.3}, {}),
        ({"validation_fitness": 0.25}, {"champion": "0.250"}),
        ({"validation_fitness": 0.25, "lights": 2.0}, {"champion": "0.250", "its lights": "2.0"}),
        ({"vs_forager": 0.2, "vs_hunter": 0.6}, {"champion vs scripts": "40%"}),
    ],
)
def test_a_problem_may_add_any_columns_to_the_history(columns, shown):
    assert _cells(COMMON | columns, "", True) == _cells(COMMON, "", True) | shown
