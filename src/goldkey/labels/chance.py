"""The accuracy that chance gives: that of the same labels, shuffled among the clusters."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from goldkey.arrays import Ints
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.mapping import accuracy
from goldkey.labels.matching import Clusters, Matcher
from goldkey.labels.options import LabelOptions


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


def shuffle_test(matcher: Matcher, clusters: Clusters, options: LabelOptions) -> Chance:
    """Each cluster keeps its number of labels, and each label its kinds."""
    by_cluster = [
        [(x, x in one.descriptive, x in (one.discriminating or ())) for x in one.all_labels]
        for one in clusters.values()
    ]
    pool, ends = sorted(chain(*by_cluster)), np.cumsum(list(map(len, by_cluster)))[:-1]
    random, shuffles, accuracies = np.random.default_rng(options.seed), options.shuffles, []

    def drawn(places: Ints) -> ClusterLabels:
        labels = [pool[place] for place in places.tolist()]
        return ClusterLabels(
            tuple(label for label, descriptive, _ in labels if descriptive),
            tuple(label for label, _, discriminating in labels if discriminating),
        )

    def accuracy_of(labels: Clusters) -> float:
        matches = matcher.match(labels)
        return accuracy(matches.scores, matches.columns)

    for round_ in range(1, shuffles + 1):
        shuffled = map(drawn, np.split(random.permutation(len(pool)), ends))
        accuracies.append(accuracy_of(dict(zip(clusters, shuffled, strict=True))))
        options.progress("shuffling", round_, shuffles)
    as_good = int((np.array(accuracies) >= accuracy_of(clusters) - 1e-12).sum())
    return Chance(shuffles, float(np.mean(accuracies)), (as_good + 1) / (shuffles + 1))
