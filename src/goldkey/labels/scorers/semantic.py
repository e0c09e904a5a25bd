"""The `semantic` and `hybrid` scorers, which find matches that share no word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Array, Floats, unit
from goldkey.corpus.tokens import split_at_heads
from goldkey.labels.scorers.base import Embed, LabelLists, Score
from goldkey.labels.scorers.tfidf import TfIdf


@dataclass(frozen=True)
class Semantic:
    """The mean of two cosines with a text: the whole label list's, and its best labels'."""

    embed: Embed
    offset: float = 0.0
    """Added to each cosine, before any that is still negative becomes 0."""
    name = "semantic"
    default_weight = 0.0
    scores_unrelated_texts = True

    def against(self, texts: Sequence[str]) -> Score:
        references = self.embed.documents(texts)

        def score(lists: LabelLists) -> Floats:
            cleaned = [sorted(set(filter(None, map(_readable, labels)))) for labels in lists]
            wanted = [text for labels in cleaned if labels for text in (*labels, ", ".join(labels))]
            vector = dict(zip(wanted, self.embed.queries(wanted), strict=True))
            matrix = np.zeros((len(lists), len(texts)))
            for row, labels in enumerate(cleaned):
                if labels:
                    each = np.array([vector[label] for label in labels])
                    whole = unit(unit(each.sum(axis=0)) + vector[", ".join(labels)])
                    cosines = (np.vstack([whole, each]) @ references.T + self.offset).clip(min=0)
                    matrix[row] = (cosines[0] + _power_mean(cosines[1:])) / 2
            return matrix

        return score


@dataclass(frozen=True)
class Hybrid:
    """`semantic` plus the root of `tfidf`, whose cells are otherwise on a far smaller scale."""

    by_meaning: Semantic
    word_matcher: TfIdf
    name = "hybrid"
    default_weight = 0.0
    scores_unrelated_texts = True

    def against(self, texts: Sequence[str]) -> Score:
        by_words, by_meaning = self.word_matcher.against(texts), self.by_meaning.against(texts)
        return lambda lists: np.sqrt(by_words(lists)) + by_meaning(lists)


def _power_mean(cosines: Array) -> Array:
    """The fourth-power mean of each column: one close label outweighs several vague ones."""
    means: Array = np.square(np.square(cosines)).mean(axis=0) ** 0.25
    return means


def _readable(label: str) -> str:
    return " ".join(" ".join(split_at_heads(label)).replace("_", " ").split())
