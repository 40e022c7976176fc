"""Errors that are the user's to fix, and how names that are nearly right get corrected."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message is short, names the cause, and is all that the command line shows."""


def from_a_newer_release(path: object, version: int) -> InputError:
    return InputError(f"{path} has format version {version}, from a newer neatarena; upgrade to open it")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The nearest known name as a question, or else all of them."""
    known = list(known)
    near = difflib.get_close_matches(name[:100], known, n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}"
