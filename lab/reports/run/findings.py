"""The sentences with which a run's report begins."""

import numpy as np

from ...analysis.evaluation import Evaluation, evaluate
from ...analysis.tournaments import Tournament
from ...champions.file import Champion
from ...plugins.changes import in_words
from ...problems.fitness_function import BoutFitness
from ..numerals import numeral


def about_champion(champion: Champion, last: int) -> list[str]:
    genome, target, score = champion.genome, champion.task.fitness.target, champion.score
    measure = " by the task's own measure" if champion.origin.custom_fitness else ""
    measure += f" against {score.opponent}" if champion.side else ""
    side = f" of the side {champion.side}" if champion.side else ""
    findings = [
        f"The champion{side} is from generation {champion.origin.generation:,} of {last:,}, and has a fitness of "
        f"{numeral(score.fitness)}{measure}. Hidden nodes: {genome.hidden_count}. Links: {genome.link_count}."
    ]
    if champion.origin.custom_fitness:
        figure = "" if score.custom_fitness is None else f", which gives it {numeral(score.custom_fitness)}"
        findings.append(f"It was chosen by a Python fitness function{figure}. The curves show that function's values.")
    if changed := champion.changed_plugins:
        findings.append(f"The code of {in_words(changed)} has changed since that fitness was measured.")
    if target is not None and champion.fitness is not None:
        findings.append(f"It {'reaches' if champion.solved else 'does not reach'} the target of {target:g}.")
    return findings


def about_tests(champion: Champion, scores: dict[str, Evaluation], fitness: BoutFitness | None) -> list[str]:
    findings, own = [], scores.get("champion")
    if own and own.success is not None:
        findings.append(f"Its success is {own.success:.1%}.")
    if (scenario := champion.task.scenario) and scenario.arena.test_variants:
        trained = evaluate(champion, fitness=fitness, training_arenas=True)
        success = "" if trained.success is None else f", and its success {trained.success:.1%}"
        findings.append(
            "It was tested in arenas that evolution never saw. In those that it evolved in, its fitness is "
            f"{numeral(trained.fitness)}{success}."
        )
    if rival := champion.rival:
        met = scores[f"champion against the champion of {rival.side}"]
        findings.append(
            f"Against the champion of {rival.side}, its fitness is {numeral(met.fitness)}: "
            f"{met.wins:,} won, {met.draws:,} drawn, {met.losses:,} lost."
        )
    return findings


def against_script(script: str, scores: dict[str, Evaluation], by_fitness: bool) -> str:
    """A lead counts if it is over twice its standard error."""
    if duel := scores.get(f"champion against {script}"):
        wins, losses = duel.wins or 0, duel.losses or 0
        lead, error = wins - losses, (wins + losses) ** 0.5
        better, worse = "beats", "loses to"
        figures = f"{wins:,} won, {duel.draws:,} drawn, {losses:,} lost"
    elif by_fitness:
        ours, theirs = scores["champion"], scores[script]
        lead = ours.fitness - theirs.fitness
        error = np.hypot(ours.fitness_error or 0, theirs.fitness_error or 0) if ours.trials > 1 else np.inf
        better, worse = "is fitter than", "is less fit than"
        figures = f"{numeral(ours.fitness)} against {numeral(theirs.fitness)}"
    else:
        ours, theirs = scores["champion"], scores[script]
        lead = (ours.lights or 0) - (theirs.lights or 0)
        error = np.hypot(ours.lights_error or 0, theirs.lights_error or 0) if ours.trials > 1 else np.inf
        better, worse = "eats more lights than", "eats fewer lights than"
        figures = f"{ours.lights:.2f} lights a bout against {theirs.lights:.2f}"
    if abs(lead) <= 2 * error:
        return f"It is not clearly better or worse than {script}: {figures}."
    return f"It {better if lead > 0 else worse} {script}: {figures}."


def progress_in(result: Tournament) -> str:
    strength, strongest = max(zip(result.strengths, result.generations, strict=True))
    return (
        f"In a tournament of {len(result.generations):,} generations' champions, up to generation "
        f"{result.generations[-1]:,}, that of generation {strongest:,} is the strongest, with {strength:.0%} of the "
        "points. Dominant champions, each of which beats all earlier dominant ones: "
        f"{len(result.dominant)}, or {len(result.clearly_dominant)} if only clear wins count. "
        f"Cycles of clear wins, as in rock, paper, scissors: {len(result.cycles):,}. "
        f"Clear losses to an earlier champion: {len(result.forgetting):,}."
    )


def progress_of_sides(result: Tournament) -> list[str]:
    first, last = result.generations[0], result.generations[-1]
    return [
        f"In a tournament against the other side's champions of {len(fitness):,} generations, the mean fitness of "
        f"{side} goes from {numeral(fitness[0])} in generation {first:,} "
        f"to {numeral(fitness[-1])} in generation {last:,}."
        for side, fitness in result.side_fitness.items()
    ]
