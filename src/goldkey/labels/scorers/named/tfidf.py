"""The `tfidf` scorer: rare words count for more, and long texts gain nothing by their length."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from goldkey.arrays import Array, Floats, Ints, look_up, runs
from goldkey.corpus.stoplist import StopList
from goldkey.labels import defaults
from goldkey.labels.scorers.base import LabelLists, Score, WordScorer
from goldkey.labels.scorers.documents import (
    MOST_TERMS,
    Documents,
    Vocabulary,
    row_blocks,
    text_words,
)
from goldkey.labels.scorers.language import stemmer_of
from goldkey.labels.scorers.parts import ScorerParts
from goldkey.labels.scorers.shared_runs import GAP

_PREFIX_LETTERS = 4
_OPENING_WORDS = 10


class TfIdf(WordScorer):
    """Cosine over stems, pairs of stems and word beginnings, scaled by how much of a list matches.

    Beginnings join what a stemmer leaves apart (Syria, Syrian), and words that arrive stemmed.
    """

    name = "tfidf"
    default_weight = 0.0

    def __init__(self, stoplist: StopList, language: str = defaults.LANGUAGE) -> None:
        super().__init__(stoplist)
        self.language = language
        self._stem = stemmer_of(language) or str

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.stoplist, self.language)

    def term_of(self, token: str) -> str | None:
        return None if self.stoplist.drops(token) else self._stem(token)

    def against(self, texts: Sequence[str]) -> Score:
        vocabulary = Vocabulary(self.term_of)
        features = _Features(vocabulary)
        owners, keys, counts, first_places = features.count(vocabulary.pack(map(text_words, texts)))
        known, holders = runs(np.sort(keys))
        columns = known.searchsorted(keys)
        idf = np.log((len(texts) + 1) / holders)
        # A reference text names its subject first: an opening word counts up to double.
        earliness = 1 + _OPENING_WORDS / (_OPENING_WORDS + first_places)
        weights = _unit_length(owners, (1 + np.log(counts)) * idf[columns] * earliness)
        by_feature = csr_array((weights, (columns, owners)), (len(known), len(texts)))
        has_feature = by_feature.sign()

        def score(lists: LabelLists) -> Floats:
            labels = vocabulary.pack(map(self.label_words, lists))
            owners, keys, counts, _ = features.count(labels)
            columns, found = look_up(known, keys)
            rarity = np.full(len(keys), np.log(len(texts) + 1))
            rarity[found] = idf[columns[found]]
            weights = _unit_length(owners, (1 + np.log(counts)) * rarity)
            shares = 1 / np.bincount(owners)[owners]
            places, shape = (owners[found], columns[found]), (len(lists), len(known))
            by_weight, by_share = (csr_array((x[found], places), shape) for x in (weights, shares))
            matrix = np.empty((len(lists), len(texts)))
            for rows in row_blocks(*matrix.shape):
                matched = np.sqrt((by_share[rows] @ has_feature).toarray())
                matrix[rows] = (by_weight[rows] @ by_feature).toarray() * matched
            return matrix

        return score


def make(parts: ScorerParts) -> TfIdf:
    return TfIdf(parts.language_stoplist(), parts.stem_language())


class _Features:
    """One key space for stems, their pairs and their beginnings."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._terms = vocabulary.terms
        self._prefixes: dict[str, int] = {}
        self._prefix_of: list[int] = []

    def count(self, documents: Documents) -> tuple[Ints, Ints, Ints, Ints]:
        """For each feature of each document: its owner, key, count and first place."""
        self._prefix_of += [
            self._prefixes.setdefault(term[:_PREFIX_LETTERS], len(self._prefixes))
            for term in list(self._terms)[len(self._prefix_of) :]
        ]
        words = np.flatnonzero(documents.terms != GAP)
        terms = documents.terms[words]
        pairs, pair_keys = documents.bigrams()
        beginnings = np.array(self._prefix_of, dtype=np.int64)[terms]
        known, features = np.unique(
            np.concatenate([pair_keys, -1 - terms, -1 - MOST_TERMS - beginnings]),
            return_inverse=True,
        )
        # Sorting by feature and then place brings each document's occurrences together.
        size = len(documents.terms)
        features, places = np.divmod(
            np.sort(features * size + np.concatenate([pairs, words, words])), size
        )
        owners = documents.owners[places]
        _, counts = runs(features * documents.count + owners)
        first = counts.cumsum() - counts
        owners = owners[first]
        starts = documents.owners.searchsorted(np.arange(documents.count))
        return owners, known[features[first]], counts, places[first] - starts[owners]


def _unit_length(owners: Ints, weights: Array) -> Array:
    unit: Array = weights / np.sqrt(np.bincount(owners, weights**2))[owners]
    return unit
