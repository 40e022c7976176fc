"""How good and how small the champions of classic NEAT are. Seeds 1 to 100 were never used for tuning.

Usage: python benchmarks/quality.py [PART ...], with the names in PARTS; by default all.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from measuring import neatarena, print_table

from neatarena import lab

NEW_TRIALS = 1000
"""Added to a run's seed, it gives the seed of trials that the run never saw."""


def spread(values: Sequence[float], style: str = ".2f") -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def xor(folder: Path) -> None:
    def row(preset: str, *overrides: str) -> Sequence[object]:
        runs = [lab.evolve(preset, overrides, seed=seed, out=tempfile.mkdtemp(dir=folder)) for seed in range(1, 101)]
        shrunk = [lab.minimize(run.champion).after for run in runs if run.solved]
        return (
            f"`{' '.join([preset, *overrides])}`",
            len(shrunk),
            f"{statistics.mean(run.evaluations for run in runs):,.0f}",
            f"{statistics.mean(run.champion.genome.hidden_count for run in runs):.2f}",
            sum(each.genome.hidden_count == 1 and each.score.fitness >= 3.9 for each in shrunk),
        )

    heading = "XOR, 100 seeds", "solved", "mean evaluations", "mean hidden nodes", "one hidden node after `minimize`"
    print_table(heading, (row(*arm) for arm in (["xor"], ["blog-xor"])))


def pole(_: Path) -> None:
    sys.path.append(str(Path(__file__).parent.parent / "examples"))
    from double_pole import solve

    runs = [solve(seed) for seed in range(1, 31)]
    row = (
        "`examples/double_pole.py`",
        sum(run.solved for run in runs),
        f"{statistics.mean(run.evaluations for run in runs):,.0f}",
    )
    print_table(("double pole, 30 seeds", "solved", "mean evaluations"), [row])


def evolved(folder: Path, preset: str, seeds: int, *overrides: str) -> Iterator[tuple[int, Path, float]]:
    for seed in range(1, seeds + 1):
        run = Path(tempfile.mkdtemp(prefix=f"{preset}-{seed}-", dir=folder))
        yield seed, run, neatarena(folder, "evolve", preset, *overrides, "--seed", seed, "--out", run)["wall"]


def solo(folder: Path, tasks: dict[str, int]) -> None:
    def row(task: str, seeds: int) -> Sequence[object]:
        preset, *overrides = task.split()
        runs = list(evolved(folder, preset, seeds, *overrides))
        scores = [lab.evaluate(run, trials=1000, seed=NEW_TRIALS + seed) for seed, run, _ in runs]
        figures = [
            spread([getattr(score, name) for score in scores], style)
            for name, style in (("lights", ".2f"), ("hidden", "g"), ("links", "g"))
        ]
        yardstick = lab.evaluate("braitenberg", preset, trials=10_000, seed=NEW_TRIALS).lights
        return f"`{task}`", seeds, *figures, spread([wall for *_, wall in runs], ".1f"), f"{yardstick:.2f}"

    heading = "preset", "seeds", "lights on 1,000 new layouts", "hidden", "links", "seconds", "`braitenberg`'s lights"
    print_table(heading, (row(*task) for task in tasks.items()))


def contest(folder: Path, preset: str, script: str) -> None:
    def points(run: Path, opponent: str, seed: int) -> float:
        score = lab.evaluate(run, vs=opponent, trials=200, seed=NEW_TRIALS + seed)
        return (score.wins + score.draws / 2) / 200

    def row() -> Sequence[object]:
        runs = list(evolved(folder, preset, 5, "algorithm=classic"))
        early = [points(run, f"{run}@5", seed) for seed, run, _ in runs]
        scripted = [points(run, script, seed) for seed, run, _ in runs]
        return (
            f"`{preset} algorithm=classic`",
            spread(early, ".1%"),
            f"`{script}`: {spread(scripted, '.1%')}",
            spread([wall for *_, wall in runs], ".0f"),
        )

    heading = "preset, 5 seeds", "points against generation 5", "against a script", "seconds"
    print_table(heading, [row()])


def minimize(folder: Path, preset: str, seeds: int, *overrides: str) -> None:
    def rows() -> Iterator[Sequence[object]]:
        for seed, run, _ in evolved(folder, preset, seeds, "pruning.strategy=none", *overrides):
            wall = neatarena(folder, "minimize", run, "--out", run / "small.json")["wall"]
            before, after = (
                lab.evaluate(each, trials=10_000, seed=NEW_TRIALS + seed) for each in (run, run / "small.json")
            )
            sizes = f"{before.hidden} → {after.hidden}", f"{before.links} → {after.links}"
            yield f"`{preset}`", seed, *sizes, f"{after.fitness / before.fitness:.1%}", f"{wall:.0f}"

    heading = "unpruned run", "seed", "hidden", "links", "fitness kept on 10,000 new trials", "seconds"
    print_table(heading, rows())


PARTS = {
    "xor": xor,
    "pole": pole,
    "classic-lights": lambda folder: solo(folder, {"light-seeking algorithm=classic": 10, "paper-light-seeking": 10}),
    "classic-maze": lambda folder: solo(folder, {"maze algorithm=classic": 5}),
    "coevolution": lambda folder: contest(folder, "coevolution", "braitenberg"),
    "duel": lambda folder: contest(folder, "duel", "hunter"),
    "minimize-lights": lambda folder: minimize(folder, "paper-light-seeking", 5, "mutation.add_node=0.1"),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(scratch))
