"""The text column of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from goldkey.corpus.file_span import for_workers
from goldkey.corpus.part import TextPart
from goldkey.corpus.readers.text import Texts
from goldkey.errors import InputError
from goldkey.tables.input_file import InputFile
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

_TEXT_NAMES = (
    ("text",),
    ("document", "content", "body", "description", "definition", "abstract"),
    ("sentence", "paragraph", "review", "comment", "tweet", "message", "texts", "documents"),
)
_KNOWN = [name for tier in _TEXT_NAMES for name in tier]
_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")


@dataclass(frozen=True)
class TableFile(TextPart):
    file: InputFile
    has_header: bool

    unit = "documents"

    def utf8(self) -> Iterator[bytes]:
        column = self.roles["text"]
        for table in self.file.parts([column], _KNOWN, header=self.has_header):
            yield from Texts(table.text(column)).utf8()

    def split(self, length: int) -> Iterator[Self]:
        yield replace(self, file=for_workers(self.file))


def is_table(file: InputFile) -> bool:
    """Prose has tabs and commas too, so a file not named as a table needs a header or ids."""
    if file.table_format not in ("csv", "tsv") or file.suffix in _DELIMITED_SUFFIXES:
        return file.is_table
    try:
        head = file.head(_KNOWN)
    except InputError:  # Its lines have no common shape.
        return False
    if head.has_header:
        is_full = not any((head.text(column) == "").all() for column in head.frame.columns)
        names_text = bool(head.columns_named(_KNOWN))
        return names_text or (is_full and not head.header_is_guess)
    return file.table_format == "tsv" and any(map(head.is_numeric, head.frame.columns))


def read_table_file(file: InputFile, given: str | None) -> TableFile:
    head = file.head([*_KNOWN, column_key(given or "text")])
    names = head.frame.columns
    if head.header_is_guess and given is None and len(names) == 1 and " " in names[0]:
        head = file.head(header=False)  # A lone column that opens with a phrase has no name.
    return TableFile(file, head.has_header, roles={"text": text_column(head, given)})


def text_column(table: Table, given: str | None, taken: Sequence[str] = ()) -> str:
    """The column that the user named, or one named for text, or the only one that holds words."""
    columns = table.frame.columns
    wordy = [column_key(c) for c in columns if c not in taken and not table.is_numeric(c)]
    return table.require(given, "text_column", *_TEXT_NAMES, wordy)
