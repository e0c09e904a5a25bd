"""Making labels: each cluster's best terms, by the counts and measures of collocations."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints
from goldkey.clusters import defaults
from goldkey.clusters.tokenised import TokenisedTexts
from goldkey.collocations.measures import MEASURES, Measure, association
from goldkey.collocations.tally import Tally
from goldkey.tables.marginals import marginal_positions

_FRACTIONS = 1024  # Tallies add whole numbers.
_SCORE = pl.col("score")
_SPARE = 4  # Candidates for each label, since phrases absorb their words.

Scored = dict[int, dict[str, float]]
"""For each cluster's number, its labels with their scores, best first."""


@dataclass(frozen=True)
class TermOptions:
    top: int
    ngram: int = defaults.NGRAM
    measure: Measure = MEASURES[defaults.MEASURE]
    min_count: int = defaults.MIN_COUNT


def by_contrast(text: TokenisedTexts, cluster_of: Array, options: TermOptions) -> Scored:
    """A term's association with a cluster is that of a pair: the cluster, then the term.

    Shares of the terms are counted twice, for the clusters' sizes and then for the scores, since
    all the counts together would take several times the room of the text.
    """
    clusters = int(cluster_of.max(initial=0)) + 1

    def counted(starts: Ints) -> Iterable[Tally]:
        for documents, *words in text.ngrams(starts, range(1, options.ngram + 1)):
            yield _damped_tally(documents, words, cluster_of)

    def cluster_sizes(starts: Ints) -> Array:
        each = (np.bincount(t.columns[0], t.counts, clusters) for t in counted(starts))
        return sum(each, np.zeros(clusters))

    def score(tally: Tally) -> None:
        size, total = len(tally.columns) - 1, sizes.sum()
        rows = np.flatnonzero(tally.counts >= options.min_count)
        count, in_cluster = tally.counts[rows], sizes[tally.columns[0][rows]]
        in_all = tally.marginal(range(1, size + 1), rows)
        scores = _association(text, options.measure, 2, count, [in_cluster, in_all], total)
        if np.count_nonzero(sizes) == 1:  # With nothing to stand apart from, the most frequent.
            scores = count.astype(np.float64)
        is_typical = count * total >= in_all * in_cluster
        # By the word, or a phrase would count the evidence of its words over again.
        best.add(tally, rows[is_typical], scores[is_typical] / size)

    best = _BestTerms(text.words, clusters, _SPARE * options.top)
    sizes = sum(text.by_first_word(cluster_sizes), np.zeros(clusters))
    text.by_first_word(lambda starts: list(map(score, counted(starts))))
    found = best.scored()
    return {cluster: _without_repeats(labels, options.top) for cluster, labels in found.items()}


def _damped_tally(documents: Array, words: list[Array], cluster_of: Array) -> Tally:
    """A document that repeats a term is weaker evidence than as many documents that use it."""
    (documents, *words), counts = Tally.of([documents, *words])
    damped = (_FRACTIONS * (1 + np.log(counts, dtype=np.float32)) + 0.5).astype(np.int64)
    columns, sums = Tally.of([cluster_of[documents], *words], damped)
    return Tally(columns, (sums + _FRACTIONS // 2) // _FRACTIONS)


def by_association(text: TokenisedTexts, cluster_of: Array, options: TermOptions) -> Scored:
    """SenseClusters' way: each cluster is a corpus of its own."""
    size, best = (
        options.ngram,
        _BestTerms(text.words, int(cluster_of.max(initial=0)) + 1, options.top),
    )

    def score(starts: Ints) -> None:
        ((documents, *words),) = text.ngrams(starts, [size])
        tally = Tally.of([cluster_of[documents], *words])
        is_hidden = np.logical_or.reduce([text.is_stopped[words] for words in tally.columns[1:]])
        rows = np.flatnonzero((tally.counts >= options.min_count) & ~is_hidden)
        total, *marginals = (
            tally.marginal([0, *(position + 1 for position in some)], rows)
            for some in [(), *marginal_positions(size)]
        )
        scores = _association(text, options.measure, size, tally.counts[rows], marginals, total)
        best.add(tally, rows, scores)

    text.by_cluster(cluster_of, score)
    return best.scored()


def _association(
    text: TokenisedTexts,
    measure: Measure,
    size: int,
    count: Array,
    marginals: list[Array],
    total: Array,
) -> Floats:
    """`clr` corrects for the number of candidates, which is not yet known but is at most this."""
    return association([measure], size, count, marginals, total, len(text.ids))[measure.name]


class _BestTerms:
    """Each cluster's best terms so far. Equal scores go by spelling."""

    def __init__(self, words: pl.Series, clusters: int, top: int) -> None:
        self._words, self._top = words, top
        self._kept = pl.DataFrame()
        self._least = np.full(clusters, -np.inf)  # What a term must score to get in.
        self._lock = Lock()

    def add(self, tally: Tally, rows: Ints, scores: Floats) -> None:
        clusters, *words = tally.columns
        may_get_in = ~(scores < self._least[clusters[rows]])
        rows, scores = rows[may_get_in], scores[may_get_in]
        frame = pl.DataFrame({"cluster": clusters[rows], "score": scores, "row": rows})
        frame = frame.filter(_SCORE.top_k(self._top).min().over("cluster") <= _SCORE)
        spelled = [self._words.gather(column[frame["row"].to_numpy()]) for column in words]
        frame = frame.select("cluster", "score", label=pl.concat_str(spelled, separator=" "))
        with self._lock:
            frame = pl.concat([self._kept, frame]).sort("score", "label", descending=[True, False])
            self._kept = frame.group_by("cluster").head(self._top)
            full = self._kept.group_by("cluster").agg(_SCORE.last(), pl.len())
            full = full.filter(pl.col("len") == self._top)
            self._least[full["cluster"].to_numpy()] = full["score"].to_numpy()

    def scored(self) -> Scored:
        lists = self._kept.group_by("cluster").agg("label", "score").rows()
        return {
            cluster: dict(zip(labels, scores, strict=True)) for cluster, labels, scores in lists
        }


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
