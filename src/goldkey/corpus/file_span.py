"""A part of a corpus that is a file, or a span of its bytes."""

import codecs
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Self

from goldkey.corpus.part import Part
from goldkey.errors import InputError, option
from goldkey.tables.input_file import InputFile

CUT_REACH = 2**16
"""How far a place to cut is sought."""


@dataclass(frozen=True)
class FileSpan(Part, ABC):
    file: InputFile
    _: KW_ONLY
    start: int = 0
    stop: int | None = None

    @abstractmethod
    def cuts(self) -> list[re.Pattern[bytes]]:
        """The places after which its format can be cut, best first."""

    def size(self) -> int | None:
        stop = self.file.size if self.stop is None else self.stop
        return None if stop is None else stop - self.start

    def pieces(self, length: int, validate: bool = True) -> Iterator[bytes]:
        """UTF-8, about `length` bytes at a time. A caller that validates it can save that here."""
        left = math.inf if self.stop is None else self.stop - self.start
        with self.file.stream() as stream:
            decoder, is_utf8 = codecs.getincrementaldecoder(self.file.encoding)(), self._is_utf8()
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

    def split(self, length: int) -> Iterator[Self]:
        file, start = for_workers(self.file), 0
        if self.file.size and self._is_utf8():  # Otherwise it cannot be entered half-way.
            with file.stream() as stream:
                for offset in range(length, self.file.size, length):
                    stream.seek(offset)
                    cut = first_cut(self.cuts(), stream.read(CUT_REACH), 0)
                    if cut is not None and offset + cut > start:
                        yield replace(self, file=file, start=start, stop=offset + cut)
                        start = offset + cut
        yield replace(self, file=file, start=start)

    def _is_utf8(self) -> bool:
        return codecs.lookup(self.file.encoding).name in ("utf-8", "utf-8-sig")


def first_cut(cuts: list[re.Pattern[bytes]], block: bytes | bytearray, start: int) -> int | None:
    """The best place to cut soon after `start`."""
    ends = (cut.search(block, start, start + CUT_REACH) for cut in cuts)
    return next((end.end() for end in ends if end), None)


def for_workers(file: InputFile) -> InputFile:
    """The file by a name that does not depend on the working folder."""
    if file.is_pipe:
        raise InputError(f"a cluster cannot read a pipe; with {option('scheduler')}, give files")
    return InputFile(str(Path(file.path).absolute()), file.encoding, file.header)
