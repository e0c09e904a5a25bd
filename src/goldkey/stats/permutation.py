"""A paired permutation test for any figure of two rankings, whose cost hardly grows with length.

If two rankings are equally good, each item might as well have had its two ranks the other way
round (Bandos, Rockette and Gur, 2005). So swap them at random, and see how large a gap that gives.

Two things keep it quick. Ranks are counted in a few hundred bins, and items are dealt into buckets
that are swapped whole. The counts of all permutations are then a product of two small matrices.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints, distinct
from goldkey.stats.distributions import student_p
from goldkey.stats.steps import Steps

_GROWTH = 1.1
"""A bin spans a tenth of its rank. Finer order moves a figure too little to matter."""
_BUCKETS = 512
_ROUNDING = 1e-6  # The permutations are in single precision.
_FEWEST_COUNTED = 5
"""If fewer permutations reach the gap, their share is too coarse a p to correct for many tests,
and p is read from their spread."""


def bin_ends(items: int, positives: int, lengths: Sequence[int]) -> Ints:
    """Each bin's last rank. Bins are finest at the top, and where a perfect list's hits end."""
    offsets = (_GROWTH ** np.arange(math.log(items + 1, _GROWTH))).astype(np.int64)
    near_last_hit = positives - offsets[::2], positives + offsets[::2]
    ends = np.concatenate([offsets, *near_last_hit, [positives, items, *lengths]])
    return distinct(ends.clip(1, items))


def rank_classes(scores: Array, ordered: Array, held: Bools | None, ends: Ints) -> Array:
    """Numbers the items from the top: alike if they share a bin, or a tie that may span several.

    `ordered` has the scores, ascending. Items that the list lacks get the number 2 × bins + 1.
    """
    at_ends = distinct(ordered[-ends])
    lower = at_ends.searchsorted(scores)
    classes = (2 * (len(at_ends) - lower)).astype(np.uint16)
    classes -= at_ends.take(lower, mode="clip") == scores
    if held is not None:
        classes[~held] = 2 * len(ends) + 1
    return classes


class SwappedList:
    """One list's items, by class and by permutation: each counts 1 if it stays, and −1 if not."""

    def __init__(self, sums: list[Array], sizes: Ints, ends: Ints) -> None:
        self._sums, self._is_filled = sums, sizes > 0
        above = sizes.cumsum() - sizes
        self._share_through = (ends[:, None] - above).clip(0, sizes) / sizes.clip(min=1)
        self._share_through[:, -1] = 0  # The unlisted items get a bin of their own, the last.
        self._counts: dict[bool, Array] = {}

    def counts(self, keeps_ties: bool) -> Array:
        """The five arrays that `Steps` begins with, by bin and by permutation.

        A tie that is kept stands whole at its last rank, as AP takes it. Otherwise it is spread
        evenly over its ranks, lest a swap split it in two and push a half out of the top n.
        """
        if keeps_ties not in self._counts:
            through = np.floor(self._share_through) if keeps_ties else self._share_through
            shares = np.diff(through[:, self._is_filled], axis=0, prepend=0, append=1)
            hits, size, gain = (shares.astype(np.float32) @ sums for sums in self._sums)
            counts = np.stack([hits, size, gain, np.zeros_like(size), np.zeros_like(hits)])
            for row in range(1, len(size)):  # Several times as fast as `cumsum` down the columns.
                np.add(counts[3:, row - 1], counts[1::-1, row - 1], out=counts[3:, row])
            self._counts[keeps_ties] = counts
        return self._counts[keeps_ties]


def swapped_lists(
    classes: Sequence[Array], ends: Ints, truth: Bools, grades: Floats | None, draws: int, seed: int
) -> Iterator[SwappedList]:
    """The same permutations for each list's `rank_classes`. In the first, all items stay."""
    random = np.random.default_rng(seed)
    shape = 2 * len(ends) + 2, min(len(truth), _BUCKETS)
    buckets = _dealt(classes, truth, random)
    signs = random.integers(2, size=(shape[1], draws + 1), dtype=bool) * np.float32(2) - 1
    signs[:, 0] = 1

    def table(cells: Array, amounts: Array | None = None) -> Array:
        return np.bincount(cells, amounts, math.prod(shape)).reshape(shape)

    for own in classes:
        cells = own * np.intp(shape[1]) + buckets
        hits, items = table(cells[truth]), table(cells)
        gain, sizes = hits if grades is None else table(cells, grades), items.sum(axis=1)
        sums = [counts[sizes > 0].astype(np.float32) @ signs for counts in (hits, items, gain)]
        yield SwappedList(sums, sizes, ends)


def _dealt(classes: Sequence[Array], truth: Bools, random: "np.random.Generator") -> Array:
    """A bucket for each item, dealt in an order that the order of the rows does not change.

    Positives come last in that order, so that a few of them never share a bucket.
    """
    # Long lists are dealt at random: in turn, all buckets would be alike, and show no spread.
    in_turn = random.permutation(min(len(truth), _BUCKETS))
    order = random.integers(len(in_turn), size=len(truth), dtype=np.uint16)
    order[-len(in_turn) :] = in_turn
    buckets = np.empty_like(order)
    buckets[np.lexsort([*classes, truth])] = order
    return buckets


def swapped_steps(a: Array, b: Array, never_found: int, ideal: Steps) -> list[Steps]:
    """The two lists as they are in each permutation, from the `counts` of each."""
    rows = np.append(np.flatnonzero(a[0, :-1, 0] + b[0, :-1, 0]), -1)  # Steps need a positive.
    a, b = a[:, rows], b[:, rows]
    middle, shift = (a[..., :1] + b[..., :1]) / 2, (a - b) / 2
    return [_steps(counts, never_found, ideal) for counts in (middle + shift, middle - shift)]


def _steps(counts: Array, never_found: int, ideal: Steps) -> Steps:
    hits, size, gain, above, hits_above = counts
    found = hits_above[-1] + hits[-1]
    return Steps(
        hits=hits[:-1],
        size=size[:-1],
        gain=gain[:-1],
        above=above[:-1],
        hits_above=hits_above[:-1],
        positives=found + never_found,
        negatives=above[-1] + size[-1] - found,
        unlisted_hits=hits[-1],
        unlisted_misses=size[-1] - hits[-1],
        ideal=ideal,
    )


def permutation_test(gaps: Array, slack: float = _ROUNDING) -> tuple[float, float]:
    """The first gap over the spread of the others, and its two-sided p among them.

    A gap within `slack` of the first counts as reaching it.
    """
    observed, permuted = float(gaps[0]), gaps[1:].astype(np.float64)
    spread = math.sqrt(permuted @ permuted / len(permuted))
    if min(abs(observed), spread) < _ROUNDING:
        return 0.0, 1.0
    reached = int(np.count_nonzero(np.abs(permuted) > abs(observed) - slack))
    z, p = observed / spread, (reached + 1) / len(gaps)
    if reached < _FEWEST_COUNTED:
        p = min(p, student_p((abs(observed) - slack) / spread, len(permuted)))
    return z, p
