"""A short run of every preset gives the bytes in `golden_runs.json`, so that no change of results goes unnoticed.

These say nothing about whether the results are right; other tests do. After a change that is meant to alter them,
write the file anew with `python tests/test_golden_runs.py`, and say in the changelog which results change.
"""

import hashlib
import json
import platform
import re
import tempfile
from pathlib import Path

import pytest

from neatarena import lab
from neatarena.lab.catalogue import presets

GOLDEN = Path(__file__).with_name("golden_runs.json")
FEW_TRIALS = {"validation_trials": 4, "finalists": 4, "final_trials": 6, "test_trials": 20}
# Higher rates than the presets', so that nodes and links come and go within a few generations.
CLASSIC = {"population": 24, "generations": 12, "mutation": {"add_node": 0.3, "add_link": 0.3}}
# Enough for three species, and for two rounds to end.
AUTO = {"population": 96, "generations": 23, "algorithm": "auto"}
RUNS = {preset: (preset, CLASSIC) for preset in presets()}
RUNS |= {f"{preset}, auto": (preset, AUTO) for preset in ("light-seeking", "maze", "coevolution", "xor", "hard-maze")}


def digests(name, folder):
    preset, search = RUNS[name]
    changes = dict(search)
    has_trials = lab.load_config(preset).task.has_trials
    changes |= {"fitness.trials": 2, "champion": FEW_TRIALS} if has_trials else {"generations": 45}
    lab.evolve(preset, changes, seed=1, out=folder)
    champion = (folder / "champion.json").read_bytes().splitlines()
    without_versions = b"\n".join(line for line in champion if not re.search(b'"(engine|plugins)"', line))
    files = {"champion.json": without_versions, "history.csv": (folder / "history.csv").read_bytes()}
    return {name: hashlib.sha256(content).hexdigest()[:16] for name, content in files.items()}


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="bytes repeat on one platform only"
)
@pytest.mark.parametrize("name", RUNS)
def test_a_short_run_gives_the_recorded_bytes(name, tmp_path):
    assert digests(name, tmp_path) == json.loads(GOLDEN.read_text())[name]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        recorded = {name: digests(name, Path(scratch, name)) for name in RUNS}
    GOLDEN.write_text(json.dumps(recorded, indent=2) + "\n")
