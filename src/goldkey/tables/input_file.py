"""The one way in: a file or pipe that the user named, as text, as rows or as a table."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from goldkey.arguments import ENCODING, OTHERS, Encoding, FilePath, HasHeader
from goldkey.tables import load
from goldkey.tables.delimited import RowReader
from goldkey.tables.dialect import FirstLines, may_be_table
from goldkey.tables.files import ROW_CHARACTERS, WORKBOOK_SUFFIXES, numbered_lines, setting_for
from goldkey.tables.header import HeaderFinder, Row
from goldkey.tables.raw_file import HEAD_SIZE, RawFile
from goldkey.tables.table import HEAD_ROWS, Table

PART_SIZE = 2**23

_OPENING_SIZE = 2**16
_BY_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_BINARY = {".parquet": "parquet", **dict.fromkeys(WORKBOOK_SUFFIXES, "workbook")}
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "workbook"}
_OPENS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_MARKDOWN_RULE = re.compile(r"^ *+\|? *+:?-{3,}:? *\|[ :|-]*$", re.MULTILINE)
_WHOLE, _HEAD = -1, 0
"""In place of the size of a part."""


class InputFile(RawFile):
    """Everything here may be asked in any order, of a pipe too.

    Only `stream` and `parts` use a pipe up, so they come last.
    """

    @cached_property
    def opening(self) -> str:
        """The first lines, from which the format is told; empty for Parquet and workbooks."""
        return "" if self._binary_format else self._start(_OPENING_SIZE, _OPENING_SIZE)[0]

    @cached_property
    def table_format(self) -> str | None:
        """csv, tsv, json, jsonl, parquet or workbook; None for prose and plain lists."""
        if named := self._binary_format or _BY_SUFFIX.get(self.suffix):
            return named
        if self.suffix == ".json" or _OPENS_JSON.match(self.opening):
            return "jsonl" if self._has_object_lines() else "json"
        return self._sample.table_format if may_be_table(self.opening) else None

    @property
    def is_table(self) -> bool:
        return self.table_format is not None

    @cached_property
    def json(self) -> Any:
        return load.parse_json(self.text, self.path)

    @property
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
        in_doubt: bool = True,
    ) -> Table:
        """The whole table, without any row of totals.

        Args:
            known: Column names, as `column_key` spells them. They count only where structure
                cannot tell a header from data, as in a table of nothing but words.
            header: Whether there is a header, if the caller knows. The user's word comes first.
            floats: Columns of CSV or TSV to parse at once, which saves time and memory. If any
                of their cells is more than a plain number, they are text after all.
            ragged: For lists of words. With no header, rows may differ in length; under one that
                most rows overflow, the last column takes the rest. Markdown is read too.
            in_doubt: Whether a first row that could be either is the header.
        """
        has_header = header if self.header is None else self.header
        finder = HeaderFinder(self.path, known, has_header, ragged, in_doubt)
        if self.table_format not in ("csv", "tsv", None):
            (table,) = self._parts(None, finder, _WHOLE)
        elif ragged and self._is_markdown():
            finder = replace(finder, has_header=self.header is not False)
            table = _table_of(self._markdown_rows(), finder, "markdown")
        elif ragged or self._sample.is_whole:
            table = self._sample.reader(finder).whole(self.text, ragged)
        else:
            with self._lines(keep=True) as stream:
                table = Table.of_parts(
                    [*self._sample.reader(finder).parts(stream, PART_SIZE, floats)]
                )
        return table.without_empty_columns().without_totals()

    def head(self, known: Collection[str] = (), *, of_texts: bool = False) -> Table:
        """The table's first rows, from which to choose its columns.

        In a table `of_texts`, one word above a lone column is that column's name.
        """
        finder = HeaderFinder(self.path, known, self.header, of_texts=of_texts)
        parts = self._parts(None, finder, _HEAD)
        first = next(parts)
        first = first if len(first) else next(filter(len, parts), first)
        if self.table_format in ("json", "jsonl"):  # Its last records may have the known keys.
            return first
        return first.take(slice(HEAD_ROWS)).without_empty_columns()

    def parts(
        self,
        columns: Sequence[str] | None = None,
        known: Collection[str] = (),
        size: int = PART_SIZE,
        *,
        of_texts: bool = False,
    ) -> Iterator[Table]:
        """The same rows as `table`, about `size` characters of the file at a time."""
        finder = HeaderFinder(self.path, known, self.header, of_texts=of_texts)
        return (part.selected(columns) for part in self._parts(columns, finder, size) if len(part))

    def rows(self) -> list[tuple[int, Row]]:
        """Each filled row's line and stripped cells. A header is a row too."""
        return list(RowReader(self._sample.split.separator, name=self.path).rows(self.text + "\n"))

    def release(self) -> None:
        """Free what was read so far, where many files are kept for later."""
        for name in ("opening", "text", "json", "_sample", "_sheet"):
            vars(self).pop(name, None)

    def _parts(
        self, columns: Sequence[str] | None, finder: HeaderFinder, size: int
    ) -> Iterator[Table]:
        """Columns other than `columns` are left out only where that saves work."""
        is_head, keep = size == _HEAD, size == _WHOLE or (size == _HEAD and self.is_pipe)
        size, sought = (HEAD_SIZE, finder.known) if is_head else (size, None)
        match self.table_format:
            case "parquet":
                from goldkey.tables import parquet

                source = self._content() if self.size is None else Path(self.path)
                yield from parquet.parts(source, self.path, columns, size, is_head)
            case "workbook":
                rows, notes = self._sheet
                table = _table_of(rows, finder, "workbook")
                yield replace(table, notes=notes + table.notes)
            case "json" if isinstance(self.json, list) and set(map(type, self.json)) == {dict}:
                yield from load.record_tables([(self.json, None)], self.path, columns, sought)
            case "json":
                yield replace(load.table_of_data(self.json, self.path), format="json")
            case "jsonl":
                with self._lines(keep) as stream:
                    records = load.json_lines(stream, self.path, size)
                    yield from load.record_tables(records, self.path, columns, sought)
            case _:
                with self._lines(keep) as stream:
                    yield from self._sample.reader(finder).parts(stream, size)

    def _is_markdown(self) -> bool:
        """After an odd number of quotes, the rule under a header is inside a cell of CSV."""
        rule = _MARKDOWN_RULE.search(self.opening)
        return bool(rule and self.opening.count('"', 0, rule.start()) % 2 == 0)

    def _markdown_rows(self) -> list[tuple[int, Row]]:
        return [
            (number, [cell.strip(" *`") for cell in line.strip("|").split("|")])
            for number, line in numbered_lines(self.text)
            if "|" in line and not _MARKDOWN_RULE.match(line)
        ]

    @cached_property
    def _sample(self) -> FirstLines:
        # Prose may be one endless line, but a table's first line has to be seen whole.
        named = _BY_SUFFIX.get(self.suffix)
        text, is_whole = self._start(HEAD_SIZE, ROW_CHARACTERS if named else 8 * HEAD_SIZE)
        return FirstLines(text, is_whole, named == "tsv")

    def _start(self, size: int, longest_line: int) -> tuple[str, bool]:
        """The first lines, and whether they are all."""
        with self._characters(keep=True) as stream:
            text = stream.read(size) + stream.readline(longest_line)
            return self._checked(text), not stream.read(1)

    def _has_object_lines(self) -> bool:
        """Whether a whole JSON object fills the first line, and another follows it."""
        if not self.opening.lstrip().startswith("{"):
            return False
        with self._characters(keep=True) as stream:
            lines = filter(None, map(str.strip, stream))
            return next(lines).endswith("}") and next(lines, "").startswith("{")

    @cached_property
    def _sheet(self) -> tuple[list[tuple[int, Row]], tuple[str, ...]]:
        from goldkey.tables.workbook import first_sheet

        return first_sheet(self._content(), self.path)

    def _content(self, size: int = _WHOLE) -> bytes:
        with self.stream(keep=True) as stream:
            return stream.read(size)

    @cached_property
    def _binary_format(self) -> str | None:
        return _BINARY.get(self.suffix) if self.suffix else _SIGNATURES.get(self._content(4))


def _table_of(rows: list[tuple[int, Row]], finder: HeaderFinder, format: str) -> Table:
    header = finder.find(rows[:HEAD_ROWS])
    below = [(line, row) for line, row in rows if line > header.line]
    return replace(load.table_of_rows(below, finder.name, header), format=format)


@dataclass(frozen=True)
class ReadOptions:
    """How to read the inputs. Every feature's options extend these."""

    encoding: Encoding = ENCODING
    header: HasHeader = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """From a public function's `locals()`."""
        return cls(**{x.name: arguments[x.name] for x in fields(cls) if x.name in arguments})

    def open(self, path: FilePath, *, is_main: bool = False) -> InputFile:
        """`is_main` is for the inputs that `format` speaks of: not a gold or a stop list."""
        by_file = self.header if isinstance(self.header, Mapping) else {OTHERS: self.header}
        header = setting_for(path, by_file, "header", by_file.get(OTHERS) if is_main else None)
        return InputFile(path, self.encoding, header)
