"""Judging whole rankings by the marks of a sample of their items.

An interval is for the figure that marking every item would give. A test also allows for the luck
of the items themselves, so that "significant" means what it does with a whole gold. Both come from
the jackknife: the figures are worked out again without each mark in turn.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, distinct
from goldkey.errors import InputError, flag, quoted
from goldkey.rankings.estimates_weights import EstimatedSteps, MarkedList, Weights, estimated_steps
from goldkey.rankings.judged import Judged
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.study import Band, Measured, RankingOptions, Trace, band_lengths
from goldkey.stats.curve import Curve
from goldkey.stats.distributions import student_p
from goldkey.stats.intervals import Z_95, Interval
from goldkey.stats.paired import Test
from goldkey.stats.steps import ratio

_CELLS, _FEWEST_GROUPS = 250_000, 50
"""Up to 500 marks are left out one at a time. More go in random groups, which bounds the cost."""
_REVERSED = 16
"""So many of the marks that stand for most items are each tried with the opposite value."""
_UNLIKELY_Z = 5  # A random sample's mean rank is so far from the middle once in a million.
_DECIMALS = 9  # Lest rounding errors put one of two equal rankings ahead.
_FEWEST_POSITIVES = 5
"""With fewer marked, a jackknife's error is too rough to test by."""


@dataclass(frozen=True)
class Estimate:
    """What the figures rest on, where they are estimated from a sample.

    Attributes:
        marks: How many of the items have a mark.
        items: How many there are in all.
        positives: How many of those are right, by estimate; `positives_ci` is its 95% interval.
    """

    marks: int
    items: int
    positives: float
    positives_ci: Interval


class _Jackknife(NamedTuple):
    """How a figure changes in each variant of the sample."""

    without_stand_ins: Floats
    without_mark: Floats
    reversed: Floats

    @property
    def unseen_variance(self) -> float:
        """A sample that happens to hold no positive from far down a list cannot show how much one
        would change. As in Agresti and Coull's interval, one such mark is allowed for."""
        return float(np.mean(self.reversed**2))


