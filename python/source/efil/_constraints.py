"""The keywords that say which ancestors are wanted."""

from __future__ import annotations

import os
from typing import NamedTuple

from ._native import NativePattern
from ._options import optional
from ._pattern import Pattern, PatternLike, wrap


class Constraints(NamedTuple):
    """It can be pickled, and the native module reads it by attribute."""

    given: Pattern | None = None
    symmetry: str | None = None
    max_population: int | None = None
    max_overlap: int | None = None

    @property
    def native_given(self) -> NativePattern | None:
        return None if self.given is None else self.given._native


def constraints(
    given: PatternLike | None = None,
    symmetry: str | None = None,
    max_population: int | None = None,
    max_overlap: int | None = None,
) -> Constraints:
    if isinstance(given, str | bytes | os.PathLike):
        given = wrap(NativePattern.read_given(given))
    grid = None if given is None else Pattern(given)
    return Constraints(grid, symmetry, optional("max_population", max_population), optional("max_overlap", max_overlap))
