"""The code is laid out as docs/architecture.md says. The allowed imports are read from the tables on that page."""

import ast
import graphlib
import re
import subprocess
import sys
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from neatarena.lab.problems.base import PROBLEMS, Problem

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
FOLDERS = sorted(file.parent.name for file in ROOT.glob("*/__init__.py"))
FILES = [file.relative_to(ROOT) for folder in FOLDERS for file in sorted((ROOT / folder).rglob("*"))]
SOURCES = [file for file in FILES if file.suffix in (".py", ".pyi")]
MOST_MODULES = 14


def module_of(file):
    return ".".join(file.with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_of(file) for file in SOURCES}


@cache
def nodes_of(file):
    return list(ast.walk(ast.parse((ROOT / file).read_text("utf-8"))))


@cache
def nodes_for_jupyter(file):
    """All within the methods that only Jupyter calls."""
    methods = [node for node in nodes_of(file) if isinstance(node, ast.FunctionDef)]
    return {node for method in methods if method.name in ("_repr_svg_", "_repr_html_") for node in ast.walk(method)}


def imported_names(file, for_jupyter=False):
    """Full dotted names, from imports at any depth: in functions and under `if TYPE_CHECKING` too."""
    package = ("neatarena", *file.parent.parts)
    for node in nodes_of(file):
        if (node in nodes_for_jupyter(file)) != for_jupyter:
            continue
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join([*base, *filter(None, [node.module]), alias.name]) for alias in node.names)


def imported_modules(file):
    names = [name.removeprefix("neatarena.") for name in imported_names(file) if name.startswith("neatarena.")]
    return {name if name in MODULES else name.rpartition(".")[0] for name in names}


FOR_RENDERING = ("lab.envs.episodes", "viewer.environments")
IMPORTS = sorted({(module_of(file), module) for file in SOURCES for module in imported_modules(file)} - {FOR_RENDERING})


def allowed_imports(heading):
    """From the table under a heading: for each part, the parts that it may import."""
    section = PAGE.partition(f"# {heading}\n")[2].partition("\n#")[0]
    allowed = {}
    for part, cell in re.findall(r"^\| `(\w+)(?:/|\.py)` \|.*\| (.*) \|$", section, re.MULTILINE):
        listed = set(allowed) if cell == "all above" else set(re.findall(r"`(\w+)", cell))
        assert listed <= set(allowed), f"{part} may import only what is above it in the table"
        allowed[part] = listed
    return allowed


def part_of(module, package):
    """The subfolder or module of `package` that holds `module`, or None. The empty package is the whole project."""
    prefix = f"{package}." if package else ""
    return module.removeprefix(prefix).partition(".")[0] if module.startswith(prefix) else None


@pytest.mark.parametrize("package", ["", "neat", "simulator", "lab", "viewer"], ids=lambda name: name or "top")
def test_each_part_imports_only_what_its_table_allows(package):
    allowed = allowed_imports(f"Inside {package}/" if package else "The folders")
    assert set(allowed) == {part_of(module, package) for module in MODULES} - {None}
    forbidden = []
    for importer, imported in IMPORTS:
        source, target = part_of(importer, package), part_of(imported, package)
        # A package's `__init__` gathers names from all its parts, so no part may import from it.
        if source and (imported == package or (target and target not in allowed[source] | {source})):
            forbidden.append(f"{importer} imports {imported}")
    assert not forbidden


def test_the_methods_that_jupyter_calls_import_only_the_notebook_modules():
    modules = {name.rpartition(".")[0] for file in SOURCES for name in imported_names(file, for_jupyter=True)}
    assert modules == {"neatarena.lab.notebook", "neatarena.viewer.notebook"}


