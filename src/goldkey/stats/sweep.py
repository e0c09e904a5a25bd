"""The one tie-aware walk down a ranking, and the ROC curve that it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints, distinct, runs, starts_run
from goldkey.stats.steps import Steps
from goldkey.threads import ordered_map

_LARGE = 200_000
_CACHED, _SAMPLE = 2**15, 2**13

T = TypeVar("T")

_BLOCK = 2**17


class HitRanks(NamedTuple):
    """Where each distinct score of a positive stands among all scores, lowest first."""

    hits: Ints
    """The positives that have that score."""
    below: Ints
    """The items that score less."""
    through: Ints
    """The items that score less or the same."""

    def rank_sum(self) -> int:
        return int((self.below + self.through).dot(self.hits))


class Sweep:
    """Sorts values rather than indices, which NumPy does several times as fast."""

    def __init__(self, truth: Bools, scores: Array) -> None:
        self.size = len(scores)
        self._counts: tuple[Ints, Ints] | None = None
        if self.size < _LARGE:
            self._sorted, self._hits = _sorted(scores.copy()), _sorted(scores.compress(truth))
        # A sample repeats itself so often if there are fewer than about 100,000 distinct scores.
        elif len(distinct(scores[:: self.size // _SAMPLE])) < 0.97 * _SAMPLE:
            self._sorted, self._counts = _tallied(truth, scores)
        else:
            copies = (scores.copy, lambda: scores.compress(truth))
            self._sorted, self._hits = ordered_map(lambda copy: _sorted(copy()), copies)
        self.positives = int(self._counts[0].sum()) if self._counts else len(self._hits)

    @property
    def highest(self) -> Any:
        return self._sorted[-1]

    def ordered(self) -> Array:
        """Every score, ascending."""
        return self._sorted.repeat(self._counts[1]) if self._counts else self._sorted

    def hit_ranks(self) -> HitRanks:
        return HitRanks(*map(np.concatenate, zip(*self._by_block(lambda g: g), strict=True)))

    def auc(self, hit_ranks: HitRanks | None = None, never_found: int = 0) -> float:
        """Mann and Whitney's U over all pairs, a tie counting half. Pass `hit_ranks` if at hand."""
        ranks = hit_ranks.rank_sum() if hit_ranks else sum(self._by_block(HitRanks.rank_sum))
        pairs = (self.positives + never_found) * (self.size - self.positives)
        return (ranks - self.positives**2) / (2 * pairs)

    def every_step(self) -> tuple[Array, Ints, Ints]:
        """Each distinct score from the top; and from (0, 0), the TP and FP that reach each."""
        from_top = self._sorted[::-1]
        if self._counts:
            tp, passed = (np.append(0, counts[::-1].cumsum()) for counts in self._counts)
            return from_top, tp, passed - tp
        tp = np.zeros(self.size + 1, dtype=np.int64)
        self._by_block(lambda hit_ranks: tp.put(self.size - hit_ranks.below, hit_ranks.hits))
        ends_step = np.ones(self.size + 1, dtype=bool)
        np.not_equal(from_top[1:], from_top[:-1], out=ends_step[1:-1])
        passed = ends_step.nonzero()[0]
        if len(passed) <= self.size:
            from_top, tp = from_top[ends_step[1:]], tp[ends_step]
        return from_top, tp.cumsum(out=tp), np.subtract(passed, tp, out=passed)

    def _by_block(self, use: Callable[[HitRanks], T]) -> list[T]:
        """In blocks that stay in the processor's cache, so that no long array is needed."""
        if self._counts:
            hits, sizes = self._counts
            through, found = sizes.cumsum(), hits > 0
            return [use(HitRanks(hits[found], (through - sizes)[found], through[found]))]
        starts = distinct(self._hits.searchsorted(self._hits[::_CACHED])).tolist()
        blocks = [self._hits[start:end] for start, end in pairwise([*starts, None])]
        return list(ordered_map(lambda block: use(_located(self._sorted, *runs(block))), blocks))


def _sorted(scores: Array) -> Array:
    scores.sort()
    return scores


def _located(ordered: Array, values: Array, hits: Ints) -> HitRanks:
    """Searches only the stretch that holds these values, and twice only where a negative ties."""
    low = ordered.searchsorted(values[0])
    stretch = ordered[low : ordered.searchsorted(values[-1], "right")]
    below = stretch.searchsorted(values)
    through = below + hits
    tied = (stretch.take(through, mode="clip") == values).nonzero()[0]
    through[tied] = stretch.searchsorted(values[tied], "right")
    return HitRanks(hits, below + low, through + low)


