"""CoNLL-U, the format of Universal Dependencies: a line of ten fields for each word.

The fields are found with NumPy, which is twice as quick as a CSV parser.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, ranges
from goldkey.corpus.part import CUT_REACH, WantedColumns
from goldkey.corpus.readers.annotated_file import AnnotatedFile
from goldkey.corpus.spacing import CLOSE, NO_SPACE, OPEN, WORDS
from goldkey.corpus.tagsets import are_relations
from goldkey.corpus.vocabulary import PADDING
from goldkey.errors import InputError, option, quoted
from goldkey.tables.input_file import InputFile
from goldkey.threads import ordered_map

NO_NUMBER = -1

_TAB, _LINE_END = 9, 10
_DIGIT_VALUES = np.array([int(b) - 48 if 48 <= b <= 57 else NO_NUMBER for b in range(256)], "i4")
_MOST_DIGITS = 6
_NO_LINE = b"\t" * 10  # So that even a blank block has a place for every field.

_FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _HEAD, _DEPREL = 0, 1, 2, 3, 4, 6, 7
# In the order of reading: the relations may say which words matter.
_FIELDS_OF = {"tag": [_UPOS, _XPOS], "relation": [_DEPREL], "lemma": [_LEMMA], "form": [_FORM]}
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_TOKEN_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3,}")
_COMMENTS_AND_FIRST_LINE = re.compile(r"((?:\s*+#.*+\n)*+)\s*+(.*)")
_OWN_COMMENT = re.compile(r"# (?:sent_id|global\.columns) =")
_SENTENCE_END = re.compile(rb"\n[ \t\r]*\n")


class Fields:
    """A block of lines. A line is known by its place among the `separators`: that of its start.

    Attributes:
        text: The block, padded; and `bytes`, the same memory as an array.
        lines: All the lines. A blank one is added at the end.
        widths: The number of fields in each.
    """

    def __init__(self, block: bytes) -> None:
        ending = b"\n" if block.endswith(b"\n") else b"\n\n"
        self.text = bytearray().join([b"\n", block, ending, _NO_LINE, PADDING])
        self.bytes = np.frombuffer(self.text, np.uint8)
        self._separators = np.flatnonzero(self.bytes[: -len(PADDING)] <= _LINE_END)
        kinds = self.bytes.take(self._separators)
        if kinds.min() < _TAB:
            self._separators, kinds = self._separators[kinds >= _TAB], kinds[kinds >= _TAB]
        line_ends = np.flatnonzero(kinds == _LINE_END)
        self.lines, self.widths = line_ends[:-1], np.diff(line_ends)

    def places(self, lines: Array, first: int, last: int | None = None) -> tuple[Array, Array]:
        """For each of these lines, where a field, or a run of fields, starts and stops."""
        before, after = self._separators[first:], self._separators[(last or first) + 1 :]
        return before.take(lines, mode="clip") + 1, after.take(lines, mode="clip")

    def numbers(self, starts: Array, stops: Array) -> Array:
        """The whole numbers written there, or `NO_NUMBER`."""
        values: Array = _DIGIT_VALUES.take(self.bytes.take(starts))
        longer = np.flatnonzero(stops - starts > 1)
        for offset in range(1, _MOST_DIGITS):
            places, before = starts[longer] + offset, values[longer]
            digits = _DIGIT_VALUES.take(self.bytes.take(places))
            values[longer] = np.where((before | digits) < 0, NO_NUMBER, 10 * before + digits)
            longer = longer[places + 1 < stops[longer]]
        values[longer] = NO_NUMBER
        return values

    def are_underscores(self, starts: Array, stops: Array) -> Bools:
        underscores: Bools = (self.bytes.take(starts) == ord("_")) & (stops - starts == 1)
        return underscores

    def lacking_space(self) -> Bools:
        """For each line, whether it has `SpaceAfter=No`, and not `CorrectSpaceAfter=No`."""
        text = b"After=No"  # The rarer its opening, the quicker.
        places = np.flatnonzero((self.bytes[:-1] == text[0]) & (self.bytes[1:] == text[1]))
        for offset in range(2, len(text)):
            places = places[self.bytes.take(places + offset) == text[offset]]
        places = places[self.bytes.take(places - len("tSpace")) != ord("t")]
        holds = np.zeros(len(self.lines), bool)
        holds[self._separators.take(self.lines).searchsorted(places) - 1] = True
        return holds

    def line(self, number: int) -> str:
        """The text of a line, counted from 0."""
        start, stop = self.places(self.lines[number], 0, self.widths[number] - 1)
        return self.text[start:stop].decode(errors="replace")


@dataclass(frozen=True)
class ConlluFile(AnnotatedFile):
    fields: tuple[str, ...]
    """The standard ten; or those that CoNLL-U Plus declares, as in PARSEME's files."""

    checks_utf8 = True  # Only each distinct word is decoded, which is far quicker.

    def parse(self, blocks: Iterable[bytes], columns: WantedColumns) -> Iterator[pl.DataFrame]:
        path, lines_read = self.file.path, 0
        try:
            for rows, lines in ordered_map(partial(_parse, self.fields, columns), blocks):
                yield rows
                lines_read += lines
        except _LineError as error:
            before = replace(self, start=0, stop=self.start).pieces(CUT_REACH) if self.start else ()
            line = sum(piece.count(b"\n") for piece in before) + lines_read + error.number + 1
            raise InputError(
                f"{path}, line {line}: {error}; "
                f"fix it, or if this is no CoNLL-U give {option('format')}"
            ) from error
        except pl.exceptions.ComputeError as error:  # A word could not be decoded.
            raise InputError(f"{path} is not utf-8 text; give its {option('encoding')}") from error


