"""Ways to pick occurrences from a block of tokens. All of them feed the same counter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple, Protocol

import numpy as np

from goldkey.arrays import Array, Bools, Ints
from goldkey.collocations.tag_pattern import TagPattern
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.tagsets import UNIVERSAL_RELATIONS
from goldkey.corpus.token_ids import BORDER
from goldkey.errors import InputError, require_range

MOST_WINDOW, MOST_CHOICES = 100, 1000

Places = list[Ints]
"""For each word of the occurrences, its position in the block."""


class Tokens(NamedTuple):
    """A block of token ids, with the attributes that were asked for. See `TokenBlock`."""

    words: Array
    tags: Array | None
    heads: Array | None
    relations: Array | None
    starts: int
    """Occurrences start before this position. The next block repeats the tokens after it."""
    reader: TokenReader


class Picker(Protocol):
    @property
    def size(self) -> int:
        """The words in an occurrence."""

    @property
    def reach(self) -> int:
        """How many tokens of the next block an occurrence may need."""

    @property
    def choices(self) -> int:
        """The most occurrences for each token."""

    def places(self, tokens: Tokens) -> Places: ...


@dataclass(frozen=True)
class NgramWindow:
    """Any `size` words in order that fit in `window` consecutive ones."""

    size: int
    window: int

    def __post_init__(self) -> None:
        require_range("window", self.window, self.size, MOST_WINDOW)
        if self.choices > MOST_CHOICES:
            raise InputError(
                f"a window of {self.window} starts {self.choices:,} {self.size}-grams at "
                f"every token, over the limit of {MOST_CHOICES:,}; choose a smaller one"
            )

    @property
    def reach(self) -> int:
        return self.window - 1

    @property
    def choices(self) -> int:
        return comb(self.window - 1, self.size - 1)

    def places(self, tokens: Tokens) -> Places:
        is_word, count = tokens.words > BORDER, tokens.starts
        unbroken = is_word[:count].copy()
        found = []
        for last in range(self.window):
            unbroken &= is_word[last : last + count]
            if last >= self.size - 1:
                starts = unbroken.nonzero()[0]
                for middle in combinations(range(1, last), max(self.size - 2, 0)):
                    offsets = (*middle, last) if last else ()
                    found.append([starts, *(starts + offset for offset in offsets)])
        return list(map(np.concatenate, zip(*found, strict=True))) if found[1:] else found[0]


@dataclass(frozen=True)
class Dependencies:
    """A head and then its dependent, in any of these relations."""

    relations: frozenset[str]
    size, reach, choices = 2, 0, 1

    def places(self, tokens: Tokens) -> Places:
        assert tokens.heads is not None and tokens.relations is not None
        names = ({name, UNIVERSAL_RELATIONS.get(name)} for name in tokens.reader.relations())
        is_wanted = np.array([not self.relations.isdisjoint(both) for both in names])
        dependents = is_wanted.take(tokens.relations).nonzero()[0]
        heads = tokens.heads[dependents].astype(np.int64)
        are_words = (tokens.words[heads] > BORDER) & (tokens.words[dependents] > BORDER)
        return _rows([heads, dependents], (heads >= 0) & are_words)


@dataclass(frozen=True)
class _Derived:
    """A picker that works on another's occurrences."""

    source: Picker

    @property
    def size(self) -> int:
        return self.source.size

    @property
    def reach(self) -> int:
        return self.source.reach

    @property
    def choices(self) -> int:
        return self.source.choices


@dataclass(frozen=True)
class Matching(_Derived):
    """The occurrences whose parts of speech fit a pattern."""

    pattern: TagPattern

    def places(self, tokens: Tokens) -> Places:
        assert tokens.tags is not None
        places = self.source.places(tokens)
        tags = list(map(tokens.tags.take, places))
        return _rows(places, self.pattern.matches(tags, tokens.reader.tags()))


@dataclass(frozen=True)
class Containing(_Derived):
    """The occurrences that hold a word."""

    word: str

    def places(self, tokens: Tokens) -> Places:
        places = self.source.places(tokens)
        is_word = tokens.words == tokens.reader.word_id(self.word)
        return _rows(places, np.logical_or.reduce(list(map(is_word.take, places))))


@dataclass(frozen=True)
class Backward(_Derived):
    """The pairs whose second word comes first in the text."""

    def places(self, tokens: Tokens) -> Places:
        first, second = places = self.source.places(tokens)
        return _rows(places, second < first)


@dataclass(frozen=True)
class BothWays(_Derived):
    """Each pair as it stands, and turned round."""

    @property
    def choices(self) -> int:
        return 2 * self.source.choices

    def places(self, tokens: Tokens) -> Places:
        first, second = self.source.places(tokens)
        return [np.append(first, second), np.append(second, first)]


@dataclass(frozen=True)
class EachWord(_Derived):
    """Every word of every occurrence, on its own."""

    @property
    def size(self) -> int:
        return 1

    @property
    def choices(self) -> int:
        return self.source.size * self.source.choices

    def places(self, tokens: Tokens) -> Places:
        return [np.concatenate(self.source.places(tokens))]


def _rows(places: Sequence[Ints], is_kept: Bools) -> Places:
    rows = is_kept.nonzero()[0]
    return [column.take(rows) for column in places]
