"""Judging rankings of one set of items. Intervals and tests treat the items as a sample."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from goldkey.arrays import Floats, Ints, distinct
from goldkey.rankings.bootstrap import resample_alone, resample_together, standard_error
from goldkey.rankings.figures import Column, Cut, number
from goldkey.rankings.judged import Judged
from goldkey.rankings.significance import Interval, Test, least_p, resampled_test, wilson_interval
from goldkey.rankings.single import SingleList
from goldkey.rankings.study import Band, Measured, Settings, Trace
from goldkey.stats import delong
from goldkey.stats import intervals as stat_intervals
from goldkey.stats.steps import Steps

_BAND_POINTS = 60
_UNSEEN_POSITIVES = 0.7
"""One positive at the top moves AP by about 1 / positives, but no resample of a list that has none
there can show it. So much is added to the error, which keeps the coverage with few positives."""


class ItemStudy:
    def __init__(self, judged: Judged, settings: Settings) -> None:
        self._settings = settings
        counts_missing = settings.missing != "ignore"
        self.lists = {r.name: SingleList.of(r, judged, counts_missing) for r in judged.rankings}
        self._curve = next(iter(self.lists.values())).curve  # For the totals, which all share.
        self._measured = {name: self._measure(listed) for name, listed in self.lists.items()}

    def measured(self, name: str) -> Measured:
        return self._measured[name]

    def _measure(self, listed: SingleList) -> Measured:
        settings, steps = self._settings, listed.steps
        values = {column: _value(column, listed, steps) for column in settings.columns}
        resampled = resample_alone(listed, settings.lengths, settings.resamples, settings.seed)
        intervals = {
            column: self._interval(column, value, listed, resampled)
            for column, value in values.items()
            if column.figure.is_headline
        }
        ranges = {n: steps.hits_range_in_top(n) for n in settings.lengths}
        shares = {n: (float(low / n), float(high / n)) for n, (low, high) in ranges.items()}
        return Measured(values, intervals, shares)

    def _interval(
        self, column: Column, value: float | Cut | None, listed: SingleList, resampled: Steps
    ) -> Interval | None:
        if column.key == "auc":
            return stat_intervals.auc_interval(listed.curve)
        if value is None:
            return None
        error = standard_error(column.values(resampled))
        if column.key == "average_precision":
            error = math.hypot(error, _UNSEEN_POSITIVES / self._curve.positives)
        return wilson_interval(number(value), error, self._trials(column))

    def _trials(self, column: Column) -> int:
        """How many items a figure rests on."""
        return 1 if column.key == "reciprocal_rank" else column.n or self._curve.positives

    def totals(self) -> tuple[Ints, Ints, Ints]:
        curve = self._curve
        return curve.passed[-1:], curve.tp[-1:], np.array([curve.positives])

    def rank_alike(self, a: str, b: str) -> bool:
        return self.lists[a].ranks_like(self.lists[b])

    def tests(self, pairs: Sequence[tuple[str, str]]) -> dict[Column, list[Test]]:
        settings, names = self._settings, list(dict.fromkeys(name for p in pairs for name in p))
        any_values = next(iter(self._measured.values())).values
        columns = [column for column in settings.tested if any_values[column] is not None]
        if not pairs:
            return {column: [] for column in columns}
        # The draws follow the order of the lists, so it must not be the input's.
        names.sort(key=lambda name: self.lists[name].curve.auc)
        lists = [self.lists[name] for name in names]
        resamples = resample_together(lists, settings.lengths, settings.resamples, settings.seed)
        resampled = {
            name: {column: column.values(steps) for column in columns if column.key != "auc"}
            for name, steps in zip(names, resamples, strict=True)
        }

        @cache
        def hits(name: str, n: int) -> float:
            return float(self.lists[name].steps.hits_in_top(n))

        def test(column: Column, a: str, b: str) -> Test:
            first, second = (number(self._measured[name].values[column]) for name in (a, b))
            error = standard_error(resampled[a][column] - resampled[b][column])
            freedom = self._curve.positives - 1
            z, p = resampled_test(first, second, error, self._trials(column), freedom)
            if p is not None and column.figure.counts_hits:
                p = max(p, least_p(abs(hits(a, column.n) - hits(b, column.n))))
            return z, p

        return {
            column: self._delong(pairs, names)
            if column.key == "auc"
            else [test(column, a, b) for a, b in pairs]
            for column in columns
        }

    def _delong(self, pairs: Sequence[tuple[str, str]], names: Sequence[str]) -> list[Test]:
        lists = {name: self.lists[name] for name in names}
        placed = {
            name: delong.placements(x.curve, x.truth, x.segments) for name, x in lists.items()
        }
        return [delong.delong_test(placed[a], placed[b]) for a, b in pairs]

    def roc(self, name: str) -> tuple[Floats, Floats]:
        curve = self.lists[name].curve
        tp, fp = curve.outline()
        return fp / max(curve.negatives, 1), tp / curve.positives

    def trace(self, name: str) -> Trace:
        listed = self.lists[name]
        length, (lengths, _) = listed.hits + listed.misses, listed.curve.trace()
        lengths = np.append(lengths[lengths < length], length)[:length]
        hits = listed.curve.tp_at(lengths)
        return Trace(lengths, hits / lengths, hits / listed.curve.positives)

    def band(self, name: str) -> Band:
        listed, settings = self.lists[name], self._settings
        lengths = band_lengths(listed.hits + listed.misses)
        resampled = resample_alone(listed, lengths.tolist(), settings.resamples, settings.seed)
        intervals = [
            wilson_interval(hits / n, standard_error(resampled.hits_in_top(n)) / n, n)
            for n, hits in zip(lengths.tolist(), listed.curve.tp_at(lengths).tolist(), strict=True)
        ]
        return Band(lengths, *np.reshape(intervals, (-1, 2)).T)


def band_lengths(longest: int) -> Ints:
    lengths = np.geomspace(1, max(longest, 1), _BAND_POINTS).round().astype(np.int64)
    return distinct(lengths[lengths <= longest])


def _value(column: Column, listed: SingleList, steps: Steps) -> float | Cut | None:
    if column.figure.needs_both_classes and not listed.curve.negatives:
        return None
    values = column.figure.compute(steps, column)
    if not column.figure.is_cut:
        return float(values)
    if not len(values):
        return Cut(None, 0, 0, 0, 0.0)
    best = int(values.argmax())  # The shortest of equals.
    n, tp = int(steps.through[best]), int(steps.hits_through[best])
    threshold = listed.ranking.shown(listed.curve.ordered[[-n]]).item()
    return Cut(threshold, n, tp, n - tp, float(values[best]))
