"""Every board of a small grid at once."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _cluster, _native
from ._errors import InputError
from ._pattern import FilePath, Pattern
from ._results import Answer, build

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Period:
    """The cycles of one period, the `boards` that end in one, and the most generations that a board takes to."""

    cycles: int
    boards: int
    on_cycles: int
    longest_transient: int


@dataclass(frozen=True)
class Transient:
    """A board, and the `generations` that it takes to enter its cycle."""

    generations: int
    pattern: Pattern


@dataclass(frozen=True)
class Example:
    """A board whose `kind` is "garden-of-eden", "most-parents", or "cycle", which has a `period`."""

    kind: str
    parents: int
    period: int | None
    pattern: Pattern


@dataclass(frozen=True)
class Atlas:
    """What all `boards` of a grid do. `parents` maps each number of parents to the boards that have it.

    `shard` is None unless this is only a part, for `merge`.
    """

    boards: int
    gardens_of_eden: int
    vanishing: int
    parents: dict[int, int] = field(repr=False)
    periods: dict[int, Period]
    longest_transient: Transient | None
    shard: str | None
    json: str = field(repr=False, compare=False)
    """The result as the command prints it under `--json`."""
    examples: tuple[Example, ...] = field(default=(), repr=False)

    def _repr_svg_(self) -> str | None:
        return None if self.shard else _native.plot_atlas(self.json, None)


def atlas(
    grid: str,
    *,
    rule: str | None = None,
    plot: FilePath | None = None,
    shard: str | tuple[int, int] | None = None,
    checkpoint: FilePath | None = None,
    client: "Client | None" = None,
    shards: int | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Atlas:
    """Counts the parents and finds the cycle of every board on a bounded `grid` of at most 36 cells.

    `plot` is a `.svg` or `.png` of how many boards have how many parents. `shard="I/N"` does only a part, for `merge`.
    `checkpoint` is a folder from which the same call resumes. A Dask `client` splits the work into `shards` tasks.
    """
    call = _native.Call(locals())
    if plot is not None and shard is not None:
        raise InputError("a plot is of a whole atlas, so it excludes shard")
    found = _cluster.anywhere(_native.atlas, call)
    if plot is not None:
        _native.plot_atlas(found["json"], plot)
    return read_atlas(found)


def read_atlas(found: Answer) -> Atlas:
    for board in filter(None, [found["longest_transient"], *(found["examples"] or ())]):
        board["pattern"] = Pattern(board["rle"])
    parents = {row["parents"]: row["boards"] for row in found["parents"]}
    return build(Atlas, found, parents=parents, periods={row["period"]: build(Period, row) for row in found["periods"]})
