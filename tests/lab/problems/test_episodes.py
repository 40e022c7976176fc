"""Gymnasium environments, and users' own problems."""

import csv
import os
import runpy
import sys

import numpy as np
import pytest

from neatarena import lab, neat
from neatarena.lab.problems.episodes.runner import EpisodeRunner, episode_seed
from neatarena.simulator import trial_seeds

gymnasium = pytest.importorskip("gymnasium")
spaces = gymnasium.spaces

SMALL = {
    "population": 12,
    "seed": 1,
    "champion": {"validation_trials": 3, "finalists": 2, "final_trials": 3, "test_trials": 5},
}
PROBLEMS = """
@lab.problem(inputs=["x"], outputs=["y"])
def square(genome):
    return -np.square(genome.predict([[0], [0.5], [1]])[:, 0] - [0, 0.25, 1]).sum()

@lab.problem(inputs=1, outputs=1)
def noisy(genome, seed):
    x = np.random.default_rng(seed).random()
    return -abs(genome.network()([x])[0] - x * x)

lab.problem(neat.Examples([0, 1, 2], [-5, 0, 5]), name="line", inputs=["x"])

@lab.problem
class Scaled(lab.Problem):
    problem: str = "scaled"
    gain: float = 0.5
    input_names = property(lambda self: ("x",))
    output_names = property(lambda self: ("y",))

    def score(self, genomes, activity):
        return 1 / (1 + np.square(genomes.predict([[1]], activity)[:, 0, 0] - self.gain))

import gymnasium

class Target(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(1000, 1001, (1,), np.float64)
    action_space = gymnasium.spaces.Box(10, 20, (1,), np.float64)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.x = self.np_random.random()
        return np.array([1000 + self.x]), {}

    def step(self, action):
        return np.array([1000 + self.x]), -abs(action[0] - 12 - 6 * self.x), True, False, {}

gymnasium.registry["Target-v0"] = gymnasium.envs.registration.EnvSpec("Target-v0", Target)
"""


@pytest.fixture
def problems(plugin_file):
    yield plugin_file(PROBLEMS)
    del gymnasium.registry["Target-v0"]


@pytest.fixture
def eager_workers(monkeypatch):
    for name in ("WORTH_SENDING_SECONDS", "WORTH_STARTING_SECONDS"):
        monkeypatch.setattr(f"neatarena.lab.problems.episodes.runner.{name}", 0)


def config_of(problem, **more):
    return lab.load_config(lab.Config(problem=problem), {"population": 12, "seed": 1} | more)


def seeds_of(champion):
    return [episode_seed(trial) for trial in trial_seeds(champion.score.trials, champion.score.seed, "test").tolist()]


def mean_return(name, seeds, action_of):
    env, returns = gymnasium.make(name), []
    for seed in seeds:
        (observation, _), ends, total = env.reset(seed=seed), (), 0
        while not any(ends):
            observation, reward, *ends, _ = env.step(action_of(observation))
            total += reward
        returns.append(total)
    return np.mean(returns)


@pytest.mark.parametrize(
    ("name", "search", "action_of"),
    [
        ("CartPole-v1", {}, lambda network, seen: int(np.argmax(network(seen)))),
        ("Pendulum-v1", {}, lambda network, seen: np.float32(2 * np.array(network(seen)))),
        ("Pendulum-v1", {"algorithm": "classic"}, lambda network, seen: np.float32(4 * np.array(network(seen)) - 2)),
        ("CliffWalking-v1", {"max_steps": 20}, None),
    ],
)
def test_a_champions_score_is_its_return_in_gymnasium(name, search, action_of, tmp_path):
    settings = [f"env={name}", "population=12", *(f"{key}={value}" for key, value in search.items())]
    config = lab.load_config(lab.load_config("gym", settings), SMALL)
    champion = lab.evolve(config, generations=2, workers=1, out=tmp_path / "run").champion
    result = lab.evaluate(tmp_path / "run", workers=1)
    assert result.fitness == result.stored_fitness
    if action_of:
        exported = runpy.run_path(str(lab.export(champion, tmp_path / "brain.py")))["activate"]
        expected = mean_return(name, seeds_of(champion), lambda seen: action_of(exported, seen.tolist()))
        assert champion.fitness == pytest.approx(expected, rel=1e-4)
        numbers = "4 * outputs[0] + -2, kept from -2 to 2" if search else "2 * outputs[0] + 0, kept from -2 to 2"
        usage = numbers if name == "Pendulum-v1" else "Take the action whose output is the largest"
        assert usage in (tmp_path / "brain.py").read_text("utf-8")
    else:
        assert len(champion.task.input_names) == 48 and result.ticks == 20


