"""Writing a table in the format that the file's extension names."""

import io
import json
from collections.abc import Callable
from typing import BinaryIO

import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.tables.cells import quote_notes
from goldkey.tables.files import FilePath, suffix, writing
from goldkey.tables.kinds import EXPORT_SUFFIXES, require_suffix

_FORMULA = r"^'*[=+@-]"
_NEGATIVE_NUMBER = r"^-\d+(?:\.\d+)?$"
_WORKSHEET_ROWS, _WORKSHEET_COLUMNS, _WORKSHEET_CELL = 1_048_575, 16_384, 32_767


def write_table(frame: pl.DataFrame, path: FilePath) -> None:
    """Data formats only: `display.table.export_table` adds Markdown and LaTeX."""
    require_suffix(path, EXPORT_SUFFIXES)
    kind = suffix(path)
    frame = _flattened(frame, keep_lists=kind in (".json", ".jsonl", ".parquet"))
    with writing(path) as stream:
        _WRITERS[kind](frame, stream)


def _flattened(frame: pl.DataFrame, keep_lists: bool) -> pl.DataFrame:
    """Nested cells, which pass through from an input, as JSON text."""

    def as_json(cell: object) -> str | None:
        return None if cell is None else json.dumps(cell, ensure_ascii=False, default=str)

    return frame.with_columns(
        pl.Series(cells.name, list(map(as_json, cells.to_list())), dtype=pl.String)
        for cells in frame
        if cells.dtype == pl.Object or (cells.dtype.is_nested() and not keep_lists)
    )


def write_tsv(frame: pl.DataFrame, stream: BinaryIO) -> None:
    frame = _flattened(frame, keep_lists=False)
    _require_readable_as_tsv(frame)
    _write_delimited(frame, stream, "\t")


def _require_readable_as_tsv(frame: pl.DataFrame) -> None:
    """Tabs and line breaks in a cell can make its lines look like whole rows."""
    for cells in frame.select(pl.col(pl.String)):
        has_break = cells.str.contains("\n", literal=True)
        if has_break.any():
            rows = frame.filter(has_break).write_csv(separator="\t", include_header=False)
            if quote_notes(rows, frame.width, ""):
                raise InputError(
                    f"column {quoted(cells.name)} holds tabs and line breaks that would read "
                    "back as rows of TSV; write .csv or .parquet"
                )


def _write_delimited(frame: pl.DataFrame, stream: BinaryIO, separator: str = ",") -> None:
    header = pl.DataFrame([frame.columns], schema=frame.columns, orient="row")
    # In slices through Python's stream, so that a full disk or closed pipe is an OSError.
    for rows in (header, *frame.iter_slices(200_000)):
        texts = rows.select(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String))
        rows.with_columns(_written(cells, separator) for cells in texts).write_csv(
            part := io.BytesIO(), separator=separator, include_header=False, quote_style="never"
        )
        stream.write(part.getbuffer())


def _written(cells: pl.Series, separator: str) -> pl.Series:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    needs_quotes = cells.str.contains(rf'["\r\n{separator}]')
    if (is_formula := cells.str.contains(_FORMULA)).any():
        is_formula &= ~cells.str.contains(_NEGATIVE_NUMBER)
        cells = ("'" + cells).zip_with(is_formula, cells).alias(cells.name)
        needs_quotes |= is_formula & (separator == "\t")
    if not needs_quotes.any():
        return cells
    in_quotes = '"' + cells.str.replace_all('"', '""', literal=True) + '"'
    return in_quotes.zip_with(needs_quotes, cells).alias(cells.name)


def _without_infinity(frame: pl.DataFrame) -> pl.DataFrame:
    """JSON has no infinite numbers, so a column that holds one is written as text."""
    floats = frame.select(pl.col(pl.Float64))
    return frame.with_columns(c.cast(pl.String) for c in floats if c.is_infinite().any())


def _write_json(frame: pl.DataFrame, stream: BinaryIO) -> None:
    stream.write(_without_infinity(frame).write_json().encode())


def _write_json_lines(frame: pl.DataFrame, stream: BinaryIO) -> None:
    stream.write(_without_infinity(frame).write_ndjson().encode())


def _write_parquet(frame: pl.DataFrame, stream: BinaryIO) -> None:
    frame.write_parquet(content := io.BytesIO())
    stream.write(content.getbuffer())


def _write_workbook(frame: pl.DataFrame, stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    texts = frame.select(pl.col(pl.String))
    is_too_long = any((column.str.len_chars() > _WORKSHEET_CELL).any() for column in texts)
    if is_too_long or len(frame) > _WORKSHEET_ROWS or frame.width > _WORKSHEET_COLUMNS:
        raise InputError("the table is too large for a worksheet; write .csv or .parquet")
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([frame.columns, *frame.rows()]):
            for column, cell in enumerate(row):
                if isinstance(cell, str) or cell != cell or cell in (float("inf"), -float("inf")):
                    sheet.write_string(number, column, str(cell))
                else:
                    sheet.write(number, column, cell)
    stream.write(content.getbuffer())


_WRITERS: dict[str, Callable[[pl.DataFrame, BinaryIO], None]] = {
    ".csv": _write_delimited,
    ".tsv": write_tsv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}
