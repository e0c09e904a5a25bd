"""The one tie-aware walk down a ranking, from which every curve and figure derives."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Bools, Ints, runs, starts_run

_LARGE = 200_000
_SEARCH_BLOCK = 8192


class Sweep(NamedTuple):
    """Where each distinct score of a positive stands among all scores, lowest first."""

    ordered: Array
    """Every score, ascending."""
    hits: Ints
    """The positives that have each such score."""
    below: Ints
    """The items that score less."""
    through: Ints
    """The items that score less or the same."""
    positives: int

    def doubled_wins(self) -> int:
        """Mann and Whitney's U times two: 2 for each negative below a positive, 1 for a tie."""
        return int((self.below + self.through).dot(self.hits)) - self.positives**2

    def every_step(self) -> tuple[Array, Ints, Ints]:
        """Each distinct score from the top, with the TP and FP that score at least that."""
        starts = starts_run(self.ordered).nonzero()[0][::-1]
        hits_at = np.zeros(len(self.ordered), dtype=np.int64)
        hits_at[self.below] = self.hits
        tp = hits_at.take(starts).cumsum()
        return self.ordered.take(starts), tp, len(self.ordered) - starts - tp


def sweep(truth: Bools, scores: Array) -> Sweep:
    """Sorts values rather than indices, which NumPy does several times as fast."""
    if len(scores) < _LARGE:
        ordered = _sorted_copy(scores)
        values, hits, positives = _positive_scores(truth, scores)
        below, through = ordered.searchsorted(values), ordered.searchsorted(values, "right")
        return Sweep(ordered, hits, below, through, positives)

    with ThreadPoolExecutor(2) as pool:
        sorting = pool.submit(_sorted_copy, scores)
        values, hits, positives = _positive_scores(truth, scores)
        ordered = sorting.result()
        below, through = np.empty_like(hits), np.empty_like(hits)

        def locate(first_block: int) -> None:
            for start in range(first_block * _SEARCH_BLOCK, len(values), 2 * _SEARCH_BLOCK):
                block = slice(start, start + _SEARCH_BLOCK)
                below[block], through[block] = _located(ordered, values[block], hits[block])

        list(pool.map(locate, range(2)))
    return Sweep(ordered, hits, below, through, positives)


def _sorted_copy(scores: Array) -> Array:
    ordered = scores.copy()
    ordered.sort()
    return ordered


def _positive_scores(truth: Bools, scores: Array) -> tuple[Array, Ints, int]:
    positives = scores.compress(truth)
    positives.sort()
    return *runs(positives), len(positives)


def _located(ordered: Array, values: Array, hits: Ints) -> tuple[Ints, Ints]:
    """Searches only the stretch that holds these values, and twice only where a negative ties."""
    low = ordered.searchsorted(values[0])
    stretch = ordered[low : ordered.searchsorted(values[-1], "right")]
    below = stretch.searchsorted(values)
    through = below + hits
    tied = (stretch.take(through, mode="clip") == values).nonzero()[0]
    through[tied] = stretch.searchsorted(values[tied], "right")
    return below + low, through + low
