"""What is asked and never guessed: which way scores run, and whether a table is one list."""

from collections.abc import Collection
from math import lgamma, log
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import several
from goldkey.arrays import Array
from goldkey.errors import InputError, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.judged import Judged
from goldkey.rankings.readers import columns, marks
from goldkey.rankings.readers.source import POOL, ListOptions
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

_ODDS = 100
"""An order that chance gives less often than once in so many tables was meant."""


def given_names(setting: Any) -> list[str]:
    return [] if isinstance(setting, bool | np.bool_) else list(map(str, several(setting)))


def is_lower_better(options: ListOptions, names: Collection[str]) -> bool | None:
    """For the ranking with these names; None if the user has not said. A name beats a flag."""
    settings = {True: options.lower_is_better, False: options.higher_is_better}
    named = [low for low, setting in settings.items() if set(given_names(setting)) & set(names)]
    flagged = [low for low, setting in settings.items() if setting and not given_names(setting)]
    if len(said := named or flagged) > 1:
        raise InputError(f"give {option('lower_is_better')} or {option('higher_is_better')}")
    return said[0] if said else None


def direction_signature(options: ListOptions) -> str:
    """The usual direction, and the rankings that have the other."""
    usual, others = "higher", given_names(options.lower_is_better)
    if options.lower_is_better and not others:
        usual, others = "lower", given_names(options.higher_is_better)
    return "-but-".join([usual, *(Path(name).name for name in others)])


def never_falls(scores: Array, groups: pl.Series | None) -> bool:
    """From one row to the next of the same group."""
    return not ((scores[1:] < scores[:-1]) & _continues(groups)).any()


def _continues(groups: pl.Series | None) -> Any:
    return np.True_ if groups is None else groups.eq_missing(groups.shift()).to_numpy()[1:]


def is_sorted_rising(scores: Array, groups: pl.Series | None, rankings: int) -> bool:
    """n scores rise by chance once in n! times, and each of a table's rankings has that chance."""
    top = None if groups is None else groups[:1000]  # Most lists fall at once.
    if not (never_falls(scores[:1000], top) and never_falls(scores, groups)):
        return False
    continues = np.broadcast_to(_continues(groups), len(scores) - 1)
    rises = np.bincount((~continues).cumsum(), continues & (scores[1:] > scores[:-1]))
    return sum(map(lgamma, rises + 2)) > log(_ODDS * rankings)


def ask_direction(name: str, reason: str) -> InputError:
    return InputError(
        f"the ranking {quoted(name)} {reason}; if low scores are its best, add "
        f"{option('lower_is_better', name)}; if high ones are, {option('higher_is_better', name)}"
    )


def require_right_way_round(judged: Judged, rising: Collection[str]) -> None:
    """Ask about a list in rising order whose positives stand nearer its start than its end."""
    for ranking in (ranking for ranking in judged.rankings if ranking.name in rising):
        groups = 0 if judged.groups is None else judged.groups.ids
        frame = pl.DataFrame({"score": ranking.scores, "truth": judged.truth, "group": groups})
        frame = frame if ranking.held is None else frame.filter(ranking.held)
        from_middle = (pl.col("score").rank() - (pl.len() + 1) / 2).over("group")
        if frame.select(from_middle.filter("truth").sum()).item() < 0:
            raise ask_direction(ranking.name, "is sorted by rising score, and is better that way")


def ask_for_groups(table: Table, column: str) -> InputError:
    return InputError(
        f"{table.name} seems to hold a list for each value of column {quoted(column)}; judge each "
        f"apart with {option('group', column)}, or all as one with {option('group', POOL)}"
    )


def splits_list(table: Table, column: str, items: pl.Series, listed: ItemList) -> bool:
    """Whether the items repeat under a column's values, or the ranking starts again with each."""
    groups, is_kind = table.frame[column], column_key(column) in columns.KINDS
    is_fractions = table.is_numeric(column) and "." in "".join(table.sample(column))
    is_verdict = marks.TRUE.search(column) or marks.PREDICTED.search(column)
    is_other = is_fractions or is_verdict or columns.is_count(column)
    if is_other or not 1 < groups.n_unique() <= len(table) / 2:
        return False
    if repeats := len(items) - items.n_unique():
        # A tenth of the rows; for kinds a third, since many words have two parts of speech.
        explained = pl.DataFrame({"item": items, "group": groups}).n_unique() - items.n_unique()
        if 2 * explained > repeats and explained >= len(items) / (3 if is_kind else 10):
            return True
    # Sorting by marks, counts or kinds makes blocks too, in each of which the scores fall.
    is_sort_key = is_kind or table.is_numeric(column) or table.is_marks(column)
    rankings = (r for r in listed.rankings if column_key(r.name) == "rank" or not is_sort_key)
    return len(groups.rle()) == groups.n_unique() and any(
        never_falls(r.scores[::-1], groups.reverse()) and not never_falls(r.scores[::-1], None)
        for r in rankings
    )
