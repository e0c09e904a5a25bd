"""Writing a sheet for a person to mark."""

import io
from pathlib import Path

import polars as pl

from goldkey.errors import InputError, option
from goldkey.sheets.sheet import CODE, ITEM, MARK, open_sheet
from goldkey.tables.export import write_table
from goldkey.tables.files import FilePath, suffix, writing
from goldkey.tables.kinds import require_suffix
from goldkey.tables.options import ReadOptions

CONTEXT, NAME, LINE_BORDER = "context", "name", " ¦ "
_SUFFIXES = (".xlsx", ".csv", ".tsv", ".json", ".jsonl", ".parquet")
_NARROWEST, _WIDEST = 10, 110


def require_unmarked(path: FilePath) -> None:
    """Marks are hours of someone's work. So only a sheet that is still blank may be replaced."""
    require_suffix(path, _SUFFIXES)
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return
    try:
        sheet = open_sheet(path, ReadOptions())
    except InputError as error:
        raise InputError(f"{path} exists, and may hold marks; write to another file") from error
    if any(sheet.marks) or set(sheet.table.columns) - {NAME, ITEM, MARK, CONTEXT, CODE}:
        raise InputError(
            f"{path} has marks or added columns, and is left as it is; for a second round, "
            f"add {option('after', str(path))} and write to another file"
        )


def write_sheet(table: pl.DataFrame, path: FilePath) -> None:
    require_unmarked(path)
    if suffix(path) != ".xlsx":
        write_table(table, path)
        return
    from xlsxwriter import Workbook

    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("sample"), book.add_format({"bold": True})
        as_text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        for column, cells in enumerate(table):
            texts = cells.fill_null("").to_list()
            if cells.name == CONTEXT:
                texts = [text.replace(LINE_BORDER, "\n") for text in texts]
            width = max(len(line) for text in texts for line in text.split("\n")) + 2
            width = _NARROWEST + 4 if cells.name == CODE else min(max(width, _NARROWEST), _WIDEST)
            sheet.set_column(column, column, width, None if cells.name == CODE else as_text)
            sheet.write_string(0, column, cells.name, bold)
            for row, text in enumerate(texts, 1):
                if text:
                    sheet.write_string(row, column, text)
        marks, choices = table.columns.index(MARK), {"validate": "list", "source": ["Y", "N"]}
        sheet.data_validation(1, marks, len(table), marks, choices | {"show_error": False})
        sheet.freeze_panes(1, 0)
    with writing(path) as stream:
        stream.write(content.getbuffer())
