"""CSV and TSV as tables: a small file in plain Python, and a large one by Polars, block by block.

Both give the same cells. The few rows that Polars would read otherwise than `RowReader` are first
rewritten with regular quoting.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from goldkey.errors import InputError
from goldkey.tables.cells import FORMULA_GUARD, Row, RowReader
from goldkey.tables.header import Header
from goldkey.tables.limits import ROW_CHARACTERS, SPARSITY, check_sparsity
from goldkey.tables.load import table_of_rows
from goldkey.tables.raw_file import read_lines
from goldkey.tables.table import Table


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
        if last > 0 and 2 * sum(any(row[last + 1 :]) for _, row in rows) > len(rows):
            rows = [(line, [*row[:last], self.separator.join(row[last:])]) for line, row in rows]
        return self._noted(table_of_rows(rows, self.name, self.header))

    def joined(self, stream: IO[Any], size: int, floats: Collection[str]) -> Table:
        import polars as pl

        parts = list(self.parts(stream, size, floats))
        frame = pl.concat([part.frame for part in parts], how="vertical_relaxed", rechunk=False)
        lines = pl.concat([pl.Series(part.lines, dtype=pl.UInt32) for part in parts])
        return replace(parts[-1], data=frame, lines=lines)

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
