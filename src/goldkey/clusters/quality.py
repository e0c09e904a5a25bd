"""One figure that ranks the clusterings of a collection, without known classes."""

import math

import numpy as np
from scipy.sparse import csr_array

from goldkey.arrays import Array, Ints, runs
from goldkey.clusters.classes import mutual_information
from goldkey.clusters.neighbours import Neighbourhood
from goldkey.clusters.partition import LEFT_OUT, Partition

_CELLS_PER_BLOCK = 2**22
_ROUNDING = 1e-4  # Copies of one text are this far apart at most.
_LEAST_LEAD = 0.1
"""On four collections, 93% of larger leads went to the run that agreed better with the truth."""


def quality(space: Neighbourhood, partition: Partition) -> float:
    """Neighbours should share a cluster, and each document should be nearest to its own."""
    if len(partition.ids) < 2:
        return 0.0
    # Both figures rise when hard documents are left out. The share of the documents that are
    # placed proved too small a price for that; the share of the pairs is enough.
    placed_pairs = (1 - partition.left_out / len(partition.numbers)) ** 2
    return placed_pairs * (
        _neighbour_agreement(space, partition) + _silhouette(space.vectors, partition)
    )


def least_lead(documents: int) -> float:
    """The lead in quality that decides between two runs. Few documents add noise to it."""
    return max(_LEAST_LEAD, 1 / math.sqrt(documents))


def cluster_sums(values: Array, partition: Partition) -> Array:
    """For each cluster, the sum of its members' rows of `values`."""
    rows = np.flatnonzero(partition.numbers != LEFT_OUT)
    entries = np.ones(len(rows), np.float32), (partition.numbers[rows], rows)
    sums: Array = csr_array(entries, (len(partition.ids), len(partition.numbers))) @ values
    return sums


def _neighbour_agreement(space: Neighbourhood, partition: Partition) -> float:
    """The AMI between the clusters at the two ends of a walk."""
    first, last = (partition.numbers[ends] for ends in space.walks)
    is_placed = (first != LEFT_OUT) & (last != LEFT_OUT)
    first, last = first[is_placed], last[is_placed]
    if not (first == last).any():
        return 0.0
    _, ami = mutual_information(*map(_counts, (first * len(partition.ids) + last, first, last)))
    return ami


def _counts(values: Ints) -> Ints:
    return runs(np.sort(values))[1]


def _silhouette(vectors: Array, partition: Partition) -> float:
    """The mean silhouette (Rousseeuw, 1987) by cosine distance. No document adds less than 0."""
    sizes, sums = partition.sizes(), cluster_sums(vectors, partition)
    means = sums / sizes[:, None].astype(np.float32)
    counted = np.flatnonzero((partition.numbers != LEFT_OUT) & (sizes[partition.numbers] > 1))
    total = 0.0
    for rows in np.array_split(counted, len(counted) * len(sizes) // _CELLS_PER_BLOCK + 1):
        # The mean cosine with a cluster's members is the product with their mean.
        distances = 1 - vectors[rows] @ means.T
        own, size = (np.arange(len(rows)), partition.numbers[rows]), sizes[partition.numbers[rows]]
        inside = distances[own] * size / (size - 1)  # Without its distance of 0 from itself.
        distances[own] = np.inf
        outside = distances.min(axis=1).clip(min=_ROUNDING)
        total += float((1 - inside.clip(min=_ROUNDING) / outside).clip(0, 1).sum())
    return total / int(sizes.sum())
