"""Another run as the gold: which of its topics survived, split, merged or vanished."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.mapping import UNMATCHED
from goldkey.labels.matrix import MatrixScorer
from goldkey.tables.names import fold_name

# One shared label in ten does not make two topics the same, however far apart the others are.
_LEAST_SHARE = 0.1


@dataclass(frozen=True)
class Changes:
    """What became of the gold run's topics, in the run that is evaluated.

    Attributes:
        survived: Each topic that one cluster carries on alone, with that cluster.
        split: Each topic that several clusters carry on, with those clusters.
        merged: Each cluster that carries on several topics, with those topics.
        vanished: The topics that no cluster resembles.
        new: The clusters that resemble no topic.
    """

    survived: dict[str, str]
    split: dict[str, tuple[str, ...]]
    merged: dict[str, tuple[str, ...]]
    vanished: tuple[str, ...]
    new: tuple[str, ...]


def neighbour_score(scorer: MatrixScorer, run: Sequence[ClusterLabels]) -> float:
    """What a topic of the gold run typically scores against the nearest other one.

    A cluster that scores no more than this against a topic is a different topic.
    """
    matrix = scorer.matrix(run).copy()
    own = float(np.median(matrix.diagonal()))
    np.fill_diagonal(matrix, 0)
    return max(float(np.median(matrix.max(axis=1))), _LEAST_SHARE * own)


def twins(clusters: Mapping[str, ClusterLabels], run: Mapping[str, ClusterLabels]) -> Ints:
    """For each cluster, the column of a topic with the very same labels, or UNMATCHED."""

    def key(labels: ClusterLabels) -> frozenset[str]:
        return frozenset(map(fold_name, labels.all_labels))

    columns: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
    for column, (topic, labels) in enumerate(run.items()):
        if labels.all_labels:
            columns[key(labels)][topic] = column
    alike = {cluster: columns[key(labels)] for cluster, labels in clusters.items()}
    return np.array(
        [same.get(c, min(same.values(), default=UNMATCHED)) for c, same in alike.items()]
    )


def changes(
    evidence: Floats, mapping: Ints, clusters: Sequence[str], topics: Sequence[str]
) -> Changes:
    """A topic is carried on by the clusters mapped to it, or failing that by its closest."""
    heirs: dict[str, list[str]] = {topic: [] for topic in topics}
    for cluster, row, mapped in zip(clusters, evidence, mapping, strict=True):
        column = row.argmax() if mapped == UNMATCHED else mapped
        if row[column]:
            heirs[topics[column]].append(cluster)
    origins: dict[str, list[str]] = {cluster: [] for cluster in clusters}
    for topic, cells in zip(topics, evidence.T, strict=True):
        if not heirs[topic] and cells.any():
            heirs[topic].append(clusters[cells.argmax()])
        for cluster in heirs[topic]:
            origins[cluster].append(topic)
    return Changes(
        survived={t: cs[0] for t, cs in heirs.items() if len(cs) == 1 and origins[cs[0]] == [t]},
        split={topic: tuple(some) for topic, some in heirs.items() if len(some) > 1},
        merged={cluster: tuple(some) for cluster, some in origins.items() if len(some) > 1},
        vanished=tuple(topic for topic, some in heirs.items() if not some),
        new=tuple(cluster for cluster, some in origins.items() if not some),
    )
