"""Cluster labels from any supported file or Python value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from goldkey.errors import InputError, counted, listed, option, require_range
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, natural_order
from goldkey.labels.readers.cells import as_number
from goldkey.labels.readers.names import topic_number
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary

_MOST_NOTES = 8

# Each module registers its formats, which are tried in this order: the most particular first.
_MODULES = "senseclusters models printouts topic_lines matrix word_tables tables lists"
for _module in _MODULES.split():
    import_module(f"{__package__}.{_module}")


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
    format: str | None = None,
    top: int | None = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    encoding: str = ENCODING,
) -> ReadLabels:
    """Labels from a file, a fitted model or plain data. `name` is used if it has no path."""
    require_range("top", top, 1)
    if is_path(source):
        name, source = str(source), _open(Path(source), encoding)
    elif isinstance(getattr(source, "labels", None), Mapping):  # What describe_clusters returns.
        source = source.labels
    given = LabelInput(name, source, format, top, cluster_column, label_column)
    format, reader = FORMATS.choose(given, format)
    clusters = reader(given)
    if top:
        clusters = {
            cluster: ClusterLabels(
                labels.descriptive[:top], labels.discriminating and labels.discriminating[:top]
            )
            for cluster, labels in clusters.items()
        }
    _require_labels(clusters, name)
    counts = {
        "clusters": len(clusters),
        "labels": sum(len(labels.descriptive) for labels in clusters.values()),
    }
    notes = given.notes[:_MOST_NOTES]
    if more := len(given.notes) - len(notes):
        notes.append(f"{name}: {more:,} more notes like these")
    notes += _odd_clusters(clusters, name)
    return ReadLabels(clusters, InputSummary(name, format, given.columns, counts), tuple(notes))


def is_one_label_set(source: Any) -> bool:
    """Whether a value cannot be a collection of label sets, though it may be a tuple."""
    from goldkey.labels.readers.matrix import is_matrix_with_vocabulary

    return not isinstance(source, Mapping | list | tuple) or is_matrix_with_vocabulary(source)


def _open(path: Path, encoding: str) -> InputFile:
    if path.is_dir():
        if not (path / "topics.json").is_file():
            raise InputError(f"{path} is a folder with no topics.json; name the file of labels")
        path /= "topics.json"  # A saved BERTopic model.
    return InputFile(str(path), encoding)


def _odd_clusters(clusters: Clusters, name: str) -> Iterator[str]:
    """Signs that a row of totals, or some other stray line, was read as a cluster."""
    named = sorted(cluster for cluster in clusters if topic_number(cluster) is None)
    if named and 2 * len(named) < len(clusters):
        yield f"{name}: read {listed(named, 5)} as clusters too, though the others have numbers"
    if empty := [c for c, found in clusters.items() if c != OUTLIERS and not _has_words(found)]:
        empty.sort(key=natural_order)
        yield f"{name}: no labels for {counted(len(empty), 'cluster')}: {listed(empty, 5)}"
    first, *others = clusters.values()
    if others and all(set(other.all_labels) == set(first.all_labels) for other in others):
        yield f"{name}: every cluster has the same labels, so nothing tells them apart"


def _has_words(labels: ClusterLabels) -> bool:
    return any(as_number(x) is None for x in (*labels.descriptive, *(labels.discriminating or ())))


def _require_labels(clusters: Clusters, name: str) -> None:
    if not clusters:
        raise InputError(f"{name} holds no clusters; give at least one with its labels")
    if not any(map(_has_words, clusters.values())):
        raise InputError(
            f"{name} holds no labels: every cluster's are empty or numbers; give the words, "
            f"or if they are in another column, give {option('label_column')}"
        )
