"""Plain lists: one item a line, perhaps followed by a score, a mark or both."""

from dataclasses import replace

import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.tables.strings import split
from goldkey.tables.table import MARKS, Table

_FRACTION = r"^[+-]?(?:\d*\.\d+|\d+\.?\d*[eE][+-]?\d+)$"
_SAMPLE = 200


def line_table(text: str, name: str) -> Table:
    """The lines that hold anything, stripped, in the column `item`."""
    lines = split(text, "\n").str.strip_chars()
    filled = lines != ""
    return Table(lines.filter(filled).to_frame("item"), name, filled.arg_true() + 1)


def parse_plain_list(text: str, name: str, needs_marks: bool) -> Table:
    table = line_table(text, name)
    if table.frame.is_empty():
        raise InputError(f"{name} is empty")
    return _with_scores(_with_marks(table, needs_marks))


def _last_words(lines: pl.Series) -> pl.Series:
    return lines.str.extract(r"([^\s,;]*)$")


def _without(table: Table, last: pl.Series, column: str) -> Table:
    items = table.frame["item"].str.strip_suffix(last).str.strip_chars_end(" \t\xa0,;")
    return replace(table, frame=table.frame.with_columns(items, last.alias(column)))


def _with_marks(table: Table, needed: bool) -> Table:
    lines = table.frame["item"]
    for part in (lines.head(_SAMPLE), lines):
        last = _last_words(part)
        marks = last.str.to_lowercase().replace_strict(MARKS, default=None)
        if (unmarked := marks.is_null() | ((last == part) & (not needed))).any():
            if not needed and (
                2 * unmarked.sum() >= len(part) or marks.drop_nulls().n_unique() < 2
            ):
                return table
            row = unmarked.arg_true()[0]
            raise InputError(
                f"{table.where(row)}: {quoted(lines[row])} ends in no mark; "
                "end each line in Y or N" + f", or give {option('gold')}" * needed
            )
    if not needed and marks.n_unique() == 1 and last[0][0].isdigit():
        return table  # Apollo 1
    marked = _without(table, last, "truth")
    if (marked.frame["item"] == "").all():
        return replace(marked, frame=marked.frame.drop("item"))
    return marked


def _with_scores(table: Table) -> Table:
    """Whole numbers are left alone, since items end in those too."""
    if "item" not in table.frame.columns:
        return table
    items = table.frame["item"]
    for part in (items.head(_SAMPLE), items):
        last = part.str.extract(r"(\S*)$")
        if (
            last.cast(pl.Float64, strict=False).has_nulls()
            or not last.str.contains(_FRACTION).any()
        ):
            return table
    scored = _without(table, last, "score")
    if (scored.frame["item"] == "").all():
        if "truth" not in table.frame.columns:
            return table
        scored = replace(scored, frame=scored.frame.drop("item"))
    return replace(scored, notes=(f"{table.name}: read each line's last number as its score",))
