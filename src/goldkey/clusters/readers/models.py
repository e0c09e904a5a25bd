"""Each document's cluster by a fitted model, whose library is never imported."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, option

# BERTopic, Top2Vec, and scikit-learn's clusterers.
_ASSIGNMENTS = ("topics_", "doc_top", "labels_")
_OCTIS_WEIGHTS = "topic-document-matrix"


class Assigned(NamedTuple):
    clusters: Any
    notes: tuple[str, ...] = ()


def has_keywords(model: Any) -> bool:
    """Whether it is a topic model, which knows its labels as well as its clusters."""
    if isinstance(model, Mapping):
        return _OCTIS_WEIGHTS in model
    marks = ("topic_representations_", "doc_top", "get_document_topics", "get_topic_word_dist")
    return not hasattr(model, "columns") and any(hasattr(model, mark) for mark in marks)


def assigned_clusters(source: Any, texts: Any) -> Assigned:
    """From a model, a document-topic matrix, or the clusters themselves."""
    for attribute in _ASSIGNMENTS:
        if (clusters := getattr(source, attribute, None)) is not None:
            return Assigned(clusters)
    if isinstance(source, Mapping) and _OCTIS_WEIGHTS in source:
        return _strongest(np.transpose(source[_OCTIS_WEIGHTS]))
    if hasattr(source, "get_topic_word_dist"):  # tomotopy
        return _strongest([document.get_topic_dist() for document in source.docs])
    if hasattr(source, "get_document_topics"):
        return _by_gensim(source, texts)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[1] > 1:
        return _strongest(source)
    if hasattr(source, "fit"):
        raise InputError(
            f"this {type(source).__name__} holds no clusters; fit it, or give "
            f"{option('clusters')} its document-topic matrix"
        )
    return Assigned(source)


def _strongest(weights: Any) -> Assigned:
    """A document with no weight on any topic is an outlier."""
    weights = np.asarray(weights)
    clusters = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
    return Assigned(clusters, ("put each document in its strongest topic",))


def _by_gensim(model: Any, texts: Any) -> Assigned:
    """gensim keeps no documents, so their topics are inferred."""
    weights = np.zeros((len(texts), model.num_topics))
    for row, text in zip(weights, texts, strict=True):
        if words := model.id2word.doc2bow(tokens(text) if isinstance(text, str) else text):
            for topic, weight in model.get_document_topics(words):
                row[topic] = weight
    return _strongest(weights)
