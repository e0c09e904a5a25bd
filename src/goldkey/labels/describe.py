"""Making labels: each cluster's best words and phrases, by the counts and measures of collocations."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Floats, Ints
from goldkey.collocations.contingency import marginal_positions
from goldkey.collocations.counting import Shape
from goldkey.collocations.measures import association
from goldkey.collocations.tally import Tally
from goldkey.text.bulk_tokens import BORDER, Tokenizer, TokenRules
from goldkey.text.stoplist import StopList


class ClusteredText:
    """Token ids, from text in which a NUL ends each cluster."""

    def __init__(self, blocks: Iterable[bytes], stoplist: StopList) -> None:
        tokenize = Tokenizer(TokenRules())
        self.ids = np.concatenate(list(map(tokenize, blocks)))
        self.owners = (self.ids == BORDER).cumsum(dtype=np.int32)
        words = tokenize.words()
        self.words = pl.Series(words, dtype=pl.String)
        self.is_stopped = np.fromiter(map(stoplist.drops, words), bool, len(words))

    def ngrams(self, size: int, without: Bools | None = None) -> Tally:
        """Columns: the cluster, then the words."""
        ids = self.ids if without is None else self.ids * ~without[self.ids]
        padded = np.append(ids, np.zeros(size - 1, ids.dtype))
        if size == 1:
            return Tally.of([self.owners[ids > BORDER], ids[ids > BORDER]])
        columns, (starts,) = Shape(size, size).occurrences(padded)
        return Tally.of([self.owners[starts], *columns])

    def best(self, tally: Tally, rows: Ints, scores: Floats, top: int) -> pl.DataFrame:
        """Of these rows, each cluster's `top` and any that tie with them, spelled out."""
        owners, *words = tally.columns
        frame = pl.DataFrame({"cluster": owners[rows], "score": scores, "row": rows})
        frame = frame.filter(pl.col("score").rank("min", descending=True).over("cluster") <= top)
        rows = frame["row"].to_numpy()
        label = pl.concat_str([self.words.gather(column[rows]) for column in words], separator=" ")
        return frame.select("cluster", label=label, score="score", count=tally.counts[rows])


def by_contrast(
    text: ClusteredText, ngram: int, measure: str, min_count: int, top: int
) -> pl.DataFrame:
    """A term's association with a cluster is that of a pair: the cluster, then the term."""
    not_labels = text.is_stopped | text.words.str.contains(r"^\d+$|^[a-z]$").to_numpy()
    sizes = np.bincount(text.owners[text.ids > BORDER])

    def of_size(size: int) -> pl.DataFrame:
        tally = text.ngrams(size, not_labels)
        rows = np.flatnonzero(tally.counts >= min_count)
        count, in_cluster = tally.counts[rows], sizes[tally.columns[0][rows]]
        in_all = tally.marginal(range(1, size + 1), rows)
        if np.count_nonzero(sizes) == 1:  # With nothing to stand apart from, the most frequent.
            return text.best(tally, rows, count.astype(np.float64), top)
        scores = association([measure], 2, count, [in_cluster, in_all], sizes.sum())[measure]
        is_typical = count * float(sizes.sum()) >= in_all * in_cluster.astype(np.float64)
        return text.best(tally, rows[is_typical], scores[is_typical], top)

    with ThreadPoolExecutor(2) as pool:
        return _first(pool.map(of_size, range(1, ngram + 1)), top)


def by_association(
    text: ClusteredText, ngram: int, measure: str, min_count: int, top: int
) -> pl.DataFrame:
    """SenseClusters' way: each cluster is a corpus of its own."""
    tally = text.ngrams(ngram)
    is_hidden = np.logical_or.reduce([text.is_stopped[words] for words in tally.columns[1:]])
    rows = np.flatnonzero((tally.counts >= min_count) & ~is_hidden)
    total, *marginals = (
        tally.marginal([0, *(position + 1 for position in some)], rows)
        for some in [(), *marginal_positions(ngram)]
    )
    scores = association([measure], ngram, tally.counts[rows], marginals, total)[measure]
    return _first([text.best(tally, rows, scores, top)], top)


def _first(frames: Iterable[pl.DataFrame], top: int) -> pl.DataFrame:
    frame = pl.concat(frames).sort("cluster", "score", "label", descending=[False, True, False])
    return frame.filter(pl.int_range(pl.len()).over("cluster") < top)
