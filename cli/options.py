"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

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
