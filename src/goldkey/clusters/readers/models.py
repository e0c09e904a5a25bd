"""Each document's cluster by a fitted model, or by a matrix of topic weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from goldkey.errors import InputError, option
from goldkey.tables.files import is_path
from goldkey.tables.kinds import is_frame
from goldkey.topic_models import weights
from goldkey.topic_models.adapters import topic_model

_ARRAYS = (list, np.ndarray)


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
    """Each document's cluster: as given, from a clusterer, or by its weights on the topics."""
    if hasattr(clusters, "labels_") and not is_frame(clusters):  # scikit-learn's clusterers
        return clusters.labels_
    advice = f"give {option('clusters')} each document's cluster, or its document-topic matrix"
    if hasattr(clusters, "fit") or len(getattr(clusters, "columns", ())) > 1:
        raise InputError(f"this {type(clusters).__name__} holds no clusters; {advice} as an array")
    rows = list(clusters) if hasattr(clusters, "corpus") else clusters  # gensim's `model[corpus]`
    if not (isinstance(rows, _ARRAYS) and len(rows) and isinstance(rows[0], _ARRAYS)):
        return rows
    if (matrix := weights.document_weights(rows)) is None:
        raise InputError(advice)
    notes.append("put each document in its strongest topic")
    return weights.strongest_topics(matrix)
