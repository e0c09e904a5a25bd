"""What the files of annotated text share: they are parsed in blocks of whole sentences."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from goldkey.corpus.part import CUT_REACH, AnnotatedPart, FileSpan, WantedColumns
from goldkey.corpus.spacing import unmarked
from goldkey.corpus.vocabulary import Vocabulary
from goldkey.errors import InputError, option

BLOCK_BYTES, _MOST_SENTENCE_BYTES = 2**22, 2**26


@dataclass(frozen=True)
class AnnotatedFile(FileSpan, AnnotatedPart):
    sentence_end: re.Pattern[bytes]

    unit: ClassVar[str | None] = "sentences"
    checks_utf8: ClassVar[bool] = False

    @abstractmethod
    def parse(self, blocks: Iterable[bytes], columns: WantedColumns) -> Iterator[pl.DataFrame]:
        """The `frames` of these blocks."""

    def cuts(self) -> list[re.Pattern[bytes]]:
        return [self.sentence_end]

    def frames(self, columns: WantedColumns) -> Iterator[pl.DataFrame]:
        yield from self.parse(map(_plain_lines, self._sentence_blocks()), columns)
        if self.stop is None:
            end = {name: "\0" if name in ("form", "lemma") else "" for name in columns}
            yield pl.DataFrame({**end, "head": 0})

    def opening(self) -> Sequence[str]:
        return [unmarked(self._first_tokens(["form"])["form"].str.join(" ")).item()]

    def first_record(self) -> Sequence[str]:
        """A token's form, and its lemma and tags if there are any."""
        names = [name for name in ("lemma", "tag") if name in self.annotations]
        cells = pl.concat(self._first_tokens(["form", *names])[:1].get_columns()).drop_nulls()
        return unmarked(cells).str.replace_all("^[?_]\t|\t_$", "").str.replace("\t", " ").to_list()

    def _first_tokens(self, names: Sequence[str]) -> pl.DataFrame:
        columns = WantedColumns(dict.fromkeys(names, cells := Vocabulary()))
        (rows,) = self.parse([self.file.opening.encode()], columns)
        return pl.DataFrame([cells.spelled(rows[n]) for n in names]).filter(pl.col("form") != "")

    def _sentence_blocks(self) -> Iterator[bytes]:
        held, find_end = list[bytes | memoryview](), self.sentence_end.search
        for piece in self.pieces(BLOCK_BYTES, validate=not self.checks_utf8):
            if end := find_end(piece, len(piece) - CUT_REACH) or find_end(piece):
                yield b"".join([*held, memoryview(piece)[: end.end()]])
                held, piece = [], piece[end.end() :]
            held.append(piece)
            if len(held) * BLOCK_BYTES > _MOST_SENTENCE_BYTES:
                raise InputError(
                    f"{self.file.path}: no sentence ends within {_MOST_SENTENCE_BYTES >> 20} MB; "
                    f"mark the sentences, or read it with {option('format', 'text')}"
                )
        if last := b"".join(held):
            yield last


def _plain_lines(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block