class SampleStudy:
    def __init__(self, judged: Judged, options: RankingOptions) -> None:
        assert judged.inclusion is not None and judged.unjudged_rows and judged.items is not None
        self._judged, self._options = judged, options
        self._never_found = 0 if options.missing == "ignore" else judged.missing_gold
        pairs = zip(judged.rankings, judged.unjudged_rows.rankings, strict=True)
        self._lists = {marked.name: MarkedList(marked, unmarked) for marked, unmarked in pairs}
        self._tested: dict[tuple[str, MetricColumn], tuple[float, _Jackknife]] = {}

        marks, self._stand_ins = len(judged.truth), 1 / judged.inclusion - 1
        self._items = marks + len(judged.unjudged_rows.items)
        if judged.unjudged_policy == "sample" and not np.ptp(judged.inclusion):
            self._require_uniform()
        self._group_count = min(marks, max(_CELLS // marks, _FEWEST_GROUPS))
        # In the order of the items' names, so that the order of the rows changes nothing.
        by_name = judged.items.rank("ordinal").to_numpy() - 1
        shuffled = np.random.default_rng(options.seed).permutation(marks)[by_name]
        self._groups = shuffled % self._group_count
        self._heaviest = np.lexsort([shuffled, self._stand_ins])[-_REVERSED:]
        self._whole = self._variants(np.array([-1]))
        self.curves = {name: self._curve(listed) for name, listed in self._lists.items()}

    def _require_uniform(self) -> None:
        """The marks of a pooled gold crowd at the top, and say nothing of the items below."""
        for name, listed in self._lists.items():
            places = (listed.above + listed.through) / (2 * self._items)
            if abs(places.mean() - 0.5) * math.sqrt(12 * len(places)) > _UNLIKELY_Z:
                raise InputError(
                    f"the judged items crowd at one end of {quoted(name)}, unlike a random sample; "
                    f"choose another {flag('unjudged')}, or draw a sheet with goldkey sample"
                )

    def _curve(self, listed: MarkedList) -> Curve:
        """Through the estimated hits of the top n, for each of some lengths. It never falls."""
        lengths = distinct(np.append(band_lengths(self._items), [0, *self._options.lengths]))
        lengths, found = lengths[lengths < listed.length], self.totals()[1].item()
        lengths = distinct(np.append(lengths, [listed.length, self._items]))
        hits = np.array([*(listed.hits_in_top(n, self._whole).item() for n in lengths[:-1]), found])
        rising = np.maximum.accumulate(hits) + np.minimum.accumulate(hits[::-1])[::-1]
        tp = (rising / 2).clip(max=found).round().astype(np.int64)
        counts = round(found) + self._never_found, self._items - round(found)
        return Curve(tp, lengths - tp, listed.ordered, *counts, auc=math.nan)

    def _variants(self, numbers: Array) -> Weights:
        """Variants lack a group's stand-ins, then a whole group; the rest reverse a mark each.

        Variant -1 is the sample as it is.
        """
        count, groups = self._group_count, self._groups[:, None]
        own = groups + count != numbers
        stand_ins = self._stand_ins[:, None] * (own & (groups != numbers))
        reversed_in = np.full(len(groups), -2)
        reversed_in[self._heaviest] = 2 * count + np.arange(len(self._heaviest))
        truth = self._judged.truth[:, None] ^ (reversed_in[:, None] == numbers)
        return Weights.scaled(own.astype(float), stand_ins, truth.astype(float), self._items)

    def _jackknife(self, figures: Callable[[Weights], Sequence[Array]]) -> list[_Jackknife]:
        count = self._group_count
        numbers = np.arange(-1, 2 * count + len(self._heaviest))
        blocks = np.array_split(numbers, min(len(numbers), 1 + len(self._groups) * count // _CELLS))
        values = np.hstack([np.array(figures(self._variants(block))) for block in blocks])
        changes = np.nan_to_num(values[:, 1:] - values[:, :1])
        return [_Jackknife(*np.split(row, [count, 2 * count])) for row in changes]

    def _steps(self, name: str, weights: Weights) -> tuple[EstimatedSteps, Array]:
        return estimated_steps(self._lists[name], weights, self._judged.grades, self._never_found)

    def _interval(self, value: float, changes: _Jackknife) -> Interval:
        # Without its w − 1 stand-ins a mark moves a figure by (w − 1) z; it varies by w (w − 1) z².
        sums = [np.bincount(self._groups, self._stand_ins**power) for power in (1, 2)]
        variance = (1 + ratio(*sums)) @ changes.without_stand_ins**2 + changes.unseen_variance
        return max(value - Z_95 * variance**0.5, 0.0), min(value + Z_95 * variance**0.5, 1.0)

    def measured(self, name: str) -> Measured:
        options, listed = self._options, self._lists[name]
        columns = [c for c in options.columns if c in options.tested or c.metric.counts_hits]

        def figures(weights: Weights) -> list[Array]:
            steps, _ = self._steps(name, weights)
            return [column.values(steps) for column in columns]

        jackknives = dict(zip(columns, self._jackknife(figures), strict=True))
        steps, rows = self._steps(name, self._whole)
        found = Measured({}, {}, {})
        for column in options.columns:
            value, changes = round(column.values(steps).item(), _DECIMALS), jackknives.get(column)
            if column.metric.is_headline:
                found.intervals[column] = None
            if math.isnan(value):
                found.values[column] = None
            elif column.metric.is_cut:
                found.values[column] = _best_cut(column, steps, rows)
            elif column.key == "precision_at":
                found.values[column] = value
                found.intervals[column] = listed.precision_interval(column.n, self._whole)
            else:
                # A ratio of two estimates is biased, by about the sum of these (Quenouille, 1956).
                bias = 0 if changes is None else float(changes.without_stand_ins.sum())
                found.values[column] = value = min(max(value - bias, 0.0), 1.0)
                if changes is not None:
                    found.intervals[column] = self._interval(value, changes)
            if changes is not None:
                self._tested[name, column] = value, changes
        return found

    def estimate(self) -> Estimate:
        marks, items, positives = len(self._groups), self._items, self.totals()[1].item()
        (changes,) = self._jackknife(lambda weights: [weights.hits.sum(axis=0) / items])
        low, high = (items * end for end in self._interval(positives / items, changes))
        known = float(self._judged.truth.sum())
        return Estimate(
            marks, items, positives, (max(low, known), min(high, known + items - marks))
        )

    def totals(self) -> tuple[Array, Array, Array]:
        found = self._whole.hits.sum(axis=0)
        return np.array([self._items]), found, found + self._never_found

    def rank_alike(self, a: str, b: str) -> bool:
        first, second = self._lists[a], self._lists[b]
        return first.length == second.length and np.array_equal(first.above, second.above)

    def test_name(self, column: MetricColumn) -> str:
        return "jackknife test"

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> list[Test]:
        if (positives := int(self._judged.truth.sum())) < _FEWEST_POSITIVES:
            return [(None, None)] * len(pairs)
        return [self._test(column, a, b, min(positives, self._group_count) - 1) for a, b in pairs]

    def _test(self, column: MetricColumn, a: str, b: str, freedom: int) -> Test:
        (first, own), (second, other) = self._tested[a, column], self._tested[b, column]
        # Most figures are divided by the number of positives. Its error, which is large, cancels
        # in the ratio of two, so their changes are taken in proportion to each.
        is_plain = column.key == "precision_at" or column.metric.needs_both_classes
        scale = 1 if is_plain or not first * second else math.sqrt(first / second)
        changes = _Jackknife(*(x / scale - y * scale for x, y in zip(own, other, strict=True)))
        variance = changes.without_mark @ changes.without_mark + changes.unseen_variance
        if column.metric.counts_hits:
            # Tops whose few marks all agree show no variance, so a mark in each is doubted.
            share = (first + second) / 2 if column.key != "precision_at" else 1
            marks = [self._lists[name].part_in_top(column.n).sum() for name in (a, b)]
            variance += sum((share / max(count, 1)) ** 2 for count in marks)
        gap = first - second if scale == 1 else math.sqrt(first * second) * math.log(first / second)
        z = gap / math.sqrt(variance) if variance else 0.0
        return z, student_p(z, freedom)

    def roc(self, name: str) -> tuple[Floats, Floats]:
        curve = self.curves[name]
        return np.maximum.accumulate(curve.fp) / max(curve.fp.max(), 1), curve.tp / curve.positives

    def trace(self, name: str) -> Trace:
        listed, curve = self._lists[name], self.curves[name]
        lengths = band_lengths(listed.length)
        hits = np.array([listed.hits_in_top(n, self._whole).item() for n in lengths])
        return Trace(lengths, hits / lengths, curve.tp_at(lengths) / curve.positives)

    def band(self, name: str) -> Band:
        lengths = band_lengths((listed := self._lists[name]).length)
        intervals = [listed.precision_interval(n, self._whole) for n in lengths.tolist()]
        return Band(lengths, *np.reshape(intervals, (-1, 2)).T)


def _best_cut(column: MetricColumn, steps: EstimatedSteps, rows: Array) -> Cut:
    if not len(rows):
        return Cut(None, 0, 0, 0, 0.0)
    values, listed = column.metric.compute(steps, column)[:, 0], steps.listed
    row = rows[values.argmax()]
    n, threshold = int(listed.through[row]), listed.ranking.shown(listed.ranking.scores[[row]])
    tp = round(steps.hits_in_top(n).item())
    return Cut(threshold.item(), n, tp, n - tp, float(values.max()))
