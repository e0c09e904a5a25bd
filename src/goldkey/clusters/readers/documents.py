"""Clustered documents from any input: which column has which role, and the rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import polars as pl

from goldkey.clusters.readers.formats import CLUSTER_NAMES, Rows, open_rows, rows_given_apart
from goldkey.errors import InputError, counted, flag, option, quoted
from goldkey.labels.readers.headings import KEYWORDS, MODELS_CLUSTER, NO_CLUSTER, keys_like
from goldkey.progress import Progress
from goldkey.tables.inputs import InputSummary
from goldkey.tables.options import ReadOptions
from goldkey.tables.roles import TEXT, Role, assign, holds_words, known_names
from goldkey.tables.table import Table

_MISSING = r"(?i)^\s*(nan|n/?a|<na>|null|none|#.*|[-–])\s*$"
_FRACTION = re.compile(r"-?0?[.,]\d*[1-9]\d*|-?[\d.,]+[eE]-\d+|-?\d+[.,]\d{3,}(?<!0)")
"""Not `1.2`, which may be a subtopic."""
_OWN_COLUMNS = {
    "id": r"(?:\w+ )?id|document no|doc|file|file ?name|path|url",
    "keywords": f"representation|{KEYWORDS.pattern}",
    "names": "customname|(?:topic|cluster|custom|llm) (?:name|label|title)",
}
"""Roles that are of use where a table has them. The first column with such a name serves."""


@dataclass(frozen=True)
class Documents:
    """The rows, which can be read once, and the column in each role that has one."""

    rows: Rows
    cluster_columns: tuple[str, ...]
    columns: Mapping[str, str]
    """By role: text, class, id, and label (as the user named it) or keywords and names."""

    def parts(self, every_column: bool = False) -> Iterable[Table]:
        """Columns without a role cost nothing."""
        used = None if every_column else sorted({*self.cluster_columns, *self.columns.values()})
        return self.rows.parts(used) if self.rows.parts else [self.rows.head]

    def clusters(self, part: Table, column: str) -> pl.Series:
        names = part.names(column)
        if self.rows.head.is_numeric(column) and names.unique().str.contains(NO_CLUSTER).any():
            remedy = "write its cluster's number or -1 for an outlier, or remove the row"
            part.refuse(names.str.contains(NO_CLUSTER), column, remedy)
        return names

    def texts(self, part: Table) -> pl.Series:
        """A cell holds a text, or its list of words."""
        if isinstance((cells := part.frame[self.columns["text"]]).dtype, pl.List):
            return cells.cast(pl.List(pl.String)).list.join(" ").fill_null("")
        return part.text(cells.name)

    def summary(self, **counts: int) -> InputSummary:
        shown = {role: self.columns.get(role) for role in ("text", "class", "label")}
        summary = self.rows.head.summary({"cluster": self.cluster_columns, **shown}, None, **counts)
        return summary if self.rows.has_columns else replace(summary, columns={})


class LoadedDocuments(NamedTuple):
    """All the documents at once, as an evaluation needs them.

    Attributes:
        frame: The columns that were read, as they were.
        clusters: Each document's cluster, by each cluster column.
        texts: Empty unless they were asked for.
        classes: A missing class is empty.
        ids: The table's own ids for its documents.
        labels: By name, the columns that hold one value a cluster, with a row for each cluster.
    """

    frame: pl.DataFrame
    clusters: list[pl.Series]
    texts: pl.Series
    classes: pl.Series | None
    ids: pl.Series | None
    labels: dict[str, pl.DataFrame]


def open_documents(
    source: Any,
    clusters: Any = None,
    classes: Any = None,
    *,
    reading: ReadOptions,
    format: str | None = None,
    needs_text: bool = True,
    cluster_columns: Sequence[str] = (),
    **named: str | None,
) -> Documents:
    """`named` may hold `text_column`, `class_column` and `label_column`."""
    if clusters is None and classes is None:
        typed = known_names((), [*cluster_columns, *named.values()])
        rows = open_rows(source, typed, format, reading)
    else:
        rows = rows_given_apart(source, clusters, classes)
        named["class_column"] = None if classes is None else "class"
    head = rows.head
    given = [head.column(name, key) for key, name in named.items() if name]
    ids = list(dict.fromkeys(head.column(name, "cluster_column") for name in cluster_columns))
    weights = [column for column in head.columns if _holds_weights(head, column)]
    ids = ids or [_cluster_column(head, weights, given)]
    if wrong := [column for column in ids if column in weights]:
        raise InputError(f"{head.name}: column {quoted(wrong[0])} holds weights, not cluster ids")
    # Unless texts are needed, only a column's name makes it the text.
    text = replace(TEXT, required=False, candidate=_may_hold_texts if needs_text else None)
    roles = [text, Role("class_column", required=False), Role("label_column", required=False)]
    found = {k.removesuffix("_column"): c for k, c in assign(head, roles, named, ids).items()}
    if needs_text and "text" not in found:
        remedy = f"add a column named 'text', or judge by {option('class_column')} alone"
        raise InputError(f"{head.name} holds no texts; {remedy}")
    free = [column for column in head.columns if column not in (*ids, *found.values())]
    free.sort(key=lambda column: column.lower() != "representation")  # BERTopic's own come first.
    worded = [column for column in free if holds_words(head, column) and "label" not in found]
    for role, names in _OWN_COLUMNS.items():
        if named_so := [c for c in (free if role == "id" else worded) if keys_like(names, [c])]:
            found[role] = named_so[0]
    return Documents(rows, tuple(ids), found)


def _cluster_column(head: Table, weights: Sequence[str], taken: Sequence[str]) -> str:
    if len(weights) > 1 and not any(map(head.columns_named, CLUSTER_NAMES)):
        lacks = "clusters" if any(_may_hold_texts(head, c) for c in head.columns) else "texts"
        remedy = f"give texts, and a {flag('cluster_column')} with each one's strongest topic"
        raise InputError(f"{head.name} holds no {lacks}: it is a document-topic matrix; {remedy}")
    candidate = None if head.has_header else Table.is_numeric
    likely = keys_like(f"{MODELS_CLUSTER}|(?:topic|cluster) name", head.columns)
    role = Role("cluster_column", [*CLUSTER_NAMES, likely], None, candidate, "cluster ids")
    found = assign(head, [role], taken=[*taken, *weights])[role.option]
    if found in head.columns_named(CLUSTER_NAMES[-1]):  # `category` may be the known class.
        rivals = (c for c in head.columns_named(likely) if c not in (*taken, *weights))
        head.only([found, *(c for c in rivals if _groups_differ(head, found, c))], role.option)
    return found


def _groups_differ(table: Table, one: str, other: str) -> bool:
    """As opposed to the same clusters by number and by name."""
    a, b = (list(map(str, table.cells(column))) for column in (one, other))
    return not len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def _holds_weights(table: Table, column: str) -> bool:
    return table.is_numeric(column) and any(map(_FRACTION.fullmatch, table.sample(column)))


def _may_hold_texts(table: Table, column: str) -> bool:
    """A topic's keywords stand in every row of the topic, while texts seldom repeat."""
    sample, is_other = table.sample(column), keys_like("|".join(_OWN_COLUMNS.values()), [column])
    is_text = TEXT.candidate is not None and TEXT.candidate(table, column)
    return is_text and not is_other and 2 * len(set(sample)) >= len(sample)


