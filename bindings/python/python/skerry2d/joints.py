"""Descriptions of joints, to give to `World.add_joint`, which checks them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._fields import JointDef as JointDef
from .vectors import VecLike

if TYPE_CHECKING:
    from ._native import Body

JointKind: TypeAlias = Literal[
    "revolute", "prismatic", "distance", "weld", "wheel", "gear", "pulley", "linear_motor", "target", "axis_lock"
]


@dataclass(frozen=True, repr=False)
class _BetweenTwo(JointDef):
    a: Body
    b: Body


@dataclass(frozen=True, repr=False)
class RevoluteJoint(_BetweenTwo):
    """A hinge. Its coordinate is the angle of `b` against `a`. `JointDef` has the keywords."""


@dataclass(frozen=True, repr=False)
class PrismaticJoint(_BetweenTwo):
    """A slider along `axis`, in the frame of `a`. Its coordinate is how far it has slid."""

    axis: VecLike


@dataclass(frozen=True, repr=False)
class DistanceJoint(_BetweenTwo):
    """A rod of the starting length. `limits=(0, length)` makes a rope, and `spring` a spring."""


@dataclass(frozen=True, repr=False)
class WeldJoint(_BetweenTwo):
    """Holds the anchors together and keeps the angle. A `spring` makes both give."""


@dataclass(frozen=True, repr=False)
class WheelJoint(_BetweenTwo):
    """Lets the wheel `b` turn, and slide along `axis` in the frame of the chassis `a`.

    The limits and the spring act on the slide. The motor turns the wheel.
    """

    axis: VecLike
    spring: tuple[float, float] = field(default=(4.0, 0.7), kw_only=True)


@dataclass(frozen=True, repr=False)
class GearJoint(_BetweenTwo):
    """Makes `a` turn `ratio` times as far as `b`. Meshing teeth have a negative ratio."""

    ratio: float


@dataclass(frozen=True, repr=False)
class PulleyJoint(_BetweenTwo):
    """A rope from each anchor to its wheel in the world. The first length plus `ratio` times the second cannot grow."""

    wheels: tuple[VecLike, VecLike]
    ratio: float = 1.0


@dataclass(frozen=True, repr=False)
class LinearMotorJoint(_BetweenTwo):
    """Drives `b` at `velocity`, in the frame of `a`, with at most `max_force`. At zero it is top-down friction."""

    velocity: VecLike
    max_force: float


@dataclass(frozen=True, repr=False)
class TargetJoint(JointDef):
    """Grabs `body` at the point `target` in the world. Set `Joint.target` to drag it."""

    body: Body
    target: VecLike
    max_force: float | None = None
    spring: tuple[float, float] = field(default=(5.0, 0.7), kw_only=True)


@dataclass(frozen=True, repr=False)
class AxisLockJoint(JointDef):
    """Keeps the centre of mass of `body` from moving along `axis`, in the world: `(1, 0)` locks x."""

    body: Body
    axis: VecLike
