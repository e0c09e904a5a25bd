"""Counting n-grams in a stream, in memory that follows the number of distinct ones."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Ints
from goldkey.collocations.tally import Tally
from goldkey.corpus.token_ids import BORDER, BREAK
from goldkey.errors import InputError, require_range
from goldkey.tables.marginals import marginal_names, marginal_positions

MOST_WINDOW, MOST_CHOICES = 100, 1000

_LEAST_BATCH = 2_000_000


@dataclass(frozen=True)
class NgramWindow:
    """Any `size` tokens in order that fit in `window` consecutive ones."""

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
    def choices(self) -> int:
        return comb(self.window - 1, self.size - 1)

    def occurrences(self, ids: Array) -> tuple[list[Array], list[Ints]]:
        """The n-grams that start before the last `window - 1` ids: their words, and starts."""
        count = len(ids) - self.window + 1
        is_word = ids > BORDER
        unbroken = is_word[:count].copy()
        columns: list[list[Array]] = [[] for _ in range(self.size)]
        all_starts = []
        for last in range(self.window):
            unbroken &= is_word[last : last + count]
            if last < self.size - 1:
                continue
            starts = unbroken.nonzero()[0]
            for middle in combinations(range(1, last), max(self.size - 2, 0)):
                all_starts.append(starts)
                for column, offset in zip(columns, (0, *middle, last), strict=False):
                    column.append(ids[offset:].take(starts))
        return list(map(np.concatenate, columns)), all_starts


class Candidates(NamedTuple):
    frame: pl.DataFrame
    """Columns `w1`, `w2`… with places in `words`; `count`; and the marginals."""
    words: Sequence[str]
    total: int


def word_names(size: int) -> list[str]:
    return [f"w{position + 1}" for position in range(size)]


def count_ngrams(
    blocks: Iterable[Array], ngrams: NgramWindow, lookahead: Iterable[Array] = ()
) -> Tally:
    """The n-grams that start in these blocks of token ids. They may end in the `lookahead`."""
    reach = ngrams.window - 1
    total = Tally.of([np.empty(0, np.int32)] * ngrams.size)

    def add(ids: Array) -> None:
        nonlocal total
        total = total.plus(Tally.of(ngrams.occurrences(ids)[0]))

    def batches() -> Iterator[Array]:
        waiting, length = [np.empty(0, np.int32)], 0
        for ids in blocks:
            waiting.append(ids)
            length += len(ids)
            # Batches grow with the total, so that merging them costs a fixed share of the time.
            while length > (step := max(_LEAST_BATCH, len(total.counts)) // ngrams.choices) + reach:
                joined = np.concatenate(waiting) if waiting[1:] else waiting[0]
                yield joined[: step + reach]
                waiting, length = [joined[step:]], length - step
        yield np.concatenate([*waiting, _first_ids(lookahead, reach)])

    with ThreadPoolExecutor(1) as pool:  # One batch is sorted while the next is read.
        adding = pool.submit(lambda: None)
        for batch in batches():
            adding.result()
            adding = pool.submit(add, batch)
        adding.result()
    return total


def _first_ids(pieces: Iterable[Array], count: int) -> Array:
    ids = np.empty(0, np.int32)
    for piece in pieces:
        if len(ids := np.append(ids, piece)) >= count:
            break
    return np.append(ids, np.full(count, BREAK, np.int32))[:count]


def candidates_of(tally: Tally, words: Sequence[str], min_count: int) -> Candidates:
    size, rows = len(tally.columns), np.flatnonzero(tally.counts >= min_count)
    with ThreadPoolExecutor(2) as pool:
        marginals = pool.map(lambda some: tally.marginal(some, rows), marginal_positions(size))
        columns = [*(column[rows] for column in tally.columns), tally.counts[rows], *marginals]
    names = [*word_names(size), "count", *marginal_names(size)]
    return Candidates(
        pl.DataFrame(dict(zip(names, columns, strict=True))), words, int(tally.counts.sum())
    )


def numbered(frame: pl.DataFrame, size: int, total: int = 0) -> Candidates:
    """From a frame whose `w1`, `w2`… hold the words themselves."""
    names = word_names(size)
    words = pl.concat(frame[name] for name in names).unique()
    places = pl.col(names).cast(pl.Enum(words)).to_physical()
    return Candidates(frame.with_columns(places), words.to_list(), total)
