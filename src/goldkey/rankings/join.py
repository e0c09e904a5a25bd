"""Joining lists to their gold, so that every ranking orders the same judged items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.errors import InputError, counted, option, quoted
from goldkey.rankings.item_list import ItemList, union_of, united, without_repeats
from goldkey.rankings.judged import NO_VOTE, Groups, Judged
from goldkey.rankings.matching import Keys, Matching, folded, require_unstemmed
from goldkey.sheets.agreement import majority
from goldkey.signature import digest

_FEW = 10
"""Beside lists that do match the gold, one of so few items may simply have missed it."""
_SHARP_S = "ß|SS"
_OUTER_SIGNS = r"^\W+|[^\w+#%]+$"


def judge(
    lists: Sequence[ItemList], golds: Sequence[ItemList], matching: Matching, unjudged: str | None
) -> Judged:
    """With no gold, the lists have their own marks. Several golds are several annotators."""
    notes: list[str] = []
    inputs, names = keyed([*lists, *golds], matching)
    lists, golds = inputs[: len(lists)], [without_repeats(x, []) for x in inputs[len(lists) :]]
    for gold in golds:
        lists = [_respelled(listed, gold, matching) for listed in lists]
    listed = united(lists, notes)
    if not golds:
        return _judged(listed, listed, names, _own_digest(listed), notes)

    gold, votes = _majority(golds) if len(golds) > 1 else (golds[0], None)
    rows, gold_rows = listed.keys.matches(gold.keys)
    # Few of a stemmed gold's items can be found as they stand.
    if str(matching) == "folded" and 2 * len(rows) <= len(gold.items):
        require_unstemmed(gold.name, gold.keys.items, listed.keys.items, matching.language)
    _require_matches(listed, gold, rows, notes)
    marks = np.zeros(len(listed.items), gold.grades.dtype)
    marks[rows] = gold.grades[gold_rows]
    is_judged = _judged_rows(listed, gold, rows, unjudged)
    listed = replace(listed, marks=marks)
    left = listed.taking(np.flatnonzero(~is_judged))
    others = _named_rows(left, names)
    if len(others):
        listed = listed.taking(np.flatnonzero(is_judged))
        pairs = zip(listed.rankings, left.rankings, strict=True)
        listed = replace(listed, rankings=[replace(a, unjudged=b.scores) for a, b in pairs])
    if len(others) and unjudged != "sample":
        notes.append(
            f"left out {counted(len(others), 'item')} that {gold.name} does not judge, "
            f"such as {quoted(others['item'][0])}"
            + ("" if names is None else f" in {quoted(others['group'][0])}")
        )
    if votes is not None:
        by_row = np.zeros((len(golds), len(marks)), np.int8)
        by_row[:, rows] = votes[:, gold_rows]
        votes = by_row[:, is_judged]
    is_missing = gold.grades > 0
    is_missing[gold_rows] = False
    is_sample = len(others) and unjudged == "sample"
    return replace(
        _judged(listed, gold, names, gold_digest(gold, names), notes),
        unjudged_rows=others,
        inclusion=np.full(len(listed.items), is_judged.mean()) if is_sample else None,
        votes=votes,
        missing=_named_rows(gold.taking(np.flatnonzero(is_missing)), names),
    )


def keyed(inputs: Sequence[ItemList], rule: Matching) -> tuple[list[ItemList], pl.Series | None]:
    """The inputs with their keys, and the groups' names in the order of their first rows."""
    numbers: dict[str, int] = {}
    found = []
    for listed in inputs:
        ids = None if listed.groups is None else _group_ids(listed.groups, numbers, rule.exact)
        spellings = rule.spelled(listed.items)
        found.append(replace(listed, spellings=spellings, groups=None, group_ids=ids))
    column = inputs[0].groups
    return found, None if column is None else pl.Series(column.name, list(numbers), pl.String)


def _group_ids(groups: pl.Series, numbers: dict[str, int], exact: bool) -> Array:
    """`numbers` gains the new names. One that folds as another input's does is that group."""
    runs = groups.rle().struct.unnest().cast({"value": pl.String})  # Rows mostly stand together.
    own = runs["value"].unique(maintain_order=True)
    names = own.to_list()
    if not exact and (others := sorted(numbers.keys() - names)):
        alike = dict(zip(folded(pl.Series(others)), others, strict=True))
        keys = zip(names, folded(own), strict=True)
        names = [name if name in numbers else alike.get(key, name) for name, key in keys]
    ids = [numbers.setdefault(name, len(numbers)) for name in names]
    return np.repeat(runs["value"].replace_strict(own, ids, return_dtype=pl.UInt32), runs["len"])


