"""The documents that are scored and embedded: all of them, or a seeded sample of very many."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints, ranges
from goldkey.clusters.findings import ScoredDocument
from goldkey.clusters.partition import Partition
from goldkey.clusters.readers.documents import LoadedDocuments

_SIZE_PER_MEMBER, _FEWEST_MEMBERS = 200, 20
"""A sample of 20,000 gives each cluster 100 members, at which an AUC of 0.9 is good to ±0.03."""
_ENOUGH_MEMBERS = 1500
"""Even for labels at chance, the AUC's standard error is then 1 / √(12 × 1500), or 0.0075."""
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
class DocumentSample:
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
        cls, documents: LoadedDocuments, partitions: list[Partition], size: int, more: int = 0
    ) -> "DocumentSample":
        """About `more` further documents go to the clusters that have the fewest, until enough."""
        # Every draw takes the first documents of one random order, so a larger holds a smaller.
        order = np.random.default_rng(0).permutation(len(documents.texts))
        is_uniform = np.zeros(len(order), bool)
        is_uniform[order[:size]] = True
        places = [_places_in_clusters(one, order) for one in partitions]
        reached = np.sort(np.min(places, axis=0)[~is_uniform])[:more].max(initial=0) + 1
        members = max(min(reached, _ENOUGH_MEMBERS), size // _SIZE_PER_MEMBER, _FEWEST_MEMBERS)
        draws = [is_uniform | (own < members) for own in places]
        rows = np.flatnonzero(np.any(draws, axis=0))
        sampled = [
            SampledPartition(one.name, one.ids, one.numbers[rows], one.sizes(), is_drawn[rows])
            for one, is_drawn in zip(partitions, draws, strict=True)
        ]
        ids = None if documents.ids is None else documents.ids.gather(rows)
        return cls(rows, documents.texts.gather(rows), ids, is_uniform[rows], sampled, len(order))

    @cached_property
    def halves(self) -> Bools:
        """True for a random half of the documents, which divides each cluster about evenly."""
        shuffled = np.random.default_rng(0).permutation(len(self.rows))
        by_cluster = np.lexsort([shuffled, *(one.numbers for one in reversed(self.partitions))])
        return np.equal(by_cluster.argsort() % 2, 0)

    def examples(
        self, partition: Partition, count: int, places: Ints, scores: Array, lowest: bool = False
    ) -> tuple[ScoredDocument, ...]:
        """Of the sampled documents at `places`, the few whose `scores` are highest, or lowest."""
        chosen, found = np.argsort(scores if lowest else -scores, kind="stable")[:count], []
        for place, score in zip(places[chosen].tolist(), scores[chosen].tolist(), strict=True):
            text = self.texts[place]
            opening = " ".join(text[: 4 * _SNIPPET_CHARACTERS].split())
            is_cut = len(opening) > _SNIPPET_CHARACTERS or len(text) > 4 * _SNIPPET_CHARACTERS
            snippet = opening[:_SNIPPET_CHARACTERS] + "…" * is_cut
            cluster = partition.ids[partition.numbers[place]]
            own_id = None if self.ids is None else self.ids[place]
            found.append(ScoredDocument(int(self.rows[place]), cluster, score, snippet, own_id))
        return tuple(found)


def _places_in_clusters(partition: Partition, order: Ints) -> Array:
    """Each document's place among its cluster's members, in this order. Outliers come last."""
    by_cluster = order[partition.numbers[order].argsort(kind="stable")][partition.left_out :]
    sizes, places = partition.sizes(), np.full(len(order), 2**30, np.int32)
    places[by_cluster] = ranges(np.zeros_like(sizes), sizes)
    return places
