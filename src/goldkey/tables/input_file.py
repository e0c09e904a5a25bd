"""The one way in: a file or pipe that the user named, as text, as rows or as a table."""

import re
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from goldkey.tables.cells import Row, quote_notes, split_rows
from goldkey.tables.dialect import Dialect, Sample, may_be_table
from goldkey.tables.files import numbered_lines
from goldkey.tables.header import SAMPLE_ROWS, find_header
from goldkey.tables.json_tables import Records, are_records, first_records, json_lines
from goldkey.tables.kinds import WORKBOOK_SUFFIXES
from goldkey.tables.limits import ROW_CHARACTERS
from goldkey.tables.load import columns_of_records, table_of_data
from goldkey.tables.raw_file import RawFile
from goldkey.tables.streams import HEAD_SIZE
from goldkey.tables.streams import PART_SIZE as PART_SIZE
from goldkey.tables.table import HEAD_ROWS, Table, table_of_rows

if TYPE_CHECKING:
    from goldkey.tables.workbook import Sheet

_OPENING_CHARACTERS = 2**16
_DELIMITED_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv"}
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "workbook"}
_OPENS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_MARKDOWN_RULE = re.compile(r"^ *+\|? *+:?-{3,}:? *\|[ :|-]*$", re.MULTILINE)
_WHOLE = -1


