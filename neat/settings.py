"""The settings of the algorithm; those of pruning are in `schedules.py`. Descriptions become comments in a config."""

from typing import Annotated, Literal

from pydantic import Field

from .genetics.activations import Activation
from .pruning.schedules import PruningSettings
from .sections import Amount, Count, Positive, PositiveCount, Rate, Section

PopulationSize = Annotated[int, Field(ge=2, le=1_000_000)]


class NetworkSettings(Section):
    recurrent: bool = False
    """Allow loops. Every neuron then reads the values of the step before."""
    hidden_activations: Annotated[tuple[Activation, ...], Field(min_length=1)] = ("sigmoid",)
    """A new hidden node gets one of these."""
    output_activation: Activation = "sigmoid"
    """The activation of every output."""


class MutationSettings(Section):
    add_node: Rate = 0.03
    """Chance that a growing child gains a node, and that a pruning one loses one."""
    add_link: Rate = 0.05
    """Chance that a growing child gains a link, and that a pruning one loses one."""
    new_node: Literal["split", "beside"] = "split"
    """A new node splits a link, or sits beside a neuron: it reads what that one reads, and feeds it."""
    split_disabled: bool = False
    """A new node may also be put on a disabled link."""
    node_ids: Literal["by_link", "by_count"] = "by_link"
    """New nodes of two genomes are the same gene if they sit on the same link, or if both are, say, the third."""
    new_link: Literal["any", "missing"] = "any"
    """any: a new link may revive a disabled one. missing: it never does, and leaves an output only if recurrent."""
    enable_link: Rate = 0.0
    """Chance that each disabled link is enabled again when a child's weights change."""
    exclusive: bool = False
    """A child gets a node, or a link, or weight changes, never two of them."""
    weights: Rate = 0.8
    """Chance that a child's weights and biases change at all."""
    weight_rate: Rate = 1.0
    """Chance that each of its weights then changes."""
    weight_sigma: Amount = 0.5
    """Standard deviation of a change in a weight."""
    relative_sigma: Amount = 0.0
    """That deviation grows by this share of the weight's size."""
    bias_rate: Rate = 1.0
    """Chance that each of its biases then changes."""
    bias_sigma: Amount = 0.5
    """Standard deviation of a change in a bias."""
    slope_rate: Rate = 0.0
    """Chance that each neuron then gets steeper or flatter: one factor scales its bias and its incoming weights."""
    slope_sigma: Amount = 0.1
    """Standard deviation of that factor, whose mean is 1."""
    sigma_spread: Annotated[float, Field(ge=1, le=1000)] = 1.0
    """Each child scales the deviations of weights and biases by a factor between 1/this and this."""
    difference: Amount = 0.0
    """Weights also move by this multiple of the difference between two breeding members of the species."""
    replace: Rate = 0.1
    """Chance that a changing weight is drawn anew instead."""
    initial_sigma: Amount = 1.0
    """Standard deviation of a new weight."""
    link_sigma: Positive | None = None
    """The same for a link that is added, or that leaves a node beside; null for initial_sigma."""
    limit: Positive = 30.0
    """Weights and biases stay within plus and minus this. An ancestor's are clipped to it."""
    before_crossover: bool = False
    """Mutate both parents and then cross them, instead of mutating their child."""


class SpeciesSettings(Section):
    excess: Amount = 1.0
    """Distance for each excess gene (c1)."""
    disjoint: Amount = 1.0
    """Distance for each disjoint gene (c2)."""
    weight: Amount = 0.4
    """Distance for each unit of mean weight difference (c3)."""
    normalise: bool = False
    """Divide the excess and disjoint counts by the larger genome's gene count."""
    threshold: Positive = 3.0
    """Genomes nearer than this are one species."""
    target: PositiveCount | None = 10
    """The threshold steers towards this many species, and there are at most 4 times as many; null keeps it fixed."""
    grouping: Literal["representative", "linked"] = "representative"
    """Compare a genome with one member of each species, or link all pairs under the threshold."""
    representative: Literal["best", "random"] = "best"
    """A species is represented by its last best genome, or by a random member, drawn again whenever one joins."""
    stagnation: PositiveCount = 15
    """A species is removed after this many generations without progress."""
    best_stagnation: PositiveCount | None = None
    """The species that holds the best genome is spared until this many, except under stagprune."""
    progress: Literal["best", "mean"] = "best"
    """The fitness by which a species' progress is judged."""
    min_gain: Amount = 0.0
    """Progress is a gain of at least this share of the species' record."""
    young_age: Count = 10
    """A species is young while it has bred fewer than this many times."""
    young_factor: Positive = 1.0
    """A young species' share of the children is multiplied by this."""
    old_age: Count = 30
    """A species is old once it has bred more than this many times."""
    old_factor: Positive = 1.0
    """An old species' share of the children is multiplied by this."""


class SelectionSettings(Section):
    survival: Annotated[float, Field(gt=0, le=1)] = 0.2
    """The share of each species, its best, that breeds."""
    survival_rounding: Literal["up", "nearest"] = "up"
    """How that share is rounded to whole genomes. At least one always breeds."""
    tournament: Annotated[int, Field(ge=1, le=1000)] = 1
    """Each parent is the fittest of this many breeding members, drawn at random."""
    elite_size: PositiveCount = 5
    """A species of at least this size keeps its best genome unchanged."""
    keep_best: bool = True
    """Never lose the population's best genome, nor remove its species."""
    prefer_smaller: bool = True
    """Of two equally fit genomes, rank the one with fewer links first."""
    prefer_newer: bool = False
    """Of two genomes that still tie, rank the later one first, so that a child can replace an equally fit parent."""
    crossover: Rate = 0.75
    """Chance that a child is crossed from several parents."""
    interspecies: Rate = 0.001
    """Chance that the second parent is of any species."""
    parents: Annotated[int, Field(ge=2, le=1000)] = 2
    """How many parents a crossed child has. The average of many cancels the luck in their fitness."""
    inherit: Literal["either", "average", "whole"] = "either"
    """A common gene takes any one parent's weight, or their average. whole: also whether that parent has it enabled."""
    offspring: Literal["relative", "raw", "potential"] = "relative"
    """Species breed by mean fitness above the worst genome, by raw mean fitness, or by potential."""


class FreezeSettings(Section):
    plateau: Count | None = None
    """Pause for a gradient descent whenever the best fitness has not gained 1% in this many generations."""
    generation: PositiveCount | None = None
    """Freeze the structure for good from this generation on, and descend in every one."""
    genomes: PositiveCount = 1
    """The best genomes of this many species descend, if the problem has a gradient."""
    steps: PositiveCount = 30
    """The most gradient steps for each of them in a generation."""


class Settings(Section):
    population: PopulationSize = 150
    """Genomes in each generation."""
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    mutation: MutationSettings = Field(default_factory=MutationSettings)
    species: SpeciesSettings = Field(default_factory=SpeciesSettings)
    selection: SelectionSettings = Field(default_factory=SelectionSettings)
    pruning: PruningSettings = Field(default_factory=PruningSettings)
    freeze: FreezeSettings = Field(default_factory=FreezeSettings)
