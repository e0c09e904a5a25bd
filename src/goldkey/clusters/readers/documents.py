"""Clustered documents from any input, as the rows of a table whose columns have roles."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from goldkey.arguments import is_container, is_frame, is_path
from goldkey.corpus.readers.text import document_text
from goldkey.errors import InputError, counted, flag, option, quoted
from goldkey.labels.readers.headings import (
    CLUSTER_COLUMNS,
    KEYWORDS,
    MODELS_CLUSTER,
    NO_CLUSTER,
)
from goldkey.labels.readers.printouts import is_contexts, parse_contexts
from goldkey.tables.files import visible_files
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.inputs import Format, InputSummary, choose_format
from goldkey.tables.load import table_of_data
from goldkey.tables.names import TEXT_COLUMNS, Like, column_key
from goldkey.tables.roles import TEXT, Role, assign, holds_words, known_names
from goldkey.tables.series import series_of
from goldkey.tables.table import Table
from goldkey.topic_models import adapters

CLUSTER_NAMES = (*CLUSTER_COLUMNS, ("label", "category", "class", "group"))

_KNOWN = {*TEXT_COLUMNS, *(name for tier in CLUSTER_NAMES for name in tier)}
_LIKELY_CLUSTERS = Like(MODELS_CLUSTER.pattern, "(?:topic|cluster) name")
_CLUSTER = Role("cluster_column", [*CLUSTER_NAMES, _LIKELY_CLUSTERS], content="cluster ids")
_ARRAYS = (list, np.ndarray)
_FORMATS: tuple[Format[InputFile, None], ...] = (
    Format("contexts", lambda file: is_contexts(file.opening), None),
    Format("json", lambda file: file.table_format == "json", None),
    Format("table", lambda file: True, None),
)

_FRACTION = re.compile(r"-?0?[.,]\d*[1-9]\d*|-?[\d.,]+[eE]-\d+|-?\d+[.,]\d{3,}(?<!0)")
"""Not `1.2`, which may be a subtopic."""
_OWN_COLUMNS = {
    "id": Like(r"(?:\w+ )?id|document no|doc|file|file ?name|path|url"),
    "keywords": Like("representation", KEYWORDS.pattern),
    "names": Like("customname|(?:topic|cluster|custom|llm) (?:name|label|title)"),
}
"""Roles that are of use where a table has them. The first column with such a name serves."""


class Rows(NamedTuple):
    head: Table
    """The first rows, from which the columns are chosen; with no `parts`, all of them."""
    parts: Callable[[Sequence[str] | None], Iterable[Table]] | None = None
    """All the rows, with these columns; None asks for every one."""
    has_columns: bool = False
    """Whether the columns are the user's own, and so worth naming."""


