"""Turns whatever a caller gives as an array into the one layout that the native module reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InvalidValueError

LARGEST = 1e15
"""The engine's limit on any input. Checking it here lets a call on many worlds refuse before it has changed one."""


def floats(value: ArrayLike, name: str, axes: list[int], item: list[int]) -> NDArray[np.float64]:
    """Gives a flat array for the shape `axes + item`. The value broadcasts along the `axes`."""
    array = _array(value, name)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, but holds {array.dtype}")
    wanted = (*axes, *item)
    if array.shape == (0,) and 0 in axes:
        return np.empty(0)
    leading = array.shape[: array.ndim - len(item)]
    fits = len(leading) <= len(axes) and all(
        own in (1, size) for own, size in zip(leading[::-1], axes[::-1], strict=False)
    )
    if not fits or array.shape[len(leading) :] != tuple(item):
        shapes = " or ".join(str(wanted[start:]) for start in range(len(axes) + 1))
        raise InvalidValueError(f"{name} must have shape {shapes}, but has shape {array.shape}")
    result = np.empty(wanted)
    result[...] = array
    if not np.abs(result).max(initial=0.0) <= LARGEST:
        place = np.argwhere(~(np.abs(result) <= LARGEST))[0].tolist()
        element = f"{name}{place[-array.ndim :]}" if array.ndim else name
        raise InvalidValueError(f"{element} must be finite and within 1e15 of zero, but is {result[tuple(place)]}")
    return result.ravel()


def length(named: list[tuple[str, ArrayLike]]) -> int:
    """Gives the `n` to which lists of vectors broadcast. All but one may be single vectors."""
    lengths = []
    for name, value in named:
        shape = _array(value, name).shape
        if len(shape) >= 2 or shape == (0,):
            lengths.append(int(shape[max(len(shape) - 2, 0)]))
    if not lengths:
        raise InvalidValueError(f"{name} must have shape (n, 2), but has shape {shape}")
    return next((each for each in lengths if each != 1), 1)


def ids(array: NDArray[Any], name: str) -> NDArray[np.uint64]:
    """Gives a contiguous array of ids."""
    array = _array(array, name)
    if array.ndim != 1:
        raise InvalidValueError(f"{name} must have shape (n,), but has shape {array.shape}")
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold ids, which are integers, but holds {array.dtype}")
    return np.array(array, np.uint64)


def selection(value: ArrayLike, count: int) -> list[int]:
    """Gives the worlds that an index, a list of indices or a mask picks from `count`."""
    array = _array(value, "worlds")
    if array.ndim > 1:
        raise InvalidValueError(f"worlds must have shape (n,), but has shape {array.shape}")
    if array.dtype.kind == "b":
        if array.shape != (count,):
            raise InvalidValueError(f"a mask of worlds must have shape ({count},), but has shape {array.shape}")
        return list(np.flatnonzero(array).tolist())
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"worlds must hold indices or booleans, but holds {array.dtype}")
    indices: list[int] = array.ravel().tolist()
    for index in indices:
        if not -count <= index < count:
            raise IndexError(f"there is no world {index} in a batch of {count}")
    return [index % count for index in indices]


def _array(value: ArrayLike, name: str) -> NDArray[Any]:
    try:
        # `np.asarray` would drop a mask, and show the numbers that it hides.
        array = np.ma.asarray(value) if _may_have_mask(value) else np.asarray(value)
    except ValueError as error:
        raise InvalidValueError(f"{name} is not an array: {error}") from None
    if np.ma.is_masked(array):
        raise InvalidValueError(f"{name} has masked elements: fill them in, or leave them out")
    return np.asarray(array)


def _may_have_mask(value: ArrayLike) -> bool:
    """Whether a value is a masked array, or has one among its rows. A masked array is slow to make."""
    rows = value if isinstance(value, list | tuple) else [value]
    return any(isinstance(row, np.ma.MaskedArray) for row in rows)
