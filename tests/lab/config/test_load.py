import pytest

from neatarena import lab
from neatarena.lab import catalogue

CLEAN = """preset: light-seeking
population: 80  # für Müller
pruning:
  strategy: stagprune
  scale_rates: true
mutation:
  add_node: 0.001
  add_link: 0.5
"""


@pytest.fixture
def load(tmp_path):
    def load(content, *overrides):
        path = tmp_path / "my café.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lab.load_config(path, overrides)

    return load


def test_a_file_changes_only_what_it_names(load):
    config, preset = load(CLEAN), lab.load_config("light-seeking", {"algorithm": "classic"})
    assert (config.population, config.pruning.strategy, config.mutation.add_node) == (80, "stagprune", 0.001)
    assert (config.mutation.weight_sigma, config.arena) == (preset.mutation.weight_sigma, preset.arena)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.upper(),
        CLEAN.replace("0.001", "1e-3").replace("0.5", ".5"),
        CLEAN.replace("80", "080"),
        CLEAN.replace("80", '"80"').replace("0.5", "'0.5'"),
        CLEAN.replace("80", "80.0"),
        CLEAN.replace("true", "yes"),
        CLEAN.replace("add_node", "add-node"),
        "---\n" + CLEAN + "species:\n  # target: 3\n",
        CLEAN + "freeze:\n  # plateau: 3\nchanges:\n",
        CLEAN.replace(": ", ":\u00a0"),
        CLEAN.replace(": ", "\u00a0: "),
        CLEAN.replace(": ", "\u202f:\u00a0"),
        CLEAN.replace(": ", "\u200b: \u200e"),
        CLEAN.replace("\n  ", "\n\u00a0\u00a0"),
        CLEAN.replace("\n", "\u200b\r").replace("  ", "\u00a0 "),
        CLEAN.replace("\npruning", "\n\ufeffprun\u00ading"),
        CLEAN.partition("mutation")[0] + "mutation: {add_node:\u00a00.001,\u00a0add_link: 0.5}",
    ],
)
def test_files_as_people_save_them_give_the_same_config(load, content):
    assert load(content) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("add_node", "add_nod"), r":7: mutation\.add_nod: unknown key; did you mean add_node\?"),
        (CLEAN + "add_node: 0.1\n", r":9: add_node: unknown key here; did you mean mutation\.add_node\?"),
        (CLEAN + "Population: 5\n", r":9: population is repeated; it is also at .*:2"),
        (CLEAN.replace("  strategy", "\tstrategy"), r":4: .*not tabs"),
        (CLEAN.replace("0.5", "0,5"), r":8: mutation\.add_link: 0,5 has a comma"),
        (CLEAN.replace("0.5", "1.5"), r":8: mutation\.add_link: should be less than or equal to 1, not '1.5'"),
        (CLEAN.replace("0.5", "NaN"), r":8: mutation\.add_link: should be a finite number"),
        (CLEAN.replace("0.5", ""), r":8: mutation\.add_link: should be a valid number, not empty"),
        (CLEAN.replace("stagprune", "stagprun"), r":4: pruning\.strategy: .*did you mean stagprune\?"),
        (CLEAN.replace("light-seeking", "light"), r":1: no preset is named 'light'"),
        (CLEAN.replace("80", "9999999"), r":2: population: should be less than or equal to 1000000"),
        (CLEAN.replace("80", "1\u00a0000"), r":2: population: .*invisible no-break space, U\+00A0; type it again"),
        (CLEAN + "changes:\n- generation: 3\n  set:\n    pruning.strateg: none", r":12: .*did you mean strategy\?"),
        (CLEAN + "species: 3\n", r":9: species: should be a section"),
        (CLEAN + "arena: {lights: 12}\n", r":9: arena\.lights: should be a section .* such as `count:`, not '12'"),
        (CLEAN + "arena: {walls: [4, 0, 4, 3]}\n", r":9: arena\.walls: should be a list of lists"),
        (CLEAN + "species.target: 3\n", r":9: write species\.target as a section"),
        (CLEAN + "arena: room\n", r":9: no arena is named 'room'; did you mean rooms\?"),
        (CLEAN + "arena:\n  walls:\n    - [1, 1, 2, 2]\n    - [1, 1, 9, 1]\n", r":12: arena\.walls\.1: .*outside"),
        (CLEAN + "arena:\n  walls: [[1, 1, 2]]\n", r":10: arena\.walls\.0: the list is too short"),
        (CLEAN + "arena:\n  starts:\n    poses: [[0.1, 3, 0]]\n", r":11: arena\.starts\.poses\.0: .*inside a wall"),
        (CLEAN + "arena:\n  lights: {margin: 4}\n", r":10: arena\.lights\.margin: .*no room for the lights"),
        (CLEAN + "robot:\n  sensors:\n    - kind: ligth\n", r":11: robot\.sensors\.0\.kind: .*did you mean light\?"),
        (CLEAN + "robot:\n  sensors:\n    - kind: range\n      rang: 1\n", r":12: .*0\.rang: .*did you mean range\?"),
        (CLEAN + "fitness: {measure: rmse}\n", r":9: fitness\.measure: rmse cannot score the problem solo"),
        (CLEAN + "fitness: {measure: ligths}\n", r":9: fitness\.measure: .*did you mean lights\?"),
        (CLEAN + "fitness: {yardstick: hunt}\n", r":9: fitness\.yardstick: .*did you mean hunter\?"),
        (CLEAN + "problem: sole\n", r":9: problem: no problem is named 'sole'; did you mean solo\?"),
        (CLEAN + "generations: 2.5\n", r":9: generations: should be a whole number, not '2\.5'"),
        (CLEAN + "stop_when_solved: 2\n", r":9: stop_when_solved: should be true or false, not '2'"),
        (CLEAN + "arena: {size: [1, 2, 3]}\n", r":9: arena\.size: the list should have at most 2 items"),
        (CLEAN + "robot: {sensors: []}\n", r":9: robot\.sensors: the list should have at least 1 item$"),
        ("task: xor\narms: [none]\n", r" is a study, not a task"),
        ("[NEAT]\npop_size = 150\n", r":2: .*page on neat-python"),
        ("preset: xor\nrobot: {speed: 2}\n", r":2: robot: does not apply to the problem xor"),
        (CLEAN + "species: {weight: 0,5}\n", r":9: species: 5 is not a key; if it follows a decimal comma"),
        (CLEAN + "generations: 1.000\n", r":9: generations: 1\.000 could mean 1 or 1000"),
        (CLEAN.replace("pruning:", "pruning"), r":3: .*lacks its colon"),
        (CLEAN + "arena:\n  size: [0.9, 0.9]\n", r":9: arena\.lights\.margin: .*no room for the lights"),
        (CLEAN + "arena: ~nobody-at-all/a.yaml\n", r":9: .*does not exist"),
        (CLEAN + "changes:\n- {generation: 2, set: {}}\n- generation: 3\n  set:\n    seed: 1\n", ":13: seed cannot"),
        ("a: &a " + "x" * 100_000 + "\nb: [" + "*a, " * 30 + "]", "past the limit"),
        ("# nothing\n", "holds no settings"),
        ("just words", r":1: expected settings"),
        (CLEAN.encode("latin-1"), "not text in UTF-8 or UTF-16"),
        ("a: " + "[" * 20 + "]" * 20, "nested deeper than the limit"),
        ("a: " + "[" * 100_000, "nest"),
        ("a: &a [*a]", "past the limit"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9)), "past the limit"),
        ("#" * 2_100_000, "larger than the limit"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_mistake_gets_its_file_line_and_cause(load, content, message):
    with pytest.raises(lab.InputError, match=r"my café\.yaml.*" + message):
        load(content)


def test_overrides_are_yaml_values_and_can_name_list_items():
    config = lab.load_config("MAZE", ["arena.size=[10, 8]", "robot.sensors.2.range=3", "species.target=null"])
    assert (config.arena.size, config.species.target, len(config.arena.walls)) == ((10, 8), None, 4)
    assert [sensor.range for sensor in config.robot.sensors[2:4]] == [3, 2]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("population", "not KEY=VALUE"),
        ("populaton=5", r"in 'populaton=5': populaton: unknown key; did you mean population\?"),
        ("robot.sensors.9.range=1", "it has 7"),
        ("preset=xor", "not by an override"),
    ],
)
def test_a_bad_override_is_named(override, message):
    with pytest.raises(lab.InputError, match=message):
        lab.load_config("maze", [override])


