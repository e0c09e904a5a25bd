"""Counting on a Dask cluster: reaching it, sharing out the corpus, and waiting for the result."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from goldkey.collocations.counting import Counted, Job
from goldkey.collocations.distributed.plan import counted_from, counting_plan
from goldkey.collocations.options import Scheduler
from goldkey.corpus.opening import Corpus
from goldkey.errors import GoldkeyError, SourceError, needs_extra, option, quoted
from goldkey.progress import Progress
from goldkey.threads import usable_cores

with needs_extra("distributed"):
    import dask
    import distributed

_SETTINGS = {
    # Unlike the default shuffle's buffers, these tasks' pieces spill to disk when memory is short.
    "dataframe.shuffle.method": "tasks",
    "dataframe.convert-string": False,  # The shares' summaries are objects, not text.
}
# Dask's own setting makes the allocator ask the kernel afresh for every temporary array.
_LOCAL_SETTINGS = {
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 2**27,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 2**25,
}
_CONNECT_SECONDS, _WORKER_SECONDS = 5, 30
_LEAST_SHARE, _UNKNOWN_SHARE, _MOST_SHARE = 2**14, 2**24, 2**27
_WORKER_AT_REST = 400 * 10**6
_MEMORY_PER_BYTE = 40  # What counting takes at worst, when no n-gram repeats.


def count_on_cluster(corpus: Corpus, job: Job, scheduler: Scheduler, progress: Progress) -> Counted:
    with _connected(scheduler) as client, client.as_current(), dask.config.set(_SETTINGS):
        try:
            plan = counting_plan(corpus.shares(_share_length(client, corpus.size(), job)), job)
            return counted_from(job, *_computed(client, plan, progress))
        except GoldkeyError:
            raise
        except Exception as error:  # Dask raises whatever a worker, the network or it ran into.
            raise SourceError(f"the Dask cluster failed: {quoted(repr(error), 300)}") from error


@contextmanager
def _connected(scheduler: Scheduler) -> Iterator[distributed.Client]:
    if not isinstance(scheduler, str):
        yield scheduler
        return
    with ExitStack() as stack:
        address: Any = scheduler
        if scheduler == "local":
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            cluster = distributed.LocalCluster(
                host="127.0.0.1",
                n_workers=usable_cores(),
                threads_per_worker=1,
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster)
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise SourceError(
                f"cannot reach a Dask scheduler at {quoted(scheduler)}; "
                f"check the address, or use {option('scheduler', 'local')}"
            ) from error
        stack.callback(client.close)
        yield client


def _share_length(client: distributed.Client, corpus_bytes: int | None, job: Job) -> int:
    """Large shares leave less to shuffle, but each must fit in a worker's memory."""
    _require_workers(client)
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    memory = min(_spare(w["memory_limit"] or 2**40) // w["nthreads"] for w in workers)
    rows = sum(r.selection.choices * max(len(r.marginals()) // 3, 1) for r in job.requests.values())
    fitting = memory // (_MEMORY_PER_BYTE * rows)
    threads = sum(worker["nthreads"] for worker in workers)
    even = _UNKNOWN_SHARE if corpus_bytes is None else corpus_bytes // (2 * threads) + 1
    return int(max(min(even, fitting, _MOST_SHARE), _LEAST_SHARE))


def _spare(limit: int) -> int:
    return max(limit - _WORKER_AT_REST, limit // 8)


def _require_workers(client: distributed.Client) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise SourceError(
            f"the Dask scheduler has had no worker for {_WORKER_SECONDS} s; "
            f"start one with: dask worker {client.scheduler.address}"
        ) from error


def _computed(client: distributed.Client, collections: list[Any], progress: Progress) -> Any:
    futures = client.compute(collections)
    try:
        seconds = 0
        while not all(f.done() for f in futures) and not any(f.status == "error" for f in futures):
            with suppress(TimeoutError):
                distributed.wait(futures, timeout=1)
            progress("counting on the cluster (s)", seconds := seconds + 1, None)
            _require_workers(client)
        return client.gather(futures)
    finally:
        for future in futures:  # `cancel` fails in the scheduler if one depends on another.
            future.release()
