"""Judging rankings of one set of items. Intervals and tests treat the items as a sample."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from goldkey.arrays import Array, Floats, runs
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.study import Band, Measured, RankingOptions, Trace, band_lengths
from goldkey.stats.curve import Curve
from goldkey.stats.delong import delong_test, placements
from goldkey.stats.intervals import (
    Interval,
    auc_interval,
    average_precision_interval,
    share_interval,
)
from goldkey.stats.paired import Test
from goldkey.stats.permutation import (
    bin_ends,
    permutation_test,
    rank_classes,
    signed_counts,
    swapped_gaps,
)
from goldkey.stats.steps import Steps, ideal_steps
from goldkey.threads import ordered_map

_MOST_PAIRS, _FEWEST_DRAWS = 100, 100
"""More pairs share the permutations that so many would get, which bounds the time."""
_FEWEST_FOR_DELONG = 20
"""Of each class. With fewer, his test has under 0.9 of a permutation test's power."""


class _RankedList:
    """One ranking's curve, which is over all items, with those that the list lacks tied last."""

    def __init__(self, ranking: Ranking, judged: Judged, never_found: int) -> None:
        self.ranking, self._judged = ranking, judged
        self.curve = Curve.of(judged.truth, ranking.scores, never_found)
        self.length, self.hits = len(judged.truth), int(self.curve.tp[-1])
        if (held := ranking.held) is not None:
            self.length, self.hits = int(held.sum()), int(np.count_nonzero(judged.truth & held))

    @cached_property
    def segments(self) -> Array:
        """The segment of the curve that each item lies on."""
        return self.curve.segments_of(self.ranking.scores)

    def steps(self, ideal: Steps) -> Steps:
        curve, truth, grades = self.curve, self._judged.truth, self._judged.grades
        unlisted_hits = int(curve.tp[-1]) - self.hits
        steps = curve.steps(unlisted_hits, self.ranking.unlisted - unlisted_hits)
        gain = steps.gain
        if grades is not None:
            gain = np.bincount(self.segments[truth] // 2, grades[truth])[: len(gain)]
        return replace(steps, gain=gain, ideal=ideal)

    def value(self, column: MetricColumn, steps: Steps) -> float | Cut | None:
        if column.metric.needs_both_classes and not self.curve.negatives:
            return None
        values = column.metric.compute(steps, column)
        if not column.metric.is_cut:
            return float(values)
        if not len(values):
            return Cut(None, 0, 0, 0, 0.0)
        best = int(values.argmax())  # The shortest of equals.
        n, tp = int(steps.through[best]), int(steps.hits_through[best])
        threshold = self.ranking.shown(self.curve.ordered[[-n]]).item()
        return Cut(threshold, n, tp, n - tp, float(values[best]))


class ItemStudy:
    def __init__(self, judged: Judged, options: RankingOptions) -> None:
        self._judged, self._options = judged, options
        self._never_found = 0 if options.missing == "ignore" else judged.missing_gold
        self._lists = {r.name: _RankedList(r, judged, self._never_found) for r in judged.rankings}
        self.curves = {name: listed.curve for name, listed in self._lists.items()}
        grades, counts = np.ones(1), self.totals()[2]
        if judged.grades is not None:
            counted = judged.gold_grades if self._never_found else None
            grades, counts = runs(
                np.sort(judged.grades[judged.truth] if counted is None else counted)[::-1]
            )
        self._ideal = ideal_steps(grades, counts)
        self._counts: dict[str, Array] = {}

    def measured(self, name: str) -> Measured:
        listed = self._lists[name]
        steps = listed.steps(self._ideal)
        values = {column: listed.value(column, steps) for column in self._options.columns}

        def interval(column: MetricColumn) -> Interval | None:
            if not isinstance(value := values[column], float):
                return None
            if column.key == "auc":
                return auc_interval(listed.curve)
            if column.key == "average_precision":
                return average_precision_interval(value, steps)
            return share_interval(value, column.n)

        intervals = {column: interval(column) for column in values if column.metric.is_headline}
        ranges = {n: steps.hits_range_in_top(n) for n in self._options.lengths}
        shares = {n: (float(low / n), float(high / n)) for n, (low, high) in ranges.items()}
        return Measured(values, intervals, shares)

    def totals(self) -> tuple[Array, Array, Array]:
        curve = next(iter(self.curves.values()))
        return curve.passed[-1:], curve.tp[-1:], np.array([curve.positives])

    def rank_alike(self, a: str, b: str) -> bool:
        """They may differ in the order of negatives that no positive separates."""
        first, second = self._lists[a], self._lists[b]
        return (
            first.hits == second.hits
            and np.array_equal(first.curve.passed, second.curve.passed)
            and np.array_equal(first.segments, second.segments)
        )

    def _takes_delong(self, column: MetricColumn) -> bool:
        curve = next(iter(self.curves.values()))
        return column.key == "auc" and min(curve.tp[-1], curve.negatives) >= _FEWEST_FOR_DELONG

    def test_name(self, column: MetricColumn) -> str:
        return "DeLong's test" if self._takes_delong(column) else "permutation test"

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> list[Test]:
        lists = {name: self._lists[name] for pair in pairs for name in pair}
        if self._takes_delong(column):
            truth = self._judged.truth
            placed = {name: placements(x.curve, truth, x.segments) for name, x in lists.items()}
            return [delong_test(placed[a], placed[b]) for a, b in pairs]
        if self._counts.keys() != lists.keys():
            self._counts = self._signed_counts(lists)
        counts, gold = self._counts, (self._never_found, self._ideal)

        def test(a: Array, b: Array) -> Test:
            if not column.metric.counts_hits:
                return permutation_test(swapped_gaps(column.values, a, b, *gold))
            # Ties move a count by parts of a hit, so it is corrected for continuity.
            gaps = swapped_gaps(lambda steps: steps.hits_in_top(column.n), a, b, *gold)
            return permutation_test(gaps, slack=0.499)

        return [test(counts[a], counts[b]) for a, b in pairs]

    def _signed_counts(self, lists: dict[str, _RankedList]) -> dict[str, Array]:
        """The same permutations serve every figure and every pair."""
        judged, options = self._judged, self._options
        ends = bin_ends(len(judged.truth), int(judged.truth.sum()), options.lengths)
        # The draws follow the order of the lists, so that must not be the input's.
        names = sorted(lists, key=lambda name: (self.curves[name].passed.sum(), name))

        def classes_of(name: str) -> Array:
            ranking = lists[name].ranking
            return rank_classes(ranking.scores, self.curves[name].ordered, ranking.held, ends)

        classes = list(ordered_map(classes_of, names))
        share = min(_MOST_PAIRS / math.comb(len(names), 2), 1)
        draws = max(round(share * options.resamples), _FEWEST_DRAWS)
        counts = signed_counts(classes, ends, judged.truth, judged.grades, draws, options.seed)
        return dict(zip(names, counts, strict=True))

    def roc(self, name: str) -> tuple[Floats, Floats]:
        curve = self.curves[name]
        tp, fp = curve.outline()
        return fp / max(curve.negatives, 1), tp / curve.positives

    def trace(self, name: str) -> Trace:
        curve, length = self.curves[name], self._lists[name].length
        lengths, _ = curve.trace()
        lengths = np.append(lengths[lengths < length], length)[:length]
        hits = curve.tp_at(lengths)
        return Trace(lengths, hits / lengths, hits / curve.positives)

    def band(self, name: str) -> Band:
        lengths = band_lengths(self._lists[name].length)
        precision = self.curves[name].tp_at(lengths) / lengths
        return Band(lengths, *np.reshape(list(map(share_interval, precision, lengths)), (-1, 2)).T)
