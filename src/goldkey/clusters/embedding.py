"""How `semantic` and `hybrid` embed clustered documents.

The documents of one collection share a subject and a style, and names often repeat it ("bills on
health care"). That direction of the vectors tells no cluster from another, so it is taken out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arrays import Array, unit
from goldkey.clusters.partition import LEFT_OUT, Partition
from goldkey.errors import InputError, option
from goldkey.labels.scorers.base import Embed, Scorer
from goldkey.labels.scorers.semantic import Hybrid, Semantic

# What is left of two unrelated texts has a cosine around 0, and seldom below minus this. Scores
# are cut off at 0, so without it half of the documents would tie.
_OFFSET = 0.25
_ROWS_AT_A_TIME = 2**12


def for_clusters(
    scorer: Scorer, partitions: Sequence[Partition], embeddings: ArrayLike | None
) -> Scorer:
    """The scorer, if it embeds, with its vectors fitted to these documents."""

    def fitted(semantic: Semantic) -> Semantic:
        embed = _WithoutSharedDirection(semantic.embed, partitions, embeddings)
        return replace(semantic, embed=embed, offset=_OFFSET)

    if isinstance(scorer, Hybrid):
        return replace(scorer, by_meaning=fitted(scorer.by_meaning))
    return fitted(scorer) if isinstance(scorer, Semantic) else scorer


class _WithoutSharedDirection:
    """`documents` comes first, as it finds the direction."""

    _shared: Array

    def __init__(
        self, model: Embed, partitions: Sequence[Partition], given: ArrayLike | None
    ) -> None:
        self._model, self._given = model, given
        # Each cluster counts alike, or a large one would lose its own subject.
        self._weights = np.sum(
            [(p.numbers != LEFT_OUT) / p.sizes()[p.numbers] for p in partitions], axis=0
        )

    def documents(self, texts: Sequence[str]) -> Array:
        if self._given is None:
            vectors = np.array(self._model.documents(texts), np.float32)
        else:
            vectors = unit(_checked(np.asarray(self._given, np.float32), len(texts)))
        self._shared = unit(self._weights.astype(np.float32) @ vectors)
        for start in range(0, len(vectors), _ROWS_AT_A_TIME):
            rows = slice(start, start + _ROWS_AT_A_TIME)
            vectors[rows] = self._remainder(vectors[rows])
        return vectors

    def queries(self, texts: Sequence[str]) -> Array:
        if not texts:
            return np.empty((0, len(self._shared)))
        vectors = self._model.queries(texts)
        if vectors.shape[1] != len(self._shared):
            raise InputError(
                f"{option('embeddings')} has {len(self._shared)} dimensions and the model's "
                f"vectors {vectors.shape[1]}; give that model's own vectors, before any reduction"
            )
        return self._remainder(vectors)

    def _remainder(self, vectors: Array) -> Array:
        return unit(vectors - np.outer(vectors @ self._shared, self._shared))


def _checked(vectors: Array, documents: int) -> Array:
    if vectors.ndim != 2 or len(vectors) != documents:
        raise InputError(
            f"{option('embeddings')} has the shape {vectors.shape}; "
            f"give a row for each of the {documents:,} documents, outliers included"
        )
    if not np.isfinite(vectors).all():
        raise InputError(f"{option('embeddings')} holds NaN or infinity; embed those again")
    return vectors
