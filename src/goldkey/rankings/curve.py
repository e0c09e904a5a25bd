"""A ranking's ROC curve by its corners, and the figures that are read off it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints, distinct
from goldkey.rankings.sweep import Sweep


@dataclass(frozen=True)
class PrecisionAt:
    """Inside a tie, the expectation over its orders, with the best and the worst of them."""

    n: int
    precision: float
    best: float
    worst: float
    recall: float


@dataclass(frozen=True)
class Corner:
    """The list cut after `tp + fp` items, and what that cut is worth."""

    tp: int
    fp: int
    value: float


@dataclass(frozen=True, eq=False)
class Curve:
    """Corners from (0, 0): each odd one ends a stretch of negatives, each even one a tie group."""

    tp: Ints
    fp: Ints
    ordered: Array
    positives: int
    """All of them: those that the list never reaches too."""
    negatives: int
    auc: float

    @classmethod
    def of(cls, truth: Bools, scores: Array, never_found: int = 0) -> "Curve":
        walk = Sweep(truth, scores)
        groups = walk.groups()
        tp = np.concatenate([[0], groups.hits[::-1].cumsum()]).repeat(2)
        passed = np.empty_like(tp)
        passed[0], passed[-1] = 0, len(scores)
        passed[1:-1:2] = len(scores) - groups.through[::-1]
        passed[2:-1:2] = len(scores) - groups.below[::-1]
        positives, negatives = walk.positives + never_found, len(scores) - walk.positives
        auc = walk.auc(groups, never_found)
        return cls(tp, passed - tp, walk.ordered(), positives, negatives, auc)

    @cached_property
    def passed(self) -> Ints:
        """The items above each corner."""
        return self.tp + self.fp

    def average_precision(self) -> float:
        hits = self.tp[2::2] - self.tp[1:-1:2]
        return float((hits * (self.tp[2::2] / self.passed[2::2])).sum() / self.positives)

    def partial_auc(self, max_fpr: float) -> tuple[float, float]:
        """The raw area up to a false-positive rate, and McClish's form, where chance is 0.5."""
        limit = max_fpr * self.negatives
        inside = int(self.fp.searchsorted(limit))
        last = slice(inside - 1, inside + 1)
        x = np.append(self.fp[:inside], limit)
        y = np.append(self.tp[:inside], np.interp(limit, self.fp[last], self.tp[last]))
        raw = float(np.trapezoid(y, x)) / (self.positives * self.negatives)
        chance = max_fpr**2 / 2
        return raw, (1 + (raw - chance) / (max_fpr - chance)) / 2

    def precision_at(self, n: int) -> PrecisionAt:
        """Places beyond the end of the list count as misses."""
        reach = min(n, len(self.ordered))
        end = int(self.passed.searchsorted(reach))
        before, taken = int(self.tp[end - 1]), reach - int(self.passed[end - 1])
        hits, misses = int(self.tp[end]) - before, int(self.fp[end] - self.fp[end - 1])
        expected = self.tp_at(np.array([reach])).item()
        best, worst = before + min(taken, hits), before + max(taken - misses, 0)
        return PrecisionAt(n, expected / n, best / n, worst / n, expected / self.positives)

    def best_by_youden(self) -> Corner:
        # Whole numbers, so that equal cuts are equal and the shortest wins.
        scaled = self.tp[2::2] * self.negatives - self.fp[2::2] * self.positives
        return self._best(scaled / (self.positives * self.negatives))

    def best_by_f1(self) -> Corner:
        return self._best(2 * self.tp[2::2] / (self.passed[2::2] + self.positives))

    def _best(self, values: Floats) -> Corner:
        group = int(values.argmax())
        corner = 2 * group + 2
        return Corner(int(self.tp[corner]), int(self.fp[corner]), float(values[group]))

    def outline(self, points: int = 400) -> tuple[Ints, Ints]:
        """TP and FP at few corners, whose line stays within 2 / `points` of the whole curve."""
        travelled = self.tp / self.positives + self.fp / self.negatives
        reached = travelled.searchsorted(np.linspace(0, travelled[-1], points))
        # Precision swings most at the top of a list, so the first corners get extra points.
        early = np.geomspace(1, len(self.tp) - 1, points // 4).astype(np.int64)
        kept = distinct(np.concatenate([reached, reached - 1, early]).clip(0, len(self.tp) - 1))
        kept = kept[np.diff(self.passed[kept], prepend=-1) > 0]
        return self.tp[kept], self.fp[kept]

    def trace(self, points: int = 400) -> tuple[Ints, Floats]:
        """Enough list lengths to draw any of the curves, and the TP expected at each."""
        size = len(self.ordered)
        spread = np.concatenate([np.linspace(1, size, points), np.geomspace(1, size, points // 2)])
        lengths = distinct(
            np.append(spread.round().astype(np.int64), np.add(*self.outline(points)))
        )
        return lengths[1:], self.tp_at(lengths[1:])

    def tp_at(self, lengths: Ints) -> Floats:
        end = self.passed.searchsorted(lengths)
        taken, size = lengths - self.passed[end - 1], self.passed[end] - self.passed[end - 1]
        expected: Floats = self.tp[end - 1] + taken * (self.tp[end] - self.tp[end - 1]) / size
        return expected

    def cut_after(self, scores: Array) -> tuple[Ints, Ints]:
        """The TP and FP that score at least each of these scores of the list."""
        lengths = len(self.ordered) - self.ordered.searchsorted(scores)
        tp = self.tp_at(lengths).round().astype(np.int64)
        return tp, lengths - tp
