"""Joining shards."""

from collections.abc import Sequence
from typing import overload

from . import _native
from ._atlas import Atlas, read_atlas
from ._count import CountShard, read_count
from ._errors import InputError
from ._survey import Survey, read_survey


@overload
def merge(shards: Sequence[Atlas]) -> Atlas: ...
@overload
def merge(shards: Sequence[Survey]) -> Survey: ...
@overload
def merge(shards: Sequence[CountShard]) -> int | dict[int, int]: ...
def merge(shards: Sequence[Survey] | Sequence[CountShard] | Sequence[Atlas]) -> Survey | Atlas | int | dict[int, int]:
    """Joins all the shards of one survey, count or atlas. Missing, repeated or mismatched ones raise `InputError`."""
    for kind, read in ((Survey, read_survey), (CountShard, read_count), (Atlas, read_atlas)):
        if all(isinstance(shard, kind) for shard in shards):
            return read(_native.merge(_native.Call({}), [shard.json for shard in shards]))
    raise InputError("merge takes the shards of one survey, one count or one atlas")
