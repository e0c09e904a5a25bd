"""CSV and TSV, a block at a time, whatever the file's size.

Polars does the parsing. The few rows that it would read otherwise than `cells.read_row` does are
first rewritten with regular quoting.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Any, NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.tables import cells
from goldkey.tables.dialect import Dialect
from goldkey.tables.limits import ROW_CHARACTERS, SPARSITY, check_sparsity
from goldkey.tables.streams import PART_SIZE, read_lines
from goldkey.tables.table import Table

_QUOTE, _NEWLINE = ord('"'), ord("\n")
_TSV_FORMULA_GUARD = re.compile(cells.TSV_FORMULA_GUARD.encode())


class _NotFloatsError(Exception):
    """A column that was to be parsed as floats needs a closer look."""


class _Block(NamedTuple):
    frame: pl.DataFrame
    lines: pl.Series
    rest: bytes
    """The start of a row that runs on into the next block."""


@dataclass
class DelimitedReader:
    name: str
    dialect: Dialect
    floats: Collection[str] = ()
    line: int = 1
    """The line on which the next block starts."""
    notes: tuple[str, ...] = ()

    def parts(self, stream: IO[Any], size: int) -> Iterator[Table]:
        """At least one part, though it may have no rows."""
        rest, is_last = b"", False
        while not is_last:
            more, is_last = read_lines(stream, max(size, len(rest)), self.name)
            data = rest + more if self.line > 1 or rest else more.removeprefix(BOM_UTF8)
            if self.line <= self.dialect.lines_above:
                *above, data = data.split(b"\n", self.dialect.lines_above + 1 - self.line)
                self.line += len(above)
            is_tabbed = self.dialect.separator == "\t"
            if is_tabbed and b"\"'" in data:  # The rest of the last block has lost its guards.
                data = data[: len(rest)] + _TSV_FORMULA_GUARD.sub(b"", data[len(rest) :])
            frame, lines, rest = self._parse(data, is_last)
            yield self._table(frame, lines, not is_tabbed and b"'" in data)

    def _parse(self, data: bytes, is_last: bool) -> _Block:
        if self.dialect.width > SPARSITY:
            remedy = "remove the unused columns"
            check_sparsity(self.name, data.count(b"\n"), self.dialect.width, len(data), remedy)
        if block := self._parse_regular(data, is_last):
            return block
        if self.dialect.separator == "\t" and not self.notes:
            self.notes = cells.quote_notes(data.decode(), self.dialect.width, self.name, self.line)
        for suspect in ('"', "\n"):
            regular, rest = self._rewritten(data.decode(), suspect, is_last)
            if block := self._parse_regular(regular.encode(), is_last=True, is_rewritten=True):
                return block._replace(rest=rest.encode())
        raise AssertionError("rows that were all rewritten are regular")

    def _parse_regular(
        self, data: bytes, is_last: bool, is_rewritten: bool = False
    ) -> _Block | None:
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
        schema = self._schema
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
            if self.floats:
                raise _NotFloatsError from None
            return None
        if starts is None:
            starts = np.arange(len(frame) + 1)
        lines = pl.Series((starts[:-1] + self.line).astype(np.uint32))
        self.line += int(starts[-1])
        return _Block(frame, lines, rest)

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

    @cached_property
    def _schema(self) -> dict[str, type[pl.DataType]]:
        names = dict(enumerate(self.dialect.header.names(self._named_width)))
        return {
            str(place): pl.Float64 if names.get(place) in self.floats else pl.String
            for place in range(self.dialect.width)
        }

    @property
    def _named_width(self) -> int:
        return len(self.dialect.header.cells or ()) or self.dialect.width

    def _table(self, frame: pl.DataFrame, lines: pl.Series, has_apostrophe: bool) -> Table:
        width = self._named_width
        if width < frame.width:
            for row in _filled_rows(frame[:, width:]).arg_true().head(1):
                spilled = [str(cell or "") for cell in frame.row(row)]
                cells.fitted(spilled, width, self.name, lines[row])
            frame = frame[:, :width]
        if not (filled := _filled_rows(frame)).all():
            frame, lines = frame.filter(filled), lines.filter(filled)
        if has_apostrophe:
            frame = frame.with_columns(pl.col(pl.String).str.replace(cells.FORMULA_GUARD, "${1}"))
        table = Table(
            frame, self.name, lines, self.notes, self.dialect.separator, format=self.dialect.format
        )
        return table.under(self.dialect.header)


def whole_table(
    opened: Callable[[], AbstractContextManager[IO[Any]]],
    name: str,
    dialect: Dialect,
    floats: Collection[str],
) -> Table:
    try:
        with opened() as stream:
            parts = list(DelimitedReader(name, dialect, floats).parts(stream, PART_SIZE))
    except _NotFloatsError:
        return whole_table(opened, name, dialect, ())
    frame = pl.concat([part.frame for part in parts], rechunk=False)
    lines = pl.concat([pl.Series(part.lines) for part in parts])
    return replace(parts[-1], data=frame, lines=lines)


def _filled_rows(frame: pl.DataFrame) -> pl.Series:
    """Which rows hold more than spaces. The start of the last cell settles most."""
    last = frame.to_series(-1)
    filled = last.is_not_null()
    if last.dtype == pl.String:
        filled &= (last >= "!") & (last <= "\x7f")
    if (doubtful := (~filled).arg_true()).is_empty():
        return filled
    has_text = pl.any_horizontal(pl.all().cast(pl.String).str.contains(r"\S")).fill_null(False)
    return filled.scatter(doubtful, frame[doubtful].select(has_text).to_series())
