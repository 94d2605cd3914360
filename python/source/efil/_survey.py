"""Many seeds, going forward."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _cluster, _native
from ._errors import InputError
from ._forward import Trace
from ._pattern import FilePath, Pattern
from ._results import Answer, build, reader
from ._table import Table

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Seed(Trace):
    """A seed that a survey lists, with its trace and its index among the survey's seeds."""

    index: int
    rle: str

    def __post_init__(self) -> None:
        if vars(self)["pattern"] is None:
            del vars(self)["pattern"]

    @cached_property  # type: ignore[misc]
    def pattern(self) -> Pattern:
        """It is read on first use, since a survey may list millions of seeds."""
        return Pattern(self.rle)


@dataclass(frozen=True)
class Find:
    """`count` objects of one kind in a census. `seeds` are the lowest few indices that make one, for `replay`."""

    apgcode: str | None
    name: str | None
    count: int
    seeds: list[int]
    rule: str = field(default="B3/S23", kw_only=True, repr=False)
    description: str | None = field(default=None, kw_only=True)
    """What it is, if it needs the edge of a grid and so has no apgcode."""

    @property
    def pattern(self) -> Pattern | None:
        """The cells that the apgcode stands for, unless it is that of an object too large to have any."""
        code = self.apgcode or ""
        return Pattern(code.encode(), rule=self.rule) if code.startswith("x") else None


@dataclass(frozen=True)
class GrowthCount:
    """`count` unsettled seeds that gain `cells` every `period` generations, and the lowest few of their indices."""

    period: int
    cells: int
    proved: bool
    count: int
    seeds: list[int]


@dataclass(frozen=True)
class Survey:
    """Totals over `seeds` seeds, the best of them, and those that were not shown to settle.

    `shard` is None unless this is only a part, for `merge`.
    """

    seeds: int
    extinct: int
    total_final_population: int
    unsettled: int
    top: list[Seed]
    unsettled_seeds: list[Seed] = field(repr=False)
    shard: str | None
    json: str = field(repr=False, compare=False)
    """The result as the command prints it under `--json`."""
    census: Table[Find] | None = field(default=None, repr=False)
    """The objects of the settled seeds, the commonest first, if they were asked for."""
    growth: list[GrowthCount] | None = field(default=None, repr=False)
    """The unsettled seeds that grow linearly, by their growth."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The JSON has the rule, which the objects in an older pickle lack.
        census = _ruled_census(json.loads(state["json"]))
        self.__dict__.update(state, census=None if census is None else reader(Table[Find])(census))


def survey(
    *,
    box: str | tuple[int, int] | None = None,
    soups: int | str | None = None,
    size: str | tuple[int, int] = (16, 16),
    seed: str | int | None = None,
    density: float = 0.5,
    symmetry: str = "C1",
    census: bool = False,
    replay: int | None = None,
    gens: int | str | None = None,
    max_gens: int | str | None = None,
    max_population: int | str | None = None,
    rank: Literal["peak", "final", "lifespan", "settled"] = "peak",
    top: int = 10,
    csv: FilePath | None = None,
    shard: str | tuple[int, int] | None = None,
    checkpoint: FilePath | None = None,
    client: "Client | None" = None,
    shards: int | None = None,
    rule: str | None = None,
    grid: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Survey:
    """Traces every seed in a `box`, or `soups` random ones of a `size` from a `seed`, and ranks them.

    Sizes are "WxH" or `(width, height)`. Without `gens`, each seed runs to its lifespan. `csv` is a file for a row
    a seed. `shard="I/N"` does only a part, for `merge`. `checkpoint` is a folder from which the same call resumes.
    `census` tallies the objects that the seeds settle into, `symmetry` names one of Catagolue's kinds of soup, and
    `replay` runs only the seed with that index. With a Dask `client`, the work is split into `shards` tasks, and the
    result is the same.
    """
    call = _native.Call(locals()).replace(size=read_size(box or size), seed=str(seed))
    if (box is None) == (soups is None) or (soups is None) != (seed is None):
        raise InputError("give either box, or soups and seed")
    if replay is not None:
        call = call.replace(client=None)
    elif csv is not None and client is not None:
        raise InputError("csv is written by one process, so it excludes client")
    return read_survey(_cluster.anywhere(_native.survey, call))


def read_size(size: str | tuple[int, int], least: int = 1) -> tuple[int, int]:
    sides = size.lower().split("x") if isinstance(size, str) else [str(side) for side in size]
    if len(sides) != 2 or not all(side.strip().isdecimal() and least <= int(side) <= 4096 for side in sides):
        raise InputError(f"{size!r} is not a size such as '5x4' or (5, 4), with sides of {least} to 4096")
    return int(sides[0]), int(sides[1])


def read_survey(found: Answer) -> Survey:
    return build(Survey, found, census=_ruled_census(found))


def _ruled_census(found: Answer) -> list[Answer] | None:
    return found.get("census") and [entry | {"rule": found["survey"]["rule"]} for entry in found["census"]]
