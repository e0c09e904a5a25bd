"""Ways to pick occurrences from a block of tokens. All of them feed the same counter."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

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


class Picker(ABC):
    """A way to pick occurrences.

    Attributes:
        size: The words in an occurrence.
        reach: How many tokens of the next block an occurrence may need.
        choices: The most occurrences for each token.
    """

    def __init__(self, size: int, reach: int, choices: int) -> None:
        self.size, self.reach, self.choices = size, reach, choices

    @abstractmethod
    def places(self, tokens: Tokens) -> Places: ...


class NgramWindow(Picker):
    """Any `size` words in order that fit in `window` consecutive ones."""

    def __init__(self, size: int, window: int) -> None:
        require_range("window", window, size, MOST_WINDOW)
        super().__init__(size, window - 1, comb(window - 1, size - 1))
        if self.choices > MOST_CHOICES:
            raise InputError(
                f"a window of {window} starts {self.choices:,} {size}-grams at "
                f"every token, over the limit of {MOST_CHOICES:,}; choose a smaller one"
            )

    def places(self, tokens: Tokens) -> Places:
        is_word, count = tokens.block.words > BORDER, tokens.starts
        unbroken = is_word[:count].copy()
        found = []
        for last in range(self.reach + 1):
            unbroken &= is_word[last : last + count]
            if last >= self.size - 1:
                for middle in combinations(range(1, last), max(self.size - 2, 0)):
                    offsets, is_start = (*middle, last) if last else (), unbroken
                    for fits, offset in zip(tokens.fits, (0, *offsets), strict=False):
                        is_start = is_start & fits[offset : offset + count]
                    starts = is_start.nonzero()[0]
                    found.append([starts, *(starts + offset for offset in offsets)])
        return list(map(np.concatenate, zip(*found, strict=True))) if found[1:] else found[0]


class Dependencies(Picker):
    """A head and then its dependent, in any of these relations."""

    def __init__(self, relations: frozenset[str]) -> None:
        super().__init__(size=2, reach=0, choices=1)
        self.relations = relations

    def places(self, tokens: Tokens) -> Places:
        block = tokens.block
        names = ({name, UNIVERSAL_RELATIONS.get(name)} for name in tokens.reader.relations())
        is_wanted = np.array([not self.relations.isdisjoint(both) for both in names])
        dependents = is_wanted.take(block.relations).nonzero()[0]
        heads = block.heads[dependents].astype(np.int64)
        are_words = (block.words[heads] > BORDER) & (block.words[dependents] > BORDER)
        return _rows([heads, dependents], (heads >= 0) & are_words)


class MatchingTags(Picker):
    """The occurrences whose parts of speech fit a pattern."""

    def __init__(self, source: Picker, pattern: TagPattern) -> None:
        super().__init__(source.size, source.reach, source.choices)
        self.source, self.pattern = source, pattern

    def places(self, tokens: Tokens) -> Places:
        tags, names = tokens.block.tags, tokens.reader.tags()
        fits = tokens.fits or [fits.take(tags) for fits in self.pattern.fitting(self.size, names)]
        places = self.source.places(tokens._replace(fits=fits))
        return _rows(places, self.pattern.matches(list(map(tags.take, places)), names))


class Neighbours(Picker):
    """A word and then its neighbour, on either side: of the `node`, or without one of any word."""

    def __init__(self, source: Picker, node: str | None) -> None:
        super().__init__(2, source.reach, 2 * source.choices)
        self.source, self.node = source, node

    def places(self, tokens: Tokens) -> Places:
        left, right = self.source.places(tokens._replace(fits=()))
        if self.node is None:
            return [np.append(left, right), np.append(right, left)]
        is_node = tokens.block.words == tokens.reader.word_id(self.node)
        sides = (_rows(pairs, is_node.take(pairs[0])) for pairs in ([left, right], [right, left]))
        return list(map(np.append, *sides))


def _rows(places: Sequence[Ints], is_kept: Bools) -> Places:
    rows = is_kept.nonzero()[0]
    return [column.take(rows) for column in places]
