"""From a study's name or file to a checked `Plan`."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten

from ...neat.pruning.schedules import SCHEDULES
from ...neat.sections import Rate, Section
from .. import catalogue
from ..config.load import Overrides, documents_of, load_config
from ..config.messages import validated
from ..config.model import Config
from ..config.parse import Document, Key, dotted, find_named
from ..errors import InputError, suggestion
from ..problems.base import Problem
from ..runs.setup import first_config
from .layers import Point, label_of, layers_of, leaves, points_of
from .plan import MAX_ARMS, Arm, Experiment, Plan, check_runs
from .study_file import Design, read_study_file

MAX_NAME = 100
_NOISE_KEY = "sensor_noise"
_MAX_CHANGES = 200


class _Noise(Section):
    sensor_noise: Rate


def read_plan(path: Path, overrides: Overrides = ()) -> Plan:
    """Raises InputError, with the file, line and cause, if any run of the study could not start."""
    file, document = read_study_file(path)
    tasks = [
        _Task(name, file.model_copy(update={key: getattr(own, key) for key in own.model_fields_set}), document, path)
        for name, own in (file.tasks or {file.task or "": Design()}).items()
    ]
    if sum(task.arm_count for task in tasks) > MAX_ARMS:
        raise InputError(f"{path}: tasks × arms × combinations of the grid come to more than the limit of {MAX_ARMS:,}")
    check_runs(sum(task.arm_count * task.design.seeds for task in tasks), f"{document.place_of(('seeds',))}: seeds")
    layers = documents_of(overrides)
    experiments = [experiment for task in tasks for experiment in task.experiments(layers)]
    plan = {"title": file.title or path.stem, "first_seed": file.first_seed, "experiments": experiments}
    return validated(Plan, Document(plan, document.places))


class _Task:
    def __init__(self, name: str, design: Design, document: Document, path: Path) -> None:
        self.name, self.design, self._document, self._folder = name, design, document, path.parent
        _check_name(name, document.place_of(("tasks", name)))
        self.points = points_of(self._section("grid"), self._folder)
        self.arm_count = max(len(design.arms), 1) * len(self.points)

    def experiments(self, overrides: list[Document]) -> Iterator[Experiment]:
        """With arms, they are compared at each point of the grid. Without, the points are the arms."""
        common = [layer for key in self._keys("set") for layer in layers_of(self._document.part(key), self._folder)]
        common += overrides
        if not self.design.arms:
            yield self._experiment(self.name, self._arms([(None, point) for point in self.points], common))
            return
        for point in self.points:
            arms = self._arms([(name, point) for name in self.design.arms], common)
            yield self._experiment(", ".join(filter(None, (self.name, point.name))), arms)

    def _arms(self, parts: list[tuple[str | None, Point]], common: list[Document]) -> list[Arm]:
        """If one arm's setting needs the classic algorithm, all use that, so that they differ in nothing else.

        The exceptions are arms that name their own `algorithm`, and arms that have different presets.
        """
        arms = [self._arm(name, common, point) for name, point in parts]
        unnamed = {at: arm.config for at, arm in enumerate(arms) if "algorithm" not in arm.config.model_fields_set}
        classic_presets = {config.preset for config in unnamed.values() if config.algorithm == "classic"}
        for at, config in unnamed.items():
            if config.algorithm == "auto" and config.preset in classic_presets:
                name, point = parts[at]
                arms[at] = self._arm(name, [*common, Document({"algorithm": "classic"})], point)
        return arms

    def _keys(self, name: str) -> list[Key]:
        """Where a key is given: at the top of the file, then in this task."""
        top = self._document.data
        sections = {(): top, ("tasks", self.name): top.get("tasks", {}).get(self.name, {})}
        return [(*key, name) for key, section in sections.items() if name in section]

    def _section(self, name: str) -> Document:
        keys = self._keys(name)
        return self._document.part(keys[-1]) if keys else Document({}, {(): self._place()})

    def _place(self) -> str:
        return self._document.place_of(("tasks", self.name))

    def _arm(self, name: str | None, common: list[Document], point: Point) -> Arm:
        task, own = Document(self.design.task or self.name, self._section("task").places), []
        if name is not None:
            task, own = self._arm_settings(name, task)
        for key, value in (leaf for layer in own for leaf in leaves(layer)):
            if dotted(key) in point.values:
                raise InputError(f"{value.place_of(())}: both the grid and the arm {name} set {dotted(key)}")
        try:
            source = find_named(str(task.data), catalogue.presets(), "preset or file", self._folder)
        except InputError as error:
            raise InputError(f"{task.place_of(())}: {error}") from None
        try:
            config = load_config(source, [*common, *own, *point.layers]).model_copy(update={"seed": None})
            if not config.custom_fitness:
                first_config(config, seed=0, generations=None, start_from=None, fitness=None)  # checks as evolve does
        except InputError as error:
            raise InputError(f"{error} (in {', '.join(filter(None, (self.name, name)))})") from None
        if config.custom_fitness:
            raise InputError(
                f"{self._place()}: {self.name} selects by a Python function, which a study cannot call; "
                "make it a plug-in with lab.fitness"
            )
        arm = Arm(name=name or point.name or config.pruning.strategy, point=point.values, config=config)
        retests = {retest: self._retest(retest, arm.final_config) for retest in self.design.retests}
        return arm.model_copy(update={"retests": retests})

    def _retest(self, name: str, config: Config) -> Config:
        settings, task = self._section("retests").part((name,)), config.task
        place = settings.place_of(())
        _check_name(name, place)
        layers = layers_of(settings, self._folder)
        known = [*(key for key in type(task).model_fields if key != "problem"), _NOISE_KEY]
        for layer in layers:
            if (section := next(iter(layer.data))) not in known:
                where, hint = layer.place_of((section,)), suggestion(str(section), known)
                raise InputError(f"{where}: a retest changes only the task, which has no key {section}; {hint}")
        for key, value in (leaf for layer in layers for leaf in leaves(layer)):
            where = value.place_of(())
            if _NOISE_KEY in key[1:]:
                raise InputError(f"{where}: in a retest, {_NOISE_KEY} stands by itself, and not as {dotted(key)}")
            if key == ("fitness", "trials") or (key == ("fitness", "yardstick") and not task.default_opponent):
                raise InputError(f"{where}: {dotted(key)} has no effect on how a champion of {self.name} is tested")
        others = [layer for layer in layers if _NOISE_KEY not in layer.data]
        changed = load_config(config.model_copy(update={"changes": ()}), others)
        for layer in (layer for layer in layers if _NOISE_KEY in layer.data):
            if not (noisy := changed.task.settings_for_noise(validated(_Noise, layer).sensor_noise)):
                raise InputError(f"{layer.place_of((_NOISE_KEY,))}: {self.name} has no sensors to make noisy")
            changed = load_config(changed, [Document(noisy, {(): place})])
        if key := task.key_that_changes_network(changed.task):
            raise InputError(f"{place}: the champions would not fit the retest {name}, since it changes {dotted(key)}")
        return changed

    def _arm_settings(self, name: str, task: Document) -> tuple[Document, list[Document]]:
        settings = self._section("arms").part((name,))
        place, strategy = settings.place_of(()), name.lower()
        _check_name(name, place)
        if settings.data is None and strategy not in SCHEDULES:
            raise InputError(
                f"{place}: the arm {name} has no settings, and is not the name of a pruning strategy; "
                f"{suggestion(strategy, SCHEDULES)} (for the task as it is, write `{name}: {{}}`, "
                "and for a schedule of your own, load it with --plugin FILE)"
            )
        settings.data = dict(settings.data or {})
        for key in {"task", "preset"} & settings.data.keys():
            task = settings.part((key,))
            del settings.data[key]
        named = [Document(strategy, {(): place}).under(("pruning", "strategy"))] if strategy in SCHEDULES else []
        return task, named + layers_of(settings, self._folder)

    def _experiment(self, name: str, arms: list[Arm]) -> Experiment:
        design, names = self.design, [arm.name for arm in arms]
        alike = [each for each in names if design.control is None or each.lower() == design.control.lower()]
        if not alike:
            raise InputError(
                f"{self._section('control').place_of(())}: {self.name} has no arm {design.control!r}; "
                f"{suggestion(str(design.control), names)}"
            )
        chosen = design.control if design.control in names else alike[0]
        control, *others = sorted(arms, key=lambda arm: arm.name != chosen)
        for arm in others:
            own, wanted = arm.config.task, control.config.task
            if type(own) is not type(wanted) or (own.populations == 2 and _roles(own) != _roles(wanted)):
                raise InputError(
                    f"{self._place()}: the arms {control.name} and {arm.name} cannot be compared, since their problems "
                    "or their sides or their networks' outputs differ; make them two tasks"
                )
        shared = {key: getattr(design, key) for key in ("seeds", "equivalence", "note", "captions")}
        changes = {
            retest: shorten(", ".join(f"{key}: {label_of(value)}" for key, value in settings.items()), _MAX_CHANGES)
            for retest, settings in design.retests.items()
        }
        return Experiment(task=self.name, name=name, arms=(control, *others), retest_changes=changes, **shared)


def _roles(contest: Problem) -> object:
    """What two contests must share if their champions are to meet."""
    return contest.side_names, [side.output_names for side in contest.side_tasks]


def _check_name(name: str, place: str) -> None:
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(f"{place}: a name must be one line of 1 to {MAX_NAME} characters")
