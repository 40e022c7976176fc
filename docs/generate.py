"""Write the files that derive from the settings models: docs/settings.md and lab/schemas/. Run `make reference`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from neatarena import lab
from neatarena.lab.json_schema import Schema, schema_of

ROOT = Path(__file__).parent.parent
INTRODUCTION = """\
# Settings

<!-- Written by `make reference` from the settings models. Edit their docstrings, not this page. -->

Every key of a [config](configs.md). A default applies where neither the file nor its preset gives a value;
`neatarena init PRESET --out FILE` shows a preset's own values. Counts are whole numbers.
"""


def generated_files() -> dict[Path, str]:
    files = {ROOT / "docs/settings.md": "\n".join([INTRODUCTION, *sections("", schema_of(lab.Config.with_all_keys()))])}
    for kind in ("config", "arena", "study"):
        files[ROOT / f"lab/schemas/{kind}.json"] = json.dumps(lab.schema(kind), indent=1, ensure_ascii=False) + "\n"
    return files


def sections(name: str, section: Schema) -> Iterator[str]:
    yield f"## {name or 'Top level'}\n"
    if name and "description" in section:
        yield f"{meaning(section)}\n"
    inner = {key: value for key, value in section["properties"].items() if "properties" in value and not name}
    yield from table({key: value for key, value in section["properties"].items() if key not in inner})
    for kind in section["properties"].get("sensors", {}).get("items", {}).get("anyOf", ()):
        keys = dict(kind["properties"])
        yield f"### Sensors of the kind {values(keys.pop('kind'))}\n\n{meaning(kind)}\n"
        yield from table(keys) if keys else ()
    for key, value in inner.items():
        yield from sections(key, value)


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
    return " ".join(value.get("description", "").split())


def values(value: Schema) -> str:
    if "anyOf" in value:
        return " or ".join(dict.fromkeys(map(values, value["anyOf"])))
    if "enum" in value or "const" in value:
        return ", ".join(map(code, value.get("enum") or [value["const"]]))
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
    return bounds or "a number"


def number(value: float) -> str:
    return "2⁶³" if value == 2**63 else f"{value:,f}".rstrip("0").rstrip(".")


def code(value: Any) -> str:
    return f"`{json.dumps(value)}`".replace('"', "")


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
