"""A pattern that keeps running."""

import operator
import threading
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex

from ._native import Call, NativeUniverse
from ._pattern import Pattern, PatternLike

Engine = Literal["auto", "tiles", "hashlife"]


class Universe:
    """A pattern that can be advanced, read and edited, again and again.

    It keeps its engine between calls, with all that HashLife has learnt. `threads` and `memory` hold for every call.
    Threads that share a universe take turns. A copy or a pickle has the cells, and starts its engine afresh.

    >>> universe = Universe("r-pentomino")
    >>> universe.advance(1103).population
    116
    """

    def __init__(
        self,
        pattern: PatternLike,
        *,
        engine: Engine = "auto",
        rule: str | None = None,
        grid: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> None:
        self.__setstate__((Pattern(pattern, rule=rule, grid=grid, memory=memory), engine, threads, memory))

    def advance(self, gens: int | str = 1, *, timeout: float | None = None) -> "Universe":
        """Goes on by `gens` generations, and returns itself. After `GaveUp` or Ctrl-C it is whole, at `generation`."""
        with self._turn:
            self._native.advance(Call({"gens": gens, "timeout": timeout, **self._limits}))
        return self

    @property
    def generation(self) -> int:
        """The generation that it is at."""
        with self._turn:
            return self._native.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        with self._turn:
            return self._native.population()

    @property
    def bbox(self) -> tuple[int, int, int, int] | None:
        """The live cells' bounds as `(x, y, width, height)`, or None if there are none."""
        with self._turn:
            return self._native.bounds()

    def window(self, x: int, y: int, width: int, height: int) -> Pattern:
        """The cells inside a rectangle, as a pattern that has it for its box."""
        with self._turn:
            return self._native.window(x, y, width, height)

    def snapshot(self) -> Pattern:
        """The pattern now."""
        with self._turn:
            return self._native.snapshot()

    def set_cells(self, cells: Iterable[tuple[SupportsIndex, SupportsIndex]], live: bool = True) -> None:
        """Makes each cell `(x, y)` live or dead. `cells` may be a pattern. If one is off the grid, none is set."""
        edits = [(operator.index(x), operator.index(y), bool(live)) for x, y in cells]
        with self._turn:
            self._native.set_cells(edits)

    def __repr__(self) -> str:
        return f"<efil.Universe {self.population} live at generation {self.generation}>"

    def _repr_svg_(self) -> str:
        return self.snapshot()._repr_svg_()

    def __getstate__(self) -> tuple[Pattern, Engine, int | None, int | str | None]:
        return self.snapshot(), self._engine, self._limits["threads"], self._limits["memory"]

    def __setstate__(self, state: tuple[Pattern, Engine, int | None, int | str | None]) -> None:
        pattern, self._engine, threads, memory = state
        self._native = NativeUniverse(pattern._native, self._engine)
        self._limits: dict[str, Any] = Call({"threads": threads, "memory": memory}).arguments
        self._turn = threading.RLock()
