"""Words in their context, a line for each occurrence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.part import Part, TextPart
from goldkey.corpus.token_ids import BORDER
from goldkey.corpus.words import TokenRules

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

    lines = []
    for first, last in spans:
        left = _LINE_END.split(text(first - reach, first))[-1]
        right = _LINE_END.split(text(last + 1, last + 1 + reach))[0]
        pieces = _shortened(left[::-1])[::-1], text(first, last + 1), _shortened(right)
        lines.append(ContextLine(*(" ".join(piece.split()) for piece in pieces)))
    return lines


def with_overlap(blocks: Iterable[TokenBlock]) -> Iterator[tuple[TokenBlock, int]]:
    """Each block, after the end of the one before if a line goes on; and that end's length."""
    before = None
    for block in blocks:
        if before is None:
            yield block, 0
        else:
            end = before.words[-_OVERLAP:]
            yield TokenBlock(np.append(end, block.words), partial(_joined, before, block)), len(end)
        before = block if len(block.words) and block.words[-1] > BORDER else None


def _joined(before: TokenBlock, block: TokenBlock) -> pl.Series:
    written = block.written()  # The space at which the line was cut is in neither block's tokens.
    return pl.concat([before.written()[-_OVERLAP:], " " + written[:1], written[1:]])


def concordance(
    parts: Sequence[Part],
    candidates: Iterable[str],
    rules: TokenRules,
    lines: int = 3,
    window: int | None = None,
    any_order: bool = False,
) -> dict[str, list[ContextLine]]:
    """The first few occurrences of each candidate. Reading stops once all have enough.

    Args:
        parts: The corpus.
        candidates: Words or phrases, spelled in any case.
        rules: What a word is.
        lines: The most occurrences of each candidate.
        window: The most tokens over which its words may spread. None is side by side.
        any_order: Its words may also stand the other way round.
    """
    found: dict[str, list[ContextLine]] = {candidate: [] for candidate in candidates}
    is_plain = all(isinstance(part, TextPart) for part in parts)
    wanted = {c: rules.words(c) if is_plain else rules.fold(c).split() for c in found}
    reader = TokenReader(rules, written=True)
    for block in reader.blocks(parts):
        ids = _ids(reader.words(), {word for words in wanted.values() for word in words})
        hits: list[tuple[str, tuple[int, int]]] = []
        for candidate, words in wanted.items():
            if words and all(word in ids for word in words):
                phrase = [ids[word] for word in words]
                orders = [phrase, phrase[::-1]] if any_order else [phrase]
                spans = {s for order in orders for s in _spans(block.words, order, window, lines)}
                hits += [(candidate, s) for s in sorted(spans)[: lines - len(found[candidate])]]
        made = context_lines(block, [span for _, span in hits])
        for (candidate, _), line in zip(hits, made, strict=True):
            found[candidate].append(line)
        if not (wanted := {c: words for c, words in wanted.items() if len(found[c]) < lines}):
            break
    return found


def _ids(vocabulary: pl.Series, words: set[str]) -> dict[str, int]:
    places = vocabulary.is_in(list(words)).arg_true()
    return dict(zip(vocabulary.gather(places), places, strict=True))


def _spans(
    ids: Array, phrase: list[int], window: int | None, most: int
) -> Iterator[tuple[int, int]]:
    """The first places where the phrase's words follow each other in the window, with no break."""
    starts = ends = np.flatnonzero(ids == phrase[0])
    for word in phrase[1:]:
        places = np.append(np.flatnonzero(ids == word), 2 * len(ids) + (window or len(phrase)))
        ends = places[places[:-1].searchsorted(ends, side="right")]
    is_near = ends - starts < (window or len(phrase))
    for start, end in zip(starts[is_near].tolist(), ends[is_near].tolist(), strict=True):
        if most and (ids[start:end] > BORDER).all():
            most -= 1
            yield start, end


def _shortened(text: str) -> str:
    """Cut after a word, if there is a space to cut at."""
    if len(text) <= _CONTEXT_CHARACTERS:
        return text
    head = text[: _CONTEXT_CHARACTERS + 1]
    return head.rpartition(" ")[0].strip() or head
