import pytest

from neatarena import lab
from neatarena.arenas import Arena

TASK = """
preset: light-seeking
arena:
  size: [6, 6]
  lights: {positions: [[1, 1]], colour: red}
  variants:
    - {size: [7, 7]}
    - {size: [8, 8], lights: {count: 3}}
  test_variants: [Other/Wide.yaml]
"""


@pytest.fixture
def task(tmp_path):
    (tmp_path / "Other").mkdir()
    (tmp_path / "Other/Wide.yaml").write_text("size: [9, 3]\nmap: Room.pbm")
    (tmp_path / "Other/Room.pbm").write_text("P1 3 1 0 0 1")
    (tmp_path / "task.yaml").write_text(TASK)
    return tmp_path / "task.yaml"


def summary(arena):
    return [(each.size, each.lights.total, each.lights.colour, bool(each.map)) for each in arena.layouts]


def test_a_variant_changes_only_the_keys_that_it_gives(task):
    config = lab.load_config(task)
    for each in (config, lab.load_config(lab.init(config, task.with_name("again.yaml")))):
        assert summary(each.arena) == [((7, 7), 1, "red", False), ((8, 8), 3, "red", False)]
        assert summary(each.task.for_testing().arena) == [((9, 3), 1, "red", True)]


def test_a_list_of_arenas_replaces_the_one_beneath():
    layouts = lab.load_config("maze", ["arena=[open, {size: [5, 5]}]"]).arena.layouts
    assert layouts == (lab.load_config("light-seeking").arena, Arena(size=(5, 5)))


def test_one_variant_can_be_changed_by_its_number(task):
    changed = lab.load_config(task, ["arena.variants.1.lights.colour=blue"])
    assert summary(changed.arena)[1] == (
        (8, 8),
        3,
        "blue",
        False,
    )


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("arena.size=[5, 5]", "arena.size would have no effect"),
        ("arena.walls=[[0, 4, 1, 4]]", r"Wide.yaml.*arena.test_variants.0.walls.0: \(0, 4\) is outside"),
        ("arena.variants=[{variants: [open]}]", "a variant cannot have variants"),
        ("arena=[]", "at least one arena"),
        ("arena.variants=[{sise: 3}]", "arena.variants.0.sise: unknown key; did you mean"),
    ],
)
def test_a_mistake_names_its_variant(override, message, task):
    with pytest.raises(lab.InputError, match=message):
        lab.load_config(task, [override])
