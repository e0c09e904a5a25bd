"""Joining lists to each other and to their gold, so that every ranking orders the same items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.errors import InputError, counted, quoted
from goldkey.rankings.item_list import ItemList, united, without_repeats
from goldkey.rankings.items import Keys, item_keys
from goldkey.rankings.judged import Groups, Judged, Unjudged
from goldkey.rankings.matching import gold_matches
from goldkey.signature import digest


@dataclass(frozen=True, eq=False)
class Gold:
    rows: ItemList
    """With no marks, every row is a positive. With no groups, it serves every group."""
    entries: pl.Series | None = None
    """For a lexicon, whose rows are inflected forms, the entry that each belongs to."""


@dataclass(frozen=True, eq=False)
class _Positives:
    """All of the gold's positives, listed or not."""

    grades: Array
    group_ids: Array | None


def judge(
    lists: Sequence[ItemList], gold: Gold | None, exact: bool, is_trec: bool = False
) -> Judged:
    """With `is_trec`, an item that the gold omits is negative, and such a group is left out."""
    notes: list[str] = []
    names = _group_names([*lists, *([gold.rows] if gold else [])])
    listed = united([without_repeats(_keyed(x, names, exact), notes) for x in lists], notes)
    unjudged = None
    if gold is None:
        positives, fingerprint = _own_positives(listed), _own_digest(listed)
    else:
        standard = without_repeats(_keyed(gold.rows, names, exact), [])
        listed, is_judged = _marked(listed, standard, exact, is_trec, notes)
        if is_judged is not None:
            unjudged = _unjudged(listed.taking(np.flatnonzero(~is_judged)), standard, names, notes)
            listed = listed.taking(np.flatnonzero(is_judged))
        positives, fingerprint = _positives(standard), _digest(standard, names)
        if gold.entries is not None:
            positives = _lexicon_positives(gold, listed)
    assert listed.marks is not None
    truth, is_graded = listed.marks > 0, listed.marks.dtype != bool
    groups = None if names is None else _groups(listed, positives, names)
    grades = positives.grades.astype(float) if groups is None else groups.gold_grades
    missing = len(grades) - int(np.count_nonzero(truth))
    return Judged(
        listed.items,
        truth,
        listed.rankings,
        missing,
        len(unjudged.items) if unjudged else 0,
        fingerprint,
        notes,
        grades=listed.marks if is_graded else None,
        gold_grades=grades if is_graded else None,
        groups=groups,
        is_trec=is_trec,
        strata=listed.strata,
        unjudged_rows=unjudged,
    )


def _group_names(inputs: Sequence[ItemList]) -> pl.Series | None:
    """The groups of all inputs, in the order of their first rows."""
    runs = [_runs(listed.groups)["value"] for listed in inputs if listed.groups is not None]
    if not runs or inputs[0].groups is None:
        return None
    return pl.concat(runs).unique(maintain_order=True).alias(inputs[0].groups.name)


def _runs(groups: pl.Series) -> pl.DataFrame:
    """A group's rows mostly stand together, so its name need be looked up only once."""
    return groups.rle().struct.unnest().cast({"value": pl.String})


def _keyed(listed: ItemList, names: pl.Series | None, exact: bool) -> ItemList:
    ids = None
    if listed.groups is not None and names is not None:
        runs = _runs(listed.groups)
        numbers = runs["value"].cast(pl.Enum(names)).to_physical().cast(pl.UInt32)
        ids = np.repeat(numbers.to_numpy(), runs["len"].to_numpy())
    keys = None if listed.items is None else Keys(item_keys(listed.items, exact), ids)
    return replace(listed, keys=keys, groups=None, group_ids=ids)


def _marked(
    listed: ItemList, gold: ItemList, exact: bool, is_trec: bool, notes: list[str]
) -> tuple[ItemList, Bools | None]:
    """The list with the gold's marks, and which rows the gold judges; None if it judges all."""
    assert listed.keys is not None and gold.keys is not None
    given = np.ones(len(gold.keys), bool) if gold.marks is None else gold.marks
    if not given.any():
        raise InputError(f"{gold.name} has no positives; mark at least one item Y")
    rows, gold_rows = gold_matches(listed, gold, exact)
    marks = np.zeros(len(listed.keys), given.dtype)
    marks[rows] = given[gold_rows]
    is_judged = np.ones(len(marks), bool)
    if not given.all() and not is_trec:
        is_judged[:] = False
        is_judged[rows] = True
    if listed.group_ids is not None and gold.group_ids is not None:
        # The lists' groups are numbered first.
        is_in_gold = np.isin(np.arange(listed.group_ids.max() + 1), gold.group_ids)
        if not is_in_gold.any():
            raise InputError(
                f"{listed.name} and {gold.name} have no group in common; spell their names alike"
            )
        if is_trec and not is_in_gold.all():
            is_judged = is_in_gold[listed.group_ids]
    if not marks.any():
        message = f"{listed.name} has no positives: {_no_match(listed, gold, given)}"
        if not is_trec or listed.group_ids is None:
            raise InputError(message)
        notes.append(message)  # A run may find nothing, and then scores 0.
    return replace(listed, marks=marks), None if is_judged.all() else is_judged


