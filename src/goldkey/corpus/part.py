"""A part of a corpus: what one reader or one worker takes at a time."""

import codecs
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import ClassVar, Self

import polars as pl

from goldkey.corpus.vocabulary import Vocabulary
from goldkey.errors import InputError, option
from goldkey.tables.input_file import InputFile

CUT_REACH = 2**16
"""How far a place to cut is sought."""


class WantedColumns(dict[str, Vocabulary]):
    """The wanted columns of annotated text. Each is cheapest as ids of its vocabulary."""

    only_pairs: frozenset[str] = frozenset()
    """Relations. If there are any, a word that takes part in none of them may be given as `_`."""


@dataclass(frozen=True, kw_only=True)
class Part:
    """Parts pickle, unless they read a pipe or an iterator.

    Attributes:
        source: The number of the input that it belongs to.
        roles: The column that it reads in each role, for the input's summary.
        notes: What the user should know of how it is read, such as a skipped title.
        annotations: Which of "lemma", "tag", "relation" and "spacing" it holds.
    """

    source: int = 0
    roles: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    annotations: frozenset[str] = frozenset()

    unit: ClassVar[str | None] = None
    """What is counted beside its words: "documents" or "sentences"."""

    def opening(self) -> Sequence[str]:
        """Its first texts, to show what was read and to tell the language. No pipe is used up."""
        return ()

    def first_record(self) -> Sequence[str]:
        return first_line(self.opening())

    def size(self) -> int | None:
        """About how many bytes it holds, if that is known without reading it."""
        return None

    def split(self, length: int) -> Iterator["Part"]:
        """Parts of about `length` bytes, if it can be cut, that another process can read."""
        yield self

    def rest(self) -> Self | None:
        """What follows, if it was cut where an n-gram may go on."""
        return None


def first_line(texts: Iterable[str]) -> list[str]:
    """The first that holds anything, if there is one."""
    return [text.strip().partition("\n")[0] for text in islice(filter(str.strip, texts), 1)]


class TextPart(Part, ABC):
    @abstractmethod
    def utf8(self) -> Iterator[bytes]:
        """The text in pieces of any length. A NUL ends each document."""


class AnnotatedPart(Part, ABC):
    @abstractmethod
    def frames(self, columns: WantedColumns) -> Iterator[pl.DataFrame]:
        """Whole sentences, a row for each token and then a row of nulls or empty strings.

        The columns are `form` (with the marks of `spacing`), `lemma`, `tag` (as `parse_tag` reads
        it) and `relation`. With that comes `head`: how many rows further on the token's head is,
        or 0. A word that is NUL ends a document.
        """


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
                elif validate and (decoder.getstate()[0] or not _is_valid(piece)):
                    decoder.decode(piece)  # It tells a fault from a letter that is cut in two.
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


def _is_valid(utf8: bytes) -> bool:
    """Polars tells many times as fast as Python does."""
    try:
        return bool(pl.Series([utf8]).cast(pl.String).len())
    except pl.exceptions.ComputeError:
        return False


def first_cut(cuts: list[re.Pattern[bytes]], block: bytes | bytearray, start: int) -> int | None:
    """The best place to cut soon after `start`."""
    ends = (cut.search(block, start, start + CUT_REACH) for cut in cuts)
    return next((end.end() for end in ends if end), None)


def for_workers(file: InputFile) -> InputFile:
    """The file by a name that does not depend on the working folder."""
    if file.is_pipe:
        raise InputError(f"a cluster cannot read a pipe; with {option('scheduler')}, give files")
    return InputFile(str(Path(file.path).absolute()), file.encoding, file.header)