class Documents(NamedTuple):
    """Clustered documents.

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
    summary: InputSummary


def read_documents(
    rows: Rows, runs: list[str], columns: Mapping[str, str], is_whole: bool, notes: list[str]
) -> Documents:
    """From `find_columns`. Those without a role cost nothing, unless the table `is_whole`."""
    first = rows.head.columns[:1] if "text" in columns else []  # It may name a row of totals.
    used = None if is_whole else sorted({*first, *runs, *columns.values()})
    stream = rows.parts(used) if rows.parts else [rows.head]
    # Each part becomes a frame at once, as Python's strings take twice the room.
    if not (parts := [replace(part, data=part.frame) for part in stream if len(part)]):
        raise InputError(f"{rows.head.name} holds no documents")
    table = Table.of_parts(parts).without_document_total(runs[0])
    notes += table.notes
    clusters = [_cluster_ids(table, column) for column in runs]
    texts = (
        _texts(table, columns["text"], notes) if "text" in columns else pl.Series(dtype=pl.String)
    )
    classes, ids = (table.text(columns[r]) if r in columns else None for r in ("class", "id"))
    if classes is not None and table.is_numeric(classes.name):  # Among words, `NA` may be a class.
        missing = (names := classes.unique()).filter(names.str.contains(NO_CLUSTER))
        classes = classes.replace(missing, "") if len(missing) else classes
    labels = {}
    # A column whose cells differ within a cluster describes the documents, not the clusters.
    for column in (columns[role] for role in ("label", "keywords", "names") if role in columns):
        pairs = pl.DataFrame([clusters[0].rename("cluster"), table.frame[column]]).drop_nulls()
        pairs = pairs.unique(maintain_order=True)
        if len(runs) < 2 and 0 < len(pairs) == pairs["cluster"].n_unique():
            labels[column] = pairs
        elif "label" in columns:
            problem = f"column {quoted(column)} does not hold one value for each cluster"
            raise InputError(f"{table.name}: {problem}; give the labels with {option('labels')}")
    ids = ids if ids is not None and ids.n_unique() == len(table) else None
    shown = {role: columns.get(role) for role in ("text", "class", "label")}
    summary = table.summary({"cluster": runs, **shown}, None, documents=len(table))
    summary = summary if rows.has_columns else replace(summary, columns={})
    return Documents(table.frame, clusters, texts, classes, ids, labels, summary)


def _cluster_ids(table: Table, column: str) -> pl.Series:
    names = table.names(column)
    if table.is_numeric(column) and names.unique().str.contains(NO_CLUSTER).any():
        remedy = "write its cluster's number or -1 for an outlier, or remove the row"
        table.refuse(names.str.contains(NO_CLUSTER), column, remedy)
    return names


def _texts(table: Table, column: str, notes: list[str]) -> pl.Series:
    """A cell holds a text, or its list of words."""
    if isinstance((cells := table.frame[column]).dtype, pl.List):
        table = replace(table, data={column: cells.cast(pl.List(pl.String)).list.join(" ")})
    texts = table.text(column)
    if (blank := int(texts.str.contains(r"^\s*$").sum())) == len(texts):
        problem = f"every text is empty in column {quoted(column)}"
        raise InputError(f"{table.name}: {problem}; name another with {option('text_column')}")
    if blank:
        notes.append(f"found no text in {counted(blank, 'document')}, which no label can fit")
    return texts


def open_rows(
    source: Any, given: Iterable[str | None], format: str | None, reading: ReadOptions
) -> Rows:
    """A file, a folder, a table or a dict. `given` holds the columns that the user named."""
    named = known_names((), given)
    if not is_path(source):
        return _of_data(source, "the documents", named, "Python data")
    if Path(source).is_dir():
        return Rows(_of_folder(Path(source), reading))
    file, known = reading.open(source, is_main=True), _KNOWN | named
    if (format := choose_format(_FORMATS, file, format).name) == "table":
        return Rows(file.head(known), lambda columns: file.parts(columns, known), True)
    if format == "json":
        return _of_data(file.json, file.path, named, format)
    return Rows(_of_pairs(list(parse_contexts(file.text, file.path)), file.path, format))


def rows_given_apart(texts: Any, clusters: Any, classes: Iterable[Any] | None) -> Rows:
    if clusters is None or is_frame(texts) or is_path(texts):
        rule = f"{option('clusters')} and {option('classes')} go with a sequence of texts, or None"
        remedy = f"give {option('cluster_column')}, {option('class_column')} or {option('labels')}"
        raise InputError(f"{rule}; for a table, {remedy}")
    given = {"cluster": clusters, "class": classes, "text": texts}
    return Rows(_of_columns({k: v for k, v in given.items() if v is not None}, "the documents"))


def unpack_model(documents: Any, clusters: Any, labels: Any, notes: list[str]) -> tuple[Any, ...]:
    """The documents, their clusters, and the topic model that gave those, in whichever place."""
    if adapters.topic_model(documents):
        documents, clusters = clusters, documents
    is_texts = not (is_path(documents) or is_frame(documents) or isinstance(documents, Mapping))
    if not (model := adapters.topic_model(labels if clusters is None and is_texts else clusters)):
        return documents, _assignments(clusters, notes), None
    if documents is None or not is_texts:
        raise InputError("with a topic model, give the documents as one sequence of texts")
    return (texts := list(documents)), model.assignments(texts), model


def _assignments(clusters: Any, notes: list[str]) -> Any:
    """Each document's cluster: as given, from a clusterer, or by its weights on the topics."""
    if hasattr(clusters, "labels_") and not is_frame(clusters):  # scikit-learn's clusterers
        return clusters.labels_
    advice = f"give {option('clusters')} each document's cluster, or its document-topic matrix"
    if hasattr(clusters, "fit") or len(getattr(clusters, "columns", ())) > 1:
        raise InputError(f"this {type(clusters).__name__} holds no clusters; {advice} as an array")
    rows = list(clusters) if hasattr(clusters, "corpus") else clusters  # gensim's `model[corpus]`
    if not (isinstance(rows, _ARRAYS) and len(rows) and isinstance(rows[0], _ARRAYS)):
        return rows
    if (matrix := adapters.document_weights(rows)) is None:
        raise InputError(advice)
    notes.append("put each document in its strongest topic")
    return adapters.strongest_topics(matrix)


