"""Counting on a Dask cluster: the local counter on each share, then Dask's shuffles and joins.

Each share numbers its words in its own way, so words travel as 64-bit hashes.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np
import polars as pl

from goldkey.collocations.counting import Counted, Job, Seen, TableRequest, tally_blocks, word_names
from goldkey.collocations.options import Scheduler
from goldkey.collocations.tally import Tally
from goldkey.corpus.opening import Corpus
from goldkey.corpus.part import Part
from goldkey.corpus.vocabulary import BORDER
from goldkey.errors import (
    GoldkeyError,
    InputError,
    SourceError,
    needs_extra,
    option,
    quoted,
    show_flags,
    shows_flags,
)
from goldkey.progress import Progress
from goldkey.threads import usable_cores

with needs_extra("distributed"):
    import dask
    import dask.dataframe as dd
    import distributed
    import pandas as pd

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

_VOCABULARY_TYPES = {"hash": "int64", "word": "string[pyarrow]"}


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


def counting_plan(shares: Sequence[Sequence[Part]], job: Job) -> list[Any]:
    """What to compute: the shares' summaries, the candidates' words, and each request's table."""
    count, whole_job = dask.delayed(_count_share), dask.delayed(job, traverse=False)
    tasks = [count(dask.delayed(one, traverse=False), whole_job, shows_flags()) for one in shares]

    def gathered(name: str, types: dict[str, str]) -> Any:
        return dd.from_delayed([task[name] for task in tasks], types, verify_meta=False)

    tables: dict[str, Any] = {}
    for name, request in job.requests.items():
        for column, keys in _sums(request).items():
            types = dict.fromkeys([*keys, column], "int64")
            sums = gathered(f"{column} of {name}", types).shuffle(keys, ignore_index=True)
            # A marginal is never below the count, so the same threshold thins them all.
            sums = sums.map_partitions(_added_up, request.min_count, meta=types)
            tables[name] = sums if column == "count" else tables[name].merge(sums, on=keys)
        if request.of == "forms":  # Only those of the frequent candidates are to come back.
            keys = word_names(request.length)
            tables[name] = tables[name].merge(tables[str(request.length)][keys], on=keys)

    vocabulary = gathered("vocabulary", _VOCABULARY_TYPES).shuffle("hash", ignore_index=True)
    vocabulary = vocabulary.map_partitions(_distinct_words, meta=_VOCABULARY_TYPES)
    used = dd.concat(
        [t.map_partitions(_hashes_in, meta={"hash": "int64"}) for t in tables.values()]
    )
    spelled = vocabulary.merge(used, on="hash")
    spelled = spelled.map_partitions(pd.DataFrame.drop_duplicates, meta=_VOCABULARY_TYPES)
    # A frame too, since Dask cannot optimise a plan that mixes frames with other results.
    return [gathered("summary", {"summary": "object"}), spelled, *tables.values()]


def counted_from(job: Job, summaries: Any, vocabulary: Any, *frames: Any) -> Counted:
    """From the computed plan, with places in the vocabulary in place of hashes."""
    words = pl.from_pandas(vocabulary).unique("hash")
    places = pl.int_range(len(words), dtype=pl.Int32, eager=True)
    ids = pl.col(r"^w\d+$").replace_strict(words["hash"], places, return_dtype=pl.Int32)
    tables = {
        name: pl.from_pandas(frame)
        .select(*request.keys, "count", *request.marginals())
        .with_columns(ids)
        for (name, request), frame in zip(job.requests.items(), frames, strict=True)
    }
    totals, counts, tags, relations = zip(*summaries["summary"], strict=True)
    sums = sum(totals, Counter[Any]()), sum(counts, Counter[Any]())
    return Counted(tables, words["word"], Seen(*sums, set().union(*tags), set().union(*relations)))


def _sums(request: TableRequest) -> dict[str, list[str]]:
    """For the count and for each marginal, the columns of words by which it is added up."""
    by_words = {name: [request.keys[p] for p in some] for name, some in request.marginals().items()}
    return {"count": request.keys, **by_words}


def _count_share(share: Sequence[Part], job: Job, as_flags: bool) -> dict[str, Any]:
    """A frame for each name that `counting_plan` gathers."""
    show_flags(as_flags)
    reader = job.reader()
    running, seen = tally_blocks(job, reader, reader.blocks(share), reader.lookahead(share))
    spelled = reader.words()[BORDER + 1 :].to_numpy()
    hashes = pd.util.hash_array(spelled, categorize=False).view(np.int64)
    words = pd.DataFrame({"hash": hashes, "word": pd.array(spelled, "string[pyarrow]")})
    hash_by_id = np.append(np.zeros(BORDER + 1, np.int64), hashes)
    frames = {"summary": pd.DataFrame({"summary": [seen]}), "vocabulary": words}
    for name, request in job.requests.items():
        whole = running.pop(name).frequent(1)
        ids = dict(zip(request.keys, whole.columns, strict=True))
        for column, keys in _sums(request).items():
            tally = whole if column == "count" else Tally.of([ids[k] for k in keys], whole.counts)
            cells = dict(zip(keys, map(hash_by_id.take, tally.columns), strict=True))
            frames[f"{column} of {name}"] = pd.DataFrame(cells | {column: tally.counts}, copy=False)
    return frames


def _added_up(partition: Any, least: int) -> Any:
    *keys, name = partition.columns
    sums = pl.from_pandas(partition).lazy().group_by(keys).sum()
    return sums.filter(pl.col(name) >= least).collect().to_pandas()


def _hashes_in(partition: Any) -> Any:
    return pd.DataFrame({"hash": pd.unique(partition.filter(regex=r"^w\d+$").to_numpy().ravel())})


def _distinct_words(vocabulary: Any) -> Any:
    vocabulary = vocabulary.drop_duplicates()
    if len(alike := vocabulary["word"][vocabulary["hash"].duplicated(keep=False)]):
        raise InputError(f"{quoted(alike.iloc[0])} shares a word's hash; count without a cluster")
    return vocabulary
