"""The text column of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from goldkey.corpus.file_span import for_workers
from goldkey.corpus.part import TextPart
from goldkey.corpus.readers.text import Texts
from goldkey.errors import InputError, option
from goldkey.tables.input_file import InputFile
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

_TEXT_NAMES = (
    ("text",),
    ("document", "content", "body", "description", "definition", "abstract"),
    ("sentence", "paragraph", "review", "comment", "tweet", "message", "texts", "documents"),
)
KNOWN_NAMES = [name for tier in _TEXT_NAMES for name in tier]
_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")


@dataclass(frozen=True)
class TableFile(TextPart):
    file: InputFile
    has_header: bool

    unit = "documents"

    def utf8(self) -> Iterator[bytes]:
        column = self.roles["text"]
        for table in self.file.parts([column], KNOWN_NAMES, header=self.has_header):
            yield from Texts(table.text(column)).utf8()

    def split(self, length: int) -> Iterator[Self]:
        yield replace(self, file=for_workers(self.file))


def is_table(file: InputFile) -> bool:
    """Prose has tabs and commas too, so a file not named as a table needs a header or ids."""
    if file.table_format not in ("csv", "tsv") or file.suffix in _DELIMITED_SUFFIXES:
        return file.is_table
    try:
        head = file.head(KNOWN_NAMES)
    except InputError:  # Its lines have no common shape.
        return False
    if head.has_header and head.columns_named(KNOWN_NAMES):
        return True
    if head.notes or head.header_is_guess:
        return False
    has_numbers = any(map(head.is_numeric, head.frame.columns))
    return has_numbers and (head.has_header or file.table_format == "tsv")


def read_table_file(file: InputFile, given: str | None) -> TableFile:
    head = file.head(KNOWN_NAMES)
    if not head.has_header and _opens_with_name(head, given):
        head = file.head(KNOWN_NAMES, header=True)
    try:
        column = text_column(head, given)
    except InputError as error:
        if file.table_format in ("csv", "tsv") and file.suffix not in _DELIMITED_SUFFIXES:
            raise InputError(f"{error}, or if it is no table {option('format', 'text')}") from error
        raise
    return TableFile(file, head.has_header, roles={"text": column}, notes=head.notes)


def _opens_with_name(head: Table, given: str | None) -> bool:
    """Structure cannot show the header of a lone column. A name is one word, unless it is given."""
    if head.frame.is_empty():
        return False
    first_row = [column_key(str(cell)) for cell in head.frame.row(0)]
    if given is not None and not given.isdecimal():
        return column_key(given) in first_row
    return head.frame.width == 1 and len(str(head.frame.item(0, 0)).split()) == 1


def text_column(table: Table, given: str | None, taken: Sequence[str] = ()) -> str:
    """The column that the user named, or one named for text, or the only one that holds words."""
    columns = table.frame.columns
    wordy = [column_key(c) for c in columns if c not in taken and not table.is_numeric(c)]
    return table.require(given, "text_column", *_TEXT_NAMES, wordy)
