"""Fitted topic models, known by their attributes so that no library is imported."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.readers.nested import wrapper_key
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.labels.readers.values import clusters_of


def _is_bertopic(source: LabelInput) -> bool:
    if isinstance(source.data, Mapping):  # A saved topics.json, or get_topics(full=True).
        return any(
            isinstance(source.data.get(k), Mapping) for k in ("topic_representations", "Main")
        )
    return hasattr(source.data, "topic_representations_")


@FORMATS.register("bertopic", _is_bertopic)
def read_bertopic(source: LabelInput) -> Clusters:
    """The labels that `get_topic_info()` shows, by default in its column Representation."""
    if not _is_bertopic(source):
        raise source.is_not("a BERTopic model, its saved folder or its topics.json")
    columns = _bertopic_columns(source.data)
    if columns["Representation"] is None:
        raise InputError(f"{source.name}: the model has no topics; fit it first")
    columns = {name: topics for name, topics in columns.items() if isinstance(topics, Mapping)}
    wanted = source.label_column or "Representation"
    for name, topics in columns.items():
        if name.lower() == wanted.lower():
            source.columns["label"] = name
            return clusters_of(source, topics.items())
    raise InputError(
        f"{source.name} has no {quoted(wanted)}; "
        f"give {option('label_column')} one of {listed(columns)}"
    )


def _bertopic_columns(model: Any) -> dict[str, Any]:
    if isinstance(model, Mapping) and "topic_representations" not in model:
        return {"Representation": model["Main"], **model}

    def part(name: str) -> Any:
        return model.get(name) if isinstance(model, Mapping) else getattr(model, f"{name}_", None)

    if not isinstance(topics := part("topic_representations"), Mapping):
        return {"Representation": None}
    columns = {"Representation": topics, "Name": part("topic_labels")}
    if isinstance(custom := part("custom_labels"), list):
        columns["CustomName"] = dict(enumerate(custom, -1 if -1 in topics or "-1" in topics else 0))
    aspects = part("topic_aspects")
    return {**columns, **aspects} if isinstance(aspects, Mapping) else columns


@FORMATS.register("tomotopy", lambda source: hasattr(source.data, "get_topic_words"))
def read_tomotopy(source: LabelInput) -> Clusters:
    model = source.data
    if not hasattr(model, "get_topic_words"):
        raise source.is_not("a tomotopy model")
    if not len(model.used_vocabs):  # tomotopy would end the process.
        raise InputError(f"{source.name}: the model has no topics; train it first")
    if hasattr(model, "num_timepoints"):
        raise InputError(
            f"{source.name}: this model's topics change over time; give those of one time, "
            "as in [model.get_topic_words(k, timepoint=0) for k in range(model.k)]"
        )
    # In two-level models the topics that have words are the second level's.
    topics: Iterable[int] = range(model.k2 if type(model).__name__ == "PAModel" else model.k)
    if type(model).__name__ == "HPAModel":
        topics = range(1 + model.k1 + model.k2)
    if hasattr(model, "is_live_topic"):
        topics = filter(model.is_live_topic, topics)
    words = ((topic, model.get_topic_words(topic, top_n=source.model_words)) for topic in topics)
    return clusters_of(source, words)


def _is_top2vec(source: LabelInput) -> bool:
    """The model, or the words, scores and ids that its `get_topics()` returns."""
    data = source.data
    if isinstance(data, tuple):
        return [getattr(part, "ndim", 0) for part in data] == [2, 2, 1]
    return hasattr(data, "topic_words") and hasattr(data, "topic_word_scores")


@FORMATS.register("top2vec", _is_top2vec)
def read_top2vec(source: LabelInput) -> Clusters:
    if not _is_top2vec(source):
        raise source.is_not("a Top2Vec model")
    words, _, ids = source.data if isinstance(source.data, tuple) else source.data.get_topics()
    return clusters_of(source, zip(ids, (row[: source.model_words] for row in words), strict=True))


@FORMATS.register("octis", lambda source: wrapper_key(source.data) is not None)
def read_octis(source: LabelInput) -> Clusters:
    """OCTIS's output, and any other dict that keeps the topics under one key."""
    if (key := wrapper_key(source.data)) is None:
        raise source.is_not("a dict with the key 'topics'")
    inner = replace(source, given=source.data[key], format=None)
    return FORMATS.choose(inner)[1](inner)
