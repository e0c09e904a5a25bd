"""How the rows of CSV and TSV split into cells.

Quotes are read as RFC 4180 says. But most programs write TSV with no quoting at all, so there a
quote is text if it is never closed, or if the lines that it would join are already whole rows.
In CSV, a cell of one quote that is never closed is text too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from goldkey.errors import InputError
from goldkey.tables.limits import ROW_CHARACTERS

NO_SEPARATOR = "\0"
"""For a table of one column. No text holds it."""

FORMULA_GUARD = r"^'('*[=+@-])"
"""The apostrophe that keeps a spreadsheet from running a cell as a formula. In TSV it counts only
within quotes, since most TSV is written with no escapes."""

Row = list[str]

_OPEN = re.compile(r' *+"(?:[^"]++|"")*+')
_QUOTED = re.compile(_OPEN.pattern + '" *+')
_MOST_CELLS = 1000  # Stands in for a width that is not known yet.
_QUOTE_AS_TEXT = (
    "read a quote as text, since each line is a whole row; "
    "if it opens a cell that holds tabs and line breaks, save the table as CSV"
)


@dataclass
class RowReader:
    """Reads a text, or its blocks one after another. Each must end in a line end.

    Attributes:
        width: The cells of a whole row; 0 if that is not known yet.
        name: The file's name. With none, a broken row is one cell and no error.
        line: The line that is read next.
        rest: The start of a row that runs on into the next block.
    """

    separator: str
    width: int = 0
    name: str | None = None
    line: int = 1
    rest: str = ""
    notes: tuple[str, ...] = ()

    def rows(self, text: str, is_last: bool = True) -> Iterator[tuple[int, Row]]:
        """Each filled row's line and stripped cells."""
        clean = _unguarded if self.separator != "\t" and "'" in text else str.strip
        for piece in self.pieces(text, is_last):
            lines = piece.split("\n") if isinstance(piece, str) else None
            rows = (line.split(self.separator) for line in lines) if lines else [piece]
            for number, row in enumerate(rows, self.line):
                if any(cells := list(map(clean, row))):
                    yield number, cells

    def pieces(self, text: str, is_last: bool = True) -> Iterator[str | Row]:
        """Each stretch of lines that has no quote, as it is; and each other row, as its cells."""
        start, self.rest = 0, ""
        while start < len(text):
            quote = text.find('"', start)
            end = len(text) if quote < 0 else text.rfind("\n", start, quote) + 1
            if end > start:
                yield text[start:end]
            elif found := self._row(text, start, is_last):
                cells, end = found
                yield list(map(self._unquoted, cells))
            else:
                self.rest = text[start:]
                return
            self.line += text.count("\n", start, end)
            start = end

    def _row(self, text: str, start: int, is_last: bool) -> tuple[Row, int] | None:
        """The cells as they are written, and the next row's start; None if the text ends first."""
        line_end = text.index("\n", start) + 1
        plain = text[start : line_end - 1].split(self.separator)
        opened = (cell for cell in plain if '"' in cell and cell.lstrip(" ").startswith('"'))
        if not (unclosed := {cell for cell in opened if not _QUOTED.fullmatch(cell)}):
            return plain, line_end
        cells, end = self._quoted_cells(text, start)
        is_whole_row = len(plain) == (self.width or len(plain)) > 1
        if cells and text[end - 1] == "\n":
            if not (is_whole_row and self._are_rows_of_tsv(text[start:end], cells)):
                return cells, end
            if end > line_end and not self.notes:
                self.notes = (f"{self.name}, line {self.line}: {_QUOTE_AS_TEXT}",)
        elif not is_last and len(text) - start < ROW_CHARACTERS and _OPEN.fullmatch(text, end):
            return None
        elif self.separator in ",;|" and not (is_whole_row and unclosed == {'"'}):
            if self.name is None:
                return [text[start:line_end]], line_end
            raise InputError(
                f"{self.name}, line {self.line}: a quoted cell does not end where it should; "
                'close it, and write a quote inside it as ""'
            )
        return plain, line_end

    def _quoted_cells(self, text: str, start: int) -> tuple[Row, int]:
        """As much of a row as RFC 4180 can read, and where that ends."""
        ends = re.escape(self.separator) + "\n"
        cell = re.compile(f'({_QUOTED.pattern}|(?! *+")[^{ends}]*+)([{ends}])')
        cells, end = Row(), start
        while found := cell.match(text, end, start + ROW_CHARACTERS):
            if len(cells) >= (self.width or _MOST_CELLS) and "\n" in found[1]:
                break  # Quotes at the edges of many rows would otherwise chain them all.
            cells.append(found[1])
            end = found.end()
            if found[2] == "\n":
                break
        return cells, end

    def _are_rows_of_tsv(self, lines: str, cells: Row) -> bool:
        """Whether the lines that quotes would join are as wide as the first."""
        tabs = [line.count("\t") for line in lines.split("\n") if line]
        are_alike = tabs[-1] == tabs[0] and 3 * tabs.count(tabs[0]) > 2 * len(tabs)
        # Until the width is known, neither `"a⇥b"⇥5` nor `1⇥"two⏎lines"⇥5` must pass for rows.
        is_known = self.width > 0 or (len(tabs) > 1 and "\t" in "".join(cells))
        return self.separator == "\t" and are_alike and is_known

    def _unquoted(self, cell: str) -> str:
        if '"' not in cell or not _QUOTED.fullmatch(cell):
            return cell
        inside = cell.strip(" ")[1:-1].replace('""', '"')
        return _unguarded(inside) if self.separator == "\t" and inside[:1] == "'" else inside


def _unguarded(cell: str) -> str:
    return re.sub(FORMULA_GUARD, r"\1", cell.strip()) if "'" in cell else cell.strip()
