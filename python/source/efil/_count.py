"""Counting parents, and ancestors further back."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, overload

from numpy.typing import NDArray

from . import _cluster, _native
from ._errors import InputError
from ._pattern import FilePath, Pattern, PatternLike
from ._results import Answer, build, whole
from ._stacks import count_stack, is_stack

if TYPE_CHECKING:
    from distributed import Client


class Count(int):
    """A count on an infinite grid. It prints as the bare number, and a console or a notebook shows what it `covers`."""

    covers: str

    def __repr__(self) -> str:
        return f"{self} ({self.covers})"

    def __str__(self) -> str:
        return int.__repr__(self)


class Counts(dict[int, int]):
    """The same, by population."""

    covers: str

    def __repr__(self) -> str:
        return f"{self} ({self.covers})"

    def __str__(self) -> str:
        return dict.__repr__(self)


@dataclass(frozen=True)
class CountShard:
    """Only a part of a count, so not an int. `merge` adds up the parts."""

    count: int
    shard: str
    json: str = field(repr=False, compare=False)
    """The part as the command prints it under `--json`."""
    covers: str | None = field(default=None, repr=False, compare=False)


@overload
def count(
    pattern: Pattern | FilePath,
    gens: int | str = 1,
    *,
    by_population: Literal[False] = False,
    shard: None = None,
    **options: Any,
) -> int: ...
@overload
def count(
    pattern: PatternLike,
    gens: int | str = 1,
    *,
    by_population: Literal[False] = False,
    shard: None = None,
    **options: Any,
) -> Any: ...
@overload
def count(
    pattern: PatternLike, gens: int | str = 1, *, by_population: Literal[True], shard: None = None, **options: Any
) -> dict[int, int]: ...
@overload
def count(
    pattern: PatternLike,
    gens: int | str = 1,
    *,
    by_population: bool = False,
    shard: str | tuple[int, int],
    **options: Any,
) -> CountShard: ...
def count(  # type: ignore[misc]  # The overloads leave it to this signature to list the options.
    pattern: PatternLike,
    gens: int | str = 1,
    *,
    window: bool = False,
    margin: int | None = None,
    given: "PatternLike | None" = None,
    symmetry: str | None = None,
    max_population: int | None = None,
    max_overlap: int | None = None,
    by_population: bool = False,
    shard: str | tuple[int, int] | None = None,
    checkpoint: FilePath | None = None,
    client: "Client | None" = None,
    shards: int | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> int | dict[int, int] | CountShard | NDArray[Any]:
    """The exact number of ancestors `gens` generations back; with `by_population`, a dict by their live cells.

    One board as an array needs a `grid`: "torus", "walled" or "plane". A stack `(..., H, W)` is read as `step` reads
    it, and gives an array of counts, which are Python ints if a board has over 62 cells.

    On the plane, parents lie within `margin` (default 1) of the box, or with `window` need only match inside it.
    `given`, `symmetry`, `max_population` and `max_overlap` count only the parents that meet them.
    `checkpoint` is a folder from which the same call resumes. On a torus or with `gens`, `shard="I/N"` counts only a
    part, for `merge`, and a Dask `client` splits the work into `shards` tasks.
    """
    call = _native.Call(locals())
    if is_stack(pattern):
        others = (margin, given, symmetry, max_population, max_overlap, shard, checkpoint, client, shards)
        if window or by_population or any(option is not None for option in others):
            raise InputError("a stack of boards takes only gens, rule, grid and the limits; count one board at a time")
        return count_stack(call, pattern)
    if client is not None:
        call = call.replace(pattern=_native.target(call), given=_native.given(call), rule=None, grid=None)
    found = _cluster.anywhere(_native.count, call)
    return read_count(found) if shard is None else build(CountShard, found)


def read_count(found: Answer) -> int | dict[int, int]:
    rows = found["by_population"]
    bare = whole(found["count"]) if rows is None else {row["population"]: whole(row["count"]) for row in rows}
    if found["covers"] is None:
        return bare
    result: Count | Counts = Count(bare) if isinstance(bare, int) else Counts(bare)
    result.covers = found["covers"]
    return result