def is_conllu(file: InputFile) -> bool:
    """A file that only claims to be is taken too, so that its fault is named."""
    opening = _COMMENTS_AND_FIRST_LINE.match(file.opening)
    comments, first_line = opening.groups() if opening else ("", "")
    claims = file.suffix in (".conllu", ".conllup", ".cupt") or _OWN_COMMENT.search(comments)
    if "\t" not in first_line and " _ " in first_line:  # An editor has turned its tabs into spaces.
        first_line = "\t".join(first_line.split())
    return bool(claims or (first_line[:1] in "01" and _TOKEN_LINE.fullmatch(first_line)))


def read_conllu(file: InputFile, text_column: str | None) -> ConlluFile:
    declared = _GLOBAL_COLUMNS.search(file.opening)
    names = tuple(declared[1].upper().split()) if declared else _FIELDS
    if not {"ID", "FORM"} <= set(names):
        raise InputError(f"{file.path} needs ID and FORM among its global.columns")
    lines = _in_standard_order(file.opening.encode(), names).decode().split("\n")
    rows = [line.split("\t") for line in lines if _TOKEN_LINE.fullmatch(line)]
    annotations = {
        name
        for name in ("lemma", "tag", "relation")
        if not rows or any(row[field] != "_" for row in rows for field in _FIELDS_OF[name])
    }
    return ConlluFile(file, _SENTENCE_END, names, annotations=frozenset([*annotations, "spacing"]))


def _in_standard_order(block: bytes, names: tuple[str, ...]) -> bytes:
    """The standard fields first, with `_` for any that the file lacks; then all its others."""
    if names[: len(_FIELDS)] == _FIELDS:
        return block
    standard_first = dict.fromkeys([*_FIELDS, *names])
    order = [names.index(name) if name in names else -1 for name in standard_first]
    rows = ([*line.split(b"\t"), b"_"] for line in block.split(b"\n"))
    return b"\n".join(
        b"\t".join([row[place] for place in order] if len(row) == len(names) + 1 else row[:-1])
        for row in rows
    )


class _LineError(Exception):
    def __init__(self, fields: Fields, number: int, fault: str) -> None:
        super().__init__(f"{quoted(fields.line(number))} {fault}")
        self.number = number


