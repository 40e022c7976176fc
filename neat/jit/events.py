"""Noticing that compiled code is missing, and that there will be a wait."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from numba.core import event


class _Listener(event.Listener):
    def __init__(self, call: Callable[[], object]) -> None:
        self._call = call

    def on_start(self, event: Any) -> None:
        self._call()

    def on_end(self, event: Any) -> None:
        pass


def before_compiling(call: Callable[[], object]) -> AbstractContextManager[Any]:
    """Within this block, `call` runs before each function that numba compiles, on the thread that needs it."""
    return event.install_listener("numba:compile", _Listener(call))
