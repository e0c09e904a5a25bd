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
from goldkey.labels.readers.headings import CLUSTER_COLUMNS
from goldkey.tables.files import FilePath, is_path, visible_files
from goldkey.tables.formats import Format, choose_format
from goldkey.tables.input_file import InputFile
from goldkey.tables.kinds import is_frame, is_missing
from goldkey.tables.load import table_of_data
from goldkey.tables.names import TEXT_COLUMNS, column_key
from goldkey.tables.options import Encoding, ReadOptions
from goldkey.tables.roles import known_names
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


def _contexts(file: InputFile, named: Collection[str]) -> Rows:
    clusters, texts = senseclusters.parse_contexts(file.text, file.path)
    return _of_columns({"cluster": clusters, "text": texts}, file.path, "contexts")


def _json(file: InputFile, named: Collection[str]) -> Rows:
    return _of_data(file.json, file.path, named, "json")


def _table(file: InputFile, named: Collection[str]) -> Rows:
    known = {*_KNOWN, *named}
    return Rows(file.head(known), lambda columns: file.parts(columns, known))


FORMATS: tuple[Format[InputFile, Callable[[InputFile, Collection[str]], Rows]], ...] = (
    Format("contexts", lambda file: senseclusters.is_contexts(file.opening), _contexts),
    Format("json", lambda file: file.table_format == "json", _json),
    Format("table", lambda file: True, _table),
)


def open_rows(
    source: Any, given: Iterable[str | None], format: str | None, reading: ReadOptions
) -> Rows:
    """A file, a folder, a table or a dict. `given` holds the columns that the user named."""
    named = known_names((), given)
    if not is_path(source):
        return _of_data(source, "the documents", named, "Python data")
    if Path(source).is_dir():
        return _folder(source, reading.encoding)
    file = reading.open(source, is_main=True)
    return choose_format(FORMATS, file, format).read(file, named)


def rows_given_apart(texts: Any, clusters: Any, classes: Iterable[Any] | None) -> Rows:
    if clusters is None or is_frame(texts) or is_path(texts):
        raise InputError(
            f"{option('clusters')} and {option('classes')} go with one sequence of texts, or None; "
            f"for a table, give {option('cluster_column')} and {option('class_column')}, "
            f"and its labels as {option('labels')}"
        )
    columns = {"cluster": clusters, "class": classes, "text": texts}
    return _of_columns({k: v for k, v in columns.items() if v is not None}, "the documents")


def _folder(folder: FilePath, encoding: Encoding) -> Rows:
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

    return Rows(table(visible_files(folder)[:1]), parts, has_columns=False)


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
        role: _text_series(values) if role == "text" else series_of(values, f"the {role} ids")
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
