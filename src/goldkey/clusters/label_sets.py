"""Label sets beside the clusters that they label: matching their ids, means and paired tests."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

import numpy as np

from goldkey.clusters.coherence import diversity
from goldkey.clusters.figures import ClusterFit, LabelSetFit, LabelSetTest
from goldkey.clusters.partition import Partition
from goldkey.errors import InputError, counted, listed, option
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, natural_order
from goldkey.rankings.significance import holm, paired_t_test


@dataclass
class LabelSet:
    """Its clusters gain their figures one step at a time."""

    name: str
    partition: Partition
    is_from_documents: bool
    clusters: list[ClusterFit]

    def summed_up(self) -> LabelSetFit:
        clusters = self.clusters
        return LabelSetFit(
            name=self.name,
            clustering=self.partition.name,
            is_from_documents=self.is_from_documents,
            auc=_mean(c.auc for c in clusters),
            average_precision=_mean(c.average_precision for c in clusters),
            npmi=_mean(c.npmi for c in clusters),
            c_v=_mean(c.c_v for c in clusters),
            diversity=diversity(c.labels for c in clusters),
            absent=sum(len(c.absent) for c in clusters),
            clusters=tuple(clusters),
        )


def matched(
    name: str, labels: Mapping[str, ClusterLabels], partition: Partition, notes: list[str]
) -> list[ClusterFit]:
    """Each cluster of the documents with its labels. What has no partner is noted."""
    lists = {cluster: x.descriptive or x.discriminating or () for cluster, x in labels.items()}
    known = set(partition.ids)
    if not any(lists.get(cluster) for cluster in known):
        raise InputError(
            f"{name}: the labels are for the clusters {listed(lists, 4)}, but the documents are in "
            f"{listed(partition.ids, 4)}; give both the same ids, or another "
            f"{option('cluster_column')}"
        )
    extra = sorted(set(lists) - known - {OUTLIERS}, key=natural_order)
    bare = [cluster for cluster in partition.ids if not lists.get(cluster)]
    if extra:
        notes.append(
            f"{name}: left out the labels of {counted(len(extra), 'cluster')} "
            f"that no document is in: {listed(extra, 8)}"
        )
    if bare:
        notes.append(f"{name} has no labels for {counted(len(bare), 'cluster')}: {listed(bare, 8)}")
    if (extra, bare) == (["0"], partition.ids[-1:]) or (len(extra), bare) == (1, ["0"]):
        notes.append(f"{name} and the documents may number their clusters from 0 and from 1")
    sizes = partition.sizes().tolist()
    return [
        ClusterFit(cluster, size, tuple(dict.fromkeys(lists.get(cluster, ()))))
        for cluster, size in zip(partition.ids, sizes, strict=True)
    ]


def drop_unlabelled(sets: Sequence[LabelSet]) -> None:
    """Of one clustering's sets, a cluster that none labels counts in no mean.

    One that only some label counts as chance for the others, or silence would raise their means.
    """
    for place, same in enumerate(zip(*(one.clusters for one in sets), strict=True)):
        if not any(cluster.labels for cluster in same):
            for one in sets:
                one.clusters[place] = ClusterFit(same[0].cluster, same[0].size, (), "no_labels")


def paired_tests(sets: Sequence[LabelSetFit]) -> tuple[LabelSetTest, ...]:
    """The clusters are the sample: would one set also do better on other clusters like these?"""
    judged = sorted((s for s in sets if s.auc is not None), key=lambda s: -(s.auc or 0))
    tests = [_test(a, b) for a, b in combinations(judged, 2) if a.clustering == b.clustering]
    adjusted = holm([test.p for test in tests])
    return tuple(replace(test, p_holm=p) for test, p in zip(tests, adjusted, strict=True))


def _test(better: LabelSetFit, worse: LabelSetFit) -> LabelSetTest:
    first, second = ([c.auc for c in x.clusters if c.auc is not None] for x in (better, worse))
    leads = np.subtract(first, second)
    wins, losses = int((leads > 0).sum()), int((leads < 0).sum())
    _, p = paired_t_test(leads)
    return LabelSetTest(
        better.name, worse.name, float(leads.mean()), wins, losses, len(leads), p, p_holm=None
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
