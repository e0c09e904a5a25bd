"""What `tfidf` counts in a text: stems, pairs of neighbouring stems, and word beginnings."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from goldkey.arrays import Array, Bools, Ints, distinct, look_up, ranges, starts_run
from goldkey.labels.scorers.base import Kind
from goldkey.labels.scorers.documents import GAP, MOST_TERMS, PackedTexts, TermIds
from goldkey.threads import ordered_map

PREFIX_LETTERS = 4  # Chosen with the scorer, on the BBC, newsgroup and w500 benchmarks.
_PLACES_PER_BLOCK = 2**17
_PLACES_PER_SHARE = 2**19
_MOST_SHARES = 10  # Each is found by a pass over all the terms.

T = TypeVar("T")
_Range = tuple[int, int]
_Groups = tuple[Ints, Array, Array]
"""Keys in ascending order, how often each occurs, and their places by key."""


class FeatureCounts(NamedTuple):
    """An entry for each feature of each document, by feature and then by document."""

    features: Ints
    """Places in `FeatureIndex.keys`, or in the keys that were asked for."""
    owners: Ints
    counts: Ints
    first_places: Ints
    """How many terms of the document come before the feature's first occurrence."""


class FeatureIndex:
    """Where each feature occurs. Counts are made on demand, as they would take far more room."""

    def __init__(self, documents: PackedTexts, keys: Ints, sizes: Array, places: Array) -> None:
        self.keys = keys
        """Every feature of the documents, ascending."""
        self._starts: Array = np.zeros(len(sizes) + 1, np.int32 if len(places) < 2**31 else int)
        sizes.cumsum(dtype=self._starts.dtype, out=self._starts[1:])
        self._places = places
        self._owners = documents.owners.astype(np.int32, copy=False)
        self._openings = self._owners.searchsorted(np.arange(documents.count, dtype=np.int32))

    def counts(self, keys: Ints) -> FeatureCounts:
        """Of these features only. One that no document has gets no entry."""
        numbers, found = look_up(self.keys, keys)
        starts = self._starts[numbers[found]]
        sizes = self._starts[numbers[found] + 1] - starts
        return self._counted(found.nonzero()[0].repeat(sizes), self._places[ranges(starts, sizes)])

    def all_counts(self) -> FeatureCounts:
        return self._counts_between(0, len(self.keys))

    def by_block(self, work: Callable[[FeatureCounts], T]) -> Iterator[T]:
        """`work` on `all_counts` in parts. A feature's entries are never parted."""
        cuts = np.arange(0, len(self._places), _PLACES_PER_BLOCK, dtype=self._starts.dtype)
        firsts = self._starts.searchsorted(cuts)
        blocks = list(pairwise(distinct(np.append(firsts, len(self.keys))).tolist()))
        return _in_threads(lambda block: work(self._counts_between(*block)), blocks)

    def _counts_between(self, low: int, high: int) -> FeatureCounts:
        features = np.arange(low, high).repeat(np.diff(self._starts[low : high + 1]))
        return self._counted(features, self._places[self._starts[low] : self._starts[high]])

    def _counted(self, features: Ints, places: Array) -> FeatureCounts:
        owners: Array = self._owners.take(places)
        first = (starts_run(features) | starts_run(owners)).nonzero()[0]
        owners = owners[first].astype(np.int64)
        counts = np.diff(first, append=len(places))
        first_places = places[first] - self._openings[owners]
        return FeatureCounts(features[first], owners, counts, first_places)


class Features:
    """One key space: beginnings are the lowest keys, then come stems, and from 0 up their pairs."""

    def __init__(self, vocabulary: TermIds) -> None:
        self._terms = vocabulary.terms
        self._prefixes: dict[str, int] = {}
        self._prefix_of = array("i")

    def index(self, documents: PackedTexts) -> FeatureIndex:
        keys, sizes, places = bytearray(), bytearray(), bytearray()  # These grow without a copy.
        for some_keys, some_sizes, some_places in self._groups(documents.terms):
            keys += some_keys.data
            sizes += some_sizes.data
            places += some_places.data
        small = (np.frombuffer(buffer, np.int32) for buffer in (sizes, places))
        return FeatureIndex(documents, np.frombuffer(keys, np.int64), *small)

    def spelled(self, keys: Ints) -> list[tuple[Kind, str]]:
        """Each feature's kind, and its letters."""
        terms, prefixes = list(self._terms), list(self._prefixes)

        def spell(key: int) -> tuple[Kind, str]:
            first, second = divmod(key, MOST_TERMS)
            if first < 0:
                return ("word", terms[second]) if first == -1 else ("beginning", prefixes[second])
            return "pair", f"{terms[first]} {terms[second]}"

        return list(map(spell, keys.tolist()))

    def _groups(self, terms: Array) -> Iterator[_Groups]:
        """Every feature in the order of the keys, a share at a time."""
        for term in islice(self._terms, len(self._prefix_of), None):
            prefix = term[:PREFIX_LETTERS]
            self._prefix_of.append(self._prefixes.setdefault(prefix, len(self._prefixes)))
        width = max(len(self._terms), 1)  # Pairs are packed tightly, to leave bits for the place.

        def singles(ids: Array, first_key: int) -> Iterator[_Groups]:
            def share(bounds: _Range) -> _Groups:
                at = _places_in(ids, bounds)
                found, sizes, places = _grouped(ids.take(at).astype(np.int64), at)
                return found + first_key, sizes, places

            return _in_threads(share, _shares(ids))

        def pairs(bounds: _Range) -> _Groups:
            at = _places_in(terms, bounds)
            second = terms[1:].take(at)
            packed = terms.take(at).astype(np.int64) * width + second
            found, sizes, places = _grouped(packed[second != GAP], at[second != GAP])
            return found + found // width * (MOST_TERMS - width), sizes, places

        yield from singles(np.append(self._prefix_of, np.int32(GAP))[terms], -2 * MOST_TERMS)
        yield from singles(terms, -MOST_TERMS)
        yield from _in_threads(pairs, _shares(terms))


def are_stems(keys: Ints) -> Bools:
    return (keys >= -MOST_TERMS) & (keys < 0)


def _shares(ids: Array) -> list[_Range]:
    """Ranges of ids that occur about equally often, to judge by a sample."""
    count = min(len(ids) // _PLACES_PER_SHARE + 1, _MOST_SHARES)
    sample = np.sort(ids[:: len(ids) // 10_000 + 1])
    cuts = sample[np.arange(1, count) * len(sample) // count].clip(min=0)
    return list(pairwise(sorted({0, *cuts.tolist(), MOST_TERMS - 1})))


def _places_in(ids: Array, bounds: _Range) -> Ints:
    return np.flatnonzero((ids >= bounds[0]) & (ids < bounds[1]))


def _in_threads(work: Callable[[_Range], T], ranges: Sequence[_Range]) -> Iterator[T]:
    return ordered_map(work, ranges) if ranges[1:] else map(work, ranges)


def _grouped(values: Ints, places: Array) -> _Groups:
    """Overwrites `values`."""
    bits = int(places.max(initial=0)).bit_length()
    if int(values.max(initial=0)).bit_length() + bits > 63:
        order = values.argsort(kind="stable")
        values, places = values[order], places[order].astype(np.int32)
    else:  # Sorting values is far quicker than sorting indices.
        values <<= bits
        values |= places
        values.sort()
        places = values.astype(np.int32) & ((1 << bits) - 1)
        values >>= bits
    is_first = starts_run(values)
    sizes = np.diff(is_first.nonzero()[0].astype(np.int32), append=np.int32(len(values)))
    return values[is_first], sizes, places
