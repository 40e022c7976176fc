"""Starting, long and large runs, and the commands that work on a finished run. These have no peer."""

import itertools
import os
import statistics
import unittest.mock
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from measuring import neatarena, print_table, seconds

from neatarena import lab


def start(folder: Path) -> None:
    commands = [["--help"], ["list"], ["evolve", "paper-light-seeking", "generations=1", "champion.test_trials=1"]]
    walls = [statistics.median(neatarena(folder, *words)["wall"] for _ in range(5)) for words in commands]
    rows = [(f"`{' '.join(words[:3])}`", f"{wall:.2f}") for words, wall in zip(commands, walls, strict=True)]
    with unittest.mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "no cache")):
        rows.append(("the same, the very first time", f"{neatarena(folder, *commands[-1])['wall']:.0f}"))
    print_table(("from start to exit", "seconds"), rows)


def scale(folder: Path) -> None:
    def row(*words: str) -> Sequence[object]:
        out = folder / " ".join(words)
        run = neatarena(folder, "evolve", *words, "--seed", 1, "--out", out, "--json")
        resumed = neatarena(folder, "resume", out, "--generations", run["generations"] + 1)
        return f"`{' '.join(words)}`", f"{run['seconds']:.2f}", f"{run['megabytes']:.0f}", f"{resumed['wall']:.1f}"

    runs = [["paper-xor", f"population={size}", "species.target=10", "generations=30"] for size in (10_000, 100_000)]
    runs += [["paper-xor", f"generations={count}"] for count in (1000, 10_000)]
    small = ["light-seeking", "population=10", "champion.validation_trials=2", "mutation.add_node=0"]
    runs += [[*small, f"generations={count}"] for count in (1000, 10_000)]
    print_table(("run", "seconds", "MB", "seconds to `resume` for one more"), itertools.starmap(row, runs))


def tools(folder: Path) -> None:
    print_table(("seconds on two cores", "command", "library"), _tool_rows(folder))


def _tool_rows(folder: Path) -> Iterator[Sequence[object]]:
    def row(name: str, call: Callable[[], object], *words: object) -> Sequence[object]:
        return name, f"{neatarena(folder, *words)['wall']:.1f}", f"{seconds(call):.2f}"

    lab.minimize(lab.evolve("xor", seed=1, out=folder / "xor").champion)  # so that no row pays for compiling
    for trials in (10_000, 100_000):
        call = partial(lab.evaluate, "light-seeking", trials=trials)
        yield row(f"`evaluate`, {trials:,} trials", call, "evaluate", "light-seeking", "--trials", trials)
    for verb, name in (("polish", "light-seeking"), *(("minimize", name) for name in ("light-seeking", "duel"))):
        title = f"`{verb} {name}`, {lab.load_champion(name).genome.link_count} links"
        yield row(title, partial(getattr(lab, verb), name), verb, name, "--out", f"{verb}-{name}.json")
    run = folder / "contest"
    lab.evolve("paper-coevolution", {"population": 30}, seed=1, out=run)
    for sample in (20, 64):
        call = partial(lab.tournament, run, sample=sample)
        yield row(f"`tournament` of {sample} generations", call, "tournament", run, "--sample", sample)
    yield row("`report` on that run", partial(lab.report, run, folder / "report.html"), "report", run)
