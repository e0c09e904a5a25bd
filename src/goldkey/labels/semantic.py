"""The `semantic` and `hybrid` scorers, which find matches that share no word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Array, Floats
from goldkey.labels.scorers import LabelLists, Score
from goldkey.labels.tfidf import TfIdf
from goldkey.text.stoplist import StopList
from goldkey.text.tokens import split_at_heads

Embed = Callable[[Sequence[str]], Array]
"""A unit vector for each text."""


def unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled


@dataclass(frozen=True)
class Semantic:
    """The cosine between a text and a label list, read both as a whole and label by label."""

    embed: Embed
    name = "semantic"
    default_weight = 0.0

    def against(self, texts: Sequence[str]) -> Score:
        references = self.embed(texts)

        def score(lists: LabelLists) -> Floats:
            cleaned = [sorted(set(filter(None, map(_readable, labels)))) for labels in lists]
            wanted = [text for labels in cleaned if labels for text in (*labels, ", ".join(labels))]
            vector = dict(zip(wanted, self.embed(wanted), strict=True))
            clusters = np.zeros((len(lists), references.shape[1]))
            for row, labels in enumerate(cleaned):
                if labels:
                    apart = unit(np.sum([vector[label] for label in labels], axis=0))
                    clusters[row] = apart + vector[", ".join(labels)]
            matrix: Floats = unit(clusters) @ references.T
            return matrix.clip(min=0, out=matrix)

        return score


class Hybrid(TfIdf):
    """`semantic` plus the root of `tfidf`, whose cells are otherwise on a far smaller scale."""

    name = "hybrid"

    def __init__(self, stoplist: StopList, embed: Embed) -> None:
        super().__init__(stoplist)
        self._semantic = Semantic(embed)

    def against(self, texts: Sequence[str]) -> Score:
        by_words, by_meaning = super().against(texts), self._semantic.against(texts)
        return lambda lists: np.sqrt(by_words(lists)) + by_meaning(lists)


def _readable(label: str) -> str:
    return " ".join(" ".join(split_at_heads(label)).replace("_", " ").split())