def _respelled(listed: ItemList, gold: ItemList, matching: Matching) -> ItemList:
    """The list, with the gold's key for each item that the gold has only in another spelling.

    Two forms of one keyphrase thus become one item.
    """
    if gold.forms is not None:  # A row for each form, with its keyphrase's key.
        owners = np.arange(len(gold.items)).repeat(gold.forms.list.len())
        gold = replace(gold.taking(owners), items=gold.forms.explode())
    for ours, theirs in _other_spellings(listed, gold, matching):
        rows, gold_rows = Keys(ours, listed.group_ids).matches(Keys(theirs, gold.group_ids))
        is_new = ~np.isin(rows, listed.keys.matches(gold.keys)[0])
        keys = listed.keys.items.clone().scatter(rows[is_new], gold.keys.items[gold_rows[is_new]])
        listed = replace(listed, spellings=keys)
    return listed


def _other_spellings(
    listed: ItemList, gold: ItemList, matching: Matching
) -> Iterator[tuple[pl.Series, pl.Series]]:
    """A spelling of the listed items, and one of the gold's that it may equal."""
    ours, theirs = listed.keys.items, gold.keys.items
    if listed.forms is not None:
        yield matching.spelled(listed.forms), theirs
    if gold.forms is not None:
        yield ours, matching.spelled(gold.items)
    if matching.stem:  # Stemming a stem may cut it further, so a gold's words also stand as given.
        yield ours, replace(matching, stem=None).spelled(gold.items)
    if listed.is_from_corpus and not matching.exact:  # `.NET core` is counted as `net core`.
        yield ours, theirs.str.replace_all(_OUTER_SIGNS, "")
    is_folded = not matching.exact and theirs is not gold.items  # Else it has no ß and no capitals.
    if is_folded and (has_sharp_s := gold.items.str.contains(_SHARP_S)).any():
        # STRASSE may be Straße, though Masse is not Maße.
        ours = ours.set(~listed.items.str.contains(_SHARP_S), None)
        yield ours.str.to_uppercase(), theirs.set(~has_sharp_s, "").str.to_uppercase()


def _majority(golds: Sequence[ItemList]) -> tuple[ItemList, Array]:
    """The items that anyone judged, positive if most say so; and each annotator's votes."""
    union, places = union_of([replace(gold, marks=None) for gold in golds])
    votes = np.zeros((len(golds), len(union.items)), np.int8)
    for own_votes, gold, own in zip(votes, golds, places, strict=True):
        own_votes[:] = 0 if gold.marks is None else NO_VOTE  # A list of right items omits the rest.
        own_votes[own] = gold.grades > 0
    return replace(union, name="the gold", marks=majority(votes)), votes


def _require_matches(listed: ItemList, gold: ItemList, rows: Array, notes: list[str]) -> None:
    """A list that the gold knows nothing of was misread more likely than it failed."""
    for ranking in listed.rankings:
        if len(rows) and ((held := ranking.held) is None or held[rows].any()):
            continue
        held, ids = ranking.held, gold.group_ids
        name, row = (listed.name, 0) if held is None else (ranking.name, int(held.argmax()))
        if ids is not None and not np.isin(ids, np.asarray(listed.group_ids)).any():
            raise InputError(f"{name} and {gold.name} have no group in common; name them alike")
        problem = (
            f"{name} has no positives: none of its items, such as {quoted(listed.items[row])}, "
            f"is among those of {gold.name}{'' if ids is None else ' in the same group'}, "
            f"such as {quoted(gold.items[len(gold.items) // 2])}"
        )
        if held is None or not len(rows) or held.sum() > _FEW:
            raise InputError(f"{problem}; spell them alike, or name their {option('item')} column")
        notes.append(problem)


