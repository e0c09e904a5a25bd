"""Clustered documents: a table, a folder a cluster, SenseClusters' contexts or Python data."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldkey.corpus.parts import text_column
from goldkey.errors import InputError
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers import senseclusters
from goldkey.labels.readers.labels import CLUSTER_COLUMNS
from goldkey.tables.files import FilePath, is_path, parse_json, read_text, suffix, visible_files
from goldkey.tables.kinds import BINARY_TABLE_SUFFIXES, is_frame, is_json
from goldkey.tables.load import read_table, table_of_data
from goldkey.tables.names import TEXT_COLUMNS, column_key
from goldkey.tables.table import Table

_CLUSTER_COLUMNS = (*CLUSTER_COLUMNS, ("label", "category", "class", "group"))


@dataclass
class DocumentReader:
    cluster_column: str | None
    text_column: str | None
    encoding: str
    texts: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)

    def add(self, documents: Any, clusters: Iterable[Any] | None = None) -> None:
        if clusters is not None:
            if is_frame(documents) or isinstance(documents, str):
                raise InputError(
                    "with clusters given apart, the documents are one sequence of texts"
                )
            ids, texts = (
                table_of_data({"cluster": clusters}, "the clusters").names("cluster"),
                list(documents),
            )
            if len(ids) != len(texts):
                raise InputError(f"{len(ids):,} clusters for {len(texts):,} texts; give one each")
            self._add_pairs(ids.to_list(), texts)
        elif not is_path(documents):
            self._add_data(documents, "the documents")
        elif Path(documents).is_dir():
            for file in visible_files(documents):
                top, *below = file.relative_to(documents).parts
                name = top if below else top.removesuffix("".join(file.suffixes[-1:]))
                self.texts[cluster_id(name)].append(read_text(file, self.encoding))
        else:
            self._add_file(documents)

    def _add_file(self, path: FilePath) -> None:
        text = None if suffix(path) in BINARY_TABLE_SUFFIXES else read_text(path, self.encoding)
        if text and senseclusters.is_contexts(text):
            self._add_pairs(*senseclusters.parse_contexts(text, str(path)))
        elif text and is_json(path, text):
            self._add_data(parse_json(text, str(path)), str(path))
        else:
            self._add_table(read_table(path, self.encoding, self._known(), text))

    def _add_data(self, data: Any, name: str) -> None:
        is_by_cluster = hasattr(data, "items") and not is_frame(data)
        if (
            not is_by_cluster
            or len(self._known().intersection(column_key(str(k)) for k, _ in data.items())) > 1
        ):
            self._add_table(table_of_data(data, name))
            return
        for cluster, texts in data.items():
            is_one = isinstance(texts, str) or not isinstance(texts, Iterable)
            self.texts[cluster_id(cluster)] += [texts] if is_one else texts

    def _add_table(self, table: Table) -> None:
        self.notes += table.notes
        if table.frame.width < 2:
            raise InputError(f"{table.name} needs a column of clusters and a column of texts")
        numeric = [column_key(c) for c in table.frame.columns if table.is_numeric(c)]
        tiers = _CLUSTER_COLUMNS if table.has_header else [numeric or ["cluster"]]
        ids = table.require(self.cluster_column, "cluster_column", *tiers)
        texts = table.text(text_column(table, self.text_column, [ids]))
        self._add_pairs(table.names(ids).to_list(), texts.to_list())

    def _add_pairs(self, clusters: list[str], texts: list[str]) -> None:
        lists = {name: self.texts[cluster_id(name)] for name in set(clusters)}
        for cluster, text in zip(clusters, texts, strict=True):
            lists[cluster].append(text)

    def _known(self) -> set[str]:
        given = map(column_key, filter(None, (self.cluster_column, self.text_column)))
        return {*TEXT_COLUMNS, *given, *(name for tier in _CLUSTER_COLUMNS for name in tier)}
