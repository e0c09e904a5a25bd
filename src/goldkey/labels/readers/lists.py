"""Labels in Python values: a fitted model, or a dict or list with each cluster's labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.headings import TOPIC_WORD, topic_number
from goldkey.labels.readers.printouts import note_gaps
from goldkey.labels.readers.source import Clusters, LabelInput, is_container
from goldkey.labels.readers.table import read_table
from goldkey.labels.readers.values import clusters_of, is_weights
from goldkey.tables.names import column_key
from goldkey.topic_models.adapters import TopicModel, stale_labels

_WRAPPER_KEYS = ("topics", "clusters", "categories", "labels")
_ID_PREFIX = re.compile(rf"(?i)({TOPIC_WORD}[ _#]*+)?(-?\d{{1,9}})(?:(?=_)|[\s:,.)-]++)")


def read_model(source: LabelInput, model: TopicModel) -> Clusters:
    """A model's keywords, or those of its other labels that `label_column` names."""
    columns = {"Representation": model.keywords(source.model_words), **model.other_labels()}
    wanted = column_key(source.label_column or "Representation")
    name = next((name for name in columns if column_key(name) == wanted), None)
    if name is None:
        raise InputError(
            f"{source.name} has no {quoted(source.label_column)}; "
            f"give {option('label_column')} one of {listed(columns)}"
        )
    if (topics := columns[name]) is None:
        raise InputError(f"{source.name}: {stale_labels(name)}")
    if len(columns) > 1:
        source.columns["label"] = name
    return clusters_of(source, topics.items(), name)


def read_lists(source: LabelInput) -> Clusters:
    data = source.data
    if hasattr(data, "fit") or getattr(getattr(data, "dtype", None), "kind", "") == "f":
        raise InputError(
            f"{source.name} holds no labels; give a fitted topic-word matrix with its words, "
            "as in (model.components_, vectorizer.get_feature_names_out())"
        )
    if isinstance(data, str) or not isinstance(data, Iterable):
        raise source.is_not("a table, a fitted topic model or each cluster's labels")
    entries = list(data.items()) if hasattr(data, "items") else _with_ids(source, list(data))
    values = [value for _, value in entries]
    if unfitted := [type(value).__name__ for value in values if hasattr(value, "fit")]:
        raise InputError(f"{source.name}: {unfitted[0]} has no topics; fit it first")
    if values and all(isinstance(value, ClusterLabels) for value in values):
        return {cluster_id(key): value for key, value in entries}
    records = [x for x in values if isinstance(x, Mapping) and not is_weights(x)]
    if not records or all(map(topic_number, records[0])):
        return clusters_of(source, entries)
    if not source.label_column and "labels" in records[0] and not topic_number(entries[0][0]):
        raise InputError(
            f"{source.name}: {quoted(entries[0][0])} may be a whole run; give each run on its own, "
            f"or if it is a cluster, {option('label_column', 'labels')}"
        )
    # Records by id, such as `{"0": {"words": […], "size": 9}}`, are the rows of a table.
    rows = [
        {**(x if isinstance(x, Mapping) else {"": x}), "cluster": str(key)} for key, x in entries
    ]
    return read_table(replace(source, given=rows, cluster_column="cluster"))


def _with_ids(source: LabelInput, entries: list[Any]) -> list[Any]:
    """A list's entries as pairs of an id and its labels."""
    if _are_pairs(entries, Integral, Iterable):  # As from gensim's show_topics.
        note_gaps(source, [str(topic) for topic, _ in entries])
        return entries
    if _are_pairs(entries, str, Real):
        raise InputError(
            f"{source.name}: {quoted(entries[0])} is one word with its weight; "
            "give a list of these for each cluster"
        )
    is_numbered = _are_pairs(entries, str, str) and all(topic_number(key) for key, _ in entries)
    if is_numbered or _are_pairs(entries, str, list | tuple | Mapping):
        return entries
    if _are_pairs(entries, list, Real):  # gensim's top_topics adds the coherence.
        source.notes.append(f"{source.name} has no ids, so its topics are numbered in their order")
        return list(enumerate(words for words, _ in entries))
    return numbered(source, entries)


def _are_pairs(entries: Sequence[Any], first: Any, second: Any) -> bool:
    are_two = all(isinstance(entry, tuple | list) and len(entry) == 2 for entry in entries)
    are_pairs = are_two and all(isinstance(a, first) and isinstance(b, second) for a, b in entries)
    return are_pairs and bool(entries)


def numbered(source: LabelInput, values: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Each value by its place, unless all start with an id as in `Topic 3: …` or `3_tea_cup`."""
    starts = [found for x in values if isinstance(x, str) and (found := _ID_PREFIX.match(x))]
    if not starts or len(starts) < len(values):
        return list(enumerate(values))
    ids, rests = [int(s[2]) for s in starts], [s.string[s.end() :] for s in starts]
    counts_up = ids == list(range(ids[0], ids[0] + len(ids)))
    is_marked = all(start[1] for start in starts) or all(rest[:1] == "_" for rest in rests)
    if is_marked or (counts_up and ids[0] in (-1, 0)):  # BERTopic's, with any separator.
        return [(n, f"{n}{x}" if x[:1] == "_" else x) for n, x in zip(ids, rests, strict=True)]
    if counts_up and ids[0] == 1:
        raise InputError(
            f"{source.name}: cannot tell if the number in {quoted(values[0])} is an id; "
            "give each cluster's id with its labels, as in {1: 'Baking'} or 'Topic 1: Baking'"
        )
    return list(enumerate(values))


def wrapper_key(data: Any) -> Any:
    """The key under which a dict keeps all its topics; None if its keys are the topics."""
    if not isinstance(data, Mapping):
        return None
    containers = [key for key, value in data.items() if is_container(value)]
    for key in containers:
        if key in _WRAPPER_KEYS:  # A topic may have such a name too, but it holds plain words.
            members = data[key].values() if isinstance(data[key], Mapping) else data[key]
            if len(containers) == 1 or all(map(is_container, members)):
                return key
    if len(containers) == 1 and isinstance(topics := data[containers[0]], Mapping):
        is_numbered = topics and all(map(topic_number, topics))
        return containers[0] if is_numbered and topic_number(containers[0]) is None else None
    return None
