"""The cells on which all ancestors agree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._native import Call
from ._pattern import NOTEBOOK_PIXELS, FilePath, Pattern


@dataclass(frozen=True)
class Forced:
    """The region in which ancestors lie. As a string, it is `text`.

    `text` has rows of `O` and `.` where all ancestors agree, `?` where two differ, and `~` where the search stopped
    first. `pattern` is the region in place, with both of those unspecified, and `undecided` has the `~` cells live.
    """

    text: str
    pattern: Pattern
    undecided: Pattern

    def to_array(self) -> NDArray[np.uint8]:
        """The region as 0 and 1 indexed `[y, x]`, masked where a cell is not proved forced."""
        return np.ma.asarray(self.pattern.to_array())

    def save(self, path: FilePath) -> None:
        """Writes a `.png` or `.svg`, in which cells that vary are yellow and undecided ones grey."""
        self.pattern._native.save(Call({"path": path, "gens": 0, "greyed": self.undecided._native}))

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.pattern._native.to_svg(Call({"size": NOTEBOOK_PIXELS, "greyed": self.undecided._native}))
