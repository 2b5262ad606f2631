"""What the single and the vector environments share: one episode in each world of a batch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import Batch, Task, World
from ..errors import InvalidValueError

FRAMES_PER_SECOND = 50
RENDER_MODES = ["rgb_array"]

Floats = NDArray[np.float64]
Picture = NDArray[np.uint8]


class Kind(ABC):
    """One of the two tasks, with its options."""

    @abstractmethod
    def task(self) -> Task:
        """Its rules."""

    @abstractmethod
    def spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        """One world's observations and actions."""

    @abstractmethod
    def controls(self, actions: NDArray[Any]) -> Floats:
        """What the rules take for these actions, which have the shape of its space and one more axis."""

    @abstractmethod
    def draw(self, world: World, controls: Floats) -> Picture:
        """A picture of a world, and of its last controls."""


class Outcome(NamedTuple):
    """What a step gives, with a row for each world."""

    observations: NDArray[np.float32]
    rewards: Floats
    ended: NDArray[np.bool_]


class Episodes:
    """The worlds of a task. A copy or a pickle goes on with the same bits."""

    def __init__(self, kind: Kind, count: int, threads: int | None, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise InvalidValueError(f"render_mode must be None or 'rgb_array', but is {render_mode!r}")
        self.kind = kind
        self.task = kind.task()
        self.batch = Batch(self.task.world(), count, threads=threads)
        action_space = kind.spaces()[1]
        self.action_shape = (count, *(action_space.shape or ()))
        self.controls = np.zeros_like(kind.controls(np.zeros(self.action_shape, action_space.dtype)))
        self.memories = np.zeros((count, self.task.words[0]), np.uint64)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "task"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, task=state["kind"].task())

    def advance(
        self, actions: ArrayLike | None, starting: Sequence[int] = (), generators: Sequence[np.random.Generator] = ()
    ) -> Outcome:
        """Starts an episode in some worlds, each with its generator. The rest take their actions, if given."""
        controls = None if actions is None else self._checked(actions)
        draws = np.empty((len(starting), self.task.words[1]), np.uint64)
        for row, generator in zip(draws, generators, strict=True):
            row[:] = generator.bit_generator.random_raw(len(row))
        outcome = Outcome(*self.task.advance(self.batch, self.memories, controls, starting, draws))
        if controls is not None:
            self.controls = controls
        if starting:
            self.controls[starting] = 0.0
        return outcome

    def draw(self, index: int) -> Picture:
        """A picture of one world."""
        return self.kind.draw(self.batch[index], self.controls[index])

    def _checked(self, actions: ArrayLike) -> Floats:
        array = np.asarray(actions)
        if array.shape != self.action_shape:
            wanted = f"{self.action_shape[1:]} for each of {self.action_shape[0]} worlds"
            raise InvalidValueError(f"actions must have shape {wanted}, but have shape {array.shape}")
        if array.dtype.kind not in "fiu":
            raise TypeError(f"actions must hold real numbers, but hold {array.dtype}")
        if np.isnan(array).any():
            raise InvalidValueError("an action is NaN")
        return self.kind.controls(array)
