"""The command `evaluate`."""

from dataclasses import asdict
from typing import Annotated

import typer

from .. import lab
from .options import Json, Opponent, OtherTask, Seed, Workers
from .output import brain_size, compilation_announced, print_json, print_table


def evaluate(
    player: Annotated[
        str,
        typer.Argument(
            metavar="CHAMPION",
            help="A champion, a run's folder, or a driver: braitenberg, forager, hunter or a plug-in.",
        ),
    ],
    task: OtherTask = None,
    vs: Opponent = None,
    trials: Annotated[int | None, typer.Option(metavar="N", help="How many bouts to play.")] = None,
    seed: Seed = None,
    training_arenas: Annotated[
        bool, typer.Option("--training-arenas", help="Play in the arenas of evolution, even if there are test arenas.")
    ] = False,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Score a champion or a scripted driver.

    With no options, this repeats the trials that gave the champion its stored fitness.

    Example: neatarena evaluate duel --vs hunter --trials 200
    """
    with compilation_announced():
        result = lab.evaluate(player, task, vs, trials, seed, workers, training_arenas=training_arenas)
    if as_json:
        figures = {name: value for name, value in asdict(result).items() if value is not None}
        # A script is a driver with no nodes or links.
        return print_json({"lights": None, "hidden": 0, "links": 0} | figures)
    rows = ({"Side": result.side} if result.side else {}) | {"Fitness": f"{result.fitness:.4f}"}
    if result.chosen_by_function:
        rows["Fitness"] += " by the task's measure; a Python fitness function chose this champion"
    if result.stored_fitness is not None:
        same = result.stored_fitness == result.fitness
        rows["Stored"] = f"{result.stored_fitness:.4f}, " + ("repeated exactly" if same else "which differs")
        rows["Stored"] += f" (from {result.stored_engine})" if result.stored_engine else ""
    if result.changed_plugins:
        rows["Plug-ins"] = f"changed since the champion was saved: {', '.join(result.changed_plugins)}"
    if result.fitness_error is not None:
        rows["Trials"] = f"{result.trials:,}, with seed {result.seed}; standard error {result.fitness_error:.4f}"
    if result.lights is None and result.ticks is not None:
        rows["Episodes"] = f"{result.ticks:.0f} steps on average"
    if result.lights_in_arena:
        rows["Lights"] = f"{result.lights:.2f} ± {result.lights_error:.2f} a trial"
    if result.success is not None:
        rows["Success"] = f"{result.success:.1%}"
    if result.stalls is not None:
        rows["Behaviour"] = (
            f"{result.ticks:.0f} ticks and {result.stalls:.2f} stalls a trial; "
            f"spinning {result.spinning:.0%}, idle {result.idle:.0%}"
        )
    if result.wins is not None and result.draws is not None:
        points = (result.wins + result.draws / 2) / result.trials
        eaten = f"{result.opponent_lights:.2f} lights, " if result.lights_in_arena else ""
        rows["Opponent"] = f"{result.opponent}: {eaten}{result.forced_stalls:.2f} stalls against it"
        rows["Result"] = f"{result.wins} won, {result.draws} drawn, {result.losses} lost: {points:.1%} of the points"
    approaches = {"ahead": result.approach_ahead, "behind": result.approach_behind}
    if speeds := [f"{speed:+.2f} when {case}" for case, speed in approaches.items() if speed is not None]:
        rows["Approach"] = f"{' and '.join(speeds)} in energy; 1 is top speed towards the opponent"
    if result.hidden is not None and result.links is not None:
        rows["Brain"] = brain_size(result.hidden, result.links)
    if result.other_body:
        rows["Body"] = result.other_body
    print_table(rows)
