"""Counting parents."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _cluster, _native
from ._constraints import Constraints, constraints
from ._options import CountRequest, FilePath, Limits, limits, optional, shard_text
from ._pattern import Pattern, PatternLike, read_within

if TYPE_CHECKING:
    from typing import TypedDict

    from distributed import Client
    from typing_extensions import Unpack

    class _Options(TypedDict, total=False):
        window: bool
        margin: int | None
        given: PatternLike | None
        symmetry: str | None
        max_population: int | None
        max_overlap: int | None
        checkpoint: FilePath | None
        client: Client | None
        shards: int | None
        rule: str | None
        grid: str | None
        threads: int | None
        timeout: float | None
        memory: int | str | None


@dataclass(frozen=True)
class CountShard:
    """Only a part of a count, so not an int. `merge` adds up the parts."""

    count: int
    shard: str
    json: str = field(repr=False, compare=False)
    """The part as the command prints it under `--json`."""


@overload
def count(
    pattern: PatternLike, *, by_population: Literal[False] = False, shard: None = None, **options: Unpack[_Options]
) -> int: ...
@overload
def count(
    pattern: PatternLike, *, by_population: Literal[True], shard: None = None, **options: Unpack[_Options]
) -> dict[int, int]: ...
@overload
def count(
    pattern: PatternLike, *, by_population: bool = False, shard: str | tuple[int, int], **options: Unpack[_Options]
) -> CountShard: ...
def count(
    pattern: PatternLike,
    *,
    window: bool = False,
    margin: int | None = None,
    given: PatternLike | None = None,
    symmetry: str | None = None,
    max_population: int | None = None,
    max_overlap: int | None = None,
    by_population: bool = False,
    shard: str | tuple[int, int] | None = None,
    checkpoint: FilePath | None = None,
    client: Client | None = None,
    shards: int | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> int | dict[int, int] | CountShard:
    """The exact number of parents; with `by_population`, a dict from live cells to parents.

    On the plane, parents lie within `margin` (default 1) of the box, or with `window` need only match inside it.
    `given`, `symmetry`, `max_population` and `max_overlap` count only the parents that meet them.
    `checkpoint` is a folder from which the same call resumes. On a torus, `shard="I/N"` counts only a part, for
    `merge`, and a Dask `client` splits the work into `shards` tasks.
    """
    wanted = constraints(given, symmetry, max_population, max_overlap)
    target, allowed = read_within(pattern, rule, grid, limits(threads, timeout, memory))
    work = partial(_count, target, wanted)
    request = CountRequest((window, optional("margin", margin, 32)), by_population, shard_text(shard), checkpoint)
    if client is not None:
        parts = _cluster.gather(client, work, _cluster.split(client, request, shards), allowed)
        return read_count(_native.merge_counts(parts))
    text = work(request, allowed)
    if request.shard is None:
        return read_count(text)
    return CountShard(_number(json.loads(text)), request.shard, text)


def _count(pattern: Pattern, wanted: Constraints, request: CountRequest, allowed: Limits) -> str:
    return _native.count(pattern._native, wanted, request, allowed)


def _number(entry: dict[str, Any]) -> int:
    # int() refuses text of over 4,300 digits, which a long board's count has.
    return int(Decimal(entry["count"]))


def read_count(text: str) -> int | dict[int, int]:
    found = json.loads(text)
    if found["by_population"] is None:
        return _number(found)
    return {entry["population"]: _number(entry) for entry in found["by_population"]}
