"""Cluster labels from any supported file or Python value, recognised by content."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from goldkey.errors import InputError, option, quoted, require_range
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers import senseclusters, topic_models
from goldkey.labels.readers.cells import COMMAS, labels_of
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, is_path, parse_json, read_text, suffix
from goldkey.tables.inputs import InputSummary
from goldkey.tables.kinds import BINARY_TABLE_SUFFIXES, TABLE_SUFFIXES, is_frame, is_json
from goldkey.tables.names import column_key

if TYPE_CHECKING:
    from goldkey.tables.table import Table

CLUSTER_COLUMNS = (("cluster", "cluster id"), ("topic", "topic id", "topic number"))
_WORD_LIST_COLUMNS = ("keywords", "words", "terms", "top words", "top terms")
_LABEL_COLUMNS = (
    ("representation", "descriptive"),
    ("label", "labels", "keyword", "word", "term", "phrase", "ngram", *_WORD_LIST_COLUMNS),
    ("name", "customname", "topic name", "title"),
)
_KNOWN = {name for tier in (*CLUSTER_COLUMNS, *_LABEL_COLUMNS) for name in tier}
_NUMBERED_COLUMN = re.compile(r"(?:word|term|label|keyword) ?\d+")

Clusters = dict[str, ClusterLabels]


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
    name = str(source) if is_path(source) else name
    reader = LabelReader(name, cluster_column, label_column, encoding)
    clusters = {
        cluster: ClusterLabels(
            labels.descriptive[:top], labels.discriminating and labels.discriminating[:top]
        )
        for cluster, labels in reader.read(source).items()
    }
    counts = {"clusters": len(clusters)}
    summary = InputSummary(name, format or "labels", counts=counts)
    return ReadLabels(clusters, summary, tuple(reader.notes))


@dataclass
class LabelReader:
    name: str
    cluster_column: str | None = None
    label_column: str | None = None
    encoding: str = ENCODING
    notes: list[str] = field(default_factory=list)

    def read(self, source: Any) -> Clusters:
        return self._file(source) if is_path(source) else self._data(source)

    def _file(self, path: FilePath) -> Clusters:
        text = None
        if suffix(path) not in BINARY_TABLE_SUFFIXES:
            text = read_text(path, self.encoding)
            if senseclusters.is_label_file(text) and not topic_models.GENSIM_TERM.search(text):
                return senseclusters.parse_labels(text, self.name, self.notes)
            if topic_models.is_mallet(text):
                return self._data(topic_models.parse_mallet(text, self.name))
            if suffix(path) not in TABLE_SUFFIXES and topic_models.GENSIM_TERM.search(text):
                return self._data(topic_models.parse_gensim(text, self.name, self.notes))
            if is_json(path, text):
                return self._data(parse_json(text, self.name))
        from goldkey.tables.load import read_table

        return self._table(read_table(path, self.encoding, _KNOWN, text))

    def _data(self, data: Any) -> Clusters:
        if isinstance(getattr(data, "labels", None), Mapping):  # What describe_clusters returns.
            data = data.labels
        if isinstance(data, Mapping) and "topic_representations" in data:
            data = topic_models.bertopic_topics(data, self.label_column, self.name)
        if self._is_table(data):
            from goldkey.tables.load import table_of_data

            return self._table(table_of_data(data, self.name))
        if isinstance(data, str) or not isinstance(data, Iterable):
            raise InputError(f"{self.name} must be a file, a table, or each cluster's labels")
        entries = list(data.items() if hasattr(data, "items") else data)
        if not hasattr(data, "items") and not all(map(_is_numbered, entries)):
            entries = list(enumerate(entries))
        clusters: Clusters = {}
        for key, value in entries:
            if (cluster := cluster_id(key)) in clusters:
                raise InputError(f"{self.name}: cluster {cluster} stands twice; keep one")
            clusters[cluster] = self._cluster(cluster, value)
        return clusters

    def _is_table(self, data: Any) -> bool:
        first = data[0] if isinstance(data, list | tuple) and data else data
        if not isinstance(first, Mapping):
            return is_frame(data)
        ids = {
            *CLUSTER_COLUMNS[0],
            *CLUSTER_COLUMNS[1],
            "id",
            column_key(self.cluster_column or ""),
        }
        return any(column_key(str(key)) in ids for key in first)

    def _cluster(self, cluster: str, value: Any) -> ClusterLabels:
        where = f"{self.name}, cluster {cluster}"
        if isinstance(value, ClusterLabels):
            return value
        fields = (
            {column_key(str(k)): v for k, v in value.items()} if isinstance(value, Mapping) else {}
        )
        if "descriptive" in fields or "discriminating" in fields:
            unique = fields.get("discriminating")
            return ClusterLabels(
                labels_of(fields.get("descriptive"), cluster, where),
                None if unique is None else labels_of(unique, cluster, where),
            )
        if not all(isinstance(weight, float | int) for weight in fields.values()):
            wanted = column_key(self.label_column or "labels")
            if wanted not in fields:
                raise InputError(
                    f"{where}: give {option('label_column')} one of {', '.join(fields)}"
                )
            value = fields[wanted]
        return ClusterLabels(labels_of(value, cluster, where))

    def _table(self, table: "Table") -> Clusters:
        self.notes += table.notes
        id_column, label_columns = self._columns(table)
        ids = [cluster_id(name) for name in table.names(id_column)]
        is_row_per_label = len(set(ids)) < len(ids)

        def read(columns: list[str]) -> dict[str, tuple[str, ...]]:
            found: dict[str, list[str]] = {cluster: [] for cluster in ids}
            for column in columns:
                cells = table.frame[column].to_list()
                separators = "" if is_row_per_label else COMMAS + "|"
                is_word_list = separators and column_key(column) in _WORD_LIST_COLUMNS
                if is_word_list and not any(re.search(f"[{separators}]", str(c)) for c in cells):
                    separators = " "
                for row, (cluster, cell) in enumerate(zip(ids, cells, strict=True)):
                    found[cluster] += labels_of(cell, cluster, table.where(row), separators)
            return {cluster: tuple(labels) for cluster, labels in found.items()}

        given = [c for c in table.columns_named(["discriminating"]) if not table.is_marks(c)]
        unique = read(given) if given else {}
        return {c: ClusterLabels(found, unique.get(c)) for c, found in read(label_columns).items()}

    def _columns(self, table: "Table") -> tuple[str, list[str]]:
        columns = table.frame.columns
        if len(columns) < 2:
            raise InputError(
                f"{self.name} holds no cluster labels that goldkey knows; write lines like "
                f"{quoted('Cluster 0 (Descriptive): a b, c d')}, or a table of cluster and label"
            )
        if not table.has_header and not self.cluster_column and not self.label_column:
            return columns[0], [c for c in columns[1:] if not table.is_numeric(c)]
        ids = table.require(self.cluster_column, "cluster_column", *CLUSTER_COLUMNS, ["id"])
        numbered = [c for c in columns if _NUMBERED_COLUMN.fullmatch(column_key(c))]
        if numbered and not self.label_column:
            return ids, numbered
        texts = [column_key(c) for c in columns if c != ids and not table.is_numeric(c)]
        tiers = [[name for name in tier if name != column_key(ids)] for tier in _LABEL_COLUMNS]
        return ids, [table.require(self.label_column, "label_column", *tiers, texts)]


def _is_numbered(entry: Any) -> bool:
    """An (id, labels) pair, as gensim's `show_topics` gives."""
    return isinstance(entry, tuple | list) and len(entry) == 2 and hasattr(entry[0], "__index__")
