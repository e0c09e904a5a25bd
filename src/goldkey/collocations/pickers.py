"""Ways to pick occurrences from a block of tokens. All of them feed the same counter."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Bools, Ints
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.tagsets import are_relations
from goldkey.corpus.token_ids import BORDER

Places = list[Ints]
"""For each word of the occurrences, its position in the block."""


class Tokens(NamedTuple):
    """A block of tokens to pick from.

    Attributes:
        starts: Occurrences start before this position. The next block repeats the tokens after it.
    """

    block: TokenBlock
    starts: int
    reader: TokenReader


def ngrams(tokens: Tokens, length: int, window: int, fits: Sequence[Bools] = ()) -> Places:
    """Any `length` words in order that fit in `window` consecutive ones.

    `fits` has the tokens that may stand as each word, if that is known. A wide window has very
    many n-grams, and this saves making those that are not wanted.
    """
    is_word, count = tokens.block.words > BORDER, tokens.starts
    unbroken = is_word[:count].copy()
    found = []
    for last in range(window):
        unbroken &= is_word[last : last + count]
        if last >= length - 1:
            for middle in combinations(range(1, last), max(length - 2, 0)):
                offsets, is_start = (*middle, last) if last else (), unbroken
                for is_fit, offset in zip(fits, (0, *offsets), strict=False):
                    is_start = is_start & is_fit[offset : offset + count]
                starts = is_start.nonzero()[0]
                found.append([starts, *(starts + offset for offset in offsets)])
    return list(map(np.concatenate, zip(*found, strict=True))) if found[1:] else found[0]


def dependencies(tokens: Tokens, relations: frozenset[str]) -> Places:
    """A head and then its dependent, in any of these relations."""
    block = tokens.block
    is_wanted = np.array(are_relations(tokens.reader.relations(), relations))
    dependents = is_wanted.take(block.relations).nonzero()[0]
    heads = block.heads[dependents].astype(np.int64)
    are_words = (block.words[heads] > BORDER) & (block.words[dependents] > BORDER)
    return kept([heads, dependents], (heads >= 0) & are_words)


def neighbours(tokens: Tokens, window: int, node: str | None) -> Places:
    """A word and then its neighbour, on either side: of the `node`, or without one of any word."""
    pairs = ngrams(tokens, 2, window)
    sides = [pairs, pairs[::-1]]
    if node is not None:
        is_node = tokens.block.words == tokens.reader.word_id(node)
        sides = [kept(side, is_node.take(side[0])) for side in sides]
    return list(map(np.append, *sides))


def kept(places: Places, is_kept: Bools) -> Places:
    rows = is_kept.nonzero()[0]
    return [column.take(rows) for column in places]
