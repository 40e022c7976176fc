"""Compiling before a run begins, so that compiling is not counted in the run's time."""

from contextlib import suppress

from ...neat import PluginError
from ...simulator.compiled import uses_parts
from ..config.model import Config
from .loop import Evolution
from .store import Store

_compiled: set[tuple[object, ...]] = set()


def compile_for(config: Config) -> None:
    """A tiny generation compiles, or loads, all that a run will call."""
    freezes = config.freeze.plateau is not None or config.freeze.generation is not None
    has_parts = (scenario := config.task.scenario) and uses_parts(scenario, scenario.extra_measures)
    needs = config.problem, config.algorithm, config.selection.objective, config.species.grouping, freezes, has_parts
    if needs in _compiled:
        return
    # A plug-in that fails here fails in the run too, which then tidies up after it.
    with suppress(PluginError), Store.create(None, config.cheapest()) as store:
        evolution = Evolution(store, workers=1)
        # A search for diversity first breeds after its second generation.
        for _ in range(1 if config.selection.objective == "fitness" else 2):
            evolution.step()
    _compiled.add(needs)