def _no_match(listed: ItemList, gold: ItemList, marks: Array) -> str:
    assert listed.items is not None and gold.items is not None
    positives = gold.items.filter(marks > 0)
    within = " in the same group" * (gold.group_ids is not None)
    return (
        f"none of its items, such as {quoted(listed.items[0])}, is among those of {gold.name}"
        f"{within}, such as {quoted(positives[len(positives) // 2])}; spell them alike"
    )


def _unjudged(
    rows: ItemList, gold: ItemList, names: pl.Series | None, notes: list[str]
) -> Unjudged:
    assert rows.items is not None
    groups = None if names is None or rows.group_ids is None else names.gather(rows.group_ids)
    notes.append(
        f"left out {counted(len(rows.items), 'item')} that {gold.name} does not judge, "
        f"such as {quoted(rows.items[0])}"
        + ("" if groups is None else f" in {groups.name} {quoted(groups[0])}")
    )
    return Unjudged(rows.items, rows.rankings, groups)


def _positives(gold: ItemList) -> _Positives:
    if gold.marks is None:
        assert gold.items is not None
        return _Positives(np.ones(len(gold.items)), gold.group_ids)
    rows = np.flatnonzero(gold.marks)
    return _Positives(gold.marks[rows], None if gold.group_ids is None else gold.group_ids[rows])


def _own_positives(listed: ItemList) -> _Positives:
    if not len((positives := _positives(listed)).grades):
        raise InputError(
            f"{listed.name} has no positives: every item is negative; mark at least one Y"
        )
    return positives


def _lexicon_positives(lexicon: Gold, listed: ItemList) -> _Positives:
    """The listed forms, and the entries of the candidates' lengths that have no listed form."""
    assert (
        listed.keys is not None and lexicon.entries is not None and lexicon.rows.items is not None
    )
    keys, forms, entries = listed.keys.items, lexicon.rows.items, lexicon.entries
    lengths = keys.str.count_matches(" ", literal=True).unique().implode()
    possible = entries.str.count_matches(" ", literal=True).is_in(lengths)
    hits = keys.filter(np.asarray(listed.marks)).unique()
    found = entries.filter(forms.is_in(hits.implode()))
    unlisted = entries.filter(possible & ~entries.is_in(found.implode())).n_unique()
    return _Positives(np.ones(len(hits) + unlisted), None)


def _in_every_group(positives: _Positives, group_ids: Array) -> _Positives:
    groups = np.flatnonzero(np.bincount(group_ids))
    return _Positives(np.tile(positives.grades, len(groups)), groups.repeat(len(positives.grades)))


def _groups(listed: ItemList, positives: _Positives, names: pl.Series) -> Groups:
    assert listed.group_ids is not None
    if share_gold := positives.group_ids is None:
        positives = _in_every_group(positives, listed.group_ids)
    assert positives.group_ids is not None
    has_rows = np.zeros(len(names), bool)
    has_rows[pl.Series(listed.group_ids).rle().struct.field("value").to_numpy()] = True
    renumbered = (has_rows.cumsum() - 1).astype(np.int32)
    counts = np.bincount(positives.group_ids, minlength=len(names))
    is_kept = has_rows[positives.group_ids]
    has_gaps = not has_rows[: has_rows.sum()].all()
    return Groups(
        column=names.name,
        ids=renumbered[listed.group_ids] if has_gaps else listed.group_ids.view(np.int32),
        names=names.filter(has_rows),
        positives=counts[has_rows],
        gold_ids=renumbered[positives.group_ids[is_kept]],
        gold_grades=positives.grades[is_kept].astype(float),
        absent=names.filter(~has_rows & (counts > 0)),
        absent_positives=counts[~has_rows & (counts > 0)],
        share_gold=share_gold,
    )


def _own_digest(listed: ItemList) -> str:
    assert listed.marks is not None
    if listed.keys is None:  # Rows without items are known only by their number.
        return digest([str(np.count_nonzero(listed.marks)), str(len(listed.marks))])
    return digest([_sorted_lines(listed.keys.items.filter(listed.marks > 0))])


def _digest(gold: ItemList, names: pl.Series | None) -> str:
    """The same for the same judgements, in any order."""
    assert gold.keys is not None
    lines = gold.keys.items
    if gold.group_ids is not None and names is not None:
        lines = names.gather(gold.group_ids) + "\t" + lines
    if gold.marks is not None and gold.marks.dtype != bool:
        lines = lines + "\t" + pl.Series(gold.marks).cast(pl.String)
    if gold.marks is None or gold.marks.all():
        return digest([_sorted_lines(lines)])
    return digest(_sorted_lines(lines.filter(rows)) for rows in (gold.marks > 0, gold.marks == 0))


def _sorted_lines(lines: pl.Series) -> str:
    return str(lines.sort().str.join("\n").item())