def test_one_default_sensor_can_be_changed():
    assert [each.angle for each in lab.load_config("light-seeking", ["robot.sensors.0.angle=10"]).robot.sensors] == [
        10,
        -40,
        0,
    ]


def test_a_config_given_as_an_arena_is_named(load, tmp_path):
    (tmp_path / "room.yaml").write_text("arena:\n  size: [4, 4]\n")
    with pytest.raises(lab.InputError, match=r"room\.yaml:1: .*only what stands under `arena:`"):
        load("preset: maze\narena: room.yaml\n")


def test_an_arena_file_is_found_beside_its_config_and_replaces_the_presets(load, tmp_path):
    (tmp_path / "Tiny.yaml").write_text("size: [4, 4]\n")
    arena = load("preset: maze\narena: Tiny.yaml\n").arena
    assert (arena.size, arena.walls) == ((4, 4), ())


def test_asking_for_a_number_of_lights_drops_a_fixed_layout():
    assert lab.load_config("paper-coevolution", ["arena.lights.count=3"]).arena.lights.total == 3


@pytest.mark.parametrize("preset", catalogue.presets())
def test_init_writes_the_preset_and_never_overwrites(preset, tmp_path):
    path = lab.init(preset, tmp_path / "mine.yaml")
    assert lab.load_config(path) == lab.load_config(preset)
    comment = path.read_text(encoding="utf-8").partition("\npopulation:")[0].rpartition("\n\n")[2]
    assert comment.replace("# ", "").split() == lab.Config.model_fields["population"].description.split()
    with pytest.raises(lab.InputError, match="already exists"):
        lab.init("xor", path)


def test_the_keys_of_a_change_may_be_dotted(load):
    dotted = "{Pruning.Strategy: phased, pruning.period: 7, robot.sensors.0.gain: 5}"
    nested = "{pruning: {strategy: phased, period: 7}, robot: {sensors: {0: {gain: 5}}}}"
    expected = load(CLEAN + f"changes: [{{generation: 3, set: {nested}}}]")
    assert expected.changes[0].set["pruning"] == {"strategy": "phased", "period": 7}
    assert load(CLEAN + f"changes: [{{generation: 3, set: {dotted}}}]") == expected
    assert load(CLEAN, f"changes=[{{generation: 3, set: {dotted}}}]") == expected
    in_python = {"pruning.strategy": "phased", "pruning.period": 7, "robot.sensors.0.gain": 5}
    assert lab.load_config(load(CLEAN), {"changes": [{"generation": 3, "set": in_python}]}) == expected
    with pytest.raises(lab.InputError, match="cannot have a dot here; write lights as a section, with count in it"):
        lab.load_config("maze", {"arena": {"lights.count": 3}})
