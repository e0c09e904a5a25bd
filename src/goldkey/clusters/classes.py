"""How well a clustering agrees with known classes, or with other runs.

All figures come from one sparse table.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, Ints, distinct, runs, starts_run
from goldkey.clusters.findings import Clustering
from goldkey.clusters.partition import LEFT_OUT, Partition
from goldkey.errors import InputError, quoted


class _Cells(NamedTuple):
    """The filled cells of the cluster-by-class table."""

    clusters: Ints
    classes: Ints
    counts: Ints

    @classmethod
    def of(cls, clusters: Partition, classes: Partition) -> "_Cells":
        is_in_both = (clusters.numbers != LEFT_OUT) & (classes.numbers != LEFT_OUT)
        keys = (clusters.numbers * len(classes.ids) + classes.numbers)[is_in_both]
        keys, counts = runs(np.sort(keys))
        return cls(keys // len(classes.ids), keys % len(classes.ids), counts)

    def largest_by(self, groups: Ints) -> Ints:
        """The place of each group's largest cell."""
        order = np.lexsort((-self.counts, groups))
        return order[starts_run(groups[order])]


def stabilities(partitions: Sequence[Partition]) -> list[list[float | None]]:
    """Each cluster's mean best Jaccard overlap in the other runs (Hennig, 2007), by run."""
    if not partitions[1:]:
        return [[None] * len(partitions[0].ids)]
    sizes = [one.sizes() for one in partitions]
    sums = [np.zeros(len(one.ids)) for one in partitions]
    for a, b in combinations(range(len(partitions)), 2):
        cells = _Cells.of(partitions[a], partitions[b])
        unions = sizes[a][cells.clusters] + sizes[b][cells.classes] - cells.counts
        for run, groups in ((a, cells.clusters), (b, cells.classes)):
            best = np.zeros_like(sums[run])
            np.maximum.at(best, groups, cells.counts / unions)
            sums[run] += best
    return [(one / (len(partitions) - 1)).tolist() for one in sums]


def with_class_figures(run: Clustering, clusters: Partition, classes: Partition) -> Clustering:
    cells = _Cells.of(clusters, classes)
    counts = cells.counts
    if not (total := int(counts.sum())):
        raise InputError(
            f"no document has both a cluster in {quoted(clusters.name)} and a class in "
            f"{quoted(classes.name)}; check those columns"
        )
    cluster_sizes, class_sizes = (np.bincount(x, counts).astype(np.int64) for x in cells[:2])
    precision = float((counts**2 / cluster_sizes[cells.clusters]).sum() / total)
    recall = float((counts**2 / class_sizes[cells.classes]).sum() / total)
    sizes = cluster_sizes[cluster_sizes > 0], class_sizes[class_sizes > 0]
    nmi, ami = mutual_information(counts, *sizes)
    matched = _best_one_to_one(cells)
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
        ami_all=ami * total / with_class,
        ari=_adjusted_rand(counts, *sizes),
        bcubed_f=2 * precision * recall / (precision + recall),
        accuracy=int(counts[matched].sum()) / total,
        mapping={clusters.ids[cells.clusters[x]]: classes.ids[cells.classes[x]] for x in matched},
        class_names=tuple(classes.ids),
        table=table,
    )


def _adjusted_rand(counts: Ints, cluster_sizes: Ints, class_sizes: Ints) -> float:
    """Hubert and Arabie (1985), in Python's integers, as the products outgrow 64 bits."""
    both, by_cluster, by_class, every = (
        int((sizes * (sizes - 1) // 2).sum())
        for sizes in (counts, cluster_sizes, class_sizes, counts.sum())
    )
    if both == by_cluster == by_class:
        return 1.0
    chance = by_cluster * by_class
    return 2 * (both * every - chance) / ((by_cluster + by_class) * every - 2 * chance)


def mutual_information(counts: Ints, cluster_sizes: Ints, class_sizes: Ints) -> tuple[float, float]:
    """NMI and AMI (Vinh, Epps and Bailey, 2010), over the arithmetic mean of the entropies."""
    if len(counts) == len(cluster_sizes) == len(class_sizes):
        return 1.0, 1.0
    if min(len(cluster_sizes), len(class_sizes)) == 1:
        return 0.0, 0.0
    mean_entropy = (_entropy(cluster_sizes) + _entropy(class_sizes)) / 2
    shared = max(2 * mean_entropy - _entropy(counts), 0.0)
    chance = _expected_information(cluster_sizes, class_sizes)
    return shared / mean_entropy, (shared - chance) / (mean_entropy - chance)


def _entropy(sizes: Ints) -> float:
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


def _best_one_to_one(cells: _Cells) -> Ints:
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
