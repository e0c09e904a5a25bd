"""Each document's cluster by a fitted model, whose library is never imported."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from goldkey.arrays import Array
from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, option
from goldkey.tables.files import is_path
from goldkey.tables.kinds import is_frame

# BERTopic, Top2Vec, and scikit-learn's clusterers.
_ASSIGNMENTS = ("topics_", "doc_top", "labels_")
_OCTIS_WEIGHTS = "topic-document-matrix"


def unpack_model(
    documents: Any, clusters: Any, labels: Any, notes: list[str]
) -> tuple[Any, Any, Any]:
    """The documents, clusters and labels. A topic model in any place gives the last two."""
    if has_keywords(documents):
        documents, clusters = clusters, documents
    is_texts = not (is_path(documents) or is_frame(documents) or isinstance(documents, Mapping))
    if clusters is None and is_texts and has_keywords(labels):
        clusters = labels
    if has_keywords(clusters):
        if documents is None or not is_texts:
            raise InputError("with a topic model, give the documents as one sequence of texts")
        documents = list(documents)
        labels = clusters if labels is None else labels
    for attribute in _ASSIGNMENTS:
        if (assigned := getattr(clusters, attribute, None)) is not None:
            return documents, assigned, labels
    if (weights := _topic_weights(clusters, documents)) is not None:
        notes.append("put each document in its strongest topic")
        # A document with no weight on any topic is an outlier.
        clusters = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
    return documents, clusters, labels


def has_keywords(model: Any) -> bool:
    """Whether it is a topic model, which knows its labels as well as its clusters."""
    if isinstance(model, Mapping):
        return _OCTIS_WEIGHTS in model
    marks = ("topic_representations_", "doc_top", "get_document_topics", "get_topic_word_dist")
    return not hasattr(model, "columns") and any(hasattr(model, mark) for mark in marks)


def _topic_weights(source: Any, texts: Any) -> Array | None:
    """The document-topic matrix, if the source is one or can make one."""
    if isinstance(source, Mapping) and _OCTIS_WEIGHTS in source:
        return np.transpose(source[_OCTIS_WEIGHTS])
    if hasattr(source, "get_topic_word_dist"):  # tomotopy
        return np.array([document.get_topic_dist() for document in source.docs])
    if hasattr(source, "get_document_topics"):
        return _by_gensim(source, texts)
    if len(getattr(source, "columns", ())) > 1:
        raise InputError(
            f"give {option('clusters')} one column, or the topics' weights alone as an array"
        )
    if hasattr(source, "corpus"):  # gensim's `model[corpus]`
        return _of_rows(list(source))
    if isinstance(source, list) and source and isinstance(source[0], list | np.ndarray):
        return _of_rows(source)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[1] > 1:
        return np.asarray(source)
    if hasattr(source, "fit"):
        raise InputError(
            f"this {type(source).__name__} holds no clusters; fit it, or give "
            f"{option('clusters')} its document-topic matrix"
        )
    return None


def _by_gensim(model: Any, texts: Any) -> Array | None:
    """gensim keeps no documents, so their topics are inferred."""
    bags = (model.id2word.doc2bow(tokens(x) if isinstance(x, str) else x) for x in texts)
    return _of_rows([model.get_document_topics(bag) if bag else [(0, 0.0)] for bag in bags])


def _of_rows(rows: Sequence[Any]) -> Array | None:
    """A row holds each topic's weight; or as in gensim, pairs of a topic and its weight."""
    try:
        if not any(len(row) and isinstance(row[0], tuple | list) for row in rows):
            weights = np.array(rows, float)
            return weights if weights.shape[1] > 1 else None
        weights = np.zeros((len(rows), 1 + max(topic for row in rows for topic, _ in row)))
        for document, row in zip(weights, rows, strict=True):
            for topic, weight in row:
                document[topic] = weight
    except (TypeError, ValueError, IndexError):
        raise InputError(
            f"give {option('clusters')} each document's cluster, or its weight for each topic"
        ) from None
    return weights
