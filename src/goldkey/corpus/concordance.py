"""Words in their context, a line for each occurrence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.corpus.blocks import TokenBlock
from goldkey.corpus.spacing import NO_SPACE, unmarked
from goldkey.corpus.token_ids import BORDER

_CONTEXT_CHARACTERS = 45
_OVERLAP = 100  # Tokens: the widest window.
_LINE_END = re.compile(r"[\r\n\0]")


class ContextLine(NamedTuple):
    """One occurrence as it is written, with what stands before and after it in its line."""

    left: str
    match: str
    right: str


def context_lines(block: TokenBlock, spans: Sequence[tuple[int, int]]) -> list[ContextLine]:
    """A line for each pair of places in the block: the match's first token and its last."""
    if not spans:
        return []
    written, reach = block.written(), _CONTEXT_CHARACTERS

    def text(start: int, stop: int) -> str:
        return "".join(written[max(start, 0) : stop].to_list())

    pieces = pl.Series(
        [
            text(*ends)
            for first, last in spans
            for ends in pairwise([first - reach, first, last + 1, last + 1 + reach])
        ]
    )
    # A treebank's punctuation stands apart, as it does beside the match.
    pieces = unmarked(pieces.str.replace_all(NO_SPACE + r"( \p{Po}(?:\s|$))", "$1"))
    lines = []
    for left, match, right in pieces.reshape((-1, 3)).to_list():
        left, right = _LINE_END.split(left)[-1], _LINE_END.split(right)[0]
        line = _shortened(left[::-1])[::-1], match, _shortened(right)
        lines.append(ContextLine(*(" ".join(piece.split()) for piece in line)))
    return lines


def with_overlap(blocks: Iterable[TokenBlock]) -> Iterator[tuple[TokenBlock, int]]:
    """Each block, after the end of the one before if a line goes on; and that end's length."""
    before = None
    for block in blocks:
        if before is None:
            yield block, 0
        else:
            words = np.append(end := before.words[-_OVERLAP:], block.words)
            yield TokenBlock(words, forms=words, written=partial(_joined, before, block)), len(end)
        before = block if len(block.words) and block.words[-1] > BORDER else None


def _joined(before: TokenBlock, block: TokenBlock) -> pl.Series:
    written = block.written()  # The space at which the line was cut is in neither block's tokens.
    return pl.concat([before.written()[-_OVERLAP:], " " + written[:1], written[1:]])


def _shortened(text: str) -> str:
    """Cut after a word, if there is a space to cut at."""
    if len(text) <= _CONTEXT_CHARACTERS:
        return text
    head = text[: _CONTEXT_CHARACTERS + 1]
    return head.rpartition(" ")[0].strip() or head
