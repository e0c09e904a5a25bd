"""The `hybrid` scorer: meaning and shared words together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.labels.scorers.base import Score
from goldkey.labels.scorers.named import semantic, tfidf
from goldkey.labels.scorers.parts import ScorerParts


@dataclass(frozen=True)
class Hybrid:
    """`semantic` plus the root of `tfidf`, whose cells are otherwise on a far smaller scale."""

    by_meaning: semantic.Semantic
    word_matcher: tfidf.TfIdf
    name = "hybrid"
    default_weight = 0.0
    scores_unrelated_texts = True

    def against(self, texts: Sequence[str]) -> Score:
        by_words, by_meaning = self.word_matcher.against(texts), self.by_meaning.against(texts)
        return lambda lists: np.sqrt(by_words(lists)) + by_meaning(lists)


def make(parts: ScorerParts) -> Hybrid:
    return Hybrid(semantic.make(parts), tfidf.make(parts))
