"""Compiling before a run begins, so that its clock counts work alone."""

from ..config.model import Config
from .loop import Evolution
from .store import Store

_compiled: set[tuple[object, ...]] = set()


def compile_for(config: Config) -> None:
    """A tiny generation compiles, or loads, all that a run will call."""
    freezes = config.freeze.plateau is not None or config.freeze.generation is not None
    needs = config.problem, config.species.grouping, freezes
    if needs in _compiled:
        return
    tiny = {
        "population": 2,
        "changes": (),
        "fitness": config.fitness.model_copy(update={"trials": 1}),
        "freeze": config.freeze.model_copy(update={"generation": 1, "steps": 1} if freezes else {}),
    }
    if champion := getattr(config, "champion", None):
        tiny["champion"] = champion.model_copy(update={"validation_trials": 1})
    with Store.create(None, config.model_copy(update=tiny)) as store:
        Evolution(store, workers=1).step()
    _compiled.add(needs)
