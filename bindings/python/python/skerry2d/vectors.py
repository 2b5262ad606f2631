"""Points, vectors and boxes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from . import _native

VecLike: TypeAlias = Sequence[float] | NDArray[Any]
"""Two numbers: a tuple, a list, a `Vec2` or an array."""


class Vec2(NamedTuple):
    """A point or a vector. It is a tuple, except that `+` and `*` do arithmetic."""

    x: float
    y: float

    def __add__(self, other: VecLike) -> Vec2:  # type: ignore[override]
        x, y = other
        return Vec2(self.x + x, self.y + y)

    def __radd__(self, other: VecLike) -> Vec2:
        return self + other

    def __sub__(self, other: VecLike) -> Vec2:
        x, y = other
        return Vec2(self.x - x, self.y - y)

    def __rsub__(self, other: VecLike) -> Vec2:
        return -self + other

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return Vec2(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    @property
    def length(self) -> float:
        """The distance from the origin."""
        # Unlike `math.hypot`, this has the same bits in every Python.
        return math.sqrt(self.dot(self))

    def dot(self, other: VecLike) -> float:
        """The dot product."""
        x, y = other
        return self.x * x + self.y * y

    def cross(self, other: VecLike) -> float:
        """The plane's cross product. It is positive if `other` is counter-clockwise from this."""
        x, y = other
        return self.x * y - self.y * x

    @property
    def angle(self) -> float:
        """Its angle from the x axis, in radians from -pi to pi. It has the same bits on every machine."""
        return _native.angle_of(self.x, self.y)

    def rotated(self, radians: float) -> Vec2:
        """This vector, turned counter-clockwise. It has the same bits on every machine."""
        cos, sin = _native.direction_of(radians)
        return Vec2(cos * self.x - sin * self.y, sin * self.x + cos * self.y)

    def normalized(self) -> Vec2:
        """The vector of length 1 in this direction. Zero stays zero."""
        largest = max(abs(self.x), abs(self.y))
        if largest == 0:
            return self
        # Its square could overflow, or vanish.
        scaled = self / largest
        return scaled / scaled.length


class Aabb(NamedTuple):
    """An axis-aligned box in the world, by its lowest and its highest corner."""

    min: Vec2
    max: Vec2
