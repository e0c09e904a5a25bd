"""Extensions and data frames, known without importing their readers or writers."""

import math
from typing import Any

from goldkey.errors import InputError
from goldkey.tables.files import FilePath, suffix

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
EXPORT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx", ".md", ".tex")
COLLOCATION_SUFFIXES = (*EXPORT_SUFFIXES, ".txt", ".nsp", ".cnt")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
REPORT_SUFFIXES = (".html", ".htm")


def is_frame(data: object) -> bool:
    """A pandas or Polars table, known without importing either."""
    return type(data).__name__ == "LazyFrame" or hasattr(data, "columns")


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    return (
        value is None
        or (isinstance(value, float) and math.isnan(value))
        or type(value).__name__ == "NAType"
    )


def as_text(value: Any) -> str:
    """JSON can spell half a character, which Polars cannot hold."""
    return str(value).encode(errors="replace").decode()


def require_suffix(path: FilePath | None, known: tuple[str, ...]) -> None:
    if path is not None and suffix(path) not in known:
        raise InputError(f"cannot write {path}: its name must end in one of {', '.join(known)}")
