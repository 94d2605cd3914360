"""Arrays of boards, going forward."""

from typing import Any

from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Boards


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
    """Each of the boards `(..., H, W)`, `gens` generations on, as a new array of the same shape and type.

    Cells are 0 and 1, as booleans, integers or floats. `grid` is "torus" unless given; "walled" is dead beyond the
    edges, and any other bounded grid, such as "K30*,20", must have the boards' size.
    """
    call, boards = _native.Call(locals()), Boards(array)
    return boards.alike(_native.step(call, boards.cells))
