"""What happened in a step. `World.events` lists them, and they suit a `match` statement."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from .contacts import InteractionKind, Pair
from .vectors import Vec2

if TYPE_CHECKING:
    from ._native import Body, Joint


@dataclass(frozen=True, slots=True)
class Begin(Pair):
    """Two shapes began to interact. Exactly one `End` follows in time."""

    kind: InteractionKind


@dataclass(frozen=True, slots=True)
class End(Pair):
    """Two shapes parted, or one was removed, disabled or filtered out. So they may no longer exist."""

    kind: InteractionKind


@dataclass(frozen=True, slots=True)
class Hit(Pair):
    """Two shapes collided above the world's `hit_speed`.

    Attributes:
        point: Where they met, in the world.
        normal: The unit normal from the first shape to the second.
        speed: How fast they approached along it, in units a second.
    """

    point: Vec2
    normal: Vec2
    speed: float


@dataclass(frozen=True, slots=True)
class Sleep:
    """A dynamic body fell asleep."""

    body: Body


@dataclass(frozen=True, slots=True)
class Wake:
    """A dynamic body woke."""

    body: Body


@dataclass(frozen=True, slots=True)
class JointBroke:
    """A joint passed a breaking limit and was removed."""

    joint: Joint
    user_data: int
    bodies: tuple[Body, Body]


@dataclass(frozen=True, slots=True)
class Diverged:
    """A body's state stopped being finite. It was put back at its last finite pose, at rest, and disabled."""

    body: Body


Event: TypeAlias = Begin | End | Hit | Sleep | Wake | JointBroke | Diverged
