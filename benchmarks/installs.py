"""Install the last commit as users do, outside the checkout, and check that it works. Unix only.

    python benchmarks/installs.py /usr/bin/python3.11 python3.13

Each Python gets a wheel and a git URL, beside neat-python. The first also gets a read-only install and an upgrade.
Root runs those as the user nobody, who must therefore be able to run that Python.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
NOBODY = 65534
PACKAGES = ("agents", "arenas", "cli", "lab", "neat", "simulator", "viewer")

SIGMOID_OF_ONE = """
from neatarena import neat
print(neat.Genome.build(1, 1, [neat.Node(1, 0, "sigmoid")], [neat.Link(0, 1, 1)]).predict([[1]]).item())
"""
BOTH_LIBRARIES = """
import neat
from neatarena import neat as ours
theirs = neat.nn.FeedForwardNetwork([-1], [0], [(0, neat.activations.relu_activation, sum, 1, 1, [(-1, 2)])])
genome = ours.Genome.build(1, 1, [ours.Node(1, 1, "relu")], [ours.Link(0, 1, 2)])
print(theirs.activate([3]) == genome.network()([3]) == [7])
"""


def run(*words: object, **options: Any) -> str:
    """What a command prints, on both streams."""
    line = list(map(str, words))
    done = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    if done.returncode:
        sys.exit(f"FAILED  {' '.join(line)}\n{done.stdout}")
    return done.stdout


def check(claim: str, holds: bool) -> None:
    if not holds:
        sys.exit(f"FAILED  {claim}")
    print(f"ok      {claim}", flush=True)


@dataclass
class User:
    """Works in `desk`, with no variable that could lead to the checkout or to another cache."""

    venv: Path
    desk: Path
    home: Path
    identity: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for folder in (self.desk, self.desk / "tmp"):
            folder.mkdir()
            os.chown(folder, self.identity.get("user", -1), -1)

    def run(self, program: str, *words: object) -> str:
        environment = {"HOME": str(self.home), "TMPDIR": str(self.desk / "tmp")}
        return run(self.venv / "bin" / program, *words, cwd=self.desk, env=environment, **self.identity)

    def compiles(self, *words: object) -> bool:
        return "Compiling" in self.run("neatarena", *words)

    def uses_the_product(self) -> bool:
        """Reach each kind of bundled file: presets, arenas, champions, fonts and templates."""
        (self.desk / "study.yaml").write_text("task: xor\nseeds: 2\n", encoding="utf-8")
        for line in (
            "init maze --out mine.yaml",
            "evolve mine.yaml population=10 --generations 2 --seed 1 --workers 1 --out run",
            "resume run --generations 3 --workers 1",
            "replay maze --save maze.png",
            "export run --out brain.c",
            "study study.yaml --workers 1",
        ):
            self.run("neatarena", *line.split())
        score = json.loads(self.run("neatarena", "evaluate", "run", "--json").splitlines()[-1])
        made = ("maze.png", "brain.c", "studies/study/report.html")
        return score["fitness"] == score["stored_fitness"] and all((self.desk / name).exists() for name in made)


def pip(venv: Path, *words: object) -> str:
    return run(sys.executable, "-m", "pip", "--python", venv / "bin/python", *words)


def built_wheel(source: Path, folder: Path) -> Path:
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def check_contents(wheel: Path, source: Path) -> None:
    tracked = {f"neatarena/{name}" for name in run("git", "ls-files", *PACKAGES, cwd=source).splitlines()}
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    difference = "".join(f"\n  {name}" for name in sorted(packed ^ tracked))
    check(f"the wheel holds the packages' {len(tracked)} files and no others{difference}", not difference)


def check_installs(python: str, wheel: Path, source: Path, folder: Path) -> User:
    run(python, "-m", "venv", "--without-pip", venv := folder / "venv")
    version = run(python, "--version").strip()
    pip(venv, "install", wheel, "neat-python==2.0.0")
    user = User(venv, folder / "wheel", folder / "home")
    check(f"{version}: both libraries work", user.run("python", "-c", BOTH_LIBRARIES).strip() == "True")
    check(f"{version}: the wheel works", user.uses_the_product())

    pip(venv, "install", "--force-reinstall", "--no-deps", f"git+{source.as_uri()}")
    user = replace(user, desk=folder / "git")
    check(f"{version}: both libraries still work", user.run("python", "-c", BOTH_LIBRARIES).strip() == "True")
    check(f"{version}: the git URL works", user.uses_the_product())
    return user


def check_read_only(owner: User, folder: Path) -> User:
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    user = User(owner.venv, folder / "at home", folder / "at home", identity)
    homeless = User(owner.venv, folder / "homeless", owner.venv / "no home", identity)
    run("chmod", "-R", "a-w", owner.venv)
    check("read-only, with a home: it works", user.uses_the_product())
    check("  and caches code in the home", any(user.home.rglob("*.nbc")) and not user.compiles("evaluate", "run"))
    check("read-only, with no home: it works", homeless.uses_the_product())
    cached = any(homeless.desk.glob("tmp/neatarena-*/*/*.nbc"))
    check("  and caches code in the temporary folder", cached and not homeless.compiles("evaluate", "run"))
    return user


def check_upgrade(user: User, source: Path, folder: Path) -> None:
    """The new version changes a constant in a file that no cached function is defined in."""

    def has_slope(slope: float) -> bool:
        return math.isclose(float(user.run("python", "-c", SIGMOID_OF_ONE)), 1 / (1 + math.exp(-slope)))

    check("before an upgrade, the sigmoid has its slope", has_slope(4.9))
    file = source / "neat/genetics/activations.py"
    file.write_bytes(file.read_bytes().replace(b"SIGMOID_SLOPE = 4.9", b"SIGMOID_SLOPE = 1.5"))
    run("chmod", "-R", "u+w", user.venv)
    pip(user.venv, "install", "--force-reinstall", "--no-deps", built_wheel(source, folder / "upgrade"))
    run("chmod", "-R", "a-w", user.venv)
    check("after it, the new slope is used although the old code was cached", has_slope(1.5))


def main(pythons: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="neatarena é ") as name:
        (folder := Path(name)).chmod(0o755)
        run("git", "clone", CHECKOUT, source := folder / "source")
        check_contents(wheel := built_wheel(source, folder / "wheel"), source)
        first, *_ = [check_installs(python, wheel, source, folder / str(at)) for at, python in enumerate(pythons)]
        check_upgrade(check_read_only(first, folder), source, folder)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
