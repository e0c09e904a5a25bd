"""Judging whole rankings by the marks of a sample of their items.

An item that was drawn with probability π counts as itself and as 1 / π − 1 unmarked items
(Horvitz and Thompson, 1952). The stand-ins are scaled to the true number of unmarked items, so a
stretch of the list that is marked throughout has its exact figures.

An interval is for the figure that marking every item would give. A test also allows for the luck
of the items themselves, so that "significant" means what it does with a whole gold. Both come from
the jackknife: the figures are worked out again without each mark in turn.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats, distinct, starts_run
from goldkey.errors import InputError, flag, quoted
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.study import Band, Measured, RankingOptions, Trace, band_lengths
from goldkey.sheets.sheet import are_random
from goldkey.stats.distributions import student_p
from goldkey.stats.intervals import Z_95, Interval, share_interval
from goldkey.stats.paired import Test
from goldkey.stats.steps import Steps, ratio
from goldkey.stats.sweep import Curve

_CELLS, _FEWEST_GROUPS = 250_000, 50
"""Up to 500 marks are left out one at a time. More go in random groups, which bounds the cost."""
_REVERSED = 16
"""So many of the marks that stand for most items are each tried with the opposite value."""
_TINY, _NEXT_TO_NONE = 1e-12, 1e-6
"""A weight that counts only where there is no other, and a sum of nothing but such weights."""
_DECIMALS = 9  # So that rounding errors put neither of two equal rankings ahead.
_FEWEST_POSITIVES = 5
"""With fewer marked, the jackknife is too rough to test by, or to correct a bias."""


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


class Weights(NamedTuple):
    """Each has a row for each mark, and a column for each variant of the sample."""

    own: Array
    """1, or 0 for a mark that the variant leaves out."""
    stand_ins: Floats
    truth: Array

    @property
    def hits(self) -> Floats:
        return np.asarray((self.own + self.stand_ins) * self.truth)


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatedSteps(Steps):
    """Steps of weighted counts. The top n is that of the true ranks."""

    top_hits: Callable[[int], Array]

    def hits_in_top(self, n: int) -> Array:
        return self.top_hits(n)

    def reciprocal_rank(self) -> Array:
        return Steps.reciprocal_rank(replace(self, hits=self.hits.round(), size=self.size.round()))


class MarkedList:
    """Where the marked items stand in one whole ranking."""

    def __init__(self, marked: Ranking) -> None:
        whole = marked.whole
        self.ordered = ordered = np.sort(whole.scores)
        self.ranking, self.length = marked, whole.length
        self.above = len(ordered) - ordered.searchsorted(marked.scores, "right")
        self.through = len(ordered) - ordered.searchsorted(marked.scores)
        self.rows = self.above.argsort()[: len(marked.scores) - marked.unlisted]
        """The marks that this list holds, from the top down."""
        self.starts = np.flatnonzero(starts_run(self.above[self.rows]))
        """Where each tie starts among those. Each is a step."""

    def part_in_top(self, n: int) -> Floats:
        """For each mark 1 or 0; the tie at place n shares the places that are left."""
        return np.clip((min(n, self.length) - self.above) / (self.through - self.above), 0.0, 1.0)

    def hits_in_top(self, weights: Weights, n: int) -> Floats:
        """The marked hits, and the top's other items at the rate of their stand-ins."""
        (own, stand_ins, truth), part = weights, self.part_in_top(n)
        near = part + (_TINY / self.through) ** 2  # If the top has no mark, the nearest serve.
        rate = np.einsum("i,ij,ij->j", near, stand_ins, truth) / (near @ stand_ins + 1e-300)
        return np.asarray(part @ (own * truth) + (min(n, self.length) - part @ own) * rate)

    def hits_interval(self, weights: Weights, n: int) -> Floats:
        """Only the top's unmarked items are in doubt. `weights` has one variant."""
        part, truth = self.part_in_top(n), weights.truth[:, 0]
        unmarked = min(n, self.length) - part.sum()
        stand_ins, low, high = part * weights.stand_ins[:, 0], 0.0, 1.0
        if min(unmarked, stand_ins.sum()) > _NEXT_TO_NONE:
            # Kish's effective number of marks, less what the unmarked items' own luck takes.
            trials = 1 / (stand_ins @ stand_ins / stand_ins.sum() ** 2 + 1 / unmarked)
            low, high = share_interval(float(stand_ins @ truth / stand_ins.sum()), float(trials))
        # Items are whole, so the ends are rounded outwards.
        ends = np.floor(unmarked * low), min(np.ceil(unmarked * high), unmarked)
        return np.asarray(part @ truth + np.array(ends))

    def steps(self, weights: Weights, grades: Floats, never_found: int) -> EstimatedSteps:
        counts, hits = weights.own + weights.stand_ins, weights.hits
        by_mark = hits, counts, hits * grades[:, None]
        tied = [np.add.reduceat(x[self.rows], self.starts) for x in by_mark]
        is_unlisted, found = self.above >= self.length, hits.sum(axis=0)
        totals = found + never_found, counts.sum(axis=0) - found
        unlisted = is_unlisted @ hits, is_unlisted @ (counts - hits)

        # The best order has the highest grades first. What is never found counts as of the lowest.
        levels = np.unique(grades)[::-1, None]
        best = (levels == grades) @ hits
        best[-1] += never_found
        ideal = Steps(best, best, best * levels, _above(best), _above(best), *totals, *unlisted)
        by_step = tied[0], tied[1], tied[2], _above(tied[1]), _above(tied[0])
        top_hits = partial(self.hits_in_top, weights)
        return EstimatedSteps(*by_step, *totals, *unlisted, ideal, top_hits=top_hits)

    def figure(self, column: MetricColumn, steps: EstimatedSteps) -> float | Cut | None:
        value = column.values(steps).item()
        if math.isnan(value) or not column.metric.is_cut:
            return None if math.isnan(value) else round(float(value), _DECIMALS)
        if not steps.hits.any():
            return Cut(None, 0, 0, 0, 0.0)
        row = self.rows[self.starts[column.metric.compute(steps, column).argmax()]]
        n, threshold = int(self.through[row]), self.ranking.shown(self.ranking.scores[[row]])
        tp = round(steps.hits_in_top(n).item())
        return Cut(threshold.item(), n, tp, n - tp, value)


