"""Making labels: each cluster's best terms, by the counts and measures of collocations."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints
from goldkey.clusters.clustered_text import ClusteredText
from goldkey.collocations.measures import Measure, association
from goldkey.collocations.tally import Tally
from goldkey.tables.marginals import marginal_positions

_FRACTIONS = 1024  # Tallies add whole numbers.
_SPARE = 4  # Candidates for each label, since phrases absorb their words.
_NUMBER_OR_LETTER = r"^[\d.,:/%+#-]+$|^[a-z]$"

Scored = dict[int, dict[str, float]]
"""For each cluster's number, its labels with their scores, best first."""


@dataclass(frozen=True)
class Options:
    ngram: int
    measure: Measure
    min_count: int
    top: int


def by_contrast(text: ClusteredText, options: Options) -> Scored:
    """A term's association with a cluster is that of a pair: the cluster, then the term.

    Shares of the terms are counted twice, for the clusters' sizes and then for the scores, since
    all the counts together would take several times the room of the text.
    """
    text.hide(text.is_stopped | text.words.str.contains(_NUMBER_OR_LETTER).to_numpy())

    def counted(starts: Ints) -> Iterable[Tally]:
        for documents, *words in text.ngrams(starts, range(1, options.ngram + 1)):
            yield _damped_tally(documents, words, text.cluster_of)

    def cluster_sizes(starts: Ints) -> Array:
        each = (np.bincount(t.columns[0], t.counts, text.clusters) for t in counted(starts))
        return sum(each, np.zeros(text.clusters))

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
        return _best(text, tally, rows[is_typical], scores[is_typical] / size, wanted)

    wanted = _SPARE * options.top
    sizes = sum(text.by_first_word(cluster_sizes), np.zeros(text.clusters))
    frames = text.by_first_word(lambda starts: pl.concat(map(candidates, counted(starts))))
    found = _first(frames, wanted)
    return {cluster: _without_repeats(labels, options.top) for cluster, labels in found.items()}


def _damped_tally(documents: Array, words: list[Array], cluster_of: Array) -> Tally:
    """A document that repeats a term is weaker evidence than as many documents that use it."""
    (documents, *words), counts = Tally.of([documents, *words])
    damped = (_FRACTIONS * (1 + np.log(counts, dtype=np.float32)) + 0.5).astype(np.int64)
    columns, sums = Tally.of([cluster_of[documents], *words], damped)
    return Tally(columns, (sums + _FRACTIONS // 2) // _FRACTIONS)


def by_association(text: ClusteredText, options: Options) -> Scored:
    """SenseClusters' way: each cluster is a corpus of its own."""
    size, measure = options.ngram, options.measure

    def candidates(starts: Ints) -> pl.DataFrame:
        ((documents, *words),) = text.ngrams(starts, [size])
        tally = Tally.of([text.cluster_of[documents], *words])
        is_hidden = np.logical_or.reduce([text.is_stopped[words] for words in tally.columns[1:]])
        rows = np.flatnonzero((tally.counts >= options.min_count) & ~is_hidden)
        total, *marginals = (
            tally.marginal([0, *(position + 1 for position in some)], rows)
            for some in [(), *marginal_positions(size)]
        )
        scores = association([measure], size, tally.counts[rows], marginals, total)
        return _best(text, tally, rows, scores[measure.name], options.top)

    return _first(text.by_cluster(candidates), options.top)


def _best(text: ClusteredText, tally: Tally, rows: Ints, scores: Floats, top: int) -> pl.DataFrame:
    """Of these rows, each cluster's `top`. Only those that may be among them are spelled out."""
    clusters, *words = tally.columns
    frame = pl.DataFrame({"cluster": clusters[rows], "score": scores, "row": rows})
    frame = frame.filter(pl.col("score") >= pl.col("score").top_k(top).min().over("cluster"))
    rows = frame["row"].to_numpy()
    label = pl.concat_str([text.words.gather(column[rows]) for column in words], separator=" ")
    return frame.select("cluster", label=label, score="score")


def _first(frames: Iterable[pl.DataFrame], top: int) -> Scored:
    best = pl.DataFrame()
    for frame in frames:
        ordered = pl.concat([best, frame]).sort("score", "label", descending=[True, False])
        best = ordered.group_by("cluster").head(top)
    lists = best.group_by("cluster").agg("label", "score").rows()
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
