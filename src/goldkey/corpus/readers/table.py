"""The text column of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from goldkey.corpus.part import TextPart, for_workers
from goldkey.corpus.readers.text import Texts
from goldkey.errors import InputError, option
from goldkey.tables.input_file import InputFile
from goldkey.tables.roles import TEXT, assign, known_names
from goldkey.tables.table import Table

_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")


@dataclass(frozen=True)
class TableFile(TextPart):
    file: InputFile

    unit = "documents"

    def opening(self) -> Sequence[str]:
        head = self.file.head(self._known, of_texts=True)
        return head.text(self.roles["text"]).to_list()

    @property
    def _known(self) -> set[str]:
        return known_names([TEXT], self.roles.values())

    def utf8(self) -> Iterator[bytes]:
        column = self.roles["text"]
        for table in self.file.parts([column], self._known, of_texts=True):
            yield from Texts(table.text(column)).utf8()

    def split(self, length: int) -> Iterator[Self]:
        yield replace(self, file=for_workers(self.file))


def is_table(file: InputFile) -> bool:
    """Prose has tabs and commas too, so a file not named as a table needs a header or ids."""
    if file.table_format not in ("csv", "tsv") or file.suffix in _DELIMITED_SUFFIXES:
        return file.is_table
    try:
        head = file.head(known_names([TEXT]))
    except InputError:  # Its lines have no common shape.
        return False
    if head.has_header and head.columns_named(known_names([TEXT])):
        return True
    if head.notes or head.header_is_guess:
        return False
    has_numbers = any(map(head.is_numeric, head.columns))
    return has_numbers and (head.has_header or file.table_format == "tsv")


def read_table_file(file: InputFile, given: str | None) -> TableFile:
    head = file.head(known_names([TEXT], [given]), of_texts=True)
    try:
        column = text_column(head, given)
    except InputError as error:
        if file.table_format in ("csv", "tsv") and file.suffix not in _DELIMITED_SUFFIXES:
            raise InputError(f"{error}, or if it is no table {option('format', 'text')}") from error
        raise
    return TableFile(file, roles={"text": column}, notes=head.notes)


def text_column(table: Table, given: str | None) -> str:
    return assign(table, [TEXT], {TEXT.option: given})[TEXT.option]
