"""The forms that clustered documents come in. Each is read as the rows of a table."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.labels.readers.headings import CLUSTER_COLUMNS
from goldkey.labels.readers.senseclusters import is_contexts, parse_contexts
from goldkey.labels.readers.source import is_container
from goldkey.tables.files import is_path, visible_files
from goldkey.tables.formats import Format, choose_format
from goldkey.tables.input_file import InputFile
from goldkey.tables.kinds import is_frame, is_missing
from goldkey.tables.load import table_of_data
from goldkey.tables.names import TEXT_COLUMNS, column_key
from goldkey.tables.options import ReadOptions
from goldkey.tables.series import series_of
from goldkey.tables.table import Table
from goldkey.topic_models import weights
from goldkey.topic_models.adapters import topic_model

CLUSTER_NAMES = (*CLUSTER_COLUMNS, ("label", "category", "class", "group"))

_KNOWN = {*TEXT_COLUMNS, *(name for tier in CLUSTER_NAMES for name in tier)}
_FILES_PER_PART = 200
_ARRAYS = (list, np.ndarray)
_FORMATS: tuple[Format[InputFile, None], ...] = (
    Format("contexts", lambda file: is_contexts(file.opening), None),
    Format("json", lambda file: file.table_format == "json", None),
    Format("table", lambda file: True, None),
)


class Rows(NamedTuple):
    head: Table
    """The first rows, from which the columns are chosen; with no `parts`, all of them."""
    parts: Callable[[Sequence[str] | None], Iterable[Table]] | None = None
    """All the rows, with at least these columns; None asks for every one."""
    has_columns: bool = False
    """Whether the columns are the user's own, and so worth naming."""


def open_rows(source: Any, named: set[str], format: str | None, reading: ReadOptions) -> Rows:
    """A file, a folder, a table or a dict. `named` holds the columns that the user named."""
    if not is_path(source):
        return _of_data(source, "the documents", named, "Python data")
    if Path(source).is_dir():
        return _of_folder(Path(source), reading)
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
    if topic_model(documents):
        documents, clusters = clusters, documents
    is_texts = not (is_path(documents) or is_frame(documents) or isinstance(documents, Mapping))
    if not (model := topic_model(labels if clusters is None and is_texts else clusters)):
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
    if (matrix := weights.document_weights(rows)) is None:
        raise InputError(advice)
    notes.append("put each document in its strongest topic")
    return weights.strongest_topics(matrix)


def _of_folder(folder: Path, reading: ReadOptions) -> Rows:
    """A folder for each cluster with a file for each document, or a file for each cluster."""
    files = [file.relative_to(folder) for file in visible_files(folder)]

    def part(start: int, size: int = _FILES_PER_PART) -> Table:
        some = files[start : start + size]
        clusters = [file.parts[0] if file.parts[1:] else file.stem for file in some]
        texts = [InputFile(str(folder / file), reading.encoding).text for file in some]
        columns = {"file": map(Path.as_posix, some), "cluster": clusters, "text": texts}
        return _of_columns(columns, str(folder), "folder")

    return Rows(part(0, 1), lambda columns: map(part, range(0, len(files), _FILES_PER_PART)))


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
        columns["text"] = [x if isinstance(x, str) else _joined(x) for x in columns["text"]]
    series = {role: series_of(values, f"the {role} column") for role, values in columns.items()}
    for role, values in series.items():
        if len(values) != (count := len(series["cluster"])):
            noun = "texts" if role == "text" else "classes"
            raise InputError(f"{count:,} clusters for {len(values):,} {noun}; give one each")
    return Table(pl.DataFrame(series), name, format=format)


def _joined(words: Any) -> str:
    if not is_missing(words) and (not is_container(words) or isinstance(words, Mapping | bytes)):
        raise InputError(f"{quoted(words)} is no text; give strings or lists of words")
    return "" if is_missing(words) else " ".join(map(str, words))
