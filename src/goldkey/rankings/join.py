"""Joining lists to each other and to their gold, so that every ranking orders the same items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.errors import InputError, counted, option, quoted
from goldkey.rankings.items import has_repeats, item_keys
from goldkey.rankings.judged import UNLISTED, Judged, Ranking
from goldkey.signature import digest


@dataclass(frozen=True, eq=False)
class ItemList:
    """One input: its items, their marks and its rankings. A gold list has no rankings."""

    name: str
    items: pl.Series | None
    marks: Bools | None
    rankings: Sequence[Ranking]
    where: Callable[[int], str]


@dataclass(frozen=True, eq=False)
class GoldItems:
    name: str
    forms: pl.Series
    """The keys that count as positive."""
    negatives: pl.Series | None = None
    """If there are any, an item that is in neither column is unjudged."""
    entries: pl.Series | None = None
    """For a lexicon, the entry that each form belongs to."""

    @classmethod
    def of(cls, listed: ItemList, exact: bool) -> "GoldItems":
        keys, listed = _distinct(listed, exact, [])
        assert keys is not None
        if listed.marks is None or listed.marks.all():
            return cls(listed.name, keys)
        return cls(listed.name, keys.filter(listed.marks), keys.filter(~listed.marks))

    def count_missing(self, keys: pl.Series, truth: Bools) -> int:
        if self.entries is None:
            return len(self.forms) - int(truth.sum())
        lengths = keys.str.count_matches(" ", literal=True).unique().implode()
        possible = self.entries.str.count_matches(" ", literal=True).is_in(lengths)
        found = self.entries.filter(self.forms.is_in(keys.filter(truth).implode()))
        return self.entries.filter(possible & ~self.entries.is_in(found.implode())).n_unique()


def judge(lists: Sequence[ItemList], gold: GoldItems | None, exact: bool) -> Judged:
    notes: list[str] = []
    keyed = [_distinct(listed, exact, notes) for listed in lists]
    keys, united = keyed[0] if len(keyed) == 1 else _union(keyed, notes)
    items, rankings, missing, unjudged = united.items, united.rankings, 0, 0
    if gold is None:
        assert united.marks is not None
        truth = united.marks
        # Rows without items are known only by their number, whatever their order.
        sizes = str(truth.sum()), str(len(truth))
        fingerprint = digest(sizes) if keys is None else _digest(keys.filter(truth))
    else:
        assert keys is not None and items is not None
        truth = keys.is_in(gold.forms.implode()).to_numpy()
        if not truth.any():
            raise _nothing_matched(united.name, items, gold)
        missing, fingerprint = gold.count_missing(keys, truth), _digest(gold.forms, gold.negatives)
        if gold.negatives is not None:
            is_judged = truth | keys.is_in(gold.negatives.implode()).to_numpy()
            if unjudged := len(truth) - int(is_judged.sum()):
                notes.append(
                    f"left out {counted(unjudged, 'item')} that {gold.name} does not judge, "
                    f"such as {quoted(items[int(is_judged.argmin())])}"
                )
                items, truth = items.filter(is_judged), truth[is_judged]
                rankings = [ranking.taking(is_judged) for ranking in rankings]
    if truth.all() or not truth.any():
        absent, mark = ("negatives", "positive") if truth.any() else ("positives", "negative")
        raise InputError(
            f"{united.name} has no {absent}: every item is {mark}; a ROC curve needs both classes"
        )
    return Judged(items, truth, rankings, missing, unjudged, fingerprint, notes)


def _distinct(listed: ItemList, exact: bool, notes: list[str]) -> tuple[pl.Series | None, ItemList]:
    """The list's keys, and the list with each item once, at its best rank."""
    if listed.items is None:
        return None, listed
    keys = item_keys(listed.items, exact)
    if not has_repeats(keys):
        return keys, listed
    is_first, groups = _grouped(keys)
    marks = _agreed_marks(listed, is_first, groups)
    rankings = []
    for ranking in listed.rankings:
        best = ranking.scores[is_first]
        np.maximum.at(best, groups, ranking.scores)
        rankings.append(replace(ranking, scores=best))
    repeat, firsts = int(is_first.argmin()), np.flatnonzero(is_first)
    notes.append(
        f"{listed.where(repeat)}: {quoted(listed.items[repeat])} is a duplicate "
        f"({len(keys) - len(firsts):,} in all); each item counts once, at its best rank"
    )
    items = listed.items.filter(is_first)
    once = ItemList(listed.name, items, marks, rankings, lambda row: listed.where(int(firsts[row])))
    return keys.filter(is_first), once


