"""Noticing that a table holds a list for each document or query, before they are pooled as one."""

import re
from collections.abc import Sequence

import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers import roles
from goldkey.rankings.readers.marks import is_marks, is_plain
from goldkey.tables.names import column_key
from goldkey.tables.numbers import parse_number_series
from goldkey.tables.table import Table

_MOST_COLUMNS = 30
"""Beyond these, only its name can mark a column as the groups, so that width costs little."""
POOL = "none"
"""As the group, asks for all rows as one list."""


def require_one_list(
    table: Table,
    items: Sequence[str],
    scores: Sequence[str],
    taken: roles.Taken,
    gold_columns: Sequence[str],
) -> None:
    """`items` and `scores` are the columns known so far to have those roles; there may be none."""
    if roles.is_collocation_table(table):  # A pattern or relation may spell two rows alike.
        free = [c for c in roles.free_columns(table, taken) if column_key(c) in names.GROUPS]
    else:
        free = roles.free_columns(table, [*taken, *items, *scores, table.index_column])
    free = [c for n, c in enumerate(free) if n < _MOST_COLUMNS or column_key(c) in names.GROUPS]
    suspects = [column for column in free if _could_be_group(table, column)]
    # Of `query` and `doc`, the query is the group.
    for column in sorted(suspects, key=lambda column: column_key(column) not in names.QUERIES):
        others = [c for c in free if c != column]
        item = items or _likely_item(table, others)
        ranked_by = scores or _likely_score(table, others)
        if _splits_lists(table, column, item, ranked_by, column in gold_columns):
            raise InputError(
                f"{table.name} seems to hold a list for each value of column {quoted(column)}; "
                f"judge each apart with {option('group', column)}, "
                f"or all as one with {option('group', POOL)}"
            )


def _could_be_group(table: Table, column: str) -> bool:
    cells = table.frame[column]
    if not is_plain(cells):
        return False
    if column_key(column) not in names.GROUPS:
        if names.is_count(column) or column_key(column) in names.MEASURE_NAMES:
            return False
        if names.is_prediction(column) or names.may_be_truth(column):
            return False
        if table.is_numeric(column) and re.search("[.,]", "".join(map(str, table.sample(column)))):
            return False
    return 1 < cells.n_unique() < len(cells)


def _splits_lists(
    table: Table, column: str, item: Sequence[str], scores: Sequence[str], is_in_gold: bool
) -> bool:
    groups, key = table.frame[column], column_key(column)
    if key in names.GROUPS:
        # With no other column to be the item, a document that repeats may be just a duplicate.
        return bool(item) or key in names.QUERIES or 2 * groups.n_unique() <= len(groups)
    if not table.has_header and not table.is_numeric(column):
        # The column may instead be an n-gram's first word, beside the other words.
        if not item or [column] != roles.text_columns(table, ())[:1]:
            return False
        is_beside_phrases = table.text(item[0]).str.contains(r"\S \S").any()
        return bool(is_beside_phrases) or _restarts(table, groups, scores)
    repeats, ranks = _share_of_repeats(table, column, item), list(filter(_is_rank, scores))
    if key in names.KINDS:
        return repeats >= 1 / 3 or _restarts(table, groups, ranks)
    if repeats >= 1 / 10 or (repeats and _is_in_blocks(groups)):
        return True
    if not roles.is_text(table, column):  # Sorting by marks or by counts makes blocks too.
        return _restarts(table, groups, ranks)
    return (is_in_gold and bool(item)) or _restarts(table, groups, scores)


def _share_of_repeats(table: Table, column: str, item: Sequence[str]) -> float:
    """The share of rows that repeat an item; 0 unless most do so under another value."""
    if not item or not all(is_plain(table.frame[c]) for c in item):
        return 0
    rows = len(table.frame)
    items = table.frame[list(item)].hash_rows()
    if not (repeats := rows - items.n_unique()):
        return 0
    groups = table.frame[column]
    if table.is_numeric(column) and 2 * groups.n_unique() > rows + 1:
        return 0
    under_one_value = rows - pl.DataFrame({"item": items, "group": groups}).n_unique()
    return repeats / rows if 2 * under_one_value < repeats else 0


def _is_in_blocks(groups: pl.Series) -> bool:
    """Each value's rows stand together, and at least two values have several."""
    sizes = groups.rle().struct.field("len")
    return len(sizes) == groups.n_unique() and (sizes > 1).sum() > 1


def _restarts(table: Table, groups: pl.Series, scores: Sequence[str]) -> bool:
    """Each group's rows stand together, best first, and then the ranking starts again."""
    if not scores or not _is_in_blocks(groups):
        return False
    continues = groups.eq_missing(groups.shift())
    for column in scores:
        cells = table.frame[column]
        numbers = parse_number_series(cells, table.separator) if cells.dtype == pl.String else cells
        values = numbers.cast(pl.Float64, strict=False)
        rises = values.diff() < 0 if _is_rank(column) else values.diff() > 0
        if rises.any() and not (rises & continues).any():
            return True
    return False


def _is_rank(column: str) -> bool:
    return column_key(column) == "rank"


def _likely_item(table: Table, columns: Sequence[str]) -> list[str]:
    named = [column for column in columns if column_key(column) in names.WEAK_ITEMS]
    texts = [c for c in columns if roles.is_text(table, c) and not names.is_prediction(c)]
    plain = [column for column in named or texts if is_plain(table.frame[column])]
    variety = {column: table.frame[column].n_unique() for column in plain}
    return sorted((c for c in plain if named or variety[c] > 1), key=lambda c: -variety[c])[:1]


def _likely_score(table: Table, columns: Sequence[str]) -> list[str]:
    return [c for c in columns if table.is_numeric(c) and not is_marks(table, c)]
