"""What a pattern settles into."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from . import _native
from ._forward import Cycle, Growth
from ._pattern import Pattern, PatternLike
from ._results import build
from ._table import Table


@dataclass(frozen=True)
class RuleRange:
    """The least and the greatest of the isotropic rules under which an object works."""

    min: str
    max: str


@dataclass(frozen=True)
class Emitted:
    """`count` objects of one kind, which a gun or puffer leaves in each period."""

    apgcode: str | None
    name: str | None
    count: int


@dataclass(frozen=True)
class Object:
    """`count` copies of a still life, oscillator, spaceship, gun or puffer, as `kind` says.

    `pattern` is what its apgcode stands for. A gun or puffer has no apgcode, and `emits` objects; nor has what needs
    the `edge` of a grid. Only an oscillator has `rotor`, `stator` and `heat`.
    """

    apgcode: str | None
    name: str | None
    count: int
    period: int
    displacement: tuple[int, int]
    pattern: Pattern = field(repr=False)
    kind: str | None = None
    description: str | None = None
    populations: tuple[int, int] | None = None
    box: tuple[int, int] | None = None
    rules: RuleRange | None = field(default=None, repr=False)
    rotor: int | None = None
    stator: int | None = None
    heat: float | None = None
    edge: str | None = field(default=None, repr=False)
    emits: tuple[Emitted, ...] | None = field(default=None, repr=False)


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
    settled: int | None = None
    growth: Growth | None = None
    summary: str = ""

    def to_pandas(self) -> Any:
        """The objects as a pandas `DataFrame`."""
        return self.objects.to_pandas()

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.summary)}</p>{self.objects._repr_html_()}"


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
    """Runs a pattern until it is shown to settle or to grow linearly, and lists its objects as Catagolue does.

    A pattern that does neither by `max_gens` or `max_population` raises `GaveUp`.
    """
    found = _native.census(_native.Call(locals()))
    for entry, cells in zip(found["objects"], found["patterns"], strict=True):
        entry["pattern"] = cells
    return build(Census, found)
