import json

import pytest

from neatarena import lab, neat
from neatarena.neat.genetics.genome_data import LinkData, NodeData


@pytest.mark.parametrize("preset", ["xor", "light-seeking", "maze", "paper-coevolution", "duel"])
def test_a_champion_repeats_its_score_in_a_new_process(preset, small_run, command):
    stored = json.loads((small_run(preset) / "champion.json").read_text())
    figures = json.loads(command("evaluate", small_run(preset) / "champion.json", "--json").stdout)
    assert figures["fitness"] == figures["stored_fitness"] == stored["score"]["fitness"]
    assert figures["links"] == sum(link["enabled"] for link in stored["genome"]["links"])
    assert figures["hidden"] == len(stored["genome"]["nodes"]) - stored["genome"]["outputs"]


@pytest.mark.parametrize("preset", ["maze", "coevolution"])
def test_the_bouts_on_show_are_those_that_were_scored(preset, small_run):
    match, eaten = lab.matchup(small_run(preset)), 0
    for trial in range(match.trials):
        bout = match.bout(trial)
        while not bout.over:
            bout.step()
        eaten += bout.robots["outcome"]["lights"][0]
    assert 0 < eaten / match.trials == match.player.champion.score.lights


def test_other_trials_give_another_score(small_run):
    result = lab.evaluate(small_run("maze"), seed=77, trials=300)
    assert result.stored_fitness is None
    assert result.fitness == pytest.approx(result.lights / 10)
    assert result.fitness != lab.evaluate(small_run("maze"), seed=78, trials=300).fitness


def test_robots_with_different_sensors_meet(small_run):
    result = lab.evaluate(small_run("coevolution"), vs=small_run("paper-coevolution"), trials=40)
    mirrored = lab.evaluate(
        small_run("paper-coevolution"),
        lab.load_champion(small_run("coevolution")).task,
        small_run("coevolution"),
        trials=40,
    )
    assert result.wins + result.draws + result.losses == 40
    assert (result.wins, result.lights) == (mirrored.losses, mirrored.opponent_lights)


def test_a_driver_draws_level_with_itself():
    result = lab.evaluate("braitenberg", vs="braitenberg", trials=100)
    assert result.wins == result.losses > 0


@pytest.mark.parametrize(
    ("player", "task", "vs", "cause"),
    [
        (
            "duel",
            None,
            "coevolution",
            "has the outputs left wheel, right wheel, but this task needs the outputs turn left",
        ),
        ("light-seeking", None, "xor", "computes XOR, but this task needs one that drives a robot"),
        ("xor", None, "light-seeking", "drives a robot, but this task needs one that computes XOR"),
        ("xor", None, "xor", "no opponents"),
        ("light-seeking", "xor", None, "drives a robot, but this task needs one that computes XOR"),
    ],
)
def test_a_pairing_that_cannot_work_is_refused_with_the_reason(player, task, vs, cause, small_run):
    with pytest.raises(lab.InputError, match=cause):
        lab.evaluate(small_run(player), task, vs and small_run(vs))


def test_a_file_holds_every_field_of_a_gene():
    assert (tuple(NodeData.model_fields), tuple(LinkData.model_fields)) == (neat.Node._fields, neat.Link._fields)


def test_a_generations_champion_has_a_name(small_run):
    assert lab.load_champion(f"{small_run('duel')}@5").origin.generation == 5
    with pytest.raises(lab.InputError, match="no generation 7"):
        lab.load_champion(f"{small_run('duel')}@7")


def test_another_engines_score_is_shown_beside_ours(small_run, tmp_path):
    data = json.loads((small_run("maze") / "champion.json").read_text())
    data["engine"]["platform"], data["score"]["fitness"] = "Darwin arm64", 0.123
    (tmp_path / "mac.json").write_text(json.dumps(data), encoding="utf-16")
    result = lab.evaluate(tmp_path / "mac.json")
    assert (result.stored_fitness, result.fitness) == (0.123, lab.load_champion(small_run("maze")).score.fitness)
    assert "Darwin" in result.stored_engine


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: "[" * 100_000, "not a champion file"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer neatarena"),
        (lambda text: text.replace('"source": 0', '"source": 777', 1), "does not exist"),
        (lambda text: text.replace('"problem": "xor"', '"problem": "solo"'), "cannot score"),
    ],
)
def test_a_damaged_champion_is_refused(spoil, cause, small_run, tmp_path):
    (tmp_path / "bad.json").write_text(spoil((small_run("xor") / "champion.json").read_text()))
    with pytest.raises(lab.InputError, match=cause):
        lab.evaluate(tmp_path / "bad.json")
