"""Label sets beside the clusters that they label: given or made, summed up and compared."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

import numpy as np

from goldkey.arrays import Bools
from goldkey.clusters import defaults
from goldkey.clusters.findings import ClusterFit, LabelSetFit, LabelSetTest, are_names
from goldkey.clusters.partition import LEFT_OUT
from goldkey.clusters.sample import Sample, SampledPartition
from goldkey.clusters.terms import TermOptions, by_contrast
from goldkey.clusters.tokenised import TokenisedTexts
from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, counted, listed, option
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, natural_order
from goldkey.stats.paired import holm, sign_flip_p

LabelTuples = list[tuple[str, ...]]
"""Each cluster's labels, in the order of the ids."""


@dataclass(frozen=True)
class LabelSet:
    """Labels for one clustering. Each step returns a copy whose clusters have more figures.

    Attributes:
        by_half: If goldkey made the labels: those that it makes from the documents of
            `Sample.halves()`, and those from the rest. Each is judged on the other's documents.
    """

    name: str
    partition: SampledPartition
    clusters: list[ClusterFit]
    is_from_documents: bool
    by_half: tuple[LabelTuples, LabelTuples] | None = None

    @property
    def lists(self) -> LabelTuples:
        return [cluster.labels for cluster in self.clusters]

    @property
    def has_names(self) -> bool:
        return not self.is_from_documents and are_names(self.lists)

    def summed_up(self) -> LabelSetFit:
        clusters = self.clusters
        return LabelSetFit(
            name=self.name,
            clustering=self.partition.name,
            is_from_documents=self.is_from_documents,
            is_held_out=self.by_half is not None,
            auc=_mean(c.auc for c in clusters),
            average_precision=_mean(c.average_precision for c in clusters),
            npmi=_mean(c.npmi for c in clusters),
            c_v=_mean(c.c_v for c in clusters),
            diversity=_diversity(self.lists),
            absent=sum(len(c.absent) for c in clusters),
            shared_names=_shared_names(clusters),
            clusters=tuple(clusters),
        )


def given_set(
    name: str,
    labels: Mapping[str, ClusterLabels],
    partition: SampledPartition,
    is_from_documents: bool,
    notes: list[str],
) -> LabelSet:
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
    distinct = [tuple(dict.fromkeys(lists.get(cluster, ()))) for cluster in partition.ids]
    return LabelSet(name, partition, _unjudged(partition, distinct), is_from_documents)


def made_set(
    sample: Sample, partition: SampledPartition, text: TokenisedTexts, top: int | None
) -> LabelSet:
    """The labels that `describe_clusters` makes by default."""

    def made_from(is_used: Bools) -> LabelTuples:
        is_used = is_used & (partition.numbers != LEFT_OUT)
        options = TermOptions(top or defaults.TOP)
        numbers = partition.numbers[is_used]
        found = by_contrast(text.only(is_used), numbers, options) if len(numbers) else {}
        return [tuple(found.get(number, ())) for number in range(len(partition.ids))]

    if not any(lists := made_from(partition.is_drawn)):
        raise InputError(
            f"the texts hold no words to make labels of; check {option('text_column')}"
        )
    name = f"describe {partition.name}" if sample.partitions[1:] else "describe"
    by_half = made_from(sample.halves), made_from(~sample.halves)
    return LabelSet(name, partition, _unjudged(partition, lists), True, by_half)


def _unjudged(partition: SampledPartition, lists: LabelTuples) -> list[ClusterFit]:
    return list(map(ClusterFit, partition.ids, partition.full_sizes.tolist(), lists))


def paired_tests(sets: Sequence[LabelSetFit]) -> tuple[LabelSetTest, ...]:
    """The clusters are the sample: would one set also do better on other clusters like these?"""
    judged = sorted((s for s in sets if s.auc is not None), key=lambda s: -(s.auc or 0))
    tests = [_test(a, b) for a, b in combinations(judged, 2) if a.clustering == b.clustering]
    adjusted = holm([test.p for test in tests])
    return tuple(replace(test, p_holm=p) for test, p in zip(tests, adjusted, strict=True))


def _test(better: LabelSetFit, worse: LabelSetFit) -> LabelSetTest:
    first, second = ([c.auc for c in x.clusters if c.auc is not None] for x in (better, worse))
    leads = np.subtract(first, second)
    wins, losses, p = int((leads > 0).sum()), int((leads < 0).sum()), sign_flip_p(leads)
    return LabelSetTest(
        better.name, worse.name, float(leads.mean()), wins, losses, len(leads), p, p_holm=None
    )


def _diversity(lists: LabelTuples) -> float | None:
    """The share of distinct labels (Dieng, Ruiz and Blei, 2020)."""
    labels = [label for some in lists for label in _spelled_alike(some)]
    return len(set(labels)) / len(labels) if labels else None


def _shared_names(clusters: Sequence[ClusterFit]) -> dict[str, tuple[str, ...]]:
    holders = defaultdict(list)
    for cluster in clusters:
        holders[_spelled_alike(cluster.labels)].append(cluster)
    return {
        ", ".join(some[0].labels): tuple(cluster.cluster for cluster in some)
        for name, some in holders.items()
        if name and some[1:]
    }


def _spelled_alike(labels: Sequence[str]) -> frozenset[tuple[str, ...]]:
    """Without their order, case or punctuation."""
    return frozenset(filter(None, (tuple(tokens(label)) for label in labels)))


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
