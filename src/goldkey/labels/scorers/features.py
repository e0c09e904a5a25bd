"""What `tfidf` counts in a text: stems, pairs of neighbouring stems, and word beginnings."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Ints, distinct, look_up, ranges, starts_run
from goldkey.labels.scorers.documents import MOST_TERMS, Documents, Vocabulary
from goldkey.labels.scorers.shared_runs import GAP

PREFIX_LETTERS = 4
_PLACES_PER_BLOCK = 2**17


class Counts(NamedTuple):
    """An entry for each feature of each document, by feature and then by document."""

    features: Ints
    """Places in `FeatureIndex.keys`, or in the keys that were asked for."""
    owners: Ints
    counts: Ints
    first_places: Ints
    """How many terms of the document come before the feature's first occurrence."""


class FeatureIndex:
    """Where each feature occurs. Counts are made on demand, as they would take far more room."""

    def __init__(self, documents: Documents, keys: Ints, sizes: Array, places: Array) -> None:
        self.keys = keys
        """Every feature of the documents, ascending."""
        self._starts = np.zeros(len(sizes) + 1, np.int64)
        sizes.cumsum(out=self._starts[1:])
        self._places = places
        self._owners = documents.owners.astype(np.int32, copy=False)
        self._openings = self._owners.searchsorted(np.arange(documents.count, dtype=np.int32))

    def counts(self, keys: Ints) -> Counts:
        """Of these features only. One that no document has gets no entry."""
        numbers, found = look_up(self.keys, keys)
        starts = self._starts[numbers[found]]
        sizes = self._starts[numbers[found] + 1] - starts
        return self._counted(found.nonzero()[0].repeat(sizes), self._places[ranges(starts, sizes)])

    def all_counts(self) -> Counts:
        return self._counts_between(0, len(self.keys))

    def blocks(self) -> Iterator[Counts]:
        """`all_counts` in parts. A feature's entries are never parted."""
        firsts = self._starts.searchsorted(np.arange(0, len(self._places), _PLACES_PER_BLOCK))
        for low, high in pairwise(distinct(np.append(firsts, len(self.keys))).tolist()):
            yield self._counts_between(low, high)

    def _counts_between(self, low: int, high: int) -> Counts:
        features = np.arange(low, high).repeat(np.diff(self._starts[low : high + 1]))
        return self._counted(features, self._places[self._starts[low] : self._starts[high]])

    def _counted(self, features: Ints, places: Array) -> Counts:
        owners: Array = self._owners.take(places)
        first = (starts_run(features) | starts_run(owners)).nonzero()[0]
        owners = owners[first].astype(np.int64)
        counts = np.diff(first, append=len(places))
        return Counts(features[first], owners, counts, places[first] - self._openings[owners])


class Features:
    """One key space: beginnings are the lowest keys, then come stems, and from 0 up their pairs."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._terms = vocabulary.terms
        self._prefixes: dict[str, int] = {}
        self._prefix_of = np.empty(0, np.int64)

    def index(self, documents: Documents) -> FeatureIndex:
        keys, sizes, places = map(np.concatenate, zip(*self._by_kind(documents), strict=True))
        return FeatureIndex(documents, keys, sizes, places)

    def spelled(self, keys: Ints) -> list[tuple[str, str]]:
        """Each feature's kind ("beginning", "stem" or "pair"), and its letters."""
        terms, prefixes = list(self._terms), list(self._prefixes)

        def spell(key: int) -> tuple[str, str]:
            first, second = divmod(key, MOST_TERMS)
            if first == -2:
                return "beginning", prefixes[second]
            return (
                ("stem", terms[second])
                if first < 0
                else ("pair", f"{terms[first]} {terms[second]}")
            )

        return list(map(spell, keys.tolist()))

    def _by_kind(self, documents: Documents) -> Iterator[tuple[Ints, Array, Array]]:
        self._learn_prefixes()
        terms, is_word = documents.terms, documents.terms != GAP
        words = is_word.nonzero()[0].astype(np.int32)
        prefixes, sizes, places = _grouped(self._prefix_of[terms[words]], words)
        yield prefixes - 2 * MOST_TERMS, sizes, places
        stems, sizes, places = _grouped(terms[words].astype(np.int64), words)
        yield stems - MOST_TERMS, sizes, places
        # Packed tightly for the sort, which leaves bits for the place.
        width = max(len(self._terms), 1)
        words = (is_word[:-1] & is_word[1:]).nonzero()[0].astype(np.int32)
        pairs = np.multiply(terms[words], width, dtype=np.int64)
        pairs += terms[1:][words]
        pairs, sizes, places = _grouped(pairs, words)
        pairs += pairs // width * (MOST_TERMS - width)
        yield pairs, sizes, places

    def _learn_prefixes(self) -> None:
        if len(self._terms) > len(self._prefix_of):
            new = [
                self._prefixes.setdefault(term[:PREFIX_LETTERS], len(self._prefixes))
                for term in list(self._terms)[len(self._prefix_of) :]
            ]
            self._prefix_of = np.append(self._prefix_of, new)


def _grouped(values: Ints, places: Array) -> tuple[Ints, Array, Array]:
    """The distinct values, how often each occurs, and their places by value. Spoils `values`."""
    bits = int(places.max(initial=0)).bit_length()
    if int(values.max(initial=0)).bit_length() + bits > 63:
        order = values.argsort(kind="stable")
        values, places = values[order], places[order]
    else:  # Sorting values is far quicker than sorting indices.
        values <<= bits
        values |= places
        values.sort()
        places = values.astype(np.int32) & ((1 << bits) - 1)
        values >>= bits
    is_first = starts_run(values)
    sizes = np.diff(is_first.nonzero()[0].astype(np.int32), append=np.int32(len(values)))
    return values[is_first], sizes, places
