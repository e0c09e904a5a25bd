"""The `tfidf` scorer: rare words count for more, and long texts gain nothing by their length.

Its features are stems, pairs of neighbouring stems, and word beginnings.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from goldkey.arrays import Array, Floats, Ints, look_up, portions, ranges, sort_together, starts_run
from goldkey.corpus.language import choose_language
from goldkey.corpus.stoplist import StopList
from goldkey.labels.scorers.base import Kind, LabelLists, Points, WordScorer
from goldkey.labels.scorers.documents import GAP, MOST_TERMS, PackedTexts, TermIds, Words, by_rows
from goldkey.threads import ordered_map

PREFIX_LETTERS = 4  # Chosen with the scorer, on the BBC, newsgroup and w500 benchmarks.
_PLACES_PER_BLOCK = 2**17

T = TypeVar("T")
_Groups = tuple[Ints, Array, Array]
"""Keys in ascending order, how often each occurs, and their places by key."""

_OPENING_WORDS = 10  # Chosen with the scorer, on the BBC, newsgroup and w500 benchmarks.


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
        self._starts = _starts(sizes)
        self._places = places
        self._owners = documents.owners.astype(np.int32, copy=False)
        self._openings = self._owners.searchsorted(np.arange(documents.count, dtype=np.int32))

    def counts(self, keys: Ints) -> FeatureCounts:
        """Of these features only. One that no document has gets no entry."""
        numbers, found = look_up(self.keys, keys)
        starts = self._starts[numbers[found]]
        sizes = self._starts[numbers[found] + 1] - starts
        return self._counted(found.nonzero()[0].repeat(sizes), self._places[ranges(starts, sizes)])

    def by_block(self, work: Callable[[FeatureCounts], T]) -> Iterator[T]:
        """`work` on the counts of all features, in parts. A feature's entries are never parted."""

        def of_block(block: tuple[int, int]) -> T:
            starts = self._starts[block[0] : block[1] + 1]
            features = np.arange(*block).repeat(np.diff(starts))
            return work(self._counted(features, self._places[starts[0] : starts[-1]]))

        return ordered_map(of_block, portions(self._starts[1:], _PLACES_PER_BLOCK))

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
        """Every feature in the order of the keys, some at a time."""
        known, new = self._prefixes, len(self._terms) - len(self._prefix_of)
        for term in reversed(list(islice(reversed(self._terms), new))):
            self._prefix_of.append(known.setdefault(term[:PREFIX_LETTERS], len(known)))
        is_word = terms != GAP
        for kind, ids in (-2, np.asarray(self._prefix_of)), (-1, np.arange(len(self._terms))):
            at = np.arange(len(terms), dtype=np.int32)[is_word]
            keys, sizes, places = _grouped(ids.astype(np.int64)[terms[is_word]], at)
            yield keys + kind * MOST_TERMS, sizes, places
        starts, width = _starts(sizes), len(self._terms)

        def pairs(block: tuple[int, int]) -> _Groups:
            """Those that open with these stems. Packed tightly, they leave bits for the place."""
            low, high = block
            at = places[starts[low] : starts[high]]
            second = terms[1:].take(at)
            packed = np.arange(high - low).repeat(sizes[low:high]) * width + second
            found, counts, at = _grouped(packed[second != GAP], at[second != GAP])
            first = found // width
            return keys[low + first] * MOST_TERMS + (found - first * width), counts, at

        yield from ordered_map(pairs, portions(starts[1:], _PLACES_PER_BLOCK))


def _starts(sizes: Array) -> Array:
    """Where each feature's places start, and where the last one's end."""
    starts: Array = np.zeros(len(sizes) + 1, np.int32 if sizes.sum() < 2**31 else int)
    sizes.cumsum(dtype=starts.dtype, out=starts[1:])
    return starts


def _grouped(values: Ints, places: Array) -> _Groups:
    """Overwrites both arrays."""
    sort_together(values, places)
    is_first = starts_run(values)
    sizes = np.diff(is_first.nonzero()[0].astype(np.int32), append=np.int32(len(values)))
    return values[is_first], sizes, places


