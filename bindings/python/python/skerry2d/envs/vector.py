"""An environment of many worlds."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._native import Batch
from ..errors import InvalidValueError
from .episodes import FRAMES_PER_SECOND, RENDER_MODES, Episodes, Floats, Kind, Outcome, Picture

Observations = NDArray[np.float32]
Flags = NDArray[np.bool_]


class Vector(VectorEnv[Observations, Any, NDArray[Any]]):
    """Each world has the bits of the single environment with its seed, on any number of `threads`."""

    def __init__(
        self,
        kind: Kind,
        num_envs: int,
        *,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
    ) -> None:
        self._mode = AutoresetMode(autoreset_mode)
        self._episodes = Episodes(kind, num_envs, threads, render_mode)
        self.metadata = {"autoreset_mode": self._mode, "render_modes": RENDER_MODES, "render_fps": FRAMES_PER_SECOND}
        self.num_envs = num_envs
        self.render_mode = render_mode
        # As for `gymnasium.make`, -1 is no limit.
        self.max_episode_steps = None if max_episode_steps == -1 else max_episode_steps
        self.single_observation_space, self.single_action_space = kind.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._generators: dict[int, np.random.Generator] = {}
        self._ages = np.zeros(num_envs, np.int64)
        self._is_over = np.zeros(num_envs, np.bool_)

    @property
    def batch(self) -> Batch:
        """Its worlds. In each, the first body is the ground, and the second the hull."""
        return self._episodes.batch

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Starts an episode in every world, or in those of `options["reset_mask"]`.

        `seed` is one for each world, or else the first world's, and the others count on from it.
        """
        seeds = self._seeds(seed)
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InvalidValueError(f"reset_mask must be {self.num_envs} booleans, but is {mask.shape} {mask.dtype}")
        starting = np.flatnonzero(mask).tolist()
        fresh = [index for index in starting if seeds[index] is not None or index not in self._generators]
        self._generators |= {index: np_random(seeds[index])[0] for index in fresh}
        return self._advance(None, starting).observations, {}

    def step(self, actions: ArrayLike) -> tuple[Observations, Floats, Flags, Flags, dict[str, Any]]:
        """Takes an action in each world. By default, one whose episode is over starts another instead."""
        self._require_start()
        starting = np.flatnonzero(self._is_over).tolist()
        if starting and self._mode is AutoresetMode.DISABLED:
            raise gymnasium.error.ResetNeeded(f"the episode of world {starting[0]} is over: reset it with reset_mask")
        observations, rewards, terminated = self._advance(actions, starting)
        truncated = self._ages >= (self.max_episode_steps or np.inf)
        self._is_over = is_over = terminated | truncated
        info: dict[str, Any] = {}
        if self._mode is AutoresetMode.SAME_STEP and is_over.any():
            over = np.flatnonzero(is_over).tolist()
            for index in over:
                info = self._add_info(info, {"final_obs": observations[index], "final_info": {}}, index)
            observations = self._advance(None, over).observations
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Picture, ...] | None:
        """A picture of each world, if it has a render mode."""
        self._require_start()
        return tuple(map(self._episodes.draw, range(self.num_envs))) if self.render_mode else None

    def _advance(self, actions: ArrayLike | None, starting: list[int]) -> Outcome:
        outcome = self._episodes.advance(actions, starting, [self._generators[index] for index in starting])
        self._ages += actions is not None
        self._ages[starting] = 0
        self._is_over[starting] = False
        return outcome

    def _seeds(self, seed: Any) -> list[int | None]:
        if isinstance(seed, Integral):
            return [int(seed) + index for index in range(self.num_envs)]
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs:
            raise InvalidValueError(f"seed must be one number or {self.num_envs}, but is {len(seeds)}")
        return [int(each) if isinstance(each, Integral) else each for each in seeds]

    def _require_start(self) -> None:
        if len(self._generators) < self.num_envs:
            raise gymnasium.error.ResetNeeded("reset every world first")
