"""Scoring with document embeddings that the user already has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arrays import Array, unit
from goldkey.errors import InputError, option
from goldkey.labels.scorers.base import Embed, Scorer
from goldkey.labels.scorers.named.hybrid import Hybrid
from goldkey.labels.scorers.named.semantic import Semantic


@dataclass(frozen=True)
class _GivenVectors:
    """The model embeds only the labels."""

    model: Embed
    vectors: Array

    def documents(self, texts: Sequence[str]) -> Array:
        if self.vectors.ndim != 2 or len(self.vectors) != len(texts):
            raise InputError(
                f"{option('embeddings')} has the shape {self.vectors.shape}; "
                f"give a row for each of the {len(texts):,} documents, outliers included"
            )
        if not np.isfinite(self.vectors).all():
            raise InputError(f"{option('embeddings')} holds NaN or infinity; embed those again")
        return unit(self.vectors)

    def queries(self, texts: Sequence[str]) -> Array:
        vectors = self.model.queries(texts)
        if texts and vectors.shape[1] != self.vectors.shape[1]:
            raise InputError(
                f"{option('embeddings')} has {self.vectors.shape[1]} dimensions and the model's "
                f"vectors {vectors.shape[1]}; give that model's own vectors, before any reduction"
            )
        return vectors


def with_vectors(scorer: Scorer, embeddings: ArrayLike) -> Scorer:
    def given(semantic: Semantic) -> Semantic:
        vectors = np.asarray(embeddings, dtype=np.float32)
        return replace(semantic, embed=_GivenVectors(semantic.embed, vectors))

    if isinstance(scorer, Hybrid):
        return replace(scorer, by_meaning=given(scorer.by_meaning))
    if isinstance(scorer, Semantic):
        return given(scorer)
    raise InputError(f"{option('embeddings')} needs {option('scorer', 'semantic')} or hybrid")
