"""Arguments and options that several commands share."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from ..lab.errors import InputError

TaskName = Annotated[
    str, Argument(metavar="TASK", help="The name of a preset (see `neatarena list`), or a YAML config file.")
]
ChampionName = Annotated[
    str,
    Argument(
        metavar="CHAMPION",
        help="A champion file, a bundled champion's name, or a run's folder. RUN@20 means generation 20 of a run.",
    ),
]
Overrides = Annotated[
    list[str] | None,
    Argument(metavar="[KEY=VALUE]...", help="Settings to change, as in fitness.trials=10."),
]
Opponent = Annotated[
    str | None,
    Option(
        "--vs",
        metavar="OPPONENT",
        help="The opponent: a champion, or a driver: braitenberg, forager, hunter or a plug-in.",
    ),
]
OtherTask = Annotated[
    str | None,
    Option("--task", metavar="TASK", help="Play this preset or config file instead of the champion's own task."),
]
Seed = Annotated[
    int | None,
    Option(
        min=0, max=2**63 - 1, metavar="N", help="The seed of the random numbers. The same seed gives the same results."
    ),
]
Workers = Annotated[
    int | None, Option(min=1, max=256, metavar="N", help="How many processor cores to use. The default is all of them.")
]
Generations = Annotated[int | None, Option(min=1, metavar="N", help="Stop after this many generations.")]
RunFolder = Annotated[
    Path | None, Option(metavar="DIR", help="A new folder for the run. The default is a numbered one in runs/.")
]
Json = Annotated[bool, Option("--json", help="Print the results as one JSON object, for programs to read.")]
Force = Annotated[bool, Option("--force", help="Overwrite the file if it exists.")]


class Command(TyperCommand):
    """A command that explains the mistake when a setting is given as an option, as in `--population 20`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = {name for each in self.get_params(ctx) for name in (*each.opts, *each.secondary_opts)}
        for word, following in pairwise([*args, "VALUE"] if "overrides" in known else ()):
            name, _, value = word.partition("=")
            if name.startswith("--") and name not in known:
                from ..lab.config.messages import keys_ending_in
                from ..lab.config.model import Config

                if keys := keys_ending_in(Config, name.removeprefix("--")):
                    forms = " or ".join(f"{key}={value or following}" for key in keys)
                    raise InputError(f"there is no option {name}; give the setting as {forms}")
        return super().parse_args(ctx, args)
