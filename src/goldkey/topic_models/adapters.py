"""One adapter a library. Each knows a model by its attributes, so no library is imported.

A matrix of weights gives each topic's heaviest words, and each document's strongest topic.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, ClassVar

import numpy as np

from goldkey.arguments import is_frame
from goldkey.arrays import Array
from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, option

Topics = Mapping[Any, Any]
"""From each topic's id to its labels, best first."""

CUSTOM_NAMES = "CustomName"

_ROUNDING = 0.02
"""How far from 1 the shares of a few topics may add up, if each was saved to two places."""


class TopicModel(ABC):
    """A fitted model, whose `keywords` and `assignments` number the topics alike."""

    format: ClassVar[str]

    def __init__(self, model: Any) -> None:
        self.given = self.model = model

    @staticmethod
    @abstractmethod
    def takes(value: Any) -> bool: ...

    @abstractmethod
    def keywords(self, count: int) -> Topics:
        """`count` words a topic, where the model ranks its whole vocabulary."""

    def assignments(self, texts: Sequence[Any]) -> Any:
        """The topic of each text that the model was fitted on; -1 for an outlier.

        Top2Vec and scikit-learn's clusterers keep them. NMF and LDA keep no documents.
        """
        for name in ("doc_top", "labels_"):
            if (topics := getattr(self.model, name, None)) is not None:
                return topics
        raise self._unassigned()

    def other_labels(self) -> dict[str, Topics | None]:
        """By the name of their column. None stands for those of topics that have since changed."""
        return {}

    def _refuse(self, reason: str) -> InputError:
        return InputError(f"this {type(self.model).__name__} {reason}")

    def _unassigned(self) -> InputError:
        remedy = f"give {option('clusters')} their topics or weights, and it as {option('labels')}"
        return self._refuse(f"does not put each document in one topic; {remedy}")


class BERTopic(TopicModel):
    """The model, its saved topics.json, or what `get_topics(full=True)` returns."""

    format = "bertopic"

    @staticmethod
    def takes(value: Any) -> bool:
        if isinstance(value, Mapping):
            return any(isinstance(value.get(k), Mapping) for k in ("topic_representations", "Main"))
        return hasattr(value, "topic_representations_")

    def _part(self, name: str) -> Any:
        if isinstance(self.model, Mapping):
            return self.model.get(name)
        return getattr(self.model, f"{name}_", None)

    def keywords(self, count: int) -> Topics:
        if not (topics := self._part("topic_representations") or self._part("Main")):
            raise self._refuse("has no topics; fit it first")
        return dict(topics)

    def assignments(self, texts: Sequence[Any]) -> Any:
        self.keywords(0)  # Refuses a model that is not fitted.
        return self._part("topics")

    def other_labels(self) -> dict[str, Topics | None]:
        """Merging topics or reducing outliers renumbers them, and leaves these as they were."""
        ids = set(map(str, self.keywords(0)))
        aspects = self.model if self._part("Main") else self._part("topic_aspects") or {}
        custom = self._part("custom_labels")
        if isinstance(custom, list):
            custom = dict(enumerate(custom, -1 if "-1" in ids else 0))
        columns = {"Name": self._part("topic_labels"), CUSTOM_NAMES: custom, **aspects}
        found = {name: topics for name, topics in columns.items() if isinstance(topics, Mapping)}
        return {name: x if ids ^ set(map(str, x)) <= {"-1"} else None for name, x in found.items()}


class Gensim(TopicModel):
    format = "gensim"

    @staticmethod
    def takes(value: Any) -> bool:
        return hasattr(value, "show_topics")

    def keywords(self, count: int) -> Topics:
        every = getattr(self.model, "m_T", -1)  # Only HDP takes -1 for none.
        shown = self.model.show_topics(num_topics=every, num_words=count, formatted=False)
        return {n: [str(word).replace("_", " ") for word, _ in words] for n, words in shown}

    def assignments(self, texts: Sequence[Any]) -> Any:
        """gensim keeps no documents, so their topics are inferred."""
        if hasattr(self.model, "projection") or hasattr(self.model, "author2doc"):
            raise self._unassigned()  # LSI's weights have signs, and authors are no documents.
        numbers = {word: number for number, word in self.model.id2word.items()}
        return strongest_topics(of_pairs(self._infer(text, numbers) for text in texts))

    def _infer(self, text: Any, numbers: Mapping[str, int]) -> Any:
        words = tokens(text) if isinstance(text, str) else text
        known, counts = np.unique([numbers[w] for w in words if w in numbers], return_counts=True)
        if not (bag := list(zip(known.tolist(), counts.tolist(), strict=True))):
            return []
        if hasattr(self.model, "get_document_topics"):
            return self.model.get_document_topics(bag, minimum_probability=0)
        return self.model[bag]


