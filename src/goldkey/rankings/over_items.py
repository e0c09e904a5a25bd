"""Judging rankings of one set of items. Intervals and tests treat the items as a sample."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import chain

import numpy as np

from goldkey.arrays import Array, Floats, runs
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.study import Band, Measured, RankingOptions, Trace, band_lengths
from goldkey.stats import permutation
from goldkey.stats.curve import Curve
from goldkey.stats.delong import delong_test, placements
from goldkey.stats.intervals import (
    Interval,
    auc_interval,
    average_precision_interval,
    share_interval,
)
from goldkey.stats.paired import Test, top_test
from goldkey.stats.steps import Steps, ideal_steps

_MOST_PERMUTED = 10
"""With more rankings, permuting each pair would take seconds, and the first order stands in."""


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

    def last_in_top(self, n: int) -> Array:
        """The lowest score in the top n."""
        return self.curve.ordered[[-min(n, self.length)]]

    def part_in_top(self, n: int, rows: Array) -> Floats:
        """For each of the rows 1 or 0; the tie at place n shares the places that are left."""
        if not self.length:
            return np.zeros(len(rows))
        scores, last = self.ranking.scores[rows], self.last_in_top(n)
        is_above, is_tied = scores > last, scores == last
        return np.asarray(is_above + is_tied * min((n - is_above.sum()) / is_tied.sum(), 1))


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

    def test_name(self, column: MetricColumn) -> str:
        if column.key == "auc":
            return "DeLong's test"
        return "sign-flip test over items" if column.metric.counts_hits else "permutation test"

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> list[Test]:
        lists = {name: self._lists[name] for pair in pairs for name in pair}
        truth = self._judged.truth
        if column.key == "auc":
            placed = {name: placements(x.curve, truth, x.segments) for name, x in lists.items()}
            return [delong_test(placed[a], placed[b]) for a, b in pairs]
        if column.metric.counts_hits:
            tops = (x.ranking.scores >= x.last_in_top(column.n) for x in lists.values() if x.length)
            rows = np.flatnonzero(reduce(np.logical_or, tops))
            parts = {name: x.part_in_top(column.n, rows) for name, x in lists.items()}
            hits = truth[rows]
            return [top_test(parts[a], parts[b], hits) for a, b in pairs]
        return self._permutation_tests(column, pairs)

    def _permutation_tests(
        self, column: MetricColumn, pairs: Sequence[tuple[str, str]]
    ) -> list[Test]:
        judged, options = self._judged, self._options
        # The draws follow the order of the lists, so that must not be the input's.
        names = sorted(set(chain(*pairs)), key=lambda name: (self.curves[name].passed.sum(), name))
        ends = permutation.bin_ends(len(judged.truth), int(judged.truth.sum()), [column.n])
        bins = []
        for listed in map(self._lists.__getitem__, names):
            bins.append(permutation.rank_bins(listed.ranking.scores, listed.curve.ordered, ends))
            if (held := listed.ranking.held) is not None:
                bins[-1][~held] = len(ends)
        counts = permutation.signed_counts(
            bins, len(ends) + 1, judged.truth, judged.grades, options.resamples, options.seed
        )
        gold = self._never_found, self._ideal
        if len(names) <= _MOST_PERMUTED:
            own = dict(zip(names, counts, strict=True))
            gaps = (
                permutation.swapped_gaps(column.values, own[a], own[b], *gold) for a, b in pairs
            )
        else:
            parts = (permutation.own_gaps(column.values, one, *gold) for one in counts)
            own = dict(zip(names, parts, strict=True))
            gaps = (own[a] - own[b] for a, b in pairs)
        return list(map(permutation.permutation_test, gaps))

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