def _parse(
    names: tuple[str, ...], columns: WantedColumns, block: bytes
) -> tuple[pl.DataFrame, int]:
    """A row for each word or blank line; and the number of all lines."""
    fields = Fields(_in_standard_order(block, names))
    numbers, ids, others = _words_and_blanks(fields, names)
    lines = fields.lines.take(numbers)

    def refuse(is_wrong: Bools, fault: str) -> None:
        if is_wrong.any():
            raise _LineError(fields, numbers[is_wrong.argmax()], fault)

    steps = np.diff(ids, prepend=np.int32(0))
    refuse((steps != 1) & (ids > 0), "is out of order; a sentence counts from 1 after a blank line")
    cells, rows = {}, np.flatnonzero(ids)
    if "relation" in columns:
        heads = fields.numbers(*(where := fields.places(lines, _HEAD)))
        heads[ids == 0] = 0
        refuse((heads < 0) & ~fields.are_underscores(*where), "has no number for its head")
        offsets = np.where(heads > 0, heads - ids, 0)
        found = ids.take(np.arange(len(ids)) + offsets, mode="clip")
        refuse((heads > 0) & (found != heads), "has a head outside its sentence")
        cells["head"] = pl.Series(offsets)
    for name in filter(columns.__contains__, _FIELDS_OF):
        vocabulary, strings = columns[name], np.zeros(len(ids), np.int32)
        if columns.only_pairs and name in ("lemma", "form"):
            strings[ids > 0] = vocabulary.ids(pl.Series(["_"]))
        starts, stops = fields.places(lines.take(rows), *_FIELDS_OF[name])
        if name == "lemma":  # Where there is none, the form stands in.
            lacking = np.flatnonzero(fields.are_underscores(starts, stops))
            starts[lacking], stops[lacking] = fields.places(lines[rows[lacking]], _FORM)
        if name == "form" and "relation" not in columns:  # A pair may stand far apart.
            _mark_spacing(fields, numbers.take(rows), others, starts, stops)
        strings[rows] = vocabulary.chunk_ids(fields.text, starts, stops)
        if name == "relation" and columns.only_pairs:
            is_wanted = np.array(are_relations(vocabulary.strings(), columns.only_pairs))
            dependents = np.flatnonzero(is_wanted.take(strings))
            rows = np.append(dependents, dependents + offsets[dependents])
        cells[name] = pl.Series(strings)
    return pl.DataFrame(cells), len(fields.lines) - 1


def _mark_spacing(fields: Fields, words: Array, others: Array, starts: Array, stops: Array) -> None:
    """Write the marks around the forms, over fields that are no longer needed.

    `words` and `others` are line numbers. The forms' `starts` and `stops` move to hold the marks.
    """
    text, has_no_space = fields.bytes, fields.lacking_space()
    # A line `3-4` stands before its first word, whose id is the part before the dash.
    others = others[others < words.max(initial=0)]
    firsts = words.searchsorted(others)
    id_starts, id_stops = fields.places(fields.lines[words[firsts]], _ID)
    opening, closing = fields.places(fields.lines[others], _ID)
    dashes = opening + id_stops - id_starts
    lasts = firsts + fields.numbers(dashes + 1, closing) - fields.numbers(id_starts, id_stops)
    is_token = (text[dashes] == ord("-")) & (firsts < lasts) & (lasts < len(words))
    tokens, firsts, lasts = others[is_token], firsts[is_token], lasts[is_token]

    spelling_starts, spelling_stops = fields.places(fields.lines[tokens], _FORM)
    lengths = spelling_stops - spelling_starts
    text[starts[firsts] - 1] = ord(WORDS)
    starts[firsts] -= lengths + 2
    text[ranges(starts[firsts] + 1, lengths)] = text[ranges(spelling_starts, lengths)]
    text[starts[firsts]] = ord(OPEN)
    starts[lasts] -= 1
    text[starts[lasts]] = ord(CLOSE)
    has_no_space[words[lasts]] = has_no_space[tokens]
    joined = np.flatnonzero(has_no_space.take(words))
    text[stops[joined]] = ord(NO_SPACE)
    stops[joined] += 1


def _words_and_blanks(fields: Fields, names: tuple[str, ...]) -> tuple[Array, Array, Array]:
    """Their line numbers; their ids, 0 for a blank; the lines of ids such as `3-4` and `8.1`."""
    starts, stops = fields.places(fields.lines, _ID)
    ids, first_bytes = fields.numbers(starts, stops), fields.bytes.take(starts)
    is_token = (first_bytes - np.uint8(ord("0")) < 10) & (fields.widths == len({*_FIELDS, *names}))
    is_blank = first_bytes == ord("\n")
    for number in np.flatnonzero(~(is_token | is_blank | (first_bytes == ord("#")))).tolist():
        line = fields.line(number).strip("\ufeff \t")
        if line and not line.startswith("#"):
            raise _LineError(fields, number, f"is no word: {len(names)} fields parted by tabs")
        is_blank[number] = not line
    ids[is_blank] = 0
    numbers = np.flatnonzero(ids != NO_NUMBER)
    return numbers, ids.take(numbers), np.flatnonzero(is_token & (ids == NO_NUMBER))
