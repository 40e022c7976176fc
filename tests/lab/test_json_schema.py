import json
import re
import runpy
from functools import cache
from pathlib import Path

import jsonschema
import pytest
import yaml

from neatarena import lab
from neatarena.lab import catalogue
from neatarena.lab.studies.load import read_plan

ROOT = Path(__file__).parents[2]
BUNDLED = {"config": catalogue.presets(), "arena": catalogue.arenas(), "study": catalogue.studies()}
READERS = {
    "config": lab.load_config,
    "arena": lambda path: lab.load_config("light-seeking", {"arena": path}),
    "study": read_plan,
}
MAZE = "preset: maze\n"
STUDY = "task: maze\n"


@cache
def validator(kind):
    jsonschema.Draft7Validator.check_schema(schema := lab.schema(kind))
    return jsonschema.Draft7Validator(schema)


def complaints(kind, text, validator=validator):
    # Through JSON, so that a number used as a key is text, as it is for an editor.
    return [error.message for error in validator(kind).iter_errors(json.loads(json.dumps(yaml.safe_load(text))))]


def test_the_generated_files_are_current():
    files = runpy.run_path(str(ROOT / "docs/generate.py"))["generated_files"]()
    outdated = [path.name for path, text in files.items() if path.read_text(encoding="utf-8") != text]
    assert not outdated, "run `make reference`"
    rows = re.findall(r"^\| `.*", files[ROOT / "docs/settings.md"], re.MULTILINE)
    assert len(rows) > 90
    assert not [row for row in rows if row.endswith("|  |")], "give these settings a docstring"


@pytest.mark.parametrize("kind", BUNDLED)
def test_every_bundled_file_is_valid(kind):
    found = {name: complaints(kind, path.read_text(encoding="utf-8")) for name, path in BUNDLED[kind].items()}
    assert found and not any(found.values()), found


def test_every_file_in_the_docs_is_valid_and_is_read(tmp_path):
    pages = "".join(page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md")))
    for code in re.findall(r"```python\n(# \w+\.py\n.*?)```", pages, re.DOTALL):
        (tmp_path / "plugins.py").write_text(code, encoding="utf-8")
        lab.load_plugin(tmp_path / "plugins.py")
    blocks, kinds = re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL), set()
    for block in blocks:
        for name in re.findall(r"\A# (\S+\.yaml)", block):
            (tmp_path / name).write_text(block, encoding="utf-8")
    for block in blocks:
        keys = yaml.safe_load(block).keys()
        kinds.add(kind := "study" if keys & {"task", "tasks"} else "arena" if "size" in keys else "config")
        assert not complaints(kind, block, validator.__wrapped__), block
        (tmp_path / "under-test.yaml").write_text(block, encoding="utf-8")
        READERS[kind](tmp_path / "under-test.yaml")
    assert kinds >= {"config", "study"}


@pytest.mark.parametrize("preset", catalogue.presets())
def test_init_writes_a_valid_config_that_names_its_schema(preset, tmp_path):
    text = lab.init(preset, tmp_path / "mine.yaml").read_text(encoding="utf-8")
    assert text.startswith(f"# yaml-language-server: $schema={(ROOT.resolve() / 'lab/schemas/config.json').as_uri()}\n")
    assert not complaints("config", text)


@pytest.mark.parametrize(
    ("algorithm", "change"), [("classic", "mutation.add_node=0.5"), ("auto", "pruning.strategy=none")]
)
def test_a_run_s_config_is_valid_with_its_ancestor_and_changes(algorithm, change, small_config, tmp_path):
    lab.evolve(small_config("maze", algorithm=algorithm), generations=1, start_from="maze", out=tmp_path, workers=1)
    lab.resume(tmp_path, ["arena=open", change], generations=2, workers=1)
    text = (tmp_path / "config.yaml").read_text(encoding="utf-8")
    assert yaml.safe_load(text)["ancestor"] and yaml.safe_load(text)["changes"]
    assert not complaints("config", text)


