"""BipedalWalker: walk to the end of a course without falling."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from .._native import Task, World
from ..vectors import Vec2
from .canvas import Canvas
from .episodes import Floats, Kind, Picture
from .single import Single
from .vector import Vector

_CLOUD = [Vec2(x, y) for x, y in [(-5, 0), (-3, 1.3), (1, 1.8), (5, 0.4), (2, -1), (-2, -0.9)]]
_CLOUD_SPACING = 14
_LEG_COLORS = [((178, 101, 152), (127, 76, 101)), ((128, 51, 102), (77, 26, 51))]


@dataclass(frozen=True)
class _Walker(Kind):
    hardcore: bool

    def task(self) -> Task:
        return Task.walker(bool(self.hardcore))

    def spaces(self) -> tuple[spaces.Box, Space[Any]]:
        leg = [math.pi, 5, math.pi, 5, 5]
        high = np.array([math.pi, 5, 5, 5, *leg, *leg, *[1] * 10], np.float32)
        low = -high
        low[[8, 13]] = 0
        return spaces.Box(low, high), spaces.Box(-1, 1, (4,))

    def controls(self, actions: NDArray[Any]) -> Floats:
        return np.array(actions, np.float64, order="C")

    def draw(self, world: World, controls: Floats) -> Picture:
        ground, hull, *limbs = world.bodies
        canvas = Canvas((215, 215, 255), left=hull.position.x - 4)
        # The clouds go by at half the ground's speed.
        for place in range(-1, 6):
            middle = Vec2(place * _CLOUD_SPACING + canvas.left / 2, 10.5 + place % 2)
            canvas.polygon([middle + corner for corner in _CLOUD], (255, 255, 255))
        canvas.ground(ground, (102, 153, 76), (76, 230, 76))
        canvas.body(ground, (255, 255, 255), (153, 153, 153))
        for index, limb in enumerate(limbs):
            canvas.body(limb, *_LEG_COLORS[index // 2 % 2])
        canvas.body(hull, (127, 51, 229), (76, 76, 127))
        canvas.flag(Vec2(1.4, 10 / 3), (230, 51, 0), (0, 0, 0))
        return canvas.picture()


class BipedalWalker(Single):
    """With `hardcore`, the course has stumps, stairs and pits."""

    def __init__(self, render_mode: str | None = None, hardcore: bool = False) -> None:
        super().__init__(_Walker(hardcore), render_mode)


class BipedalWalkerVector(Vector):
    """It takes the keywords of `BipedalWalker`, and `max_episode_steps`, `autoreset_mode` and `threads`."""

    def __init__(self, num_envs: int, *, hardcore: bool = False, **options: Any) -> None:
        super().__init__(_Walker(hardcore), num_envs, **options)
