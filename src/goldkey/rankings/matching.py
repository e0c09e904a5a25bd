"""When two items are the same item, and finding the same ones quickly among millions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import polars as pl

from goldkey.arrays import Array, look_up
from goldkey.corpus.language import Language, choose_language
from goldkey.corpus.tokens import fold_word
from goldkey.errors import InputError, listed, option, quoted
from goldkey.tables.series import transformed

Stem = Callable[[str], str]

_NEEDS_FOLDING = r"[^ -;=-@\[-^`-~]"
_UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]"
_SPACE_IN_UNSPACED = f"({_UNSPACED_LETTER}) ({_UNSPACED_LETTER})"

_GOLD_SAMPLE, _LIST_SAMPLE = 300, 5000
# A stemmer changes most words of ordinary keyphrases (Inspec's: 64%), and few
# stems (there: 4%).
_MOST_CHANGED = 0.25
_INFLECTED = ("s", "ed", "ing")


@dataclass(frozen=True)
class Matching:
    exact: bool
    language: Language
    stem: Stem | None = None

    @classmethod
    def of(cls, items: pl.Series, exact: bool, stem: bool, code: str | None) -> "Matching":
        """Only stems are worth identifying the items' language for."""
        language = choose_language(code, items if stem else ())  # type: ignore[arg-type]
        return cls(exact and not stem, language, _stemmer(language) if stem else None)

    def __str__(self) -> str:
        """For the signature."""
        return "exact" if self.exact else f"stem-{self.language.code}" if self.stem else "folded"

    def spelled(self, items: pl.Series) -> pl.Series:
        if self.exact or items.is_empty():
            return items
        if self.language.has_dotless_i:
            items = items.str.replace_many({"I": "ı", "İ": "i"})
        if self.stem is None:
            return folded(items)
        stems = [" ".join(map(self.stem, item.split())) for item in folded(items)]
        return pl.Series(stems, dtype=pl.String)


def folded(items: pl.Series) -> pl.Series:
    """Items folded as a corpus's words are, with `_`, `<>` and runs of white space as one space."""
    needs_work = items.str.contains(f"{_NEEDS_FOLDING}|  |^ | $")
    if not needs_work.any():
        return items
    keys = transformed(items.filter(needs_work), _NEEDS_FOLDING, _folded_text)
    if keys.str.contains(r"[^\S ]|  |^ | $").any():
        keys = keys.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()
    # An n-gram has spaces between its words even where the script has none. Matches cannot
    # overlap, so this may take two rounds.
    while keys.str.contains(_SPACE_IN_UNSPACED).any():
        keys = keys.str.replace_all(_SPACE_IN_UNSPACED, "${1}${2}")
    return keys if len(keys) == len(items) else items.clone().scatter(needs_work.arg_true(), keys)


def _folded_text(text: str) -> str:
    return fold_word(text).replace("_", " ").replace("<>", " ")


def _stemmer(language: Language) -> Stem:
    """For English NLTK's Porter stemmer, as published golds use it; for the rest, Snowball's."""
    if language.is_english:
        from nltk.stem.porter import PorterStemmer  # NLTK takes a second to import.

        return cache(PorterStemmer().stem)
    if (stem := language.stemmer()) is None:
        raise InputError(
            f"there is no stemmer for the language {quoted(language.code)}; "
            f"name another with {option('language')}, or leave out {option('stem', True)}"
        )
    return cache(stem)


def require_unstemmed(name: str, gold: pl.Series, items: pl.Series, language: Language) -> None:
    """Refuse a gold whose words hardly change when stemmed, and are stems of the listed words."""
    words, stem = _words(gold, _GOLD_SAMPLE), language.stemmer()
    if not words or not stem or sum(stem(w) != w for w in words) > _MOST_CHANGED * len(words):
        return
    # A gold of lemmas has `network` for `networks`; only stems have `servic` for `service`.
    vocabulary = _words(items, _LIST_SAMPLE)
    stems = {stem(word) for word in vocabulary if not word.endswith(_INFLECTED)}
    if len(cut := sorted((words & stems) - vocabulary)) > 1:
        raise InputError(
            f"{name} holds stems, such as {listed(cut[:3])}; match by stems with "
            f"{option('stem', True)}, or letter for letter with {option('exact', True)}"
        )


def _words(items: pl.Series, most: int) -> set[str]:
    return set(filter(str.isalpha, " ".join(items.head(most).to_list()).split()))


@dataclass(frozen=True, eq=False)
class Keys:
    """What identifies each row: its item's key and, if there are groups, its group's number.

    Rows are paired by their hashes, and the keys confirm it. After a collision, `seed` changes.
    """

    items: pl.Series
    groups: Array | None = None
    seed: int = 0

    @cached_property
    def first_rows(self) -> Array | None:
        """For each row, the first row with its key; None if no key repeats."""
        ordered = np.sort(self._hashes)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(repeated):
            return None
        rows = self._rows_like(repeated)
        _, first, places = np.unique(self._hashes[rows], return_index=True, return_inverse=True)
        firsts = np.arange(len(self.items), dtype=np.uint32)
        firsts[rows] = rows[first][places]
        is_confirmed = self.items[rows].equals(self.items[firsts[rows]])
        return firsts if is_confirmed else replace(self, seed=self.seed + 1).first_rows

    def matches(self, other: "Keys") -> tuple[Array, Array]:
        """The rows whose key is in `other`, and the row of `other` that each matches."""
        if other.groups is None and self.groups is not None:  # It serves every group.
            return replace(self, groups=None).matches(other)
        rows, order = self._rows_like(other._hashes), other._hashes.argsort()
        rows = rows[self._hashes[rows].argsort()]  # A search in order stays in the cache.
        places, is_found = look_up(other._hashes[order], self._hashes[rows])
        rows, other_rows = rows[is_found], order[places[is_found]]
        if self.items[rows].equals(other.items[other_rows]):
            return rows, other_rows
        return replace(self, seed=self.seed + 1).matches(replace(other, seed=self.seed + 1))

    @cached_property
    def _hashes(self) -> Array:
        hashes = self.items.hash(self.seed).to_numpy(writable=True)
        if self.groups is not None:
            hashes += self.groups
        return hashes

    def _rows_like(self, hashes: Array) -> Array:
        """The rows that have one of these hashes, and a few whose hashes merely end alike."""
        mask = 2 ** (len(hashes).bit_length() + 4) - 1
        is_wanted = np.zeros(mask + 1, bool)
        is_wanted[hashes.astype(np.uint32) & mask] = True
        return np.flatnonzero(is_wanted[self._hashes.astype(np.uint32) & mask])
