"""Making labels: each cluster's best terms, by the counts and measures of collocations."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints
from goldkey.collocations.counting import NgramWindow
from goldkey.collocations.measures import Measure, association
from goldkey.collocations.tally import Tally
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.token_ids import BORDER, Tokenizer, TokenRules
from goldkey.tables.marginals import marginal_positions

_FRACTIONS = 1024  # Tallies add whole numbers.
_SPARE = 4  # Candidates for each label, since phrases absorb their words.

Scored = dict[int, dict[str, float]]
"""For each cluster's number, its labels with their scores, best first."""


@dataclass(frozen=True)
class Options:
    ngram: int
    measure: Measure
    min_count: int
    top: int


class ClusteredText:
    """Token ids, from text in which a NUL ends each document."""

    def __init__(self, blocks: Iterable[bytes], sizes: Sequence[int], stoplist: StopList) -> None:
        """`sizes` holds the number of documents in each cluster, in the text's order."""
        tokenize = Tokenizer(TokenRules())
        self.ids = np.concatenate(list(map(tokenize, blocks)))
        self.documents = (self.ids == BORDER).cumsum(dtype=np.int32)
        self.cluster_of = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        words = tokenize.words()
        self.words = pl.Series(words, dtype=pl.String)
        self.is_stopped = np.fromiter(map(stoplist.drops, words), bool, len(words))

    def occurrences(self, ids: Array, size: int) -> list[Array]:
        """Columns: the document, then the words."""
        columns, starts = NgramWindow(size, size).occurrences(
            np.append(ids, np.zeros(size, ids.dtype))
        )
        return [self.documents[starts[0]], *columns]

    def best(self, tally: Tally, rows: Ints, scores: Floats, top: int) -> pl.DataFrame:
        """Of these rows, each cluster's `top` and any that tie with them, spelled out."""
        clusters, *words = tally.columns
        frame = pl.DataFrame({"cluster": clusters[rows], "score": scores, "row": rows})
        least = pl.col("score").top_k(top).min().over("cluster")
        frame = frame.filter(pl.col("score") >= least)
        rows = frame["row"].to_numpy()
        label = pl.concat_str([self.words.gather(column[rows]) for column in words], separator=" ")
        return frame.select("cluster", label=label, score="score")


def by_contrast(text: ClusteredText, options: Options) -> Scored:
    """A term's association with a cluster is that of a pair: the cluster, then the term."""
    is_label = ~text.is_stopped & ~text.words.str.contains(r"^\d+$|^[a-z]$").to_numpy()
    ids = text.ids * is_label[text.ids]

    def counted(size: int) -> Tally:
        """A document that repeats a term is weaker evidence than as many documents that use it."""
        (documents, *words), counts = Tally.of(text.occurrences(ids, size))
        damped = (_FRACTIONS * (1 + np.log(counts, dtype=np.float32)) + 0.5).astype(np.int64)
        columns, sums = Tally.of([text.cluster_of[documents], *words], damped)
        return Tally(columns, (sums + _FRACTIONS // 2) // _FRACTIONS)

    def candidates(tally: Tally) -> pl.DataFrame:
        size, total = len(tally.columns) - 1, sizes.sum()
        rows = np.flatnonzero(tally.counts >= options.min_count)
        count, in_cluster = tally.counts[rows], sizes[tally.columns[0][rows]]
        in_all = tally.marginal(range(1, size + 1), rows)
        scores = association([options.measure], 2, count, [in_cluster, in_all], total)[
            options.measure.name
        ]
        if np.count_nonzero(sizes) == 1:  # With nothing to stand apart from, the most frequent.
            scores = count.astype(np.float64)
        is_typical = count * total >= in_all * in_cluster
        # By the word, or a phrase would count the evidence of its words over again.
        return text.best(tally, rows[is_typical], scores[is_typical] / size, _SPARE * options.top)

    with ThreadPoolExecutor(2) as pool:
        tallies = list(pool.map(counted, range(1, options.ngram + 1)))
        clusters = len(text.cluster_of)
        sizes = np.sum([np.bincount(t.columns[0], t.counts, clusters) for t in tallies], axis=0)
        found = _first(pool.map(candidates, tallies), _SPARE * options.top)
    return {cluster: _without_repeats(labels, options.top) for cluster, labels in found.items()}


def by_association(text: ClusteredText, options: Options) -> Scored:
    """SenseClusters' way: each cluster is a corpus of its own."""
    documents, *words = text.occurrences(text.ids, options.ngram)
    tally = Tally.of([text.cluster_of[documents], *words])
    is_hidden = np.logical_or.reduce([text.is_stopped[words] for words in tally.columns[1:]])
    rows = np.flatnonzero((tally.counts >= options.min_count) & ~is_hidden)
    total, *marginals = (
        tally.marginal([0, *(position + 1 for position in some)], rows)
        for some in [(), *marginal_positions(options.ngram)]
    )
    scores = association([options.measure], options.ngram, tally.counts[rows], marginals, total)
    return _first([text.best(tally, rows, scores[options.measure.name], options.top)], options.top)


def _first(frames: Iterable[pl.DataFrame], top: int) -> Scored:
    frame = pl.concat(frames).sort("score", "label", descending=[True, False])
    lists = frame.group_by("cluster").agg(pl.col("label", "score").head(top)).rows()
    return {cluster: dict(zip(labels, scores, strict=True)) for cluster, labels, scores in lists}


def _without_repeats(candidates: dict[str, float], top: int) -> dict[str, float]:
    """A phrase takes the place, and the score, of the words and shorter phrases inside it."""
    chosen: dict[str, float] = {}
    covered: set[str] = set()
    for label, score in candidates.items():
        if label in covered:
            continue
        words = label.split(" ")
        parts = [" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)]
        absorbed = [chosen.pop(part) for part in parts if part in chosen]
        if len(chosen) == top:
            break
        chosen[label] = max([score, *absorbed])
        covered.update(parts)
    return dict(sorted(chosen.items(), key=lambda pair: -pair[1]))
