import pytest

from neatarena import lab
from neatarena.lab import catalogue
from neatarena.lab.studies.load import read_plan


def arms_of(experiment):
    return {arm.name: arm.config for arm in experiment.arms}


def test_the_paper_has_its_arms_and_seeds():
    xor, lights, contest = read_plan(catalogue.studies()["paper"]).experiments
    assert (xor.seeds, list(arms_of(xor))) == (100, ["none", "threshold", "random"])
    assert (xor.arms[1].config.pruning.warmup, xor.arms[1].config.pruning.period) == (30, 10)
    for experiment in (lights, contest):
        assert experiment.seeds == 30
        assert {name: (c.pruning.strategy, c.pruning.scale_rates) for name, c in arms_of(experiment).items()} == {
            "none": ("none", None),
            "none-scaled": ("none", True),
            "threshold": ("threshold", None),
            "stagprune": ("stagprune", None),
        }


def test_the_pruning_study_tries_every_choice():
    configs = [arm.config for each in read_plan(catalogue.studies()["pruning"]).experiments for arm in each.arms]
    for key in ("strategy", "choose", "delete"):
        choices = lab.schema()["properties"]["pruning"]["properties"][key]["enum"]
        assert {getattr(config.pruning, key) for config in configs} == set(choices)
    assert {config.mutation.add_node for config in configs} >= {0.03, 0.1}
    assert {config.pruning.scale_rates for config in configs} == {False, True}
    assert {config.selection.offspring for config in configs} >= {"potential"}


def test_the_control_may_be_named_in_another_letter_case(study_file):
    (experiment,) = read_plan(study_file("task: xor\narms: [none, random]\ncontrol: RANDOM")).experiments
    assert list(arms_of(experiment)) == ["random", "none"]


def test_arms_are_compared_at_each_point_of_a_grid(study_file):
    grid = "grid:\n  population: [10, 20]\n  mutation: {add_node: [1e-1]}"
    text = f"task: xor\narms: [none, Random]\ncontrol: Random\n{grid}"
    first, second = read_plan(study_file(text)).experiments
    assert (second.task, second.name) == ("xor", "xor, population=20, mutation.add_node=1e-1")
    assert [(name, c.pruning.strategy, c.population, c.mutation.add_node) for name, c in arms_of(first).items()] == [
        ("Random", "random", 10, 0.1),
        ("none", "none", 10, 0.1),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("grid: {pruning.strategy: [none, phased]}", ["none", "phased"]),
        ("grid: {population: [10, 20]}", ["population=10", "population=20"]),
        ("set: {pruning.strategy: blended}\narms:\ngrid:", ["blended"]),
        ("arms: {'1.50': {}, Big-Rate: {population: 9}, null: {}}", ["1.50", "Big-Rate", "null"]),
    ],
)
def test_arms_get_their_names(study_file, text, names):
    (experiment,) = read_plan(study_file(f"tasks: [xor]\n{text}")).experiments
    assert list(arms_of(experiment)) == names


def test_narrower_settings_win(study_file):
    text = """
    set: {population: 11, generations: 11, mutation: {add_node: 0.11, add_link: 0.11}}
    tasks:
      Mine:
        task: xor
        set: {generations: 12, mutation.add_node: 0.12, mutation.add_link: 0.12}
        arms: {a: {Mutation.Add-Link: 0.14}, b: {task: blog-xor}}
    """
    (experiment,) = read_plan(study_file(text), ["mutation.add_node=0.13", "mutation.add_link=0.13"]).experiments
    a, b = arms_of(experiment).values()
    assert (a.population, a.generations, a.mutation.add_node, a.mutation.add_link) == (11, 12, 0.13, 0.14)
    assert (experiment.task, a.preset, b.preset, b.population) == ("Mine", "xor", "blog-xor", 11)


def test_prose_keeps_its_no_break_spaces_and_a_change_may_be_dotted(study_file):
    changes = "set: {changes: [{generation: 2, set: {pruning.strategy: random}}]}"
    plan = read_plan(study_file(f"task:\u00a0xor\ntitle: Essai\u00a0:\u00a0un\n{changes}"))
    assert plan.title == "Essai\u00a0:\u00a0un"
    assert plan.experiments[0].arms[0].final_config.pruning.strategy == "random"


