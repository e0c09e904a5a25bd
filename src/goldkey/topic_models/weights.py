"""Matrices of weights: each topic's heaviest words, and each document's strongest topic."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from goldkey.arrays import Array
from goldkey.errors import InputError, option

_ROUNDING = 0.02
"""How far from 1 the shares of a few topics may add up, if each was saved to two places."""


def heaviest_words(weights: Any, words: Sequence[Any], count: int) -> list[Any]:
    """One topic's best words. A word of weight 0 is no part of the topic."""
    row = np.asarray(weights.toarray() if hasattr(weights, "toarray") else weights, float).ravel()
    places = np.flatnonzero(np.isfinite(row) & (row != 0))
    if len(places) > count:
        places = places[row[places] >= np.partition(row[places], -count)[-count]]
    return [words[place] for place in places[np.argsort(-row[places], kind="stable")[:count]]]


def strongest_topics(weights: Array) -> Array:
    """From a row for each document. One with no weight on any topic is an outlier."""
    if not (weights >= 0).all():
        problem = "weights that are negative (as in LSI) or missing put no document in a topic"
        raise InputError(f"{problem}; give {option('clusters')} each document's cluster")
    return np.where(weights.any(axis=1), weights.argmax(axis=1), -1)


def of_pairs(rows: Iterable[Iterable[tuple[int, float]]]) -> Array:
    """The matrix that gensim gives as each document's pairs of a topic and its weight."""
    documents = [dict(row) for row in rows]
    weights = np.zeros((len(documents), 1 + max(max(row, default=0) for row in documents)))
    for row, document in zip(weights, documents, strict=True):
        row[list(document)] = list(document.values())
    return weights


def document_weights(rows: Any) -> Array | None:
    """A matrix that a user gave, dense or as gensim's pairs; None if the rows are neither."""
    try:
        if any(len(row) and isinstance(row[0], tuple | list) for row in rows):
            return of_pairs(rows)
        matrix = np.asarray(rows, float)
    except (TypeError, ValueError, IndexError):
        return None
    if matrix.shape[1] > 1 and could_be_distances(matrix):
        remedy = f"give {option('clusters')} its argmin(axis=1) if so, or else its argmax(axis=1)"
        raise InputError(f"the matrix may hold distances, as from kmeans.transform; {remedy}")
    return matrix if matrix.shape[1] > 1 else None


def could_be_distances(matrix: Array) -> bool:
    """Distances to centres keep the triangle inequality, and weights on topics break it.

    No document can be nearer to one centre than to another by more than the way between the two,
    which is at most the way through any document.
    """
    if np.allclose(matrix.sum(axis=1), 1, atol=_ROUNDING):
        return False
    first, others = matrix[:, :1], matrix[:, 1:]
    greatest_lead, shortest_way = abs(first - others).max(axis=0), (first + others).min(axis=0)
    return bool((greatest_lead <= shortest_way + 1e-6).all())
