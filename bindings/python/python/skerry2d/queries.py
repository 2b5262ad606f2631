"""What queries are asked with, and what they answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._description import Description
from .vectors import Vec2

if TYPE_CHECKING:
    from ._native import Body, Shape

BodyType: TypeAlias = Literal["static", "kinematic", "dynamic"]


@dataclass(frozen=True, kw_only=True, repr=False)
class QueryFilter(Description):
    """Which shapes a query sees. By default it sees all, sensors and fluids too, except those of disabled bodies.

    Attributes:
        collision: Sees only the shapes whose collision filter agrees with this `(group, mask)`.
        body_types: Sees only the shapes on bodies of these types.
        sensors: Whether sensors are seen.
        fluids: Whether fluids are seen.
        one_way: Whether casts pass through one-way platforms as bodies do.
        exclude: Hides the shapes of a body, or of each in a collection.
        predicate: Sees only the shapes that it accepts. It is asked in no stated order, perhaps more than once. It
            may read the world, and not change it. A `Batch` takes none.
    """

    collision: tuple[int, int] | None = None
    body_types: Sequence[BodyType] | None = None
    sensors: bool = True
    fluids: bool = True
    one_way: bool = False
    exclude: Body | Collection[Body] | None = None
    predicate: Callable[[Shape], object] | None = None


class CastHit(NamedTuple):
    """Where a ray or a moving shape meets a shape of the world.

    Attributes:
        shape: The shape that was hit.
        body: Its body.
        fraction: The share of the translation covered before the hit, from 0 to 1.
        point: The point on the shape's surface, in the world.
        normal: The shape's outward unit normal there.
    """

    shape: Shape
    body: Body
    fraction: float
    point: Vec2
    normal: Vec2


class RayHits(NamedTuple):
    """The nearest hit of each of many rays. From a `Batch`, every array has a leading axis for the world.

    Attributes:
        hit: Shape `(n,)`. Whether the ray hit anything.
        fraction: Shape `(n,)`. It is 1 for a miss.
        point: Shape `(n, 2)`. The ray's end for a miss.
        normal: Shape `(n, 2)`. Zero for a miss.
        body: Shape `(n,)`. The id of the body. For a miss it is 2**64 - 1, which names none.
        shape: Shape `(n,)`. The id of the shape, likewise.
    """

    hit: NDArray[np.bool_]
    fraction: NDArray[np.float64]
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    body: NDArray[np.uint64]
    shape: NDArray[np.uint64]


class NearestPoint(NamedTuple):
    """The nearest point of a shape's surface, and its outward normal there. From inside, the distance is negative."""

    shape: Shape
    body: Body
    point: Vec2
    normal: Vec2
    distance: float


class ShapeContact(NamedTuple):
    """A place where a `PlacedShape` overlaps a shape of the world, or nearly does.

    Attributes:
        shape: The shape of the world.
        body: Its body.
        point: A point of its surface, in the world.
        normal: Its outward unit normal there.
        depth: How far the placed shape must move along the normal to only touch. Negative for a gap.
    """

    shape: Shape
    body: Body
    point: Vec2
    normal: Vec2
    depth: float


class Distance(NamedTuple):
    """How far apart two shapes are.

    Attributes:
        distance: In world units. If they overlap, it is minus the depth.
        normal: A unit vector from the first shape to the second.
        points: The witness point on each shape, in the world.
    """

    distance: float
    normal: Vec2
    points: tuple[Vec2, Vec2]


class Intersection(NamedTuple):
    """The region that two shapes share: its area in square units, and its centroid in the world."""

    area: float
    centroid: Vec2


class Penetration(NamedTuple):
    """How two convex polygons overlap: the axis from the first to the second, the depth, and one or two points."""

    normal: Vec2
    depth: float
    contacts: list[Vec2]
