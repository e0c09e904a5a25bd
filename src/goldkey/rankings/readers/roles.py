"""Which columns of a ranked table hold its items and its scores."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

import numpy as np
import polars as pl

from goldkey.arrays import Array, reversed_order
from goldkey.errors import InputError, quoted
from goldkey.rankings.judged import Ranking
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers.marks import is_marks, is_plain
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

Taken = Sequence[str | None]


def free_columns(table: Table, taken: Taken) -> list[str]:
    return [column for column in table.frame.columns if column not in taken]


def text_columns(table: Table, taken: Taken) -> list[str]:
    return [column for column in free_columns(table, taken) if is_text(table, column)]


def is_text(table: Table, column: str) -> bool:
    return not table.is_numeric(column) and not is_marks(table, column)


def named_item_columns(table: Table, given: Sequence[str], taken: Taken) -> list[str]:
    """The columns that the user or the header names as the item, or as its words."""
    if given:
        return [table.column(column, "item") for column in given]
    free = free_columns(table, taken)
    tiers = ([column_key(c) for c in free if column_key(c) in tier] for tier in names.ITEMS)
    if found := table.find(None, "item", *tiers):
        return [found]
    words = table.word_columns()
    return [column for column in words if column in free]


def unnamed_item_columns(table: Table, taken: Taken, *, needed: bool, wanted: bool) -> list[str]:
    """Items are `needed` to meet a gold list, and `wanted` to meet other lists or in groups."""
    free, texts = free_columns(table, taken), text_columns(table, taken)
    if texts and (not table.has_header or list(map(column_key, texts)) == ["word"]):
        return texts
    weak = [column for column in free if column_key(column) in names.WEAK_ITEMS]
    if not needed and not wanted:
        # A column that merely sorts the rows into kinds must not merge them.
        plain = (c for c in [*weak, *texts] if is_plain(table.frame[c]))
        return next(([c] for c in plain if _identifies_rows(table.text(c))), [])
    candidates = [c for c in weak if c in texts] or texts or weak or (free if needed else [])
    return [found] if (found := table.only(candidates, "item")) else []


def named_score_columns(table: Table, taken: Taken) -> list[str]:
    """The measures in the output of `collocations`, or else the columns named for scores."""
    free = free_columns(table, taken)
    if is_collocation_table(table):
        # The measures follow the counts, and a user's own may have any name. After them may come
        # other columns that were passed through.
        after_counts = dropwhile(
            names.is_count, dropwhile(lambda c: not names.is_count(c), table.frame.columns)
        )
        own = list(takewhile(lambda column: _is_measured(table, column), after_counts))
        known = {*names.MEASURE_NAMES, *names.SCORES}
        measures = [column for column in free if column in own or column_key(column) in known]
        return measures or table.columns_named(["count"])
    return [column for column in free if column_key(column) in (*names.SCORES, "rank")]


def _is_measured(table: Table, column: str) -> bool:
    if column_key(column) in names.MEASURE_NAMES:
        return True
    is_other = column_key(column) == "rank" or column in _bookkeeping_columns(table)
    return table.is_numeric(column) and not is_other and not is_marks(table, column)


def is_collocation_table(table: Table) -> bool:
    return len(table.columns_named(["ngram", "count"])) == 2 and bool(
        table.columns_named({"n", "length", *names.MEASURE_NAMES})
    )


def score_columns(
    table: Table, taken: Taken, group: str | None, *, lower_is_better: bool, every: bool
) -> list[str]:
    """With `every`, several numeric columns are all rankings, and not a choice to be made."""
    named = named_score_columns(table, taken)
    if is_collocation_table(table):
        return named
    ranks = [column for column in named if column_key(column) == "rank"]
    scores = [column for column in named if column not in ranks]
    if named and not every:
        are_two = len(scores) == len(ranks) == 1
        if are_two and _agree(table, ranks[0], scores[0], group, lower_is_better):
            return scores
        table.only(named, "score")
        return named
    free = free_columns(table, [*taken, *_bookkeeping_columns(table)])
    numeric = [column for column in free if table.is_numeric(column)]
    # Beside real scores, a column of 0 and 1 is a prediction or another annotation.
    numeric = [column for column in numeric if not is_marks(table, column)] or numeric
    if every:  # A constant, such as a corpus's size, ranks nothing.
        varied = [c for c in numeric if (table.frame[c] != table.frame[c][0]).any()] or numeric
        found = {*scores, *varied}.difference(ranks) or ranks
        return [column for column in table.frame.columns if column in found]
    if any(column_key(column) not in names.MEASURE_NAMES for column in numeric):
        table.only(numeric, "score")
    return numeric


def ranking_of(table: Table, column: str, lower_is_better: bool) -> Ranking:
    values: Array = table.numbers(column).to_numpy()
    if lower_is_better or column_key(column) == "rank":
        return Ranking(column, reversed_order(values), is_reversed=True)
    return Ranking(column, values)


def counts_places(table: Table, column: str, group: str) -> bool:
    """Whether a column with no name runs 1, 2, 3… in each group, as in MS MARCO's runs."""
    if table.has_header or table.lines is None or table.format == "trec":
        return False
    sizes = table.frame[group].rle().struct.field("len")
    places = pl.int_ranges(1, sizes + 1, eager=True).explode()
    return len(sizes) < len(places) and bool((table.numbers(column) == places).all())


