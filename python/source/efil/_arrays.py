"""NumPy arrays as cells, on their way to the native module."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._native import NativePattern

LIVE, UNSPECIFIED = 1, 2


def pattern_of(array: ArrayLike) -> NativePattern:
    """The pattern in one array, whose masked cells are unspecified."""
    try:
        values: np.ma.MaskedArray[Any, Any] = np.ma.asarray(array)
    except ValueError as error:
        raise InputError("a pattern's rows must all have one length") from error
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(f"a pattern is a two-dimensional array of 0 and 1, not {values.shape} of {values.dtype}")
    states = np.where(np.ma.getmaskarray(values), np.uint8(UNSPECIFIED), _zeros_and_ones(values.filled(0)))
    return NativePattern.from_array(values.shape[1], values.shape[0], states.tobytes())


class Boards:
    """Boards `(..., H, W)`. `cells` has them as bytes `(N, H, W)`, and is a copy only if it must be."""

    def __init__(self, array: ArrayLike) -> None:
        try:
            values = np.asarray(array)
        except InputError:
            raise
        except ValueError as error:
            raise InputError("boards, and their rows, must all have one size") from error
        if _has_mask(array, values.ndim):
            raise InputError("masked cells are unspecified, and can only go backward, a board at a time")
        if values.ndim < 2 or 0 in values.shape[-2:]:
            raise InputError(f"boards have the shape (..., H, W), with at least one cell each, not {values.shape}")
        if values.dtype.kind not in "biuf":
            raise InputError(f"cells are booleans, integers or floats, not {values.dtype}")
        self.shape, self.dtype = values.shape, values.dtype
        # The library checks bytes as it reads them.
        cells = values if values.dtype == np.uint8 else _zeros_and_ones(values)
        self.cells = cells.reshape(-1, *self.shape[-2:])

    def alike(self, cells: NDArray[np.uint8], *axes: int) -> NDArray[Any]:
        """`cells` in the boards' type and shape, after any new leading `axes`."""
        cells = cells.reshape(*axes, *self.shape)
        return cells.view(self.dtype) if self.dtype.itemsize == 1 else cells.astype(self.dtype)


def _has_mask(array: object, axes: int) -> bool:
    """NumPy drops the masks of arrays that are in a list."""
    if isinstance(array, list | tuple):
        return axes > 1 and any(_has_mask(part, axes - 1) for part in array)
    return bool(np.ma.is_masked(array))


def _zeros_and_ones(values: NDArray[Any]) -> NDArray[np.uint8]:
    if values.dtype == np.bool_:
        # Any byte but 0 is true, and Pillow's is 255.
        cells = values.view(np.uint8)
        return cells if cells.max(initial=0) <= 1 else (cells != 0).view(np.uint8)
    live: NDArray[np.bool_] = values == 1
    if np.count_nonzero(live) != np.count_nonzero(values):
        place = np.argwhere(~live & (values != 0))[0]
        raise InputError(f"a cell is 0 or 1, and {place.tolist()} is {values[tuple(place)]}")
    return live.view(np.uint8)