def test_files_are_found_beside_the_study_file(study_file):
    study_file("preset: light-seeking\nseed: 4\npopulation: 33", "Task.yaml")
    study_file("size: [9, 9]", "Room.yaml")
    (experiment,) = read_plan(study_file("tasks: [Task.yaml]\ngrid: {arena: [Room.yaml, open]}")).experiments
    found = [(config.population, config.seed, config.arena.size) for config in arms_of(experiment).values()]
    assert found == [(33, None, (9, 9)), (33, None, (7, 7))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no settings"),
        ("seeds: 3", "needs `task: NAME`"),
        ("tasks: [xro]", r"yaml:1: no preset or file is named 'xro'; did you mean xor"),
        ("tasks: [xor, xor]", "xor is repeated"),
        ("task: xor\nseed: 3", r"yaml:2: seed: unknown key; did you mean seeds"),
        ("task: xor\nseeds: 0", "yaml:2: seeds"),
        ("task: xor\ngenerations: 3", "yaml:2: generations is a setting of a run; put it under `set:`"),
        ("task: xor\nset:\n  seed: 3", "yaml:3: a study gives each run its seed"),
        ("task: xor\narms: [none, stagprun]", "yaml:2: .*did you mean stagprune"),
        ("task: xor\narms: none, random", "yaml:2: arms is a list of names"),
        ("task: xor\narms:\n  a: {}\n  a: {}", "yaml:4: arms.a is repeated"),
        ("task: xor\narms:\n  a:\n    mutation.add_nod: 1", r"yaml:4: .*did you mean add_node\? \(in xor, a\)"),
        ("task: xor\narms:\n  a:\n    mutation:\n      add_node: 2", "yaml:5: mutation.add_node"),
        ('task: xor\narms: {"a\\tb": {}}', "yaml:2: a name must be one line"),
        ("task: xor\narms: [none]\ncontrol: nome", "yaml:3: .*did you mean none"),
        ("task: xor\narms: {a: {}, b: {task: maze}}", "cannot be compared"),
        ("task: xor\ngrid:\n  population: 5", "yaml:3: population in a grid needs a list"),
        ("task: xor\ngrid:\n  population: [5, 5]", "yaml:3: the grid repeats"),
        ("task: xor\ngrid:\n  population:\n  - 5\n  - 1", "yaml:5: population"),
        ("task: xor\narms: [none]\ngrid: {pruning.strategy: [random]}", "both the grid and the arm"),
        ("task: maze\nset: {custom_fitness: true}", "a study cannot call"),
        ("task: xor\nseeds: 60000\narms: [none, random]", "yaml:2: seeds: .*120,000 runs"),
        ("task: xor\ngrid:\n" + "".join(f"  key{n}: [1, 2, 3]\n" for n in range(99)), "more points than the limit"),
        (f"tasks: [xor, blog-xor]\ngrid: {{population: {list(range(2, 302))}}}", "more than the limit of 500"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_are_refused_before_anything_is_written(study_file, tmp_path, text, message):
    with pytest.raises(lab.InputError, match=message):
        lab.study(study_file(text), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_classic_arms_of_the_verdict_differ_only_in_when_they_prune_and_all_arms_have_one_budget():
    for experiment in read_plan(catalogue.studies()["verdict"]).experiments:
        *classic, default = configs = [arm.config for arm in experiment.arms]
        assert [each.pruning.strategy for each in classic] == ["none", "threshold", "stagprune"]
        unpruned = [lab.load_config(each, {"pruning.strategy": "none"}).as_data() for each in classic]
        assert unpruned == [classic[0].as_data()] * 3 and default.algorithm == "auto"
        assert classic[0].species.stagnation == 2 * classic[2].pruning.patience
        assert len({(each.population, each.generations, each.task.model_dump_json()) for each in configs}) == 1
