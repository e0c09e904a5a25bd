"""Finding a list's items in the gold: by their keys, and then by two spellings that lose detail."""

from collections.abc import Callable

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.items import Keys

_SHARP_S = "ß|SS"
_OUTER_SIGNS = r"^\W+|[^\w+#%]+$"


def gold_matches(listed: ItemList, gold: ItemList, exact: bool) -> tuple[Array, Array]:
    """The list's rows that the gold has, and the gold's row for each."""
    assert listed.keys is not None and listed.items is not None
    assert gold.keys is not None and gold.items is not None
    serves_every_group = listed.group_ids is not None and gold.group_ids is None
    keys = Keys(listed.keys.items) if serves_every_group else listed.keys
    rows, gold_rows = keys.matches(gold.keys)
    if exact:
        return rows, gold_rows
    # Which of the gold's items and of the list's get a second look, and in what spelling.
    retries: list[tuple[str, str, Callable[[pl.Series], pl.Series]]] = [
        (_SHARP_S, _SHARP_S, lambda items: items.str.to_uppercase())  # STRASSE may be Straße.
    ]
    if listed.is_from_corpus:  # `.NET core` is counted as `net core`.
        retries.append((_OUTER_SIGNS, "", lambda items: items.str.replace_all(_OUTER_SIGNS, "")))
    for in_gold, in_list, respell in retries:
        if len(gold_left := _unmatched(gold.items, in_gold, gold_rows)):
            left = _unmatched(listed.items, in_list, rows)
            ours, theirs = keys.taking(left), gold.keys.taking(gold_left)
            more, gold_more = Keys(respell(ours.items), ours.groups).matches(
                Keys(respell(theirs.items), theirs.groups)
            )
            once = _one_to_one(more, gold_more)
            rows = np.append(rows, left[more[once]])
            gold_rows = np.append(gold_rows, gold_left[gold_more[once]])
    return rows, gold_rows


def _unmatched(items: pl.Series, pattern: str, matched: Array) -> Array:
    is_left = items.str.contains(pattern).to_numpy(writable=True)
    is_left[matched] = False
    return np.flatnonzero(is_left)


def _one_to_one(rows: Array, gold_rows: Array) -> Array:
    """The pairs in which neither row has stood before."""
    return np.intersect1d(
        np.unique(rows, return_index=True)[1], np.unique(gold_rows, return_index=True)[1]
    )
