"""The manual's page on plug-ins works for someone who has only installed the wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parent.parent


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *words], check=True)


def test_the_page_on_plugins_runs_from_an_installed_wheel(tmp_path):
    # Building writes into the folder of the source.
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))
    pip("wheel", "--no-deps", "--no-index", "--no-build-isolation", "--wheel-dir", tmp_path, source)
    venv.create(tmp_path / "venv")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "venv"})
    python, packages = Path(paths["scripts"], "python"), Path(paths["purelib"])
    pip("--python", python, "install", "--no-deps", "--no-index", "--no-compile", *tmp_path.glob("*.whl"))
    # This lends it the dependencies, but not the .pth file that would lead to the source.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    lend_machine_code(packages / "neatarena")

    test = f"{ROOT}/tests/test_docs.py::test_the_examples_on_a_page_run_in_order[plugins.md]"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([python, "-m", "pytest", "-q", test], cwd=tmp_path, env=environment, check=True, timeout=500)


def lend_machine_code(installed):
    """The source is the same, so it need not be compiled again."""
    for folder in installed.iterdir():
        for file in (ROOT / folder.name).rglob("*.nbc"):
            (copy := installed / file.relative_to(ROOT)).parent.mkdir(exist_ok=True)
            with suppress(FileNotFoundError):  # another test may be renaming it
                shutil.copy(file, copy)
