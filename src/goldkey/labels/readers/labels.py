"""Cluster labels from any supported file or Python value."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from goldkey.arguments import is_path
from goldkey.errors import InputError, counted, listed, option, quoted, require_known, require_range
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, natural_order
from goldkey.labels.readers import lists, printouts, topic_lines, word_tables
from goldkey.labels.readers.headings import NO_CLUSTER, topic_number
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.table import read_table
from goldkey.tables.input_file import ReadOptions
from goldkey.tables.inputs import Format, InputSummary, choose_format, record_text
from goldkey.tables.names import most
from goldkey.tables.numbers import is_number
from goldkey.topic_models.adapters import topic_model

_MOST_NOTES = 8
_WITH_WEIGHT = re.compile(r"[\s:(]-?\d\.\d{3}")


def _read_wrapped(source: LabelInput) -> Clusters:
    """OCTIS's output, and any other dict that keeps the topics under one key."""
    inner = replace(source, given=lists.unwrapped(source.data), format=None)
    return choose_format(FORMATS, inner).read(inner)


FORMATS: tuple[Format[LabelInput, Callable[[LabelInput], Clusters]], ...] = (
    Format("senseclusters", printouts.is_label_file, printouts.read_label_file),
    Format("mallet", printouts.is_mallet, printouts.read_mallet),
    Format("gensim", printouts.is_gensim, printouts.read_gensim),
    Format("printed-columns", printouts.is_printed_columns, printouts.read_printed_columns),
    Format("topic-lines", topic_lines.is_topic_lines, topic_lines.read_topic_lines),
    Format("octis", lambda x: lists.unwrapped(x.data) is not None and not x.table, _read_wrapped),
    Format("matrix", word_tables.is_matrix, word_tables.read_matrix),
    Format("topic-columns", word_tables.is_topic_columns, word_tables.read_topic_columns),
    Format("word-rows", word_tables.is_word_rows, word_tables.read_word_rows),
    Format("table", lambda source: source.table is not None, read_table),
    Format("lists", lambda source: True, lists.read_lists),
)
"""The most particular first. A fitted model, or a saved one, goes to its adapter instead."""


class LabelSet(NamedTuple):
    name: str
    clusters: Clusters
    summary: InputSummary
    notes: tuple[str, ...]


def read_labels(source: Any, name: str = "the labels", **options: Any) -> LabelSet:
    """Labels from a file, a fitted model or plain data. `name` is used if it has no path.

    The clusters are in the input's order, with the outliers.
    The `options` are those of `ReadOptions` and of `LabelInput`.
    """
    reading = {key: options.pop(key) for key in ("encoding", "header") if key in options}
    if is_path(source):
        name = str(source)
        if Path(source).is_dir() and not (source := Path(source, "topics.json")).is_file():
            raise InputError(f"{name} is a folder with no topics.json; name the file of labels")
        source = ReadOptions(**reading).open(source, is_main=True)
    elif isinstance(getattr(source, "labels", None), Mapping):  # What describe_clusters returns.
        source = source.labels
    given = LabelInput(name, source, **options)
    require_range("top", top := given.top, 1)
    require_known("kind of labels", given.labels_are or "names", ("names", "keywords"))
    if (model := topic_model(given.data)) and given.format in (None, model.format):
        format, clusters = model.format, lists.read_model(given, model)
    else:
        format, _, read = choose_format(FORMATS, given, given.format)
        clusters = read(given)
    if "-2" in clusters and all(re.fullmatch(r"0|-\d+", cluster) for cluster in clusters):
        # `Topic-1` beside `Topic-2` has a hyphen, and is not the outliers.
        clusters = {cluster.removeprefix("-"): labels for cluster, labels in clusters.items()}
    for cluster, x in clusters.items() if top else ():
        discriminating = x.discriminating and x.discriminating[:top]
        clusters[cluster] = ClusterLabels(x.descriptive[:top], discriminating)
    if more := given.notes[_MOST_NOTES:]:
        given.notes[_MOST_NOTES:] = [f"{name}: {len(more):,} more notes like these"]
    _check_clusters(given, clusters)
    cluster = next((cluster for cluster in clusters if cluster != OUTLIERS), OUTLIERS)
    first = record_text(cluster, clusters[cluster].all_labels)
    count = sum(len(labels.descriptive) for labels in clusters.values())
    counts = {"clusters": len(clusters), "labels": count}
    summary = InputSummary(name, format, given.columns, counts, first)
    return LabelSet(name, clusters, summary, tuple(given.notes))


def is_one_label_set(source: Any) -> bool:
    """Whether a value cannot be a collection of label sets, though it may be a tuple."""
    return not isinstance(source, Mapping | list | tuple) or topic_model(source) is not None


def _check_clusters(source: LabelInput, clusters: Clusters) -> None:
    """Refuses what cannot be labels, and notes what may be a stray line."""
    lists = {c: x.descriptive + (x.discriminating or ()) for c, x in clusters.items()}
    empty = [cluster for cluster, labels in lists.items() if all(map(is_number, labels))]
    if len(empty) == len(clusters):
        remedy = f"give the words, or another {option('label_column')} or {option('format')}"
        raise InputError(f"{source.name} holds no labels: all are empty or numbers; {remedy}")
    for cluster, labels in lists.items():
        if len(labels) > 2 and most(map(_WITH_WEIGHT.search, labels)):
            problem = (
                f"cluster {cluster} has weights, as in {quoted(labels[0])}, but not all are numbers"
            )
            raise source.error(f"{problem}; give each word one, or none")
    named = sorted(c for c in clusters if not (c.isdecimal() or topic_number(c)))
    if named and 2 * len(named) <= len(clusters):
        if strays := [cluster for cluster in named if re.match(NO_CLUSTER, cluster)]:
            raise source.error(f"{listed(strays, 1)} is no cluster; remove its row")
        source.note(f"read {listed(named, 5)} as clusters too, though the others have numbers")
    if empty := sorted(set(empty) - {OUTLIERS}, key=natural_order):
        source.note(f"no labels for {counted(len(empty), 'cluster')}: {listed(empty, 5)}")
    if len(lists) > 1 and all(set(a) == set(b) for a, b in pairwise(lists.values())):
        source.note("every cluster has the same labels, so nothing tells them apart")