def _above(by_step: Floats) -> Floats:
    return np.asarray(by_step.cumsum(axis=0) - by_step)


class _Jackknife(NamedTuple):
    """How a figure changes in each variant of the sample."""

    without_stand_ins: Floats
    without_mark: Floats
    unseen: Floats
    """By reversing a mark. A sample that happens to hold no positive from far down a list cannot
    show how much one would change. As in Agresti and Coull's interval, one such is allowed for."""


class SampleStudy:
    def __init__(self, judged: Judged, options: RankingOptions) -> None:
        assert judged.inclusion is not None and judged.items is not None
        self._truth, self._options, marks = judged.truth, options, len(judged.truth)
        self._stand_ins = 1 / judged.inclusion - 1
        self._items = marks + judged.unjudged
        self._never_found = 0 if options.missing == "ignore" else judged.missing_gold
        grades = np.ones(marks) if judged.grades is None else judged.grades
        self._grades = grades.clip(min=grades[judged.truth].min())  # For a mark that is reversed.
        self._lists = {ranking.name: MarkedList(ranking) for ranking in judged.rankings}
        self._tested: dict[tuple[str, MetricColumn], tuple[float, _Jackknife]] = {}

        # The marks of a pooled gold crowd at the top, and say nothing of the items below.
        is_uniform = judged.unjudged_policy == "sample" and not np.ptp(judged.inclusion)
        for name, listed in self._lists.items():
            if is_uniform and not are_random((listed.above + listed.through - 1) / 2, self._items):
                raise InputError(
                    f"the judged items crowd at one end of {quoted(name)}, unlike a random sample; "
                    f"choose another {flag('unjudged')}, or draw a sheet with goldkey sample"
                )

        self._group_count = min(marks, max(_CELLS // marks, _FEWEST_GROUPS))
        # In the order of the items' names, so that the order of the rows changes nothing.
        by_name = judged.items.rank("ordinal").to_numpy() - 1
        shuffled = np.random.default_rng(options.seed).permutation(marks)[by_name]
        self._groups = shuffled % self._group_count
        self._heaviest = np.lexsort([shuffled, self._stand_ins])[-_REVERSED:]
        self._whole = self._variants(np.array([-1]))
        self.curves = {name: self._curve(listed) for name, listed in self._lists.items()}

    def _variants(self, numbers: Array) -> Weights:
        """Variants lack a group's stand-ins, then a whole group; the rest reverse a mark each.

        Variant -1 is the sample as it is.
        """
        count, groups = self._group_count, self._groups[:, None]
        own = 1.0 * (groups + count != numbers)
        stand_ins = own * (self._stand_ins[:, None] * (groups != numbers) + _TINY)
        stand_ins *= ratio(self._items - own.sum(axis=0), stand_ins.sum(axis=0))
        is_reversed = np.zeros(own.shape, bool)
        is_reversed[self._heaviest] = np.arange(len(self._heaviest))[:, None] + 2 * count == numbers
        return Weights(own, stand_ins, 1.0 * (self._truth[:, None] ^ is_reversed))

    def _jackknife(self, figures: Callable[[Weights], Sequence[Array]]) -> list[_Jackknife]:
        count = self._group_count
        numbers = np.arange(-1, 2 * count + len(self._heaviest))
        blocks = np.array_split(numbers, min(len(numbers), 1 + len(self._groups) * count // _CELLS))
        values = np.hstack([np.array(figures(self._variants(block))) for block in blocks])
        changes = np.nan_to_num(values[:, 1:] - values[:, :1])
        return [_Jackknife(*np.split(row, [count, 2 * count])) for row in changes]

    def _interval(self, value: float, changes: _Jackknife) -> Interval:
        # Without its w − 1 stand-ins a mark moves a figure by (w − 1) z; it varies by w (w − 1) z².
        sums = [np.bincount(self._groups, self._stand_ins**power) for power in (1, 2)]
        variance = (1 + ratio(*sums)) @ changes.without_stand_ins**2 + np.mean(changes.unseen**2)
        reach = Z_95 * math.sqrt(variance)
        return max(value - reach, 0.0), min(value + reach, 1.0)

    def measured(self, name: str) -> Measured:
        options, listed = self._options, self._lists[name]
        steps_of = partial(listed.steps, grades=self._grades, never_found=self._never_found)
        steps = steps_of(self._whole)
        found = Measured({c: listed.figure(c, steps) for c in options.columns}, {}, {})
        columns = [c for c in options.columns if c in options.tested or c.metric.counts_hits]

        def figures(weights: Weights) -> list[Array]:
            varied = steps_of(weights)
            return [column.values(varied) for column in columns]

        # The jackknife sees no doubt in a top that has few marks, so that has its own interval.
        at_ends = replace(steps, top_hits=partial(listed.hits_interval, self._whole))
        for column, changes in zip(columns, self._jackknife(figures), strict=True):
            value = round(column.values(steps).item(), _DECIMALS)
            ends = column.values(at_ends).clip(0, 1).tolist() if column.metric.counts_hits else []
            if isinstance(found.values[column], float) and column.key != "precision_at":
                # A ratio of two estimates is biased, by about the sum of these (Quenouille, 1956).
                bias = changes.without_stand_ins.sum() * (self._truth.sum() >= _FEWEST_POSITIVES)
                found.values[column] = value = float(np.clip(value - bias, 0, 1))
                ends.extend(self._interval(value, changes))
            found.intervals[column] = (min(ends), max(ends)) if ends else None
            self._tested[name, column] = value, changes
        return found

    def estimate(self) -> Estimate:
        marks, items, positives = len(self._groups), self._items, self.totals()[1].item()
        (changes,) = self._jackknife(lambda weights: [weights.hits.sum(axis=0) / items])
        low, high = (items * end for end in self._interval(positives / items, changes))
        fewest, most = float(self._truth.sum()), float(items - (~self._truth).sum())
        return Estimate(marks, items, positives, (max(low, fewest), min(high, most)))

    def totals(self) -> tuple[Array, Array, Array]:
        found = self._whole.hits.sum(axis=0)
        return np.array([self._items]), found, found + self._never_found

    def rank_alike(self, a: str, b: str) -> bool:
        first, second = self._lists[a], self._lists[b]
        return first.length == second.length and np.array_equal(first.above, second.above)

    def test_name(self, column: MetricColumn) -> str:
        return "jackknife test"

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> list[Test]:
        if (positives := int(self._truth.sum())) < _FEWEST_POSITIVES:
            return [(None, None)] * len(pairs)
        return [self._test(column, a, b, min(positives, self._group_count) - 1) for a, b in pairs]

    def _test(self, column: MetricColumn, a: str, b: str, freedom: int) -> Test:
        (first, own), (second, other) = self._tested[a, column], self._tested[b, column]
        # Most figures are divided by the number of positives. Its error, which is large, cancels
        # in the ratio of two, so their changes are taken in proportion to each.
        is_plain = column.key == "precision_at" or column.metric.needs_both_classes
        scale = 1 if is_plain or not first * second else math.sqrt(first / second)
        changes = _Jackknife(*(x / scale - y * scale for x, y in zip(own, other, strict=True)))
        variance = changes.without_mark @ changes.without_mark + np.mean(changes.unseen**2)
        if column.metric.counts_hits:
            # Tops whose few marks all agree show no variance, so a mark in each is doubted.
            share = (first + second) / 2 if column.key != "precision_at" else 1
            marks = [self._lists[name].part_in_top(column.n).sum() for name in (a, b)]
            variance += sum((share / max(count, 1)) ** 2 for count in marks)
        gap = first - second if scale == 1 else math.sqrt(first * second) * math.log(first / second)
        z = gap / math.sqrt(variance) if variance else 0.0
        return z, student_p(z, freedom)

    def _curve(self, listed: MarkedList) -> Curve:
        """Through the estimated hits of the top n, for each of some lengths. It never falls."""
        items, found = self._items, self.totals()[1].item()
        tops = distinct(np.r_[0, band_lengths(items), self._options.lengths, listed.length])
        tops = tops[(tops <= listed.length) & (tops < items)]
        hits = np.r_[*(listed.hits_in_top(self._whole, n) for n in tops), found]
        rising = np.maximum.accumulate(hits) + np.minimum.accumulate(hits[::-1])[::-1]
        tp = (rising / 2).clip(max=found).round().astype(np.int64)
        counts = round(found) + self._never_found, items - round(found)
        return Curve(tp, np.r_[tops, items] - tp, listed.ordered.view, *counts, auc=math.nan)

    def roc(self, name: str) -> tuple[Floats, Floats]:
        curve = self.curves[name]
        return np.maximum.accumulate(curve.fp) / max(curve.fp.max(), 1), curve.tp / curve.positives

    def trace(self, name: str) -> Trace:
        lengths, curve = band_lengths((listed := self._lists[name]).length), self.curves[name]
        hits = np.array([listed.hits_in_top(self._whole, n).item() for n in lengths])
        return Trace(lengths, hits / lengths, curve.tp_at(lengths) / curve.positives)

    def band(self, name: str) -> Band:
        lengths = band_lengths((listed := self._lists[name]).length)
        hits = [listed.hits_interval(self._whole, n) for n in lengths]
        return Band(lengths, *np.reshape(hits, (-1, 2)).T / lengths)