def test_the_target_is_the_environments_own():
    targets = [
        lab.load_config("gym", overrides).fitness.target
        for overrides in ([], ["env=Acrobot-v1"], ["env=Pendulum-v1"], ["fitness.target=7"], ["max_steps=50"])
    ]
    assert targets == [475, -100, None, 7, None]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["env=this:CartPole-v1"], "names a module"),
        (["env=cartpole"], r"did you mean CartPole-v1\?.*--plugin"),
        (["env=Mine-v0"], "no environment is named 'Mine-v0'"),
        (["env_options.env_id=this:Env"], "env_options.env_id: should be a number, true or false.*register"),
        (["env=Zzz-v0"], r"named .Zzz-v0.\. If a file or a package"),
        (["env_options.speed=1"], "env_options: CartPole-v1 raised TypeError"),
        (["arena=rooms"], "does not apply to the problem gym"),
    ],
)
def test_a_file_cannot_choose_what_is_imported(overrides, message):
    with pytest.raises(lab.InputError, match=message):
        lab.load_config("gym", overrides)
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("space", "outputs", "action"),
    [
        (spaces.Discrete(3, start=5), [0, 0.9, 0.1], 6),
        (spaces.Box(np.float32([0, -4]), np.float32([10, 0])), [0, 0.5], [5, -1]),
        (spaces.Box(-np.inf, np.inf, (1, 2)), [0.25, -0.5], [[0.25, -0.5]]),
        (spaces.Box(0, 10, (1,), np.int64), [0.35], [7]),
        (spaces.MultiDiscrete([2, 3], start=[1, 0]), [0.5, 0, 0, 0, 0.1], [1, 2]),
        (spaces.MultiBinary(2), [0, 1, 1, 0], [1, 0]),
    ],
)
def test_outputs_become_actions_of_the_space(space, outputs, action):
    from neatarena.lab.problems.episodes.actions import actions_for

    actions = actions_for(space)
    genome = neat.Genome.build(1, len(actions.names), [neat.Node(1 + at, 0, "tanh") for at in range(len(outputs))], [])
    chosen = actions.chooser(genome)(outputs)
    assert space.contains(chosen) and np.array_equal(chosen, action)


def test_the_activity_of_episodes_is_that_of_all_their_steps(problems):
    task, trials = config_of("noisy").task, np.arange(5)
    genomes = neat.Genomes.of(neat.Population(1, 1, seed=1).ask()[:3])
    ours, expected = genomes.new_activity(), genomes.new_activity()
    EpisodeRunner(task, 1).play(genomes, trials, ours)
    genomes.predict([[np.random.default_rng(seed).random()] for seed in trials], expected)
    for field in ours.dtype.names:
        assert ours[field] == pytest.approx(expected[field])


def test_the_default_search_measures_inputs_that_are_far_from_zero(problems, tmp_path):
    settings = {"env": "Target-v0", "population": 40, "fitness.trials": 6, "seed": 1, "generations": 20}
    # A network that cannot read an input of 1000 to 1001 gives one action, which is off by 1.5 on average at best.
    assert lab.evolve("gym", settings, workers=1, out=tmp_path / "run").champion.fitness > -0.75


def test_workers_change_nothing_and_report_the_users_line(problems, plugin_file, eager_workers, tmp_path):
    for name, config in {
        "gym": lab.load_config("gym", SMALL | {"env": "Target-v0"}),
        "own": config_of("square"),
    }.items():
        alone, shared = (
            lab.evolve(config, generations=3, workers=count, out=tmp_path / f"{name}{count}") for count in (1, 2)
        )
        assert alone.champion == shared.champion and alone.ticks == shared.ticks
        assert (alone.folder / "history.csv").read_bytes() == (shared.folder / "history.csv").read_bytes()
    source = "import os\n@lab.problem(inputs=1, outputs=1)\ndef away(genome):\n    return 1 / (os.getpid() == {})"
    plugin_file(source.format(os.getpid()))
    with pytest.raises(neat.PluginError, match=r"mine\.py, line 6: the problem away raised ZeroDivisionError"):
        lab.evolve(config_of("away"), generations=2, workers=2, out=tmp_path / "away")


