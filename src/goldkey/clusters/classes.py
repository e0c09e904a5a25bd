"""How well a clustering agrees with known classes, or with other runs.

All figures come from one sparse table.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, Ints, distinct, runs, starts_run
from goldkey.clusters.findings import Clustering
from goldkey.clusters.partition import LEFT_OUT, Partition
from goldkey.errors import InputError, quoted

_LEAST_PEER_ARI = 0.02
"""Random runs of a few hundred documents or more stay under this."""


class CrossTable(NamedTuple):
    """The filled cells of a table of documents by cluster and class, or by two clusterings."""

    clusters: Ints
    classes: Ints
    counts: Ints

    @classmethod
    def of(cls, clusters: Ints, classes: Ints) -> "CrossTable":
        """Of each document's two numbers. One that either leaves out is not counted."""
        width = int(classes.max(initial=0)) + 1
        keys = (clusters * width + classes)[(clusters != LEFT_OUT) & (classes != LEFT_OUT)]
        keys, counts = runs(np.sort(keys))
        return cls(keys // width, keys % width, counts)

    def totals(self, groups: Ints) -> Ints:
        """The documents of each cluster or class, whichever `groups` is."""
        return np.bincount(groups, self.counts).astype(np.int64)

    def largest_by(self, groups: Ints) -> Ints:
        """The place of each group's largest cell."""
        order = np.lexsort((-self.counts, groups))
        return order[starts_run(groups[order])]

    def adjusted_rand(self) -> float:
        """Hubert and Arabie (1985), in Python's integers, as the products outgrow 64 bits."""
        both, by_cluster, by_class, every = (
            int((sizes * (sizes - 1) // 2).sum())
            for sizes in (self.counts, *map(self.totals, self[:2]), self.counts.sum())
        )
        if both == by_cluster == by_class:
            return 1.0
        chance = by_cluster * by_class
        return 2 * (both * every - chance) / ((by_cluster + by_class) * every - 2 * chance)

    def nmi_and_ami(self) -> tuple[float, float]:
        """Over the arithmetic mean of the entropies (Vinh, Epps and Bailey, 2010)."""
        cluster_sizes, class_sizes = (sizes[sizes > 0] for sizes in map(self.totals, self[:2]))
        if 0 < len(self.counts) == len(cluster_sizes) == len(class_sizes):
            return 1.0, 1.0
        if min(len(cluster_sizes), len(class_sizes)) <= 1:
            return 0.0, 0.0
        mean_entropy = (entropy(cluster_sizes) + entropy(class_sizes)) / 2
        shared = max(2 * mean_entropy - entropy(self.counts), 0.0)
        chance = _expected_information(cluster_sizes, class_sizes)
        return shared / mean_entropy, (shared - chance) / (mean_entropy - chance)


def fair_figures(runs: Sequence[Partition], figure: Callable[[Partition], float]) -> list[float]:
    """Each run's figure on the documents that it places, less what it gains by its outliers.

    Any run looks better without the hard documents. The gain is that of the most similar run with
    fewer outliers, when it leaves out the same ones. So no run passes itself by dropping some.
    """
    fair: dict[Partition, float] = {}
    for own in sorted(runs, key=lambda run: run.left_out):
        fair[own] = figure(own)
        if fuller := [run for run in fair if run.left_out < own.left_out]:
            alike = [CrossTable.of(own.numbers, run.numbers).adjusted_rand() for run in fuller]
            other = fuller[np.argmax(alike)]
            fair[own] -= max(figure(other.without(own.numbers == LEFT_OUT)) - fair[other], 0)
    return [fair[run] for run in runs]


def with_stability(run: Clustering, own: Partition, others: list[Partition]) -> Clustering:
    """Each cluster's mean best Jaccard overlap in the other runs (Hennig, 2007).

    A random run, or one of a very different size, cannot hold the cluster however real it is. So
    those count only if there are no others.
    """
    alike = [one for one in others if 0.5 <= len(one.ids) / len(own.ids) <= 2]
    tables = ((one, CrossTable.of(own.numbers, one.numbers)) for one in alike)
    peers = [one for one, table in tables if table.adjusted_rand() >= _LEAST_PEER_ARI]
    overlaps = np.zeros((len(peers or others), len(own.ids)))
    for best, other in zip(overlaps, peers or others, strict=True):
        mine, theirs, counts = CrossTable.of(own.numbers, other.numbers)
        np.maximum.at(best, mine, counts / (own.sizes()[mine] + other.sizes()[theirs] - counts))
    means = overlaps.mean(axis=0).tolist()
    clusters = (replace(c, stability=mean) for c, mean in zip(run.clusters, means, strict=True))
    return replace(run, clusters=tuple(clusters), peers=tuple(one.name for one in peers))


def with_class_figures(
    run: Clustering, clusters: Partition, classes: Partition, fair_ami: float
) -> Clustering:
    cells = CrossTable.of(clusters.numbers, classes.numbers)
    counts = cells.counts
    if not (total := int(counts.sum())):
        raise InputError(
            f"no document has both a cluster in {quoted(clusters.name)} and a class in "
            f"{quoted(classes.name)}; check those columns"
        )
    precision, recall = (float((counts**2 / cells.totals(x)[x]).sum() / total) for x in cells[:2])
    (nmi, ami), matched = cells.nmi_and_ami(), _best_one_to_one(cells)
    with_class = int(classes.sizes().sum())

    table: dict[str, dict[str, int]] = {}
    for cluster, known, count in zip(*(column.tolist() for column in cells), strict=True):
        table.setdefault(clusters.ids[cluster], {})[classes.ids[known]] = count
    return replace(
        run,
        documents=total,
        outliers=with_class - total,
        purity=int(counts[cells.largest_by(cells.clusters)].sum()) / total,
        inverse_purity=int(counts[cells.largest_by(cells.classes)].sum()) / total,
        nmi=nmi,
        ami=ami,
        ami_all=fair_ami * total / with_class,
        ari=cells.adjusted_rand(),
        bcubed_f=2 * precision * recall / (precision + recall),
        accuracy=int(counts[matched].sum()) / total,
        mapping={clusters.ids[cells.clusters[x]]: classes.ids[cells.classes[x]] for x in matched},
        class_names=tuple(classes.ids),
        table=table,
    )


def ami_of(first: Ints, second: Ints) -> float:
    return CrossTable.of(first, second).nmi_and_ami()[1]


def entropy(sizes: Ints) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _expected_information(cluster_sizes: Ints, class_sizes: Ints) -> float:
    """Groups of one size contribute alike, so each pair of sizes is computed once."""
    total = int(cluster_sizes.sum())
    others, repeats = runs(np.sort(class_sizes))
    return sum(
        int(times) * float(_cell_information(int(size), others[:, None], total) @ repeats)
        for size, times in zip(*runs(np.sort(cluster_sizes)), strict=True)
    )


def _cell_information(size: int, others: Array, total: int) -> Floats:
    """What one cell adds on average, when its count is hypergeometric."""
    mean = size * others / total
    # Further from the mean than this, the probabilities sum to under 1e-17.
    reach = math.ceil(9 * math.sqrt(mean.max())) + 27
    least, most = np.maximum(size + others - total, 0), np.minimum(size, others)
    counts = np.maximum(np.floor(mean) - reach, least) + np.arange(min(2 * reach + 1, size) + 1)
    # Each probability follows from the one before, which needs no factorials.
    ratios = (size - counts) * (others - counts)
    ratios /= (counts + 1) * (total - size - others + counts + 1)
    steps = np.log(ratios, out=np.zeros_like(ratios), where=counts < most)
    logs = steps.cumsum(axis=1) - steps
    weights = np.exp(logs - logs.max(axis=1, keepdims=True)) * (counts <= most)
    information = counts / total * np.log(counts.clip(min=1) / mean)
    expected: Floats = (weights * information).sum(axis=1) / weights.sum(axis=1)
    return expected


def _best_one_to_one(cells: CrossTable) -> Ints:
    """The places of the cells with the largest total, no two in one cluster or class."""
    for groups, others in (cells[:2], cells[1::-1]):
        largest = cells.largest_by(groups)
        if len(distinct(others[largest])) == len(largest):  # No conflict, so no need of SciPy.
            return np.sort(largest)

    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each cluster gets a spare class of its own, so that all of them can be matched.
    table = csr_array((cells.counts + 1.0, (cells.clusters, cells.classes)))
    height = table.shape[0]
    padded = hstack([table, eye_array(height)], format="csr")
    _, class_of = min_weight_full_bipartite_matching(padded, maximize=True)
    return np.flatnonzero(class_of[cells.clusters] == cells.classes)
