"""Which shapes interact."""

from dataclasses import dataclass

ALL = 0xFFFF_FFFF
"""The mask that accepts every group."""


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


DEFAULT_FILTER = Filter()
