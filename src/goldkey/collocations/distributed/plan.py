"""The Dask graph: the local counter on each share, then Dask's shuffles and joins."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from goldkey.collocations.counting import NgramWindow, count_ngrams, word_names
from goldkey.collocations.tally import Tally
from goldkey.corpus.parts import Part, TextFile, blocks
from goldkey.corpus.token_ids import BORDER, Tokenizer, TokenRules
from goldkey.errors import InputError, needs_extra, option, quoted
from goldkey.tables.marginals import marginal_names, marginal_positions

with needs_extra("distributed"):
    import dask
    import dask.dataframe as dd
    import pandas as pd


def counting_plan(
    shares: Sequence[Sequence[Part]], ngrams: NgramWindow, rules: TokenRules, min_count: int
) -> tuple[Any, Any]:
    """The candidates and the total. Words travel as 64-bit hashes, until the last join."""
    keys, tables = word_names(ngrams.size), _tables(ngrams.size)
    count = dask.delayed(_count_share, nout=1 + len(tables))
    tasks = [count(dask.delayed(share, traverse=False), ngrams, rules) for share in shares]
    words, *partial = zip(*tasks, strict=True)

    summed = {}
    for (name, positions), pieces in zip(tables.items(), partial, strict=True):
        on = [keys[position] for position in positions]
        frame = dd.from_delayed(pieces, dict.fromkeys([*on, name], "int64"), verify_meta=False)
        shuffled = frame.shuffle(on, ignore_index=True)
        summed[name] = shuffled.map_partitions(_added_up, min_count, meta=frame._meta)
        if name == "f1":
            total = frame[name].sum()
    candidates = summed.pop("count")
    for name, marginal in summed.items():
        candidates = candidates.merge(marginal, on=[keys[p] for p in tables[name]])

    types = {"hash": "int64", "word": "string[pyarrow]"}
    vocabulary = dd.from_delayed(words, types, verify_meta=False).shuffle("hash", ignore_index=True)
    vocabulary = vocabulary.map_partitions(_distinct_words, meta=vocabulary._meta)
    for key in keys:
        spelled = candidates.merge(vocabulary, left_on=key, right_on="hash")
        candidates = spelled.drop(columns=[key, "hash"]).rename(columns={"word": key})
    return candidates, total


def _tables(size: int) -> dict[str, tuple[int, ...]]:
    """Each sum that is wanted, and the positions whose words it is summed by."""
    marginals = zip(marginal_names(size), marginal_positions(size), strict=True)
    return {"count": tuple(range(size)), **dict(marginals)}


def _count_share(share: Sequence[Part], ngrams: NgramWindow, rules: TokenRules) -> list[Any]:
    lookahead = share[-1].lookahead() if share and isinstance(share[-1], TextFile) else ()
    tokenize = Tokenizer(rules)
    tally = count_ngrams(map(tokenize, blocks(share)), ngrams, map(tokenize, lookahead))
    spelled = np.array(tokenize.words()[BORDER + 1 :], dtype=object)
    hashes = pd.util.hash_array(spelled, categorize=False).view(np.int64)
    frames = [pd.DataFrame({"hash": hashes, "word": pd.array(spelled, "string[pyarrow]")})]
    by_id, keys = np.append(np.zeros(BORDER + 1, np.int64), hashes), word_names(ngrams.size)
    for name, positions in _tables(ngrams.size).items():
        part = tally
        if name != "count":
            part = Tally.of([tally.columns[position] for position in positions], tally.counts)
        columns = {keys[p]: by_id.take(ids) for p, ids in zip(positions, part.columns, strict=True)}
        frames.append(pd.DataFrame({**columns, name: part.counts}, copy=False))
    return frames


def _added_up(partition: Any, least: int) -> Any:
    *on, name = partition.columns
    sums = pl.from_pandas(partition).lazy().group_by(on).sum()
    return sums.filter(pl.col(name) >= least).collect().to_pandas()


def _distinct_words(vocabulary: Any) -> Any:
    vocabulary = vocabulary.drop_duplicates()
    if len(alike := vocabulary["word"][vocabulary["hash"].duplicated(keep=False)]):
        raise InputError(
            f"{quoted(alike.iloc[0])} shares a word's hash; count without {option('scheduler')}"
        )
    return vocabulary
