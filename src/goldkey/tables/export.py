"""Writing a table in the format that the file's extension names."""

import io
import re
from collections.abc import Callable
from typing import BinaryIO

import polars as pl

from goldkey.errors import InputError
from goldkey.tables.files import FilePath, suffix, writing
from goldkey.tables.kinds import EXPORT_SUFFIXES, require_suffix

_FORMULA = r"^'*[=+@-]"
_NEGATIVE_NUMBER = r"^-\d+(?:\.\d+)?$"
_WORKSHEET_ROWS, _WORKSHEET_COLUMNS, _WORKSHEET_CELL = 1_048_575, 16_384, 32_767
_MARKDOWN_SPECIAL = re.compile(r"([\\`*_\[\]<>|&$~])")
_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def write_table(frame: pl.DataFrame, path: FilePath) -> None:
    require_suffix(path, EXPORT_SUFFIXES)
    with writing(path) as stream:
        _WRITERS[suffix(path)](frame, stream)


def write_tsv(frame: pl.DataFrame, stream: BinaryIO) -> None:
    _write_delimited(frame, stream, "\t")


def _write_delimited(frame: pl.DataFrame, stream: BinaryIO, separator: str) -> None:
    # In slices through Python's stream, so that a full disk or closed pipe is an OSError.
    for start in range(0, max(len(frame), 1), 200_000):
        part = io.BytesIO()
        frame.slice(start, 200_000).write_csv(part, separator=separator, include_header=not start)
        stream.write(part.getbuffer())


def _write_csv(frame: pl.DataFrame, stream: BinaryIO) -> None:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""

    def inert(cell: pl.Expr) -> pl.Expr:
        risky = cell.str.contains(_FORMULA) & ~cell.str.contains(_NEGATIVE_NUMBER)
        return pl.when(risky).then("'" + cell).otherwise(cell).name.keep()

    header = pl.DataFrame({"name": frame.columns}).select(inert(pl.col("name")))["name"]
    safe = frame.with_columns(inert(pl.col(pl.String)))
    _write_delimited(safe.rename(dict(zip(frame.columns, header, strict=True))), stream, ",")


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


def _printed_rows(frame: pl.DataFrame, escape: Callable[[str], str]) -> list[list[str]]:
    """Header and rows for people to read: four significant figures at least."""

    def printed(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.0f}" if abs(cell) >= 1e4 else f"{cell:.4g}"
        return "" if cell is None else escape(" ".join(str(cell).split()))

    return [[printed(cell) for cell in row] for row in [frame.columns, *frame.rows()]]


def _write_markdown(frame: pl.DataFrame, stream: BinaryIO) -> None:
    header, *rows = _printed_rows(frame, lambda text: _MARKDOWN_SPECIAL.sub(r"\\\1", text))
    rule = ["---:" if dtype.is_numeric() else "---" for dtype in frame.dtypes]
    stream.write("".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows]).encode())


def _write_latex(frame: pl.DataFrame, stream: BinaryIO) -> None:
    printed = _printed_rows(frame, lambda text: text.translate(_LATEX_ESCAPES))
    header, *rows = (" & ".join(row) + r" \\" for row in printed)
    alignment = "".join("r" if dtype.is_numeric() else "l" for dtype in frame.dtypes)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
    stream.write("\n".join([*lines, "\\end{tabular}\n"]).encode())


_WRITERS: dict[str, Callable[[pl.DataFrame, BinaryIO], None]] = {
    ".csv": _write_csv,
    ".tsv": write_tsv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
    ".md": _write_markdown,
    ".tex": _write_latex,
}
