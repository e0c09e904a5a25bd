"""When two items are the same item, and finding the same ones quickly among millions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.corpus.spelling import fold_word
from goldkey.tables.strings import transformed

_NEEDS_FOLDING = r"[^ -;=-@\[-^`-~]"
_NEEDS_SPACING = r"[^\S ]|  |^ | $"
_UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]"
_SPACE_IN_UNSPACED = f"({_UNSPACED_LETTER}) ({_UNSPACED_LETTER})"


def item_keys(items: pl.Series, exact: bool) -> pl.Series:
    """Items folded as a corpus's words are, with `_`, `<>` and runs of white space as one space."""
    if exact:
        return items
    places = items.str.contains(f"{_NEEDS_FOLDING}|  |^ | $").arg_true()
    if places.is_empty():
        return items
    keys = transformed(items.gather(places), _NEEDS_FOLDING, _folded)
    if keys.str.contains(_NEEDS_SPACING).any():
        keys = keys.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()
    # An n-gram has spaces between its words even where the script has none. Matches cannot
    # overlap, so this may take two rounds.
    while keys.str.contains(_SPACE_IN_UNSPACED).any():
        keys = keys.str.replace_all(_SPACE_IN_UNSPACED, "${1}${2}")
    return keys if len(keys) == len(items) else items.clone().scatter(places, keys)


def _folded(text: str) -> str:
    return fold_word(text).replace("_", " ").replace("<>", " ")


def count_shared(items: pl.Series, others: pl.Series) -> int:
    """How many of `others` are among `items`."""
    return int(item_keys(others, False).is_in(item_keys(items, False).implode()).sum())


@dataclass(frozen=True, eq=False)
class Keys:
    """What identifies each row: its item's key and, if there are groups, its group's number.

    Hashes only narrow a search down. The keys themselves decide, so a collision does no harm.
    """

    items: pl.Series
    groups: Array | None = None

    def __len__(self) -> int:
        return len(self.items)

    def taking(self, rows: Array) -> "Keys":
        return Keys(self.items.gather(rows), None if self.groups is None else self.groups[rows])

    def first_rows(self) -> Array | None:
        """For each row, the first row with its key; None if no key repeats."""
        ordered = np.sort(self._hashes)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(repeated):
            return None
        suspects = self._rows_with(repeated)
        first = suspects.select(pl.col("row").min().over("item", "group")).to_series()
        if first.equals(suspects["row"]):
            return None
        firsts = np.arange(len(self), dtype=np.uint32)
        firsts[suspects["row"].to_numpy()] = first.to_numpy()
        return firsts

    def matches(self, other: "Keys") -> tuple[Array, Array]:
        """The rows whose key is in `other`, and the row of `other` that each matches."""
        theirs = other._frame(np.arange(len(other)))
        pairs = self._rows_with(other._hashes).join(theirs, on=["item", "group"])
        return pairs["row"].to_numpy(), pairs["row_right"].to_numpy()

    @cached_property
    def _hashes(self) -> Array:
        hashes = self.items.hash().to_numpy(writable=True)
        if self.groups is not None:
            hashes += self.groups
        return hashes

    def _rows_with(self, hashes: Array) -> pl.DataFrame:
        is_wanted = pl.Series(self._hashes).is_in(pl.Series(hashes).implode())
        return self._frame(is_wanted.arg_true().to_numpy())

    def _frame(self, rows: Array) -> pl.DataFrame:
        groups = np.zeros(len(rows), np.uint32) if self.groups is None else self.groups[rows]
        return pl.DataFrame({"row": rows, "item": self.items.gather(rows), "group": groups})
