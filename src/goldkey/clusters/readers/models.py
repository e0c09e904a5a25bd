"""Each document's cluster by a fitted model, or by a matrix of topic weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from goldkey.errors import InputError, option
from goldkey.tables.files import is_path
from goldkey.tables.kinds import is_frame
from goldkey.topic_models import weights
from goldkey.topic_models.adapters import topic_model


def unpack_model(documents: Any, clusters: Any, labels: Any, notes: list[str]) -> tuple[Any, ...]:
    """The documents, their clusters, and the topic model that gave those, in whichever place."""
    if topic_model(documents):
        documents, clusters = clusters, documents
    is_texts = not (is_path(documents) or is_frame(documents) or isinstance(documents, Mapping))
    if not (model := topic_model(labels if clusters is None and is_texts else clusters)):
        return documents, _assignments(clusters, notes), None
    if documents is None or not is_texts:
        raise InputError("with a topic model, give the documents as one sequence of texts")
    return (texts := list(documents)), model.assignments(texts), model


def _assignments(clusters: Any, notes: list[str]) -> Any:
    if hasattr(clusters, "labels_") and not is_frame(clusters):  # scikit-learn's clusterers
        return clusters.labels_
    advice = f"give {option('clusters')} each document's cluster, or its document-topic matrix"
    if hasattr(clusters, "fit") or len(getattr(clusters, "columns", ())) > 1:
        raise InputError(f"this {type(clusters).__name__} holds no clusters; {advice} as an array")
    rows = list(clusters) if hasattr(clusters, "corpus") else clusters  # gensim's `model[corpus]`
    if not isinstance(rows, list | np.ndarray) or not len(rows):
        return rows
    if not isinstance(rows[0], list | np.ndarray):
        return rows
    try:
        is_pairs = any(len(row) and isinstance(row[0], tuple | list) for row in rows)
        matrix = weights.of_pairs(rows) if is_pairs else np.asarray(rows, float)
    except (TypeError, ValueError, IndexError):
        raise InputError(advice) from None
    if not is_pairs and matrix.shape[1] < 2:
        raise InputError(advice)
    if not is_pairs and weights.could_be_distances(matrix):
        raise InputError(
            f"the matrix may hold distances, as from kmeans.transform; give {option('clusters')} "
            "its argmin(axis=1) if so, and its argmax(axis=1) if it holds weights"
        )
    notes.append("put each document in its strongest topic")
    return weights.strongest_topics(matrix)
