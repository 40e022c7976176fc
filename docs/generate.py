"""Write the files that derive from the source: docs/settings.md, docs/reference.md and lab/schemas/.

Run it with `make reference`.
"""

import ast
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

from neatarena import lab, neat, viewer
from neatarena.lab.json_schema import Schema, schema_of
from neatarena.neat.settings import CLASSIC_SECTIONS

ROOT = Path(__file__).parent.parent

SETTINGS_INTRODUCTION = """\
# Settings

<!-- Written by `make reference` from the settings models. Edit their docstrings, not this page. -->

This page lists every key of a [config](configs.md), and the [glossary](glossary.md) explains the terms. On the command
line, write a key after its section and a dot, as in `pruning.strategy=stagprune`.

The [default search](methods.md#the-default-search) needs no tuning, and has few settings. Those that are marked as
`classic` only belong to [classic NEAT](methods.md#classic-neat), and giving any of them
[chooses that algorithm](configs.md#choosing-the-algorithm).

A default applies only where neither your file nor its preset gives a value. To see a preset's own values, run
`neatarena init PRESET --out FILE`. A chance or a share is a number from 0 to 1, so 0.03 means 3%.

The key `problem` decides which sections a config may have, and which measures of fitness it can use:
"""

REFERENCE_INTRODUCTION = """\
# Reference

<!-- Written by `make reference` from the source. Edit the docstrings, not this page. -->

This page lists the public names of the Python library. [The library](library.md) shows how to use them, and the
[glossary](glossary.md) explains the terms. The examples need `from neatarena import lab, neat`. In a signature, the
arguments after a `*` must be given by name, the type after `->` is what is returned, and `Array` is a numpy array.
"""

PUBLIC_NAMES = {
    "neat": neat.__all__,
    "lab": lab.__all__,  # pyright: ignore[reportAttributeAccessIssue]  # lazy_loader makes it from the stub
    "simulator": ["Bout", "Measures", "Memory", "Robots"],
    "viewer": viewer.__all__,
}

INTERNAL_MEMBERS = {
    f"{owner}.{member}"
    for owner, members in {
        "Bout": "memories take_over",
        "Champion": "with_rival",
        "Config": "ancestors as_given evaluator used_plugins with_all_keys",
        "Examples": "activity examine repair repairs",
        "Genome": "__init__ as_dict checked genes inputs_seen",
        "Genomes": "__init__ checked checked_activity checked_rows inputs_seen networks",
        "Memory": "__init__",
        "Network": "__init__",
        "Problem": "bouts_against check_fitness counts_lights has_goal has_known_range has_own_fitness is_generated "
        "known_measures most_lights reference_drivers side_tasks tactics used_plugins variants with_all_keys",
        "Results": "__init__",
        "Robots": "__init__",
        "Run": "__init__ evolution store",
        "RunReader": "best_of has_champion_file store",
    }.items()
    for member in members.split()
}
"""These are for neatarena's own folders. Listing them would promise users that they will stay as they are."""


def generated_files() -> dict[Path, str]:
    files = {ROOT / "docs/settings.md": settings_page(), ROOT / "docs/reference.md": reference_page()}
    for kind in ("config", "arena", "study"):
        files[ROOT / f"lab/schemas/{kind}.json"] = json.dumps(lab.schema(kind), indent=1, ensure_ascii=False) + "\n"
    return files


def settings_page() -> str:
    keys = schema_of(lab.Config.with_all_keys())["properties"]
    sections = [key for key, value in keys.items() if "properties" in value]
    task = [key for key in sections if key in lab.Problem.with_all_keys().model_fields]
    search = [key for key in sections if key in neat.Settings.model_fields]
    groups = {
        "The task": task,
        "Evolution": search,
        "Champions and opponents": [key for key in sections if key not in task + search],
    }
    lines = [SETTINGS_INTRODUCTION, *problems_table([key for group in groups.values() for key in group])]
    lines += ["## The run\n", "These keys are in no section, and apply to every problem.\n"]
    top_level = [key for key in keys if key not in sections]
    lines += table({key: keys[key] for key in sorted(top_level, key=lambda key: key != "preset")})
    for heading, group in groups.items():
        lines.append(f"## {heading}\n")
        for key in group:
            lines += section(key, keys[key])
    return "\n".join(lines)


def problems_table(sections: list[str]) -> Iterator[str]:
    yield "| problem | sections | values of `fitness.measure` |\n| --- | --- | --- |"
    for name, config in lab.Config.variants().items():
        links = ", ".join(f"[{key}](#{key})" for key in sections if key in config.model_fields)
        yield f"| `{name}` | {links} | {', '.join(map(code, lab.Problem.variants()[name].measures))} |"
    yield ""


def section(name: str, schema: Schema) -> Iterator[str]:
    configs = lab.Config.variants()
    problems = [problem for problem, config in configs.items() if name in config.model_fields]
    scope = "every problem" if len(problems) == len(configs) else f"{' and '.join(map(code, problems))} only"
    yield f"### {name}\n"
    if name in CLASSIC_SECTIONS:
        scope += ", but **only with the `classic` algorithm**"
        scope += ", apart from `objective`" if name == "selection" else ""
    yield f"{meaning(schema)} This section applies to {scope}.\n".lstrip()
    yield from table(schema["properties"])
    if "sensors" in schema["properties"]:
        yield from sensor_kinds(schema["properties"]["sensors"]["items"]["anyOf"])
    if "obstacles" in schema["properties"]:
        yield from shape_kinds(schema["properties"])


