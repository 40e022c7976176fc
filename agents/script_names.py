"""The names of the scripted drivers. This module imports nothing slow, so that a command can list them at once."""

from typing import Literal, get_args

Script = Literal["braitenberg", "forager", "hunter"]
SCRIPTS: tuple[Script, ...] = get_args(Script)

SCRIPT_SUMMARIES: dict[Script, str] = {
    "braitenberg": "Crossed light sensors; turns away from walls",
    "forager": "Heads for the nearest light, knowing where it is",
    "hunter": "Forages until it has more energy, then chases",
}
