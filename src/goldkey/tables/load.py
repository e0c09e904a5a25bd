"""The one way in for tables: files of any supported kind, data frames and plain Python data."""

import io
import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import orjson
import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.tables.defaults import ENCODING
from goldkey.tables.delimited import parse_delimited, table_of_rows
from goldkey.tables.files import FilePath, numbered_lines, parse_json, read_text, reading, suffix
from goldkey.tables.kinds import WORKBOOK_SUFFIXES, is_json, is_json_lines
from goldkey.tables.table import Table


def read_table(
    path: FilePath, encoding: str = ENCODING, known: Collection[str] = (), text: str | None = None
) -> Table:
    """`known` holds column names that mark the header; `text` is the file's, if already read."""
    name, kind = str(path), suffix(path)
    if kind == ".parquet":
        return _parquet(path)
    if kind in WORKBOOK_SUFFIXES:
        return _workbook(path, known)
    if text is None:
        text = read_text(path, encoding)
    if is_json(path, text):
        return table_of_data(parse_json(text, name), name)
    if kind in (".jsonl", ".ndjson") or is_json_lines(text):
        return parse_json_lines(text, name)
    table = parse_delimited(text, name, known)
    if kind == ".csv" and "'" in text:
        # Undo the apostrophe that keeps a spreadsheet from running a cell as a formula.
        frame = table.frame.select(pl.all().str.replace(r"^'('*[=+@-])", "${1}"))
        return replace(table, frame=frame)
    return table


def table_of_data(data: Any, name: str) -> Table:
    """A pandas or Polars frame, a mapping of columns, or a list of records."""
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return Table(data, name)
    if hasattr(data, "reset_index"):
        if any(data.index.names) or data.index.dtype.kind == "O":
            data = data.reset_index(allow_duplicates=True)
        data = {column: data.iloc[:, number] for number, column in enumerate(data.columns)}
    elif isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        data = {key: [row.get(key) for row in data] for key in keys}
    if not isinstance(data, Mapping) or not data:
        raise InputError(f"{name} is not a table; give a list of records or a mapping of columns")
    columns = [series_of(values, f"{name}: {quoted(key)}") for key, values in data.items()]
    if len(lengths := sorted({len(column) for column in columns})) > 1:
        raise InputError(f"{name}: columns of {lengths[0]} and {lengths[-1]} rows; make them equal")
    return Table(pl.DataFrame(dict(zip(map(_as_text, data), columns, strict=True))), name)


def series_of(values: Any, name: str) -> pl.Series:
    """One column. Mixed values become text, so that none is lost to a guessed type."""
    if isinstance(values, pl.Series):
        return values
    if isinstance(values, Mapping):
        values = values.values()
    if (
        isinstance(values, str)
        or not hasattr(values, "__iter__")
        or getattr(values, "ndim", 1) != 1
    ):
        raise InputError(f"{name} is not one flat column; give a list of values")
    if hasattr(values, "isna"):
        plain = values.dtype.kind in "biuf" and not values.isna().any()
        values = values.to_numpy() if plain else values.to_numpy(object, na_value=None)
    if getattr(getattr(values, "dtype", None), "kind", "O") in "biuf":
        return pl.Series(values)
    values = list(values)
    try:
        return pl.Series(values, strict=True)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        return pl.Series([None if is_missing(v) else _as_text(v) for v in values], dtype=pl.String)


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    return (
        value is None
        or (isinstance(value, float) and math.isnan(value))
        or type(value).__name__ == "NAType"
    )


def _as_text(value: Any) -> str:
    """JSON can spell half a character, which Polars cannot hold."""
    return str(value).encode(errors="replace").decode()


def parse_json_lines(text: str, name: str, first_line: int = 1) -> Table:
    lines = [(number + first_line - 1, line) for number, line in numbered_lines(text)]
    try:
        records = [orjson.loads(line) for _, line in lines]
    except orjson.JSONDecodeError:  # Slower, but it reads NaN and names the line of a fault.
        records = [parse_json(line, name, number) for number, line in lines]
    for (number, line), record in zip(lines, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(f"{name}, line {number}: {quoted(line)} must be a JSON object")
    return replace(table_of_data(records, name), lines=pl.Series([number for number, _ in lines]))


def _parquet(path: FilePath) -> Table:
    with reading(path) as stream:
        try:
            return Table(pl.read_parquet(stream.read()), str(path))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path} is not a whole Parquet file; write it again") from error


def _workbook(path: FilePath, known: Collection[str]) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    with reading(path) as stream:
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
            sheet = book.get_sheet_by_index(0, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
        except CalamineError as error:
            raise InputError(f"{path} is not a whole workbook; save it again") from error
    cells = [
        [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
        for row in rows
    ]
    table = table_of_rows(cells, str(path), known)
    if len(book.sheet_names) == 1:
        return table
    note = f"{path}: read the first sheet only, {quoted(book.sheet_names[0])}"
    return replace(table, notes=(*table.notes, note))
