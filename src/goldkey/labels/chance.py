"""The accuracy that chance gives: that of the same labels, shuffled among the clusters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np

from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.options import LabelOptions

# A label, and whether it is descriptive and whether discriminating.
_Label = tuple[str, bool, bool]


@dataclass(frozen=True)
class Chance:
    """What the same labels score when they are shuffled among the clusters.

    Attributes:
        shuffles: How often they were shuffled.
        expected_accuracy: The mean accuracy of the shuffles.
        p: The share of shuffles that are as accurate as the real labels, counting those as one.
    """

    shuffles: int
    expected_accuracy: float
    p: float


def shuffle_test(
    accuracy_of: Callable[[Mapping[str, ClusterLabels]], float],
    clusters: Mapping[str, ClusterLabels],
    options: LabelOptions,
) -> Chance:
    """Each cluster keeps its number of labels, and each label its kinds."""
    all_labels, sizes = _pooled(list(clusters.values()))
    borders = dict(zip(clusters, pairwise(accumulate(sizes, initial=0)), strict=True))
    random, shuffles = np.random.default_rng(options.seed), options.shuffles
    accuracies = np.empty(shuffles)
    for round_ in range(shuffles):
        shuffled = [all_labels[place] for place in random.permutation(len(all_labels))]
        accuracies[round_] = accuracy_of(
            {cluster: _cluster_of(shuffled[low:high]) for cluster, (low, high) in borders.items()}
        )
        options.progress("shuffling", round_ + 1, shuffles)
    as_good = int((accuracies >= accuracy_of(clusters) - 1e-12).sum())
    return Chance(shuffles, float(accuracies.mean()), (as_good + 1) / (shuffles + 1))


def _pooled(clusters: Sequence[ClusterLabels]) -> tuple[list[_Label], list[int]]:
    """All clusters' labels, sorted, and how many each cluster has."""
    labels_by_cluster = []
    for cluster in clusters:
        descriptive, discriminating = set(cluster.descriptive), set(cluster.discriminating or ())
        labels_by_cluster.append(
            [(x, x in descriptive, x in discriminating) for x in descriptive | discriminating]
        )
    return sorted(chain.from_iterable(labels_by_cluster)), list(map(len, labels_by_cluster))


def _cluster_of(labels: Sequence[_Label]) -> ClusterLabels:
    return ClusterLabels(
        tuple(label for label, descriptive, _ in labels if descriptive),
        tuple(label for label, _, discriminating in labels if discriminating),
    )
