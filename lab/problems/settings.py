"""The section `fitness` of a config, and the names that it can hold."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...agents import SCRIPTS
from ...neat import plugins
from ...neat.sections import Positive, Rate, Section

Trials = Annotated[int, Field(ge=1, le=10_000)]
Weight = Annotated[float, Field(ge=-1e9, le=1e9)]
Coordinate = Annotated[float, Field(ge=0, le=1e6)]

SIDE_PATTERN = "[a-z][a-z0-9_-]{0,19}"
"""The name of a side of a contest."""
TERMS = "terms"
"""The measure that is the weighted sum of `fitness.terms`."""
MEASURES_AS_TERMS = ("survival", "share", "wins")
plugins.register("fitness", TERMS, None, built_in=True)
for _name in MEASURES_AS_TERMS:
    plugins.register("reward", _name, None, built_in=True)


def driver_names() -> list[str]:
    """The scripted drivers, and those that plug-ins have added."""
    return [*SCRIPTS, *plugins.names("driver", built_in=False)]


def term_names() -> list[str]:
    """The built-in measures and the reward plug-ins, without those that only neatarena's own figures use."""
    hidden = [name for name in plugins.names("reward", built_in=True) if name.startswith("_")]
    return [name for name in plugins.names("reward") if name not in hidden]


def _known_driver(name: str) -> str:
    if name not in driver_names():
        raise plugins.missing("driver", name, driver_names())
    return name


DriverName = Annotated[
    str, AfterValidator(_known_driver), Field(json_schema_extra=lambda schema: schema.update(enum=[*driver_names()]))
]


class Fitness(Section):
    """How a genome is scored. A higher fitness is better."""

    measure: str = "survival"
    """What counts as fitness. Each kind of problem has its own measures, and uses its first one if this is left out.
    For robots, `survival` is (ticks lived × `rules.energy.per_tick` + energy left) ÷ (starting energy + the energy of
    all the lights). A robot that pays nothing to move, starts with 20 energy, and eats 4 of 10 lights worth 10 each
    scores 60 ÷ 120 = 0.5. `lights` is the number of lights eaten, and `share` is that number ÷ all the lights. `wins`,
    for contests only, is 1 for a win, `fitness.draw` for a draw and 0 for a loss. `success`, `avoidance`, `roaming`,
    `lap_progress`, `delivered`, and for contests `pursuit` and `evasion`, are each from 0 to 1, and the manual's page
    on robots defines them. For `gym`, `return` is the sum of an
    episode's rewards. For `poles`, `balance` is its only measure. For a table with n wanted outputs
    (XOR has 4), `squared_error` is n − Σ error², and `rmse` is 1 − √(Σ error² ÷ n). For robots, this can also
    be the name of a fitness function of your own, which you write as a plug-in. It becomes `terms` by itself when
    `fitness.terms` has any weight."""
    terms: Annotated[dict[str, Weight], Field(max_length=100), BeforeValidator(lambda terms: terms or {})] = Field(
        default_factory=dict
    )
    """For robots: a fitness of your own, as a weight for each thing that counts. With `{lights: 1, stalls: -3}`, a
    robot that eats 5 lights and stalls once scores 5 − 3 = 2. You can weigh `lights`, `stalls`, `collisions`, `ticks`,
    `energy`, `distance` (the path's length in metres), `speed` (its mean in metres a second), `area` (the floor
    covered in square metres), any other field of `Results.own`, the measures `survival`, `share` and `wins`, and any
    reward plug-in. With `fitness.goal` or a goal zone, there are also `goal_distance` (metres from it at the end),
    `goal_time` (seconds until it was reached, or else the longest that a bout can last) and `goal_reached` (0 or 1).
    Weights are added to those of the preset, and a weight of 0 takes a term away."""
    goal: tuple[Coordinate, Coordinate] | None = None
    """For robots: a point of the arena to drive to, as x and y in metres. It changes the fitness only through
    `fitness.terms` or a fitness plug-in, and a robot cannot sense it. Reaching it does not end the bout."""
    goal_radius: Positive = 0.3
    """A robot has reached `fitness.goal` once its centre has come within this many metres of it."""
    trials: Trials = 3
    """How many bouts each genome plays in each generation. Its fitness is the mean over them. In a contest, it plays
    this many against each opponent, and the two robots swap sides from one bout to the next. A problem with no chance
    in it, such as XOR, ignores this."""
    draw: Rate = 0.5
    """With the measure `wins`, the score for a drawn bout. A win scores 1 and a loss scores 0."""
    light_bonus: Rate = 0.0
    """With the measure `wins`, how much of the fitness is for eating instead of winning. The fitness is
    (1 − light_bonus) × the score for the result + light_bonus × the share of the lights eaten. At 0.2, a robot that
    wins and eats half of the lights scores 0.8 × 1 + 0.2 × 0.5 = 0.9."""
    target: float | None = None
    """The task counts as solved when the champion's mean fitness on its test trials is at least this. With null, there
    is no target, and a run goes on for all of its generations."""
    yardstick: DriverName = "forager"
    """In a contest, the driver that a champion plays to get the score stored in its file. It has no effect on which
    genomes breed. It can be a plug-in, which a run's report then compares the champion with, in a contest or alone.
    With `rules.on_contact: catch`, the default is `hunter`."""

    @model_validator(mode="after")
    def _terms_fit(self) -> Self:
        for name in self.weights:
            if name not in term_names():
                raise plugins.missing("reward", name, term_names(), key="terms")
        if self.weights and self.measure in plugins.names("fitness", built_in=False):
            raise ValueError(f"terms: fitness.measure is the plug-in {self.measure}, so give no terms as well")
        if self.weights:
            vars(self)["measure"] = TERMS  # the model is frozen
        elif self.measure == TERMS:
            raise ValueError("terms: give at least one a weight other than 0, or choose another fitness.measure")
        return self

    @property
    def weights(self) -> dict[str, float]:
        """The terms that count, in alphabetical order."""
        return {name: weight for name, weight in sorted(self.terms.items()) if weight}

    @property
    def formula(self) -> str:
        """The measure's name, or the sum of the terms, as in "lights − 3 × stalls"."""
        parts = [
            f"{'+' if weight > 0 else '−'} {'' if abs(weight) == 1 else f'{abs(weight):g} × '}{name}"
            for name, weight in self.weights.items()
        ]
        return " ".join(parts).removeprefix("+ ") or self.measure.replace("_", " ")
