"""Turning a network's outputs into an action of a Gymnasium space."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from ....neat import Genome
from ....neat.genetics.activations import Activation

Chooser = Callable[[list[float]], Any]

_RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0), "steep_tanh": (-1.0, 1.0)}


class Actions(ABC):
    names: tuple[str, ...]
    """Of the network's outputs."""
    best_activation: Activation = "tanh"

    @abstractmethod
    def chooser(self, genome: Genome) -> Chooser:
        """The function from this genome's outputs to an action."""

    @abstractmethod
    def usage(self, genome: Genome) -> str:
        """The same in words, for someone who exports the network."""


class _OneChoice(Actions):
    def __init__(self, space: "spaces.Discrete[Any]") -> None:
        self._first = int(space.start)
        self.names = tuple(f"action {self._first + index}" for index in range(space.n))

    def chooser(self, genome: Genome) -> Chooser:
        return lambda outputs: self._first + outputs.index(max(outputs))

    def usage(self, genome: Genome) -> str:
        return "Take the action whose output is the largest, or the first of those in a tie."


class _ManyChoices(Actions):
    def __init__(self, space: Space[Any], counts: Any, firsts: Any) -> None:
        self._space, self._firsts, self._ends = space, firsts.ravel(), np.cumsum(counts)
        self.names = tuple(
            f"action {part} = {first + index}"
            for part, (first, count) in enumerate(zip(self._firsts, counts.ravel(), strict=True))
            for index in range(count)
        )

    def chooser(self, genome: Genome) -> Chooser:
        def choose(outputs: list[float]) -> Any:
            chosen = self._firsts + [part.argmax() for part in np.split(np.array(outputs), self._ends[:-1])]
            return chosen.astype(self._space.dtype).reshape(self._space.shape)

        return choose

    def usage(self, genome: Genome) -> str:
        return (
            "For each part of the action, take the value whose output is the largest, or the first of those in a tie."
        )


class _Numbers(Actions):
    """An output with two ends is stretched over a number's two limits. Any other is only cut off at the limits."""

    def __init__(self, space: spaces.Box) -> None:
        self._space = space
        self._low, self._high = space.low.ravel().astype(np.float64), space.high.ravel().astype(np.float64)
        self.names = tuple(f"action {index}" for index in range(len(self._low)))
        self.best_activation = "tanh" if space.is_bounded() else "identity"

    def _scales_and_shifts(self, genome: Genome) -> list[tuple[float, float]]:
        pairs = []
        for node, low, high in zip(genome.nodes, self._low.tolist(), self._high.tolist(), strict=False):
            if node.activation in _RANGES and np.isfinite(high - low):
                lowest, highest = _RANGES[node.activation]
                scale = (high - low) / (highest - lowest)
                pairs.append((scale, low - scale * lowest))
            else:
                pairs.append((1.0, 0.0))
        return pairs

    def chooser(self, genome: Genome) -> Chooser:
        scales, shifts = np.transpose(self._scales_and_shifts(genome))

        def choose(outputs: list[float]) -> Any:
            numbers = np.minimum(np.maximum(scales * outputs + shifts, self._low), self._high)
            return (
                (np.rint(numbers) if self._is_whole else numbers).astype(self._space.dtype).reshape(self._space.shape)
            )

        return choose

    @property
    def _is_whole(self) -> bool:
        return np.dtype(self._space.dtype).kind != "f"

    def usage(self, genome: Genome) -> str:
        rounded = ", and rounded" if self._is_whole else ""
        parts = zip(self._scales_and_shifts(genome), self._low, self._high, strict=True)
        return "\n".join(
            f"Action {index} is {scale:.9g} * outputs[{index}] + {shift:.9g}, "
            f"kept from {low:.9g} to {high:.9g}{rounded}."
            for index, ((scale, shift), low, high) in enumerate(parts)
        )


def actions_for(space: Space[Any]) -> Actions:
    match space:
        case spaces.Discrete():
            return _OneChoice(space)
        case spaces.Box():
            return _Numbers(space)
        case spaces.MultiDiscrete():
            return _ManyChoices(space, space.nvec, space.start)
        case spaces.MultiBinary():
            return _ManyChoices(space, np.full(space.shape, 2), np.zeros(space.shape, int))
    raise ValueError(
        f"env: its actions are a {type(space).__name__}, but a network can only choose those of a Box, a Discrete, "
        "a MultiDiscrete or a MultiBinary"
    )
