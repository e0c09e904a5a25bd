"""Plain text, from a file or from strings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl

from goldkey.arguments import is_missing
from goldkey.corpus.part import CUT_REACH, FileSpan, TextPart, first_cut
from goldkey.corpus.tokens import HEAD_END
from goldkey.errors import InputError, option, quoted
from goldkey.tables.input_file import InputFile

BLOCK_BYTES = 2**20

_ROWS_AT_A_TIME = 2**12
# Best first: after a line, a sentence, a space or a clause; before a Han ideograph.
# The first three keep what `final_signs` looks at on one side.
_CUTS = [re.compile(b"[\n\0]")] + [
    re.compile(place + b"(?i:(?!" + HEAD_END.encode() + b"))")
    for place in (rb"[a-z]{5}[.?!] ", rb"[^.]\s", rb"[;?!]|,(?=[A-Za-z])", rb"(?=[\xe5-\xe9])")
]
# How some files open that hold words, but are no running text.
_NOT_PROSE = {
    "bracketed trees": r"\s*+\(\s*+(?![a-z])[^\s()]*+\s*+\([^\s()a-z]++\s",  # ( (S (NP
    "printed counts": r"\s*+(?:\w+\()?[\[{]\(*+(?:'[^'\n]*+'\)?[,:] )++\d",  # [('tea', 5), …
}


@dataclass(frozen=True)
class TextFile(FileSpan, TextPart):
    whole_lines: bool = False
    """Never cut a long line between workers."""

    def opening(self) -> Sequence[str]:
        return [self.file.opening]

    def cuts(self) -> list[re.Pattern[bytes]]:
        return _CUTS[:1] if self.whole_lines else _CUTS

    def utf8(self) -> Iterator[bytes]:
        yield from (piece.replace(b"\0", b" ") for piece in self.pieces(BLOCK_BYTES))
        if self.stop is None:
            yield b"\0"

    def rest(self) -> Self | None:
        return None if self.stop is None else replace(self, start=self.stop, stop=None)


def require_prose(file: InputFile) -> None:
    for kind in (kind for kind, start in _NOT_PROSE.items() if re.match(start, file.opening)):
        remedy = f"give word/TAG text, CoNLL-U or a table, or for prose {option('format', 'text')}"
        raise InputError(f"{file.path} holds {kind}; {remedy}")


@dataclass(frozen=True)
class Texts(TextPart):
    """Documents in memory: strings, or lists of words. A missing one is empty."""

    texts: Iterable[Any]

    unit = "documents"

    def size(self) -> int | None:
        texts = self.texts  # Each is read with a NUL after it.
        return int(texts.estimated_size()) + len(texts) if isinstance(texts, pl.Series) else None

    def utf8(self) -> Iterator[bytes]:
        if isinstance(self.texts, pl.Series) and self.texts.dtype == pl.String:
            for start in range(0, len(self.texts), _ROWS_AT_A_TIME):
                texts = self.texts.slice(start, _ROWS_AT_A_TIME).fill_null("")
                joined = texts.str.replace_all("\0", " ", literal=True).str.join("\0")
                yield joined.cast(pl.Binary).item() + b"\0"
        else:
            yield from (_encoded(text) + b"\0" for text in self.texts)

    def split(self, length: int) -> Iterator[Self]:
        batch, size = [], 0
        for text in map(_encoded, self.texts):
            batch.append(text.decode())
            if (size := size + len(text)) >= length:
                yield replace(self, texts=pl.Series(batch, dtype=pl.String))
                batch, size = [], 0
        yield replace(self, texts=pl.Series(batch, dtype=pl.String))


def plain_text(document: Any) -> str:
    """For a look at it. An iterator of words would be used up, so it gives nothing."""
    if isinstance(document, Iterator):
        return ""
    return str(document) if hasattr(document, "vocab") else _encoded(document).decode()


def _encoded(text: Any) -> bytes:
    return document_text(text).replace("\0", " ").encode(errors="replace")


def document_text(text: Any) -> str:
    """A document as a string. It may be a list of words, or missing."""
    if not isinstance(text, str):
        words = () if is_missing(text) else text
        if isinstance(words, bytes | Mapping) or not isinstance(words, Iterable):
            raise InputError(f"{quoted(text)} is no text; give strings or lists of words")
        words = list(words)
        if words and isinstance(words[0], tuple | list):
            raise InputError(
                f"{quoted(words[0])} is no word; give each text as a flat list of words, "
                "or write tagged words to a file as word/TAG"
            )
        text = " ".join(map(str, words))
    return str(text)


def text_blocks(pieces: Iterable[bytes], length: int = BLOCK_BYTES) -> Iterator[bytes]:
    """The same bytes in blocks of about `length`, cut only where no token can be."""
    held, start = bytearray(), length
    for piece in pieces:
        held += piece
        while len(held) >= start + CUT_REACH:
            if (cut := first_cut(_CUTS, held, start)) is None:
                start += CUT_REACH
            else:
                yield bytes(held[:cut])
                del held[:cut]
                start = length
    yield bytes(held)
