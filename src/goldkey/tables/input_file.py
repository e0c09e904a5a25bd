"""A file that the user named: its opening, its text, or its table."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from goldkey.tables.files import read_text, suffix
from goldkey.tables.kinds import BINARY_TABLE_SUFFIXES, TABLE_SUFFIXES

if TYPE_CHECKING:
    from goldkey.tables.table import Table

_OPENING_CHARACTERS = 2**16


@dataclass
class InputFile:
    path: str
    """`-` is standard input."""
    encoding: str

    @property
    def suffix(self) -> str:
        return suffix(self.path)

    @cached_property
    def opening(self) -> str:
        """The first lines, from which the format is told; empty for Parquet and workbooks."""
        return "" if self.suffix in BINARY_TABLE_SUFFIXES else self.text[:_OPENING_CHARACTERS]

    @cached_property
    def text(self) -> str:
        return read_text(self.path, self.encoding)

    @property
    def is_table(self) -> bool:
        return self.suffix in TABLE_SUFFIXES

    def table(self, known: Collection[str] = ()) -> "Table":
        """`known` holds the column names that the caller would recognise."""
        from goldkey.tables.load import read_table

        return read_table(self.path, self.encoding, known, self.text if self.opening else None)
