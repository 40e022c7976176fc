"""The settings of NEAT. Those of pruning are in `pruning/schedules.py`.

Each description also appears in docs/settings.md, and as a comment in the configs that `neatarena init` writes.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, model_validator

from .genetics.activations import Activation
from .pruning.schedules import PruningSettings
from .sections import Amount, Count, Positive, PositiveCount, Rate, Section

Part = TypeVar("Part", bound=Section)
Algorithm = Literal["auto", "classic"]
CLASSIC_SECTIONS = ("mutation", "species", "selection", "freeze")
CLASSIC_PRUNING_KEYS = ("choose", "delete", "scale_rates")
Objective = Literal["fitness", "novelty", "map-elites"]
SIZES = ("links", "hidden")
"""The parts of a behaviour that are read from the genome itself."""
PopulationSize = Annotated[int, Field(ge=2, le=1_000_000)]


def _as_list(names: Any) -> Any:
    return [names] if isinstance(names, str) else () if names is None else names


class NetworkSettings(Section):
    """The kind of network that evolves. A node's value is activation(bias + the sum of weight × source value over
    its incoming links).
    """

    recurrent: bool = False
    """If true, links may form loops, which gives a network a memory. Each hidden or output node then reads the
    present inputs, but the values that the other nodes had one step earlier. If false, signals flow from the inputs
    to the outputs within one step. With `auto`, the default for a robot is true.
    """
    hidden_activations: Annotated[tuple[Activation, ...], Field(min_length=1)] = ("sigmoid",)
    """The activation functions for hidden nodes. Each new node gets one from this list at random. For a weighted sum
    x, `sigmoid` is 1 / (1 + exp(-4.9x)), `tanh` is tanh(x), `steep_tanh` is tanh(4.9x), `relu` is max(0, x), and
    `identity` is x. With `auto`, the default is `[tanh, relu]`, or `[tanh, identity]` for a recurrent network, whose
    `identity` nodes serve only to sense how fast the inputs change.
    """
    output_activation: Activation = "sigmoid"
    """The activation function of every output node, which sets the range of the outputs: 0 to 1 for `sigmoid`, -1 to
    1 for `tanh` and `steep_tanh`, 0 or more for `relu`, and any number for `identity`. With `auto`, a robot's default
    is `tanh` for the drive `wheels`, and `neat.evolve` takes `identity` for examples with targets outside 0 to 1.
    """


class MutationSettings(Section):
    """The random changes that make a child differ from its parents. A probability of 0.03 means 3 times in 100."""

    add_node: Rate = 0.03
    """The probability that a child gains a hidden node. While its species is pruning, this is the probability that
    it loses one.
    """
    add_link: Rate = 0.05
    """The probability that a child gains a link. While its species is pruning, this is the probability that it loses
    one.
    """
    new_node: Literal["split", "beside"] = "split"
    """How a new node is connected. First a link from A to B is chosen at random. `split` disables that link, and
    joins A to the new node with weight 1 and the new node to B with the old weight. `beside` keeps the link: the new
    node reads every node that B reads, and feeds B, all with random weights.
    """
    split_disabled: bool = False
    """If true, the link that is chosen for a new node may be a disabled one. If false, it is always an enabled one."""
    node_ids: Literal["by_link", "by_count"] = "by_link"
    """When the new nodes of two genomes count as the same gene, for crossover and for species. `by_link`: when both
    were put on the same link. `by_count`: when both genomes added them at the same count, for example each as its
    third hidden node.
    """
    new_link: Literal["any", "missing"] = "any"
    """Which two nodes a new link may join. `any`: two that no enabled link joins, so a disabled link can come back
    with a new weight. `missing`: only two that have no link at all, and a link then starts at an output only if the
    network is recurrent.
    """
    enable_link: Rate = 0.0
    """When a child's weights mutate, each of its disabled links is enabled again with this probability."""
    exclusive: bool = False
    """If true, a child gets only one kind of mutation: a change of a node, or else of a link, or else of its
    weights. Under `blended`, that may be one deletion and one addition. If false, it can get all three.
    """
    weights: Rate = 0.8
    """The probability that a child's weights and biases mutate at all. If they do, `weight_rate`, `bias_rate` and
    `slope_rate` decide which of them change.
    """
    weight_rate: Rate = 1.0
    """When a child's weights mutate, each weight changes with this probability."""
    weight_sigma: Amount = 0.5
    """The usual size of a change in a weight. The change is drawn from a normal distribution with mean 0 and this
    standard deviation.
    """
    relative_sigma: Amount = 0.0
    """Makes large weights take larger steps. The standard deviation of a change is `weight_sigma` + `relative_sigma`
    × abs(weight).
    """
    bias_rate: Rate = 1.0
    """When a child's weights mutate, each bias changes with this probability."""
    bias_sigma: Amount = 0.5
    """The usual size of a change in a bias. The change is drawn from a normal distribution with mean 0 and this
    standard deviation.
    """
    slope_rate: Rate = 0.0
    """When a child's weights mutate, each hidden or output node changes its steepness with this probability. Its
    bias and all its incoming weights are then multiplied by one random factor.
    """
    slope_sigma: Amount = 0.1
    """The standard deviation of the factor that `slope_rate` applies. The factor is drawn from a normal distribution
    with mean 1.
    """
    sigma_spread: Annotated[float, Field(ge=1, le=1000)] = 1.0
    """Lets some children take small steps and others large ones. Each child multiplies the changes to its weights
    and biases by one random factor from 1 / `sigma_spread` to `sigma_spread`. With 4, the factor is from 0.25 to 4.
    With 1, all children take steps of the same usual size.
    """
    difference: Amount = 0.0
    """The strength of difference mutation, which 0 turns off. When a child's weights mutate, two members A and B of
    its species are chosen as parents are. Each weight and bias then moves by `difference` × (its value in A - its
    value in B), so the steps shrink as the species comes to agree.
    """
    replace: Rate = 0.1
    """The probability that a weight which mutates is replaced by a new random weight, instead of moving a step from
    its old value.
    """
    initial_sigma: Amount = 1.0
    """The usual size of a new random weight, as in the first generation. It is drawn from a normal distribution with
    mean 0 and this standard deviation.
    """
    link_sigma: Positive | None = None
    """The standard deviation of the weight of a link that `add_link` adds, and of the link that leaves a new
    `beside` node. A small value lets a new link start with little effect. With null, `initial_sigma` is used.
    """
    limit: Positive = 30.0
    """The largest size of a weight or a bias: with 30, all stay between -30 and 30. If a run starts from an existing
    genome, larger values in it are cut down to this size.
    """
    before_crossover: bool = False
    """If true, the parents are mutated first and then crossed. If false, they are crossed first and then the child
    is mutated.
    """


