import sqlite3
from contextlib import closing

import pytest

from neatarena import lab
from neatarena.lab.studies.load import read_plan

SEEKING = """
task: light-seeking
seeds: 3
set:
  population: 12
  generations: 3
  champion: {validation_trials: 4, final_trials: 4, test_trials: 20}
arms: {new: {}, old: {algorithm: classic}}
"""
RETESTS = """
retests:
  few lights: {arena.lights.count: 3}
  noise: {sensor_noise: 0.9}
"""


def stages_of(path, out):
    seen = []
    summary = lab.study(path, out=out, workers=1, observer=seen.append)
    return summary, {progress.stage: progress.total for progress in seen if progress.stage != "report"}


def test_retests_are_added_with_no_new_run_and_score_as_evaluate_does(study_file, rows_of, tmp_path):
    path, out = study_file(SEEKING + RETESTS), tmp_path / "out"
    plan = read_plan(path)
    assert stages_of(study_file(SEEKING), out)[1] == {"runs": 6}
    summary, stages = stages_of(study_file(SEEKING + RETESTS), out)
    assert stages == {"retests": 12}

    run = lab.evolve(plan.experiments[0].arms[1].config, seed=3, workers=1, out=tmp_path / "run")
    few = lab.evaluate(run.champion, lab.load_config("light-seeking", {"arena.lights.count": 3}))
    noisy = lab.load_config("light-seeking", [f"robot.sensors.{at}.noise=0.9" for at in range(3)])
    (under_noise,) = lab.score(run.champion.genome, noisy, trials=20, seed=3)
    row = rows_of(summary.data)[-1]
    found = [float(row[name]) for name in ("fitness", "fitness with few lights", "fitness with noise")]
    assert found == pytest.approx([run.champion.fitness, few.fitness, under_noise]) and len(set(found)) == 3
    assert {"fitness with few lights", "fitness with noise"} < {each["measure"] for each in summary.report.comparisons}
    page = summary.report.page.read_text(encoding="utf-8")
    assert "Fitness with few lights" in page and "sensor_noise: 0.9" in page


@pytest.mark.parametrize(
    ("task", "retest", "message"),
    [
        ("maze", "{population: 5}", r":2: a retest changes only the task, which has no key population"),
        ("maze", "{mutation: {}}", "has no key mutation"),
        ("maze", "{sensor_noise: 0,3}", "has no key 3"),
        ("maze", "{robot.sensor_noise: 0.3}", "stands by itself"),
        ("maze", "{fitness: {trials: 100}}", "fitness.trials has no effect"),
        ("maze", "{fitness.yardstick: forager}", "fitness.yardstick has no effect"),
        ("maze", "{sensor_nois: 0.1}", "did you mean sensor_noise"),
        ("maze", "{sensor_noise: 2}", r":2: sensor_noise"),
        ("maze", "{arena.size: [-1, 3]}", r":2: arena.size"),
        ("maze", "{robot.sensors: [{kind: range}]}", "would not fit the retest odd, since it changes robot.sensors"),
        ("xor", "{sensor_noise: 0.1}", "xor has no sensors"),
    ],
)
def test_a_retest_that_cannot_be_played_is_refused(study_file, task, retest, message):
    with pytest.raises(lab.InputError, match=message):
        read_plan(study_file(f"task: {task}\nretests: {{odd: {retest}}}"))


@pytest.mark.usefixtures("no_report")
def test_evaluations_to_solve_are_those_after_which_a_run_would_have_stopped(study_file, rows_of, tmp_path):
    text = "task: xor\nseeds: 6\nset: {generations: 6}\ngrid: {stop_when_solved: [true, false]}"
    rows = rows_of(lab.study(study_file(text), out=tmp_path / "out", workers=1).data)
    stopping, going_on = rows[::2], rows[1::2]
    assert {row["solved"] for row in rows} == {"0", "1"} and {row["evaluations"] for row in going_on} == {"900"}
    assert [row["evaluations_to_solve"] for row in going_on] == [row["evaluations"] for row in stopping] != ["900"] * 6


@pytest.mark.usefixtures("no_report")
def test_after_an_upgrade_only_the_tasks_that_need_more_runs_are_made_again(study_file, tmp_path):
    text, out = "set: {population: 8, generations: 2}\ntasks: {xor: {seeds: 2}, paper-xor: {seeds: %d}}", tmp_path / "o"
    assert stages_of(study_file(text % 2), out)[1] == {"runs": 4}
    with closing(sqlite3.connect(out / "study.sqlite")) as database:
        database.executescript("UPDATE runs SET figures = json_set(figures, '$.engine', 'an earlier one')")
    summary, stages = stages_of(study_file(text % 3), out)
    assert (stages, summary.finished) == ({"runs": 3}, 5)
