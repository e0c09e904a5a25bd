"""Resampling a list, at a cost that hardly grows with its length.

A coin for each item splits the list into two halves, and each half, counted twice, is a resample
(half-sampling: McCarthy, 1969). The halves are independent samples, so the gap between their
figures measures the standard error. The usual bootstrap overstates it for precision at small n.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Array, Ints, distinct
from goldkey.rankings.single import SingleList
from goldkey.stats.steps import Steps, ratio

_GROWTH = 1.1
_COINS = 64
_BUCKETS = 1024
_SIGNS = np.float32(1), np.float32(-1)


@dataclass(frozen=True, eq=False)
class Bins:
    """A list cut into a few hundred stretches, each of which a resample treats as one tie.

    At the top a stretch is a single item; further down it adds a tenth to the hits or to the
    misses so far. Finer order than that changes a figure's spread by too little to matter.
    """

    corners: Ints
    """The corners of the curve at which the stretches end."""
    hits: Ints
    misses: Ints

    @classmethod
    def of(cls, listed: SingleList, lengths: Sequence[int]) -> "Bins":
        """A stretch also ends at each of the `lengths`, unless that is inside a tie."""
        curve, hits, misses = listed.curve, listed.hits, listed.misses
        hit_marks = np.append(_marks(hits), hits - _marks(hits))
        wanted = [
            curve.tp.searchsorted(hit_marks),
            curve.fp.searchsorted(_marks(misses)),
            curve.passed.searchsorted(np.append(lengths, hits + misses).clip(max=hits + misses)),
        ]
        ends = distinct(np.concatenate(wanted).clip(min=1))
        # A long tie or run of misses is not merged with what precedes it.
        last = curve.passed[ends] - curve.passed[ends - 1]
        is_long = 4 * last > np.diff(curve.passed[ends], prepend=0)
        ends = distinct(np.append(ends, ends[is_long] - 1))
        tp, fp = curve.tp[ends].clip(max=hits), curve.fp[ends].clip(max=misses)
        is_filled = np.diff(tp + fp, prepend=0) > 0
        return cls(ends[is_filled], *(np.diff(x[is_filled], prepend=0) for x in (tp, fp)))


def _marks(count: int) -> Ints:
    """1, 2, 3… up to `count`, with gaps that grow."""
    powers = _GROWTH ** np.arange(np.log(max(count, 1)) / np.log(_GROWTH))
    return np.append(powers.astype(np.int64), count)


def standard_error(resampled: Array) -> float:
    """Of a figure, from its value in each resample. NaN if it is defined in none."""
    gaps = np.subtract(*resampled.reshape(2, -1), dtype=np.float64)
    gaps = gaps[~np.isnan(gaps)]
    return math.sqrt(gaps @ gaps / len(gaps)) / 2 if len(gaps) else math.nan


def resample_alone(listed: SingleList, lengths: Sequence[int], resamples: int, seed: int) -> Steps:
    """Resamples of one list's own items, which do not depend on the lists beside it."""
    bins, random = Bins.of(listed, lengths), np.random.default_rng(seed)
    lost = _halved(np.array([listed.curve.positives - listed.hits]), resamples, random)[0]
    hits, misses = (_halved(counts, resamples, random) for counts in (bins.hits, bins.misses))
    none = np.zeros_like(lost)
    return _steps(listed, bins, hits, misses, None, (none, none), lost)


