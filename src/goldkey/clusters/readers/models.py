"""Each document's cluster by a fitted model, whose library is never imported."""

from collections.abc import Mapping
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
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[1] > 1:
        return np.asarray(source)
    if hasattr(source, "fit"):
        raise InputError(
            f"this {type(source).__name__} holds no clusters; fit it, or give "
            f"{option('clusters')} its document-topic matrix"
        )
    return None


def _by_gensim(model: Any, texts: Any) -> Array:
    """gensim keeps no documents, so their topics are inferred."""
    weights = np.zeros((len(texts), model.num_topics))
    for row, text in zip(weights, texts, strict=True):
        if words := model.id2word.doc2bow(tokens(text) if isinstance(text, str) else text):
            for topic, weight in model.get_document_topics(words):
                row[topic] = weight
    return weights
