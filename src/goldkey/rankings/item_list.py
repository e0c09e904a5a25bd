"""One input's rows, and how rows with the same item become one, within a list or across lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.errors import InputError, option, quoted
from goldkey.rankings.items import Keys
from goldkey.rankings.judged import Ranking


@dataclass(frozen=True, eq=False)
class ItemList:
    """One input: its items, their marks and its rankings. A gold list has no rankings."""

    name: str
    items: pl.Series | None
    marks: Array | None
    """Booleans, or grades with 0 for a negative."""
    rankings: Sequence[Ranking]
    where: Callable[[int], str]
    groups: pl.Series | None = None
    """The name of each row's group. The series is named for its column."""
    strata: pl.Series | None = None
    is_from_corpus: bool = False
    """Whether `collocations` spelled the items."""
    keys: Keys | None = None
    """What identifies each row, once the inputs' groups are numbered alike."""
    group_ids: Array | None = None

    def taking(self, rows: Array) -> "ItemList":
        def cells(column: pl.Series | None) -> pl.Series | None:
            return None if column is None else column.gather(rows)

        return ItemList(
            self.name,
            cells(self.items),
            None if self.marks is None else self.marks[rows],
            [ranking.taking(rows) for ranking in self.rankings],
            lambda row: self.where(int(rows[row])),
            cells(self.groups),
            cells(self.strata),
            self.is_from_corpus,
            None if self.keys is None else self.keys.taking(rows),
            None if self.group_ids is None else self.group_ids[rows],
        )


def without_repeats(listed: ItemList, notes: list[str]) -> ItemList:
    """Each item once in its group, at its best rank."""
    firsts = None if listed.keys is None else listed.keys.first_rows()
    if firsts is None or listed.items is None:
        return listed
    is_first, places = _numbered(firsts)
    _require_agreed_marks(listed, firsts)
    once = listed.taking(np.flatnonzero(is_first))
    for ranking, best in zip(listed.rankings, once.rankings, strict=True):
        np.maximum.at(best.scores, places[~is_first], ranking.scores[~is_first])
    repeat = int(is_first.argmin())
    notes.append(
        f"{listed.where(repeat)}: {quoted(listed.items[repeat])} is a duplicate "
        f"({np.count_nonzero(~is_first):,} in all); each item counts once, at its best rank"
    )
    return once


def united(lists: Sequence[ItemList], notes: list[str]) -> ItemList:
    """One row for each item of any list, with the rankings of them all."""
    if len(lists) == 1:
        return lists[0]
    keys = [listed.keys for listed in lists if listed.keys is not None]
    if len(keys) < len(lists):
        return _paired_by_row(lists, notes)
    starts = np.cumsum([0, *map(len, keys)])
    stacked = _stacked(lists, keys, starts)
    firsts = stacked.keys.first_rows() if stacked.keys else None
    firsts = np.arange(starts[-1]) if firsts is None else firsts
    _require_agreed_marks(stacked, firsts)
    is_first, places = _numbered(firsts)
    size = int(is_first.sum())
    places_by_list = np.split(places, starts[1:-1])
    rankings = [
        ranking.spread(own, size)
        for listed, own in zip(lists, places_by_list, strict=True)
        for ranking in listed.rankings
    ]
    lacking = [(x.name, size - len(k)) for x, k in zip(lists, keys, strict=True) if len(k) < size]
    if lacking:
        notes.append(
            f"the lists' union has {size:,} items, and an AUC ties a list's unlisted ones last: "
            + ", ".join(f"{name} lacks {count:,}" for name, count in lacking)
        )
    union = stacked.taking(np.flatnonzero(is_first))
    return replace(union, rankings=rankings, strata=_united_strata(lists, places_by_list, union))


def _numbered(firsts: Array) -> tuple[Bools, Array]:
    """Which rows are the first with their key, and each row's key numbered in that order."""
    is_first = firsts == np.arange(len(firsts), dtype=firsts.dtype)
    return is_first, (is_first.cumsum(dtype=np.int32) - 1)[firsts]


def _require_agreed_marks(listed: ItemList, firsts: Array) -> None:
    marks = listed.marks
    if marks is not None and listed.items is not None and (differs := marks[firsts] != marks).any():
        row = int(differs.argmax())
        raise InputError(
            f"{listed.where(row)}: {quoted(listed.items[row])} has "
            f"{'the opposite' if marks.dtype == bool else 'another'} mark at "
            f"{listed.where(int(firsts[row]))}; give it one mark"
        )


def _stacked(lists: Sequence[ItemList], keys: Sequence[Keys], starts: Array) -> ItemList:
    """The lists end to end, without their rankings."""

    def where(row: int) -> str:
        number = int(starts.searchsorted(row, "right")) - 1
        return lists[number].where(row - int(starts[number]))

    marks = [listed.marks for listed in lists if listed.marks is not None]
    ids = [listed.group_ids for listed in lists if listed.group_ids is not None]
    group_ids = np.concatenate(ids) if ids else None
    return ItemList(
        "the lists' union",
        pl.concat(listed.items for listed in lists if listed.items is not None),
        np.concatenate(marks) if marks else None,
        (),
        where,
        is_from_corpus=any(listed.is_from_corpus for listed in lists),
        keys=Keys(pl.concat(own.items for own in keys), group_ids),
        group_ids=group_ids,
    )


def _united_strata(
    lists: Sequence[ItemList], places: Sequence[Array], union: ItemList
) -> pl.Series | None:
    """Each item's stratum, from the first list that gives it one."""
    given = [
        pl.DataFrame({"place": own, "stratum": listed.strata})
        for listed, own in zip(lists, places, strict=True)
        if listed.strata is not None
    ]
    if not given or union.items is None:
        return None
    column = next(listed.strata.name for listed in lists if listed.strata is not None)
    strata = pl.concat(given, how="vertical_relaxed").unique("place", keep="first").sort("place")
    if len(strata) < len(union.items):
        row = int(np.setdiff1d(np.arange(len(union.items)), strata["place"].to_numpy())[0])
        raise InputError(
            f"{union.where(row)}: no list gives {quoted(union.items[row])} a value in "
            f"{quoted(column)}; add that column to this list"
        )
    return strata["stratum"].alias(column)


def _paired_by_row(lists: Sequence[ItemList], notes: list[str]) -> ItemList:
    first = lists[0]
    for other in lists:
        pairs = (first.marks, other.marks), (first.group_ids, other.group_ids)
        if not all(np.array_equal(np.asarray(a), np.asarray(b)) for a, b in pairs):
            bare = next(listed.name for listed in lists if listed.items is None)
            raise InputError(
                f"{bare} has no item column, and the lists' rows differ in their marks; "
                f"name the column that identifies a row with {option('item')}"
            )
    notes.append("with no item column, the lists are paired row by row")
    return replace(
        first,
        rankings=[ranking for listed in lists for ranking in listed.rankings],
        strata=next((listed.strata for listed in lists if listed.strata is not None), None),
    )
