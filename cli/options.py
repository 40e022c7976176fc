"""Arguments and options that several commands share."""

from itertools import pairwise
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from ..lab.errors import InputError

TaskName = Annotated[str, Argument(metavar="TASK", help="A preset's name or a YAML file.")]
ChampionName = Annotated[
    str,
    Argument(metavar="CHAMPION", help="A champion file, a run folder, RUN@GENERATION or a bundled champion's name."),
]
Overrides = Annotated[
    list[str] | None,
    Argument(metavar="[KEY=VALUE]...", help="Settings to change, as in mutation.add_node=0.1."),
]
Opponent = Annotated[
    str | None, Option("--vs", metavar="OPPONENT", help="A champion, or braitenberg, forager or hunter.")
]
OtherTask = Annotated[str | None, Option("--task", metavar="TASK", help="Play this task instead of its own.")]
Seed = Annotated[int | None, Option(min=0, max=2**63 - 1, metavar="N", help="Equal seeds give equal results.")]
Workers = Annotated[int | None, Option(min=1, max=256, metavar="N", help="Cores to use; by default, all.")]
Json = Annotated[bool, Option("--json", help="Print the figures as one JSON object.")]
Force = Annotated[bool, Option("--force", help="Overwrite the file if it exists.")]


class Command(TyperCommand):
    """Tells a user who gave a setting as an option, `--population 20`, how to write it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = {name for each in self.get_params(ctx) for name in (*each.opts, *each.secondary_opts)}
        for word, following in pairwise([*args, "VALUE"] if "overrides" in known else ()):
            name, _, value = word.partition("=")
            if name.startswith("--") and name not in known:
                from ..lab.config.messages import homes_of
                from ..lab.config.model import Config

                if keys := homes_of(Config, name.removeprefix("--")):
                    forms = " or ".join(f"{key}={value or following}" for key in keys)
                    raise InputError(f"there is no option {name}; give the setting as {forms}")
        return super().parse_args(ctx, args)
