"""Outlines of terrain: made from grids, combined and broken up. `Shape.carve` and `Shape.fill` change one in a world.

Outlines are lists of points, and stand for all that lies within an odd number of them. Those that you give may have
either winding, and may cross. Those that you get are fit for `Outlines` unless there are none, and holes run clockwise.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import area, difference, fracture, intersection, islands, outlines_of, union
from .errors import InvalidValueError
from .vectors import Vec2, VecLike

__all__ = [
    "Carved",
    "area",
    "difference",
    "fracture",
    "intersection",
    "islands",
    "outlines_of",
    "outlines_of_field",
    "outlines_of_tiles",
    "union",
]


@dataclass(frozen=True)
class Carved:
    """What `Shape.carve` has done."""

    area: float
    """The area that the brush took away."""
    loose: list[list[list[Vec2]]]
    """The outlines of each piece that came loose, in the frame of the shape's body. They are no longer in the world."""
    removed: bool
    """Whether nothing was left, so that the shape has been removed."""


def outlines_of_tiles(tiles: ArrayLike, spacing: VecLike = (1.0, 1.0)) -> list[list[Vec2]]:
    """The outlines of the tiles that are true. `tiles[j, i]` reaches from `(i, j)` to `(i + 1, j + 1)` times `spacing`.

    With y up, a negative `spacing[1]` has the rows go down, as those of a picture do.
    """
    return _native.outlines_of_tiles(_grid(tiles, np.bool_, "tiles"), spacing)


def outlines_of_field(
    field: ArrayLike, spacing: VecLike = (1.0, 1.0), *, level: float = 0.0, tolerance: float = 0.0
) -> list[list[Vec2]]:
    """The outlines of where a field or a bitmap is above `level`. `field[j, i]` lies at `(i, j)` times `spacing`.

    They close along the grid's border. Corners are left out as far as that moves an outline by `tolerance` at most.
    """
    return _native.outlines_of_field(_grid(field, np.float64, "field"), spacing, level, tolerance)


def _grid(values: ArrayLike, dtype: type[np.generic], name: str) -> NDArray[Any]:
    grid = np.asarray(values)
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise InvalidValueError(f"{name} must be rows of numbers, but has shape {grid.shape} and type {grid.dtype}")
    # Without a limit here, a broadcast view of any size would be copied before the engine could refuse it.
    if grid.size > 1 << 26:
        raise InvalidValueError(f"{name} must have at most {1 << 26} values, but has {grid.size}")
    return np.require(grid, dtype, "A")
