"""Counts made elsewhere: frequency signatures, or the cells of contingency tables."""

from dataclasses import dataclass

import polars as pl

from goldkey.collocations.contingency import Contingency
from goldkey.errors import InputError, listed
from goldkey.tables.inputs import InputSummary
from goldkey.tables.marginals import marginal_names
from goldkey.tables.names import ITEM_COLUMNS
from goldkey.tables.roles import first_named, holds_words
from goldkey.tables.table import Table

MOST_COUNT = 10**15

_COUNT_NAMES = ("f", "o11", "n11", "count", "freq", "frequency")
_CELLS = ("o11", "o12", "o21", "o22")
COUNT_COLUMNS = ("f1", "f2", *_CELLS)
ITEM_NAMES = (*ITEM_COLUMNS[0], *ITEM_COLUMNS[1], "ngrams", "bigrams", "trigrams")


@dataclass(frozen=True)
class Counts:
    frame: pl.DataFrame
    """`ngram`, `count`, the marginals and `N`, then the columns that pass through."""
    size: int
    summary: InputSummary
    notes: tuple[str, ...] = ()


def read_counts(table: Table) -> Counts:
    size = 2 + len(table.columns_named(["f3", "f4"]))
    if table.columns_named(["f1", "f2"]):
        used = [_column(table, *_COUNT_NAMES)]
        used += [_column(table, name) for name in (*marginal_names(size), "n")]
        counts = [whole_numbers(table, column) for column in used]
    else:
        used = [_column(table, cell) for cell in _CELLS]
        a, b, c, d = (whole_numbers(table, column) for column in used)
        counts = [a, a + b, a + c, a + b + c + d]
    columns = dict(zip(["count", *marginal_names(size), "N"], counts, strict=True))
    count, *marginals, total = (column.to_numpy() for column in counts)
    if (impossible := Contingency(size, count, marginals, total).impossible()).any():
        row = int(impossible.argmax())
        values = ", ".join(f"{name} = {column[row]}" for name, column in columns.items())
        raise InputError(
            f"{table.where(row)}: impossible counts ({values}); each marginal must hold the "
            "n-gram's count, and N all of them: count n-grams by position, not words"
        )
    others = [c for c in table.columns if c not in used and c not in columns]
    words = [named] if (named := first_named(table, ITEM_NAMES)) else table.word_columns()
    words = words or [column for column in others if holds_words(table, column)][:2]
    # Rows that name no words go by their number.
    ngrams = table.joined(words) if words else pl.int_range(1, pl.len() + 1).cast(pl.String)
    passed = [table.frame[column] for column in others if column != "ngram"]
    frame = pl.DataFrame(columns).select(ngram=ngrams, **columns).hstack(passed)
    summary = table.summary({"n-gram": words, "counts": used}, None, **{"n-grams": len(frame)})
    return Counts(frame, size, summary, table.notes)


def whole_numbers(table: Table, column: str) -> pl.Series:
    numbers = table.numbers(column, are_counts=True)
    unfit = (numbers < 0) | (numbers > float(MOST_COUNT)) | (numbers != numbers.round())
    table.refuse(unfit, column, f"a count is a whole number from 0 to {MOST_COUNT:.0e}")
    return numbers.cast(pl.Int64)


def _column(table: Table, *names: str) -> str:
    if not (found := first_named(table, names)):
        raise InputError(
            f"{table.name} has no column {names[0]!r} among {listed(table.columns)}; "
            "counts need f, f1, f2 and N, or O11, O12, O21 and O22"
        )
    return found
