"""Work on a Dask cluster. A task depends only on its arguments, so Dask can do a lost one again elsewhere."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ._errors import GaveUp, InputError
from ._options import AtlasRequest, CountRequest, Limits, SurveyRequest, whole

if TYPE_CHECKING:
    from distributed import Client

Job = TypeVar("Job")
Result = TypeVar("Result")
Request = TypeVar("Request", AtlasRequest, CountRequest, SurveyRequest)

# Enough to even out the load and to lose little with a worker; each shard repeats some setting up.
_SHARDS_PER_THREAD = 4
# A cluster may have no workers until its queue starts them.
_LEAST_SHARDS = 16


def split(client: Client, request: Request, shards: int | None) -> list[Request]:
    """One request for each shard, with a checkpoint of its own."""
    if request.shard is not None:
        raise InputError("a client makes its own shards, so it excludes shard")
    if shards is None:
        if request.checkpoint is not None:
            raise InputError("a checkpoint on a cluster needs shards, so that the same split resumes")
        shards = max(_LEAST_SHARDS, _SHARDS_PER_THREAD * sum(client.nthreads().values()))
    count = whole("shards", shards, 20)
    folder = request.checkpoint and os.path.abspath(request.checkpoint)
    return [
        request._replace(shard=f"{number}/{count}", checkpoint=folder and os.path.join(folder, str(number)))
        for number in range(1, count + 1)
    ]


def gather(client: Client, work: Callable[[Job, Limits], Result], jobs: Sequence[Job], allowed: Limits) -> list[Result]:
    """The result of each job, in order. The first failure, the timeout or Ctrl-C cancels those not yet started."""
    from distributed import TimeoutError, as_completed

    futures = [client.submit(partial(_on_worker, work, job, allowed), pure=False) for job in jobs]
    try:
        for future in as_completed(futures, timeout=allowed.timeout):
            future.result()
        return list(client.gather(futures))
    except GaveUp as error:
        # One shard's partial result would read as the whole job's.
        raise GaveUp(f"a task {error}", error.limit) from error
    except TimeoutError:
        done = sum(future.status == "finished" for future in futures)
        raise GaveUp(f"gave up on time: {done} of {len(futures)} tasks were done", "time") from None
    finally:
        client.cancel(futures)


def _on_worker(work: Callable[[Job, Limits], Result], job: Job, allowed: Limits) -> Result:
    """Dask runs a task on each of a worker's threads, so by default a task takes one, and its share of the memory."""
    from distributed import get_worker

    worker = get_worker()
    share = (worker.memory_manager.memory_limit or 0) // (2 * worker.state.nthreads)
    return work(job, Limits(allowed.threads or 1, allowed.timeout, allowed.memory or (str(share) if share else None)))
