"""Joining shards."""

from collections.abc import Sequence
from typing import Any, overload

from . import _native
from ._atlas import Atlas, read_atlas
from ._count import CountShard, read_count
from ._errors import InputError
from ._find import Found
from ._results import build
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
    kinds = {type(shard) for shard in shards}
    if len(kinds) > 1 or not kinds <= {Survey, CountShard, Atlas, Found}:
        raise InputError("merge takes the shards of one survey, one count, one atlas or one find")
    found = _native.merge(call, [shard.json for shard in shards])
    if isinstance(shards[0], CountShard):
        return read_count(found | {"covers": shards[0].covers})
    return read_survey(found) if Survey in kinds else read_atlas(found) if Atlas in kinds else build(Found, found)
