"""What the files of annotated text share: they are parsed in blocks of whole sentences."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import polars as pl

from goldkey.corpus.file_span import FileSpan, cut_after
from goldkey.corpus.part import AnnotatedPart, Columns
from goldkey.corpus.spacing import unmarked
from goldkey.corpus.vocabulary import Vocabulary

BLOCK_BYTES = 2**22


@dataclass(frozen=True)
class AnnotatedFile(AnnotatedPart):
    span: FileSpan
    sentence_end: re.Pattern[bytes]

    unit: ClassVar[str | None] = "sentences"
    checks_utf8: ClassVar[bool] = False

    @abstractmethod
    def parse(self, blocks: Iterable[bytes], columns: Columns) -> Iterator[pl.DataFrame]:
        """The `frames` of these blocks."""

    def frames(self, columns: Columns) -> Iterator[pl.DataFrame]:
        blocks = self.span.sentence_blocks(BLOCK_BYTES, self.sentence_end, not self.checks_utf8)
        yield from self.parse(blocks, columns)
        if self.span.stop is None:
            end = {name: ["\0" if name in ("form", "lemma") else None] for name in columns}
            yield pl.DataFrame(end, dict(columns))

    def opening(self) -> Sequence[str]:
        return [unmarked(self._first_tokens(["form"])["form"].str.join(" ")).item()]

    def first_record(self) -> Sequence[str]:
        """A token's form, and its lemma and tags if there are any."""
        names = [name for name in ("lemma", "tag") if name in self.annotations]
        cells = pl.concat(self._first_tokens(["form", *names])[:1].get_columns()).drop_nulls()
        return unmarked(cells).str.replace_all("^[?_]\t|\t_$", "").str.replace("\t", " ").to_list()

    def size(self) -> int | None:
        return self.span.size()

    def split(self, length: int) -> Iterator[Self]:
        spans = self.span.split(length, cut_after(self.sentence_end))
        return (replace(self, span=span) for span in spans)

    def _first_tokens(self, names: Sequence[str]) -> pl.DataFrame:
        strings = Vocabulary([""])
        (rows,) = self.parse([self.span.file.opening.encode()], dict.fromkeys(names, strings.dtype))
        return rows.cast(pl.String).filter(pl.col("form") != "")
