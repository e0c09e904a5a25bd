"""Labels in Python values: a fitted model, or a dict or list with each cluster's labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from goldkey.arguments import is_container
from goldkey.errors import option, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.headings import TOPIC_WORD, topic_number
from goldkey.labels.readers.printouts import note_gaps
from goldkey.labels.readers.source import MODEL_WORDS, Clusters, LabelInput
from goldkey.labels.readers.table import read_table
from goldkey.labels.readers.values import clusters_of, is_weights
from goldkey.topic_models.adapters import TopicModel, stale_labels

_WRAPPER_KEYS = ("topics", "clusters", "categories", "labels")
_ID_PREFIX = re.compile(rf"(?i)({TOPIC_WORD}[ _#]*+)?(-?\d{{1,9}})(?:(?=_)|[\s:,.)-]++)")


def read_model(source: LabelInput, model: TopicModel) -> Clusters:
    """A model's keywords, or those of its other labels that `label_column` names."""
    columns = {"Representation": model.keywords(source.top or MODEL_WORDS), **model.other_labels()}
    if (topics := columns[name := source.choose(columns, "Representation")]) is None:
        raise source.error(stale_labels(name))
    if len(columns) > 1:
        source.columns["label"] = name
    return clusters_of(source, topics.items(), name)


def read_lists(source: LabelInput) -> Clusters:
    data = source.data
    if not is_container(data) or getattr(getattr(data, "dtype", None), "kind", "") == "f":
        raise source.error(
            "found no labels; give each cluster's, a fitted topic model, or a matrix with its "
            "words, as in (model.components_, vectorizer.get_feature_names_out())"
        )
    entries = list(data.items()) if hasattr(data, "items") else _with_ids(source, list(data))
    values = [value for _, value in entries]
    if unfitted := [type(value).__name__ for value in values if hasattr(value, "fit")]:
        raise source.error(f"{unfitted[0]} has no topics; fit it first")
    if all(isinstance(value, ClusterLabels) for value in values):
        return {cluster_id(key): value for key, value in entries}
    records = [x for x in values if isinstance(x, Mapping) and not is_weights(x)]
    if not records or all(map(topic_number, records[0])):
        return clusters_of(source, entries)
    if not source.label_column and "labels" in records[0] and not topic_number(entries[0][0]):
        remedy = f"give each on its own, or for clusters {option('label_column', 'labels')}"
        raise source.error(f"{quoted(entries[0][0])} may be a whole run; {remedy}")
    # Fields by id, such as `{"0": {"words": […], "size": 9}}`, are the rows of a table.
    rows = [{**(x if isinstance(x, Mapping) else {"": x}), "cluster": str(c)} for c, x in entries]
    return read_table(replace(source, given=rows, cluster_column="cluster"))


def _with_ids(source: LabelInput, entries: list[Any]) -> list[Any]:
    """A list's entries as pairs of an id and its labels."""

    def are_pairs(first: Any, second: Any) -> bool:
        return all(isinstance(a, first) and isinstance(b, second) for a, b in entries)

    if not entries or not all(isinstance(x, tuple | list) and len(x) == 2 for x in entries):
        return numbered(source, entries)
    if are_pairs(Integral, Iterable):  # As from gensim's show_topics.
        note_gaps(source, [str(topic) for topic, _ in entries])
        return entries
    if are_pairs(str, Real):
        remedy = "give a list of these for each cluster"
        raise source.error(f"{quoted(entries[0])} is one word with its weight; {remedy}")
    if are_pairs(list, Real):  # gensim's top_topics adds the coherence.
        source.note("the topics have no ids, so they are numbered in their order")
        return list(enumerate(words for words, _ in entries))
    has_ids = are_pairs(str, str) and all(topic_number(key) for key, _ in entries)
    return entries if has_ids or are_pairs(str, list | tuple | Mapping) else [*enumerate(entries)]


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
        remedy = "give ids as in {1: 'Baking'} or 'Topic 1: Baking'"
        raise source.error(f"cannot tell if the number in {quoted(values[0])} is an id; {remedy}")
    return list(enumerate(values))


def unwrapped(data: Any) -> Any:
    """The topics of a dict that keeps them all under one key; None if its keys are the topics."""
    items = data.items() if isinstance(data, Mapping) else ()
    containers = {key: value for key, value in items if is_container(value)}
    for key, topics in containers.items():
        is_dict, is_alone = isinstance(topics, Mapping), len(containers) == 1
        # A topic may be called "labels" too, but it holds plain words.
        members = topics.values() if is_dict else topics
        if key in _WRAPPER_KEYS and (is_alone or all(map(is_container, members))):
            return topics
        if is_alone and is_dict and all(map(topic_number, topics)) and not topic_number(key):
            return topics
    return None
