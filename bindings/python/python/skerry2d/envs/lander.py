"""LunarLander: bring a craft to rest between two flags."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from .._native import Task, World
from ..errors import InvalidValueError
from ..vectors import Vec2
from .canvas import Canvas
from .episodes import Floats, Kind, Picture
from .single import Single
from .vector import Vector

_THROTTLES = np.array([[0.0, 0.0], [0.0, -1.0], [1.0, 0.0], [0.0, 1.0]])
"""The continuous action for each discrete one: nothing, the left engine, the main one and the right one."""
_WHITE = (255, 255, 255)
_FLAME = (255, 130, 60)


@dataclass(frozen=True)
class _Lander(Kind):
    continuous: bool = False
    gravity: float = -10.0
    enable_wind: bool = False
    wind_power: float = 15.0
    turbulence_power: float = 1.5

    def __post_init__(self) -> None:
        if not -12 < self.gravity < 0:
            raise InvalidValueError(f"gravity must be between -12 and 0, but is {self.gravity}")
        for name in ("wind_power", "turbulence_power"):
            if not abs(getattr(self, name)) <= 1e6:
                raise InvalidValueError(f"{name} must be within 1e6 of zero, but is {getattr(self, name)}")

    def task(self) -> Task:
        return Task.lander(self.gravity, (self.wind_power, self.turbulence_power) if self.enable_wind else None)

    def spaces(self) -> tuple[spaces.Box, Space[Any]]:
        high = np.array([2.5, 2.5, 10, 10, 2 * math.pi, 10, 1, 1], np.float32)
        low = np.array([*-high[:6], 0, 0], np.float32)
        return spaces.Box(low, high), spaces.Box(-1, 1, (2,)) if self.continuous else spaces.Discrete(4)

    def controls(self, actions: NDArray[Any]) -> Floats:
        if self.continuous:
            return np.array(actions, np.float64, order="C")
        if actions.dtype.kind == "f" or actions.min() < 0 or actions.max() > 3:
            raise InvalidValueError("an action must be one of the integers 0, 1, 2 and 3")
        return _THROTTLES.take(actions.astype(np.intp), axis=0)

    def draw(self, world: World, controls: Floats) -> Picture:
        ground, hull, *legs = world.bodies
        canvas = Canvas((0, 0, 0))
        canvas.ground(ground, _WHITE, _WHITE)
        throttle, steering = np.clip(controls, -1, 1)
        if throttle > 0:
            canvas.polygon(map(hull.world_point, [(-0.15, -0.33), (0.15, -0.33), (0, -0.8 - 0.5 * throttle)]), _FLAME)
        if abs(steering) > 0.5:
            side = -np.sign(steering)
            canvas.polygon(
                map(hull.world_point, [(side / 2, 0.4), (side / 2, 0.53), (side - steering / 5, 0.47)]), _FLAME
            )
        for body in (hull, *legs):
            canvas.body(body, (128, 102, 230), (77, 77, 128))
        for x in (8, 12):
            canvas.flag(Vec2(x, 10 / 3), (204, 204, 0), _WHITE)
        return canvas.picture()


class LunarLander(Single):
    """The keywords are the original's: `continuous`, `gravity`, `enable_wind`, `wind_power` and `turbulence_power`."""

    def __init__(
        self,
        render_mode: str | None = None,
        continuous: bool = False,
        gravity: float = -10.0,
        enable_wind: bool = False,
        wind_power: float = 15.0,
        turbulence_power: float = 1.5,
    ) -> None:
        super().__init__(_Lander(continuous, gravity, enable_wind, wind_power, turbulence_power), render_mode)
        self.continuous = continuous


class LunarLanderVector(Vector):
    """It takes the keywords of `LunarLander`, and `max_episode_steps`, `autoreset_mode` and `threads`."""

    def __init__(
        self,
        num_envs: int,
        *,
        continuous: bool = False,
        gravity: float = -10.0,
        enable_wind: bool = False,
        wind_power: float = 15.0,
        turbulence_power: float = 1.5,
        **options: Any,
    ) -> None:
        super().__init__(_Lander(continuous, gravity, enable_wind, wind_power, turbulence_power), num_envs, **options)
