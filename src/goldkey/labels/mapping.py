"""From labels to a matrix, a mapping and an accuracy; and the same for shuffled labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.errors import InputError
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.scorers.base import LabelLists, Score
from goldkey.progress import Progress

UNMATCHED = -1


@dataclass(frozen=True)
class MatrixScorer:
    """Turns labels into a matrix and a mapping. A mapping is each row's column, or UNMATCHED."""

    score: Score
    topics: int
    weight: float
    direct: Ints | None

    def scores(self, lists: LabelLists) -> Floats:
        matrix = np.asarray(self.score(lists), dtype=np.float64, order="C")
        if (
            matrix.shape != (len(lists), self.topics)
            or not 0 <= matrix.min() <= matrix.max() < np.inf
        ):
            raise InputError(
                f"the scorer must return a {len(lists)} × {self.topics} matrix "
                "of finite numbers, none negative"
            )
        return matrix

    def matrix(self, clusters: Sequence[ClusterLabels], descriptive: Floats) -> Floats:
        if not self.weight:
            return descriptive.copy()
        matrix = self.weight * self.scores([cluster.discriminating or () for cluster in clusters])
        matrix += descriptive
        return matrix

    def mapping(self, matrix: Floats) -> Ints:
        return best_mapping(matrix) if self.direct is None else self.direct


def best_mapping(matrix: Floats) -> Ints:
    """The one-to-one mapping with the largest total. A pair that shares nothing is no pair."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(matrix, maximize=True)
    mapping = np.full(len(matrix), UNMATCHED)
    mapping[rows] = np.where(matrix[rows, columns] > 0, columns, UNMATCHED)
    return mapping


def accuracy(matrix: Floats, mapping: Ints) -> float:
    rows = np.flatnonzero(mapping != UNMATCHED)
    total = matrix.sum()
    return min(float(matrix[rows, mapping[rows]].sum() / total), 1.0) if total else 0.0


@dataclass(frozen=True)
class Chance:
    """What the same labels score when they are shuffled among the clusters."""

    shuffles: int
    expected_accuracy: float
    p: float


def shuffle_test(
    scorer: MatrixScorer,
    clusters: Sequence[ClusterLabels],
    observed: float,
    shuffles: int,
    seed: int,
    progress: Progress,
) -> Chance:
    """Each cluster keeps its number of labels, and each label its kinds."""
    labels_by_cluster = [
        [
            (label, label in cluster.descriptive, label in (cluster.discriminating or ()))
            for label in {*cluster.descriptive, *(cluster.discriminating or ())}
        ]
        for cluster in clusters
    ]
    all_labels = sorted(chain.from_iterable(labels_by_cluster))
    borders = list(pairwise(accumulate(map(len, labels_by_cluster), initial=0)))
    random = np.random.default_rng(seed)
    accuracies = np.empty(shuffles)
    for round_ in range(shuffles):
        shuffled = [all_labels[place] for place in random.permutation(len(all_labels))]
        regrouped = [
            ClusterLabels(
                tuple(label for label, descriptive, _ in shuffled[low:high] if descriptive),
                tuple(label for label, _, discriminating in shuffled[low:high] if discriminating),
            )
            for low, high in borders
        ]
        matrix = scorer.matrix(
            regrouped, scorer.scores([cluster.descriptive for cluster in regrouped])
        )
        accuracies[round_] = accuracy(matrix, scorer.mapping(matrix))
        progress("shuffling", round_ + 1, shuffles)
    as_good = int((accuracies >= observed - 1e-12).sum())
    return Chance(shuffles, float(accuracies.mean()), (as_good + 1) / (shuffles + 1))
