"""The Dask graph: the local counter on each share, then Dask's shuffles and joins.

Each share numbers its words in its own way, so words travel as 64-bit hashes.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from goldkey.collocations.counting import Counted, Job, Seen, TableRequest, tally_blocks, word_names
from goldkey.collocations.tally import Tally
from goldkey.corpus.part import Part
from goldkey.corpus.token_ids import BORDER
from goldkey.errors import InputError, needs_extra, quoted, show_flags, shows_flags
from goldkey.tables.marginals import Positions

with needs_extra("distributed"):
    import dask
    import dask.dataframe as dd
    import pandas as pd

_VOCABULARY_TYPES = {"hash": "int64", "word": "string[pyarrow]"}


class _Sum(NamedTuple):
    """A request's counts, added up by the words at some positions: `count`, or a marginal."""

    request: str
    column: str
    positions: Positions

    @property
    def keys(self) -> list[str]:
        return [f"w{position + 1}" for position in self.positions]


def counting_plan(shares: Sequence[Sequence[Part]], job: Job) -> list[Any]:
    """What to compute: the shares' summaries, the candidates' words, and each request's table."""
    sums, as_flags = list(_sums(job.requests)), shows_flags()
    count = dask.delayed(_count_share, nout=2 + len(sums))
    whole_job = dask.delayed(job, traverse=False)
    tasks = [count(dask.delayed(share, traverse=False), whole_job, as_flags) for share in shares]
    summaries, words, *pieces_by_sum = zip(*tasks, strict=True)

    tables: dict[str, Any] = {}
    for one, pieces in zip(sums, pieces_by_sum, strict=True):
        types = dict.fromkeys([*one.keys, one.column], "int64")
        frame = dd.from_delayed(pieces, types, verify_meta=False)
        # A marginal is never below the count, so the same threshold thins them all.
        request = job.requests[one.request]
        frame = frame.shuffle(one.keys, ignore_index=True).map_partitions(
            _added_up, request.min_count, meta=types
        )
        if request.of == "forms":  # Only those of the frequent candidates are to come back.
            keys = word_names(request.length)
            frame = frame.merge(tables[str(request.length)][keys], on=keys)
        if one.column != "count":
            frame = tables[one.request].merge(frame, on=one.keys)
        tables[one.request] = frame

    vocabulary = dd.from_delayed(words, _VOCABULARY_TYPES, verify_meta=False)
    vocabulary = vocabulary.shuffle("hash", ignore_index=True).map_partitions(
        _distinct_words, meta=_VOCABULARY_TYPES
    )
    used = dd.concat(
        [t.map_partitions(_hashes_in, meta={"hash": "int64"}) for t in tables.values()]
    )
    spelled = vocabulary.merge(used, on="hash")
    spelled = spelled.map_partitions(pd.DataFrame.drop_duplicates, meta=_VOCABULARY_TYPES)
    # A frame too, since Dask cannot optimise a plan that mixes frames with other results.
    summary = dd.from_delayed(summaries, {"summary": "object"}, verify_meta=False)
    return [summary, spelled, *tables.values()]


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


def _sums(requests: dict[str, TableRequest]) -> Iterator[_Sum]:
    for name, request in requests.items():
        yield _Sum(name, "count", tuple(range(len(request.keys))))
        yield from (_Sum(name, *marginal) for marginal in request.marginals().items())


def _count_share(share: Sequence[Part], job: Job, as_flags: bool) -> list[Any]:
    show_flags(as_flags)
    reader = job.reader()
    running, seen = tally_blocks(job, reader, reader.blocks(share), reader.lookahead(share))
    tallies = {name: running.pop(name).frequent(1) for name in job.requests}
    spelled = reader.words()[BORDER + 1 :].to_numpy()
    hashes = pd.util.hash_array(spelled, categorize=False).view(np.int64)
    words = pd.DataFrame({"hash": hashes, "word": pd.array(spelled, "string[pyarrow]")})
    hash_by_id = np.append(np.zeros(BORDER + 1, np.int64), hashes)

    def frame(one: _Sum) -> Any:
        tally = tallies[one.request]
        if one.column != "count":
            tally = Tally.of([tally.columns[position] for position in one.positions], tally.counts)
        columns = dict(zip(one.keys, map(hash_by_id.take, tally.columns), strict=True))
        return pd.DataFrame({**columns, one.column: tally.counts}, copy=False)

    return [pd.DataFrame({"summary": [seen]}), words, *map(frame, _sums(job.requests))]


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
