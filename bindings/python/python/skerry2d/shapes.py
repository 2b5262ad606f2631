"""Descriptions of shapes, to give to `World.add_body` and `Body.add_shape`, which check them.

A description belongs to no world, so one can serve any number of bodies. `dataclasses.replace` makes a changed copy.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from ._description import Description
from .vectors import VecLike

if TYPE_CHECKING:
    from ._native import Group

ALL = 0xFFFF_FFFF
"""The mask that accepts every group."""

Combine: TypeAlias = Literal["geometric_mean", "average", "min", "multiply", "max"]
"""How the coefficients of two touching shapes combine. If they name different rules, the later in this list wins."""


class _Unset(tuple[int, int]):
    """The default group and mask, in a form that tells that nobody chose them."""


@dataclass(frozen=True)
class Filter:
    """A `(group, mask)` of 32 bits each, for each kind of interaction.

    Two shapes agree on a kind when each one's group shares a bit with the other's mask. A sensor or a fluid is
    never solid unless `collision` is given. It may then collide with the shapes that its other filters reject.
    """

    collision: tuple[int, int] = _Unset((1, ALL))
    sensor: tuple[int, int] = (1, ALL)
    fluid: tuple[int, int] = (1, ALL)


@dataclass(frozen=True)
class Fluid:
    """What fills a fluid shape.

    Attributes:
        density: Kilograms to a square unit. Shapes of lower density float.
        viscosity: The rate, per second, at which a fully immersed circle loses its speed.
        gravity: The gravity that buoyancy opposes, if not the world's.
    """

    density: float = 1.0
    viscosity: float = 1.0
    gravity: VecLike | None = None


class MassProperties(NamedTuple):
    """A mass in kilograms, its centre in the body's frame, and the moment of inertia about that centre."""

    mass: float
    center: VecLike
    inertia: float


@dataclass(frozen=True, kw_only=True, repr=False)
class ShapeDef(Description):
    """The keywords that every shape takes. Points are in the body's frame, in world units.

    Attributes:
        offset: Moves the shape in the body's frame, after turning it.
        angle: Turns the shape about its own origin, in radians counter-clockwise.
        density: Kilograms to a square unit. Sensors and fluids weigh too.
        friction: The coefficient of friction.
        restitution: The share of the approach speed that a bounce gives back.
        rolling_resistance: The torque that resists rolling, as a share of the normal force times the radius.
        surface_speed: The speed at which the surface runs clockwise around the shape, in units a second.
        friction_rule: How friction combines. By default, as the geometric mean.
        restitution_rule: How restitution combines. By default, the higher wins.
        filter: Which other shapes this one collides with, senses and floats.
        sensor: Whether the shape reports overlaps instead of colliding.
        fluid: Fills the shape with a fluid.
        one_way: Makes a platform that is solid only to what comes from this direction, such as `(0, 1)`.
        pre_solve: Whether the shape's contacts go through the hook of `World.step`.
        group: The shape's interaction group, in place of its body's.
        user_data: A number of your own, from 0 to 2**64 - 1.
    """

    offset: VecLike = (0.0, 0.0)
    angle: float = 0.0
    density: float = 1.0
    friction: float = 0.6
    restitution: float = 0.0
    rolling_resistance: float = 0.0
    surface_speed: float = 0.0
    friction_rule: Combine | None = None
    restitution_rule: Combine | None = None
    filter: Filter = Filter()
    sensor: bool = False
    fluid: Fluid | None = None
    one_way: VecLike | None = None
    pre_solve: bool = False
    group: Group | None = None
    user_data: int = 0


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
class Chain(ShapeDef):
    """Segments from each point to the next, whose inner vertices catch nothing. `ShapeDef` has the keywords."""

    points: Sequence[VecLike] | NDArray[Any]
    radius: float = 0.0
    closed: bool = False
