"""Joining shards."""

from collections.abc import Sequence
from typing import Any, overload

from . import _native
from ._atlas import Atlas, read_atlas
from ._count import CountShard, read_count
from ._errors import InputError
from ._find import Found, read_found
from ._survey import Survey, read_survey


@overload
def merge(shards: Sequence[Atlas], **limits: Any) -> Atlas: ...
@overload
def merge(shards: Sequence[Found], **limits: Any) -> Found: ...
@overload
def merge(shards: Sequence[Survey], **limits: Any) -> Survey: ...
@overload
def merge(shards: Sequence[CountShard], **limits: Any) -> int | dict[int, int]: ...
def merge(  # type: ignore[misc]  # The overloads leave it to this signature to list the options.
    shards: Sequence[Survey] | Sequence[CountShard] | Sequence[Atlas] | Sequence[Found],
    *,
    threads: int | None = None,
    timeout: float | None = None,
    memory: int | str | None = None,
) -> Survey | Atlas | Found | int | dict[int, int]:
    """Joins all the shards of one job. Missing, repeated or mismatched ones raise `InputError`."""
    call = _native.Call(locals())
    for kind, read in ((Survey, read_survey), (CountShard, read_count), (Atlas, read_atlas), (Found, read_found)):
        if all(isinstance(shard, kind) for shard in shards):
            return read(_native.merge(call, [shard.json for shard in shards]))
    raise InputError("merge takes the shards of one survey, one count, one atlas or one find")
