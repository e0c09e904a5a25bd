"""CSV and TSV, a block at a time, whatever the file's size.

Polars does the parsing. The few rows that it would read otherwise than `cells.read_row` does are
first rewritten with regular quoting.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TextIO

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.tables import cells
from goldkey.tables.dialect import Dialect
from goldkey.tables.limits import ROW_CHARACTERS, SPARSITY, check_sparsity
from goldkey.tables.streams import read_lines
from goldkey.tables.table import Table

_QUOTE, _NEWLINE = ord('"'), ord("\n")


@dataclass
class DelimitedReader:
    name: str
    dialect: Dialect
    format: str
    line: int = 1
    """The line on which the next block starts."""

    def parts(self, stream: TextIO, size: int) -> Iterator[Table]:
        """At least one part, though it may have no rows."""
        for _ in range(self.dialect.lines_above):
            stream.readline()
        self.line, rest, is_last = self.dialect.lines_above + 1, "", False
        while not is_last:
            more, is_last = read_lines(stream, max(size, len(rest)), self.name)
            frame, lines, rest = self._parse(text := rest + more, is_last)
            yield self._table(frame, lines, "'" in text)

    def _parse(self, text: str, is_last: bool) -> tuple[pl.DataFrame, pl.Series, str]:
        """The whole rows of `text`, their lines, and the start of a row that runs on."""
        if self.dialect.width > SPARSITY:
            remedy = "remove the unused columns"
            check_sparsity(self.name, text.count("\n"), self.dialect.width, len(text), remedy)
        if parsed := self._parse_regular(text.encode(errors="replace"), is_last):
            return parsed
        for suspect in ('"', "\n"):
            regular, rest = self._rewritten(text, suspect, is_last)
            if parsed := self._parse_regular(regular.encode(errors="replace"), True, True):
                return parsed[0], parsed[1], rest
        raise AssertionError("rows that were all rewritten are regular")

    def _parse_regular(
        self, data: bytes, is_last: bool, is_rewritten: bool = False
    ) -> tuple[pl.DataFrame, pl.Series, str] | None:
        """None if a quote is out of place, or a row has too many cells."""
        starts, rest = None, b""
        if b'"' in data:
            codes = np.frombuffer(data, np.uint8)
            quotes, ends = np.flatnonzero(codes == _QUOTE), np.flatnonzero(codes == _NEWLINE)
            if not is_rewritten and not self._is_regular(codes, quotes, is_last):
                return None
            last_lines = np.flatnonzero(np.searchsorted(quotes, ends) % 2 == 0)
            starts = np.concatenate([[0], last_lines + 1])
            cut = ends[last_lines[-1]] + 1 if len(last_lines) else 0
            data, rest = data[:cut], data[cut:]
            if len(rest) > ROW_CHARACTERS:
                return None
        schema = dict.fromkeys(map(str, range(self.dialect.width)), pl.String)
        # Polars takes the width from the first line, which may be short in the file.
        top = f"{self.dialect.separator.join(schema)}\n".encode()
        try:
            frame = pl.read_csv(
                top + data,
                separator=self.dialect.separator,
                quote_char=None if starts is None else '"',
                schema=schema,
            )
        except pl.exceptions.PolarsError:
            return None
        if starts is None:
            starts = np.arange(len(frame) + 1)
        lines = pl.Series((starts[:-1] + self.line).astype(np.uint32))
        self.line += int(starts[-1])
        return frame, lines, rest.decode()

    def _is_regular(self, codes: Array, quotes: Array, is_last: bool) -> bool:
        """Whether every quote opens a cell, closes one, or is doubled inside one."""
        if is_last and len(quotes) % 2:
            return False
        separator = ord(self.dialect.separator)
        # Before the first byte comes the last, which is a line end.
        outside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
        if not ((outside == separator) | (outside == _NEWLINE) | (outside == _QUOTE)).all():
            return False
        # Quotes around a tab may be text, which `read_row` decides.
        tabs = np.flatnonzero(codes == separator) if separator == ord("\t") else quotes[:0]
        return not (np.searchsorted(quotes, tabs) % 2).any()

    def _rewritten(self, text: str, suspect: str, is_last: bool) -> tuple[str, str]:
        """The whole rows, with every cell quoted in those that hold `suspect`; and the rest."""
        separator, width = self.dialect.separator, self.dialect.width
        pieces, done, line = [], 0, self.line
        while (found := text.find(suspect, done)) >= 0:
            start = max(done, text.rfind("\n", done, found) + 1)
            pieces.append(text[done:start])
            line += pieces[-1].count("\n")
            try:
                row, done = cells.read_row(text, start, separator, width, is_last)
            except cells.UnfinishedRowError:
                return "".join(pieces), text[start:]
            except cells.UnclosedQuoteError:
                raise cells.unclosed_quote(self.name, line) from None
            if len(row) > width:
                row = cells.fitted(row, self._named_width, self.name, line)
            inside = "\0".join(row).replace('"', '""').replace("\0", f'"{separator}"')
            pieces.append(f'"{inside}"\n')
            line += pieces[-1].count("\n")
        return "".join([*pieces, text[done:]]), ""

    @property
    def _named_width(self) -> int:
        return len(self.dialect.header.cells or ()) or self.dialect.width

    def _table(self, frame: pl.DataFrame, lines: pl.Series, has_apostrophe: bool) -> Table:
        header, width = self.dialect.header, self._named_width
        if width < frame.width:
            for row in _filled_rows(frame[:, width:]).arg_true().head(1):
                spilled = [cell or "" for cell in frame.row(row)]
                cells.fitted(spilled, width, self.name, lines[row])
            frame = frame[:, :width]
        if not (filled := _filled_rows(frame)).all():
            frame, lines = frame.filter(filled), lines.filter(filled)
        if self.format == "csv":
            header = replace(header, cells=header.cells and cells.unguarded(header.cells))
            if has_apostrophe:
                frame = frame.select(pl.all().str.replace(cells.FORMULA_GUARD, "${1}"))
        table = Table(frame, self.name, lines, separator=self.dialect.separator, format=self.format)
        return table.under(header)


def _filled_rows(frame: pl.DataFrame) -> pl.Series:
    """Which rows hold more than spaces. The first character of one column settles most."""
    filled = frame.select(pl.nth(-1).is_between(pl.lit("!"), pl.lit("\x7f")).fill_null(False))
    if (doubtful := (~filled.to_series()).arg_true()).is_empty():
        return filled.to_series()
    any_cell = frame[doubtful].select(pl.any_horizontal(pl.all().str.contains(r"\S")))
    return filled.to_series().scatter(doubtful, any_cell.to_series().fill_null(False))
