"""Still lifes, oscillators and spaceships."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from . import _cluster, _native
from ._pattern import FilePath, Pattern, PatternLike
from ._results import Answer, build
from ._survey import read_size
from ._table import Table

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class FoundObject:
    """A solution that has been run forward. Its `population` is that of its least phase, except under `most`."""

    apgcode: str | None
    name: str | None
    population: int
    period: int
    displacement: tuple[int, int]
    rle: str = field(repr=False)

    @property
    def pattern(self) -> Pattern:
        """Generation 0."""
        return Pattern(self.rle)


@dataclass(frozen=True)
class Found:
    """What `find` found. A `status` of "none" is a proof, and a shard's is never that.

    `partial` is the longest unfinished ship of a search of any length, as RLE.
    """

    status: Literal["found", "none", "unknown"]
    objects: Table[FoundObject]
    count: int | None
    optimal: bool | None
    partial: str | None
    shard: str | None
    json: str = field(repr=False, compare=False)
    """The result as the command prints it under `--json`."""


def find(
    period: int,
    *,
    box: str | tuple[int, int] | None = None,
    shift: tuple[int, int] = (0, 0),
    symmetry: str | None = None,
    given: "PatternLike | None" = None,
    max_population: int | None = None,
    limit: int | None = None,
    all: bool = False,
    fewest: bool = False,
    most: bool = False,
    count: bool = False,
    shard: str | tuple[int, int] | None = None,
    checkpoint: FilePath | None = None,
    client: "Client | None" = None,
    shards: int | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Found:
    """Finds patterns that stay in a `box` for exactly `period` generations, and are then back, moved by `shift`.

    A side of 0 searches for a spaceship of any length. `symmetry` is as for `back`, or "glide". One object is returned
    unless `limit`, `all`, `fewest`, `most` or `count` asks for something else.

    `shard="I/N"` does only a part, for `merge`. `checkpoint` is a folder from which the same call resumes. A Dask
    `client` splits the work into `shards` tasks. Giving up raises `GaveUp`, whose `partial` has what was found.
    """
    call = _native.Call(locals()).replace(box=None if box is None else read_size(box, least=0), shift=tuple(shift))
    if client is not None:
        call = call.replace(given=_native.given(call))

    def is_enough(shard: Answer) -> bool:
        return not (all or fewest or most or count) and len(shard["objects"]) >= int(limit or 1)

    return build(Found, _cluster.anywhere(_native.find, call, is_enough))
