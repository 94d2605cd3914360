"""Arrays of boards, going forward."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Boards
from ._errors import InputError


def step(
    array: ArrayLike,
    gens: int | str | ArrayLike = 1,
    *,
    history: bool = False,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> NDArray[Any]:
    """Each of the boards `(..., H, W)`, `gens` generations on, as a new array of the same shape and type.

    Cells are 0 and 1, as booleans, integers or floats. `grid` is "torus" unless given; "walled" is dead beyond the
    edges, and any other bounded grid, such as "K30*,20", must have the boards' size.

    `gens` may have a number for each board. `history` gives generations 0 to `gens`, along a new first axis.
    """
    call, boards = _native.Call(locals()), Boards(array)
    if np.ndim(gens) > 0:
        if history:
            raise InputError("a history has one length for all boards, so gens must be one number")
        return boards.alike(_step_each(call, boards, np.asarray(gens)))
    stepped = _native.step(call, boards.cells)
    return boards.alike(stepped, len(stepped)) if history else boards.alike(stepped)


def _step_each(call: _native.Call, boards: Boards, gens: NDArray[Any]) -> NDArray[np.uint8]:
    """Boards are quickest in large stacks, so all that have one bit of `gens` set take its generations together."""
    is_whole = gens.dtype.kind in "iu" or all(type(number) is int for number in gens.flat)
    if not is_whole or (gens < 0).any():
        raise InputError("gens must be whole numbers that are not negative")
    try:
        each = np.broadcast_to(gens, boards.shape[:-2]).reshape(-1)
    except ValueError:
        raise InputError(f"gens has the shape {gens.shape}, and the boards' is {boards.shape[:-2]}") from None
    cells: NDArray[np.uint8] = _native.step(call.replace(gens=0), boards.cells)[0]
    for bit in range(int(each.max(initial=0)).bit_length()):
        chosen = (each >> bit) & 1 == 1
        cells[chosen] = _native.step(call.replace(gens=1 << bit), cells[chosen])[0]
    return cells
