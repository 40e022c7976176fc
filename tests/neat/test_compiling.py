import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from neatarena.neat import compiling

CALLER = """
from .compiling import entry
from .callee import answer

@entry
def ask(question):
    return answer()
"""
CALLEE = """
from collections import namedtuple
from .compiling import hot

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
import os, numba.core.caching
numba.core.caching.IndexDataCacheFile._save_data = lambda *_: os._exit(0)
"""


@pytest.fixture
def package(tmp_path):
    (package := tmp_path / "copy_of_ours" / "neat").mkdir(parents=True)
    shutil.copy(Path(compiling.__file__), package)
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
