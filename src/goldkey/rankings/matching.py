"""How items are compared, and the other spellings by which a listed item finds the gold's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.items import Keys, folded
from goldkey.rankings.stems import Stem, stemmed

_SHARP_S = "ß|SS"
_OUTER_SIGNS = r"^\W+|[^\w+#%]+$"


@dataclass(frozen=True)
class Matching:
    exact: bool = False
    language: Language = DEFAULT_LANGUAGE
    stem: Stem | None = None

    def __str__(self) -> str:
        """For the signature."""
        return "exact" if self.exact else f"stem-{self.language.code}" if self.stem else "folded"

    def spelled(self, items: pl.Series) -> pl.Series:
        if self.exact:
            return items
        if self.language.has_dotless_i:
            items = items.str.replace_many({"I": "ı", "İ": "i"})
        return stemmed(folded(items), self.stem) if self.stem else folded(items)


def respelled(listed: ItemList, gold: ItemList, matching: Matching) -> ItemList:
    """The list, with the gold's key for each item that the gold has only in another spelling.

    Two forms of one keyphrase thus become one item.
    """
    for ours, theirs in _other_spellings(listed, gold, matching):
        places, gold_places = _keys(listed, *ours).matches(_keys(gold, *theirs))
        rows, gold_rows = ours[0][places], theirs[0][gold_places]
        is_new = np.ones(len(rows), bool)
        is_new[listed.taking(rows).keys.matches(gold.keys)[0]] = False
        keys = listed.keys.items.clone().scatter(rows[is_new], gold.keys.items[gold_rows[is_new]])
        listed = replace(listed, spellings=keys)
    return listed


_Spellings = tuple[Array, pl.Series]
"""Some rows, and a spelling of each."""


def _other_spellings(
    listed: ItemList, gold: ItemList, matching: Matching
) -> Iterator[tuple[_Spellings, _Spellings]]:
    """Spellings of listed items, each with the gold's that they may equal."""
    if listed.forms is not None:
        yield _each(matching.spelled(listed.forms)), _each(gold.keys.items)
    # Stemming a stem may cut it further, so a gold also answers to its words as they stand.
    for rule in [matching, replace(matching, stem=None)] if matching.stem else [matching]:
        if gold.forms is not None:
            forms = gold.forms.to_frame("form").with_row_index().explode("form").drop_nulls()
            yield _each(listed.keys.items), (forms["index"].to_numpy(), rule.spelled(forms["form"]))
        if rule is not matching:
            yield _each(listed.keys.items), _each(rule.spelled(gold.items))
    if listed.is_from_corpus and not matching.exact:  # `.NET core` is counted as `net core`.
        yield _each(listed.keys.items), _each(gold.keys.items.str.replace_all(_OUTER_SIGNS, ""))
    if not matching.exact and gold.items.str.contains(_SHARP_S).any():
        yield _in_capitals(listed), _in_capitals(gold)


def _each(spellings: pl.Series) -> _Spellings:
    return np.arange(len(spellings)), spellings


def _in_capitals(listed: ItemList) -> _Spellings:
    """STRASSE may be Straße, though Masse is not Maße."""
    rows = listed.items.str.contains(_SHARP_S).arg_true().to_numpy()
    return rows, listed.keys.items[rows].str.to_uppercase()


def _keys(listed: ItemList, rows: Array, spellings: pl.Series) -> Keys:
    return Keys(spellings, None if listed.group_ids is None else listed.group_ids[rows])
