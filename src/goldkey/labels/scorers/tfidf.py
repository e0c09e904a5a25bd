"""The `tfidf` scorer: rare words count for more, and long texts gain nothing by their length.

Its features are stems, pairs of neighbouring stems, and word beginnings.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, Ints, look_up, portions, ranges, sort_together, starts_run
from goldkey.corpus.language import choose_language
from goldkey.corpus.stoplist import StopList
from goldkey.labels.scorers.base import Kind, LabelLists, Points, WordScorer
from goldkey.labels.scorers.documents import GAP, MOST_TERMS, PackedTexts, TermIds, Words, by_rows
from goldkey.threads import ordered_map

PREFIX_LETTERS = 4  # Chosen with the scorer, on the BBC, newsgroup and w500 benchmarks.
_TOKENS_PER_SEGMENT, _TOKENS_PER_BLOCK = 2**19, 2**17

_OPENING_WORDS = 10  # Chosen with the scorer, on the BBC, newsgroup and w500 benchmarks.

_BEGINNING, _STEM = -2, -1
"""A feature's key is `first * MOST_TERMS + second`. A pair's `first` is a stem; others' is this."""


class FeatureCounts(NamedTuple):
    """Some features by ascending key; then an entry for each document of each feature."""

    keys: Ints
    holders: Ints
    """For each feature, how many documents have it."""
    owners: Array
    weights: Floats
    """By how often and how early the document has it."""

    def with_idf(self, texts: int, holders: Ints) -> Floats:
        """The weights. A feature that none of the `texts` holds counts as one of the rarest."""
        idf: Floats = np.log((texts + 1) / holders.clip(min=1))
        return self.weights * idf.repeat(self.holders)


class Features:
    """The beginnings of a vocabulary's stems, and the spelling of keys."""

    def __init__(self, vocabulary: TermIds) -> None:
        self._terms = vocabulary.terms
        self._prefixes: dict[str, int] = {}
        self._prefix_of = np.array([GAP])  # By stem. The last entry serves for `GAP`.

    def index(self, documents: PackedTexts, by_place: Callable[[Ints], Floats]) -> "FeatureIndex":
        """`by_place` weighs a feature by how many terms of its document come before it."""
        known, count = self._prefixes, len(self._terms) + 1 - len(self._prefix_of)
        new = reversed(list(islice(reversed(self._terms), count)))
        if ids := [known.setdefault(term[:PREFIX_LETTERS], len(known)) for term in new]:
            self._prefix_of = np.append(self._prefix_of[:-1], [*ids, GAP])
        return FeatureIndex(documents, self._prefix_of, by_place)

    def spelled(self, keys: Ints) -> list[tuple[Kind, str]]:
        """Each feature's kind, and its letters."""
        terms, prefixes = list(self._terms), list(self._prefixes)

        def spell(key: int) -> tuple[Kind, str]:
            first, second = divmod(key, MOST_TERMS)
            if first >= 0:
                return "pair", f"{terms[first]} {terms[second]}"
            return ("word", terms[second]) if first == _STEM else ("beginning", prefixes[second])

        return list(map(spell, keys.tolist()))


