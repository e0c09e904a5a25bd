"""Text in which each word carries its part of speech, as in `grand/JJ jury/NN` or `grand_JJ`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from goldkey.corpus.file_span import FileSpan, cut_after
from goldkey.corpus.part import AnnotatedPart, Columns, document_end
from goldkey.corpus.tagsets import are_tags, tag_prefix
from goldkey.tables.input_file import InputFile

BLOCK_BYTES = 2**21

_LINE_END = re.compile(rb"\n")
_CHUNK_BRACKETS = ["[", "]"]  # The Penn Treebank puts them, untagged, around noun phrases.
_SHORT_TAG = re.compile(r"[A-Za-z][a-z]{0,3}\d?")  # As Chinese taggers write: /n, /vn.
_SAMPLE_CHARACTERS = 2000


@dataclass(frozen=True)
class TaggedFile(AnnotatedPart):
    span: FileSpan
    separator: str
    tag_prefix: str

    @property
    def annotations(self) -> frozenset[str]:
        return frozenset(["tag"])

    def size(self) -> int | None:
        return self.span.size()

    def split(self, length: int) -> Iterator[Self]:
        return (replace(self, span=span) for span in self.span.split(length, cut_after(_LINE_END)))

    def frames(self, columns: Columns) -> Iterator[pl.DataFrame]:
        item, separator = pl.col("item"), self.separator
        tag = item.str.split(separator).list.last()
        is_tagged = item.str.len_bytes() > tag.str.len_bytes() + 1
        form = pl.when(is_tagged).then(item.str.strip_suffix(separator + tag)).otherwise(item)
        cells = {
            "form": pl.when(item != "\n").then(form.str.replace_all(r"\/", "/", literal=True)),
            "tag": pl.when(is_tagged).then(self.tag_prefix + tag),
        }
        for block in self.span.sentence_blocks(BLOCK_BYTES, _LINE_END):
            text = pl.LazyFrame({"item": [block.decode() + "\n"]})
            items = text.select(item.str.extract_all(r"\S+|\n").explode())
            words = items.filter(~item.is_in(_CHUNK_BRACKETS))
            yield words.select(**{name: cells[name] for name in columns}).collect()
        if self.span.stop is None:
            yield document_end(columns)


def is_tagged(file: InputFile) -> bool:
    """Whether nearly every word has a tag."""
    first_words = file.opening[:200].split()
    if 4 * sum("/" in word or "_" in word for word in first_words) < len(first_words):
        return False  # Quickly, for folders of many thousand texts.
    items = _first_items(file)
    tags = _tags(items, separator := _separator(items))
    if not tags or len(tags) < 0.8 * len(items):
        return False
    if separator == "/" and all(map(_SHORT_TAG.fullmatch, tags)) and len(set(tags)) > 2:
        return True
    # Other tags that are not known must be in capitals, unlike the end of `New_York`.
    return are_tags(tags, known=True) or (are_tags(tags, known=False) and "".join(tags).isupper())


def read_tagged(file: InputFile, text_column: str | None) -> TaggedFile:
    separator = _separator(items := _first_items(file))
    return TaggedFile(FileSpan(file), separator, tag_prefix(_tags(items, separator)))


def _first_items(file: InputFile) -> list[str]:
    return [item for item in file.opening[:_SAMPLE_CHARACTERS].split() if item.strip("[]=")]


def _separator(items: list[str]) -> str:
    return max("/_", key="".join(items).count)


def _tags(items: list[str], separator: str) -> list[str]:
    return [item.rpartition(separator)[2] for item in items if separator in item[1:-1]]
