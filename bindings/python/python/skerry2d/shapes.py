"""Descriptions of shapes, to give to `World.add_body` and `Body.add_shape`, which check them.

A description belongs to no world, so one can serve any number of bodies. `dataclasses.replace` makes a changed copy.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from ._fields import Fluid as Fluid
from ._fields import ShapeDef as ShapeDef
from .filters import ALL as ALL
from .filters import Filter as Filter
from .vectors import Vec2, VecLike

Combine: TypeAlias = Literal["geometric_mean", "average", "min", "multiply", "max"]
"""How the coefficients of two touching shapes combine. If they name different rules, the later in this list wins."""


class MassProperties(NamedTuple):
    """A mass in kilograms, its centre in the body's frame, and the moment of inertia about that centre."""

    mass: float
    center: Vec2
    inertia: float


@dataclass(frozen=True, repr=False)
class Circle(ShapeDef):
    """A circle around the body's origin. `ShapeDef` has the keywords."""

    radius: float


@dataclass(frozen=True, repr=False)
class Rectangle(ShapeDef):
    """A rectangle of this full width and height, grown by `radius`. `ShapeDef` has the keywords."""

    width: float
    height: float
    radius: float = 0.0


@dataclass(frozen=True, repr=False)
class Capsule(ShapeDef):
    """The points within `radius` of the line from `start` to `end`. `ShapeDef` has the keywords."""

    start: VecLike
    end: VecLike
    radius: float


@dataclass(frozen=True, repr=False)
class Segment(ShapeDef):
    """A line with no thickness and no mass, solid from both sides. `ShapeDef` has the keywords."""

    start: VecLike
    end: VecLike


@dataclass(frozen=True, repr=False)
class Polygon(ShapeDef):
    """A polygon in either winding, grown by `radius`. It may be concave. `ShapeDef` has the keywords."""

    points: Sequence[VecLike] | NDArray[Any]
    radius: float = 0.0


@dataclass(frozen=True, repr=False)
class Outlines(ShapeDef):
    """A polygon with holes, or several: all within an odd number of the outlines. `ShapeDef` has the keywords.

    They may have either winding and may touch, but not cross. `skerry2d.terrain` makes and combines them.
    """

    outlines: Sequence[Sequence[VecLike] | NDArray[Any]] | NDArray[Any]
    radius: float = 0.0


@dataclass(frozen=True, repr=False)
class Chain(ShapeDef):
    """Segments from each point to the next, whose inner vertices catch nothing. `ShapeDef` has the keywords."""

    points: Sequence[VecLike] | NDArray[Any]
    radius: float = 0.0
    closed: bool = False