class SpeciesSettings(Section):
    """Similar genomes are grouped into species, and compete mainly within them. The distance between two genomes is
    `excess` × E + `disjoint` × D + `weight` × W, where E and D count the links that only one of them has, and W is
    the mean absolute difference between the weights of the links that both have.
    """

    excess: Amount = 1.0
    """The distance that each excess link adds (c1 in the NEAT paper). An excess link is in only one of the two
    genomes, and is newer than every link of the other.
    """
    disjoint: Amount = 1.0
    """The distance that each disjoint link adds (c2 in the NEAT paper). A disjoint link is in only one of the two
    genomes, and is older than the newest link of the other.
    """
    weight: Amount = 0.4
    """The factor on W, the mean absolute difference between the weights of the links that both genomes have (c3 in
    the NEAT paper).
    """
    normalise: bool = False
    """If true, the counts of excess and disjoint links are divided by the number of links in the larger of the two
    genomes.
    """
    threshold: Positive = 3.0
    """Two genomes belong to the same species if their distance is less than this. A lower threshold gives more
    species. If `target` is set, this is only the starting value.
    """
    target: PositiveCount | None = 10
    """The number of species to aim for. After each generation the threshold rises if there are more species than
    this, and falls if there are fewer. There are never more than 4 × `target`. With null, the threshold stays fixed.
    """
    grouping: Literal["representative", "linked"] = "representative"
    """How genomes are sorted into species. `representative`: a genome joins the first species whose representative
    is within the threshold, or else starts a new one. `linked`: any two genomes within the threshold are in the same
    species, and so are all that a chain of such pairs connects.
    """
    representative: Literal["best", "random"] = "best"
    """The genome that stands for a species when genomes are sorted. `best`: its fittest member in the previous
    generation. `random`: a random member, which is drawn again whenever a genome joins.
    """
    stagnation: PositiveCount = 15
    """A species is removed after this many stagnant generations in a row, that is, generations without progress. The
    `stagprune` strategy uses 2 × `pruning.patience` instead.
    """
    best_stagnation: PositiveCount | None = None
    """A longer limit, in stagnant generations, for the species that holds the fittest genome. With null, it has the
    same limit as the others. This has no effect if `selection.keep_best` is true, or under the `stagprune` strategy.
    """
    progress: Literal["best", "mean"] = "best"
    """Which fitness must rise for a species to make progress. `best`: that of its fittest member. `mean`: the mean
    of all its members.
    """
    min_gain: Amount = 0.0
    """The smallest rise that counts as progress, as a fraction of the fitness at the species' last progress. With
    0.01, a species that reached 100 must reach 101. With 0, any rise counts.
    """
    young_age: Count = 10
    """A species is young until it has bred for this many generations. See `young_factor`."""
    young_factor: Positive = 1.0
    """A young species' share of the children is multiplied by this. A value above 1 gives new species more time to
    improve.
    """
    old_age: Count = 30
    """A species is old once it has bred for more than this many generations. See `old_factor`."""
    old_factor: Positive = 1.0
    """An old species' share of the children is multiplied by this. A value below 1 makes way for newer species."""


