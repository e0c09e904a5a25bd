"""Clustered documents from any input: which column has which role, and the rows in parts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from goldkey.clusters.readers.formats import CLUSTER_NAMES, Rows, open_rows
from goldkey.errors import InputError, listed, option
from goldkey.tables.inputs import InputSummary
from goldkey.tables.names import TEXT_COLUMNS, column_key
from goldkey.tables.table import Table

# In BERTopic's get_document_info(), every row repeats its topic's keywords.
_BERTOPIC_COLUMNS = {"Document", "Topic", "Name", "Representation"}
_NOT_TEXTS = {
    *("id", "doc", "doc id", "document id", "file", "filename", "file name", "path", "url"),
    *("category", "class", "group"),
}
# What a column of numbers may hold that names no group: a missing value; a totals or units row.
_MISSING = r"(?i)^\s*(nan|n/?a|<na>|null|none|#.*|[-–])\s*$"
_NO_CLUSTER = rf"{_MISSING}|^([+-]?inf(inity)?|\d+[-–]|[(\[].*[)\]]|(grand |sub)?totals?:?|sum)$"


@dataclass(frozen=True)
class Documents:
    rows: Rows
    cluster_columns: tuple[str, ...]
    text_column: str | None
    class_column: str | None
    label_column: str | None

    @property
    def name(self) -> str:
        return self.rows.head.name

    def without_texts(self) -> "Documents":
        return replace(self, text_column=None, label_column=None)

    def parts(self, every_column: bool = False) -> Iterator[Table]:
        """The rows, which can be read once. Columns without a role cost nothing."""
        roles = (*self.cluster_columns, self.text_column, self.class_column, self.label_column)
        return iter(
            self.rows.parts(None if every_column else [*filter(None, dict.fromkeys(roles))])
        )

    def clusters(self, part: Table, column: str) -> pl.Series:
        names = part.names(column)
        if self.rows.head.is_numeric(column) and names.unique().str.contains(_NO_CLUSTER).any():
            remedy = "write its cluster's number or -1 for an outlier, or remove the row"
            part.refuse(names.str.contains(_NO_CLUSTER), column, remedy)
        return names

    def classes(self, part: Table) -> pl.Series:
        """A missing class is empty. Among words, `NA` may be a class."""
        column = self.class_column or ""
        names = part.text(column)
        if self.rows.head.is_numeric(column) and names.unique().str.contains(_MISSING).any():
            return names.str.replace(_MISSING, "")
        return names

    def texts(self, part: Table) -> pl.Series:
        """A cell holds a text, or its list of words."""
        column = self.text_column or ""
        if isinstance(part.frame[column].dtype, pl.List):
            return part.frame[column].cast(pl.List(pl.String)).list.join(" ").fill_null("")
        return part.text(column)

    def summary(self, **counts: int) -> InputSummary:
        roles = {
            "cluster": self.cluster_columns,
            "text": self.text_column,
            "class": self.class_column,
            "label": self.label_column,
        }
        return self.rows.head.summary(roles if self.rows.has_columns else {}, **counts)


def open_documents(
    source: Any,
    clusters: Any = None,
    *,
    classes: Iterable[Any] | None = None,
    cluster_columns: Sequence[str] = (),
    text_column: str | None = None,
    class_column: str | None = None,
    label_column: str | None = None,
    needs_text: bool = True,
    takes_labels: bool = False,
    format: str | None = None,
    encoding: str,
) -> Documents:
    """Find each role's column. With `takes_labels`, BERTopic's own keywords are one of them."""
    named = filter(None, [*cluster_columns, text_column, class_column, label_column])
    rows = open_rows(source, clusters, classes, set(map(column_key, named)), format, encoding)
    head = rows.head
    if head.frame.width < 2:
        raise InputError(
            f"{head.name} needs a column of clusters and a column of texts"
            + ("" if needs_text else " or classes")
        )
    if classes is not None:
        class_column = "class"
    if takes_labels and not label_column and _BERTOPIC_COLUMNS.issubset(head.frame.columns):
        label_column = "Representation"
    class_column = class_column and head.column(class_column, "class_column")
    label_column = label_column and head.column(label_column, "label_column")
    text_column = text_column and head.column(text_column, "text_column")
    taken = [class_column, label_column, text_column, head.index_column]
    ids = [head.column(column, "cluster_column") for column in cluster_columns]
    ids = list(dict.fromkeys(ids)) or [_cluster_column(head, taken)]
    text_column = text_column or _text_column(head, [*taken, *ids], needs_text)
    return Documents(rows, tuple(ids), text_column, class_column, label_column)


def _cluster_column(head: Table, taken: Sequence[str | None]) -> str:
    free = _without(head, taken)
    numeric = [column_key(column) for column in free.frame.columns if free.is_numeric(column)]
    tiers = CLUSTER_NAMES if head.has_header else [numeric or ["cluster"]]
    return free.require(None, "cluster_column", *tiers)


def _text_column(head: Table, taken: Sequence[str | None], is_needed: bool) -> str | None:
    """Unless texts are needed, only a column's name makes it the text: it may hold file names."""
    free = _without(head, taken)
    words = [column_key(column) for column in free.frame.columns if not free.is_numeric(column)]
    words = [name for name in words if name not in _NOT_TEXTS]
    tiers = TEXT_COLUMNS[:1], TEXT_COLUMNS
    if not is_needed:
        return free.find(None, "text_column", *(set(words).intersection(tier) for tier in tiers))
    if not words and not free.columns_named(TEXT_COLUMNS):
        raise InputError(
            f"{head.name} has no column of texts; give {option('text_column')} one of "
            f"{listed(head.frame.columns)}, or judge clusters by {option('class_column')} alone"
        )
    return free.require(None, "text_column", *tiers, words)


def _without(head: Table, columns: Sequence[str | None]) -> Table:
    return Table(head.frame[[c for c in head.frame.columns if c not in columns]], head.name)