def shape_kinds(arena: Schema) -> Iterator[str]:
    shared = arena["obstacles"]["items"]["properties"]
    yield "#### Shapes\n\nEach item of `obstacles`, `pucks` and `zones` has these keys.\n"
    yield from table(shared)
    for name in ("pucks", "zones"):
        kind = arena[name]["items"]
        yield f"#### More keys of {name}\n\n{meaning(kind)}\n"
        yield from table({key: value for key, value in kind["properties"].items() if key not in shared})


def sensor_kinds(kinds: list[Schema]) -> Iterator[str]:
    for kind in kinds:
        keys = dict(kind["properties"])
        yield f"#### Sensors of the kind {values(keys.pop('kind'))}\n\n{meaning(kind)}\n"
        if keys:
            yield from table(keys)


def table(keys: Schema) -> Iterator[str]:
    yield "| key | default | values | meaning |\n| --- | --- | --- | --- |"
    yield from rows(keys)
    yield ""


def rows(keys: Schema, prefix: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if "properties" in value:
            yield from rows(value["properties"], f"{prefix}{key}.")
        else:
            default = code(value["default"]) if "default" in value else ""
            yield f"| `{prefix}{key}` | {default} | {values(value)} | {meaning(value)} |"


def meaning(value: Schema) -> str:
    return " ".join(value.get("description", "").split()).replace("|", r"\|")


def values(value: Schema) -> str:
    if "anyOf" in value:
        return " or ".join(dict.fromkeys(map(values, value["anyOf"])))
    if "enum" in value or "const" in value:
        return ", ".join(map(code, value.get("enum") or [value["const"]]))
    if "properties" in value:
        return "a section"
    if value["type"] in ("number", "integer"):
        return numbers(value)
    if value["type"] == "array":
        if isinstance(value["items"], list):
            return f"{len(value['items'])} numbers, each {values(value['items'][0])}"
        most = f" of up to {value['maxItems']:,}" if "maxItems" in value else ""
        return f"a list{most}" + (f" of {values(value['items'])}" if "enum" in value["items"] else "")
    return {"boolean": "`true`, `false`", "null": "`null`", "string": "a name", "object": "a section"}[value["type"]]


def numbers(value: Schema) -> str:
    words = {"minimum": "", "exclusiveMinimum": "over ", "maximum": "to ", "exclusiveMaximum": "to under "}
    bounds = " ".join(word + number(value[key]) for key, word in words.items() if key in value)
    if value["type"] == "integer":
        return f"a whole number, {bounds}" if bounds else "a whole number"
    return bounds or "a number"


def number(value: float) -> str:
    return "2⁶³" if value == 2**63 else f"{value:,f}".rstrip("0").rstrip(".")


def code(value: Any) -> str:
    return f"`{json.dumps(value)}`".replace('"', "")


def reference_page() -> str:
    lines = [REFERENCE_INTRODUCTION]
    for module, definitions in public_definitions().items():
        lines.append(f"## neatarena.{module}\n")
        links = [link_to(name, heading_of(f"{module}.{name}", each)) for name, each in definitions.items()]
        lines.append(", ".join(links) + "\n")
        for name, definition in definitions.items():
            lines += entry(f"{module}.{name}", definition)
    return "\n".join(lines)


def public_definitions() -> dict[str, dict[str, Any]]:
    """By module and name, functions first. griffe reads the source, where attributes still have their docstrings."""
    definitions = {}
    for module, names in PUBLIC_NAMES.items():
        source = griffe.load(module, search_paths=[ROOT], try_relative_path=False, allow_inspection=False)
        definitions[module] = {name: source[name] for name in sorted(names, key=str.swapcase)}
    return definitions


def heading_of(name: str, definition: Any) -> str:
    """Anchors ignore letter case, so `lab.Report` needs more than that to differ from `lab.report`."""
    return f"class {name}" if definition.is_class else name


def link_to(name: str, heading: str) -> str:
    return f"[`{name}`](#{heading.lower().replace('.', '').replace(' ', '-')})"


def entry(name: str, definition: Any) -> Iterator[str]:
    yield f"### {heading_of(name, definition)}\n"
    if definition.is_function:
        yield f"`{definition.signature(name=name, return_type=True)}`\n"
    elif has_public_constructor(definition):
        yield f"`{definition.signature(name=name)}`\n"
    if definition.docstring:
        yield f"{definition.docstring.value}\n"
    if members := [member_entry(member) for member in definition.members.values() if is_listed(member)]:
        yield "\n".join(members) + "\n"


def has_public_constructor(definition: Any) -> bool:
    """A dataclass's arguments would only repeat its fields."""
    is_internal = f"{definition.name}.__init__" in INTERNAL_MEMBERS
    return "__init__" in definition.members and "dataclass" not in definition.labels and not is_internal


def is_listed(member: Any) -> bool:
    if member.name.startswith("_") or f"{member.parent.name}.{member.name}" in INTERNAL_MEMBERS:
        return False
    # An override with nothing of its own to say is described with its base class.
    return bool(member.docstring) or not any(member.name in base.members for base in member.parent.mro())


def member_entry(member: Any) -> str:
    if member.is_function:
        heading = member.signature(return_type=True)
    else:
        heading = f"{member.name}: {plain_type(member.annotation)}" if member.annotation else member.name
    text = f"- `{heading}`\\\n{member.docstring.value}" if member.docstring else f"- `{heading}`"
    return textwrap.indent(text, "  ").lstrip()


def plain_type(annotation: Any) -> str:
    """`Annotated[int, Field(ge=0)]` becomes `int`, since the rest is for pydantic and not for a reader."""
    return ast.unparse(WithoutMetadata().visit(ast.parse(str(annotation))))


class WithoutMetadata(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([kind, *_])):
                return self.visit(kind)
        return self.generic_visit(node)


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
