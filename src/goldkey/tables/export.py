"""Writing a table in the format that the file's extension names."""

import io
import json
import math
from decimal import Decimal
from functools import partial
from typing import BinaryIO

import polars as pl

from goldkey.arguments import FilePath
from goldkey.errors import InputError
from goldkey.tables.delimited import RowReader
from goldkey.tables.files import EXPORT_SUFFIXES, require_suffix, suffix, writing

_FORMULA = r"^'*[=+@-]"
_NEGATIVE_NUMBER = r"^-\d+(?:\.\d+)?$"
_FORCES_QUOTES = "\t\0"  # Polars quotes a cell that holds a tab, and no text holds a NUL.
_WORKSHEET_ROWS, _WORKSHEET_COLUMNS, _WORKSHEET_CELL = 1_048_575, 16_384, 32_767


def write_table(frame: pl.DataFrame, path: FilePath) -> None:
    """Data formats only: `display.table.export_table` adds Markdown and LaTeX."""
    require_suffix(path, EXPORT_SUFFIXES)
    kind = suffix(path)
    frame = _writable(frame, kind)
    with writing(path) as stream:
        match kind:
            case ".csv" | ".tsv":
                _write_delimited(frame, stream, "," if kind == ".csv" else "\t")
            case ".json":
                stream.write(frame.write_json().encode())
            case ".jsonl":
                stream.write(frame.write_ndjson().encode())
            case _:
                write = _write_workbook if kind == ".xlsx" else pl.DataFrame.write_parquet
                write(frame, content := io.BytesIO())
                stream.write(content.getbuffer())


def _writable(frame: pl.DataFrame, kind: str) -> pl.DataFrame:
    """With text in place of each column that the format cannot hold. Nested cells become JSON."""
    return frame.with_columns(_as_text(cells) for cells in frame if not _can_hold(kind, cells))


def _can_hold(kind: str, cells: pl.Series) -> bool:
    if kind == ".parquet":
        return cells.dtype != pl.Object
    if kind in (".json", ".jsonl"):
        has_infinity = cells.dtype.is_float() and cells.is_infinite().any()
        return not has_infinity and cells.dtype not in (pl.Object, pl.Binary)
    return not cells.dtype.is_nested() and cells.dtype not in (pl.Object, pl.Binary, pl.Duration)


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():
        return cells.cast(pl.String)
    as_json = partial(json.dumps, ensure_ascii=False, default=str)
    spell = str if cells.dtype in (pl.Binary, pl.Duration) else as_json
    texts = [None if cell is None else spell(cell) for cell in cells.to_list()]
    return pl.Series(cells.name, texts, dtype=pl.String)


def write_tsv(frame: pl.DataFrame, stream: BinaryIO) -> None:
    _write_delimited(_writable(frame, ".tsv"), stream, "\t")


def _write_delimited(frame: pl.DataFrame, stream: BinaryIO, separator: str) -> None:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    guard = f"{_FORCES_QUOTES}'" if separator == "\t" else "'"
    header = pl.DataFrame([frame.columns], schema=frame.columns, orient="row")
    # In slices through Python's stream, so that a full disk or closed pipe is an OSError.
    for rows in (header, *frame.iter_slices(200_000)):
        texts = rows.select(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String))
        guarded = [
            (guard + cells).zip_with(_are_formulas(cells), cells).alias(cells.name)
            for cells in texts
            if _are_formulas(cells.filter(cells < "A")).any()  # Their signs sort before letters.
        ]
        part = io.BytesIO()
        rows.with_columns(guarded).write_csv(part, separator=separator, include_header=False)
        written = part.getvalue()
        written = written.replace(_FORCES_QUOTES.encode(), b"") if guarded else written
        if separator == "\t" and b'"' in written and written.count(b"\n") > len(rows):
            _require_readable_as_tsv(written.decode(), frame.width)
        stream.write(written)


def _are_formulas(cells: pl.Series) -> pl.Series:
    return cells.str.contains(_FORMULA) & ~cells.str.contains(_NEGATIVE_NUMBER)


def _require_readable_as_tsv(text: str, width: int) -> None:
    """Tabs and line breaks in a cell can make its lines look like whole rows."""
    reader = RowReader("\t", width)
    if list(reader.pieces(text)) and reader.notes:
        raise InputError(
            "a cell holds tabs and line breaks that would read back as rows of TSV; "
            "write .csv or .parquet"
        )


def _write_workbook(frame: pl.DataFrame, stream: BinaryIO) -> None:
    """All but finite numbers is written as text. A date would otherwise show as a count of days."""
    from xlsxwriter import Workbook

    texts = frame.select(pl.col(pl.String))
    is_too_long = any((column.str.len_chars() > _WORKSHEET_CELL).any() for column in texts)
    if is_too_long or len(frame) > _WORKSHEET_ROWS or frame.width > _WORKSHEET_COLUMNS:
        raise InputError("the table is too large for a worksheet; write .csv or .parquet")
    with Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([frame.columns, *frame.rows()]):
            for column, cell in enumerate(row):
                if isinstance(cell, int | float | Decimal) and math.isfinite(cell):
                    sheet.write(number, column, cell)
                elif cell is not None:
                    sheet.write_string(number, column, str(cell))
