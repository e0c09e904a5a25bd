"""CoNLL-U, the format of Universal Dependencies: a line of ten fields for each word."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.corpus.chunks import Chunks
from goldkey.corpus.fields import NO_NUMBER, CategoryColumn, Fields
from goldkey.corpus.file_span import FileSpan, cut_after
from goldkey.corpus.part import AnnotatedPart, Columns, document_end
from goldkey.corpus.read_ahead import worked_ahead
from goldkey.errors import InputError, option, quoted
from goldkey.tables.input_file import InputFile

BLOCK_BYTES = 2**22

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _HEAD, _DEPREL, _WIDTH = 0, 1, 2, 3, 4, 6, 7, 10
_FIRST_AND_LAST_FIELD = {
    "form": (_FORM, _FORM),
    "lemma": (_LEMMA, _LEMMA),
    "tag": (_UPOS, _XPOS),
    "relation": (_DEPREL, _DEPREL),
}
_TOKEN_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3}")
_COMMENTS_AND_FIRST_LINE = re.compile(r"((?:\s*+#.*+\n)*+)\s*+(.*)")
_OWN_COMMENT = re.compile(r"# (?:sent_id|global\.columns) =")
_SENTENCE_END = re.compile(rb"\n[ \t\r]*\n")


@dataclass(frozen=True)
class ConlluFile(AnnotatedPart):
    span: FileSpan
    filled: frozenset[str]

    unit = "sentences"

    @property
    def annotations(self) -> frozenset[str]:
        return self.filled

    def size(self) -> int | None:
        return self.span.size()

    def split(self, length: int) -> Iterator[Self]:
        spans = self.span.split(length, cut_after(_SENTENCE_END))
        return (replace(self, span=span) for span in spans)

    def frames(self, columns: Columns) -> Iterator[pl.DataFrame]:
        makers = {name: CategoryColumn(columns[name]) for name in columns if name != "head"}
        blocks = self.span.sentence_blocks(BLOCK_BYTES, _SENTENCE_END, validate=False)
        path, lines_read = self.span.file.path, 0
        try:
            for words in worked_ahead(partial(_parse, columns=columns), blocks):
                cells = {name: make(words.cells[name]) for name, make in makers.items()}
                yield pl.DataFrame(cells if words.heads is None else {**cells, "head": words.heads})
                lines_read += words.line_count
        except _LineError as error:
            line = self.span.lines_before() + lines_read + error.number + 1
            raise InputError(
                f"{path}, line {line}: {error}; "
                f"fix it, or if this is no CoNLL-U give {option('format')}"
            ) from error
        except UnicodeError as error:
            raise InputError(f"{path} is not utf-8 text; give its {option('encoding')}") from error
        if self.span.stop is None:
            yield document_end(columns)


def is_conllu(file: InputFile) -> bool:
    """A file that only claims to be is taken too, so that its fault is named."""
    opening = _COMMENTS_AND_FIRST_LINE.match(file.opening)
    comments, first_line = opening.groups() if opening else ("", "")
    claims = file.suffix == ".conllu" or _OWN_COMMENT.search(comments)
    return bool(claims or (first_line[:1] in "01" and _TOKEN_LINE.fullmatch(first_line)))


def read_conllu(file: InputFile, text_column: str | None) -> ConlluFile:
    rows = [line.split("\t") for line in file.opening.split("\n") if _TOKEN_LINE.fullmatch(line)]
    places = {"lemma": [_LEMMA], "tag": [_UPOS, _XPOS], "relation": [_DEPREL]}
    filled = (
        name
        for name, some in places.items()
        if not rows or any(row[place] != "_" for row in rows for place in some)
    )
    return ConlluFile(FileSpan(file), frozenset(filled))


class _Words(NamedTuple):
    """A block's words, with an empty one for each blank line."""

    cells: dict[str, Chunks]
    heads: Array | None
    line_count: int


class _LineError(Exception):
    def __init__(self, fields: Fields, number: int, fault: str) -> None:
        super().__init__(f"{quoted(fields.line(number))} {fault}")
        self.number = number


def _parse(block: bytes, columns: Collection[str]) -> _Words:
    fields = Fields(block)
    numbers, ids = _words_and_blanks(fields)
    lines, blanks = fields.lines.take(numbers), np.flatnonzero(ids == 0)

    def refuse(is_wrong: Bools, fault: str) -> None:
        if is_wrong.any():
            raise _LineError(fields, numbers[is_wrong.argmax()], fault)

    def places(first: int, last: int) -> tuple[Array, Array]:
        starts, stops = fields.starts(lines, first), fields.stops(lines, last)
        starts[blanks] = stops[blanks] = 0
        return starts, stops

    def is_unspecified(starts: Array, stops: Array) -> Bools:
        unspecified: Bools = (fields.bytes.take(starts) == ord("_")) & (stops - starts == 1)
        return unspecified

    steps = np.diff(ids, prepend=np.int32(0))
    refuse((steps != 1) & (ids > 0), "is out of order; a sentence counts from 1 after a blank line")
    offsets = None
    if "head" in columns:
        heads = fields.numbers(*(where := places(_HEAD, _HEAD)))
        refuse((heads < 0) & (ids > 0) & ~is_unspecified(*where), "has no number for its head")
        offsets = np.where(heads > 0, heads - ids, 0)
        found = ids.take(np.arange(len(ids)) + offsets, mode="clip")
        refuse((heads > 0) & (found != heads), "has a head outside its sentence")
    cells = {}
    for name in filter(columns.__contains__, _FIRST_AND_LAST_FIELD):
        starts, stops = places(*_FIRST_AND_LAST_FIELD[name])
        if name == "lemma":  # Where there is none, the form stands in.
            rows = np.flatnonzero(is_unspecified(starts, stops))
            starts[rows] = fields.starts(lines[rows], _FORM)
            stops[rows] = fields.stops(lines[rows], _FORM)
        cells[name] = fields.chunks(starts, stops)
    return _Words(cells, offsets, len(fields.lines) - 1)


def _words_and_blanks(fields: Fields) -> tuple[Array, Array]:
    """Their line numbers and ids, 0 for a blank. No comments, multi-word tokens or empty nodes."""
    starts, stops = fields.starts(fields.lines, _ID), fields.stops(fields.lines, _ID)
    ids, first_bytes = fields.numbers(starts, stops), fields.bytes.take(starts)
    is_token = (first_bytes - np.uint8(ord("0")) < 10) & (fields.widths == _WIDTH)
    is_blank = first_bytes == ord("\n")
    for number in np.flatnonzero(~(is_token | is_blank | (first_bytes == ord("#")))).tolist():
        line = fields.line(number).strip("\ufeff \t")
        if line and not line.startswith("#"):
            raise _LineError(fields, number, "does not have ten fields parted by tabs, an id first")
        is_blank[number] = not line
    ids[is_blank] = 0
    numbers = np.flatnonzero(ids != NO_NUMBER)
    return numbers, ids.take(numbers)
