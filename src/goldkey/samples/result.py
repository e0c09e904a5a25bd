"""The sheet that was drawn, and saving it for a person to mark."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.display.result import Result
from goldkey.display.text import input_lines
from goldkey.errors import InputError, counted, option
from goldkey.sheets.sheet import CODE, CONTEXT, ITEM, MARK, NAME, open_sheet
from goldkey.tables.export import write_table
from goldkey.tables.files import FilePath, suffix, writing
from goldkey.tables.inputs import InputSummary
from goldkey.tables.kinds import require_suffix
from goldkey.tables.options import ReadOptions

LINE_BORDER = " ¦ "
_MARGIN, _WIDEST = 4, 110
_Y_OR_N = {"validate": "list", "source": ["Y", "N"], "show_error": False}


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleSheet(Result):
    """What `draw_sample` returns.

    Attributes:
        table: The sheet. Once its `mark` is filled in, it serves as `gold` or as `marks`.
        new: How many of its rows this round added.
    """

    table: pl.DataFrame
    new: int
    inputs: tuple[InputSummary, ...]
    notes: tuple[str, ...]
    signature: str

    def text(self) -> str:
        below = f", below the {old:,} earlier ones" if (old := len(self.table) - self.new) else ""
        return f"{input_lines(self.inputs)}\nDrew {counted(self.new, 'row')} to mark{below}."

    def _content(self) -> dict[str, Any]:
        return {"new": self.new, "rows": self.table.to_dicts()}

    def write(self, path: FilePath) -> None:
        """Write the sheet, as .xlsx, .csv or .tsv. A file that has marks is never replaced."""
        require_unmarked(path)
        if suffix(path) != ".xlsx":
            write_table(self.table, path)
            return
        from xlsxwriter import Workbook

        with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
            sheet = book.add_worksheet("sample")
            sheet.add_write_handler(str, type(sheet).write_string)  # Never a formula or a link.
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            as_text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
            for column, cells in enumerate(self.table):
                if cells.name != CODE:
                    width = max(map(len, [*cells.drop_nulls(), cells.name])) + _MARGIN
                    sheet.set_column(column, column, min(width, _WIDEST), as_text)
                texts = cells.str.replace_all(LINE_BORDER, "\n") if cells.name == CONTEXT else cells
                sheet.write_column(0, column, [cells.name, *texts.replace("", None)])
            marks = self.table.columns.index(MARK)
            sheet.data_validation(1, marks, len(self.table), marks, _Y_OR_N)
        with writing(path) as stream:
            stream.write(content.getbuffer())


def require_unmarked(path: FilePath) -> None:
    """Marks are hours of someone's work. So only a sheet that is still blank may be replaced."""
    require_suffix(path, (".xlsx", ".csv", ".tsv", ".json", ".jsonl", ".parquet"))
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return
    try:
        sheet = open_sheet(path, ReadOptions())
    except InputError as error:
        raise InputError(f"{path} exists, and may hold marks; write to another file") from error
    if len(sheet.marked) or set(sheet.table.columns) - {NAME, ITEM, MARK, CONTEXT, CODE}:
        remedy = f"for a second round, add {option('after', str(path))} and write to another file"
        raise InputError(f"{path} has marks or added columns, and is left as it is; {remedy}")
