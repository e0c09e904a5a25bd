"""Token lists packed into arrays, as the word-based scorers need them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import numpy as np

from goldkey.arrays import Array, Floats, Ints
from goldkey.corpus.tokens import split_at_heads, tokens
from goldkey.threads import ordered_map

GAP = -1
"""A term id that matches nothing, and that no phrase crosses."""

MOST_TERMS = 2**31
"""Keys pack two ids as `first * MOST_TERMS + second`."""

_WORTH_BULK_CHARACTERS = 3_000_000  # Below this, loading Polars costs more than it saves.

Words = Sequence[str | None]
"""Tokens, with None for a gap that no phrase crosses."""


def text_words(text: str) -> Words:
    first, *rest = map(tokens, split_at_heads(text))
    return [*first, *chain.from_iterable([None, *stretch] for stretch in rest)]


@dataclass(frozen=True)
class PackedTexts:
    """Term ids end to end, with a gap after each document."""

    terms: Array
    owners: Array
    count: int

    def bigrams(self) -> tuple[Ints, Ints]:
        """Where each pair of neighbouring terms starts, and a key for the pair."""
        starts = np.flatnonzero((self.terms[:-1] != GAP) & (self.terms[1:] != GAP))
        return starts, self.terms[starts] * np.int64(MOST_TERMS) + self.terms[starts + 1]


class TermIds:
    """An id for each term, given as the term is first met."""

    _DROPPED = -2

    def __init__(self, term_of: Callable[[str], str | None]) -> None:
        """`term_of` gives a token's term (itself, or its stem), or None for a stop word."""
        self.terms: dict[str, int] = {}
        self._term_of = term_of
        self._ids: dict[str | None, int] = {None: GAP}

    def pack(self, documents: Iterable[Words]) -> PackedTexts:
        words: list[str | None] = []
        lengths = []
        for document in documents:
            words += document
            words.append(None)
            lengths.append(len(document) + 1)
        # In sorted order, so that sums of floats do not depend on the order of the input.
        new = sorted(filter(None, set(words).difference(self._ids)))
        self._ids.update(zip(new, self._ids_of(new), strict=True))
        packed = np.fromiter(map(self._ids.__getitem__, words), dtype=np.int64, count=len(words))
        kept = packed != self._DROPPED
        owners = np.arange(len(lengths)).repeat(lengths)
        return PackedTexts(packed[kept], owners[kept], len(lengths))

    def pack_texts(self, texts: Sequence[str]) -> PackedTexts:
        """As `pack(map(text_words, texts))`, but on long input faster, and in 32-bit arrays."""
        if not any(total > _WORTH_BULK_CHARACTERS for total in accumulate(map(len, texts))):
            return self.pack(map(text_words, texts))
        import polars as pl

        from goldkey.corpus.readers.text import Texts, text_blocks
        from goldkey.corpus.tokenizer import Tokenizer
        from goldkey.corpus.vocabulary import BORDER, BREAK, NO_WORDS, Vocabulary
        from goldkey.corpus.words import TokenRules

        # Only a `<head>` is a gap here, so each stretch around one is read as a document.
        stretches: Any = texts
        owners = np.arange(len(texts), dtype=np.int32)
        if not isinstance(texts, pl.Series) or texts.str.contains("(?i)</head>").any():
            by_text = list(map(split_at_heads, texts))
            owners = owners.repeat(list(map(len, by_text)))
            # A NUL would be read as a space, which a head may hold.
            stretches = (stretch.replace("\0", "\n") for some in by_text for stretch in some)
        rules, seen = TokenRules(split_words=True, cross_punctuation=True), Vocabulary(NO_WORDS)
        utf8 = text_blocks(Texts(stretches).utf8())
        blocks, words = [ids for _, ids in Tokenizer(rules, seen).ids(utf8)], seen.strings()
        del seen  # Its table would raise the peak of memory.
        order = words.arg_sort().to_numpy()
        order = order[order > BORDER]
        ids = np.empty(len(words), np.int32)
        ids[BREAK], ids[BORDER] = self._DROPPED, GAP
        ids[order] = self._ids_of(words.gather(order).to_list())
        terms = np.concatenate([x.compress(x != self._DROPPED) for x in map(ids.take, blocks)])
        lengths = np.diff(np.flatnonzero(terms == GAP), prepend=-1)
        return PackedTexts(terms, owners.repeat(lengths), len(texts))

    def _ids_of(self, words: Iterable[str]) -> list[int]:
        known, terms = self.terms, map(self._term_of, words)
        return [known.setdefault(term, len(known)) if term else self._DROPPED for term in terms]


def row_blocks(rows: int, columns: int) -> list[slice]:
    """A matrix in parts that stay in the processor's cache."""
    step = max(2**16 // columns, 1)
    return [slice(start, start + step) for start in range(0, rows, step)]


def by_rows(shape: tuple[int, int], of_rows: Callable[[slice], Array]) -> Floats:
    """A matrix that threads make a few rows at a time."""
    matrix = np.empty(shape)

    def fill(rows: slice) -> None:
        matrix[rows] = of_rows(rows)

    list(ordered_map(fill, row_blocks(*shape)))
    return matrix
