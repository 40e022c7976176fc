import json
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

from neatarena import neat
from neatarena.neat.breeding.species import SPECIES
from neatarena.neat.genetics.arrays import LINK, NODE
from neatarena.neat.genetics.innovations import INNOVATION
from neatarena.neat.jit.records import as_records


@pytest.mark.parametrize(
    ("dtype", "stored"),
    [
        (NODE, "id:<i4 activation:<i4 bias:<f8"),
        (LINK, "innovation:<i4 source:<i4 target:<i4 enabled:<i4 weight:<f8"),
        (INNOVATION, "source:<i4 target:<i4 split:<i4"),
        (
            SPECIES,
            "id:<i8 size:<i8 first:<i8 best:<f8 mean:<f8 record:<f8 stagnant:<i8 offspring:<i8 share:<f8 "
            "rate_scale:<f8 growing:? pruning:? age:<i8",
        ),
    ],
)
def test_stored_records_keep_their_bytes(dtype, stored):
    assert dtype == np.dtype([tuple(field.split(":")) for field in stored.split()], align=True)


@pytest.mark.parametrize("inherit", ["either", "average", "whole"])
def test_compiled_code_reads_settings_as_python_does(inherit):
    def read(settings):
        chosen = settings.selection.inherit
        return chosen == "average", chosen != "whole", settings.mutation.limit, settings.species.target or 0

    settings = neat.Settings(selection={"inherit": inherit}, mutation={"limit": 7.5}, species={"target": None})
    assert numba.njit(read)(as_records(settings)[0]) == read(settings)


def test_a_misspelt_choice_does_not_compile():
    with pytest.raises(numba.TypingError, match="not one of the choices"):
        numba.njit(lambda settings: settings.selection.inherit == "avarage")(as_records(neat.Settings())[0])


MISTAKES = """
from .genetics.arrays import Genes, LinkGene
from .jit.compile import Integers, Records
from .jit.simd import Mask, PerLane, Quad, any_of, pick, quad, root
from .settings import Settings

def function(genes: Genes, order: Integers, settings: Records[Settings], a: Quad, mask: Mask, memory: PerLane[float]):
    right: Quad = pick(mask & (a < 1.0), 2.0 * a, genes.links[order[0]].weight) + quad(memory)
    links: Records[LinkGene] = genes.links[1:]
    print(right, links, settings[0].mutation.limit)
    print(genes.links[order[0]].wieght)  # wrong
    print([node.weight for node in genes.nodes[1:]])  # wrong
    genes.links[0].enabled = 0.5  # wrong
    links = genes.nodes  # wrong
    print(settings[0].mutation.limmit)  # wrong
    root(mask)  # wrong
    print(mask + 1.0)  # wrong
    any_of(a)  # wrong
    pick(a, a, a)  # wrong
    print(memory * a)  # wrong
"""


def test_pyright_finds_each_mistake_and_nothing_else(tmp_path):
    shutil.copytree(Path(neat.__file__).parent, tmp_path / "engine", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "engine/mistakes.py").write_text(MISTAKES)
    command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable, "engine/mistakes.py"]
    report = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout)
    found = {problem["range"]["start"]["line"] for problem in report["generalDiagnostics"]}
    assert found == {number for number, line in enumerate(MISTAKES.split("\n")) if line.endswith("# wrong")}
