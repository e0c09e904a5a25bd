"""CoNLL-U, the format of Universal Dependencies: a line of ten fields for each word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn, Self

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.corpus.file_span import FileSpan, cut_after
from goldkey.corpus.part import AnnotatedPart, Columns, document_end
from goldkey.corpus.read_ahead import worked_ahead
from goldkey.corpus.vocabulary import Lookup
from goldkey.errors import InputError, option, quoted
from goldkey.tables.input_file import InputFile

BLOCK_BYTES = 2**23

_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "relation", "deps", "misc")
_FIELDS_OF = {"tag": ["upos", "xpos"], "lemma": ["lemma", "form"]}
_NO_WORD_ID = r"\d+[-.]\d+"  # A multi-word token such as 3-4, or an empty node such as 8.1.
_TOKEN_LINE = re.compile(rf"(?:\d+|{_NO_WORD_ID})(?:\t[^\t]*){{5}}\t(?:\d+|_)(?:\t[^\t]*){{3}}")
_FIRST_TOKEN = re.compile(r"(?:\s*+#.*+\n)*+\s*+(.*)")
_SENTENCE_END = re.compile(rb"\n[ \t\r]*\n")
_NO_WORD, _UNREADABLE = -1, -2  # What an id can be, beside a word's number and 0 for a blank line.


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
        numbers = Lookup(_numbers)
        types = {**columns, "id": numbers.dtype, "head": numbers.dtype}
        schema = {name: types.get(name, pl.String()) for name in _FIELDS}
        wanted = {"id", *(field for name in columns for field in _FIELDS_OF.get(name, [name]))}
        blocks = self.span.sentence_blocks(BLOCK_BYTES, _SENTENCE_END, validate=False)
        for block, fields in worked_ahead(partial(_fields, schema=schema, wanted=wanted), blocks):
            try:
                rows = _words(fields.result(), columns, numbers)
            except (pl.exceptions.PolarsError, _MalformedError):
                self._refuse(block)
            yield rows
        if self.span.stop is None:
            yield document_end(columns)

    def _refuse(self, block: bytes) -> NoReturn:
        """Find the fault a line at a time, now that speed does not matter."""
        try:
            line, fault = _first_fault(block.decode().split("\n"))
        except UnicodeError as error:
            raise InputError(
                f"{self.span.file.path} is not utf-8 text; give its {option('encoding')}"
            ) from error
        raise InputError(
            f"{self.span.where(line)}: {quoted(line)} {fault}; "
            f"fix it, or if this is no CoNLL-U give {option('format')}"
        )


class _MalformedError(Exception):
    pass


def is_conllu(file: InputFile) -> bool:
    first = _FIRST_TOKEN.match(file.opening)
    return file.suffix == ".conllu" or bool(
        first and first[1].startswith(("1\t", "1-", "0.")) and _TOKEN_LINE.fullmatch(first[1])
    )


def read_conllu(file: InputFile, text_column: str | None) -> ConlluFile:
    rows = [line.split("\t") for line in file.opening.split("\n") if _TOKEN_LINE.fullmatch(line)]
    places = {"lemma": [2], "tag": [3, 4], "relation": [7]}
    filled = (
        name
        for name, some in places.items()
        if not rows or any(row[place] != "_" for row in rows for place in some)
    )
    return ConlluFile(FileSpan(file), frozenset(filled))


def _fields(block: bytes, schema: Columns, wanted: set[str]) -> pl.DataFrame:
    return pl.read_csv(
        block,
        separator="\t",
        has_header=False,
        quote_char=None,
        comment_prefix="#",
        schema=dict(schema),
        columns=sorted(map(_FIELDS.index, wanted)),
        raise_if_empty=False,
    )


def _numbers(cells: pl.Series) -> Array:
    cell = pl.first().str.strip_chars(" \ufeff")
    number = (
        pl.when(cell.is_in(["", "_"]))
        .then(0)
        .when(cell.str.contains(f"^(?:{_NO_WORD_ID}$|#)"))
        .then(_NO_WORD)
        .otherwise(cell.cast(pl.UInt16, strict=False).cast(pl.Int32).fill_null(_UNREADABLE))
    )
    return cells.to_frame().select(number).to_series().to_numpy()


def _words(fields: pl.DataFrame, columns: Columns, numbers: Lookup) -> pl.DataFrame:
    """The rows of words and of sentence ends, with the wanted columns."""
    ids = numbers(fields["id"])
    is_kept = ids != _NO_WORD
    has_last_field = fields[:, -1].is_not_null().to_numpy()
    if (is_kept & (has_last_field != (ids > 0))).any():
        raise _MalformedError
    ids = ids[is_kept]
    if not ((ids == 0) | (ids == np.append(0, ids[:-1]) + 1)).all():
        raise _MalformedError
    cells = {name: pl.col(name) for name in columns}
    if "tag" in columns:
        cells["tag"] = pl.concat_str("upos", "xpos", separator="\t")
    if "lemma" in columns:
        unknown = pl.col("lemma") == "_"
        form = pl.when(unknown).then("form").cast(columns["lemma"])  # Few are worth casting.
        cells["lemma"] = pl.when(unknown).then(form).otherwise("lemma")
    rows = fields.select(**cells).filter(is_kept)
    if "head" in columns:
        rows = rows.with_columns(head=_head_offsets(ids, numbers(rows["head"])))
    return rows.vstack(rows.clear(1)) if ids[-1:].any() else rows


def _head_offsets(ids: Array, heads: Array) -> Array:
    offsets = np.where(heads > 0, heads - ids, 0)
    places = np.arange(len(ids), dtype=np.int32) + offsets
    if (heads < 0).any() or ((heads > 0) & (ids.take(places, mode="clip") != heads)).any():
        raise _MalformedError
    return offsets


def _first_fault(lines: list[str]) -> tuple[str, str]:
    sentence: list[str] = []
    for line in [*lines, ""]:
        if not line.strip():
            for word in sentence:
                if (head := word.split("\t")[6]) != "_" and int(head[:9]) > len(sentence):
                    return word, "has a head outside its sentence"
            sentence = []
        elif line.lstrip("\ufeff").startswith("#") or re.match(rf"{_NO_WORD_ID}\t", line):
            continue
        elif not _TOKEN_LINE.fullmatch(line) or "\t\t" in line:
            return line, "does not have ten filled fields, parted by tabs"
        elif not line.startswith(f"{len(sentence) + 1}\t"):
            return line, f"should be word {len(sentence) + 1}, or follow a blank line"
        else:
            sentence.append(line)
    return lines[0], "starts sentences that cannot be read"
