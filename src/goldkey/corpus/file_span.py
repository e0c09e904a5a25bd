"""A file, or a span of its bytes, as UTF-8."""

import codecs
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from goldkey.errors import InputError, option
from goldkey.tables.input_file import InputFile

CutFinder = Callable[[bytes], int | None]
"""Finds the first place where a format can be cut, in bytes that start anywhere in a file."""

CUT_REACH = 2**16
MOST_SENTENCE_BYTES = 2**26


@dataclass(frozen=True)
class FileSpan:
    file: InputFile
    start: int = 0
    stop: int | None = None

    def size(self) -> int | None:
        stop = self.file.size if self.stop is None else self.stop
        return None if stop is None else stop - self.start

    def pieces(self, length: int, validate: bool = True) -> Iterator[bytes]:
        """About `length` bytes at a time. A caller that validates UTF-8 itself can save that."""
        left = math.inf if self.stop is None else self.stop - self.start
        with self.file.stream() as stream:
            decoder, is_utf8 = codecs.getincrementaldecoder(self.file.encoding)(), self._is_utf8
            if self.start:
                stream.seek(self.start)
            mark = b"" if self.start else codecs.BOM_UTF8
            while piece := stream.read(int(min(length, left))):
                left -= len(piece)
                if not is_utf8:
                    piece = decoder.decode(piece).encode()
                elif validate:
                    decoder.decode(piece)
                yield piece.removeprefix(mark)
                mark = b""
            decoder.decode(b"", final=True)

    def sentence_blocks(
        self, length: int, sentence_end: re.Pattern[bytes], validate: bool
    ) -> Iterator[bytes]:
        """Whole sentences, with `\\n` for every kind of line end."""
        held: list[bytes | memoryview] = []
        for piece in self.pieces(length, validate):
            end = sentence_end.search(piece, len(piece) - CUT_REACH) or sentence_end.search(piece)
            if end:
                yield _plain_lines(b"".join([*held, memoryview(piece)[: end.end()]]))
                held = [piece[end.end() :]]
            else:
                held.append(piece)
            if len(held) * length > MOST_SENTENCE_BYTES:
                raise InputError(
                    f"{self.file.path}: no sentence ends within {MOST_SENTENCE_BYTES >> 20} MB; "
                    f"mark the sentences, or read it with {option('format', 'text')}"
                )
        if last := b"".join(held):
            yield _plain_lines(last)

    def split(self, length: int, first_cut: CutFinder) -> list["FileSpan"]:
        """Spans of about `length` bytes, if the file can be entered half-way."""
        file, size = for_workers(self.file), self.file.size
        cuts = {0}
        if size is not None and size > length and self._is_utf8:
            with file.stream() as stream:
                for offset in range(length, size, length):
                    stream.seek(offset)
                    if (cut := first_cut(stream.read(CUT_REACH))) is not None:
                        cuts.add(offset + cut)
        starts = sorted(cuts)
        return [*(FileSpan(file, *ends) for ends in pairwise(starts)), FileSpan(file, starts[-1])]

    def rest(self) -> "FileSpan | None":
        return None if self.stop is None else replace(self, start=self.stop, stop=None)

    def lines_before(self) -> int:
        """Slow, and only for errors."""
        before = FileSpan(self.file, 0, self.start).pieces(CUT_REACH) if self.start else ()
        return sum(piece.count(b"\n") for piece in before)

    @property
    def _is_utf8(self) -> bool:
        return codecs.lookup(self.file.encoding).name in ("utf-8", "utf-8-sig")


def for_workers(file: InputFile) -> InputFile:
    """The file by a name that does not depend on the working folder."""
    if file.is_pipe:
        raise InputError(
            f"a cluster's workers cannot read a pipe; with {option('scheduler')}, give files"
        )
    return InputFile(str(Path(file.path).absolute()), file.encoding, file.header)


def cut_after(pattern: re.Pattern[bytes]) -> CutFinder:
    return lambda block: found.end() if (found := pattern.search(block)) else None


def _plain_lines(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
