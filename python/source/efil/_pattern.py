"""Patterns, and their way to and from text, files and arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arrays import LIVE, UNSPECIFIED
from ._errors import InputError
from ._native import Call, NativePattern

FilePath: TypeAlias = str | os.PathLike[str]
PatternLike: TypeAlias = "Pattern | FilePath | bytes | ArrayLike"

NOTEBOOK_PIXELS = 480


class Pattern:
    """Live cells in a box, with a position, a generation, a rule and a grid. It never changes.

    `source` is a built-in name, an apgcode, "text:WORDS", "random:WxH/SEED", "soup:C1/SEED", a path, the text or bytes
    of a pattern file or picture, another pattern, or a two-dimensional array of 0 and 1 indexed `[y, x]`, whose masked
    cells are unspecified (`?`).
    `rule` and `grid` override the source's own, and `format` settles text that has two readings. `width`, `invert`,
    `threshold` and `dither` say how a picture becomes cells. `timeout` and `memory` limit the reading.

    Patterns are equal when their cells, in place, and their rules and grids are. A pattern iterates over its live
    cells `(x, y)` in reading order, answers `(x, y) in pattern`, and combines with `|`, `&`, `-` and `^`.
    """

    __slots__ = ("_native",)
    _native: NativePattern

    def __init__(
        self,
        source: PatternLike,
        *,
        rule: str | None = None,
        grid: str | None = None,
        format: str | None = None,
        width: int | None = None,
        invert: bool = False,
        threshold: float | None = None,
        dither: bool = False,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> None:
        is_file = isinstance(source, str | bytes | os.PathLike)
        if not is_file and (format, width, invert, threshold, dither) != (None, None, False, None, False):
            raise InputError("format, width, invert, threshold and dither are for text or a picture, such as a PNG")
        self._native = NativePattern.read(Call(locals()))

    @staticmethod
    def from_cells(cells: Iterable[Iterable[int]], *, rule: str | None = None, grid: str | None = None) -> Pattern:
        """The pattern with these live cells `(x, y)`, where they are. A bounded board is centred on (0, 0)."""
        try:
            pairs = [(x, y) for x, y in cells]
        except ValueError as error:
            raise InputError("each cell is a pair (x, y)") from error
        placed = NativePattern.from_cells(pairs)
        return Pattern(placed, rule=rule, grid=grid).crop(0, 0, 0, 0) | placed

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

    def translate(self, dx: int, dy: int) -> Pattern:
        """The pattern moved right by `dx` and down by `dy`. It wraps on a torus, and must stay on any other board."""
        return self._native.translated(dx, dy)

    def transform(self, orientation: str) -> Pattern:
        """The pattern turned or mirrored about the cell (0, 0), or with its board about the board's centre.

        `orientation` is "identity", "flip_x", "flip_y", "rotate_180", "transpose", "rotate_ccw", "rotate_cw" or
        "anti_transpose".
        """
        return self._native.transformed(orientation)

    def orientations(self) -> list[Pattern]:
        """All eight results of `transform`, in the order given there."""
        return self._native.orientations()

    def crop(self, x: int, y: int, width: int, height: int) -> Pattern:
        """The cells inside a rectangle, where they are. The rectangle becomes the box."""
        return self._native.cropped(x, y, width, height)

    def union(self, other: PatternLike) -> Pattern:
        """The cells live in either. Like `&`, `-` and `^`, `|` keeps the left side's rule, grid and generation."""
        return self._native.combined("|", Pattern(other)._native)

    def intersection(self, other: PatternLike) -> Pattern:
        """The cells live in both: `&`."""
        return self._native.combined("&", Pattern(other)._native)

    def difference(self, other: PatternLike) -> Pattern:
        """The cells live in this pattern and not in the other: `-`."""
        return self._native.combined("-", Pattern(other)._native)

    def symmetric_difference(self, other: PatternLike) -> Pattern:
        """The cells live in just one: `^`."""
        return self._native.combined("^", Pattern(other)._native)

    def islands(self, reach: int = 1) -> list[Pattern]:
        """The parts, in place, that are more than `reach` apart. 1 joins cells that touch, and 2 all that interact."""
        return self._native.islands(Call(locals()))

    def canonical(self) -> Pattern:
        """The one image that all moved, turned and mirrored copies share: a key for a set or a dict of shapes."""
        return self._native.canonical()

    def same_up_to_position(self, other: PatternLike) -> bool:
        """Whether one is the other moved, whatever their rules and grids."""
        return self._native.same_up_to_position(Pattern(other)._native)

    def same_up_to_symmetry(self, other: PatternLike) -> bool:
        """Whether one is the other moved, and perhaps turned or mirrored, whatever their rules and grids."""
        return self._native.same_up_to_symmetry(Pattern(other)._native)

    def to_array(self) -> NDArray[np.uint8]:
        """The box, or the whole of a bounded board, as 0 and 1 indexed `[y, x]`; masked where unspecified."""
        width, height, cells = self._native.to_array()
        states = np.frombuffer(cells, np.uint8).reshape(height, width)
        return np.ma.masked_array(states & LIVE, states == UNSPECIFIED) if UNSPECIFIED in cells else states

    def to_rle(self) -> str:
        """The pattern as RLE, with its position, generation, rule and grid."""
        return self._native.to_text(Call({}), is_rle=True)

    def to_plaintext(self, symbols: str | None = None) -> str:
        """The pattern as rows of `.`, `O` and `?`, or as bare rows in two `symbols`, dead and then live."""
        return self._native.to_text(Call(locals()), is_rle=False)

    def save(
        self,
        path: FilePath,
        *,
        gens: int | str = 0,
        colors: str | None = None,
        size: int | None = None,
        fps: float | None = None,
        grid_lines: bool = True,
        timeout: float | None = None,
        memory: int | str | None = None,
    ) -> None:
        """Writes `.rle`, `.cells`, `.lif`, `.mc`, `.json`, `.csv` or `.npy`, each also `.gz`, or a picture.

        A `.png` or `.svg` shows the pattern `gens` generations on, and a `.gif` or `.html` shows it getting there.
        `colors` are those of live and dead cells, as in "#ffd700,#000080", and `size` is in pixels.

        It warns if another program would misread the file. It replaces the file that the pattern came from only if
        nothing else in that file is lost.
        """
        self._native.save(Call(locals()))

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
        return self._native.digest()

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return self._native.cells()

    def __contains__(self, cell: Iterable[int]) -> bool:
        pair = () if isinstance(cell, Pattern) else tuple(cell)
        if len(pair) != 2:
            raise TypeError("`in` takes a cell (x, y); `part - pattern` is empty if a whole part is there")
        return self._native.contains(*pair)

    def __or__(self, other: Pattern) -> Pattern:
        return self.union(other) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return self.intersection(other) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return self.difference(other) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        return self.symmetric_difference(other) if isinstance(other, Pattern) else NotImplemented

    def __repr__(self) -> str:
        name = f"{self.name!r}: " if self.name else ""
        _, _, width, height = self.box
        return f"<efil.Pattern {name}{self.population} live in {width}x{height}, {self.rule} on {self.grid}>"

    def _repr_svg_(self) -> str:
        return self._native.to_svg(Call({"size": NOTEBOOK_PIXELS}))

    def __getstate__(self) -> str:
        return self._native.to_json()

    def __setstate__(self, state: str) -> None:
        self._native = NativePattern.from_json(state)


def wrap(native: NativePattern) -> Pattern:
    """The native module calls this for each pattern that it returns."""
    pattern = Pattern.__new__(Pattern)
    pattern._native = native
    return pattern


def names() -> list[str]:
    """The names of the built-in patterns."""
    return _native.names()
