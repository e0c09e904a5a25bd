"""The one way in: a file or pipe that the user named, as text, as rows or as a table."""

import io
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from goldkey.errors import InputError, option, quoted
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import checked_opening, parse_json, suffix
from goldkey.tables.kinds import WORKBOOK_SUFFIXES, is_json, is_json_lines
from goldkey.tables.streams import Pipe, decompressed, is_compressed

if TYPE_CHECKING:
    from goldkey.tables.table import Table

_OPENING_CHARACTERS = 2**16
PART_SIZE = 2**23


@dataclass
class InputFile:
    """Everything here may be asked in any order, of a pipe too.

    Only `stream`, `text_stream` and `parts` use a pipe up, so they come last.
    """

    path: str
    """`-` is standard input."""
    encoding: str = ENCODING

    def __post_init__(self) -> None:
        self.path = os.fspath(self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.is_pipe:
            raise InputError(f"{self.path} is a pipe, which workers cannot read; save it to a file")
        return InputFile, (self.path, self.encoding)

    @property
    def suffix(self) -> str:
        return suffix(self.path)

    @cached_property
    def is_pipe(self) -> bool:
        path = Path(self.path)
        return self.path == "-" or path.is_fifo() or path.is_char_device() or path.is_socket()

    @cached_property
    def size(self) -> int | None:
        """The bytes of a file in which `stream` can seek; None for a pipe or a compressed file."""
        if self.is_pipe:
            return None
        with self._bytes(keep=True), Path(self.path).open("rb") as raw:
            return None if is_compressed(raw.read(4)) else raw.seek(0, os.SEEK_END)

    @cached_property
    def opening(self) -> str:
        """The first lines, from which the format is told; empty for Parquet and workbooks."""
        if self._binary_format:
            return ""
        with self._characters(keep=True) as stream:
            text = stream.read(_OPENING_CHARACTERS) + stream.readline(_OPENING_CHARACTERS)
        return checked_opening(text, self.path, self.encoding)

    @cached_property
    def text(self) -> str:
        """The whole file, with `\\n` for every kind of line end and no byte-order mark."""
        with self._characters(keep=True) as stream:
            return checked_opening(stream.read(), self.path, self.encoding)

    @cached_property
    def json(self) -> Any:
        return parse_json(self.text, self.path)

    @contextmanager
    def stream(self) -> Iterator[BinaryIO]:
        """The bytes from the start, decompressed. A failure to read or decode names the file."""
        with self._bytes(keep=False) as stream:
            yield stream

    @contextmanager
    def text_stream(self) -> Iterator[TextIO]:
        """The same characters as `text`, for a file too large to hold."""
        with self._characters(keep=False) as stream:
            yield stream

    @cached_property
    def table_format(self) -> str | None:
        """csv, tsv, json, jsonl, parquet or workbook; None for prose and plain lists."""
        if self._binary_format:
            return self._binary_format
        if self.suffix in (".jsonl", ".ndjson") or is_json_lines(self.opening):
            return "jsonl"
        if is_json(self.path, self.opening):
            return "json"
        if self.suffix in (".csv", ".tsv", ".tab"):
            return "csv" if self.suffix == ".csv" else "tsv"
        lines = [line.strip() for line in self.opening.split("\n", 60)[:60] if line.strip()]
        if 2 * sum("\t" in line for line in lines) > len(lines):
            return "tsv"
        cut = sum(bool(re.search(r"[,;]\S", line)) for line in lines)
        return "csv" if cut >= max(2, 0.9 * len(lines)) else None

    @property
    def is_table(self) -> bool:
        return self.table_format is not None

    def table(
        self,
        known: Collection[str] = (),
        *,
        header: bool | None = None,
        columns: Sequence[str] | None = None,
    ) -> "Table":
        """The whole table.

        Args:
            known: Column names, as `column_key` spells them. They count only where structure
                cannot tell a header from data, as in a table of nothing but words.
            header: Whether there is a header, if the caller knows.
            columns: The columns to keep, as `head` names them.
        """
        from goldkey.tables.load import read_table

        text = None if self._binary_format else self.text
        table = read_table(self.path, self.encoding, known, text)
        frame = table.frame if columns is None else table.frame[list(columns)]
        return replace(table, frame=frame, format=self.table_format or "csv")

    def head(self, known: Collection[str] = (), *, header: bool | None = None) -> "Table":
        """The table's first rows, from which to choose its columns."""
        table = self.table(known, header=header)
        return replace(table, frame=table.frame.head(200))

    def parts(
        self,
        columns: Sequence[str] | None = None,
        known: Collection[str] = (),
        *,
        header: bool | None = None,
        size: int = PART_SIZE,
    ) -> Iterator["Table"]:
        """The same rows as `table`, about `size` characters of the file at a time."""
        yield self.table(known, header=header, columns=columns)

    def rows(self, separator: str | None = None) -> list[tuple[int, list[str]]]:
        """Each filled row's line and stripped cells, with no header and no common width."""
        import csv

        separator = separator or max("\t;,", key=self.opening.count)
        reader = csv.reader(io.StringIO(self.text), delimiter=separator)
        return [(reader.line_num, [c.strip() for c in row]) for row in reader if any(row)]

    @cached_property
    def _pipe(self) -> Pipe | None:
        return Pipe(self.path) if self.is_pipe else None

    @cached_property
    def _binary_format(self) -> str | None:
        if self.suffix == ".parquet":
            return "parquet"
        return "workbook" if self.suffix in WORKBOOK_SUFFIXES else None

    @contextmanager
    def _bytes(self, keep: bool) -> Iterator[BinaryIO]:
        try:
            "".encode(self.encoding)
        except LookupError as error:
            raise InputError(
                f"unknown {option('encoding')} {quoted(self.encoding)}; try utf-8 or cp1252"
            ) from error
        try:
            with decompressed(self.path, self._pipe, keep) as stream:
                yield stream
        except UnicodeError as error:
            raise InputError(
                f"{self.path} is not {self.encoding} text; name its encoding, such as cp1252, "
                f"as in {option('encoding', 'utf-16')}"
            ) from error

    @contextmanager
    def _characters(self, keep: bool) -> Iterator[TextIO]:
        with self._bytes(keep) as stream:
            is_utf8 = "é".encode(self.encoding, "ignore") == "é".encode()
            yield io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else self.encoding)
