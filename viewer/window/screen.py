"""What every screen gives the window, and what it can ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import ClassVar, Protocol

from pygame import FRect

from ...lab import Champion, Config
from ..graphics.canvas import Canvas
from ..model.bout_spec import BoutSpec
from ..model.editing.arena_edits import Edits
from ..model.editing.task_draft import TaskDraft
from ..model.race import Contenders
from ..widgets.action import Action

HEADER = 52


class Navigator(Protocol):
    """The ways from one screen to another."""

    pinned: BoutSpec | None
    """The champion that Compare keeps on the right, also while the user chooses another in the gallery."""

    def open_any(self, source: str | Path) -> None: ...

    def open_task(self, task: str) -> None: ...

    def evolve_config(self, title: str, config: Config, start_from: Champion | None = None) -> None: ...

    def race(self, title: str, contenders: Contenders) -> None: ...

    def edit(
        self, title: str, make: Callable[[], TaskDraft], edits: Edits | None = None, brain: Champion | None = None
    ) -> None: ...

    def wire_from_scratch(self) -> None: ...


class Screen(ABC):
    mouse: ClassVar[Mapping[str, str]] = {"Drop": "Open a file or a run's folder"}
    """What the mouse does, for the help."""

    @abstractmethod
    def actions(self) -> dict[str, list[Action]]:
        """Everything that has a key, in the groups that the help lists."""

    @abstractmethod
    def update(self, seconds: float, held: Collection[str]) -> None:
        """Let time pass. `held` names the keys that are down."""

    @abstractmethod
    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> FRect:
        """Draw the screen with its part of the header. Returns the room in which a notice hides nothing important."""

    @abstractmethod
    def close(self) -> None:
        """Save whatever the user would otherwise lose."""

    @property
    def ready(self) -> bool:
        """Whether there is anything to draw yet."""
        return True

    def takes_key(self, key: str) -> bool:
        """Whether it watches this key being held, so that the key's usual action must not run."""
        return False

    def takes_file(self, path: Path) -> bool:
        """Use a file that was dropped on the window, or return False to have it opened."""
        return False
