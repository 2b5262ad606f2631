"""Pairs of shapes that interact, as they were when you asked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .vectors import Vec2

if TYPE_CHECKING:
    from ._native import Body, Shape

InteractionKind: TypeAlias = Literal["collision", "sensor", "fluid"]


@dataclass(frozen=True, slots=True)
class Pair:
    """Two shapes, and their bodies in the same order."""

    shapes: tuple[Shape, Shape]
    bodies: tuple[Body, Body]

    def other(self, body: Body) -> Body | None:
        """If `body` is one of the two, the other."""
        return self.bodies[1 - self.bodies.index(body)] if body in self.bodies else None

    def other_shape(self, shape: Shape) -> Shape | None:
        """If `shape` is one of the two, the other."""
        return self.shapes[1 - self.shapes.index(shape)] if shape in self.shapes else None


class Impulse(NamedTuple):
    """An impulse on a body, summed over a step. The angular part is about its centre of mass."""

    linear: Vec2
    angular: float


class Contact(NamedTuple):
    """A point of a collision. The impulses are those on the second shape, in the last step that solved it.

    Attributes:
        point: Midway between the two surfaces, in the world.
        penetration: How far the shapes overlap here, in units. Negative for a gap.
        fresh: Whether the point is new in the last step.
        normal_impulse: Along the arbiter's normal. Never negative.
        tangent_impulse: Along the normal turned a quarter clockwise.
        rolling_impulse: The angular impulse of rolling resistance.
    """

    point: Vec2
    penetration: float
    fresh: bool
    normal_impulse: float
    tangent_impulse: float
    rolling_impulse: float


class Contacts(NamedTuple):
    """The points of many collisions, with a row for each. The columns mean what a `Contact`'s fields do.

    Attributes:
        bodies: Shape `(n, 2)`. The ids of the two bodies.
        shapes: Shape `(n, 2)`. The ids of their shapes.
        point: Shape `(n, 2)`.
        normal: Shape `(n, 2)`. From the first shape to the second.
        penetration: Shape `(n,)`.
        normal_impulse: Shape `(n,)`. Divide it by the time step for the mean force.
        tangent_impulse: Shape `(n,)`.
        world: Shape `(n,)`. The index of the world in its batch. From a `World` it is zero.
    """

    bodies: NDArray[np.uint64]
    shapes: NDArray[np.uint64]
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    penetration: NDArray[np.float64]
    normal_impulse: NDArray[np.float64]
    tangent_impulse: NDArray[np.float64]
    world: NDArray[np.int64]


class FluidOverlap(NamedTuple):
    """The immersed body, the area and centroid of what is under the surface, and the impulses on it."""

    body: Body
    area: float
    centroid: Vec2
    buoyancy: Impulse
    drag: Impulse


@dataclass(frozen=True, slots=True)
class Arbiter(Pair):
    """One interacting pair of shapes. Shapes of several convex parts have one for each pair of parts.

    Attributes:
        kind: How they interact.
        asleep: Whether neither body is awake or moving.
        ignored: Whether the hook or a one-way platform lets them pass through each other.
        normal: For a collision, the unit normal from the first shape to the second.
        friction: For a collision, the combined coefficient.
        restitution: For a collision, the combined coefficient.
        contacts: The one or two points of a collision.
        fluid: For a fluid interaction, the overlap.
        impulses: The whole impulse on each body in the last step that solved the pair.
    """

    kind: InteractionKind
    asleep: bool
    ignored: bool
    normal: Vec2 | None
    friction: float | None
    restitution: float | None
    contacts: list[Contact]
    fluid: FluidOverlap | None
    impulses: tuple[Impulse, Impulse]

    def total_impulse(self, body: Body) -> Impulse:
        """The whole impulse on `body`. Zero if it is not one of the two."""
        return self.impulses[self.bodies.index(body)] if body in self.bodies else Impulse(Vec2(0.0, 0.0), 0.0)


@dataclass(slots=True)
class PreSolve:
    """A collision that is about to be solved, as the hook of `World.step` sees it. Changes last one step.

    Attributes:
        shapes: The two shapes.
        bodies: Their bodies, in the same order. They read as they were when the step began.
        point: The deepest point of contact, in the world.
        normal: The unit normal from the first shape to the second.
        penetration: How far the shapes overlap there, in units. Negative while they are still apart.
        friction: The combined coefficient. You may set it.
        restitution: The combined coefficient. You may set it.
        surface_speed: The sum of the two surface speeds, in units a second. You may set it.
    """

    shapes: tuple[Shape, Shape]
    bodies: tuple[Body, Body]
    point: Vec2
    normal: Vec2
    penetration: float
    friction: float
    restitution: float
    surface_speed: float
    _ignored: bool = field(default=False, init=False, repr=False)
    _until_parted: bool = field(default=False, init=False, repr=False)

    def ignore(self, *, until_parted: bool = False) -> None:
        """Lets the shapes pass through each other in this step, or else until they have parted."""
        self._ignored = True
        self._until_parted = bool(until_parted)
