"""The forms that clustered documents come in. Each is read as the rows of a table."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.labels.readers import senseclusters
from goldkey.labels.readers.names import CLUSTER_COLUMNS
from goldkey.tables.files import FilePath, is_path, visible_files
from goldkey.tables.formats import Formats
from goldkey.tables.input_file import InputFile
from goldkey.tables.kinds import is_frame
from goldkey.tables.load import is_missing, table_of_data
from goldkey.tables.names import TEXT_COLUMNS, column_key
from goldkey.tables.series import series_of
from goldkey.tables.table import Table

CLUSTER_NAMES = (*CLUSTER_COLUMNS, ("label", "category", "class", "group"))

_KNOWN = {*TEXT_COLUMNS, *(name for tier in CLUSTER_NAMES for name in tier)}
_FILES_PER_PART = 200


@dataclass(frozen=True)
class Rows:
    head: Table
    """The first rows, from which the columns are chosen."""
    parts: Callable[[Sequence[str] | None], Iterable[Table]]
    """All the rows, with at least these columns; None asks for every one."""
    has_columns: bool = True
    """Whether the columns are the user's own, and so worth naming."""


FORMATS = Formats[Callable[[InputFile, Collection[str]], Rows]]("documents")


@FORMATS.register("contexts", lambda file: senseclusters.is_contexts(file.opening))
def _contexts(file: InputFile, named: Collection[str]) -> Rows:
    clusters, texts = senseclusters.parse_contexts(file.text, file.path)
    return _of_columns({"cluster": clusters, "text": texts}, file.path, "contexts")


@FORMATS.register("json", lambda file: file.table_format == "json")
def _json(file: InputFile, named: Collection[str]) -> Rows:
    return _of_data(file.json, file.path, named, "json")


# Whatever else a file holds, only a table can say which cluster a text is in.
@FORMATS.register("table", lambda file: True)
def _table(file: InputFile, named: Collection[str]) -> Rows:
    known = {*_KNOWN, *named}
    return Rows(file.head(known), lambda columns: file.parts(columns, known))


def open_rows(
    source: Any,
    clusters: Any,
    classes: Iterable[Any] | None,
    named: Collection[str],
    format: str | None,
    encoding: str,
) -> Rows:
    """`named` holds the columns that the user named, as `column_key` spells them."""
    if clusters is not None or classes is not None:
        return _given_apart(source, clusters, classes)
    if not is_path(source):
        return _of_data(source, "the documents", named, "Python data")
    if Path(source).is_dir():
        return _folder(source, encoding)
    file = InputFile(str(source), encoding)
    _, read = FORMATS.choose(file, format)
    return read(file, named)


def _given_apart(texts: Any, clusters: Any, classes: Iterable[Any] | None) -> Rows:
    if clusters is None or is_frame(texts) or is_path(texts):
        raise InputError(
            f"{option('clusters')} and {option('classes')} go with one sequence of texts, or None; "
            f"for a table, give {option('cluster_column')} and {option('class_column')}, "
            f"and its labels as {option('labels')}"
        )
    columns = {"cluster": clusters, "class": classes, "text": texts}
    return _of_columns({k: v for k, v in columns.items() if v is not None}, "the documents")


def _folder(folder: FilePath, encoding: str) -> Rows:
    """A folder for each cluster with a file for each document, or a file for each cluster."""

    def table(files: list[Path]) -> Table:
        names = [file.relative_to(folder) for file in files]
        columns = {
            "file": [name.as_posix() for name in names],
            "cluster": [name.parts[0] if name.parts[1:] else name.stem for name in names],
            "text": [InputFile(str(file), encoding).text for file in files],
        }
        return _of_columns(columns, str(folder), "folder").head

    def parts(columns: Sequence[str] | None) -> Iterator[Table]:
        files = iter(visible_files(folder))
        while some := list(islice(files, _FILES_PER_PART)):
            yield table(some)

    return Rows(table([]), parts, has_columns=False)


def _of_data(data: Any, name: str, named: Collection[str], format: str) -> Rows:
    """A table, or else a mapping from each cluster to its texts."""
    if is_frame(data) or not hasattr(data, "items") or _has_columns(data, named):
        if isinstance(data, list | tuple) and data and not isinstance(data[0], Mapping):
            raise InputError(f"{name}: give each text's cluster too, or a table of both")
        table = replace(table_of_data(data, name), format=format)
        return Rows(table, lambda columns: [table])
    pairs = [(cluster, text) for cluster, texts in data.items() for text in _texts_of(texts)]
    columns = {"cluster": [str(cluster) for cluster, _ in pairs], "text": [t for _, t in pairs]}
    return _of_columns(columns, name, format)


def _has_columns(data: Any, named: Collection[str]) -> bool:
    """Clusters may be called "label" and "topic" too, so that alone makes no table."""
    keys = {column_key(str(key)) for key, _ in data.items()}
    has_roles = len(keys.intersection(_KNOWN)) > 1 and not keys.isdisjoint(TEXT_COLUMNS)
    return has_roles or not keys.isdisjoint(named)


def _texts_of(cell: Any) -> list[Any]:
    """An empty cluster gets one empty text, or it would vanish."""
    return [cell] if isinstance(cell, str) or not isinstance(cell, Iterable) else [*cell] or [""]


def _of_columns(columns: Mapping[str, Any], name: str, format: str = "Python data") -> Rows:
    series = {
        role: _text_series(values)
        if role == "text"
        else series_of(values, f"the list of {role} ids")
        for role, values in columns.items()
    }
    for role, values in series.items():
        if len(values) != len(series["cluster"]):
            raise InputError(
                f"{len(series['cluster']):,} clusters for {len(values):,} "
                f"{'texts' if role == 'text' else 'classes'}; give one each"
            )
    table = Table(pl.DataFrame(series), name, format=format)
    return Rows(table, lambda columns: [table], has_columns=False)


def _text_series(texts: Iterable[Any]) -> pl.Series:
    if isinstance(texts, pl.Series):
        return texts
    return series_of([x if isinstance(x, str) else _joined(x) for x in texts], "").cast(pl.String)


def _joined(words: Any) -> str:
    if is_missing(words):
        return ""
    if not isinstance(words, list | tuple | np.ndarray):
        raise InputError(f"{quoted(words)} is no text; give strings or lists of words")
    return " ".join(map(str, words))