def _halved(counts: Ints, resamples: int, random: np.random.Generator) -> Array:
    """Twice the heads among so many coins. Of more than 64, 64 are tossed and scaled."""
    coins = counts.clip(1, _COINS)[:, None]
    tosses = random.bit_generator.random_raw((len(counts), resamples // 2))
    tosses >>= (_COINS - coins).astype(np.uint64)
    excess = np.subtract(2 * np.bitwise_count(tosses), coins.astype(np.float32))
    excess *= np.sqrt(counts[:, None] / coins, dtype=np.float32)
    return _both_halves(counts, excess)


def _both_halves(counts: Array, excess: Array) -> Array:
    """From how far heads outnumber tails: first the resamples of heads, then those of tails."""
    whole = counts.astype(np.float32)[:, None]
    return np.hstack([whole + excess, whole - excess]).clip(min=0)


def resample_together(
    lists: Sequence[SingleList], lengths: Sequence[int], resamples: int, seed: int
) -> Iterator[Steps]:
    """Resamples of each list, in which an item has the same coin in every list.

    Items are dealt at random into buckets that share a coin, so that a resample is a product of
    two small matrices.
    """
    random, truth, grades = np.random.default_rng(seed), lists[0].truth, lists[0].grades
    all_bins = [Bins.of(listed, lengths) for listed in lists]
    places = [_places(listed, bins) for listed, bins in zip(lists, all_bins, strict=True)]
    buckets = _dealt(places, len(truth), random)
    count = min(len(truth), _BUCKETS)
    signs = np.where(random.integers(2, size=(count, resamples // 2), dtype=bool), *_SIGNS)
    never_found = _halved(np.array([lists[0].never_found]), resamples, random)[0]

    def resampled(cells: Array, rows: int, amounts: Array | None = None) -> Array:
        table = np.bincount(cells, amounts, rows * count).reshape(rows, count)
        counts, excess = table.sum(axis=1), np.zeros((rows, resamples // 2), dtype=np.float32)
        excess[counts > 0] = table[counts > 0].astype(np.float32) @ signs
        return _both_halves(counts, excess)

    for listed, bins, place in zip(lists, all_bins, places, strict=True):
        cells = place * np.intp(count)
        cells += buckets
        rows = 2 * len(bins.hits) + 2
        counts = resampled(cells, rows)
        misses, hits = counts[::2], counts[1::2]
        gain = None if grades is None else resampled(cells, rows, grades)[1:-1:2]
        yield _steps(
            listed, bins, hits[:-1], misses[:-1], gain, (hits[-1], misses[-1]), never_found
        )


def _places(listed: SingleList, bins: Bins) -> Array:
    """For each item, twice its bin, plus 1 if it is positive. Unlisted items are one more bin."""
    sizes = np.diff(bins.corners, prepend=0, append=len(listed.curve.tp))
    places: Array = (2 * np.arange(len(sizes), dtype=np.uint16)).repeat(sizes)[listed.segments]
    if (held := listed.ranking.held) is not None:
        places[~held] = 2 * len(bins.hits)
    places += listed.truth
    return places


def _dealt(places: Sequence[Array], size: int, random: np.random.Generator) -> Array:
    """A random bucket for each item. Items are first sorted, so that row order changes nothing."""
    row_bits = np.uint64(size.bit_length())
    keys = np.zeros(size, dtype=np.uint64)
    for place in places:
        keys += place
        keys *= random.integers(2**63, dtype=np.uint64) | np.uint64(1)
    keys >>= row_bits
    keys <<= row_bits
    keys |= np.arange(size, dtype=np.uint64)
    keys.sort()
    keys &= (np.uint64(1) << row_bits) - np.uint64(1)
    buckets = np.empty(size, dtype=np.uint16)
    buckets[keys.view(np.int64)] = (
        random.permutation(size)
        if size <= _BUCKETS
        else random.integers(_BUCKETS, size=size, dtype=np.uint16)
    )
    return buckets


def _steps(
    listed: SingleList,
    bins: Bins,
    hits: Array,
    misses: Array,
    gain: Array | None,
    unlisted: tuple[Array, Array],
    never_found: Array,
) -> Steps:
    size = hits + misses
    scale = ratio(np.array(listed.hits + listed.misses, dtype=np.float32), size.sum(axis=0))
    above, kept = _sums_before(size), bins.hits > 0
    size, above, hits = size[kept] * scale, above[kept] * scale, hits[kept] * scale
    return Steps(
        hits=hits,
        size=size,
        gain=hits if gain is None else gain[kept] * scale,
        above=above,
        hits_above=_sums_before(hits),
        positives=hits.sum(axis=0) + unlisted[0] + never_found,
        negatives=misses.sum(axis=0) * scale + unlisted[1],
        unlisted_hits=unlisted[0],
        unlisted_misses=unlisted[1],
        ideal=listed.ideal,  # Not resampled: it only scales the difference between two nDCGs.
    )


def _sums_before(rows: Array) -> Array:
    """Row by row, which is several times as fast as `cumsum` down the columns."""
    sums = np.zeros_like(rows)
    for row in range(1, len(rows)):
        np.add(sums[row - 1], rows[row - 1], out=sums[row])
    return sums