def _tallied(truth: Bools, scores: Array) -> tuple[Array, tuple[Ints, Ints]]:
    """Many ties: each distinct score with its positives and its items, from a sort of each half."""
    sample = scores[:: len(scores) // _SAMPLE]
    with np.errstate(over="ignore"):
        decimals = next((d for d in range(7) if (sample.round(d) == sample).all()), None)

    def of_half(half: slice) -> tuple[Array, Ints, Ints]:
        block, marks = scores[half], truth[half]
        if decimals is not None and (keys := _as_even_numbers(block, 10**decimals)) is not None:
            # Counts and rounded scores sort once, in half the bytes, with the mark as a last bit.
            keys, sizes = runs(_sorted(np.bitwise_or(keys, marks, out=keys)))
            return ((keys >> 1) / 10**decimals).astype(scores.dtype), sizes * (keys & 1), sizes
        values, sizes = runs(np.sort(block))
        found = _sorted(block.compress(marks))
        return values, np.diff(found.searchsorted(values, "right"), prepend=0), sizes

    halves = ordered_map(of_half, [slice(len(scores) // 2), slice(len(scores) // 2, None)])
    values, hits, sizes = map(np.concatenate, zip(*halves, strict=True))
    order = values.argsort(kind="stable")  # It merges the sorted halves.
    starts = starts_run(values[order]).nonzero()[0]
    hits, sizes = (np.add.reduceat(counts[order], starts) for counts in (hits, sizes))
    return values[order[starts]], (hits, sizes)


def _as_even_numbers(block: Array, scale: int) -> Array | None:
    """Twice the scores times `scale`, in 32 bits; None if that would lose anything."""
    keys = np.empty(len(block), dtype=np.int32)
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(block), _CACHED):
            part, own = block[start : start + _CACHED], keys[start : start + _CACHED]
            own[:] = part if scale == 1 else np.rint(part * scale)
            own <<= 1
            if not ((own >> 1 if scale == 1 else own / (2 * scale)) == part).all():
                return None
    return keys


@dataclass(frozen=True, eq=False)
class Curve:
    """Corners from (0, 0), as counts of true and false positives.

    The segments between them alternate: a run of negatives, which may be empty, then a score
    that a positive has, with all the items tied at it.
    """

    tp: Ints
    fp: Ints
    _ordered: Callable[[], Array]
    positives: int
    """All of them: those that the list never reaches too."""
    negatives: int
    auc: float
    """NaN without negatives."""

    @classmethod
    def of(cls, truth: Bools, scores: Array, never_found: int = 0) -> "Curve":
        walk = Sweep(truth, scores)
        hit_ranks = walk.hit_ranks()
        tp = np.concatenate([[0], hit_ranks.hits[::-1].cumsum()]).repeat(2)
        passed = np.empty_like(tp)
        passed[0], passed[-1] = 0, len(scores)
        passed[1:-1:2] = len(scores) - hit_ranks.through[::-1]
        passed[2:-1:2] = len(scores) - hit_ranks.below[::-1]
        positives, negatives = walk.positives + never_found, len(scores) - walk.positives
        auc = walk.auc(hit_ranks, never_found) if negatives else float("nan")
        return cls(tp, passed - tp, walk.ordered, positives, negatives, auc)

    @cached_property
    def ordered(self) -> Array:
        """Every score, ascending. Where most are tied, that is far more than the rest."""
        return self._ordered()

    @cached_property
    def passed(self) -> Ints:
        """The items above each corner."""
        return self.tp + self.fp

    def steps(self, unlisted_hits: int = 0, unlisted_misses: int = 0) -> Steps:
        """Unlisted items are those tied last, which the list itself does not hold."""
        count = len(self.tp) // 2 - 1 - bool(unlisted_hits)
        starts, ends = slice(1, 2 * count, 2), slice(2, 2 * count + 1, 2)
        hits = self.tp[ends] - self.tp[starts]
        return Steps(
            hits=hits,
            size=self.passed[ends] - self.passed[starts],
            gain=hits,
            above=self.passed[starts],
            hits_above=self.tp[starts],
            positives=np.array(self.positives),
            negatives=np.array(self.negatives),
            unlisted_hits=np.array(unlisted_hits),
            unlisted_misses=np.array(unlisted_misses),
        )

    def segments_of(self, scores: Array) -> Array:
        """The segment that each of the list's scores lies on, counted from the top."""
        levels = self.ordered[-self.passed[-2:1:-2]]  # The positives' scores, ascending.
        segments = np.empty(len(scores), dtype=np.int32)

        def locate(start: int) -> None:
            # A search is far quicker for sorted values, and a block sorts within the cache.
            block = scores[start : start + _BLOCK]
            order = block.argsort()
            block = block[order]
            lower = levels.searchsorted(block)
            is_tied = levels.take(lower, mode="clip") == block
            segments[start : start + _BLOCK][order] = 2 * (len(levels) - lower) - is_tied

        list(ordered_map(locate, range(0, len(scores), _BLOCK)))
        return segments

    def outline(self, points: int = 400) -> tuple[Ints, Ints]:
        """TP and FP at few corners, whose line stays within 2 / `points` of the whole curve."""
        travelled = self.tp / self.positives + self.fp / max(self.negatives, 1)
        reached = travelled.searchsorted(np.linspace(0, travelled[-1], points))
        # Precision swings most at the top of a list, so the first corners get extra points.
        early = np.geomspace(1, len(self.tp) - 1, points // 4).astype(np.int64)
        kept = distinct(np.concatenate([reached, reached - 1, early]).clip(0, len(self.tp) - 1))
        kept = kept[np.diff(self.passed[kept], prepend=-1) > 0]
        return self.tp[kept], self.fp[kept]

    def lengths(self, points: int = 400) -> Ints:
        """Enough list lengths to draw any of the curves."""
        size = len(self.ordered)
        spread = np.append(np.linspace(1, size, points), np.geomspace(1, size, points // 2))
        corners = np.add(*self.outline(points))
        return distinct(np.append(spread.round().astype(np.int64), corners))[1:]

    def tp_at(self, lengths: Ints) -> Floats:
        """Inside a tie, the expectation over its orders."""
        end = self.passed.searchsorted(lengths)
        taken, size = lengths - self.passed[end - 1], self.passed[end] - self.passed[end - 1]
        expected: Floats = self.tp[end - 1] + taken * (self.tp[end] - self.tp[end - 1]) / size
        return expected

    def cut_after(self, scores: Array) -> tuple[Ints, Ints]:
        """The TP and FP that score at least each of these scores of the list."""
        lengths = len(self.ordered) - self.ordered.searchsorted(scores)
        tp = self.tp_at(lengths).round().astype(np.int64)
        return tp, lengths - tp
