"""The documents that are scored and embedded: all of them, or a seeded sample of very many."""

from dataclasses import dataclass
from functools import cached_property
from typing import SupportsInt

import numpy as np
import polars as pl

from goldkey.arrays import Bools, Ints, ranges
from goldkey.clusters.findings import ScoredDocument
from goldkey.clusters.partition import Partition

_SEED = 0
_SIZE_PER_MEMBER = 200
"""A sample of 20,000 gives each cluster 100 members, at which an AUC of 0.9 is good to ±0.03."""
_FEWEST_MEMBERS = 20
_SNIPPET_CHARACTERS = 400


@dataclass(frozen=True, eq=False)
class SampledPartition(Partition):
    """One clustering of the sampled documents.

    Attributes:
        full_sizes: Each cluster's number of documents in the whole input.
        is_drawn: Whether a document belongs to the random draw from its cluster. Others are
            there for the sake of another clustering.
    """

    full_sizes: Ints
    is_drawn: Bools


@dataclass(frozen=True, eq=False)
class Sample:
    """A random draw from all the documents, plus more members of the clusters that got few.

    Attributes:
        rows: Each sampled document's place in the input, ascending.
        texts: Their texts.
        ids: Their ids, if the input has any.
        is_uniform: Whether each belongs to the draw from all, and so stands for the whole input.
        partitions: One for each cluster column.
        total: The number of documents in the input.
    """

    rows: Ints
    texts: pl.Series
    ids: pl.Series | None
    is_uniform: Bools
    partitions: list[SampledPartition]
    total: int

    @classmethod
    def draw(
        cls, texts: pl.Series, ids: pl.Series | None, partitions: list[Partition], size: int
    ) -> "Sample":
        # Every draw takes the first documents of one random order, so that the draws overlap.
        order = np.random.default_rng(_SEED).permutation(len(texts))
        is_uniform = np.zeros(len(texts), bool)
        is_uniform[order[:size]] = True
        members = max(size // _SIZE_PER_MEMBER, _FEWEST_MEMBERS)
        draws = [is_uniform | _first_members(one, order, members) for one in partitions]
        rows = np.flatnonzero(np.logical_or.reduce(draws))
        sampled = [
            SampledPartition(one.name, one.ids, one.numbers[rows], one.sizes(), is_drawn[rows])
            for one, is_drawn in zip(partitions, draws, strict=True)
        ]
        ids = None if ids is None else ids.gather(rows)
        return cls(rows, texts.gather(rows), ids, is_uniform[rows], sampled, len(texts))

    @cached_property
    def halves(self) -> Bools:
        """True for a random half of the documents, which divides each cluster about evenly."""
        shuffled = np.random.default_rng(_SEED).permutation(len(self.rows))
        by_cluster = np.lexsort([shuffled, *(one.numbers for one in reversed(self.partitions))])
        return np.equal(by_cluster.argsort() % 2, 0)

    def document(self, place: SupportsInt, partition: Partition, score: float) -> ScoredDocument:
        text = self.texts[place := int(place)]
        opening = " ".join(text[: 4 * _SNIPPET_CHARACTERS].split())
        is_cut = len(opening) > _SNIPPET_CHARACTERS or len(text) > 4 * _SNIPPET_CHARACTERS
        return ScoredDocument(
            row=int(self.rows[place]),
            cluster=partition.ids[partition.numbers[place]],
            score=float(score),
            snippet=opening[:_SNIPPET_CHARACTERS] + "…" * is_cut,
            id=None if self.ids is None else self.ids[place],
        )


def _first_members(partition: Partition, order: Ints, count: int) -> Bools:
    """True for each cluster's first `count` members in this order of the documents."""
    by_cluster = order[partition.numbers[order].argsort(kind="stable")][partition.left_out :]
    sizes, is_first = partition.sizes(), np.zeros(len(order), bool)
    is_first[by_cluster[ranges(sizes.cumsum() - sizes, sizes.clip(max=count))]] = True
    return is_first
