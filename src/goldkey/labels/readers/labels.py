"""Cluster labels from any supported file or Python value."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from goldkey.errors import InputError, counted, listed, option, require_known, require_range
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, natural_order
from goldkey.labels.readers import lists, printouts, senseclusters, topic_lines, word_tables
from goldkey.labels.readers.headings import NO_CLUSTER, topic_number
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.table import read_table
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path
from goldkey.tables.formats import Format, choose_format
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.numbers import is_number
from goldkey.tables.options import Encoding, HasHeader, ReadOptions
from goldkey.topic_models.adapters import topic_model

_MOST_NOTES = 8


def _is_wrapped(source: LabelInput) -> bool:
    return lists.wrapper_key(source.data) is not None and source.table is None


def _read_wrapped(source: LabelInput) -> Clusters:
    """OCTIS's output, and any other dict that keeps the topics under one key."""
    if (key := lists.wrapper_key(source.data)) is None:
        raise source.is_not("a dict with the key 'topics'")
    inner = replace(source, given=source.data[key], format=None)
    return choose_format(FORMATS, inner).read(inner)


FORMATS: tuple[Format[LabelInput, Callable[[LabelInput], Clusters]], ...] = (
    Format("senseclusters", senseclusters.is_label_file, senseclusters.read_label_file),
    Format("mallet", printouts.is_mallet, printouts.read_mallet),
    Format("gensim", printouts.is_gensim, printouts.read_gensim),
    Format("printed-columns", printouts.is_printed_columns, printouts.read_printed_columns),
    Format("topic-lines", topic_lines.is_topic_lines, topic_lines.read_topic_lines),
    Format("octis", _is_wrapped, _read_wrapped),
    Format("matrix", word_tables.is_matrix, word_tables.read_matrix),
    Format("topic-columns", word_tables.is_topic_columns, word_tables.read_topic_columns),
    Format("word-rows", word_tables.is_word_rows, word_tables.read_word_rows),
    Format("table", lambda source: source.table is not None, read_table),
    Format("lists", lambda source: True, lists.read_lists),
)
"""The most particular first. A fitted model, or a saved one, goes to its adapter instead."""


@dataclass(frozen=True)
class ReadLabels:
    clusters: Clusters
    """In the input's order, with the outliers; `completed` sorts them and derives the rest."""
    summary: InputSummary
    notes: tuple[str, ...]


def read_labels(
    source: Any,
    name: str = "the labels",
    *,
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
    **options: Any,
) -> ReadLabels:
    """Labels from a file, a fitted model or plain data. `name` is used if it has no path.

    The `options` are `format`, `top`, `cluster_column`, `label_column` and `labels_are`.
    """
    if is_path(source):
        name = str(source)
        source = ReadOptions(encoding, header).open(_label_file(source), is_main=True)
    elif isinstance(getattr(source, "labels", None), Mapping):  # What describe_clusters returns.
        source = source.labels
    given = LabelInput(name, source, **options)
    top, model = given.top, topic_model(given.data)
    require_range("top", top, 1)
    require_known("kind of labels", given.labels_are or "names", ("names", "keywords"))
    if model and given.format in (None, model.format):
        format, clusters = model.format, lists.read_model(given, model)
    else:
        format, _, read = choose_format(FORMATS, given, given.format)
        clusters = read(given)
    clusters = {
        cluster: ClusterLabels(x.descriptive[:top], x.discriminating and x.discriminating[:top])
        for cluster, x in clusters.items()
    }
    notes = given.notes[:_MOST_NOTES]
    if more := len(given.notes) - len(notes):
        notes.append(f"{name}: {more:,} more notes like these")
    notes += _check_clusters(clusters, name)
    count = sum(len(labels.descriptive) for labels in clusters.values())
    cluster = next((cluster for cluster in clusters if cluster != OUTLIERS), OUTLIERS)
    first = record_text(cluster, clusters[cluster].all_labels)
    counts = {"clusters": len(clusters), "labels": count}
    return ReadLabels(clusters, InputSummary(name, format, given.columns, counts, first), (*notes,))


def is_one_label_set(source: Any) -> bool:
    """Whether a value cannot be a collection of label sets, though it may be a tuple."""
    return not isinstance(source, Mapping | list | tuple) or topic_model(source) is not None


def _label_file(path: Any) -> Any:
    if not Path(path).is_dir():
        return path
    if not Path(path, "topics.json").is_file():
        raise InputError(f"{path} is a folder with no topics.json; name the file of labels")
    return Path(path, "topics.json")  # A saved BERTopic model.


def _check_clusters(clusters: Clusters, name: str) -> Iterator[str]:
    """Refuses what cannot be labels, and gives a note on what may be a stray line."""
    if not clusters:
        raise InputError(f"{name} holds no clusters; give at least one with its labels")
    empty = [c for c, labels in clusters.items() if all(map(is_number, labels.all_labels))]
    if len(empty) == len(clusters):
        raise InputError(
            f"{name} holds no labels: every cluster's are empty or numbers; give the words, "
            f"or if they are in another column, give {option('label_column')}"
        )
    named = sorted(cluster for cluster in clusters if topic_number(cluster) is None)
    if named and 2 * len(named) <= len(clusters):
        if strays := [cluster for cluster in named if re.match(NO_CLUSTER, cluster)]:
            raise InputError(f"{name}: {listed(strays, 1)} is no cluster; remove its row")
        yield f"{name}: read {listed(named, 5)} as clusters too, though the others have numbers"
    if empty := sorted(set(empty) - {OUTLIERS}, key=natural_order):
        yield f"{name}: no labels for {counted(len(empty), 'cluster')}: {listed(empty, 5)}"
    if len(clusters) > 1 and len({frozenset(x.all_labels) for x in clusters.values()}) == 1:
        yield f"{name}: every cluster has the same labels, so nothing tells them apart"