class TfIdf(WordScorer):
    """Cosine over stems, pairs of stems and word beginnings, scaled by how much of a list matches.

    Beginnings join what a stemmer leaves apart (Syria, Syrian), and words that arrive stemmed.
    """

    name = "tfidf"
    default_weight = 0.0

    def __init__(self, stoplist: StopList, language: str) -> None:
        super().__init__(stoplist)
        self.rules = choose_language(language)
        self._stem = self.rules.stemmer() or str

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.stoplist, self.rules.code)

    def term_of(self, token: str) -> str | None:
        return None if self.stoplist.drops(token) else self._stem(token)

    def spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        return super().spans(self.rules.lower_i(text))

    def _split_label(self, label: str) -> tuple[tuple[str, ...], ...]:
        return super()._split_label(self.rules.lower_i(label))

    def against(self, texts: Sequence[str]) -> "TfIdfIndex":
        return TfIdfIndex(self, texts)

    def weights_in_text(self, places: Ints) -> Floats:
        """A reference text names its subject first: an opening word counts up to double."""
        return 1 + _OPENING_WORDS / (_OPENING_WORDS + places)

    def weights_in_list(self, places: Ints) -> Floats:
        """The order of a cluster's labels does not count."""
        return np.ones(len(places))

    def points(
        self, documents: Sequence[Sequence[str]], cells: Sequence[tuple[Sequence[str], int]]
    ) -> list[list[Points]]:
        index = TfIdfIndex(self, [text for texts in documents for text in texts])
        borders = np.cumsum([0, *map(len, documents)])
        rows = {labels: row for row, labels in enumerate({tuple(x): 0 for x, _ in cells})}
        weights = index.weights(list(rows))
        spelled = index.features.spelled(weights.keys)
        spellings = cache(self._spellings)
        found = []
        for labels, topic in cells:
            features, points = weights.points(rows[tuple(labels)], *borders[topic : topic + 2])
            words = spellings(tuple(labels)) if len(features) else {}
            matched = zip((spelled[n] for n in features.tolist()), points.tolist(), strict=True)
            parts = [Points(kind, term, words[kind, term], x) for (kind, term), x in matched]
            found.append(sorted(parts, key=lambda part: (-part.points, part.term)))
        return found

    def _spellings(self, labels: Sequence[str]) -> dict[tuple[str, str], str]:
        """The labels' own words for each of their features."""
        words = [word for word in self.label_words(labels) if word is None or self.term_of(word)]
        stemmed = [(word, self._stem(word)) if word else None for word in words]
        found = {}
        for word, stem in filter(None, reversed(stemmed)):
            found["word", stem] = found["beginning", stem[:PREFIX_LETTERS]] = word
        for first, second in pairwise(stemmed):
            if first and second:
                found["pair", f"{first[1]} {second[1]}"] = f"{first[0]} {second[0]}"
        return found