class FeatureIndex:
    """Where each beginning occurs, and so each stem and each pair that opens with it.

    The tokens are sorted by beginning, a segment at a time, so that the work stays in the
    processor's cache. Counts are made on demand, as they would take far more room.
    """

    def __init__(
        self, documents: PackedTexts, prefix_of: Ints, by_place: Callable[[Ints], Floats]
    ) -> None:
        terms, self._count, self._prefix_of = documents.terms, documents.count, prefix_of
        openings = documents.owners.searchsorted(np.arange(self._count, dtype=np.int32))
        self._weight_at = by_place(np.arange(np.diff(openings, append=len(terms)).max(initial=0)))
        # For each token: its stem, the next one, its document, and its place there.
        self._tokens = np.empty((4, len(terms)), np.int32)
        self._is_stem = prefix_of != GAP

        def sort_segment(start: int) -> Ints:
            prefixes = prefix_of.take(terms[start : start + _TOKENS_PER_SEGMENT])
            places = np.arange(start, stop := start + len(prefixes))
            sort_together(prefixes, places)
            stems, seconds, owners, in_document = self._tokens[:, start:stop]
            stems[:], seconds[:] = terms.take(places), terms.take(places + 1, mode="clip")
            owners[:] = documents.owners.take(places)
            in_document[:] = places - openings.take(owners)
            return start + prefixes.searchsorted(np.arange(prefix_of.max() + 2))

        segments = range(0, len(terms) or 1, _TOKENS_PER_SEGMENT)
        self._starts = np.column_stack(list(ordered_map(sort_segment, segments)))
        """For each beginning, and after the last, where it starts in each segment."""

    def every(self) -> FeatureCounts:
        return self._counts(np.arange(len(self._starts) - 1), self._is_stem)

    def only(self, keys: Ints) -> FeatureCounts:
        """With each stem must come its beginning, and with each pair its stems."""
        kinds, ids = np.divmod(keys, MOST_TERMS)
        prefixes = ids[(kinds == _BEGINNING) & (ids < len(self._starts) - 1)]
        is_wanted = np.zeros_like(self._is_stem)
        is_wanted[ids[(kinds == _STEM) & (ids < len(is_wanted) - 1)]] = True
        found = self._counts(prefixes, is_wanted)
        numbers, is_asked = look_up(keys, found.keys)
        holders, kept = np.zeros_like(keys), is_asked.repeat(found.holders)
        holders[numbers[is_asked]] = found.holders[is_asked]
        return FeatureCounts(keys, holders, found.owners[kept], found.weights[kept])

    def lengths(self) -> Floats:
        """Of each document's vector of all features."""

        def weighted(block: tuple[int, int]) -> tuple[Array, Floats]:
            found = self._counts(np.arange(*block), self._is_stem)
            return found.owners, found.with_idf(self._count, found.holders) ** 2

        ends, squares = (self._starts[1:] - self._starts[0]).sum(axis=1), np.zeros(self._count)
        for owners, some in ordered_map(weighted, portions(ends, _TOKENS_PER_BLOCK)):
            np.add.at(squares, owners, some)
        return np.sqrt(squares)

    def _counts(self, prefixes: Ints, is_wanted: Array) -> FeatureCounts:
        """Of these beginnings; then of their wanted stems; then of the pairs that those open."""
        starts, stops = self._starts[prefixes].ravel(), self._starts[prefixes + 1].ravel()
        stems, seconds, owners, places = self._tokens.take(ranges(starts, stops - starts), axis=1)
        width = len(self._prefix_of)

        def counted(ids: Ints, rows: Ints) -> FeatureCounts:
            """The ids ascend, and for each id so do its `rows` of the tokens."""
            opens_feature, owned = starts_run(ids), owners.take(rows)
            firsts = np.flatnonzero(opens_feature | starts_run(owned))
            features = np.flatnonzero(opens_feature.take(firsts))
            weights = 1 + np.log(np.diff(firsts, append=len(ids)))
            weights *= self._weight_at.take(places.take(rows.take(firsts)))
            holders, found = np.diff(features, append=len(firsts)), ids.take(firsts.take(features))
            return FeatureCounts(found, holders, owned.take(firsts), weights)

        rows = np.arange(len(stems))
        kinds = [counted(self._prefix_of.take(stems) + _BEGINNING * MOST_TERMS, rows)]
        rows = np.flatnonzero(is_wanted.take(stems))
        sort_together(ids := stems.take(rows).astype(np.int64), rows)
        kinds.append(counted(ids + _STEM * MOST_TERMS, rows))
        paired = np.flatnonzero(is_wanted.take(seconds := seconds.take(rows)))
        # Packed more tightly than a key is, a pair leaves bits for its row.
        sort_together(ids := (ids * width + seconds).take(paired), rows := rows.take(paired))
        kinds.append(counted(ids + ids // width * (MOST_TERMS - width), rows))
        return FeatureCounts(*map(np.concatenate, zip(*kinds, strict=True)))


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
    columns: Array
    weights: Floats

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """The places of these rows' entries, end to end; and how many each row has."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        return ranges(self.starts[rows], sizes), sizes


class _Weights(NamedTuple):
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
        cells = (np.arange(len(sizes)) * width).repeat(sizes).repeat(holders)
        cells += texts.columns.take(entries)
        products = texts.weights.take(entries) * lists.weights[own].repeat(holders)
        matches = np.bincount(cells, minlength=len(sizes) * width).reshape(-1, width)
        cosines = np.bincount(cells, products, matches.size).reshape(-1, width)
        return np.asarray(np.sqrt(matches / sizes.clip(min=1)[:, None]) * cosines)

    def words_found(self, columns: Ints) -> tuple[Ints, Ints]:
        """How many of each list's stems the texts in its row of `columns` have, and the list."""
        lists, texts, (count, width) = self.in_lists, self.in_texts, self.shape
        held = (np.arange(len(self.keys)) * width).repeat(np.diff(texts.starts)) + texts.columns
        stems = np.flatnonzero(self.keys[lists.columns] // MOST_TERMS == _STEM)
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
        self._index = self.features.index(
            self._vocabulary.pack_texts(texts), scorer.weights_in_text
        )
        self._lengths = self._index.lengths()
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
        labels = self.features.index(packed, self._scorer.weights_in_list).every()
        found, texts = self._index.only(labels.keys), len(self._lengths)
        in_lists = labels.with_idf(texts, found.holders)
        in_lists /= np.sqrt(np.bincount(labels.owners, in_lists**2))[labels.owners]
        in_texts = found.with_idf(texts, found.holders) / self._lengths.take(found.owners)
        features = np.arange(len(labels.keys)).repeat(labels.holders)
        # A stable sort is far quicker for small integers.
        by_list = labels.owners.astype(np.min_scalar_type(len(lists))).argsort(kind="stable")
        list_starts = labels.owners[by_list].searchsorted(np.arange(len(lists) + 1))
        return _Weights(
            labels.keys,
            _SparseRows(list_starts, features[by_list], in_lists[by_list]),
            _SparseRows(np.append(0, found.holders.cumsum()), found.owners, in_texts),
            (len(lists), texts),
        )
