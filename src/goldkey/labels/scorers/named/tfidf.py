"""The `tfidf` scorer: rare words count for more, and long texts gain nothing by their length."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from goldkey.arrays import Array, Floats, Ints, runs
from goldkey.corpus.stoplist import StopList
from goldkey.labels import defaults
from goldkey.labels.scorers.base import LabelLists, Score, WordScorer
from goldkey.labels.scorers.documents import Vocabulary, row_blocks
from goldkey.labels.scorers.features import Counts, Features
from goldkey.labels.scorers.language import stemmer_of
from goldkey.labels.scorers.parts import ScorerParts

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
        features = Features(vocabulary)
        index = features.index(vocabulary.pack_texts(texts))
        squares = np.zeros(len(texts))
        for block in index.blocks():
            _, holders = runs(block.features)
            weights = _text_weights(block, _idf(holders, len(texts)).repeat(holders))
            np.add.at(squares, block.owners, weights**2)
        text_lengths = np.sqrt(squares)

        def score(lists: LabelLists) -> Floats:
            label_index = features.index(vocabulary.pack(map(self.label_words, lists)))
            labels, found = label_index.all_counts(), index.counts(label_index.keys)
            holders = np.bincount(found.features, minlength=len(label_index.keys))
            idf = _idf(holders, len(texts))
            in_texts = _text_weights(found, idf[found.features]) / text_lengths[found.owners]
            by_feature = csr_array(
                (in_texts, found.owners, np.append(0, holders.cumsum())), (len(idf), len(texts))
            )
            has_feature = by_feature.sign()

            weights = _unit_length(labels.owners, _damped(labels.counts) * idf[labels.features])
            shares = 1 / np.bincount(labels.owners)[labels.owners]
            places, shape = (labels.owners, labels.features), (len(lists), len(idf))
            by_weight, by_share = (csr_array((x, places), shape) for x in (weights, shares))
            matrix = np.empty((len(lists), len(texts)))
            for rows in row_blocks(*matrix.shape):
                matched = np.sqrt((by_share[rows] @ has_feature).toarray())
                matrix[rows] = (by_weight[rows] @ by_feature).toarray() * matched
            return matrix

        return score


def make(parts: ScorerParts) -> TfIdf:
    return TfIdf(parts.language_stoplist(), parts.stem_language())


def _idf(holders: Ints, texts: int) -> Floats:
    """A feature that no text holds counts as one of the rarest."""
    return np.log((texts + 1) / holders.clip(min=1))


def _damped(counts: Ints) -> Floats:
    return 1 + np.log(counts)


def _text_weights(found: Counts, idf: Floats) -> Floats:
    # A reference text names its subject first: an opening word counts up to double.
    earliness = 1 + _OPENING_WORDS / (_OPENING_WORDS + found.first_places)
    return _damped(found.counts) * idf * earliness


def _unit_length(owners: Ints, weights: Array) -> Array:
    unit: Array = weights / np.sqrt(np.bincount(owners, weights**2))[owners]
    return unit