class Tomotopy(TopicModel):
    format = "tomotopy"

    @staticmethod
    def takes(value: Any) -> bool:
        return hasattr(value, "get_topic_word_dist")

    def _topics(self) -> Iterable[int]:
        """Those that have words. In models of several levels, `k` counts only one."""
        model = self.model
        if not len(model.used_vocabs):  # tomotopy would end the process.
            raise self._refuse("has no topics; train it first")
        if hasattr(model, "num_timepoints"):
            example = "[model.get_topic_words(k, timepoint=0) for k in range(model.k)]"
            raise self._refuse(f"has topics that change over time; give those of one, as {example}")
        if hasattr(model, "is_live_topic"):
            return filter(model.is_live_topic, range(model.k))
        if hasattr(model, "k2"):
            return range(model.k2 if self._is_pachinko() else 1 + model.k1 + model.k2)
        return range(model.k + getattr(model, "k_l", 0))

    def _is_pachinko(self) -> bool:
        """PAModel, whose super-topics have no words, but not the HPAModel derived from it."""
        return hasattr(self.model, "k2") and "HPAModel" not in str(type(self.model).__mro__)

    def keywords(self, count: int) -> Topics:
        return {topic: self.model.get_topic_words(topic, top_n=count) for topic in self._topics()}

    def assignments(self, texts: Sequence[Any]) -> Any:
        self._topics()  # Refuses a model that is untrained or dynamic.
        if hasattr(self.model, "depth"):
            raise self._unassigned()  # HLDA's weights are over the levels of a path.
        weights = "get_sub_topic_dist" if self._is_pachinko() else "get_topic_dist"
        return strongest_topics(np.array([getattr(doc, weights)() for doc in self.model.docs]))


class Top2Vec(TopicModel):
    """The model, or the words, scores and ids that its `get_topics()` returns."""

    format = "top2vec"

    @staticmethod
    def takes(value: Any) -> bool:
        if isinstance(value, tuple):
            return [getattr(part, "ndim", 0) for part in value] == [2, 2, 1]
        return hasattr(value, "topic_word_scores")

    def keywords(self, count: int) -> Topics:
        words, _, ids = self.model if isinstance(self.model, tuple) else self.model.get_topics()
        return {topic: row[:count] for topic, row in zip(ids, words, strict=True)}


class Octis(TopicModel):
    """What `train_model()` returns."""

    format = "octis"

    @staticmethod
    def takes(value: Any) -> bool:
        return isinstance(value, Mapping) and {"topics", "topic-document-matrix"} <= value.keys()

    def keywords(self, count: int) -> Topics:
        return dict(enumerate(self.model["topics"]))

    def assignments(self, texts: Sequence[Any]) -> Any:
        return strongest_topics(np.transpose(self.model["topic-document-matrix"]))


class ScikitLearn(TopicModel):
    """A model with its vectorizer, as a pair or a pipeline; or any matrix with its vocabulary."""

    format = "matrix"

    def __init__(self, given: Any) -> None:
        self.given = given
        ends = (given, given.feature_names_in_) if hasattr(given, "components_") else given
        self.model, self.vocabulary = sorted((ends[0], ends[-1]), key=lambda x: _matrix(x) is None)

    @staticmethod
    def takes(value: Any) -> bool:
        if isinstance(value, tuple | list):
            return len(value) == 2 and sum(_matrix(part) is not None for part in value) == 1
        if hasattr(value, "named_steps"):
            return hasattr(value[0], "vocabulary_") and _matrix(value[-1]) is not None
        return hasattr(value, "feature_names_in_") and hasattr(value, "components_")

    def keywords(self, count: int) -> Topics:
        weights, words = _matrix(self.model), _words(self.vocabulary)
        if len(words) not in weights.shape:
            sizes = "{:,} × {:,}, but the vocabulary has {:,}".format(*weights.shape, len(words))
            raise InputError(f"the matrix is {sizes} words; give those that it was fitted on")
        rows = weights if weights.shape[1] == len(words) else _matrix(weights.T)
        return {topic: heaviest_words(row, words, count) for topic, row in enumerate(rows)}


def stale_labels(name: str) -> str:
    return f"the topics have changed since their {name} was set; set it again"


def _matrix(value: Any) -> Any:
    """The topic-word weights in an array or a model; None if it holds none."""
    names = ("components_", "cluster_centers_", "topic_word_")
    value = next((getattr(value, name) for name in names if hasattr(value, name)), value)
    if isinstance(value, list) and all(isinstance(row, list) for row in value):
        is_even = len(set(map(len, value))) == 1
        value = np.array(value) if is_even and all(map(np.isscalar, value[0])) else None
    if getattr(value, "ndim", 0) != 2:
        return None
    value = value.tocsr() if hasattr(value, "tocsr") else np.asarray(value)
    return value if value.dtype.kind in "fiu" else None


def _words(vocabulary: Any) -> Sequence[Any]:
    """From a vectorizer, a list, or a dict from word to column or from column to word."""
    if hasattr(vocabulary, "get_feature_names_out"):
        return list(vocabulary.get_feature_names_out())
    if isinstance(vocabulary, Mapping):
        if all(isinstance(key, Integral) for key in vocabulary):
            return [vocabulary[column] for column in sorted(vocabulary)]
        return sorted(vocabulary, key=vocabulary.__getitem__)
    if isinstance(vocabulary, str | set) or not isinstance(vocabulary, Iterable):
        raise InputError("give a topic-word matrix with its words, in the order of its columns")
    return list(vocabulary)


ADAPTERS = (BERTopic, Gensim, Tomotopy, Top2Vec, Octis, ScikitLearn)


def topic_model(value: Any) -> TopicModel | None:
    """The adapter for a fitted model; None for any other value."""
    adapters = () if is_frame(value) else ADAPTERS  # A frame's columns pass for attributes.
    return next((adapter(value) for adapter in adapters if adapter.takes(value)), None)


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
