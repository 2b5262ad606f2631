"""What a `Character` stands on and runs into."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .vectors import Vec2

if TYPE_CHECKING:
    from ._native import Body, Shape


class Ground(NamedTuple):
    """What a character stands on.

    Attributes:
        shape: The shape.
        body: Its body.
        point: The point of the shape that bears the character, in the world.
        normal: The unit normal of the surface.
        velocity: The velocity of the surface at that point, a conveyor's included.
        firm: Whether the character can stand still. If not, it can climb the slope, but slides down it.
    """

    shape: Shape
    body: Body
    point: Vec2
    normal: Vec2
    velocity: Vec2
    firm: bool


class CharacterHit(NamedTuple):
    """A surface that a character ran into, with a point of it in the world and its outward unit normal there."""

    shape: Shape
    body: Body
    point: Vec2
    normal: Vec2
