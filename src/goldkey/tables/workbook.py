"""The first visible sheet of a workbook, under the same rules as CSV."""

import io
import re
import zipfile
import zlib
from functools import reduce
from xml.etree.ElementTree import ParseError, fromstring

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from goldkey.errors import InputError, quoted
from goldkey.tables.files import SPARSE_CELLS, check_expansion, check_sparsity
from goldkey.tables.header import Row

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\b[^>]*? r=["']([A-Z]{1,3})(\d{1,9})[^>]*+(?<!/)>""")
_REPEATED = re.compile(rb"""table:number-(?:rows|columns)-repeated=["'](\d{1,18})""")
_FAR_CELLS = "delete the stray cells far from the table, or save it as CSV"


def first_sheet(content: bytes, name: str) -> tuple[list[tuple[int, Row]], tuple[str, ...]]:
    """The filled rows with their numbers, in only the filled columns; and any notes."""
    try:
        _check_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        kinds = enumerate(book.sheets_metadata)
        visible = [place for place, kind in kinds if kind.visible == SheetVisibleEnum.Visible]
        sheet = book.get_sheet_by_index(min(visible, default=0), load_merged_cells=False)
        if not content.startswith(b"PK") and sheet.height * sheet.width > SPARSE_CELLS:  # .xls
            used = sum(len(row) - row.count("") for row in sheet.iter_rows())
            check_sparsity(name, sheet.height, sheet.width, used, _FAR_CELLS)
        top = sheet.start[0] + 1 if sheet.start else 1
        cells = enumerate(sheet.to_python(), top)
        filled = {line: row for line, row in cells if row.count("") < len(row)}
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, RuntimeError) as error:
        raise InputError(f"{name} is not a whole workbook; save it again") from error
    columns = [c for c in zip(*filled.values(), strict=True) if c.count("") < len(c)]
    texts = zip(*(map(_cell_text, column) for column in columns), strict=True)
    rows = [(line, list(row)) for line, row in zip(filled, texts, strict=True) if any(row)]
    if not rows:
        raise InputError(f"{name} is empty" + " on its first sheet" * (len(visible) > 1))
    note = f"{name}: read the first sheet only, {quoted(sheet.name)}"
    return rows, (note,) * (len(visible) > 1)


def _cell_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def _check_size(content: bytes, name: str) -> None:
    """Calamine holds every cell between the first and the last, so their span is checked first."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_expansion(name, len(content), sum(part.file_size for part in archive.infolist()))
        if "content.xml" in archive.namelist():
            _check_open_document(archive.read("content.xml"), name)
        if "xl/workbook.xml" not in archive.namelist():
            return
        places = _FILLED_CELL.findall(archive.read(_first_sheet_part(archive)))
    if places:
        rows = max(int(row) for _, row in places)
        letters = max({column for column, _ in places}, key=lambda column: (len(column), column))
        columns = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
        check_sparsity(name, rows, columns, len(places), _FAR_CELLS)


def _check_open_document(content: bytes, name: str) -> None:
    """A row or cell of .ods may stand for many. Calamine opens every sheet, so all are checked."""
    for sheet in re.split(rb"<table:table[\s>]", content)[1:]:
        row = last_row = last_column = filled = 0
        for row_text in re.split(rb"<table:table-row\b", sheet)[1:]:
            row_tag, *cells = re.split(rb"<table:(?:covered-)?table-cell\b", row_text)
            row, column = row + _repeats(row_tag), 0
            for cell in cells:
                column += _repeats(cell)
                if b"office:value-type" in cell:
                    last_row, last_column, filled = row, max(last_column, column), filled + 1
        check_sparsity(name, last_row, last_column, filled, _FAR_CELLS)


def _repeats(element: bytes) -> int:
    return int(found[1]) if (found := _REPEATED.search(element)) else 1


def _first_sheet_part(archive: zipfile.ZipFile) -> str:
    try:
        sheets = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        sheets.sort(key=lambda sheet: sheet.get("state", "visible") != "visible")
        link = next(value for key, value in sheets[0].items() if key.endswith("}id"))
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except (ParseError, IndexError, StopIteration) as error:
        raise zipfile.BadZipFile from error
    target = {found.get("Id"): found.attrib["Target"] for found in links}[link]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")
