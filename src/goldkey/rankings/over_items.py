"""Judging rankings of one set of items. Intervals and tests treat the items as a sample."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import itemgetter

import numpy as np

from goldkey.arrays import Array, Floats, runs
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.study import Band, Measured, RankingOptions, Trace, band_lengths
from goldkey.stats import intervals, permutation
from goldkey.stats.intervals import Interval
from goldkey.stats.paired import Test, delong_test, placements
from goldkey.stats.steps import Steps, ideal_steps
from goldkey.stats.sweep import Curve
from goldkey.threads import ordered_map

_MOST_PAIRS, _FEWEST_DRAWS = 100, 100
"""More pairs share the permutations that so many would get, which bounds the time."""
_SMALL_CLASS = 20
"""With fewer items in a class, no one test kept its size in simulation where curves cross."""


class _RankedList:
    """One ranking's curve, which is over all items, with those that the list lacks tied last."""

    def __init__(self, ranking: Ranking, judged: Judged, never_found: int) -> None:
        self.ranking, self._judged = ranking, judged
        self.curve = Curve.of(judged.truth, ranking.scores, never_found)
        is_hit = judged.truth if (held := ranking.held) is None else judged.truth & held
        self.length, self.hits = ranking.length, int(np.count_nonzero(is_hit))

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
        if values.max(initial=-1) < 0:  # No cut is as good as taking nothing.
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
            grades, counts = runs(np.sort(judged.hit_grades(self._never_found > 0))[::-1])
        self._ideal = ideal_steps(grades, counts)
        self._fewest = min(int(np.count_nonzero(x)) for x in (judged.truth, ~judged.truth))
        self._swapped: dict[str, permutation.SwappedList] = {}

    def measured(self, name: str) -> Measured:
        listed = self._lists[name]
        steps = listed.steps(self._ideal)
        values = {column: listed.value(column, steps) for column in self._options.columns}

        def interval(column: MetricColumn) -> Interval | None:
            if not isinstance(value := values[column], float):
                return None
            if column.key == "auc":
                return intervals.auc_interval(listed.curve)
            if column.key == "average_precision":
                return intervals.average_precision_interval(value, steps)
            return intervals.precision_interval(listed.curve, column.n, listed.length)

        headline = {column: interval(column) for column in values if column.metric.is_headline}
        ranges = {n: steps.hits_range_in_top(n) for n in self._options.lengths}
        shares = {n: (float(low / n), float(high / n)) for n, (low, high) in ranges.items()}
        return Measured(values, headline, shares)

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

    def test_name(self, column: MetricColumn) -> str:
        if column.key != "auc":
            return "permutation test"
        return "DeLong's test" + " and a permutation test" * (self._fewest < _SMALL_CLASS)

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> Sequence[Test]:
        lists = {name: self._lists[name] for pair in pairs for name in pair}
        is_auc = column.key == "auc" and self._fewest > 1
        if is_auc:
            truth = self._judged.truth
            placed = {name: placements(x.curve, truth, x.segments) for name, x in lists.items()}
            by_delong = [delong_test(placed[a], placed[b]) for a, b in pairs]
            if self._fewest >= _SMALL_CLASS:
                return by_delong
        if self._swapped.keys() != lists.keys():
            self._swapped = self._swap(list(lists))
        permuted = [self._permutation_test(column, pair) for pair in pairs]
        if not is_auc:
            return permuted
        return [max(both, key=itemgetter(1)) for both in zip(by_delong, permuted, strict=True)]

    def _permutation_test(self, column: MetricColumn, pair: Sequence[str]) -> tuple[float, float]:
        is_ap = column.key == "average_precision"
        a, b = (self._swapped[name].counts(keeps_ties=is_ap) for name in pair)
        first, second = permutation.swapped_steps(a, b, self._never_found, self._ideal)
        if column.metric.counts_hits:
            # Ties move a count by parts of a hit, so it is corrected for continuity.
            gaps = first.hits_in_top(column.n) - second.hits_in_top(column.n)
            return permutation.permutation_test(gaps, slack=0.499)
        gaps = column.values(first) - column.values(second)
        z, p = permutation.permutation_test(gaps)
        if is_ap and first.positives[0] - self._never_found < _SMALL_CLASS:
            # A hit at the very top is worth 1 / positives, and the list behind may lack one by
            # luck, which no swap shows. So the gap must be worth 1.5 of them, by simulation.
            p = max(p, math.exp(-2 * abs(gaps[0]) * first.positives[0]))
        return z, p

    def _swap(self, names: list[str]) -> dict[str, permutation.SwappedList]:
        """The same permutations serve every figure and every pair."""
        truth, options = self._judged.truth, self._options
        ends = permutation.bin_ends(len(truth), int(truth.sum()), options.lengths)
        # The draws follow the order of the lists, so that must not be the input's.
        names.sort(key=lambda name: (self.curves[name].passed.sum(), name))

        def classes_of(name: str) -> Array:
            ranking, ordered = self._lists[name].ranking, self.curves[name].ordered
            return permutation.rank_classes(ranking.scores, ordered, ranking.held, ends)

        classes, grades = list(ordered_map(classes_of, names)), self._judged.grades
        share = min(_MOST_PAIRS / math.comb(len(names), 2), 1)
        draws = max(round(share * options.resamples), _FEWEST_DRAWS)
        swapped = permutation.swapped_lists(classes, ends, truth, grades, draws, options.seed)
        return dict(zip(names, swapped, strict=True))

    def roc(self, name: str) -> tuple[Floats, Floats]:
        curve = self.curves[name]
        tp, fp = curve.outline()
        return fp / max(curve.negatives, 1), tp / curve.positives

    def trace(self, name: str) -> Trace:
        curve, length = self.curves[name], self._lists[name].length
        lengths = curve.lengths()
        lengths = np.append(lengths[lengths < length], length)[:length]
        hits = curve.tp_at(lengths)
        return Trace(lengths, hits / lengths, hits / curve.positives)

    def band(self, name: str) -> Band:
        curve, length = self.curves[name], self._lists[name].length
        lengths = band_lengths(length)
        ends = [intervals.precision_interval(curve, n, length) for n in lengths]
        return Band(lengths, *np.reshape(ends, (-1, 2)).T)
