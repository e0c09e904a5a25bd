"""Counting on a Dask cluster: reaching it, sharing out the corpus, and waiting for the result."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.collocations.counting import Candidates, NgramWindow, numbered, word_names
from goldkey.collocations.distributed.plan import counting_plan
from goldkey.corpus.parts import Part, TextFile, Texts
from goldkey.corpus.token_ids import TokenRules
from goldkey.errors import GoldkeyError, InputError, SourceError, needs_extra, option, quoted
from goldkey.progress import Progress
from goldkey.tables.marginals import marginal_names

with needs_extra("distributed"):
    import dask
    import distributed

# Unlike the default shuffle's buffers, these tasks' pieces spill to disk when memory is short.
_SETTINGS = {"dataframe.shuffle.method": "tasks"}
# Dask's own setting makes the allocator ask the kernel afresh for every temporary array.
_LOCAL_SETTINGS = {
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 2**27,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 2**25,
}
_CONNECT_SECONDS, _WORKER_SECONDS = 5, 30
_LEAST_SHARE, _MOST_SHARE = 2**14, 2**27
_WORKER_AT_REST = 400 * 10**6
_MEMORY_PER_BYTE = 40  # What counting takes at worst, when no n-gram repeats.


def count_on_cluster(
    parts: Sequence[Part],
    ngrams: NgramWindow,
    rules: TokenRules,
    min_count: int,
    scheduler: Any,
    progress: Progress,
) -> Candidates:
    parts = list(map(_as_workers_see_it, parts))
    with _connected(scheduler) as client, client.as_current(), dask.config.set(_SETTINGS):
        try:
            shares = _shares(parts, _share_length(client, parts, ngrams))
            candidates, total = counting_plan(shares, ngrams, rules, min_count)
            frame, total = _computed(client, [candidates, total], progress)
        except GoldkeyError:
            raise
        except Exception as error:  # Dask raises whatever a worker, the network or it ran into.
            raise SourceError(f"the Dask cluster failed: {quoted(repr(error), 300)}") from error
    columns = [*word_names(ngrams.size), "count", *marginal_names(ngrams.size)]
    return numbered(pl.from_pandas(frame[columns]), ngrams.size, int(total))


def _as_workers_see_it(part: Part) -> Part:
    if isinstance(part, Texts):
        return part
    if part.path == "-" or not Path(part.path).is_file():
        raise InputError(
            f"a cluster's workers cannot read a pipe; with {option('scheduler')}, give files"
        )
    return replace(part, path=str(Path(part.path).absolute()))


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    if not isinstance(scheduler, str):
        yield scheduler
        return
    with ExitStack() as stack:
        address: Any = scheduler
        if scheduler == "local":
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            cluster = distributed.LocalCluster(
                host="127.0.0.1",
                n_workers=os.cpu_count(),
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


def _share_length(client: Any, parts: Sequence[Part], ngrams: NgramWindow) -> int:
    """Large shares leave less to shuffle, but each must fit in a worker's memory."""
    _require_workers(client)
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    memory = min(_spare(w["memory_limit"] or 2**40) // w["nthreads"] for w in workers)
    even = sum(part.size() or 0 for part in parts) // (2 * sum(w["nthreads"] for w in workers)) + 1
    fitting = memory // (_MEMORY_PER_BYTE * ngrams.choices * 2 ** (ngrams.size - 2))
    is_known = all(part.size() is not None for part in parts)
    return int(max(min(even if is_known else 2**24, fitting, _MOST_SHARE), _LEAST_SHARE))


def _spare(limit: int) -> int:
    return max(limit - _WORKER_AT_REST, limit // 8)


def _require_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise SourceError(
            f"the Dask scheduler has had no worker for {_WORKER_SECONDS} s; "
            f"start one with: dask worker {client.scheduler.address}"
        ) from error


def _shares(parts: Sequence[Part], length: int) -> list[list[Part]]:
    """Large files in stretches, and small ones together."""
    shares: list[list[Part]] = [[]]
    room = length
    for whole in parts:
        for part, size in _split(whole, length):
            is_stretch = isinstance(part, TextFile) and part.stop is not None
            if size > room and shares[-1]:
                shares.append([])
                room = length
            shares[-1].append(part)
            room = -1 if is_stretch else room - size  # Only a share's last part has a lookahead.
    return shares


def _split(part: Part, length: int) -> Iterator[tuple[Part, int]]:
    if isinstance(part, Texts):
        batch, size = [], 0
        for text in part.texts:
            batch.append(text)
            if (size := size + len(text)) >= length:
                yield Texts(batch), size
                batch, size = [], 0
        yield Texts(batch), size
        return
    for piece in part.split(length) if isinstance(part, TextFile) else [part]:
        yield piece, length if (known := piece.size()) is None else known


def _computed(client: Any, collections: list[Any], progress: Progress) -> Any:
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
        client.cancel(futures)
