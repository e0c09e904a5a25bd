"""CSV and TSV: a small file is split in plain Python, and a large one by Polars, block by block.

Quotes are read as RFC 4180 says. But most programs write TSV with no quoting at all, so there a
quote is text if it is never closed, or if the lines that it would join are already whole rows.
In CSV, a cell of one quote that is never closed is text too. The few rows that Polars would read
otherwise are first rewritten with regular quoting, so both ways give the same cells.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from goldkey.errors import InputError
from goldkey.tables.files import ROW_CHARACTERS, SPARSITY, check_sparsity
from goldkey.tables.header import Header, Row
from goldkey.tables.load import table_of_rows
from goldkey.tables.names import most
from goldkey.tables.raw_file import read_lines
from goldkey.tables.table import Table

NO_SEPARATOR = "\0"
"""For a table of one column. No text holds it."""

FORMULA_GUARD = r"^'('*[=+@-])"
"""The apostrophe that keeps a spreadsheet from running a cell as a formula. In TSV it counts only
within quotes, since most TSV is written with no escapes."""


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


@dataclass(kw_only=True)
class DelimitedReader(RowReader):
    """Reads one file once. Cells beyond the header's must be empty."""

    name: str
    header: Header
    format: str

    def whole(self, text: str, ragged: bool) -> Table:
        """Without Polars. `InputFile.table` explains `ragged`."""
        below = self.rows(self._below_header(f"{text}\n".encode()).decode())
        if not ragged:
            return self._noted(table_of_rows(below, self.name, self.header, self.width))
        rows, last = list(below), len(self.header.cells or ()) - 1
        if last > 0 and most(any(row[last + 1 :]) for _, row in rows):
            rows = [(line, [*row[:last], self.separator.join(row[last:])]) for line, row in rows]
        return self._noted(table_of_rows(rows, self.name, self.header))

    def parts(self, stream: IO[Any], size: int, floats: Collection[str] = ()) -> Iterator[Table]:
        """At least one part, though it may have no rows."""
        is_last = False
        while not is_last:
            more, is_last = read_lines(stream, max(size, len(self.rest)), self.name)
            block = self._below_header(self.rest.encode() + more)
            if self.width > SPARSITY:
                check_sparsity(self.name, block.count(b"\n"), self.width, len(block))
            yield self._noted(self._parsed(block, is_last, floats))

    def _below_header(self, block: bytes) -> bytes:
        *above, below = block.split(b"\n", max(0, self.header.line + 1 - self.line))
        self.line += len(above)
        return below

    def _noted(self, table: Table) -> Table:
        notes = self.notes + table.notes
        return replace(table, notes=notes, separator=self.separator, format=self.format)

    def _parsed(self, block: bytes, is_last: bool, floats: Collection[str]) -> Table:
        import polars as pl

        first, names = self.line, self.header.names(self.width)
        types = {place: pl.Float64 for place, name in enumerate(names) if name in floats}
        schema = {str(place): types.get(place, pl.String) for place in range(self.width)}
        # Polars takes the width from the first line, which may be short in the file.
        top = f"{self.separator.join(schema)}\n".encode()
        try:
            rows, starts = self._regular_rows(block, is_last)
            quote = None if starts is None else '"'
            frame = pl.read_csv(
                top + rows, separator=self.separator, quote_char=quote, schema=schema
            )
        except (pl.exceptions.PolarsError, InputError):
            frame = None
        if frame is None or any(extra.count() for extra in frame.get_columns()[len(names) :]):
            self.line = first
            if floats:
                return self._parsed(block, is_last, ())
            # Python is slower, but names the first broken row, and takes empty cells past the last.
            numbered = self.rows(block.decode(), is_last)
            return table_of_rows(numbered, self.name, self.header, self.width)
        self.line = first + (len(frame) if starts is None else int(starts[-1]))
        cells = pl.col(pl.String).str.strip_chars()
        if self.separator != "\t" and b"'" in block:
            cells = cells.str.replace(FORMULA_GUARD, "${1}")
        frame = frame[:, : len(names)].with_columns(cells.replace("", None))
        places = pl.int_range(len(frame), eager=True) if starts is None else pl.Series(starts[:-1])
        lines = places.cast(pl.UInt32) + first
        if all(column.has_nulls() for column in frame):
            filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            frame, lines = frame.filter(filled), lines.filter(filled)
        return Table(frame, self.name, lines).under(self.header)

    def _regular_rows(self, block: bytes, is_last: bool) -> tuple[bytes, Any]:
        """The whole rows, quoted as Polars needs; and if they have quotes, the lines above each."""
        import numpy as np

        self.rest = ""
        if b'"' not in block:
            return block, None
        quotes = _places(block, '"')
        if not self._is_regular(block, quotes, is_last or len(block) > ROW_CHARACTERS):
            block = "".join(map(self._requoted, self.pieces(block.decode(), is_last))).encode()
            quotes = _places(block, '"')
        line_starts = np.append(0, _places(block, "\n") + 1)
        row_starts = np.flatnonzero(quotes.searchsorted(line_starts) % 2 == 0)
        cut = line_starts[row_starts[-1]]
        self.rest += block[cut:].decode()
        return block[:cut], row_starts

    def _is_regular(self, block: bytes, quotes: Any, must_close: bool) -> bool:
        """Whether every quote opens a cell, closes one, or is doubled inside one."""
        import numpy as np

        codes, opening, closing = np.frombuffer(block, np.uint8), quotes[::2], quotes[1::2]
        # Before the first byte comes the last, which is a line end.
        outside = np.append(codes[opening - 1], codes[closing + 1]).tobytes()
        is_stray = bool(outside.translate(None, f'"\n{self.separator}'.encode()))
        if is_stray or (must_close and len(quotes) % 2):
            return False
        # In TSV, quotes around a tab may be text, and an apostrophe within them may be a guard.
        return self.separator != "\t" or not (
            (quotes.searchsorted(_places(block, "\t")) % 2).any() or ord("'") in codes[opening + 1]
        )

    def _requoted(self, piece: str | Row) -> str:
        if isinstance(piece, str):
            return piece
        return self.separator.join('"' + cell.replace('"', '""') + '"' for cell in piece) + "\n"


def _places(block: bytes, character: str) -> Any:
    import numpy as np

    return np.flatnonzero(np.frombuffer(block, np.uint8) == ord(character))
