"""Finding a study's folder and plan, without mixing it up with another study."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import catalogue
from ..config.load import Overrides, documents_of
from ..config.messages import validated
from ..config.parse import Document, dotted, find_named
from ..errors import InputError
from ..io.files import PathLike, as_name, check_writable
from ..io.folder import is_free, locked
from ..plugins.changes import in_words
from .engine import engine_name
from .layers import leaves
from .load import read_plan
from .pending_jobs import STAGES
from .plan import Experiment, Plan
from .store import FILE_NAME, StudyStore
from .workers import log

STUDIES = Path("studies")


def locate(source: PathLike, overrides: Overrides, seeds: int | None, out: PathLike | None) -> tuple[Plan, Path]:
    """The plan and its folder, as a path that no later `os.chdir` moves. Nothing is written yet."""
    path = find_named(as_name(source, "study"), catalogue.studies(), "study or file", Path())
    if path.is_dir():
        if documents_of(overrides):
            raise InputError(f"the settings in {path} are fixed; to use others, start a new study from its YAML file")
        with StudyStore(path) as store:
            plan, folder = store.plan(), Path(out or path)
    else:
        plan, folder = read_plan(path, overrides), Path(out or STUDIES / path.stem)
    if seeds is not None:
        experiments = [dict(experiment) | {"seeds": seeds} for experiment in plan.experiments]
        plan = validated(Plan, Document(dict(plan) | {"experiments": experiments}, {(): str(source)}))
    if not ((folder / FILE_NAME).exists() or is_free(folder)):
        raise InputError(f"{folder} already exists and holds no study; choose another folder with --out")
    check_writable(folder)
    return plan, folder.absolute()


@contextmanager
def writing(plan: Plan, folder: Path) -> Iterator[StudyStore]:
    """Lock the folder, and make this its plan."""
    with locked(folder), _store_in(folder, plan) as store:
        store.check_pages()
        _check_continues(plan, earlier := store.plan(), folder)
        if plan.runs < earlier.runs:
            log.warning("%s holds more runs than this study needs. They are kept, but not reported.", folder)
        store.set_plan(plan)
        if changed := store.changed_plugins(plan):
            kept = _archived_copy(earlier, folder)
            store.clear_results_of(changed)
            names = in_words(sorted({label for labels in changed.values() for label in labels}))
            log.warning("The code of %s has changed, so its runs are made again. The old ones are in %s.", names, kept)
        store.record_plugins(plan)
        kept = None
        # Experiments can share runs, so clearing one may leave another unfinished.
        while outdated := next((each for each in plan.experiments if _would_mix_engines(plan, each, store)), None):
            kept, numbers = kept or _archived_copy(earlier, folder), store.numbers_of(outdated)
            others = store.engines(numbers) - {engine_name()}
            store.clear_results_of(numbers)
            log.warning(
                "The runs of %s were made by neatarena %s, and cannot be compared with runs of %s. "
                "They are now in %s, and are made again.",
                *(outdated.name, " and ".join(sorted(others)), engine_name(), kept),
            )
        yield store


def _would_mix_engines(plan: Plan, experiment: Experiment, store: StudyStore) -> bool:
    """Runs are compared only within an experiment, so one that is finished can keep those of an earlier engine."""
    engines = store.engines(store.numbers_of(experiment))
    if engines <= {engine_name()}:
        return False
    alone = plan.model_copy(update={"experiments": (experiment,)})
    return len(engines) > 1 or any(any(pending(alone, store)) for pending in STAGES.values())


def _archived_copy(earlier: Plan, folder: Path) -> Path:
    """Copy all results to a study folder of their own, so that they can be cleared from this one."""
    kept = next(path for number in itertools.count(1) if not (path := folder / f"earlier-{number}").exists())
    with StudyStore(folder) as original:
        original.save_in(kept)
    with StudyStore(kept) as copy:
        copy.set_plan(earlier)
    return kept


def _store_in(folder: Path, plan: Plan) -> StudyStore:
    return StudyStore(folder) if (folder / FILE_NAME).exists() else StudyStore.create(folder, plan)


def _check_continues(plan: Plan, earlier: Plan, folder: Path) -> None:
    """Seeds, arms and tasks may come and go, but a name keeps its meaning."""
    before, now = (
        {(experiment.name, arm.name): arm.config for experiment in each.experiments for arm in experiment.arms}
        for each in (earlier, plan)
    )
    common = [names for names in now if names in before]
    if not common:
        raise InputError(f"{folder} holds another study, {earlier.title}; choose another folder with --out")
    for task, arm in common:
        old, new = (
            {key: value.data for key, value in leaves(Document(configs[task, arm].as_data()))}
            for configs in (before, now)
        )
        if differing := [key for key in old | new if old.get(key) != new.get(key)]:
            key = differing[0]
            raise InputError(
                f"{folder} ran {task}, {arm} with {dotted(key)} = {str(old.get(key))[:40]}, and it is now "
                f"{str(new.get(key))[:40]}; choose another folder with --out, or give the arm a new name"
            )
