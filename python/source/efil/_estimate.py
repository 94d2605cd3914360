"""Estimating the number of parents."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._pattern import FilePath, PatternLike
from ._results import build


@dataclass(frozen=True)
class Estimate:
    """About 10 ** `log10` parents, with a 95% interval from `low` to `high` for `log10`. "none" is a proof."""

    status: Literal["estimated", "none", "unknown"]
    log10: float | None
    low: float | None
    high: float | None
    margin: int | None
    chances: NDArray[np.float32] | None = field(repr=False, compare=False)
    """If a map was asked for: each cell's chance of being live in a parent, indexed [y, x] within `region`."""
    region: tuple[int, int, int, int] | None
    """The x, y, width and height of `chances` on the plane."""
    covers: str | None = field(default=None, compare=False)
    """A sentence on where ancestors were allowed to lie."""


def estimate(
    pattern: PatternLike,
    *,
    window: bool = False,
    margin: int | None = None,
    given: "PatternLike | None" = None,
    seed: int = 0,
    map: bool | FilePath | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Estimate:
    """About how many parents there are, on a board of any size. Where the method fails, it raises `GaveUp`.

    `window`, `margin` and `given` are as for `count`. A `timeout` is spent on narrowing the interval. `map=True` fills
    in `chances`, and a file's name (.png, .svg or .csv) saves them too.
    """
    found = _native.estimate(_native.Call(locals()))
    if region := found["region"]:
        found["chances"] = np.frombuffer(found["chances"], np.float32).reshape(region[3], region[2]).copy()
    return build(Estimate, found)
