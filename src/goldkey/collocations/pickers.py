"""Ways to pick occurrences from a block of tokens. All of them feed the same counter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple, Protocol

import numpy as np

from goldkey.arrays import Bools, Ints
from goldkey.collocations.tag_pattern import TagPattern
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.tagsets import UNIVERSAL_RELATIONS
from goldkey.corpus.token_ids import BORDER
from goldkey.errors import InputError, require_range

MOST_WINDOW, MOST_CHOICES = 100, 1000

Places = list[Ints]
"""For each word of the occurrences, its position in the block."""


class Tokens(NamedTuple):
    """A block of tokens to pick from.

    Attributes:
        starts: Occurrences start before this position. The next block repeats the tokens after it.
        fits: For each word of an n-gram, the tokens that may stand there, if that is known. A
            wide window has very many n-grams, and this saves making those that are not wanted.
    """

    block: TokenBlock
    starts: int
    reader: TokenReader
    fits: Sequence[Bools] = ()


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
        is_word, count = tokens.block.words > BORDER, tokens.starts
        unbroken = is_word[:count].copy()
        found = []
        for last in range(self.window):
            unbroken &= is_word[last : last + count]
            if last >= self.size - 1:
                for middle in combinations(range(1, last), max(self.size - 2, 0)):
                    offsets, is_start = (*middle, last) if last else (), unbroken
                    for fits, offset in zip(tokens.fits, (0, *offsets), strict=False):
                        is_start = is_start & fits[offset : offset + count]
                    starts = is_start.nonzero()[0]
                    found.append([starts, *(starts + offset for offset in offsets)])
        return list(map(np.concatenate, zip(*found, strict=True))) if found[1:] else found[0]


@dataclass(frozen=True)
class Dependencies:
    """A head and then its dependent, in any of these relations."""

    relations: frozenset[str]
    size, reach, choices = 2, 0, 1

    def places(self, tokens: Tokens) -> Places:
        block = tokens.block
        names = ({name, UNIVERSAL_RELATIONS.get(name)} for name in tokens.reader.relations())
        is_wanted = np.array([not self.relations.isdisjoint(both) for both in names])
        dependents = is_wanted.take(block.relations).nonzero()[0]
        heads = block.heads[dependents].astype(np.int64)
        are_words = (block.words[heads] > BORDER) & (block.words[dependents] > BORDER)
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
        tags, names = tokens.block.tags, tokens.reader.tags()
        fits = tokens.fits or [fits.take(tags) for fits in self.pattern.fitting(self.size, names)]
        places = self.source.places(tokens._replace(fits=fits))
        return _rows(places, self.pattern.matches(list(map(tags.take, places)), names))


@dataclass(frozen=True)
class Backward(_Derived):
    """The pairs whose second word comes first in the text."""

    def places(self, tokens: Tokens) -> Places:
        first, second = places = self.source.places(tokens)
        return _rows(places, second < first)


@dataclass(frozen=True)
class Neighbours(_Derived):
    """A word and then its neighbour, on either side: of the `node`, or without one of any word."""

    node: str | None = None

    @property
    def choices(self) -> int:
        return 2 * self.source.choices

    def places(self, tokens: Tokens) -> Places:
        left, right = self.source.places(tokens._replace(fits=()))
        if self.node is None:
            return [np.append(left, right), np.append(right, left)]
        is_node = tokens.block.words == tokens.reader.word_id(self.node)
        sides = (_rows(pairs, is_node.take(pairs[0])) for pairs in ([left, right], [right, left]))
        return list(map(np.append, *sides))


@dataclass(frozen=True)
class LastWord(_Derived):
    """The last word of every occurrence, on its own."""

    @property
    def size(self) -> int:
        return 1

    def places(self, tokens: Tokens) -> Places:
        return self.source.places(tokens)[-1:]


def _rows(places: Sequence[Ints], is_kept: Bools) -> Places:
    rows = is_kept.nonzero()[0]
    return [column.take(rows) for column in places]
