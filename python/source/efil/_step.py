"""Arrays of boards, going forward."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError
from ._options import limits, whole


def step(
    array: ArrayLike,
    gens: int | str = 1,
    *,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> NDArray[Any]:
    """A board `(H, W)`, or each of the boards `(N, H, W)`, `gens` generations on, as a new array of the same kind.

    Cells are 0 and 1, in any integer or boolean type. `grid` is "torus" unless given; "walled" is dead beyond the
    edges, and any other bounded grid, such as "K30*,20", must have the boards' size.
    """
    if np.ma.is_masked(array):
        raise InputError("masked cells are unspecified, and can only go backward")
    try:
        boards = np.asarray(array)
    except ValueError as error:
        raise InputError("boards, and their rows, must all have one size") from error
    if boards.ndim not in (2, 3) or 0 in boards.shape[-2:]:
        raise InputError(f"boards have the shape (H, W) or (N, H, W), with at least one cell each, not {boards.shape}")
    if boards.dtype.kind not in "biu":
        raise InputError(f"cells are integers or booleans, not {boards.dtype}; astype converts them")
    # Bytes are checked as they are stepped. Other types must be checked before they are cut down to bytes.
    is_bytes = boards.dtype in (np.bool_, np.uint8)
    if not is_bytes and boards.view(boards.dtype.str.replace("i", "u")).max(initial=0) > 1:
        place = np.unravel_index(np.argmax((boards < 0) | (boards > 1)), boards.shape)
        raise InputError(f"a cell is 0 or 1, and {[int(index) for index in place]} is {boards[place]}")
    cells = boards.view(np.uint8) if boards.itemsize == 1 else boards
    cells = cells if cells.ndim == 3 else cells[np.newaxis]
    stepped = _native.step(cells, whole("gens", gens, None), rule, grid, limits(threads, timeout, memory))
    stepped = stepped.reshape(boards.shape)
    return stepped.view(boards.dtype) if boards.itemsize == 1 else stepped.astype(boards.dtype)
