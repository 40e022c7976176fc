import os
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from neatarena import lab
from neatarena.cli.app import main
from neatarena.neat import plugins

# For the processes that tests start. BLAS's idle threads would spin on the cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Seeded, and with no deadline: the first example may have to compile.
settings.register_profile("neatarena", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("neatarena")

SMALL = {
    "population": 20,
    "fitness.trials": 2,
    "champion": {"validation_trials": 4, "finalists": 4, "final_trials": 6, "test_trials": 20},
}


@pytest.fixture(autouse=True)
def plugins_forgotten():
    """No test sees the plug-ins that another has defined."""
    before = plugins.loaded()
    yield
    for plugin in plugins.loaded():
        if plugin not in before:
            plugins.unregister(plugin.kind, plugin.name)
    for plugin in before:
        plugins.add(plugin)


@pytest.fixture
def plugin_file(tmp_path):
    """Write mine.py with the usual imports in lines 1 and 2, and load it unless told not to."""

    def write(source, load=True):
        path = tmp_path / "mine.py"
        path.write_text(f"import numpy as np\nfrom neatarena import lab, neat\n{source}", "utf-8")
        if load:
            lab.load_plugin(path)
        return path

    return write


@pytest.fixture(scope="session")
def small_config():
    """A robot preset at a size that evolves in a blink."""
    return lambda preset, **more: lab.load_config(preset, SMALL | {"generations": 6, "seed": 1} | more)


@pytest.fixture(scope="session")
def small_run(tmp_path_factory, small_config):
    """The folder of a finished run of a preset, shared by all tests, which must leave it as it is."""
    runs = {}

    def run(preset):
        if preset not in runs:
            config = lab.load_config(preset, {"seed": 1}) if "xor" in preset else small_config(preset)
            runs[preset] = lab.evolve(config, out=tmp_path_factory.mktemp(preset), workers=1).folder
        return runs[preset]

    return run


@pytest.fixture
def quick_command(tmp_path, monkeypatch, capfd):
    """Run `neatarena` in the test's own folder and in this process, which saves a second of imports."""

    def run(*words):
        capfd.readouterr()
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.chdir(tmp_path)
            patch.setattr(sys, "argv", ["neatarena", *map(str, words)])
            main()
        return subprocess.CompletedProcess(words, ending.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def command(tmp_path):
    """Run `neatarena` in a new process, in the test's own folder."""

    def run(*words, **options):
        line = [sys.executable, "-m", "neatarena.cli", *map(str, words)]
        environment = os.environ | options.pop("env", {})
        return subprocess.run(
            line, cwd=tmp_path, capture_output=True, text=True, env=environment, timeout=300, **options
        )

    return run