class SelectionSettings(Section):
    """Which genomes become parents, how they are crossed, and how many children each species gets."""

    objective: Objective = "fitness"
    """What the search rewards. `fitness`: a high fitness. `novelty`: behaving unlike all genomes so far, which gets
    past dead ends that fitness leads into. `map-elites`: being the fittest with some kind of behaviour, which gives a
    map of good genomes. The section `diversity` says what a behaviour is. The champion is always chosen by fitness.
    """
    survival: Annotated[float, Field(gt=0, le=1)] = 0.2
    """The fraction of each species that may become parents, counted from its fittest member down. With 0.2, the best
    6 of a species of 30 may breed.
    """
    survival_rounding: Literal["up", "nearest"] = "up"
    """How `survival` × the size of the species is rounded to a whole number of genomes. For 2.2, `up` gives 3 and
    `nearest` gives 2. At least one genome always breeds.
    """
    tournament: Annotated[int, Field(ge=1, le=1000)] = 1
    """To choose a parent, this many of the members that may breed are drawn at random, and the fittest is taken.
    With 1, all of them are equally likely. Larger values favour the fittest.
    """
    elite_size: PositiveCount = 5
    """In a species with at least this many members, the first child is an unchanged copy of the fittest member."""
    keep_best: bool = True
    """If true, the fittest genome of the whole population is always copied unchanged into the next generation, and
    its species is never removed for stagnation.
    """
    prefer_smaller: bool = True
    """If true, and two genomes are equally fit, the one with fewer enabled links ranks higher."""
    prefer_newer: bool = False
    """Decides between equally fit genomes that `prefer_smaller` does not separate. If true, the one that was bred
    later ranks higher, so a child can replace an equally fit parent. If false, the earlier one does.
    """
    crossover: Rate = 0.75
    """The probability that a child has several parents instead of one. It takes its nodes and links from the fittest
    of them, and its weights and biases from all.
    """
    interspecies: Rate = 0.001
    """In a crossover, the probability that each parent after the first comes from a species chosen at random,
    instead of from the child's own.
    """
    parents: Annotated[int, Field(ge=2, le=1000)] = 2
    """The number of parents in a crossover. With `inherit: average`, many parents help when fitness is noisy,
    because the luck of each one averages out.
    """
    inherit: Literal["either", "average", "whole"] = "either"
    """How a child gets a weight or bias that its parents have in common. `either`: from one of them at random.
    `average`: as their mean. `whole`: as `either`, but a link is also enabled or disabled as it is in that parent.
    """
    offspring: Literal["relative", "raw", "potential"] = "relative"
    """How the children are shared among the species. Each gets a number in proportion to its score. `relative`: the
    score is its mean fitness minus the lowest fitness in the population. `raw`: it is the mean fitness itself (or as
    `relative`, if any fitness is negative). `potential`: it is the raw score × (1 - its stagnant generations / the
    most that any species has).
    """


