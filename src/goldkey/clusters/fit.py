"""Label fit: a cluster's labels rank all the documents, and should put its own first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints
from goldkey.clusters.figures import ClusterFit, ScoredDocument
from goldkey.clusters.partition import LEFT_OUT, Partition
from goldkey.clusters.verdict import verdict_of
from goldkey.labels.scorers.base import LabelLists, Score, checked_scores
from goldkey.progress import Progress
from goldkey.rankings.curve import Curve
from goldkey.rankings.delong import auc_interval

_CELLS_PER_BLOCK = 2**21
_EXAMPLES = 5
_SNIPPET_CHARACTERS = 240
_ROC_POINTS = 40


class DocumentScores(NamedTuple):
    """For each document of the input, the left-out ones too."""

    own: Floats
    """By its own cluster's labels; NaN if it has none."""
    rival: Ints
    """The other cluster whose labels score it highest; LEFT_OUT if none scores it above 0."""
    rival_score: Floats


class LabelFit:
    """Judges label sets against one clustering, a few rows of the score matrix at a time."""

    def __init__(self, score: Score, texts: pl.Series, clusters: Partition) -> None:
        self._score, self._texts, self._ids = score, texts, clusters.ids
        # Documents are taken in the order of their clusters, so that each cluster is a slice.
        self._rows = clusters.numbers.argsort(kind="stable")[clusters.left_out :]
        self._cluster_of = clusters.numbers[self._rows]
        self._sizes = clusters.sizes()
        self._starts = self._sizes.cumsum() - self._sizes

    def judge(
        self, clusters: Sequence[ClusterFit], progress: Progress
    ) -> tuple[list[ClusterFit], DocumentScores]:
        """These clusters, which so far hold only their labels, with the figures of fit."""
        count = len(self._texts)
        documents = DocumentScores(
            np.full(count, np.nan), np.full(count, LEFT_OUT), np.zeros(count)
        )
        judged = []
        for number, scores in enumerate(self._score_rows([c.labels for c in clusters])):
            progress("judging labels", number, len(clusters))
            judged.append(self._fit(clusters[number], number, scores.take(self._rows)))
            members = self._rows[self._members(number)]
            if clusters[number].labels:
                documents.own[members] = scores[members]
            is_best = scores > documents.rival_score
            is_best[members] = False
            best = is_best.nonzero()[0]
            documents.rival[best], documents.rival_score[best] = number, scores[best]
        return judged, documents

    def _score_rows(self, lists: LabelLists) -> Iterator[Floats]:
        step = max(_CELLS_PER_BLOCK // len(self._texts), 1)
        for start in range(0, len(lists), step):
            yield from checked_scores(self._score, lists[start : start + step], len(self._texts))

    def _fit(self, cluster: ClusterFit, number: int, scores: Floats) -> ClusterFit:
        curve = Curve.of(self._cluster_of == number, scores)
        own, rival = self._members(number), self._rival(number, scores)
        against_rival = rival_curve = None
        if rival is not None:
            pair = np.append(scores[own], scores[self._members(rival)])
            against_rival = Curve.of(np.arange(len(pair)) < cluster.size, pair)
            if against_rival.auc < 0.5:
                rival_curve = Curve.of(self._cluster_of == rival, scores)
        tp, fp = curve.outline(_ROC_POINTS)
        worst = own.start + scores[own].argsort(kind="stable")[:_EXAMPLES]
        return replace(
            cluster,
            verdict=verdict_of(curve, against_rival, rival_curve)
            if cluster.labels
            else "no_labels",
            auc=curve.auc,
            auc_ci=auc_interval(curve),
            average_precision=curve.average_precision(),
            r_precision=curve.precision_at(cluster.size).precision,
            rival=None if rival is None else self._ids[rival],
            rival_auc=against_rival.auc if against_rival else None,
            roc=tuple(zip((fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)),
            worst_members=self._documents(worst.tolist(), scores),
            best_outsiders=self._documents(_best_outside(scores, own), scores),
        )

    def _members(self, number: int) -> slice:
        return slice(self._starts[number], self._starts[number] + self._sizes[number])

    def _rival(self, number: int, scores: Floats) -> int | None:
        """By mean score, with one average document added, lest a tiny cluster win by luck."""
        sums = np.add.reduceat(scores, self._starts)
        means = np.where(sums > 0, (sums + sums.sum() / len(scores)) / (self._sizes + 1), 0)
        means[number] = 0
        return int(means.argmax()) if means.any() else None

    def _documents(self, places: list[int], scores: Floats) -> tuple[ScoredDocument, ...]:
        return tuple(
            ScoredDocument(
                row := int(self._rows[place]),
                self._ids[self._cluster_of[place]],
                float(scores[place]),
                _snippet(self._texts[row]),
            )
            for place in places
        )


def _best_outside(scores: Array, members: slice) -> list[int]:
    """An outsider that scores nothing is no example of anything."""
    left = scores.copy()
    left[members] = 0
    places: list[int] = []
    while len(places) < _EXAMPLES and left[best := int(left.argmax())] > 0:
        places.append(best)
        left[best] = 0
    return places


def _snippet(text: str) -> str:
    opening = " ".join(text[: 4 * _SNIPPET_CHARACTERS].split())
    is_cut = len(opening) > _SNIPPET_CHARACTERS or len(text) > 4 * _SNIPPET_CHARACTERS
    return opening[:_SNIPPET_CHARACTERS] + "…" * is_cut