def _grouped(keys: pl.Series) -> tuple[Bools, Array]:
    """Which rows are the first with their key, and each row's key numbered in that order."""
    numbered = keys.to_frame("key").with_row_index()
    firsts = numbered.select(pl.col("index").min().over("key")).to_series().to_numpy()
    is_first = firsts == np.arange(len(keys))
    return is_first, (is_first.cumsum() - 1)[firsts]


def _agreed_marks(listed: ItemList, is_first: Bools, groups: Array) -> Bools | None:
    if listed.marks is None or listed.items is None:
        return None
    marks = listed.marks[is_first]
    if (differs := marks[groups] != listed.marks).any():
        row = int(differs.argmax())
        raise InputError(
            f"{listed.where(row)}: {quoted(listed.items[row])} has the opposite mark at "
            f"{listed.where(int((groups == groups[row]).argmax()))}; give it one mark"
        )
    return marks


def _union(
    keyed: Sequence[tuple[pl.Series | None, ItemList]], notes: list[str]
) -> tuple[pl.Series | None, ItemList]:
    lists = [listed for _, listed in keyed]
    all_keys = [keys for keys, _ in keyed if keys is not None]
    if len(all_keys) < len(lists):
        return None, _paired_by_row(lists, notes)
    starts = np.cumsum([0, *map(len, all_keys)])

    def where(row: int) -> str:
        number = int(starts.searchsorted(row, "right")) - 1
        return lists[number].where(row - int(starts[number]))

    keys, items = pl.concat(all_keys), pl.concat(x.items for x in lists if x.items is not None)
    given = [listed.marks for listed in lists if listed.marks is not None]
    stacked = ItemList(
        "the lists' union", items, np.concatenate(given) if given else None, (), where
    )
    is_first, groups = _grouped(keys)
    size = int(is_first.sum())
    rankings = [
        _spread(ranking, places, size)
        for listed, places in zip(lists, np.split(groups, starts[1:-1]), strict=True)
        for ranking in listed.rankings
    ]
    if short := [
        f"{x.name} lacks {size - len(k):,}"
        for k, x in zip(all_keys, lists, strict=True)
        if len(k) < size
    ]:
        notes.append(
            f"the lists are compared on the union of their items, {size:,} in all, "
            f"with an unlisted item tied last: {', '.join(short)}"
        )
    marks = _agreed_marks(stacked, is_first, groups)
    united = replace(stacked, items=items.filter(is_first), marks=marks, rankings=rankings)
    return keys.filter(is_first), united


def _spread(ranking: Ranking, places: Array, size: int) -> Ranking:
    """Ranks stand in for the scores of a short list, since no score lies below minus infinity."""
    levels, values = None, ranking.scores
    if len(places) < size:
        levels, values = np.unique(values, return_inverse=True)
    scores = np.empty(size, values.dtype) if levels is None else np.full(size, UNLISTED)
    scores[places] = values
    return replace(ranking, scores=scores, levels=levels)


def _paired_by_row(lists: Sequence[ItemList], notes: list[str]) -> ItemList:
    first = lists[0]
    if not all(np.array_equal(np.asarray(x.marks), np.asarray(first.marks)) for x in lists):
        bare = next(listed.name for listed in lists if listed.items is None)
        raise InputError(
            f"{bare} has no item column, and the lists' rows differ in their marks; "
            f"name the column that identifies a row with {option('item')}"
        )
    notes.append("with no item column, the lists are paired row by row")
    return replace(first, rankings=[ranking for listed in lists for ranking in listed.rankings])


def _nothing_matched(name: str, items: pl.Series, gold: GoldItems) -> InputError:
    if gold.forms.is_empty():
        return InputError(f"{gold.name} has no positives; mark at least one item Y")
    return InputError(
        f"{name} has no positives: none of its items, such as {quoted(items[0])}, is among those "
        f"of {gold.name}, such as {quoted(gold.forms[len(gold.forms) // 2])}; spell them alike"
    )


def _digest(*columns: pl.Series | None) -> str:
    return digest(keys.sort().str.join("\n").item() for keys in columns if keys is not None)