class DiversitySettings(Section):
    """How behaviours are described and compared, when `selection.objective` is `novelty` or `map-elites`."""

    behaviour: Annotated[tuple[str, ...], Field(max_length=100), BeforeValidator(_as_list)] = ()
    """The names of the numbers that describe what a genome does. For robots, each is a field of `Results.own` such as
    `x`, `y`, `speed` or `area`, a reward, or a behaviour plug-in, and is averaged over the trials. `links` and `hidden`
    count a network's own links and hidden nodes, for any problem. If the list is empty, a robot's behaviour is its
    last position, `[x, y]`, and in the library it is all that your function returns.
    """
    neighbours: Annotated[int, Field(ge=1, le=1000)] = 15
    """A genome's novelty is the mean distance from its behaviour to this many of the nearest, among those of its own
    generation and of the archive.
    """
    fitness_weight: Rate = 0.0
    """How much fitness is blended into novelty. With 0.25, a genome's score is 0.75 × its rank by novelty + 0.25 ×
    its rank by fitness.
    """
    cells: Annotated[int, Field(ge=2, le=1000)] | None = None
    """How many cells the map of elites has along each axis, at most. `links` and `hidden` have one for each whole
    number instead. With null, it is 32 for one or two axes, 10 for three, and fewer for more.
    """
    ranges: Annotated[dict[str, tuple[float, float]], Field(max_length=100)] = Field(default_factory=dict)
    """The lowest and the highest value of some of the numbers, as in `{speed: [0, 1]}`. Without one, `x` and `y` span
    the arena, `links` and `hidden` go from 0 to 2 × inputs × outputs or at least to 24, and any other range grows to
    hold all that has been seen. For novelty, each number is divided by its range, and `x` and `y` by the larger of
    theirs.
    """

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        if len(set(self.behaviour)) < len(self.behaviour):
            raise ValueError("behaviour: a name is listed twice")
        for name, (low, high) in self.ranges.items():
            if not -1e100 < low < high - 1e-100 < 1e100:
                raise ValueError(f"ranges.{name}: give the lowest value and then a higher one")
            if self.behaviour and name.partition(" ")[0] not in self.behaviour:
                raise ValueError(f"ranges.{name}: diversity.behaviour has only {', '.join(self.behaviour)}")
        return self

    @property
    def measured_names(self) -> tuple[str, ...]:
        """Those of `behaviour` that the problem must give."""
        return tuple(name for name in self.behaviour if name not in SIZES)


class FreezeSettings(Section):
    """Tuning the weights of the best genomes by gradient descent during a run, while their nodes and links stay
    fixed. It needs a problem with known right answers, such as XOR or `neat.Examples`.
    """

    plateau: Count | None = None
    """Tune the weights whenever the best fitness has not risen by more than 1% for this many generations, and then
    go on evolving. With 0 they are tuned in every generation, and with null a plateau never starts any tuning.
    """
    generation: PositiveCount | None = None
    """From this generation on, no node or link is added or deleted, and weights are tuned in every generation. With
    null, the structure never freezes.
    """
    genomes: PositiveCount = 1
    """How many genomes are tuned each time. They are the fittest members of this many species, starting with the
    best species.
    """
    steps: PositiveCount = 30
    """The largest number of gradient steps that each of those genomes takes in one generation."""


