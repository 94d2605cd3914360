"""One pattern, going forward."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._native import Call
from ._pattern import FilePath, Pattern, PatternLike
from ._results import build


@dataclass(frozen=True)
class Cycle:
    """From generation `start`, a whole pattern comes back every `period` generations, moved by `displacement`."""

    start: int
    period: int
    displacement: tuple[int, int]


@dataclass(frozen=True)
class Growth:
    """From generation `start`, a population gains `cells` every `period` generations: `proved`, or only observed."""

    start: int
    period: int
    cells: int
    proved: bool


@dataclass(frozen=True)
class Trace:
    """What became of `pattern`'s population. `lifespan` and `period` are None unless they were asked for and shown.

    `period` is the population's. `cycle` is the pattern's own, if it recurs as a whole. `settled` is the first
    generation from which the cells consist of periodic objects. A gun or puffer has `growth` instead. `summary` says it
    all in a line.
    """

    pattern: Pattern = field(repr=False)
    peak_generation: int | None
    peak_population: int
    final_generation: int
    final_population: int
    lifespan: int | None
    period: int | None
    cycle: Cycle | None = field(default=None, kw_only=True)
    settled: int | None = field(default=None, kw_only=True)
    growth: Growth | None = field(default=None, kw_only=True)
    summary: str | None = field(default=None, kw_only=True)

    def populations(self) -> NDArray[np.int64]:
        """The population of each generation from 0 to the final one, at most 2^28. The pattern is run again."""
        if self.final_generation > 2**28:
            raise InputError("an array of populations holds at most 2^28 generations; csv= streams any number")
        counts = _native.populations(Call({"gens": self.final_generation}), self.pattern._native)
        return np.frombuffer(counts, np.int64).copy()

    def _repr_svg_(self) -> str:
        last = max(self.final_generation, self.peak_generation or 0)
        return _native.trace_svg(Call({"gens": last}), self.pattern._native)


def run(
    pattern: PatternLike,
    gens: int | str,
    *,
    engine: Literal["auto", "tiles", "hashlife"] = "auto",
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Pattern:
    """The pattern `gens` generations on. `gens` is an int of any size, or text such as "2^100"."""
    return _native.run(Call(locals()))


def trace(
    pattern: PatternLike,
    gens: int | str | None = None,
    *,
    max_gens: int | str | None = None,
    max_population: int | str | None = None,
    csv: FilePath | None = None,
    plot: FilePath | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Trace:
    """Follows the population for `gens` generations, or until it is shown to be periodic or to grow linearly.

    `csv` is a file for every generation's population, and `plot` a `.svg` or `.png` of it. A pattern that does
    neither by `max_gens` or `max_population` raises `GaveUp`, whose `partial` is the trace so far.
    """
    return build(Trace, _native.trace(Call(locals())))
