"""Text in which each word carries its part of speech, as in `grand/JJ jury/NN` or `grand_JJ`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from goldkey.corpus.part import WantedColumns
from goldkey.corpus.readers.annotated_file import AnnotatedFile
from goldkey.corpus.tagsets import IOB_TAG, are_tags, tag_prefix
from goldkey.tables.input_file import InputFile

_SEPARATORS = "/_|"
_LINE_END = re.compile(rb"\n")
# The Penn Treebank gives each noun phrase a line of its own, between untagged brackets.
_CHUNK_BRACKETS, _CHUNK_LINE = ["[", "]"], re.compile(r"(?m)^\[ .* \] *$")
_BLANK_LINE_OR_FULL_STOP = re.compile(rb"\n\s*\n|(?<=[/_]\.) *\n")
_IOB_ENDING = re.compile(rf"\|(?:{IOB_TAG})(?!\S)")  # As in Thrun|NNP|B-PERSON.
_SHORT_TAG = re.compile(r"[A-Za-z][a-z]{0,3}\d?")  # As Chinese taggers write: /n, /vn.
_GLANCE, _SAMPLE_CHARACTERS = 200, 2000


@dataclass(frozen=True)
class TaggedFile(AnnotatedFile):
    separator: str
    tag_prefix: str

    unit = None

    def parse(self, blocks: Iterable[bytes], columns: WantedColumns) -> Iterator[pl.DataFrame]:
        item, separator = pl.col("item"), self.separator
        tag = item.str.split(separator).list.last()
        is_tagged = item.str.len_bytes() > tag.str.len_bytes() + 1
        form = pl.when(is_tagged).then(item.str.strip_suffix(separator + tag)).otherwise(item)
        cells = {
            "form": pl.when(item != "\n").then(form.str.replace_all(r"\/", "/", literal=True)),
            "tag": pl.when(is_tagged).then(self.tag_prefix + tag),
        }
        for block in blocks:
            lines = (sentence.replace(b"\n", b" ") for sentence in self.sentence_end.split(block))
            text = _IOB_ENDING.sub("", b"\n".join([*lines, b""]).decode())
            items = pl.LazyFrame({"item": [text]}).select(item.str.extract_all(r"\S+|\n").explode())
            words = items.filter(~item.is_in(_CHUNK_BRACKETS))
            yield words.select(**{name: cells[name] for name in columns}).collect()


def is_tagged(file: InputFile) -> bool:
    """Whether nearly every word has a tag."""
    if not any(separator in file.opening[:_GLANCE] for separator in _SEPARATORS):
        return False  # Quickly, for folders of many thousand texts.
    separator, tags, words = _sample(file)
    if not tags or len(tags) < 0.8 * words:
        return False
    if separator == "/" and all(map(_SHORT_TAG.fullmatch, tags)) and len(set(tags)) > 2:
        return True
    # Other tags that are not known must be in capitals, unlike the end of `New_York`.
    return are_tags(tags, known=True) or (are_tags(tags, known=False) and "".join(tags).isupper())


def read_tagged(file: InputFile, text_column: str | None) -> TaggedFile:
    separator, tags, _ = _sample(file)
    end = _BLANK_LINE_OR_FULL_STOP if _CHUNK_LINE.search(file.opening) else _LINE_END
    prefix = tag_prefix(tags)
    return TaggedFile(file, end, separator, prefix, annotations=frozenset(["tag"]))


def _sample(file: InputFile) -> tuple[str, list[str], int]:
    """The commonest separator, the tags that follow it, and the number of words."""
    text = _IOB_ENDING.sub("", file.opening[:_SAMPLE_CHARACTERS])
    items, separator = text.split(), max(_SEPARATORS, key=text.count)
    tags = [item.rpartition(separator)[2] for item in items if separator in item[1:-1]]
    return separator, tags, sum(bool(item.strip("[]=")) for item in items)
