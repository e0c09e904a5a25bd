"""Which group each document is in, and the seeded sample of them that is scored and embedded."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints, distinct, ranges
from goldkey.clusters.findings import ScoredDocument
from goldkey.clusters.readers.documents import Documents
from goldkey.corpus.tokens import fold
from goldkey.errors import InputError, counted, listed, option, quoted
from goldkey.labels.cluster_labels import OUTLIERS, cluster_id, natural_order

LEFT_OUT = -1

_SIZE_PER_MEMBER, _FEWEST_MEMBERS = 200, 20
"""A sample of 20,000 gives each cluster 100 members, at which an AUC of 0.9 is good to ±0.03."""
_ENOUGH_MEMBERS = 1500
"""Even for labels at chance, the AUC's standard error is then 1 / √(12 × 1500), or 0.0075."""
_SNIPPET_CHARACTERS, _EXCERPT_CHARACTERS = 400, 3000


@dataclass(frozen=True, eq=False)
class Partition:
    name: str
    ids: list[str]
    """In natural order."""
    numbers: Ints
    """For each document, its group's place in `ids`, or LEFT_OUT."""

    @classmethod
    def of(cls, names: pl.Series, left_out: str | None) -> "Partition":
        spellings = names.unique()
        # `07` is cluster 7, unless `7` stands beside it: then they are two codes.
        codes = Counter(cluster_id(name) for name in spellings if name.isdecimal())
        own = [
            x if x.isdecimal() and codes[cluster_id(x)] > 1 else cluster_id(x) for x in spellings
        ]
        ids = sorted(set(own) - {left_out}, key=natural_order)
        places = {name: place for place, name in enumerate(ids)}
        numbers = np.array([places.get(name, LEFT_OUT) for name in own])
        return cls(
            names.name, ids, numbers[names.cast(pl.Enum(spellings)).to_physical().to_numpy()]
        )

    @property
    def left_out(self) -> int:
        return int(np.count_nonzero(self.numbers == LEFT_OUT))

    def notes_on_odd_ids(self) -> Iterator[str]:
        """Ids that may be slips of the pen, or come from a stray row."""
        keys = [fold(name).rstrip(".") for name in self.ids]
        counts = Counter(keys)
        if alike := [name for name, key in zip(self.ids, keys, strict=True) if counts[key] > 1]:
            yield (
                f"the column {quoted(self.name)} has names that look alike and were kept "
                f"apart: {listed(alike, 8)}; if they mean the same, spell them the same"
            )
        words = [name for name in self.ids if not name.removeprefix("-").isdecimal()]
        if 0 < 2 * len(words) < len(self.ids):
            yield (
                f"the column {quoted(self.name)} has {listed(words, 8)} among its numbers, "
                "and each counts as a group of its own; correct those rows if that is not meant"
            )

    def without(self, is_dropped: Bools) -> "Partition":
        """With these documents left out too, and without the groups that are then empty."""
        is_dropped = is_dropped | (self.numbers == LEFT_OUT)
        kept = distinct(self.numbers[~is_dropped])
        numbers = np.where(is_dropped, LEFT_OUT, kept.searchsorted(self.numbers))
        return Partition(self.name, [self.ids[number] for number in kept], numbers)

    def members(self) -> list[Ints]:
        """Each group's documents, ascending."""
        in_order = self.numbers.argsort(kind="stable")[self.left_out :]
        return np.split(in_order, self.sizes().cumsum()[:-1])

    def sizes(self) -> Ints:
        return np.bincount(self.numbers - LEFT_OUT, minlength=len(self.ids) + 1)[1:]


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
        cls, documents: Documents, partitions: list[Partition], size: int, more: int = 0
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
        texts = documents.texts if len(rows) == len(order) else documents.texts.gather(rows)
        return cls(rows, texts, ids, is_uniform[rows], sampled, len(order))

    @cached_property
    def halves(self) -> Bools:
        """True for a random half of the documents, which divides each cluster about evenly.

        Copies of a text stay together, or they would not be held out.
        """
        shuffled = np.random.default_rng(0).permutation(len(self.rows))
        by_cluster = np.lexsort([shuffled, *(one.numbers for one in reversed(self.partitions))])
        firsts, copy_of = self.copies
        return np.equal(by_cluster.argsort() % 2, 0)[firsts[copy_of]]

    @cached_property
    def copies(self) -> tuple[Ints, Ints]:
        """Where each distinct text first stands, and which of them each document has."""
        ranks = self.texts.rank("dense").to_numpy()
        return np.unique(ranks, return_index=True, return_inverse=True)[1:]

    def distinct_texts(self, partition: Partition) -> Ints:
        """How many each cluster has. Copies say no more of it than one of them does."""
        return np.array([len(distinct(self.copies[1][rows])) for rows in partition.members()])

    def examples(
        self, partition: Partition, count: int, places: Ints, scores: Array, lowest: bool = False
    ) -> tuple[ScoredDocument, ...]:
        """Of the sampled documents at `places`, the few whose `scores` are highest, or lowest."""
        chosen, found = np.argsort(scores if lowest else -scores, kind="stable")[:count], []
        for place, score in zip(places[chosen].tolist(), scores[chosen].tolist(), strict=True):
            excerpt = " ".join(_opening(self.texts[place], _EXCERPT_CHARACTERS).split())
            snippet = _opening(excerpt, _SNIPPET_CHARACTERS)
            row, cluster = int(self.rows[place]), partition.ids[partition.numbers[place]]
            own_id = None if self.ids is None else self.ids[place]
            found.append(ScoredDocument(row, cluster, score, snippet, own_id, excerpt))
        return tuple(found)


def _opening(text: str, characters: int) -> str:
    return text[:characters] + "…" * (len(text) > characters)


def _places_in_clusters(partition: Partition, order: Ints) -> Array:
    """Each document's place among its cluster's members, in this order. Outliers come last."""
    by_cluster = order[partition.numbers[order].argsort(kind="stable")][partition.left_out :]
    sizes, places = partition.sizes(), np.full(len(order), 2**30, np.int32)
    places[by_cluster] = ranges(np.zeros_like(sizes), sizes)
    return places


def partitions_of(documents: Documents, outliers: bool, notes: list[str]) -> Iterator[Partition]:
    """One for each cluster column."""
    keep = f"{option('outliers', True)} counts them as a cluster"
    for ids in documents.clusters:
        partition = Partition.of(ids, left_out=None if outliers else OUTLIERS)
        where = f" of {quoted(partition.name)}" if len(documents.clusters) > 1 else ""
        if not partition.ids:
            raise InputError(f"every document is in cluster -1{where}, the outliers; {keep}")
        if count := partition.left_out:
            share = f"{counted(count, 'outlier')} ({count / len(ids):.0%} of the documents)"
            notes.append(f"left out {share} in cluster -1{where}; {keep}")
        elif OUTLIERS in partition.ids:
            notes.append(f"counted the outliers, cluster -1{where}, as a cluster")
        notes += partition.notes_on_odd_ids()
        yield partition
