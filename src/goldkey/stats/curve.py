"""A ranking's ROC curve by its corners, and the points to draw it from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints, distinct
from goldkey.stats.steps import Steps
from goldkey.stats.sweep import Sweep
from goldkey.threads import ordered_map

_BLOCK = 2**17


@dataclass(frozen=True, eq=False)
class Curve:
    """Corners from (0, 0), as counts of true and false positives.

    The segments between them alternate: a run of negatives, which may be empty, then a score
    that a positive has, with all the items tied at it.
    """

    tp: Ints
    fp: Ints
    ordered: Array
    """Every score, ascending."""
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
        return cls(tp, passed - tp, walk.ordered(), positives, negatives, auc)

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

        starts = range(0, len(scores), _BLOCK)
        list(ordered_map(locate, starts) if len(starts) > 1 else map(locate, starts))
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
