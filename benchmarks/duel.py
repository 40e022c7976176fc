"""What the default search learns in the duel. These are seeds from 1; it was developed on others.

Usage: python benchmarks/duel.py FOLDER [--seeds N] [--full-size N]. The runs stay in FOLDER, and are used again.
"""

import argparse
import statistics
from pathlib import Path

from blinding import with_fixed_input
from measuring import print_table

from neatarena import lab
from neatarena.agents import Brain
from neatarena.simulator import Simulator, trial_seeds

TRIALS = 1000
FORAGER = Path(__file__).with_name("duel-0.1.json")
"""The champion that came with version 0.1. It eats very well, but neither attacks nor flees."""
FULL_SIZE = {"population": 256, "fitness.trials": 2, "opponents.hall_of_fame": 11, "generations": 500}


def finished(folder: Path, seed: int, settings: dict[str, int]) -> Path:
    if folder.exists():
        lab.resume(folder)
    else:
        print(f"{folder.name}: {lab.evolve('duel', settings, seed=seed, out=folder).seconds:.0f} seconds", flush=True)
    return folder


def points(result: lab.Evaluation) -> float:
    return 100 * (result.wins + result.draws / 2) / result.trials


def against_itself_blinded(champion: lab.Champion, seed: int) -> float:
    task = champion.task
    blinded = Brain(with_fixed_input(champion.genome, task.input_names.index("energy lead"), 0), task.robot.sensors)
    bouts = Simulator(task).play(champion.brain, trial_seeds(TRIALS, seed, "test"), [blinded])
    return 50 + 50 * bouts.own["result"].mean()


def figures(run: Path, seed: int) -> dict[str, float]:
    hunter, forager = (lab.evaluate(run, vs=rival, trials=TRIALS, seed=seed) for rival in ("hunter", FORAGER))
    return {
        "approach when ahead": hunter.approach_ahead,
        "approach when behind": hunter.approach_behind,
        "% against `hunter`": points(hunter),
        "% against version 0.1's champion": points(forager),
        "% against itself with the lead blinded": against_itself_blinded(lab.load_champion(run), seed),
        "hidden nodes": hunter.hidden,
        "links": hunter.links,
    }


def summary(values: list[float]) -> str:
    return f"{statistics.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--full-size", type=int, default=5, metavar="SEEDS")
    arguments = parser.parse_args()
    presets = {seed: finished(arguments.folder / f"preset-{seed}", seed, {}) for seed in range(1, arguments.seeds + 1)}
    runs = [figures(run, 1000 + seed) for seed, run in presets.items()]
    print_table(("the preset", "median (range)"), [(name, summary([run[name] for run in runs])) for name in runs[0]])
    if seeds := list(presets)[: arguments.full_size]:
        longer = [finished(arguments.folder / f"full-size-{seed}", seed, FULL_SIZE) for seed in seeds]
        shares = [
            points(lab.evaluate(run, vs=presets[seed], trials=TRIALS, seed=1000 + seed))
            for seed, run in zip(seeds, longer, strict=True)
        ]
        print(f"The full-size run takes {summary(shares)}% from the preset's champion.")
