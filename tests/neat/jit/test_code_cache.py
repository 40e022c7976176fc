import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from neatarena.neat.jit import code_cache, pipeline
from neatarena.neat.jit import compile as compiling

CALLER = """
from .compile import entry
from .callee import answer

@entry
def ask(question):
    return answer()
"""
CALLEE = """
from collections import namedtuple
from .compile import hot

question = ({kind} := namedtuple("{kind}", "number"))(1)

@hot
def answer():
    return {answer}
"""
ASK = """
from copy_of_ours.neat import callee, caller
print(caller.ask(callee.question), len(caller.ask.stats.cache_hits))
"""
DIE_BEFORE_THE_CODE_IS_SAVED = """
import os, pathlib
pathlib.Path.replace = lambda *_: os._exit(0)
"""
FULL_DISK = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""
# On Windows, `tempfile` keeps trying other names in a folder that denies access.
ENDLESS_TEMPORARY_FILES = """
import os, sys
sys.addaudithook(lambda event, arguments: event == "tempfile.mkstemp" and os._exit(1))
"""


@pytest.fixture
def package(tmp_path):
    (package := tmp_path / "copy_of_ours" / "neat").mkdir(parents=True)
    for module in (compiling, code_cache, pipeline):
        shutil.copy(Path(module.__file__), package)
    (package / "caller.py").write_text(CALLER)
    return package


def ask(package, answer, kind="Question", first="", **environment):
    """What a new process gets from the compiled function, and whether that came from the cache."""
    (package / "callee.py").write_text(CALLEE.format(answer=answer, kind=kind))
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | environment
    line = [sys.executable, "-B", "-c", first + ASK]
    return tuple(map(int, subprocess.check_output(line, cwd=package.parent.parent, env=environment).split()))


def test_an_upgrade_never_runs_stale_code(package):
    assert [ask(package, 1), ask(package, 1)] == [(1, False), (1, True)]
    assert ask(package, 2, first=DIE_BEFORE_THE_CODE_IS_SAVED) == ()
    assert ask(package, 2) == (2, False)
    assert ask(package, 3, kind="Renamed") == (3, False)
    assert len(list(package.glob("__pycache__/*.nbc"))) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows always gives a user a folder for caches")
def test_with_no_home_code_is_cached_in_a_private_temporary_folder(package, tmp_path):
    # A file in a folder's place stops even root.
    (blocked := package / "__pycache__").touch()
    homeless = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(tmp_path)}
    assert [ask(package, 1, **homeless), ask(package, 1, **homeless)] == [(1, False), (1, True)]
    (folder,) = tmp_path.glob("neatarena-*")
    folder.chmod(0o777)
    assert ask(package, 1, **homeless) == (1, False)


def test_damaged_code_is_compiled_again_and_replaced(package):
    ask(package, 1)
    (file,) = package.glob("__pycache__/*.nbc")
    whole = file.read_bytes()
    code = whole.index(b"ELF") + 100 if b"ELF" in whole else len(whole) // 2
    for damaged in (b"", whole[: len(whole) // 2], whole[:code] + b"\xff" * 50 + whole[code + 50 :]):
        file.write_bytes(damaged)
        assert ask(package, 1) == (1, False)
    (index := package / "__pycache__" / "caller.ask-5.py311.nbi").touch()
    assert ask(package, 1) == (1, True)
    assert not index.exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_a_full_disk_ends_nothing_and_leaves_nothing(package):
    assert ask(package, 1, first=FULL_DISK) == (1, False)
    assert not list(package.glob("__pycache__/*"))


def test_a_processor_never_loads_the_code_of_another(package):
    generic = {"NUMBA_CPU_NAME": "generic"}
    assert ask(package, 1) == (1, False)
    (ours,) = package.glob("__pycache__/*.nbc")
    # Two machines that compile at the same time each find the cache empty.
    code = ours.read_bytes()
    ours.unlink()
    assert ask(package, 1, **generic) == (1, False)
    (theirs,) = package.glob("__pycache__/*.nbc")
    assert theirs != ours
    theirs.write_bytes(code)
    assert ask(package, 1, **generic) == (1, False)


def test_a_folder_is_tried_without_a_temporary_file(package):
    assert ask(package, 1, first=ENDLESS_TEMPORARY_FILES) == (1, False)


def test_the_digest_covers_subfolders_wherever_the_cache_module_lies(tmp_path):
    (moved := tmp_path / "neat" / "engine" / "compiled").mkdir(parents=True)
    shutil.copy(Path(code_cache.__file__), moved)

    def digests_after_editing(path):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text("edited = True")
        digest = runpy.run_path(str(moved / "code_cache.py"))["_source_digest"]
        return {layer: digest(layer) for layer in ("neat", "agents", "simulator")}

    before = digests_after_editing("neat/first.py")
    for path, outdated in [
        ("neat/genes/deep/links.py", {"neat", "agents", "simulator"}),
        ("agents/sensors/rays.py", {"agents", "simulator"}),
        ("simulator/physics/walls.py", {"simulator"}),
        ("lab/runs/store.py", set()),
    ]:
        after = digests_after_editing(path)
        assert {layer for layer in after if after[layer] != before[layer]} == outdated
        before = after


def test_code_in_a_subfolder_is_cached_until_its_source_changes(package):
    (inner := package / "engine").mkdir()
    for name in ("compile.py", "code_cache.py", "pipeline.py", "caller.py"):
        (package / name).rename(inner / name)
    (package / "caller.py").write_text("from .engine.caller import ask")
    (package / "compile.py").write_text("from .engine.compile import hot")
    (inner / "callee.py").write_text("from ..callee import answer")
    assert [ask(package, 1), ask(package, 1), ask(package, 2)] == [(1, False), (1, True), (2, False)]