def _judged_rows(listed: ItemList, gold: ItemList, rows: Array, unjudged: str | None) -> Bools:
    """Which listed rows count, given the `rows` that the gold has."""
    is_judged = np.zeros(len(listed.items), bool)
    is_judged[rows] = True
    if unjudged in ("drop", "sample"):
        return is_judged
    if listed.group_ids is not None and gold.group_ids is not None:
        # As in trec_eval, an omitted item is negative, and an omitted group is left out.
        is_in_gold = np.bincount(gold.group_ids, minlength=listed.group_ids.max() + 1) > 0
        return np.ones_like(is_judged) if is_in_gold.all() else is_in_gold[listed.group_ids]
    if unjudged is None and not is_judged.all():
        raise InputError(
            f"{gold.name} judges {len(rows):,} of the {len(is_judged):,} listed items, and not "
            f"{quoted(listed.items[int(is_judged.argmin())])}; say what the others are.\n"
            f"{option('unjudged', 'negative')}: they are wrong; {option('unjudged', 'sample')}: "
            "the judged ones were drawn at random, so estimate the whole list's figures; "
            f"{option('unjudged', 'drop')}: leave them out, so that the rest move up"
        )
    return np.ones_like(is_judged)


def _group_names(rows: ItemList, names: pl.Series | None) -> pl.Series | None:
    return None if names is None or rows.group_ids is None else names.gather(rows.group_ids)


def _named_rows(rows: ItemList, names: pl.Series | None) -> pl.DataFrame:
    columns = {"group": _group_names(rows, names), "item": rows.items, "stratum": rows.strata}
    return pl.DataFrame({key: cells for key, cells in columns.items() if cells is not None})


def _judged(
    listed: ItemList, gold: ItemList, names: pl.Series | None, fingerprint: str, notes: list[str]
) -> Judged:
    marks, rows = listed.grades, np.flatnonzero(gold.grades)
    truth = marks > 0
    if not len(rows) or (names is None and not truth.any()):
        raise InputError(f"{listed.name} has no positives: every judged item is negative")
    groups = None if names is None else _groups(listed, gold, rows, names)
    positives = np.count_nonzero(groups.gold_ids < len(groups.names)) if groups else len(rows)
    return Judged(
        None if listed.items.is_empty() else listed.items,
        truth,
        listed.rankings,
        missing_gold=int(positives - np.count_nonzero(truth)),
        gold_digest=fingerprint,
        notes=notes,
        grades=None if marks.dtype == bool else marks,
        gold_grades=None if marks.dtype == bool else gold.grades[rows].astype(float),
        groups=groups,
        strata=listed.strata,
    )


def _groups(listed: ItemList, gold: ItemList, rows: Array, names: pl.Series) -> Groups:
    """`rows` are the gold's positives, listed or not."""
    ids, has_rows = np.asarray(listed.group_ids), np.zeros(len(names), bool)
    has_rows[ids] = True
    if gold.group_ids is None:
        gold_ids = np.flatnonzero(has_rows).repeat(len(rows))
    else:
        gold_ids = gold.group_ids[rows]
    is_absent = ~has_rows & (np.bincount(gold_ids, minlength=len(names)) > 0)
    places = np.where(has_rows, has_rows.cumsum(), has_rows.sum() + is_absent.cumsum())
    renumbered = (places - 1).astype(np.int32)
    return Groups(
        column=names.name,
        ids=ids.view(np.int32) if has_rows[: has_rows.sum()].all() else renumbered[ids],
        names=names.filter(has_rows),
        gold_ids=renumbered[gold_ids],
        absent=names.filter(is_absent),
        share_gold=gold.group_ids is None,
    )


def _own_digest(listed: ItemList) -> str:
    marks = listed.grades
    if listed.items.is_empty():  # Rows without items are known only by their number.
        return digest([str(np.count_nonzero(marks)), str(len(marks))])
    return digest([_sorted_lines(listed.keys.items.filter(marks > 0))])


def gold_digest(gold: ItemList, names: pl.Series | None = None) -> str:
    """The same for the same judgements, in any order."""
    lines, marks = gold.keys.items, gold.grades
    if (groups := _group_names(gold, names)) is not None:
        lines = groups + "\t" + lines
    if marks.dtype != bool:
        lines = lines + "\t" + pl.Series(marks).cast(pl.String)
    parts = [lines] if marks.all() else [lines.filter(marks > 0), lines.filter(marks == 0)]
    return digest(map(_sorted_lines, parts))


def _sorted_lines(lines: pl.Series) -> str:
    return str(lines.sort().str.join("\n").item())