def load_documents(
    source: Documents, every_column: bool, notes: list[str], progress: Progress
) -> LoadedDocuments:
    columns, head = source.columns, source.rows.head
    frames, clusters, texts, done = [], [], [pl.Series(dtype=pl.String)], 0
    for part in source.parts(every_column):
        notes += part.notes
        frames.append(part.frame)
        clusters.append(pl.DataFrame([source.clusters(part, c) for c in source.cluster_columns]))
        texts += [source.texts(part)] if "text" in columns else []
        progress("reading documents", done := done + len(part), None)
    if not done:
        raise InputError(f"{head.name} holds no documents")
    if (blank := sum(int((part.str.len_bytes() == 0).sum()) for part in texts)) == done:
        raise InputError(f"{head.name}: every text is empty; check {option('text_column')}")
    if blank:
        notes.append(f"found no text in {counted(blank, 'document')}, which no label can fit")
    whole = Table(pl.concat(frames, how="diagonal_relaxed"), head.name)
    classes, ids = (whole.text(columns[r]) if r in columns else None for r in ("class", "id"))
    if classes is not None and head.is_numeric(classes.name):  # Among words, `NA` may be a class.
        missing = (names := classes.unique()).filter(names.str.contains(_MISSING))
        classes = classes.replace(missing, "") if len(missing) else classes
    runs, labels = pl.concat(clusters).get_columns(), {}
    # A column whose cells differ within a cluster describes the documents, not the clusters.
    for column in (columns[role] for role in ("label", "keywords", "names") if role in columns):
        table = pl.DataFrame([runs[0].rename("cluster"), whole.frame[column]]).drop_nulls()
        table = table.unique(maintain_order=True)
        if not runs[1:] and 0 < len(table) == table["cluster"].n_unique():
            labels[column] = table
        elif "label" in columns:
            problem = f"column {quoted(column)} does not hold one value for each cluster"
            raise InputError(f"{head.name}: {problem}; give the labels with {option('labels')}")
    ids = ids if ids is not None and ids.n_unique() == done else None
    return LoadedDocuments(whole.frame, runs, pl.concat(texts), classes, ids, labels)