def test_the_engine_evolves_and_saves_without_the_other_folders(tmp_path):
    program = (
        "import sys; from neatarena import neat;"
        "neat.evolve(neat.Examples([0], [1]), 1, 1, generations=2, checkpoint='run', progress=True).genome.save('a');"
        "neat.load('a'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert {name.split(".")[1] for name in modules if name.startswith("neatarena.")} == {"neat"}
    assert not {"matplotlib", "pygame", "IPython"} & set(modules)


def test_no_modules_import_each_other_in_a_circle():
    graph = graphlib.TopologicalSorter()
    for importer, imported in IMPORTS:
        # Importing a module first runs the `__init__` of each package around it that the importer is not in.
        packages = [module for module in MODULES if part_of(imported, module) and not part_of(f"{importer}.", module)]
        graph.add(importer, imported, *(package for package in packages if package != importer))
    graph.prepare()  # raises CycleError, which lists the circle
    assert graph.is_active()


def test_only_the_viewer_imports_pygame():
    users = {file.parts[0] for file in SOURCES for name in imported_names(file) if name.split(".")[0] == "pygame"}
    assert users == {"viewer"}


def test_no_folder_has_too_many_modules():
    counts = Counter(file.parent for file in SOURCES if file.stem not in ("__init__", "__main__"))
    assert not {folder: count for folder, count in counts.items() if count > MOST_MODULES}


def may_know_the_kinds(file):
    return file.is_relative_to("lab/problems") or file in (Path("lab/config/model.py"), Path("lab/decorators.py"))


def test_only_problems_and_the_config_model_import_a_kind_of_problem():
    shared = {
        f"lab.problems.{name}" for name in ("base", "evaluator", "fitness_function", "scorer", "settings", "variants")
    }
    classes = {base for kind in PROBLEMS.values() for base in kind.__mro__ if issubclass(base, Problem)} - {Problem}
    private_names = {"PROBLEMS", *(each.__name__ for each in classes)}
    found = []
    for file in SOURCES:
        if may_know_the_kinds(file) or file == Path("lab/__init__.pyi"):  # which lists the public names
            continue
        modules = {module for module in imported_modules(file) if part_of(module, "lab") == "problems"}
        names = {name.rpartition(".")[2] for name in imported_names(file)}
        attributes = {node.attr for node in nodes_of(file) if isinstance(node, ast.Attribute)}
        found += [f"{file} uses {name}" for name in (modules - shared) | ((names | attributes) & private_names)]
    assert not found


def is_a_problem_name(node):
    match node:
        case ast.Attribute(attr="problem") | ast.Subscript(slice=ast.Constant("problem")):
            return True
        case ast.Constant(value):
            return value in PROBLEMS
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return any(map(is_a_problem_name, items))
    return False


def compared_values(node):
    match node:
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Match(value) | ast.MatchValue(value) | ast.Subscript(slice=ast.Attribute() as value):
            return [value]
    return []


def test_only_problems_and_the_config_model_compare_the_name_of_a_problem():
    in_code = [
        f"{file}:{node.lineno}"
        for file in SOURCES
        for node in nodes_of(file)
        if not may_know_the_kinds(file) and any(map(is_a_problem_name, compared_values(node)))
    ]
    templates = {file: (ROOT / file).read_text("utf-8") for file in FILES if file.suffix == ".jinja"}
    in_templates = [file for file, text in templates.items() if re.search(r"\.problem *(==|!=|in |not in )", text)]
    assert not in_code + in_templates


def test_every_package_is_installed():
    packages = {".".join(("neatarena", *file.parent.parts)) for file in SOURCES}
    assert sorted(SETUPTOOLS["packages"]) == sorted(packages)


def test_every_data_file_is_installed():
    installed = set()
    for package in SETUPTOOLS["packages"]:
        for pattern in SETUPTOOLS["package-data"]["*"] + SETUPTOOLS["package-data"].get(package, []):
            installed |= set(ROOT.joinpath(*package.split(".")[1:]).glob(pattern))
    data = [file for file in FILES if file.suffix != ".py" and "__pycache__" not in file.parts]
    visible = [ROOT / file for file in data if not file.name.startswith(".")]
    assert not [path for path in visible if path.is_file() and path not in installed]


def test_the_diagrams_and_the_index_point_at_real_code():
    pointers = re.findall(r"(?:  |\| `)([\w.]+)(?: +|` \| `)(\w+/[\w/]+\.py)(?:` \|)?$", PAGE, re.MULTILINE)
    assert len(pointers) > 30
    for name, file in pointers:
        scope = nodes_of(Path(file))[0]
        for word in name.split("."):
            defined = {node.target.id: node for node in scope.body if isinstance(node, ast.AnnAssign)}
            defined |= {node.name: node for node in scope.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
            assert word in defined, f"{file} has no {name}"
            scope = defined[word]


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "numba", "pygame"}),
        (["list"], {"numpy", "numba", "pygame"}),
        (["evolve", "paper-light-seeking", "--generations", "1"], {"pygame", "matplotlib"}),
    ],
)
def test_commands_import_only_what_they_need(tmp_path, words, unwanted):
    line = [sys.executable, "-X", "importtime", "-m", "neatarena.cli", *words]
    log = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted
