"""Finding ancestors, and proving that there are none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from . import _cluster, _native
from ._errors import InputError
from ._forced import Forced
from ._native import Call
from ._pattern import FilePath, Pattern, PatternLike
from ._results import build

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Ancestor:
    """A pattern that becomes the target, but for `mismatches` wrong cells."""

    pattern: Pattern
    population: int
    mismatches: int

    @property
    def rle(self) -> str:
        """The pattern as RLE."""
        return self.pattern.to_rle()

    def _repr_svg_(self) -> str:
        return self.pattern._repr_svg_()


@dataclass(frozen=True)
class Deepest:
    """As far back as a search got before it gave up: an `ancestor` that becomes the target in so many `generations`."""

    generations: int
    ancestor: Ancestor


@dataclass(frozen=True)
class Ancestry:
    """What `back` found. "none" is a proof, within `margin` if there is one. `optimal` is True only once proved."""

    status: Literal["found", "closest", "none", "unknown"]
    ancestors: list[Ancestor]
    margin: int | None
    optimal: bool | None
    forced: Forced | None = None
    clues: Pattern | None = None
    deepest: Deepest | None = None
    uniform: Literal["exact", "approximate"] | None = None
    covers: str | None = field(default=None, compare=False)
    """A sentence on where ancestors were allowed to lie."""


@dataclass(frozen=True)
class Eden:
    """What `eden` showed: a `parent`, or an `orphan`, which is the box with `padding` dead cells around it."""

    verdict: Literal["garden-of-eden", "has-parent", "unknown"]
    parent: Pattern | None
    orphan: Pattern | None
    padding: int | None
    covers: str | None = field(default=None, compare=False)
    """A sentence on where ancestors were allowed to lie."""


def back(
    pattern: PatternLike,
    gens: int = 1,
    *,
    window: bool = False,
    margin: int | None = None,
    limit: int | None = None,
    all: bool = False,
    fewest: bool = False,
    closest: bool = False,
    given: "PatternLike | None" = None,
    symmetry: str | None = None,
    max_population: int | None = None,
    max_overlap: int | None = None,
    forced: bool = False,
    clues: bool = False,
    spare: int = 0,
    sheet: FilePath | None = None,
    colors: str | None = None,
    random: bool = False,
    seed: int = 0,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Ancestry:
    """Ancestors `gens` generations earlier: one, up to `limit`, or `all`.

    `fewest` looks for the fewest live cells, and `closest` accepts a near miss. When time runs out, `GaveUp` has
    the best so far as its `partial`. `window` and `margin` are as for `count`.

    The earliest generation agrees with `given`, a grid or masked array centred on the box; has `symmetry`, such as
    "C2" or "D2|"; and has at most `max_population` live cells, and `max_overlap` of the pattern's own. `forced` finds
    the cells on which all ancestors agree. `clues` makes a `given` grid under which the ancestor is the only one, and
    `seed` varies it. It has `spare` more clues than it needs, and `sheet` saves it in `colors`, as an `.svg` to print
    or an `.html` that checks itself.

    A photograph gets a board that comes to resemble it, with the status "closest".

    `random` draws one parent by `seed`, or `limit` independent ones, and `uniform` says how evenly.
    """
    return build(Ancestry, _native.back(Call(locals())))


def eden(
    pattern: PatternLike,
    *,
    window: bool = False,
    proof: FilePath | None = None,
    shrink: bool = False,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Eden:
    """Whether the pattern is a Garden of Eden. With no verdict it raises `GaveUp`.

    `window` asks about exactly the box. `proof` is a folder for a formula and its DRAT refutation. `shrink` leaves
    unspecified every cell that the orphan can do without.
    """
    return build(Eden, _native.eden(Call(locals())))


def reverse(
    boards: Iterable[PatternLike],
    gens: int | Sequence[int] = 1,
    *,
    seconds_per_board: float = 1.0,
    client: "Client | None" = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> list[Ancestor]:
    """For each board, the nearest ancestor that `seconds_per_board` allows, as in `efil judge reverse`.

    `gens` is one number, or one for each board. With a Dask `client`, each board is a task.
    """
    call = Call(locals())
    if isinstance(boards, str | bytes | Pattern):
        raise InputError("reverse takes a list of boards; back takes one")
    targets = [_native.target(call.replace(pattern=board)) for board in boards]
    depths = list(gens) if isinstance(gens, Iterable) and not isinstance(gens, str) else [gens] * len(targets)
    if len(depths) != len(targets):
        raise InputError(f"there are {len(targets)} boards and {len(depths)} values of gens")
    call = call.replace(boards=None, rule=None, grid=None)
    calls = [call.replace(pattern=target, gens=depth) for target, depth in zip(targets, depths, strict=True)]
    found = map(_native.nearest, calls) if client is None else _cluster.gather(client, _native.nearest, calls, timeout)
    return [Ancestor(*each) for each in found]
