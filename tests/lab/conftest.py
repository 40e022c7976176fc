import csv

import pytest

from neatarena import lab


@pytest.fixture
def study_file(tmp_path):
    def write(text, name="study.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def rows_of():
    return lambda path: list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes longer than the runs of these studies."""
    monkeypatch.setattr("neatarena.lab.study_runner.report", lambda folder: None)


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """The file and the summary of a finished study of all three problems. Tests leave it as it is."""
    path = tmp_path_factory.mktemp("mixed") / "mixed.yaml"
    path.write_text(
        """
        title: <script>alert(1)</script>
        seeds: 6
        set: {population: 20, generations: 8, mutation.add_node: 0.5}
        arms:
          none:
          <b>=1+1: {pruning.strategy: random}
          =SUM($A$1) 脳: {pruning.strategy: none}
        tasks:
          paper-xor:
          paper-light-seeking:
            set: &few {champion: {validation_trials: 2, finalists: 2, final_trials: 4, test_trials: 10}}
          paper-coevolution:
            set: *few
        """,
        encoding="utf-8",
    )
    return path, lab.study(path, out=path.with_name("out"), workers=2)
