"""Errors that are the user's to fix, and how names that are nearly right get corrected."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Raised for anything that the user can put right: a bad setting or argument, or a missing or damaged file.

    It is a `ValueError`. Its message is one line that names the cause, and for a config also the file, the line and the
    key. The commands print that line alone.
    """


class UnknownName(InputError):
    """A name in a file is neither built in nor a loaded plug-in. The file itself may be sound."""


class NotFound(InputError):
    """A name that the user typed is neither built in nor a file."""


def from_a_newer_release(path: object, version: int) -> InputError:
    return InputError(f"{path} has format version {version}, from a newer neatarena; upgrade to open it")


def in_words(error: BaseException) -> str:
    """An error's message, without the number that the system's errors have."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The nearest known name as a question, or else all of them."""
    known = list(known)
    near = difflib.get_close_matches(name[:100], known, n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}"
