"""Letting Ctrl-C wait until a population is in a state that can be saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class CtrlC:
    """Between `hold` and `release`, one Ctrl-C waits. Any other raises KeyboardInterrupt at once, as usual."""

    def __init__(self) -> None:
        self._holding = self._waiting = False

    @contextmanager
    def handled(self) -> Iterator[None]:
        """A program that handles Ctrl-C itself keeps its own handler."""
        in_main_thread = threading.current_thread() is threading.main_thread()
        if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, self._on_signal)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _on_signal(self, *_: object) -> None:
        if self._waiting or not self._holding:
            raise KeyboardInterrupt
        self._waiting = True

    def hold(self) -> None:
        self._holding = True

    def release(self) -> None:
        self._holding = False
        if self._waiting:
            raise KeyboardInterrupt
