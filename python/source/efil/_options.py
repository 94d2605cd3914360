"""Options on their way to the native module, which reads these tuples by attribute."""

import operator
import os
from typing import NamedTuple

from . import _native
from ._errors import InputError

FilePath = str | os.PathLike[str]
Until = tuple[int | None, int | None, int | None]
Reach = tuple[bool, int | None]


class Limits(NamedTuple):
    threads: int | None = None
    timeout: float | None = None
    memory: str | None = None

    def after(self, seconds: float) -> "Limits":
        """What is left once `seconds` are spent."""
        return self if self.timeout is None else self._replace(timeout=max(0.0, self.timeout - seconds))


class ReadRequest(NamedTuple):
    rule: str | None
    grid: str | None
    format: str | None = None
    width: int | None = None
    invert: bool = False
    threshold: float | None = None
    dither: bool = False


class SurveyRequest(NamedTuple):
    size: tuple[int, int]
    soups: tuple[int, str, float] | None
    until: Until
    rule: str | None
    grid: str | None
    rank: str
    top: int
    csv: FilePath | None
    shard: str | None
    checkpoint: FilePath | None
    census: bool
    symmetry: str
    replay: int | None


class CountRequest(NamedTuple):
    reach: Reach
    by_population: bool
    shard: str | None
    checkpoint: FilePath | None


class AtlasRequest(NamedTuple):
    rule: str | None
    grid: str
    shard: str | None
    checkpoint: FilePath | None


class BackRequest(NamedTuple):
    gens: int
    reach: Reach
    limit: int | None
    all: bool
    fewest: bool
    closest: bool
    constraints: tuple[object, ...]
    forced: bool
    clues: bool
    seed: int
    random: bool


def whole(name: str, value: int | str, bits: int | None = 64) -> int:
    """A whole number below 2^bits. Text may be a power, as "2^40" or "1e30"; a float would have lost digits."""
    if isinstance(value, float):
        raise TypeError(f"{name} must be an int, or text such as '1e30', and not a float")
    number = _native.parse_generations(value) if isinstance(value, str) else operator.index(value)
    if number < 0 or (bits is not None and number.bit_length() > bits):
        raise InputError(f"{name} must be from 0 to 2^{bits} - 1" if bits else f"{name} must not be negative")
    return number


def optional(name: str, value: int | str | None, bits: int = 64) -> int | None:
    return None if value is None else whole(name, value, bits)


def limits(threads: int | None, timeout: float | None, memory: int | str | None) -> Limits:
    return Limits(optional("threads", threads, 16), timeout, None if memory is None else str(memory))


def until(gens: int | str | None, max_gens: int | str | None, max_population: int | str | None) -> Until:
    if gens is not None and (max_gens, max_population) != (None, None):
        raise InputError("max_gens and max_population limit the search for a lifespan, so they exclude gens")
    return optional("gens", gens), optional("max_gens", max_gens), optional("max_population", max_population)


def shard_text(shard: str | tuple[int, int] | None) -> str | None:
    return f"{shard[0]}/{shard[1]}" if isinstance(shard, tuple) else shard
