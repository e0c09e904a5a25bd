"""Telling what an input or output is, before paying to import its reader."""

import re

from goldkey.errors import InputError
from goldkey.tables.files import FilePath, suffix

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
BINARY_TABLE_SUFFIXES = (".parquet", *WORKBOOK_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", *BINARY_TABLE_SUFFIXES)
EXPORT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx", ".md", ".tex")
COLLOCATION_SUFFIXES = (*EXPORT_SUFFIXES, ".txt", ".nsp", ".cnt")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
REPORT_SUFFIXES = (".html", ".htm")

_OPENS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_OPENS_JSON_LINES = re.compile(r'\s*+\{ ?".*\}[ \t]*+\n\s*+\{')


def is_frame(data: object) -> bool:
    """A pandas or Polars table, known without importing either."""
    return type(data).__name__ == "LazyFrame" or hasattr(data, "columns")


def require_suffix(path: FilePath | None, known: tuple[str, ...]) -> None:
    if path is not None and suffix(path) not in known:
        raise InputError(
            f"cannot tell which format {path} is to have; end it in {', '.join(known)}"
        )


def is_json(path: FilePath, text: str) -> bool:
    """One JSON value, as opposed to one a line."""
    if suffix(path) in TABLE_SUFFIXES:
        return suffix(path) == ".json" and not is_json_lines(text)
    return bool(_OPENS_JSON.match(text)) and not is_json_lines(text)


def is_json_lines(text: str) -> bool:
    return bool(_OPENS_JSON_LINES.match(text))
