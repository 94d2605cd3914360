"""One pattern, going forward."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._native import Call
from ._pattern import FilePath, Pattern, PatternLike, wrap
from ._results import build, finished


@dataclass(frozen=True)
class Cycle:
    """From generation `start`, a whole pattern comes back every `period` generations, moved by `displacement`."""

    start: int
    period: int
    displacement: tuple[int, int]


def read_cycle(found: dict[str, Any] | None) -> Cycle | None:
    return None if found is None else Cycle(found["start"], found["period"], tuple(found["displacement"]))


@dataclass(frozen=True)
class Trace:
    """What became of `pattern`'s population. `lifespan` and `period` are None unless they were asked for and shown.

    `period` is the population's. `cycle` is the pattern's own, if it recurs as a whole.
    """

    pattern: Pattern = field(repr=False)
    peak_generation: int
    peak_population: int
    final_generation: int
    final_population: int
    lifespan: int | None
    period: int | None
    cycle: Cycle | None = field(default=None, kw_only=True)

    def populations(self) -> NDArray[np.int64]:
        """The population of each generation from 0 to the final one, at most 2^28. The pattern is run again."""
        if self.final_generation > 2**28:
            raise InputError("an array of populations holds at most 2^28 generations; csv= streams any number")
        counts = _native.populations(Call({"gens": self.final_generation}), self.pattern._native)
        return np.frombuffer(counts, np.int64).copy()

    def _repr_svg_(self) -> str:
        return _native.trace_svg(Call({"gens": self.final_generation}), self.pattern._native)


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
    return wrap(_native.run(Call(locals())))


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
    """Follows the population for `gens` generations, or until it is shown to be periodic for ever.

    `csv` is a file for every generation's population, and `plot` a `.svg` or `.png` of it. A pattern that has not
    settled by `max_gens` or `max_population` raises `GaveUp`, whose `partial` is the trace so far.
    """
    (text, stopped), start = _native.trace(Call(locals()))
    found = json.loads(text)
    return finished(build(Trace, found, pattern=wrap(start), cycle=read_cycle(found["cycle"])), stopped)