@pytest.mark.parametrize(
    ("kind", "text", "right", "wrong"),
    [
        ("config", MAZE, "maze", "mase"),
        ("config", MAZE + "population: 50", "population", "populaton"),
        ("config", MAZE + "mutation:\n  # add_node: 1", "mutation", "mutations"),
        ("config", MAZE + "mutation: {add_node: 0.1}", "add_node", "add_nod"),
        ("config", MAZE + "mutation: {add_node: 0.1}", "mutation", "species"),
        ("config", MAZE + "mutation: {add_node: 0.1}", "0.1", "1.1"),
        ("config", MAZE + "species: {target: null}", "target", "threshold"),
        ("config", MAZE + "pruning: {strategy: phased}", "phased", "fazed"),
        ("config", MAZE + "arena: rooms", "rooms", "room"),
        ("config", MAZE + "arena: {lights: {count: 3}}", "count", "cont"),
        ("config", MAZE + "arena: {walls: [[1, 1, 2, 2]]}", "2, 2", "2"),
        ("config", MAZE + "robot: {sensors: [{kind: range, range: 2}]}", "range: 2", "gain: 2"),
        ("config", MAZE + "robot: {sensors: [{kind: range, angle: 2}]}", "kind: range, ", ""),
        ("config", MAZE + "robot: {sensors: {2: {range: 3}}}", "range", "rang"),
        ("config", MAZE + "changes: [{generation: 3, set: {population: 9}}]", "population", "populace"),
        ("arena", "size: [4, 4]\nlights: {margin: 1}", "margin", "margins"),
        ("arena", "size: [4, 4]", "4]", "-4]"),
        ("arena", "variants: [rooms, {lights: {count: 2}}]", "count", "cont"),
        ("arena", "more_lights: [{colour: red}]", "red", "rot"),
        ("config", MAZE + "arena: [rooms, open]", "open", "opn"),
        ("config", MAZE + "arena: {test_variants: [{zones: [{kind: goal, circle: 1}]}]}", "circle", "disc"),
        ("study", "task: duel\nset: {rival_fitness.terms.speed: 1}", "terms", "term"),
        ("study", "task: duel\ngrid: {arena.rival_starts.margin: [20, 30]}", "30", "-30"),
        ("study", STUDY + "seeds: 3", "seeds", "sedes"),
        ("study", STUDY, "maze", "mase"),
        ("study", STUDY + "arms: [none, phased]", "phased", "fazed"),
        ("study", STUDY + "set: {mutation.add_node: 0.1}", "add_node", "add_nod"),
        ("study", STUDY + "set: {mutation: {add_node: 0.1}}", "add_node", "add_nod"),
        ("study", STUDY + "set: {robot.sensors.2.range: 3}", "range", "rang"),
        ("study", STUDY + "set: {population: 3}", "population", "seed"),
        ("study", STUDY + "set: {arena: open}", "arena: open", "task: xor"),
        ("study", STUDY + "arms: {none: , other: {task: light-seeking, arena: rooms}}", "arena", "aren"),
        ("study", STUDY + "grid: {mutation.add_node: [0.1, 0.2]}", "0.2", "2"),
        ("study", STUDY + "grid: {mutation.add_node: [0.1]}", "[0.1]", "0.1"),
        ("study", STUDY + "grid: {rules: {energy: {start: [5, 9]}}}", "start", "stat"),
        ("study", STUDY + "grid: {mutation: [{add_node: 0.1}, {add_link: 0.2}]}", "add_link", "add_lnk"),
        ("study", "tasks: {maze: , other: {task: xor, seeds: 4}}", "seeds", "title"),
    ],
)
def test_the_schema_and_the_reader_agree(kind, text, right, wrong, tmp_path):
    (path := tmp_path / "file.yaml").write_text(text)
    READERS[kind](path)
    assert not complaints(kind, text)

    path.write_text(spoilt := text.replace(right, wrong))
    with pytest.raises(lab.InputError):
        READERS[kind](path)
    assert complaints(kind, spoilt)


def test_the_command_prints_a_schema(quick_command):
    assert json.loads(quick_command("schema", "Arena").stdout) == lab.schema("arena")
    with pytest.raises(lab.InputError, match="did you mean study"):
        lab.schema("studies")
