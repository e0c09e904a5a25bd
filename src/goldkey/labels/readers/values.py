"""Clusters from the ids and values that a reader found."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.cells import is_blank, is_weights, labels_of
from goldkey.labels.readers.names import (
    LABEL_COLUMNS,
    NAME_COLUMNS,
    TOPIC_WORD,
    names_words,
    topic_number,
)
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.spaces import LONGER_THAN_A_NAME, are_spaced_words, spaced_texts
from goldkey.tables.kinds import is_frame
from goldkey.tables.names import column_key

_ID_PREFIX = re.compile(rf"(?i)\s*+(\(|{TOPIC_WORD}[ _#]*+)?(-?\d{{1,9}})(?:(?=_)|[\s:,.)-]++)")
SPACED_MARK = re.compile(" [/–-] ")
_CLEARLY_WORDS = 5


def clusters_of(
    source: LabelInput, entries: Iterable[tuple[Any, Any]], fewest_words: int = 4
) -> Clusters:
    """From (id, labels) pairs. `fewest_words` is as for `are_spaced_words`."""
    found: dict[str, Any] = {}
    for key, value in entries:
        if (cluster := cluster_id(key)) in found:
            raise InputError(
                f"{source.name}: cluster {cluster} stands twice; keep one, "
                "and give each run a file of its own"
            )
        found[cluster] = _labels_field(source, cluster, value)
    values = split_spaced_words(source, list(found.values()), fewest_words)
    return {
        cluster: value
        if isinstance(value, ClusterLabels)
        else ClusterLabels(labels_of(value, f"{source.name}, cluster {cluster}", cluster))
        for cluster, value in zip(found, values, strict=True)
    }


def split_spaced_words(source: LabelInput, values: Sequence[Any], fewest: int) -> Sequence[Any]:
    """The values as lists, if they are words with only spaces between. Doubt gets a note."""
    if not (texts := spaced_texts(values)):
        return values
    if all(len(SPACED_MARK.findall(text)) > 1 for text in texts):
        return [SPACED_MARK.split(value) if isinstance(value, str) else [] for value in values]
    example = sorted(texts, key=lambda text: len(text.split()))[len(texts) // 2].strip()
    length = len(example.split())
    if not are_spaced_words(texts, fewest):
        if length >= fewest and (fewest == 2 or not example[0].isupper()):
            source.notes.append(
                f"{source.name}: read texts such as {quoted(example)} as one label each; "
                "if they are lists of words, put commas between the words"
            )
        return values
    if length < (_CLEARLY_WORDS if fewest == 2 else LONGER_THAN_A_NAME) or example[0].isupper():
        source.notes.append(
            f"{source.name}: split texts such as {quoted(example)} into words; "
            "if each is one label, end one of them in a comma"
        )
    return [value.split() if isinstance(value, str) else [] for value in values]


def with_ids(values: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Each value by the id that it starts with, as in `-1_tea_cup`; or else by its place."""
    starts = [_ID_PREFIX.match(value) if isinstance(value, str) else None for value in values]
    found = [start for start in starts if start]
    ids = sorted(int(start[2]) for start in found)
    # Plain numbers are ids only if they count up, since a label may start with a year.
    if not ids or len(ids) < len(values):
        return list(enumerate(values))
    if not all(s[1] for s in found) and (ids[0] > 1 or ids != list(range(ids[0], ids[-1] + 1))):
        return list(enumerate(values))
    return [(start[2], _after_id(start)) for start in found]


def _after_id(start: re.Match[str]) -> str:
    rest = start.string[start.end() :]
    if rest.startswith("_"):
        return cluster_id(start[2]) + rest
    return rest.rstrip(", ").removesuffix(")") if start[1] == "(" else rest


def _labels_field(source: LabelInput, cluster: str, value: Any) -> Any:
    """From a record such as `{"words": [...], "size": 9}`, the field that holds the labels."""
    if isinstance(value, str | list):
        return value
    where = f"{source.name}, cluster {cluster}"
    if isinstance(value, float) and not is_blank(value):
        raise InputError(f"{where}: {value} is no label; give labels, or remove the entry")
    if hasattr(value, "fit"):
        raise InputError(f"{source.name}: {type(value).__name__} has no topics; fit it first")
    if is_frame(value):
        value = {column: list(value[column]) for column in value.columns}
    if not isinstance(value, Mapping) or is_weights(value):
        return value
    if all(map(topic_number, value)):
        raise InputError(f"{where} holds a whole set of labels; give each set on its own")
    fields = {column_key(str(key)): field for key, field in value.items()}
    if not source.label_column and fields.keys() & {"descriptive", "discriminating"}:
        unique = fields.get("discriminating")
        return ClusterLabels(
            labels_of(fields.get("descriptive"), where),
            None if unique is None else labels_of(unique, where),
        )
    texts = [key for key, field in fields.items() if isinstance(field, Iterable)]
    tiers = [("labels",), *LABEL_COLUMNS, list(filter(names_words, texts)), NAME_COLUMNS]
    for tier in [[column_key(source.label_column)]] if source.label_column else tiers:
        if len(found := [key for key in texts if key in tier]) == 1:
            source.columns["label"] = found[0]
            return fields[found[0]]
        if found:
            break
    raise InputError(f"{where}: give {option('label_column')} one of {listed(texts or fields)}")


def note_gaps(source: LabelInput, clusters: Clusters) -> None:
    """gensim shows only some of a model's topics unless it is asked for all."""
    ids = [int(cluster) for cluster in clusters if cluster.isdecimal() and len(cluster) < 10]
    if ids and (missing := max(ids) + 1 - len(ids) - (0 not in ids)):
        source.notes.append(
            f"{source.name}: the ids run to {max(ids)} with {missing:,} missing. gensim prints "
            "at most 20 topics and logs 5; print_topics(num_topics=-1) gives them all"
        )