class RankedTfIdf(TfIdf):
    """For two runs, where both sides are lists of labels, and the first labels matter most."""

    def label_words(self, labels: Sequence[str]) -> Words:
        return [word for label in labels for word in TfIdf.label_words(self, [label])]

    def weights_in_text(self, places: Ints) -> Floats:
        weights: Floats = 1 / np.sqrt(3.0 + places)
        return weights

    def weights_in_list(self, places: Ints) -> Floats:
        return self.weights_in_text(places // 2)  # A gap follows each label, and takes a place.


class _SparseRows(NamedTuple):
    """A sparse matrix, row by row. SciPy's takes longer to import than a small run takes."""

    starts: Ints
    columns: Ints
    weights: Floats

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """The places of these rows' entries, end to end; and how many each row has."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        return ranges(self.starts[rows], sizes), sizes


@dataclass(frozen=True)
class _Weights:
    """The features of some label lists, with their weights there and in the texts."""

    keys: Ints
    in_lists: _SparseRows
    """Lists by features."""
    in_texts: _SparseRows
    """Features by texts."""
    shape: tuple[int, int]
    """Lists by texts."""

    def scores(self) -> Floats:
        return by_rows(self.shape, self._scores_of)

    def _scores_of(self, rows: slice) -> Floats:
        lists, texts, width = self.in_lists, self.in_texts, self.shape[1]
        borders = lists.starts[rows.start : rows.stop + 1]
        own, sizes = slice(borders[0], borders[-1]), np.diff(borders)
        entries, holders = texts.entries(lists.columns[own])
        cells, products = texts.columns.take(entries), texts.weights.take(entries)
        cells += (np.arange(len(sizes)) * width).repeat(sizes).repeat(holders)
        products *= lists.weights[own].repeat(holders)
        matches = np.bincount(cells, minlength=len(sizes) * width).reshape(-1, width)
        cosines = np.bincount(cells, products, matches.size).reshape(-1, width)
        return np.asarray(np.sqrt(matches / sizes.clip(min=1)[:, None]) * cosines)

    def words_found(self, columns: Ints) -> tuple[Ints, Ints]:
        """How many of each list's stems the texts in its row of `columns` have, and the list."""
        lists, texts, (count, width) = self.in_lists, self.in_texts, self.shape
        held = (np.arange(len(self.keys)) * width).repeat(np.diff(texts.starts)) + texts.columns
        stems = np.flatnonzero(self.keys[lists.columns] // MOST_TERMS == -1)
        stems = stems[lists.columns[stems].argsort()]  # A search is far quicker in order.
        owners = np.arange(count).repeat(np.diff(lists.starts))[stems]
        _, is_held = look_up(held, lists.columns[stems] * width + columns[owners].T)
        found = [np.bincount(owners[some], minlength=count) for some in is_held]
        return np.column_stack(found), np.bincount(owners, minlength=count)

    def points(self, row: int, low: int, high: int) -> tuple[Ints, Floats]:
        """The features that match, and their parts of a list's mean score over these texts."""
        own = slice(*self.in_lists.starts[row : row + 2])
        entries, holders = self.in_texts.entries(features := self.in_lists.columns[own])
        numbers, texts = np.arange(len(features)).repeat(holders), self.in_texts.columns[entries]
        wanted = (low <= texts) & (texts < high)
        entries, numbers, texts = entries[wanted], numbers[wanted], texts[wanted] - low
        matched = np.sqrt(np.bincount(texts)[texts] / len(features))
        sums = np.bincount(numbers, self.in_texts.weights[entries] * matched, len(features))
        points = sums * self.in_lists.weights[own] / (high - low)
        return features[points > 0], points[points > 0]


class TfIdfIndex:
    """The reference texts, by feature."""

    def __init__(self, scorer: TfIdf, texts: Sequence[str]) -> None:
        self._scorer = scorer
        self._vocabulary = TermIds(scorer.term_of)
        self.features = Features(self._vocabulary)
        texts = [*map(scorer.rules.lower_i, texts)] if scorer.rules.has_dotless_i else texts
        self._index = self.features.index(self._vocabulary.pack_texts(texts))

        def squared_weights(block: FeatureCounts) -> tuple[Ints, Floats]:
            holders = np.bincount(block.features - block.features[:1])
            idf = _idf(holders, len(texts)).repeat(holders)
            return block.owners, _weighted(block, idf, scorer.weights_in_text) ** 2

        squares = np.zeros(len(texts))
        for owners, some in self._index.by_block(squared_weights):
            np.add.at(squares, owners, some)
        self._lengths = np.sqrt(squares)
        self._last: tuple[LabelLists, _Weights] | None = None

    def __call__(self, lists: LabelLists) -> Floats:
        return self.weights(lists).scores()

    def weights(self, lists: LabelLists) -> _Weights:
        """The last answer is kept, as the lists that are scored are next asked for their words."""
        if self._last is None or self._last[0] != lists:
            self._last = list(map(tuple, lists)), self._weights(lists)
        return self._last[1]

    def _weights(self, lists: LabelLists) -> _Weights:
        packed = self._vocabulary.pack(map(self._scorer.label_words, lists))
        label_index = self.features.index(packed)
        keys, texts = label_index.keys, len(self._lengths)
        labels, found = label_index.counts(keys), self._index.counts(keys)
        holders = np.bincount(found.features, minlength=len(keys))
        idf = _idf(holders, texts)
        in_lists = _weighted(labels, idf[labels.features], self._scorer.weights_in_list)
        in_lists /= np.sqrt(np.bincount(labels.owners, in_lists**2))[labels.owners]
        in_texts = _weighted(found, idf[found.features], self._scorer.weights_in_text)
        in_texts /= self._lengths[found.owners]
        by_list = np.arange(len(labels.owners))
        sort_together(labels.owners, by_list)
        list_starts = labels.owners.searchsorted(np.arange(len(lists) + 1))
        return _Weights(
            keys,
            _SparseRows(list_starts, labels.features[by_list], in_lists[by_list]),
            _SparseRows(np.append(0, holders.cumsum()), found.owners, in_texts),
            (len(lists), texts),
        )


def _idf(holders: Ints, texts: int) -> Floats:
    """A feature that no text holds counts as one of the rarest."""
    return np.asarray(np.log((texts + 1) / holders.clip(min=1)))


def _weighted(found: FeatureCounts, idf: Floats, by_place: Callable[[Ints], Floats]) -> Floats:
    return np.asarray((1 + np.log(found.counts)) * idf * by_place(found.first_places))
