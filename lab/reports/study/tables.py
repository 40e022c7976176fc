"""The tables of one experiment."""

import math

from ...config.parse import Document, dotted
from ...io.csv import csv_text
from ...studies.layers import label_of, leaves
from ...studies.plan import Experiment
from ..numerals import p_value, with_interval
from ..page import Table
from .comparisons import Comparison
from .measures import described
from .samples import Samples

_ARMS_ACROSS = 7
"""So many fit side by side."""


def means(samples: Samples) -> Table:
    measures = described(samples)
    rows = [
        [name, f"{count:,}", *(with_interval(*samples.estimate(each.column, arm)) for each in measures)]
        for arm, (name, count) in enumerate(zip(samples.names, samples.counts, strict=True))
    ]
    headings = ["", "Runs", *(measure.label for measure in measures)]
    if len(rows) <= _ARMS_ACROSS:
        headings, *rows = map(list, zip(headings, *rows, strict=True))
    return Table(headings, rows)


def verdicts(comparisons: list[Comparison]) -> Table:
    headings = ["Arms", "Measure", "Verdict", "Difference", "Seeds higher / tied / lower", "p", "p, corrected"]
    rows = [
        [
            f"{each.arm} − {each.against}",
            each.measure.label,
            each.verdict,
            with_interval(*each.difference, "+"),
            f"{each.higher} / {each.difference.size - each.higher - each.lower} / {each.lower}",
            p_value(each.p),
            p_value(each.p_holm),
            "" if each.bound is None else p_value(each.p_equivalent),
        ]
        for each in comparisons
    ]
    return Table([*headings, "p of equivalence, corrected"], rows, words=3)


def more_seeds(comparisons: list[Comparison]) -> Table | None:
    """For each undecided result, by its measure and its pair of arms."""
    undecided = {(each.measure, each.arm, each.against): each for each in comparisons if each.verdict == "undecided"}
    if not any(each.more_seeds for each in undecided.values()):
        return None
    pairs = list(dict.fromkeys((each.arm, each.against) for each in comparisons))
    cells = {key: f"{each.more_seeds:,}" if each.more_seeds else "?" for key, each in undecided.items()}
    measures = dict.fromkeys(each.measure for each in comparisons)
    rows = [[measure.label, *(cells.get((measure, *pair), "") for pair in pairs)] for measure in measures]
    headings, rows = ["", *(f"{arm} − {against}" for arm, against in pairs)], [row for row in rows if any(row[1:])]
    if len(pairs) > _ARMS_ACROSS:
        headings, *rows = map(list, zip(headings, *rows, strict=True))
    return Table(headings, rows)


def differences(experiment: Experiment) -> Table:
    """The settings in which each arm differs from the control."""
    control, *others = (
        {dotted(key): label_of(value.data)[:200] for key, value in leaves(Document(arm.config.as_data()))}
        for arm in experiment.arms
    )
    keys = [key for key in control if any(settings.get(key) != control[key] for settings in others)]
    rows = [
        [arm.name, ", ".join(f"{key}={settings.get(key)}" for key in keys)]
        for arm, settings in zip(experiment.arms, (control, *others), strict=True)
    ]
    return Table(["Arm", "Settings that differ between the arms"], rows, words=2)


def curves_csv(samples: Samples) -> str:
    rows = (
        {"arm": arm, "curve": name, "generation": generation, "mean": round(mean, 6)}
        | ({} if math.isnan(low) else {"low": round(low, 6), "high": round(high, 6)})
        for arm, bands in zip(samples.names, samples.bands, strict=True)
        for name, band in bands.items()
        for generation, (mean, low, high) in enumerate(zip(*(values.tolist() for values in band), strict=True), 1)
    )
    return csv_text(rows, ["arm", "curve", "generation", "mean", "low", "high"])
