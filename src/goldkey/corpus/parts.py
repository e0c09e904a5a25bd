"""A corpus as blocks of UTF-8, from files of any size, columns of tables, or strings."""

import codecs
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.corpus.token_ids import BLOCK_BYTES, CUT_REACH, first_cut
from goldkey.errors import InputError, quoted
from goldkey.tables.delimited import column_cells, parse_delimited
from goldkey.tables.files import COMPRESSED, checked_opening, reading, suffix
from goldkey.tables.load import is_missing, parse_json_lines, read_table
from goldkey.tables.names import TEXT_COLUMNS, column_key
from goldkey.tables.table import Table

_BATCH_CHARACTERS = 2**22
_READ_WHOLE_BYTES = 2**24


@dataclass(frozen=True)
class TextFile:
    """A text file, or the stretch of its bytes from `start` to `stop`."""

    path: str
    encoding: str
    start: int = 0
    stop: int | None = None

    def size(self) -> int | None:
        """Its bytes of text, if those can be known without reading it."""
        if self.stop is not None:
            return self.stop - self.start
        path = Path(self.path)
        is_plain = self.path != "-" and path.is_file() and path.suffix.lower() not in COMPRESSED
        return path.stat().st_size - self.start if is_plain else None

    def pieces(self) -> Iterator[bytes]:
        left = math.inf if self.stop is None else self.stop - self.start
        with reading(self.path, self.encoding) as stream:
            decoder = codecs.getincrementaldecoder(self.encoding)()
            if is_opened := self.start > 0:
                stream.seek(self.start)
            while raw := stream.read(int(min(BLOCK_BYTES, left))):
                left -= len(raw)
                text = decoder.decode(raw)
                if not is_opened:
                    text, is_opened = (
                        checked_opening(text[:4096], self.path, self.encoding) + text[4096:],
                        True,
                    )
                yield text.encode().replace(b"\0", b" ")
            decoder.decode(b"", final=True)
        if self.stop is None:
            yield b"\n"

    def lookahead(self) -> Iterator[bytes]:
        return blocks([] if self.stop is None else [replace(self, start=self.stop, stop=None)], 64)

    def split(self, length: int) -> list["TextFile"]:
        """Stretches of about `length` bytes, if the file can be entered half-way."""
        size = self.size()
        if size is None or size <= length or codecs.lookup(self.encoding).name != "utf-8":
            return [self]
        cuts = {0}
        with reading(self.path) as stream:
            for offset in range(length, size, length):
                stream.seek(offset)
                if (cut := first_cut(stream.read(CUT_REACH), 0)) is not None:
                    cuts.add(offset + cut)
        return [
            replace(self, start=a, stop=b)
            for a, b in pairwise([*sorted(cuts), None])
            if a is not None
        ]


@dataclass(frozen=True)
class TableFile:
    """The text column of a table. Parquet, JSON Lines, CSV and TSV are read a part at a time."""

    path: str
    encoding: str
    column: str | None

    def size(self) -> None:
        return None

    def pieces(self) -> Iterator[bytes]:
        return Texts(self._texts()).pieces()

    def _texts(self) -> Iterator[str]:
        kind = suffix(self.path)
        if is_small(self.path) or kind not in (".parquet", ".jsonl", ".ndjson", ".csv", ".tsv"):
            yield from self._of(read_table(self.path, self.encoding, self._known()))
        elif kind == ".parquet":
            try:
                scan = pl.scan_parquet(Path(self.path), glob=False)
                column = text_column(Table(scan.head(200).collect(), self.path), self.column)
                for frame in scan.select(pl.col(column)).collect_batches(chunk_size=20_000):
                    yield from Table(frame, self.path).text(column).to_list()
            except pl.exceptions.PolarsError as error:
                raise InputError(
                    f"{self.path} is not a whole Parquet file; write it again"
                ) from error
        else:
            with reading(self.path, self.encoding) as stream:
                lines = io.TextIOWrapper(stream, self.encoding)
                yield from self._delimited(lines) if kind.endswith("sv") else self._records(lines)

    def _records(self, lines: io.TextIOWrapper) -> Iterator[str]:
        line = 1
        while batch := lines.readlines(_BATCH_CHARACTERS):
            text = checked_opening("".join(batch), self.path, self.encoding)
            yield from self._of(parse_json_lines(text, self.path, line)) if text.strip() else ()
            line += len(batch)

    def _delimited(self, lines: io.TextIOWrapper) -> Iterator[str]:
        head = lines.readlines(_BATCH_CHARACTERS)
        quotes = sum(line.count('"') for line in head)
        for _ in range(10_000):  # Read on to the end of a quoted cell.
            if quotes % 2:
                head.append(lines.readline())
                quotes += head[-1].count('"')
        text = checked_opening("".join(head), self.path, self.encoding)
        opening = parse_delimited(text, self.path, self._known())
        if not opening.has_header:
            raise InputError(f"{self.path} has no header; name its columns in a first line")
        everything = (line for part in (io.StringIO(text), lines) for line in part)
        return column_cells(everything, opening, text_column(opening, self.column), text)

    def _known(self) -> list[str]:
        return [*TEXT_COLUMNS, column_key(self.column or "text")]

    def _of(self, table: Table) -> list[str]:
        return table.text(text_column(table, self.column)).to_list()


@dataclass(frozen=True)
class Texts:
    """Documents in memory: strings, or lists of words."""

    texts: Iterable[Any]

    def size(self) -> None:
        return None

    def pieces(self) -> Iterator[bytes]:
        for text in self.texts:
            if not isinstance(text, str):
                text = () if is_missing(text) else text
                if not isinstance(text, list | tuple):
                    raise InputError(f"{quoted(text)} is no text; give strings or lists of words")
                text = " ".join(map(str, text))
            yield text.replace("\0", " ").encode(errors="replace") + b"\n"


Part = TextFile | TableFile | Texts


def is_small(path: str) -> bool:
    """Whether a table is read whole. A compressed one may hold ten times its size."""
    size = Path(path).stat().st_size if Path(path).is_file() else 0
    return size * (10 if Path(path).suffix.lower() in COMPRESSED else 1) <= _READ_WHOLE_BYTES


def text_column(table: Table, given: str | None, taken: Sequence[str] = ()) -> str:
    words = [
        column_key(c) for c in table.frame.columns if c not in taken and not table.is_numeric(c)
    ]
    return table.require(given, "text_column", TEXT_COLUMNS[:1], TEXT_COLUMNS, words)


def blocks(parts: Iterable[Part], length: int = BLOCK_BYTES) -> Iterator[bytes]:
    return regrouped((piece for part in parts for piece in part.pieces()), length)


def regrouped(pieces: Iterable[bytes], length: int = BLOCK_BYTES) -> Iterator[bytes]:
    """The same bytes in blocks of about `length`, parted only where no token can be."""
    held, start = bytearray(), length
    for piece in pieces:
        held += piece
        while len(held) >= start + CUT_REACH:
            if (cut := first_cut(held, start)) is None:
                start += CUT_REACH
            else:
                yield bytes(held[:cut])
                del held[:cut]
                start = length
    yield bytes(held)
