"""A text's lines as a table that remembers their numbers."""

from goldkey.tables.series import split
from goldkey.tables.table import Table


def line_table(text: str, name: str, skip: str | None = None) -> Table:
    """The lines that hold anything and do not match `skip`, stripped, in the column `item`."""
    lines = split(text, "\n").str.strip_chars()
    kept = lines != "" if skip is None else (lines != "") & ~lines.str.contains(skip)
    return Table(lines.filter(kept).to_frame("item"), name, kept.arg_true() + 1)
