"""What a plug-in remembers about each robot from one tick to the next."""

import copy

import numpy as np
from numpy.typing import ArrayLike

from ...neat.jit.compile import Array

Key = str | tuple[str, int]


class Memory:
    """Numbers that a plug-in keeps for each robot. A sensor, reward or driver gets one if it has a parameter `memory`.

    `memory["name"]` is an array of floats in the shape (robots,), and `memory["name", 3]` has the shape (robots, 3).
    Choose any names. A robot's numbers are all 0 at the start of its bout. Change an array in place, or assign to it.

    The robots in a call change as bouts end and begin, so a global variable cannot do this job.

    ```python
    import numpy as np

    from neatarena import lab


    @lab.sensor
    def ticks_by_a_wall(robots, memory):
        memory["count"] = np.where(robots["clearance"] < 0.1, memory["count"] + 1, 0)
        return memory["count"]
    ```
    """

    def __init__(self, store: "MemoryStore") -> None:
        self._store = store

    def __getitem__(self, key: Key) -> Array:
        return self._store.of_selected(key)

    def __setitem__(self, key: Key, values: ArrayLike) -> None:
        # A new array, since the plug-in may still be using the old values.
        new = np.empty_like(self[key])
        if np.ndim(values) > new.ndim:
            raise ValueError(f'memory[{key!r}] has the shape {new.shape}; for 3 numbers a robot, use memory["name", 3]')
        new[:] = values
        self._store.in_use[key] = new


class MemoryStore:
    """One plug-in's memory of the robots in all worlds. It hands out the rows of the selected robots."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._selected = capacity, np.zeros(0, np.int64)
        self._of_all: dict[Key, Array] = {}
        self.in_use: dict[Key, Array] = {}
        """The selected robots' rows, which the plug-in may have changed."""

    def of_selected(self, key: Key) -> Array:
        if key not in self.in_use:
            if key not in self._of_all:
                self._of_all[key] = np.zeros((self._capacity, *(key[1:] if isinstance(key, tuple) else ())))
            self.in_use[key] = self._of_all[key][self._selected]
        return self.in_use[key]

    def select(self, robots: Array, new_robots: Array) -> None:
        """Hand out the rows of `robots` from now on, and set the rows of `new_robots` to 0."""
        self._write_back()
        self._selected = robots
        for values in self._of_all.values():
            values[new_robots] = 0

    def contents(self) -> dict[Key, Array]:
        self._write_back()
        return copy.deepcopy(self._of_all)

    def restore(self, contents: dict[Key, Array]) -> None:
        self._of_all, self.in_use = copy.deepcopy(contents), {}

    def _write_back(self) -> None:
        while self.in_use:
            key, values = self.in_use.popitem()
            self._of_all[key][self._selected] = values
