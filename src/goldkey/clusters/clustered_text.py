"""Clustered documents as token ids, whose terms are counted a share at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints, distinct, ranges
from goldkey.corpus.blocks import TokenReader
from goldkey.corpus.readers.text import Texts
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.token_ids import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress

_TOKENS_PER_SHARE = 2**19
_MOST_SHARES = 128  # Each is found by a pass over all the tokens.
_STRETCH = 2**18

T = TypeVar("T")


class ClusteredText:
    def __init__(
        self,
        parts: Iterable[tuple[Array, pl.Series]],
        rules: TokenRules,
        stoplist: StopList,
        progress: Progress,
    ) -> None:
        """Each part holds some documents' cluster numbers, and their texts. No text is kept."""
        reader, tokens, numbers = TokenReader(rules), bytearray(), [np.empty(0, np.int32)]
        for clusters, texts in parts:
            numbers.append(clusters)
            for block in reader.blocks([Texts(texts)]):
                tokens += block.words.data
        self._ids, self._progress = np.frombuffer(tokens, np.int32), progress
        self._ends = np.flatnonzero(self._ids == BORDER)
        self.cluster_of = np.concatenate(numbers)
        self.clusters = int(self.cluster_of.max(initial=0)) + 1
        self.tokens = len(self._ids)
        self.words = reader.words()
        self.is_stopped = stoplist.matches(self.words, rules)

    def hide(self, is_hidden: Bools) -> None:
        """Turn these words into breaks, which no term crosses."""
        shown = np.where(is_hidden, BREAK, np.arange(len(is_hidden), dtype=np.int32))
        shown[BORDER] = BORDER
        for _, ids in self._stretches():
            ids[:] = shown.take(ids)

    def by_first_word(self, count: Callable[[Ints], T]) -> list[T]:
        """Call `count` with the places of some words, until it has had every word's."""
        sizes = np.zeros(len(self.words), np.int64)
        for _, ids in self._stretches():
            np.add.at(sizes, ids, 1)
        sizes[: BORDER + 1] = 0

        def places(low: int, high: int) -> Ints:
            return np.concatenate(
                [
                    start + ((ids >= low) & (ids < high)).nonzero()[0]
                    for start, ids in self._stretches()
                ]
            )

        return self._in_shares(sizes, lambda low, high: count(places(max(low, BORDER + 1), high)))

    def by_cluster(self, count: Callable[[Ints], T]) -> list[T]:
        """Call `count` with the places of some clusters' tokens, until it has had every one's."""
        lengths = np.diff(self._ends, prepend=-1)

        def places(low: int, high: int) -> Ints:
            chosen = (self.cluster_of >= low) & (self.cluster_of < high)
            return ranges((self._ends + 1 - lengths)[chosen], lengths[chosen])

        sizes = np.bincount(self.cluster_of, lengths)
        return self._in_shares(sizes, lambda low, high: count(places(low, high)))

    def ngrams(self, starts: Ints, sizes: Sequence[int]) -> Iterator[list[Array]]:
        """For each size, the n-grams at these ascending places: their document, then the words."""
        per_document = np.diff(starts.searchsorted(self._ends, "right"), prepend=0)
        columns = [np.arange(len(self._ends), dtype=np.int32).repeat(per_document)]
        for size in range(1, max(sizes) + 1):
            words = self._ids.take(starts + (size - 1))
            whole = (words > BORDER).nonzero()[0]
            starts, columns = starts[whole], [column[whole] for column in [*columns, words]]
            if size in sizes:
                yield columns

    def _in_shares(self, sizes: Array, work: Callable[[int, int], T]) -> list[T]:
        """`work(low, high)` for ranges of `sizes` that add up to about one share each."""
        step = max(_TOKENS_PER_SHARE, int(sizes.sum()) // _MOST_SHARES)
        cuts = sizes.cumsum().searchsorted(np.arange(step, sizes.sum(), step))
        shares = list(pairwise(distinct(np.array([0, *cuts, len(sizes)])).tolist()))
        results = []
        with ThreadPoolExecutor(2) as pool:
            for result in pool.map(lambda share: work(*share), shares):
                results.append(result)
                self._progress("counting terms", len(results), len(shares))
        return results

    def _stretches(self) -> Iterator[tuple[int, Array]]:
        """Short enough to stay in the processor's cache."""
        return ((at, self._ids[at : at + _STRETCH]) for at in range(0, len(self._ids), _STRETCH))
