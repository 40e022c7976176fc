import shutil
import subprocess
import sys
from pathlib import Path

from neatarena.neat import compiling


def test_an_edit_in_another_file_is_never_run_stale(tmp_path):
    package = tmp_path / "copy_of_ours" / "neat"
    package.mkdir(parents=True)
    shutil.copy(Path(compiling.__file__), package)
    (package / "caller.py").write_text(
        "from .compiling import entry\nfrom .callee import answer\n@entry\ndef ask():\n    return answer()\n"
    )
    script = "from copy_of_ours.neat.caller import ask; print(ask(), len(ask.stats.cache_hits))"
    printed = []
    for answer in (1, 1, 22):
        (package / "callee.py").write_text(f"from .compiling import hot\n@hot\ndef answer():\n    return {answer}\n")
        printed.append(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split())
    assert printed == [["1", "0"], ["1", "1"], ["22", "0"]]