def _of_folder(folder: Path, reading: ReadOptions) -> Table:
    """A folder for each cluster with a file for each document, or a file for each cluster."""
    files = [file.relative_to(folder) for file in visible_files(folder)]
    clusters = [file.parts[0] if len(file.parts) > 1 else file.stem for file in files]
    texts = [InputFile(str(folder / file), reading.encoding).text for file in files]
    columns = {"file": map(Path.as_posix, files), "cluster": clusters, "text": texts}
    return _of_columns(columns, str(folder), "folder")


def _of_data(data: Any, name: str, named: Collection[str], format: str) -> Rows:
    """A table, or else a mapping from each cluster to its texts."""
    if hasattr(data, "items") and not is_frame(data):
        keys = {column_key(str(key)) for key, _ in data.items()}
        # Clusters may be called "label" and "topic" too, so that alone makes no table.
        if keys.isdisjoint(named) and (len(keys & _KNOWN) < 2 or keys.isdisjoint(TEXT_COLUMNS)):
            lists = {str(c): list(x) if is_container(x) else [x] for c, x in data.items()}
            # An empty cluster gets one empty text, or it would vanish.
            return Rows(_of_pairs([(c, x) for c in lists for x in lists[c] or [""]], name, format))
    elif isinstance(data, list | tuple) and data and not isinstance(data[0], Mapping):
        raise InputError(f"{name}: give each text's cluster too, or a table of both")
    return Rows(replace(table_of_data(data, name), format=format), has_columns=True)


def _of_pairs(pairs: Sequence[tuple[str, Any]], name: str, format: str) -> Table:
    columns = {"cluster": [cluster for cluster, _ in pairs], "text": [text for _, text in pairs]}
    return _of_columns(columns, name, format)


def _of_columns(columns: dict[str, Any], name: str, format: str = "Python data") -> Table:
    if "text" in columns and not isinstance(columns["text"], pl.Series):
        columns["text"] = [x if isinstance(x, str) else document_text(x) for x in columns["text"]]
    series = {role: series_of(values, f"the {role} column") for role, values in columns.items()}
    for role, values in series.items():
        if len(values) != (count := len(series["cluster"])):
            noun = "texts" if role == "text" else "classes"
            remedy = "give one each; several runs go in a table, with a column for each"
            raise InputError(f"{count:,} clusters for {len(values):,} {noun}; {remedy}")
    return Table(pl.DataFrame(series), name, format=format)


def find_columns(
    head: Table, runs: Sequence[str], needs_text: bool = True, **named: str | None
) -> tuple[list[str], dict[str, str]]:
    """The cluster columns; and by role text, class, id, and label or else keywords and names.

    `runs` and `named` hold those that the user named, as by `text_column`.
    """
    given = [head.column(name, key) for key, name in named.items() if name]
    ids = list(dict.fromkeys(head.column(name, "cluster_column") for name in runs))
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
        if named_so := [c for c in (free if role == "id" else worded) if c in names]:
            found[role] = named_so[0]
    return ids, found


def _cluster_column(head: Table, weights: Sequence[str], taken: Sequence[str]) -> str:
    free = [column for column in head.columns if column not in weights]
    is_mostly_weights = len(weights) >= max(len(free) / 2, 2)  # MALLET gives each its topic's id.
    if is_mostly_weights and not any(map(_CLUSTER.knows, free)):
        lacks = "clusters" if any(_may_hold_texts(head, c) for c in head.columns) else "texts"
        remedy = f"give texts, and a {flag('cluster_column')} with each one's strongest topic"
        raise InputError(f"{head.name} holds no {lacks}: it is a document-topic matrix; {remedy}")
    role = _CLUSTER if head.has_header else replace(_CLUSTER, candidate=Table.is_numeric)
    found = assign(head, [role], taken=[*taken, *weights])[role.option]
    if found in head.columns_named(CLUSTER_NAMES[-1]):  # `category` may be the known class.
        rivals = (c for c in free if c in _LIKELY_CLUSTERS and c not in taken)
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
    sample, is_other = table.sample(column), any(column in x for x in _OWN_COLUMNS.values())
    is_text = TEXT.candidate is not None and TEXT.candidate(table, column)
    return is_text and not is_other and 2 * len(set(sample)) >= len(sample)
