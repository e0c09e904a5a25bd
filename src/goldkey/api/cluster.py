"""Counting on a Dask cluster: the local counter on each share, and Dask for the rest."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from goldkey.collocations.contingency import marginal_names, marginal_positions
from goldkey.collocations.counting import Candidates, Shape, count_ngrams, word_names
from goldkey.errors import GoldkeyError, InputError, SourceError, needs_extra, quoted
from goldkey.formats.corpus import Part, TextFile, Texts, blocks
from goldkey.progress import Progress
from goldkey.text.bulk_tokens import TokenRules

with needs_extra("distributed"):
    import dask
    import dask.dataframe as dd
    import distributed
    import pandas as pd

_SETTINGS = {"dataframe.convert-string": False, "dataframe.shuffle.method": "p2p"}
_CONNECT_SECONDS, _WORKER_SECONDS = 5, 30
_LEAST_SHARE, _MOST_SHARE = 2**14, 2**28
_MEMORY_PER_BYTE = 40  # What counting takes at worst, when no n-gram repeats.


def count_on_cluster(
    parts: Sequence[Part],
    shape: Shape,
    rules: TokenRules,
    min_count: int,
    scheduler: Any,
    progress: Progress,
) -> Candidates:
    parts = list(map(_as_workers_see_it, parts))
    with _connected(scheduler) as client, client.as_current(), dask.config.set(_SETTINGS):
        try:
            shares = _shares(parts, _share_length(client, parts, shape))
            candidates, total = _plan(shares, shape, rules, min_count)
            frame, total = _computed(client, [candidates, total], progress)
        except GoldkeyError:
            raise
        except Exception as error:  # Dask raises whatever a worker, the network or it ran into.
            raise SourceError(f"the Dask cluster failed: {quoted(repr(error), 300)}") from error
    words = {
        name: pl.Series(frame[name].tolist(), dtype=pl.String) for name in word_names(shape.size)
    }
    counts = {
        name: frame[name].to_numpy(np.int64) for name in ("count", *marginal_names(shape.size))
    }
    return Candidates(pl.DataFrame({**words, **counts}), int(total))


def _as_workers_see_it(part: Part) -> Part:
    if isinstance(part, Texts):
        return part
    if part.path == "-" or not Path(part.path).is_file():
        raise InputError("a cluster's workers cannot read a pipe; give --scheduler files")
    return replace(part, path=str(Path(part.path).absolute()))


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    if not isinstance(scheduler, str):
        yield scheduler
        return
    with ExitStack() as stack:
        address: Any = scheduler
        if scheduler == "local":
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
                "check the address, or use --scheduler local"
            ) from error
        stack.callback(client.close)
        yield client


def _share_length(client: Any, parts: Sequence[Part], shape: Shape) -> int:
    """Large shares leave less to shuffle, but each must fit in a worker's memory."""
    _require_workers(client)
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    memory = min((w["memory_limit"] or 2**40) // w["nthreads"] for w in workers)
    even = sum(part.size() or 0 for part in parts) // (2 * sum(w["nthreads"] for w in workers)) + 1
    fitting = memory // (_MEMORY_PER_BYTE * shape.choices * 2 ** (shape.size - 2))
    is_known = all(part.size() is not None for part in parts)
    return int(max(min(even if is_known else 2**24, fitting, _MOST_SHARE), _LEAST_SHARE))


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
            room = -1 if is_stretch else room - size  # Only a share's last part has a sequel.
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


def _plan(shares: Sequence[Sequence[Part]], shape: Shape, rules: TokenRules, min_count: int) -> Any:
    """Words travel as 64-bit hashes, and are spelled out only for the candidates."""
    keys, count = word_names(shape.size), dask.delayed(_count_share, nout=2, traverse=False)
    tasks = [count(dask.delayed(share, traverse=False), shape, rules) for share in shares]
    counted, words = zip(*tasks, strict=True)
    partial = dd.from_delayed(counted, dict.fromkeys([*keys, "count"], "int64"), verify_meta=False)
    vocabulary = dd.from_delayed(words, {"hash": "int64", "word": object}, verify_meta=False)
    vocabulary = vocabulary.shuffle("hash").map_partitions(_distinct_words, meta=vocabulary._meta)

    def summed(frame: Any, columns: list[str]) -> Any:
        return frame.groupby(columns, sort=False)["count"].sum(split_out=len(shares)).reset_index()

    ngrams = summed(partial, keys)
    candidates = ngrams[ngrams["count"] >= min_count]
    for name, positions in zip(
        marginal_names(shape.size), marginal_positions(shape.size), strict=True
    ):
        shared = [keys[position] for position in positions]
        marginal = summed(ngrams, shared).rename(columns={"count": name})
        candidates = candidates.merge(marginal[marginal[name] >= min_count], on=shared)
    for key in keys:
        spelled = candidates.merge(vocabulary, left_on=key, right_on="hash")
        candidates = spelled.drop(columns=[key, "hash"]).rename(columns={"word": key})
    return candidates, partial["count"].sum()


def _count_share(share: Sequence[Part], shape: Shape, rules: TokenRules) -> tuple[Any, Any]:
    sequel = share[-1].sequel() if share and isinstance(share[-1], TextFile) else ()
    tally, words = count_ngrams(blocks(share), shape, rules, sequel)
    spelled = pd.Series(words[2:], dtype=object)
    hashes = np.append(
        [0, 0], pd.util.hash_array(spelled.to_numpy(), categorize=False).view(np.int64)
    )
    columns = dict(zip(word_names(shape.size), map(hashes.take, tally.columns), strict=True))
    ngrams = pd.DataFrame({**columns, "count": tally.counts}, copy=False)
    return ngrams, pd.DataFrame({"hash": hashes[2:], "word": spelled})


def _distinct_words(vocabulary: Any) -> Any:
    vocabulary = vocabulary.drop_duplicates()
    if len(alike := vocabulary["word"][vocabulary["hash"].duplicated(keep=False)]):
        raise InputError(f"{quoted(alike.iloc[0])} shares a word's hash; count without --scheduler")
    return vocabulary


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