class Settings(Section):
    """All the settings of NEAT and pruning. They cannot be changed once made, and an unknown name raises an error.

    Give each section as a dict of the values that should differ from the defaults:

    ```python
    from neatarena import neat

    settings = neat.Settings(population=50, mutation={"add_node": 0.1}, pruning={"strategy": "adaptive"})
    print(settings.mutation.add_node, settings.mutation.add_link)  # 0.1 0.05
    ```
    """

    algorithm: Algorithm | None = None
    """Which search runs. `auto` needs no tuning: it measures the inputs and the noise, sets its own step sizes, and
    keeps a node or a link only if that makes the network fitter. `classic` is NEAT with fixed rates of mutation. It
    alone uses the sections `mutation`, `species`, `selection` and `freeze`, and the keys `choose`, `delete` and
    `scale_rates` of `pruning`. With null, the search is `classic` if you give any of those, and otherwise `auto`. Both
    have `selection.objective`.
    """
    population: PopulationSize = 150
    """The number of genomes in each generation."""
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    mutation: MutationSettings = Field(default_factory=MutationSettings)
    species: SpeciesSettings = Field(default_factory=SpeciesSettings)
    selection: SelectionSettings = Field(default_factory=SelectionSettings)
    pruning: PruningSettings = Field(default_factory=PruningSettings)
    freeze: FreezeSettings = Field(default_factory=FreezeSettings)
    diversity: DiversitySettings = Field(default_factory=DiversitySettings)

    @model_validator(mode="after")
    def _choose_algorithm(self) -> Self:
        # The model is frozen, so what is worked out here goes straight into its values.
        values, sections = vars(self), (*CLASSIC_SECTIONS, "pruning")
        if self.algorithm is None:
            given = {name: dict.fromkeys(values[name].model_fields_set) for name in sections}
            values["algorithm"] = "classic" if classic_keys(given) else "auto"
        if self.algorithm == "auto":
            if keys := classic_keys({name: values[name].model_dump(exclude_defaults=True) for name in sections}):
                raise ValueError(f"{keys[0]}: only the classic algorithm has this setting, but `algorithm` is auto")
            values["pruning"] = _with_defaults(self.pruning, {"strategy": "adaptive"})
            network = _with_defaults(self.network, self._network_defaults())
            hidden = ("tanh", "identity") if network.recurrent else ("tanh", "relu")
            values["network"] = _with_defaults(network, {"hidden_activations": hidden})
        return self

    @model_validator(mode="after")
    def _suits_the_objective(self) -> Self:
        objective = self.selection.objective
        if objective != "fitness" and (self.freeze.plateau, self.freeze.generation) != (None, None):
            raise ValueError(f"freeze: it tunes weights for fitness alone, so it cannot be used with {objective}")
        if objective == "map-elites" and self.pruning.choose == "saliency":
            raise ValueError("pruning.choose: a map of elites keeps no activity for saliency; use magnitude or random")
        return self

    def _network_defaults(self) -> dict[str, Any]:
        """What suits the problem, for the `auto` algorithm."""
        return {}

    def for_algorithm(self, algorithm: Algorithm) -> "Settings":
        """Return the settings that were given for these, with the defaults of another `algorithm`."""
        return Settings.model_validate(self.model_dump(exclude_unset=True) | {"algorithm": algorithm})


def classic_keys(settings: Mapping[str, Any]) -> list[str]:
    """The dotted keys, in a dict of sections, that only the classic algorithm has."""
    sections = {name: section for name, section in settings.items() if isinstance(section, Mapping)}
    keys = [f"{name}.{key}" for name in CLASSIC_SECTIONS for key in sections.get(name, ())]
    keys = [key for key in keys if key != "selection.objective"]
    return keys + [f"pruning.{key}" for key in CLASSIC_PRUNING_KEYS if key in sections.get("pruning", ())]


def without_classic_keys(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A dict of sections, with only what the auto algorithm has."""
    kept = {name: section for name, section in settings.items() if name not in CLASSIC_SECTIONS}
    if "objective" in (selection := settings.get("selection") or {}):
        kept["selection"] = {"objective": selection["objective"]}
    if "pruning" in kept:
        kept["pruning"] = {key: value for key, value in kept["pruning"].items() if key not in CLASSIC_PRUNING_KEYS}
    return kept


def _with_defaults(section: Part, defaults: dict[str, Any]) -> Part:
    """They fill in for keys that were not given, and still count as not given."""
    values = defaults | {name: getattr(section, name) for name in section.model_fields_set}
    return section.model_construct(section.model_fields_set, **dict(section) | values)
