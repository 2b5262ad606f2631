"""An environment of one world."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .._native import World
from .episodes import FRAMES_PER_SECOND, RENDER_MODES, Episodes, Kind, Picture

Observation = NDArray[np.float32]


class Single(gymnasium.Env[Observation, Any]):
    """A copy or a pickle of it goes on with the same bits, so a planner can branch from any step."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_PER_SECOND}  # noqa: RUF012

    def __init__(self, kind: Kind, render_mode: str | None) -> None:
        self.observation_space, self.action_space = kind.spaces()
        self.render_mode = render_mode
        self._episodes = Episodes(kind, 1, 1, render_mode)
        self._has_started = False

    @property
    def world(self) -> World:
        """Its world. The first body is the ground, and the second the hull."""
        return self._episodes.batch[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode on a new level."""
        super().reset(seed=seed)
        self._has_started = True
        return self._episodes.advance(None, [0], [self.np_random]).observations[0], {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action. `gymnasium.make` adds the limit on an episode's length."""
        self._require_start()
        observations, rewards, ended = self._episodes.advance([action])
        return observations[0], float(rewards[0]), bool(ended[0]), False, {}

    def render(self) -> Picture | None:
        """A picture of 600 by 400 pixels, if it has a render mode."""
        self._require_start()
        return self._episodes.draw(0) if self.render_mode else None

    def _require_start(self) -> None:
        if not self._has_started:
            raise gymnasium.error.ResetNeeded("call reset first")
