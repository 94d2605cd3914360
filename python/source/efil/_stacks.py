"""Arrays of boards, going backward."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Boards

# A board of more cells may have more ancestors than a signed 64-bit integer holds.
_MOST_INT64_CELLS = 62


def is_stack(pattern: Any) -> bool:
    """Whether it is an array, or nested lists, with three or more axes."""
    axes = 0
    while isinstance(pattern, list | tuple) and pattern:
        pattern, axes = pattern[0], axes + 1
    return bool(axes + getattr(pattern, "ndim", 0) >= 3)


def count_stack(call: _native.Call, array: Any) -> NDArray[Any]:
    boards = Boards(array)
    height, width = boards.shape[-2:]
    kind = np.int64 if height * width <= _MOST_INT64_CELLS else object
    counts: NDArray[Any] = np.array(_native.count_boards(call, boards.cells), kind)
    return counts.reshape(boards.shape[:-2])


def step_back(
    array: ArrayLike,
    gens: int | str = 1,
    *,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """An ancestor `gens` generations before each of the boards `(..., H, W)`, and whether each has one.

    The boards and `grid` are as for `step`. The ancestors have the boards' shape and type. Where `found` is False it is
    proved that there is none, and the board is empty; giving up on any board raises `GaveUp`.
    """
    call, boards = _native.Call(locals()), Boards(array)
    ancestors, found = _native.step_back(call, boards.cells)
    return boards.alike(ancestors), np.array(found, np.bool_).reshape(boards.shape[:-2])
