"""Work on a Dask cluster. A task depends only on its arguments, so Dask can do a lost one again elsewhere."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._errors import GaveUp, InputError
from ._native import Call
from ._results import Answer

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")

# Enough to even out the load and to lose little with a worker; each shard repeats some setting up.
_SHARDS_PER_THREAD = 4
# A cluster may have no workers until its queue starts them.
_LEAST_SHARDS = 16
_MOST_SHARDS = 2**20


def anywhere(work: Callable[[Call], Answer], call: Call, is_enough: Callable[[Answer], bool] | None = None) -> Answer:
    """Does a call here or, if it has a `client`, on its workers, in shards that have a checkpoint each."""
    client, shard, count, folder = operator.itemgetter("client", "shard", "shards", "checkpoint")(call.arguments)
    if client is None:
        return work(call)
    if shard is not None:
        raise InputError("a client makes its own shards, so it excludes shard")
    if count is None:
        if folder is not None:
            raise InputError("a checkpoint on a cluster needs shards, so that the same split resumes")
        count = max(_LEAST_SHARDS, _SHARDS_PER_THREAD * sum(client.nthreads().values()))
    if not 1 <= count <= _MOST_SHARDS:
        raise InputError(f"shards must be from 1 to {_MOST_SHARDS}")
    calls = [
        call.replace(shard=(number, count), checkpoint=folder and os.path.join(os.path.abspath(folder), str(number)))
        for number in range(1, count + 1)
    ]
    shards = gather(client, partial(_finished, work), calls, call.arguments["timeout"], is_enough)
    return _native.merge(call, [shard["json"] for shard in shards]) | {"covers": shards[0].get("covers")}


def _finished(work: Callable[[Call], Answer], call: Call) -> Answer:
    found = work(call)
    if stopped := found.get("stopped"):
        raise stopped
    return found


def gather(
    client: Client,
    work: Callable[[Call], Result],
    calls: Sequence[Call],
    timeout: float | None,
    is_enough: Callable[[Result], bool] | None = None,
) -> list[Result]:
    """The result of each call, in order, or just one that `is_enough`. That, a failure or Ctrl-C stops the others."""
    from distributed import TimeoutError, as_completed

    futures = []
    try:
        for call in calls:
            futures.append(client.submit(partial(_on_worker, work, {**call.arguments, "client": None}), pure=False))
        for future in as_completed(futures, loop=client.loop, timeout=timeout):
            result = future.result()
            if is_enough is not None and is_enough(result):
                return [result]
        return list(client.gather(futures))
    except GaveUp as error:
        # One shard's partial result would read as the whole job's.
        raise GaveUp(f"a task {error}", error.limit) from error
    except TimeoutError:
        done = sum(future.status == "finished" for future in futures)
        raise GaveUp(f"gave up on time: {done} of {len(futures)} tasks were done", "time") from None
    finally:
        client.cancel(futures)


def _on_worker(work: Callable[[Call], Result], arguments: dict[str, Any]) -> Result:
    """Dask runs a task on each of a worker's threads, so by default a task takes one, and its share of the memory."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def poll() -> None:
        # Dask cannot stop a thread, so it only marks a running task that nobody waits for.
        if task.state == "cancelled":
            raise GaveUp("interrupted: the task was cancelled", "interrupted")

    share = (worker.memory_manager.memory_limit or 0) // (2 * worker.state.nthreads)
    limits = {"threads": arguments["threads"] or 1, "memory": arguments["memory"] or share or None}
    return work(Call({**arguments, **limits, "poll": poll}))