def fitness_of(name, champion):
    network = champion.genome.network()
    if name == "noisy":
        xs = [np.random.default_rng(seed).random() for seed in seeds_of(champion)]
        return -np.mean([abs(network([x])[0] - x * x) for x in xs])
    if name == "square":
        return -sum((network([x])[0] - x * x) ** 2 for x in (0, 0.5, 1))
    if name == "line":
        return 3 - sum((network([x])[0] - 5 * (x - 1)) ** 2 for x in (0, 1, 2))
    return mean_return("Target-v0", seeds_of(champion), lambda seen: [15 + 5 * network(seen)[0]])


@pytest.mark.parametrize("name", ["square", "noisy", "line", "gym"])
def test_a_problem_gets_the_whole_lab(name, problems, tmp_path):
    config = config_of(name, **{"env": "Target-v0"} if name == "gym" else {})
    written = lab.init(lab.load_config(config, SMALL if config.task.has_trials else {}), tmp_path / "task.yaml")
    unbroken = lab.evolve(written, generations=12, workers=1, out=tmp_path / "unbroken")
    run = lab.evolve(written, generations=5, workers=1, out=tmp_path / "run").folder
    champion = lab.resume(run, generations=12, workers=1).champion
    assert champion == unbroken.champion == lab.load_champion(run) and len(champion.plugins) == 1
    assert (run / "history.csv").read_bytes() == (unbroken.folder / "history.csv").read_bytes()
    assert lab.evaluate(run).fitness == champion.fitness == pytest.approx(fitness_of(name, champion))

    polished, shrunk = lab.polish(f"{run}@1", steps=20, workers=1), lab.minimize(run, tolerance=0.5, workers=1)
    assert polished.before.fitness <= polished.after.fitness == pytest.approx(fitness_of(name, polished.after))
    assert shrunk.after.fitness == pytest.approx(fitness_of(name, shrunk.after))
    assert champion.task.input_names[0] in lab.export(run, tmp_path / "brain.c").read_text("utf-8")
    assert f"Links: {champion.genome.link_count}." in lab.report(run).findings["run"][0]


def test_a_study_sends_each_kind_of_problem_to_its_workers(problems, tmp_path):
    names = ["square", "noisy", "line", "scaled", "gym"]
    for name in names:
        env = "env: Target-v0\n" if name == "gym" else ""
        (tmp_path / f"{name}.yaml").write_text(f"problem: {name}\npopulation: 8\ngenerations: 2\n{env}")
    tasks = ", ".join(f"{name}.yaml" for name in names)
    (tmp_path / "study.yaml").write_text(f"tasks: [{tasks}]\nseeds: 2\narms: [none, random]\n")
    problems.unlink()
    summary = lab.study(tmp_path / "study.yaml", out=tmp_path / "out", workers=1)
    assert (summary.finished, summary.failed) == (20, 0) and len(summary.report.findings) == 5
    for row in csv.DictReader(summary.data.read_text("utf-8").splitlines()):
        if (row["arm"], row["seed"]) == ("none", "1"):
            alone = lab.evolve(
                tmp_path / row["task"], ["pruning.strategy=none"], seed=1, out=tmp_path / row["task"][:-5]
            )
            assert float(row["fitness"]) == alone.champion.fitness


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("np.random.random()", "line 3: the problem bad gave one genome first .* `seed`"),
        ("None", "line 3: the problem bad must return numbers, not None"),
        ("genome.network()([1, 2])[0]", "line 5: the problem bad raised ValueError: this network takes 1 inputs"),
    ],
)
def test_a_faulty_problem_is_refused_at_its_line(body, message, plugin_file, tmp_path):
    plugin_file(f"@lab.problem(inputs=1, outputs=1)\ndef bad(genome):\n    return {body}")
    with pytest.raises(neat.PluginError, match=message):
        lab.evolve(config_of("bad"), workers=1, out=tmp_path / "run")


def test_a_problem_can_be_defined_again_with_other_inputs():
    for count in (1, 3):
        lab.problem(lambda genome: 0.0, name="mine", inputs=count, outputs=1)
        assert config_of("mine").shape.inputs == count
    with pytest.raises(lab.InputError, match="needs inputs="):
        lab.problem(lambda genome: 0.0, name="mine")
    with pytest.raises(lab.InputError, match="xor is the name of a built-in problem"):
        lab.problem(neat.Examples([0], [1]), name="xor")