class InputFile(RawFile):
    """Everything here may be asked in any order, of a pipe too.

    Only `stream`, `text_stream` and `parts` use a pipe up, so they come last.
    """

    @cached_property
    def opening(self) -> str:
        """The first lines, from which the format is told; empty for Parquet and workbooks."""
        if self._binary_format:
            return ""
        with self._characters(keep=True) as stream:
            text = stream.read(_OPENING_CHARACTERS) + stream.readline(_OPENING_CHARACTERS)
        return self._checked(text)

    @cached_property
    def table_format(self) -> str | None:
        """csv, tsv, json, jsonl, parquet or workbook; None for prose and plain lists."""
        if self._binary_format:
            return self._binary_format
        opens_json = _OPENS_JSON.match(self.opening) and self.suffix not in _DELIMITED_SUFFIXES
        if self.suffix in (".jsonl", ".ndjson"):
            return "jsonl"
        if self.suffix == ".json" or opens_json:
            return "jsonl" if self._has_object_lines() else "json"
        if self.suffix in _DELIMITED_SUFFIXES:
            return _DELIMITED_SUFFIXES[self.suffix]
        return self._sample.table_format if may_be_table(self.opening) else None

    @property
    def is_table(self) -> bool:
        return self.table_format is not None

    @cached_property
    def first_cells(self) -> list[str]:
        """The first line's cells at any separator, for readers that know a header by its names."""
        line = self.opening.lstrip().partition("\n")[0]
        return [cell.strip('" ') for cell in re.split("[,;\t]", line)]

    def table(
        self,
        known: Collection[str] = (),
        *,
        header: bool | None = None,
        floats: Collection[str] = (),
        ragged: bool = False,
    ) -> Table:
        """The whole table, without any row of totals.

        Args:
            known: Column names, as `column_key` spells them. They count only where structure
                cannot tell a header from data, as in a table of nothing but words.
            header: Whether there is a header, if the caller knows. The user's word comes first.
            floats: Columns of CSV or TSV to parse at once, which saves time and memory. If any
                of their cells is more than a plain number, all stay text.
            ragged: For lists of words. With no header, rows may differ in length; under one that
                most rows overflow, the last column takes the rest. Markdown is read too.
        """
        if self._is_delimited and (ragged or self._sample.is_whole):
            table = self._plain_table(known, header, ragged)
        elif self._is_delimited:
            from goldkey.tables.delimited import whole_table

            dialect = self._dialect(known, header)
            table = whole_table(lambda: self._lines(keep=True), self.path, dialect, floats)
        else:
            (table,) = self._parts(None, known, header, _WHOLE, keep=True)
        return table.without_empty_columns().without_totals()

    def head(self, known: Collection[str] = (), *, header: bool | None = None) -> Table:
        """The table's first rows, from which to choose its columns."""
        parts = self._parts(None, known, header, HEAD_SIZE, keep=self.is_pipe, is_head=True)
        with closing(parts):
            first = next(parts)
            first = first if len(first) else next(filter(len, parts), first)
        if self.table_format in ("json", "jsonl"):  # Its last records may have the known keys.
            return first
        return first.first_rows(HEAD_ROWS).without_empty_columns()

    def parts(
        self,
        columns: Sequence[str] | None = None,
        known: Collection[str] = (),
        *,
        header: bool | None = None,
        size: int = PART_SIZE,
    ) -> Iterator[Table]:
        """The same rows as `table`, about `size` characters of the file at a time."""
        parts = self._parts(columns, known, header, size, keep=False)
        return (part for part in parts if len(part))

    def rows(self) -> list[tuple[int, Row]]:
        """Each filled row's line and stripped cells. A header is a row too."""
        return list(split_rows(self.text + "\n", self._sample.separator, name=self.path))

    def release(self) -> None:
        """Free what was read so far, where many files are kept for later."""
        for name in ("opening", "first_cells", "text", "json", "_sample", "_sheet"):
            vars(self).pop(name, None)

    def _parts(
        self,
        columns: Sequence[str] | None,
        known: Collection[str],
        header: bool | None,
        size: int,
        keep: bool,
        is_head: bool = False,
    ) -> Generator[Table, None, None]:
        def of_records(parts: Iterable[Records], format: str) -> Iterator[Table]:
            for records, lines in [first_records(parts, known)] if is_head else parts:
                cells = columns_of_records(records, self.path, columns)
                yield Table(cells, self.path, lines, format=format)

        match self.table_format:
            case "parquet":
                from goldkey.tables import parquet

                yield from parquet.parts(self._parquet_source(), self.path, columns, size, is_head)
            case "workbook":
                table = self._table_of(self._sheet.rows, known, header).selected(columns)
                yield replace(table, notes=self._sheet.notes + table.notes, format="workbook")
            case "json" if are_records(self.json):
                yield from of_records([(self.json, None)], "json")
            case "json":
                yield replace(table_of_data(self.json, self.path), format="json").selected(columns)
            case "jsonl":
                with self._lines(keep) as stream:
                    yield from of_records(json_lines(stream, self.path, size), "jsonl")
            case _:
                from goldkey.tables.delimited import DelimitedReader

                reader = DelimitedReader(self.path, self._dialect(known, header))
                with self._lines(keep) as stream:
                    yield from (part.selected(columns) for part in reader.parts(stream, size))

    def _plain_table(self, known: Collection[str], header: bool | None, ragged: bool) -> Table:
        """CSV or TSV without Polars."""
        if ragged and _MARKDOWN_RULE.search(self.opening):
            rows = [
                (number, [cell.strip(" *`") for cell in line.strip("|").split("|")])
                for number, line in numbered_lines(self.text)
                if "|" in line and not _MARKDOWN_RULE.match(line)
            ]
            return replace(self._table_of(rows, known, True), format="markdown")
        dialect = self._dialect(known, header)
        separator, last = dialect.separator, len(dialect.header.cells or ()) - 1
        below = self.text.split("\n", dialect.lines_above)[dialect.lines_above :]
        text = "\n" * dialect.lines_above + "".join(below) + "\n"
        rows = list(split_rows(text, separator, dialect.width, name=self.path))
        if ragged and last > 0 and 2 * sum(any(row[last + 1 :]) for _, row in rows) > len(rows):
            rows = [(line, [*row[:last], separator.join(row[last:])]) for line, row in rows]
        table = table_of_rows(rows, self.path, dialect.header, 0 if ragged else dialect.width)
        notes = quote_notes(text, dialect.width, self.path) if separator == "\t" else ()
        return replace(table, notes=notes + table.notes, separator=separator, format=dialect.format)

    def _table_of(
        self, rows: list[tuple[int, Row]], known: Collection[str], header: bool | None
    ) -> Table:
        found = find_header(rows[:SAMPLE_ROWS], self.path, known, self._has_header(header))
        return table_of_rows([row for row in rows if row[0] > found.line], self.path, found)

    def _dialect(self, known: Collection[str], header: bool | None) -> Dialect:
        return self._sample.dialect(self.path, known, self._has_header(header))

    def _has_header(self, expected: bool | None) -> bool | None:
        return expected if self.header is None else self.header

    @property
    def _is_delimited(self) -> bool:
        return self.table_format in ("csv", "tsv", None)

    @cached_property
    def _sample(self) -> Sample:
        with self._characters(keep=True) as stream:
            text = stream.read(HEAD_SIZE)
            # Prose may be one endless line, but a table's first line has to be seen whole.
            named = _DELIMITED_SUFFIXES.get(self.suffix)
            text += stream.readline(ROW_CHARACTERS if named else 8 * HEAD_SIZE)
            return Sample(self._checked(text), not stream.read(1), named == "tsv")

    def _has_object_lines(self) -> bool:
        """Whether a whole JSON object fills the first line, and another follows it."""
        if not self.opening.lstrip().startswith("{"):
            return False
        with self._characters(keep=True) as stream:
            lines = filter(None, map(str.strip, stream))
            return next(lines).endswith("}") and next(lines, "").startswith("{")

    @cached_property
    def _sheet(self) -> "Sheet":
        from goldkey.tables.workbook import first_sheet

        with self._bytes(keep=True) as stream:
            return first_sheet(stream.read(), self.path)

    def _parquet_source(self) -> Path | bytes:
        if self.size is not None:
            return Path(self.path)
        with self._bytes(keep=True) as stream:
            return stream.read()

    @cached_property
    def _binary_format(self) -> str | None:
        if self.suffix == ".parquet":
            return "parquet"
        if self.suffix in WORKBOOK_SUFFIXES:
            return "workbook"
        if self.suffix:
            return None
        with self._bytes(keep=True) as stream:
            return _SIGNATURES.get(stream.read(4))
