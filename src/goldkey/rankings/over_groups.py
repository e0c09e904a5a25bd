"""Judging a list for each document or query. Intervals and tests treat the groups as a sample."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from goldkey.arrays import Floats, Ints
from goldkey.rankings.figures import Column
from goldkey.rankings.grouped import GroupedLists
from goldkey.rankings.judged import Judged
from goldkey.rankings.over_items import band_lengths
from goldkey.rankings.significance import Test, mean_interval, paired_t_test
from goldkey.rankings.study import Band, Measured, Settings, Trace
from goldkey.stats.steps import ratio

_ROC_POINTS = 100


class GroupStudy:
    def __init__(self, judged: Judged, settings: Settings) -> None:
        self._settings = settings
        self.groups = GroupedLists(
            judged, settings.missing != "ignore", settings.missing == "count"
        )
        self._steps = {ranking.name: self.groups.steps(ranking) for ranking in judged.rankings}
        self._by_group = {
            name: {column: column.values(steps) for column in settings.columns}
            for name, steps in self._steps.items()
        }

    def measured(self, name: str) -> Measured:
        by_group, steps = self._by_group[name], self._steps[name]
        ranges = {n: steps.hits_range_in_top(n) for n in self._settings.lengths}
        return Measured(
            {column: _mean(values) for column, values in by_group.items()},
            {column: mean_interval(by_group[column]) for column in self._settings.tested},
            {
                n: (float(low.mean() / n), float(high.mean() / n))
                for n, (low, high) in ranges.items()
            },
        )

    def table(self) -> pl.DataFrame:
        """Every figure of every ranking in every group."""
        groups = self.groups
        counts = {"group": groups.names, "items": groups.items, "positives": groups.positives}
        return pl.concat(
            pl.DataFrame(counts | {column.name: values for column, values in by_group.items()})
            .select(pl.lit(name).alias("ranking"), pl.all())
            .fill_nan(None)
            for name, by_group in self._by_group.items()
        )

    def totals(self) -> tuple[Ints, Ints, Ints]:
        return self.groups.items, self.groups.found, self.groups.positives

    def rank_alike(self, a: str, b: str) -> bool:
        pairs = zip(self._by_group[a].values(), self._by_group[b].values(), strict=True)
        return all(np.array_equal(first, second, equal_nan=True) for first, second in pairs)

    def tests(self, pairs: Sequence[tuple[str, str]]) -> dict[Column, list[Test]]:
        values = self._by_group
        return {
            column: [paired_t_test(values[a][column] - values[b][column]) for a, b in pairs]
            for column in self._settings.tested
            if _mean(next(iter(values.values()))[column]) is not None
        }

    def roc(self, name: str) -> tuple[Floats, Floats]:
        """The mean of the groups' curves at each rate, so that its area is their mean AUC."""
        rates = np.linspace(0, 1, _ROC_POINTS + 1)
        columns = (Column("partial_auc_raw", 0, rate) for rate in rates)
        areas = [_mean(column.values(self._steps[name])) or 0.0 for column in columns]
        heights = np.diff(areas) * _ROC_POINTS
        middles = (rates[1:] + rates[:-1]) / 2
        return np.concatenate([[0], middles, [1]]), np.concatenate([[0], heights, heights[-1:]])

    def trace(self, name: str) -> Trace:
        steps, lengths = self._steps[name], band_lengths(int(self.groups.items.max()))
        hits = (steps.hits_in_top(n) for n in lengths)
        means = np.array([(x.mean(), ratio(x, steps.positives).mean()) for x in hits])
        return Trace(lengths, means[:, 0] / lengths, means[:, 1])

    def band(self, name: str) -> Band:
        steps, lengths = self._steps[name], band_lengths(int(self.groups.items.max()))
        intervals = [mean_interval(steps.hits_in_top(n) / n) or (np.nan, np.nan) for n in lengths]
        return Band(lengths, *np.transpose(intervals))


def _mean(by_group: Floats) -> float | None:
    """Over the groups in which the figure is defined."""
    defined = by_group[~np.isnan(by_group)]
    return float(defined.mean()) if len(defined) else None
