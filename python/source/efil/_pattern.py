"""Patterns, and their way to and from text, files and arrays."""

from __future__ import annotations

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import InputError
from ._native import NativePattern
from ._options import FilePath, Limits, optional, whole

PatternLike: TypeAlias = "Pattern | FilePath | bytes | ArrayLike"

_LIVE, _UNSPECIFIED = 1, 2


class Pattern:
    """Live cells in a box, with a position, a generation, a rule and a grid. It never changes.

    `source` is a built-in name, an apgcode, a path, the text or bytes of a pattern file, another pattern, or a
    two-dimensional array of 0 and 1 indexed `[y, x]`, whose masked cells are unspecified (`?`). `rule` and `grid`
    override the source's own. `width` scales a PNG picture to that many cells across.

    Patterns are equal when their cells, in place, and their rules and grids are.
    """

    __slots__ = ("_native",)
    _native: NativePattern

    def __init__(
        self, source: PatternLike, *, rule: str | None = None, grid: str | None = None, width: int | None = None
    ) -> None:
        if isinstance(source, str | bytes | os.PathLike):
            self._native = NativePattern.read(source, rule, grid, optional("width", width, 32))
        elif width is not None:
            raise InputError("width scales a PNG picture, and this pattern is not one")
        else:
            given = source._native if isinstance(source, Pattern) else _from_array(source)
            self._native = given.with_overrides(rule, grid)

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._native.population()

    @property
    def generation(self) -> int:
        """The generation that the pattern is at."""
        return self._native.generation()

    @property
    def bbox(self) -> tuple[int, int, int, int] | None:
        """The live cells' bounds as `(x, y, width, height)`, or None if there are none. y grows downwards."""
        return self._native.bounds()

    @property
    def box(self) -> tuple[int, int, int, int]:
        """The box as `(x, y, width, height)`. Its dead cells are part of a backward question."""
        return self._native.frame()

    @property
    def rule(self) -> str:
        """The rule, such as "B3/S23"."""
        return self._native.rule()

    @property
    def grid(self) -> str:
        """Either "plane", or a bounded grid in Golly's notation, such as "T30,20"."""
        return self._native.grid()

    @property
    def name(self) -> str | None:
        """The name that the pattern's file gave it."""
        return self._native.name()

    def to_array(self) -> NDArray[np.uint8]:
        """The box, or the whole of a bounded board, as 0 and 1 indexed `[y, x]`; masked where unspecified."""
        width, height, cells = self._native.to_array()
        states = np.frombuffer(cells, np.uint8).reshape(height, width)
        return np.ma.masked_array(states & _LIVE, states == _UNSPECIFIED) if _UNSPECIFIED in cells else states

    def to_rle(self) -> str:
        """The pattern as RLE, with its position, generation, rule and grid."""
        return self._native.to_rle()

    def to_plaintext(self) -> str:
        """The pattern as rows of `.`, `O` and `?`."""
        return self._native.to_plaintext()

    def save(self, path: FilePath, *, gens: int | str = 0) -> None:
        """Writes `.rle`, `.cells`, `.lif` or `.mc`, each also `.gz`, or a picture.

        A `.png` or `.svg` shows the pattern `gens` generations on, and a `.gif` shows it getting there.
        """
        self._native.save(path, whole("gens", gens, None), Limits())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        cells = self.to_array()
        if np.ma.is_masked(cells):
            raise InputError("a plain array cannot hold unspecified cells; to_array() masks them")
        return np.asarray(cells, dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return (self.rule, self.grid) == (other.rule, other.grid) and self._native.same_cells(other._native)

    def __hash__(self) -> int:
        return hash((self.population, self.bbox))

    def __repr__(self) -> str:
        name = f"{self.name!r}: " if self.name else ""
        _, _, width, height = self.box
        return f"<efil.Pattern {name}{self.population} live in {width}x{height}, {self.rule} on {self.grid}>"

    def _repr_svg_(self) -> str:
        return self._native.to_svg()

    def __getstate__(self) -> str:
        return self._native.to_json()

    def __setstate__(self, state: str) -> None:
        self._native = NativePattern.from_json(state)


def _from_array(source: object) -> NativePattern:
    try:
        cells: np.ma.MaskedArray[Any, Any] = np.ma.asarray(source)
    except ValueError as error:
        raise InputError("a pattern's rows must all have one length") from error
    if cells.ndim != 2 or cells.dtype.kind not in "biuf":
        raise InputError(f"a pattern is a two-dimensional array of 0 and 1, not {cells.shape} of {cells.dtype}")
    values = cells.filled(0)
    if len(strays := np.argwhere((values != 0) & (values != 1))):
        y, x = strays[0]
        raise InputError(f"a cell is 0 or 1, and [{y}, {x}] is {values[y, x]}")
    states = values.astype(np.uint8)
    states[np.ma.getmaskarray(cells)] = _UNSPECIFIED
    return NativePattern.from_array(cells.shape[1], cells.shape[0], states.tobytes())


def wrap(native: NativePattern) -> Pattern:
    pattern = Pattern.__new__(Pattern)
    pattern._native = native
    return pattern


def names() -> list[str]:
    """The names of the built-in patterns."""
    return _native.names()
