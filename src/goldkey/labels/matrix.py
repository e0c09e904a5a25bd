"""From clusters' labels to a matrix of scores, with a column for each topic."""

from collections.abc import Sequence

import numpy as np

from goldkey.arrays import Floats
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.scorers.base import LabelLists, Scorer, checked_scores

_CELLS_PER_BLOCK = 2**22


class MatrixScorer:
    """A scorer, prepared for the topics. A topic of many documents scores their mean."""

    def __init__(self, scorer: Scorer, documents: Sequence[Sequence[str]], weight: float) -> None:
        self.scorer, self.weight = scorer, weight
        self.score = scorer.against([text for texts in documents for text in texts])
        self._sizes = np.array([len(texts) for texts in documents])

    def matrix(self, clusters: Sequence[ClusterLabels]) -> Floats:
        """The descriptive labels' scores, plus `weight` times the discriminating labels'."""
        descriptive = self.scores([cluster.descriptive for cluster in clusters])
        if not self.weight:
            return descriptive.view()
        matrix = self.weight * self.scores([cluster.discriminating or () for cluster in clusters])
        matrix += descriptive
        return matrix

    def scores(self, lists: LabelLists) -> Floats:
        if self._sizes.max() == 1:
            return self._by_document(lists)
        starts = self._sizes.cumsum() - self._sizes
        step = max(_CELLS_PER_BLOCK // int(self._sizes.sum()), 1)
        sums = [
            np.add.reduceat(self._by_document(lists[start : start + step]), starts, axis=1)
            for start in range(0, len(lists), step)
        ]
        means: Floats = np.vstack(sums) / self._sizes
        return means

    def _by_document(self, lists: LabelLists) -> Floats:
        return checked_scores(self.score, lists, self._sizes.sum())
