"""A paired permutation test for any figure of two rankings, whose cost hardly grows with length.

If two rankings are equally good, each item might as well have had its two ranks the other way
round (Bandos, Rockette and Gur, 2005). So swap them at random, and see how large a gap that gives.

Two things keep it quick. Ranks are counted in a few hundred bins, and items are dealt into buckets
that are swapped whole. The counts of all permutations are then a product of two small matrices.
"""

import math
from collections.abc import Callable, Iterator, Sequence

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


def signed_counts(
    classes: Sequence[Array], ends: Ints, truth: Bools, grades: Floats | None, draws: int, seed: int
) -> Iterator[Array]:
    """For each list: the five arrays that `Steps` begins with, by bin and by permutation.

    An item counts 1 where it stays and −1 where it is swapped. In the first permutation all stay.
    One more bin, the last, is for the items that a list lacks.
    """
    random = np.random.default_rng(seed)
    shape = 2 * len(ends) + 2, min(len(truth), _BUCKETS)
    buckets = _dealt(classes, truth, random)
    signs = random.integers(2, size=(shape[1], draws + 1), dtype=bool) * np.float32(2) - 1
    signs[:, 0] = 1

    def signed(shares: Array, cells: Array, amounts: Array | None = None) -> Array:
        table = np.bincount(cells, amounts, math.prod(shape)).reshape(shape)
        is_filled = table.any(axis=1)
        by_class = table[is_filled].astype(np.float32) @ signs
        return np.asarray(shares[:, is_filled] @ by_class)

    for own in classes:
        shares = _shares_of_bins(np.bincount(own, minlength=shape[0]), ends)
        cells = own * np.intp(shape[1]) + buckets
        hits, size = signed(shares, cells[truth]), signed(shares, cells)
        gain = hits if grades is None else signed(shares, cells, grades)
        counts = np.stack([hits, size, gain, np.zeros_like(size), np.zeros_like(hits)])
        for row in range(1, len(size)):  # Several times as fast as `cumsum` down the columns.
            np.add(counts[3:, row - 1], counts[1::-1, row - 1], out=counts[3:, row])
        yield counts


def _shares_of_bins(sizes: Ints, ends: Ints) -> Array:
    """Each class's share in each bin. A tie is spread evenly over the ranks that it spans.

    Were it kept whole, a swap would split it in two, and push the lower half out of the top n.
    """
    above = sizes.cumsum() - sizes
    through_bin = (ends[:, None] - above).clip(0, sizes) / sizes.clip(min=1)
    through_bin[:, -1] = 0  # The unlisted items.
    return np.asarray(np.diff(through_bin, axis=0, prepend=0, append=1), dtype=np.float32)


def _dealt(classes: Sequence[Array], truth: Bools, random: "np.random.Generator") -> Array:
    """A bucket for each item, dealt in an order that the order of the rows does not change.

    Positives come last in that order, so that a few of them never share a bucket.
    """
    row_bits = np.uint64(len(truth).bit_length())
    keys = np.zeros(len(truth), dtype=np.uint64)
    for own in classes:
        keys += own
        keys *= random.integers(2**63, dtype=np.uint64) | np.uint64(1)
    keys >>= row_bits + np.uint64(1)
    keys <<= row_bits
    keys[truth] |= np.uint64(2**63)
    keys |= np.arange(len(truth), dtype=np.uint64)
    keys.sort()
    keys &= (np.uint64(1) << row_bits) - np.uint64(1)
    buckets = np.empty(len(truth), dtype=np.uint16)
    # Long lists are dealt at random: in turn, all buckets would be alike, and show no spread.
    in_turn = random.permutation(min(len(truth), _BUCKETS))
    order = random.integers(len(in_turn), size=len(truth), dtype=np.uint16)
    order[-len(in_turn) :] = in_turn
    buckets[keys.view(np.int64)] = order
    return buckets


def swapped_gaps(
    figure: Callable[[Steps], Array], a: Array, b: Array, never_found: int, ideal: Steps
) -> Array:
    """In each permutation, the figure of the first list less that of the second."""
    rows = np.append(np.flatnonzero(a[0, :-1, 0] + b[0, :-1, 0]), -1)  # Steps need a positive.
    a, b = a[:, rows], b[:, rows]
    middle, shift = (a[..., :1] + b[..., :1]) / 2, (a - b) / 2
    first, second = (
        _steps(counts, never_found, ideal) for counts in (middle + shift, middle - shift)
    )
    return np.subtract(figure(first), figure(second), dtype=np.float64)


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
    observed, permuted = float(gaps[0]), gaps[1:]
    spread = math.sqrt(permuted @ permuted / len(permuted))
    if min(abs(observed), spread) < _ROUNDING:
        return 0.0, 1.0
    reached = int(np.count_nonzero(np.abs(permuted) > abs(observed) - slack))
    z, p = observed / spread, (reached + 1) / len(gaps)
    if reached < _FEWEST_COUNTED:
        p = min(p, student_p((abs(observed) - slack) / spread, len(permuted)))
    return z, p