def require_no_lost_scores(table: Table, taken: Taken) -> None:
    """Before the rows' order is taken for the ranking: is a column of scores merely garbled?"""
    for column in text_columns(table, [*taken, *_bookkeeping_columns(table)]):
        if table.frame[column].dtype != pl.String:
            continue
        cells = table.text(column).head(200)
        cells = cells.filter(~cells.str.contains(r"(?i)^\s*(|na|n/a|nan|null|none|-)\s*$"))
        if 2 * cells.str.contains(r"^\W*\d").sum() > len(cells):
            raise InputError(
                f"{table.name}: column {quoted(column)} seems to hold scores, such as "
                f"{quoted(cells[0])}; write a plain number in each row, "
                "or remove the column to rank by row order"
            )


def _agree(table: Table, rank: str, score: str, group: str | None, lower_is_better: bool) -> bool:
    scores, ranks = (ranking_of(table, c, lower_is_better).scores for c in (score, rank))
    groups = np.zeros(len(ranks), np.uint8) if group is None else table.text(group).hash()
    frame = pl.DataFrame({"group": groups, "rank": ranks, "score": scores})
    frame = frame.sort("group", "rank", "score")
    falls = (frame["score"] < frame["score"].shift()) & (frame["group"] == frame["group"].shift())
    return not falls.any()


def _identifies_rows(cells: pl.Series) -> bool:
    return not (cells == "").any() and cells.str.to_lowercase().n_unique() == len(cells)


def row_number_columns(table: Table) -> set[str]:
    found = {*table.columns_named(names.ROW_NUMBERS), *filter(None, [table.index_column])}
    first, *others = table.frame.columns
    if not others or column_key(first) in names.MEASURE_NAMES or not table.is_numeric(first):
        return found
    numbers = table.frame[first].head(1000).cast(pl.Float64, strict=False)
    counts_up = numbers[0] in (0, 1) and (numbers.diff()[1:] == 1).all(ignore_nulls=False)
    # Beside nothing that could be an item, 1, 2, 3… must be the scores.
    return {*found, first} if counts_up and any(is_text(table, c) for c in others) else found


def _bookkeeping_columns(table: Table) -> set[str]:
    """Ids, unused marks, and row numbers."""
    unused = {*names.TRUTH, *names.WEAK_TRUTH, *names.WEAK_ITEMS, *names.GROUPS}
    return {*table.columns_named(unused), *row_number_columns(table)}
