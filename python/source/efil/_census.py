"""What a pattern settles into."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._forward import Cycle, read_cycle
from ._pattern import Pattern, PatternLike, wrap
from ._results import build, finished
from ._table import Table


@dataclass(frozen=True)
class Object:
    """`count` copies of a still life, oscillator or spaceship. `pattern` is what its apgcode stands for."""

    apgcode: str
    name: str | None
    count: int
    period: int
    displacement: tuple[int, int]
    pattern: Pattern = field(repr=False)


@dataclass(frozen=True)
class Census:
    """The objects that a pattern settles into, the commonest first.

    `apgcode` is that of the pattern as given, if it is periodic as a whole. The other fields are as in a `Trace`.
    """

    objects: Table[Object]
    apgcode: str | None
    lifespan: int | None
    cycle: Cycle | None
    final_generation: int
    final_population: int

    def to_pandas(self) -> Any:
        """The objects as a pandas `DataFrame`."""
        return self.objects.to_pandas()

    def _repr_html_(self) -> str:
        state = "Not settled" if self.lifespan is None else "Settles"
        summary = f"{state} at generation {self.final_generation}, with {self.final_population} cells."
        return f"<p>{summary}</p>{self.objects._repr_html_()}"


def census(
    pattern: PatternLike,
    *,
    max_gens: int | str | None = None,
    max_population: int | str | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Census:
    """Runs a pattern on the plane until it is shown to have settled, and lists its objects as Catagolue does.

    A pattern that has not settled by `max_gens` or `max_population` raises `GaveUp`, whose `partial` has the objects
    that stood apart from the rest by then.
    """
    (text, stopped), patterns = _native.census(_native.Call(locals()))
    found = json.loads(text)
    objects = Table(
        build(Object, entry, displacement=tuple(entry["displacement"]), pattern=wrap(native))
        for entry, native in zip(found["objects"], patterns, strict=True)
    )
    return finished(build(Census, found, objects=objects, cycle=read_cycle(found["cycle"])), stopped)
