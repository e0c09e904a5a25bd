"""One input's rows, and how rows with the same item become one, within a list or across lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.errors import InputError, option, quoted
from goldkey.rankings.judged import Ranking, Rows
from goldkey.rankings.matching import Keys


@dataclass(frozen=True, eq=False)
class ItemList(Rows):
    """One input: its items, their marks and its rankings. A gold has no rankings.

    Attributes:
        where: The file and line of a row, for messages.
        items: Empty for a table of nothing but marks and scores.
        marks: Booleans, or grades with 0 for a negative. In a gold, None makes all positive.
        groups: The name of each row's group. The series is named for its column.
        forms: For each row another spelling that it answers to, or a list of them.
        is_from_corpus: Whether `collocations` spelled the items.
        spellings: The items in the form in which they are compared. Joining sets them.
        group_ids: Each row's group, numbered alike in all inputs. Joining sets them.
    """

    name: str
    where: Callable[[int], str]
    items: pl.Series
    marks: Array | None = None
    rankings: Sequence[Ranking] = ()
    groups: pl.Series | None = None
    strata: pl.Series | None = None
    forms: pl.Series | None = None
    is_from_corpus: bool = False
    spellings: pl.Series | None = None
    group_ids: Array | None = None

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.items if self.spellings is None else self.spellings, self.group_ids)

    @property
    def grades(self) -> Array:
        """The marks, which in a list of right items are all True."""
        return np.ones(len(self.items), bool) if self.marks is None else self.marks

    def taking(self, rows: Array) -> Self:
        return replace(super().taking(rows), where=lambda row: self.where(int(rows[row])))


def without_repeats(listed: ItemList, notes: list[str]) -> ItemList:
    """Each item once in its group, at its best rank."""
    if listed.items.is_empty() or listed.keys.first_rows is None:
        return listed
    once, places = distinct_rows(listed)
    for ranking, best in zip(listed.rankings, once.rankings, strict=True):
        np.maximum.at(best.scores, places, ranking.scores)
    repeat = int((places != np.arange(len(places))).argmax())
    notes.append(
        f"{listed.where(repeat)}: {quoted(listed.items[repeat])} is a duplicate "
        f"({len(places) - len(once.items):,} in all); each item counts once, at its best rank"
    )
    return once


def united(lists: Sequence[ItemList], notes: list[str]) -> ItemList:
    """One row for each item of any list, with the rankings of them all."""
    lists = [without_repeats(listed, notes) for listed in lists]
    if len(lists) == 1:
        return lists[0]
    if any(listed.items.is_empty() for listed in lists):
        return _paired_by_row(lists, notes)
    union, places = union_of(lists)
    size = len(union.items)
    rankings = [
        ranking.spread(own, size)
        for listed, own in zip(lists, places, strict=True)
        for ranking in listed.rankings
    ]
    if lacking := [f"{x.name} lacks {size - len(x.items):,}" for x in lists if len(x.items) < size]:
        effect = ", and an AUC ties a list's unlisted ones last" * (union.group_ids is None)
        notes.append(f"the lists' union has {size:,} items{effect}: {', '.join(lacking)}")
    return replace(union, rankings=rankings, strata=_united_strata(lists, places, union))


def union_of(lists: Sequence[ItemList]) -> tuple[ItemList, list[Array]]:
    """Every item once, without the rankings; and for each list, the places of its rows there."""
    starts = np.cumsum([0, *(len(listed.items) for listed in lists)])

    def where(row: int) -> str:
        number = int(starts.searchsorted(row, "right")) - 1
        return lists[number].where(row - int(starts[number]))

    marks = [listed.marks for listed in lists if listed.marks is not None]
    ids = [listed.group_ids for listed in lists if listed.group_ids is not None]
    stacked = ItemList(
        "the lists' union",
        where,
        pl.concat(listed.items for listed in lists),
        np.concatenate(marks) if marks else None,
        spellings=pl.concat(listed.keys.items for listed in lists),
        group_ids=np.concatenate(ids) if ids else None,
    )
    union, places = distinct_rows(stacked)
    return union, np.split(places, starts[1:-1])


def distinct_rows(listed: ItemList) -> tuple[ItemList, Array]:
    """The first row of each item, and the place of every row among those."""
    rows, marks = np.arange(len(listed.items), dtype=np.uint32), listed.marks
    if (firsts := listed.keys.first_rows) is None:
        return listed, rows
    if marks is not None and (differs := marks[firsts] != marks).any():
        row = int(differs.argmax())
        other = "the opposite" if marks.dtype == bool else "another"
        problem = f"has {other} mark at {listed.where(int(firsts[row]))}; give it one mark"
        raise InputError(f"{listed.where(row)}: {quoted(listed.items[row])} {problem}")
    is_first = firsts == rows
    return listed.taking(rows[is_first]), (is_first.cumsum(dtype=np.int32) - 1)[firsts]


def _united_strata(
    lists: Sequence[ItemList], places: Sequence[Array], union: ItemList
) -> pl.Series | None:
    """Each item's stratum, from the first list that gives it one."""
    given = [(x.strata, own) for x, own in zip(lists, places, strict=True) if x.strata is not None]
    if not given:
        return None
    strata = pl.concat([values.to_frame() for values, _ in given], how="vertical_relaxed")
    known, firsts = np.unique(np.concatenate([own for _, own in given]), return_index=True)
    for row in np.setdiff1d(np.arange(len(union.items)), known, assume_unique=True)[:1].tolist():
        problem = f"no list gives {quoted(union.items[row])} a value in {quoted(strata.columns[0])}"
        raise InputError(f"{union.where(row)}: {problem}; add that column to this list")
    return strata.to_series().gather(firsts)


def _paired_by_row(lists: Sequence[ItemList], notes: list[str]) -> ItemList:
    first = lists[0]
    for other in lists:
        pairs = (first.marks, other.marks), (first.group_ids, other.group_ids)
        if not all(np.array_equal(np.asarray(a), np.asarray(b)) for a, b in pairs):
            bare = next(listed.name for listed in lists if listed.items.is_empty())
            raise InputError(
                f"{bare} has no item column, and the lists' rows differ in their marks; "
                f"name the column that identifies a row with {option('item')}"
            )
    notes.append("with no item column, the lists are paired row by row")
    strata = next((listed.strata for listed in lists if listed.strata is not None), None)
    return replace(first, rankings=[r for listed in lists for r in listed.rankings], strata=strata)
