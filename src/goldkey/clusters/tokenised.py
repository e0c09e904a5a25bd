"""Documents as token ids, split once and never changed. Terms are counted a share at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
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
from goldkey.threads import ordered_map

_TOKENS_PER_SHARE = 2**19
_MOST_SHARES = 128  # Each is found by a pass over all the tokens.
_STRETCH = 2**18  # Short enough to stay in the processor's cache.
_NUMBER_OR_LETTER = r"^[\d.,:/%+#-]+$|^[a-z]$"

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class TokenisedTexts:
    """Four bytes for each word; no text is kept.

    Attributes:
        ids: Each token's place in `words`, with a BORDER after each document.
        words: The vocabulary.
        is_stopped: For each of `words`, whether it is a stop word.
    """

    ids: Array
    words: pl.Series
    is_stopped: Bools
    progress: Progress

    @classmethod
    def read(
        cls,
        parts: Iterable[pl.Series],
        rules: TokenRules,
        stoplist: StopList,
        progress: Progress,
        content_only: bool = True,
    ) -> "TokenisedTexts":
        """With `content_only`, stop words, numbers and letters are breaks, which no term spans."""
        reader, tokens = TokenReader(rules), bytearray()
        for texts in parts:
            for block in reader.blocks([Texts(texts)]):
                tokens += block.words.data
        ids, words = np.frombuffer(tokens, np.int32), reader.words()
        is_stopped = stoplist.matches(words, rules)
        if content_only:
            is_hidden = is_stopped | words.str.contains(_NUMBER_OR_LETTER).to_numpy()
            shown = np.where(is_hidden, BREAK, np.arange(len(words), dtype=np.int32))
            shown[BORDER] = BORDER
            for _, stretch in _stretches(ids):
                stretch[:] = shown.take(stretch)
        return cls(ids, words, is_stopped, progress)

    @cached_property
    def ends(self) -> Ints:
        """The place of each document's BORDER."""
        return np.flatnonzero(self.ids == BORDER)

    @property
    def lengths(self) -> Ints:
        """Each document's tokens, with its BORDER."""
        return np.diff(self.ends, prepend=-1)

    def only(self, is_kept: Bools) -> "TokenisedTexts":
        """Some of the documents."""
        return replace(self, ids=self.ids[is_kept.repeat(self.lengths)])

    def by_first_word(self, count: Callable[[Ints], T]) -> list[T]:
        """Call `count` with the places of some words, until it has had every word's."""
        sizes = np.zeros(len(self.words), np.int64)
        for _, ids in _stretches(self.ids):
            np.add.at(sizes, ids, 1)
        sizes[: BORDER + 1] = 0

        def places(low: int, high: int) -> Ints:
            return np.concatenate(
                [
                    start + ((ids >= low) & (ids < high)).nonzero()[0]
                    for start, ids in _stretches(self.ids)
                ]
            )

        return self._in_shares(sizes, lambda low, high: count(places(max(low, BORDER + 1), high)))

    def by_cluster(self, cluster_of: Array, count: Callable[[Ints], T]) -> list[T]:
        """Call `count` with the places of some clusters' tokens, until it has had every one's."""
        lengths = self.lengths

        def places(low: int, high: int) -> Ints:
            chosen = (cluster_of >= low) & (cluster_of < high)
            return ranges((self.ends + 1 - lengths)[chosen], lengths[chosen])

        sizes = np.bincount(cluster_of, lengths)
        return self._in_shares(sizes, lambda low, high: count(places(low, high)))

    def ngrams(self, starts: Ints, sizes: Sequence[int]) -> Iterator[list[Array]]:
        """For each size, the n-grams at these ascending places: their document, then the words."""
        per_document = np.diff(starts.searchsorted(self.ends, "right"), prepend=0)
        columns = [np.arange(len(self.ends), dtype=np.int32).repeat(per_document)]
        for size in range(1, max(sizes) + 1):
            words = self.ids.take(starts + (size - 1))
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
        for result in ordered_map(lambda share: work(*share), shares):
            results.append(result)
            self.progress("counting terms", len(results), len(shares))
        return results


def _stretches(ids: Array) -> Iterator[tuple[int, Array]]:
    return ((at, ids[at : at + _STRETCH]) for at in range(0, len(ids), _STRETCH))
