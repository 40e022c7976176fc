import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
EXPECTED = {
    "arrays.py": r"solved=True.*\nshrunk to <Genome: 1 inputs, 1 outputs, [1-3] hidden",
    "ask_tell.py": r"generation 100: \d+ species",
    "batch.py": r"solved=True",
    "cartpole.py": r"solved=True.*\n.*episodes: (4\d\d|500)",
    "double_pole.py": r"balanced for 100,000 steps",
    "executor.py": r"solved=True",
    "own_fitness.py": r"solved=True",
    "pyribs_learner.py": r"on unseen trials beats braitenberg",
    "robot_fitness.py": r"[2-9]\.\d lights and 0\.0\d crashes",
}


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_the_example_does_what_it_says(name, tmp_path):
    printed = subprocess.check_output([sys.executable, EXAMPLES / name], cwd=tmp_path, text=True)
    assert re.search(EXPECTED[name], printed), printed
