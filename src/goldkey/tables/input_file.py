"""The one way in: a file or pipe that the user named, as text, as rows or as a table."""

import re
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from goldkey.errors import InputError
from goldkey.tables.cells import Row, quote_notes, split_rows, unguarded
from goldkey.tables.dialect import Sample, may_be_table
from goldkey.tables.header import usual_width
from goldkey.tables.kinds import WORKBOOK_SUFFIXES
from goldkey.tables.limits import ROW_CHARACTERS
from goldkey.tables.raw_file import RawFile
from goldkey.tables.streams import HEAD_SIZE

if TYPE_CHECKING:
    from goldkey.tables.table import Table
    from goldkey.tables.workbook import Sheet

_OPENING_CHARACTERS = 2**16
_DELIMITED_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv"}
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "workbook"}
_OPENS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_WHOLE = -1
PART_SIZE = 2**23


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
        columns: Sequence[str] | None = None,
        floats: Collection[str] = (),
    ) -> "Table":
        """The whole table.

        Args:
            known: Column names, as `column_key` spells them. They count only where structure
                cannot tell a header from data, as in a table of nothing but words.
            header: Whether there is a header, if the caller knows.
            columns: The columns to keep, as `head` names them.
            floats: Columns of CSV or TSV to parse at once, which saves time and memory. If any
                of their cells is more than a plain number, all stay text.
        """
        from goldkey.tables.delimited import NotFloatsError
        from goldkey.tables.table import stacked

        # In one part, all the values of a JSON key get one type.
        size = _WHOLE if self.table_format == "jsonl" else PART_SIZE
        try:
            parts = list(self._parts(columns, known, header, size, keep=True, floats=floats))
        except NotFloatsError:
            parts = list(self._parts(columns, known, header, size, keep=True))
        return stacked(parts, drop_empty_columns=columns is None)

    def head(self, known: Collection[str] = (), *, header: bool | None = None) -> "Table":
        """The table's first rows, from which to choose its columns."""
        from goldkey.tables import json_tables, parquet
        from goldkey.tables.table import HEAD_ROWS, stacked

        if self.table_format == "parquet":
            return parquet.head(self._parquet_source(), self.path)
        if self.table_format == "json":
            return json_tables.json_head(self.json, self.path, known)
        if self.table_format == "jsonl":
            with self._lines(keep=self.is_pipe) as stream:
                return json_tables.json_lines_head(stream, self.path, known)
        with closing(self._parts(None, known, header, HEAD_SIZE, keep=True)) as parts:
            first = [next(parts)]
            while first[-1].frame.is_empty() and (part := next(parts, None)):
                first.append(part)
        return stacked(first, drop_empty_columns=True).first_rows(HEAD_ROWS)

    def parts(
        self,
        columns: Sequence[str] | None = None,
        known: Collection[str] = (),
        *,
        header: bool | None = None,
        size: int = PART_SIZE,
    ) -> Iterator["Table"]:
        """The same rows as `table`, about `size` characters of the file at a time."""
        parts = self._parts(columns, known, header, size, keep=False)
        return (part for part in parts if not part.frame.is_empty())

    def rows(
        self, separator: str | None = None, notes: list[str] | None = None
    ) -> list[tuple[int, Row]]:
        """Each filled row's line and stripped cells, with no header and no common width.

        Any notes on the reading are added to `notes`.
        """
        if self._binary_format == "workbook":
            if notes is not None:
                notes += self._sheet.notes
            return self._sheet.rows
        if self._binary_format:
            raise InputError(f"{self.path} is Parquet, which is read by its named columns")
        text = self.text.removesuffix("\n") + "\n"
        separator = separator or ("\t" if self._expects_tabs else self._sample.separator)
        width = usual_width([line.split(separator) for line in self.opening.split("\n") if line])
        rows = list(split_rows(text, separator, width, name=self.path))
        if separator == "\t" and notes is not None:
            notes += quote_notes(text, width, self.path)
        if separator != "\t" and "'" in text:
            rows = [(line, unguarded(row)) for line, row in rows]
        return rows[1:] if self._sample.hint else rows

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
        floats: Collection[str] = (),
    ) -> Generator["Table", None, None]:
        from goldkey.tables import json_tables, parquet
        from goldkey.tables.delimited import DelimitedReader

        match self.table_format:
            case "parquet":
                source = self._parquet_source()
                yield from parquet.parts(source, self.path, columns, None if keep else size)
            case "workbook":
                yield self._sheet.table(known, header).selected(columns)
            case "json":
                yield json_tables.json_table(self.json, self.path, columns).selected(columns)
            case "jsonl":
                with self._lines(keep) as stream:
                    yield from json_tables.json_lines_parts(stream, self.path, columns, size)
            case _:
                dialect = self._sample.dialect(self.path, known, header, self._expects_tabs)
                is_tsv = dialect.separator == "\t" or (self._expects_tabs and dialect.width == 1)
                reader = DelimitedReader(self.path, dialect, "tsv" if is_tsv else "csv", floats)
                with self._lines(keep) as stream:
                    yield from (part.selected(columns) for part in reader.parts(stream, size))

    @property
    def _expects_tabs(self) -> bool:
        return _DELIMITED_SUFFIXES.get(self.suffix) == "tsv" and not self._sample.table_format

    @cached_property
    def _sample(self) -> Sample:
        with self._characters(keep=True) as stream:
            text = stream.read(HEAD_SIZE)
            # Prose may be one endless line, but a table's first line has to be seen whole.
            is_named_table = self.suffix in _DELIMITED_SUFFIXES
            text += stream.readline(ROW_CHARACTERS if is_named_table else 8 * HEAD_SIZE)
            return Sample(self._checked(text), not stream.read(1))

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
