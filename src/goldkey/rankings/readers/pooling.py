"""Asking before the lists of several documents or queries are pooled as one."""

import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.readers import columns, marks
from goldkey.rankings.readers.source import POOL
from goldkey.tables.names import column_key
from goldkey.tables.roles import holds_words
from goldkey.tables.table import Table

_MOST_COLUMNS = 30
"""Beyond these, only its name can mark a column as the groups, so that width costs little."""


def _ask_for_groups(table: Table, column: str) -> InputError:
    return InputError(
        f"{table.name} seems to hold a list for each value of column {quoted(column)}; judge each "
        f"apart with {option('group', column)}, or all as one with {option('group', POOL)}"
    )


def require_no_named_groups(table: Table, taken: columns.Taken, has_items: bool) -> None:
    queries = columns.free(table, taken, columns.QUERIES)
    for column in queries + columns.free(table, taken, columns.GROUPS):
        # With no other column to be the item, a document that repeats may be just a duplicate.
        most = len(table) - 1 if has_items or column in queries else len(table) / 2
        if columns.is_plain(table, column) and 1 < table.frame[column].n_unique() <= most:
            raise _ask_for_groups(table, column)


def require_one_list(table: Table, items: list[str], spare: list[str], listed: ItemList) -> None:
    """Ask about a spare column under whose values the items repeat, or the ranking starts again."""
    if len(items) > 1 and not table.has_header:  # What seems a first word may be a document.
        if any(" " in cell for cell in table.sample(items[-1])):
            raise _ask_for_groups(table, items[0])
        spare = [items[0], *spare]
    for column in spare[:_MOST_COLUMNS]:
        is_fractions = table.is_numeric(column) and "." in "".join(table.sample(column))
        is_other = is_fractions or columns.is_count(column) or marks.is_true_or_predicted(column)
        if is_other or not columns.is_plain(table, column):
            continue
        groups, is_kind = table.frame[column], column_key(column) in columns.KINDS
        if not 1 < groups.n_unique() <= len(table) / 2:
            continue
        # Sorting by marks, counts or kinds makes blocks too, in each of which the scores fall.
        is_ranks = any(column_key(ranking.name) == "rank" for ranking in listed.rankings)
        may_restart = is_ranks or not (
            is_kind or table.is_numeric(column) or table.is_marks(column)
        )
        # With no column of items, any other of words may hold them.
        others = [c for c in spare[:_MOST_COLUMNS] if c != column and holds_words(table, c)]
        cells = table.frame[others[0]] if others and not items else listed.items
        if _repeats(cells, groups, is_kind) or (may_restart and _restarts(listed, groups)):
            raise _ask_for_groups(table, column)


def _repeats(items: pl.Series, groups: pl.Series, is_kind: bool) -> bool:
    """In a tenth of the rows; in a third for kinds, since many words have two parts of speech."""
    if items.is_empty() or (distinct := items.n_unique()) == len(items):
        return False
    pairs = pl.DataFrame({"item": items, "group": groups}).n_unique()
    is_explained = 2 * (len(items) - pairs) < len(items) - distinct
    return is_explained and pairs - distinct >= len(items) / (3 if is_kind else 10)


def _restarts(listed: ItemList, groups: pl.Series) -> bool:
    """Each group's rows stand together, best first, and then the ranking starts again."""
    continues = groups.eq_missing(groups.shift()).to_numpy()[1:]
    if (~continues).sum() >= groups.n_unique():
        return False
    rises = (ranking.scores[1:] > ranking.scores[:-1] for ranking in listed.rankings)
    return any(rise.any() and not (rise & continues).any() for rise in rises)
