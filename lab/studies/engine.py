"""What a run's result depends on, besides its settings and its seed."""

import hashlib
import math
import platform
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numba.core import config

PACKAGES = ("neatarena", "pymunk", "numba", "llvmlite", "numpy")

_SOURCES = (
    *(f"{folder}/**/*.py" for folder in ("neat", "arenas", "agents", "simulator")),
    *(f"lab/{folder}/**/*.py" for folder in ("problems", "config", "champions", "runs", "analysis")),
    "lab/studies/jobs.py",
)


@cache
def engine_name() -> str:
    """Names the method and the physics. Runs may be compared with each other only if this is the same for all."""
    return f"{version('neatarena')} (source code {_source_digest()}, pymunk {version('pymunk')})"


@cache
def fingerprint() -> dict[str, str]:
    """Also names what could change a last digit. Machines on which this is the same give the same bytes."""
    return {package: version(package) for package in PACKAGES} | {
        "the neatarena source code": _source_digest(),
        "Python": f"{platform.python_implementation()} {sys.version_info.major}.{sys.version_info.minor}",
        "the platform": f"{platform.system()} {platform.machine()}",
        "the maths library": _maths_digest(),
        "NUMBA_DISABLE_JIT": str(vars(config)["DISABLE_JIT"]),
    }


@cache
def _source_digest() -> str:
    """A checkout keeps its version number while its code changes. It is read as text, so line ends do not count."""
    root = Path(__file__).parents[2]
    files = [file for pattern in _SOURCES for file in sorted(root.glob(pattern), key=Path.as_posix)]
    return _digest("".join(file.read_text(encoding="utf-8") for file in files).encode())


def _maths_digest() -> str:
    """The system's maths library rounds by its version and by the processor, so a sample of its answers is compared."""
    numbers = (np.arange(1, 20_001) / 1999).tolist()
    answers = [(math.sin(x), math.cos(x), math.atan2(x - 5, 1.1), math.exp(-x), math.log(x), 0.9**x) for x in numbers]
    return _digest(np.array(answers).tobytes() + np.hypot(numbers, 1.1).tobytes())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]
