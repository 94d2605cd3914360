"""Finding ancestors, and proving that there are none."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from . import _cluster, _native
from ._constraints import constraints
from ._errors import InputError, unless_gave_up
from ._forced import Forced
from ._options import BackRequest, FilePath, Limits, limits, optional, whole
from ._pattern import Pattern, PatternLike, read_within, wrap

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


@dataclass(frozen=True)
class Eden:
    """What `eden` showed: a `parent`, or an `orphan`, which is the box with `padding` dead cells around it."""

    verdict: Literal["garden-of-eden", "has-parent", "unknown"]
    parent: Pattern | None
    orphan: Pattern | None
    padding: int | None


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
    given: PatternLike | None = None,
    symmetry: str | None = None,
    max_population: int | None = None,
    max_overlap: int | None = None,
    forced: bool = False,
    clues: bool = False,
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
    `seed` varies it.

    `random` draws one parent by `seed`, or `limit` independent ones, and `uniform` says how evenly.
    """
    target, allowed = read_within(pattern, rule, grid, limits(threads, timeout, memory))
    reach = (window, optional("margin", margin, 32))
    wanted = constraints(given, symmetry, max_population, max_overlap), forced, clues, whole("seed", seed), random
    request = BackRequest(whole("gens", gens, 32), reach, optional("limit", limit), all, fewest, closest, *wanted)
    text, ancestors, grids, reached = _native.back(target._native, request, allowed)
    found = json.loads(text)
    region, undecided, puzzle = (None if grid is None else wrap(grid) for grid in grids)
    result = Ancestry(
        found["status"],
        [_ancestor(*each) for each in ancestors],
        found["margin"],
        found["optimal"],
        forced=Forced(found["forced"], region, undecided) if region and undecided else None,
        clues=puzzle,
        deepest=None if reached is None else Deepest(reached[0], _ancestor(*reached[1])),
        uniform=found["uniform"],
    )
    unless_gave_up(found["gave_up"], found["known"], result)
    return result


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
    target, allowed = read_within(pattern, rule, grid, limits(threads, timeout, memory))
    text, *shown = _native.eden(target._native, window, proof, shrink, allowed)
    found = json.loads(text)
    parent, orphan = (None if native is None else wrap(native) for native in shown)
    result = Eden(found["verdict"], parent, orphan, found["padding"])
    unless_gave_up(found["gave_up"], found["known"], result)
    return result


def reverse(
    boards: Iterable[PatternLike],
    gens: int | Sequence[int] = 1,
    *,
    seconds_per_board: float = 1.0,
    client: Client | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> list[Ancestor]:
    """For each board, the nearest ancestor that `seconds_per_board` allows, as in `efil judge reverse`.

    `gens` is one number, or one for each board. With a Dask `client`, each board is a task.
    """
    if isinstance(boards, str | bytes | Pattern):
        raise InputError("reverse takes a list of boards; back takes one")
    targets = [Pattern(board, rule=rule, grid=grid) for board in boards]
    depths = list(gens) if isinstance(gens, Iterable) else [gens] * len(targets)
    if len(depths) != len(targets):
        raise InputError(f"there are {len(targets)} boards and {len(depths)} values of gens")
    jobs = [(target, whole("gens", depth, 32)) for target, depth in zip(targets, depths, strict=True)]
    work, allowed = partial(_reverse, seconds_per_board), limits(threads, timeout, memory)
    if client is not None:
        return _cluster.gather(client, work, jobs, allowed)
    start = time.monotonic()
    return [work(job, allowed.after(time.monotonic() - start)) for job in jobs]


def _reverse(seconds: float, job: tuple[Pattern, int], allowed: Limits) -> Ancestor:
    return _ancestor(*_native.nearest(job[0]._native, job[1], seconds, allowed))


def _ancestor(native: _native.NativePattern, population: int, mismatches: int) -> Ancestor:
    return Ancestor(wrap(native), population, mismatches)
