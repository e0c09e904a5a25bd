"""CoNLL-U, the format of Universal Dependencies: a line of ten fields for each word."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.corpus.chunks import Chunks
from goldkey.corpus.fields import NO_NUMBER, CategoryColumn, Fields
from goldkey.corpus.file_span import FileSpan
from goldkey.corpus.part import Columns
from goldkey.corpus.readers.annotated_file import AnnotatedFile
from goldkey.corpus.spacing import CLOSE, NO_SPACE, OPEN, WORDS
from goldkey.errors import InputError, option, quoted
from goldkey.tables.input_file import InputFile
from goldkey.threads import ordered_map

_FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _HEAD, _DEPREL = 0, 1, 2, 3, 4, 6, 7
_FIRST_AND_LAST_FIELD = {
    "form": (_FORM, _FORM),
    "lemma": (_LEMMA, _LEMMA),
    "tag": (_UPOS, _XPOS),
    "relation": (_DEPREL, _DEPREL),
}
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_MULTIWORD_TOKEN = re.compile(r"(\d+)-(\d+)\t([^\t]*)")
_NO_SPACE_AFTER = "SpaceAfter=No"
_TOKEN_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3,}")
_COMMENTS_AND_FIRST_LINE = re.compile(r"((?:\s*+#.*+\n)*+)\s*+(.*)")
_OWN_COMMENT = re.compile(r"# (?:sent_id|global\.columns) =")
_SENTENCE_END = re.compile(rb"\n[ \t\r]*\n")


@dataclass(frozen=True)
class ConlluFile(AnnotatedFile):
    fields: tuple[str, ...]
    """The standard ten; or those that CoNLL-U Plus declares, as in PARSEME's files."""

    checks_utf8 = True  # Only each distinct word is decoded, which is far quicker.

    def parse(self, blocks: Iterable[bytes], columns: Columns) -> Iterator[pl.DataFrame]:
        makers = {name: CategoryColumn(columns[name]) for name in columns if name != "head"}
        path, lines_read = self.span.file.path, 0
        try:
            for words in ordered_map(partial(_parse, names=self.fields, columns=columns), blocks):
                cells = {name: make(words.cells[name]) for name, make in makers.items()}
                if marks := words.marks:
                    forms = zip(cells["form"].gather(list(marks)), marks.values(), strict=True)
                    cells["form"].scatter(list(marks), [a + form + b for form, (a, b) in forms])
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


def is_conllu(file: InputFile) -> bool:
    """A file that only claims to be is taken too, so that its fault is named."""
    opening = _COMMENTS_AND_FIRST_LINE.match(file.opening)
    comments, first_line = opening.groups() if opening else ("", "")
    claims = file.suffix in (".conllu", ".conllup", ".cupt") or _OWN_COMMENT.search(comments)
    return bool(claims or (first_line[:1] in "01" and _TOKEN_LINE.fullmatch(first_line)))


def read_conllu(file: InputFile, text_column: str | None) -> ConlluFile:
    declared = _GLOBAL_COLUMNS.search(file.opening)
    names = tuple(declared[1].upper().split()) if declared else _FIELDS
    if not {"ID", "FORM"} <= set(names):
        raise InputError(f"{file.path} needs ID and FORM among its global.columns")
    lines = _in_standard_order(file.opening.encode(), names).decode().split("\n")
    rows = [line.split("\t") for line in lines if _TOKEN_LINE.fullmatch(line)]
    filled = (
        name
        for name, (first, last) in _FIRST_AND_LAST_FIELD.items()
        if not rows or any(row[first] != "_" or row[last] != "_" for row in rows)
    )
    annotations = frozenset([*filled, "spacing"]) - {"form"}
    return ConlluFile(FileSpan(file), _SENTENCE_END, names, annotations=annotations)


def _in_standard_order(block: bytes, names: tuple[str, ...]) -> bytes:
    """The standard fields first, with `_` for any that the file lacks; then all its others."""
    if names[: len(_FIELDS)] == _FIELDS:
        return block
    order = [names.index(name) if name in names else -1 for name in _standard_first(names)]
    rows = ([*line.split(b"\t"), b"_"] for line in block.split(b"\n"))
    return b"\n".join(
        b"\t".join([row[place] for place in order] if len(row) == len(names) + 1 else row[:-1])
        for row in rows
    )


def _standard_first(names: tuple[str, ...]) -> list[str]:
    return [*_FIELDS, *(name for name in names if name not in _FIELDS)]


class _Words(NamedTuple):
    """A block's words, with an empty one for each blank line."""

    cells: dict[str, Chunks]
    heads: Array | None
    marks: dict[int, tuple[str, str]]
    line_count: int


class _LineError(Exception):
    def __init__(self, fields: Fields, number: int, fault: str) -> None:
        super().__init__(f"{quoted(fields.line(number))} {fault}")
        self.number = number


def _parse(block: bytes, names: tuple[str, ...], columns: Collection[str]) -> _Words:
    fields = Fields(_in_standard_order(block, names))
    numbers, ids, others = _words_and_blanks(fields, len(_standard_first(names)), len(names))
    needs_spacing = "form" in columns and "head" not in columns  # A pair may stand far apart.
    marks = _spacing_marks(fields, numbers, others) if needs_spacing else {}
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
    return _Words(cells, offsets, marks, len(fields.lines) - 1)


def _spacing_marks(fields: Fields, words: Array, others: Array) -> dict[int, tuple[str, str]]:
    """By a word's row, the marks before and after its form. The arguments are line numbers."""
    is_joined = fields.holding(_NO_SPACE_AFTER.encode())
    marks = dict.fromkeys(np.flatnonzero(is_joined[words]).tolist(), ("", NO_SPACE))
    for number, first in zip(others.tolist(), words.searchsorted(others).tolist(), strict=True):
        token = _MULTIWORD_TOKEN.match(fields.line(number))
        if token and first < (last := first + int(token[2]) - int(token[1])) < len(words):
            marks[first] = OPEN + token[3] + WORDS, ""
            marks[last] = "", CLOSE + NO_SPACE * bool(is_joined[number])
    return marks


def _words_and_blanks(fields: Fields, width: int, declared: int) -> tuple[Array, Array, Array]:
    """Their line numbers; their ids, 0 for a blank; the lines of ids such as `3-4` and `8.1`."""
    starts, stops = fields.starts(fields.lines, _ID), fields.stops(fields.lines, _ID)
    ids, first_bytes = fields.numbers(starts, stops), fields.bytes.take(starts)
    is_token = (first_bytes - np.uint8(ord("0")) < 10) & (fields.widths == width)
    is_blank = first_bytes == ord("\n")
    for number in np.flatnonzero(~(is_token | is_blank | (first_bytes == ord("#")))).tolist():
        line = fields.line(number).strip("\ufeff \t")
        if line and not line.startswith("#"):
            raise _LineError(fields, number, f"is no word: {declared} fields parted by tabs")
        is_blank[number] = not line
    ids[is_blank] = 0
    numbers = np.flatnonzero(ids != NO_NUMBER)
    return numbers, ids.take(numbers), np.flatnonzero(is_token & (ids == NO_NUMBER))
