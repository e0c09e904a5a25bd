"""Judging a list for each document or query. Intervals and tests treat the groups as a sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints, distinct, ranges, sort_together, starts_run
from goldkey.rankings.judged import Groups, Judged, Ranking
from goldkey.rankings.metrics import MetricColumn
from goldkey.rankings.study import Band, Measured, RankingOptions, Trace, band_lengths
from goldkey.stats.intervals import mean_interval
from goldkey.stats.paired import Test, sign_flip_test
from goldkey.stats.steps import Steps, ideal_steps, ratio
from goldkey.stats.sweep import Curve

_ROC_POINTS = 100


@dataclass(frozen=True, eq=False)
class GroupFigures:
    """The documents or queries that the figures are means over.

    Attributes:
        column: The column that names them.
        count: How many there are.
        without_positives: Those with nothing to find. They score 0, as in trec_eval.
        without_auc: How many lack positives or negatives, and so are not in the mean AUC.
        absent: Those that only the gold has. They are left out, unless `missing="count"`.
        table: Every figure, in a row for each ranking and group.
    """

    column: str
    count: int
    without_positives: tuple[str, ...]
    without_auc: int
    absent: tuple[str, ...]
    table: pl.DataFrame


class GroupStudy:
    """With `missing="count"`, groups that only the gold has follow the rest, as empty lists."""

    def __init__(self, judged: Judged, groups: Groups, options: RankingOptions) -> None:
        self._judged, self._groups, self._options = judged, groups, options
        self.curves: dict[str, Curve] = {}
        self.has_broken_ties = False
        counts_absent = options.missing == "count"
        self.names = pl.concat([groups.names, groups.absent]) if counts_absent else groups.names
        self.items = self._count(groups.ids)
        self.found = self._count(groups.ids[judged.truth])
        self._ideal, self.positives = self._best_order(groups, options.missing != "ignore")
        self._longest: dict[str, int] = {}
        self._steps = {ranking.name: self._steps_of(ranking) for ranking in judged.rankings}
        self._by_group = {
            name: {column: column.values(steps) for column in options.columns}
            for name, steps in self._steps.items()
        }

    def measured(self, name: str) -> Measured:
        by_group, steps = self._by_group[name], self._steps[name]
        ranges = {n: np.mean(steps.hits_range_in_top(n), axis=1) / n for n in self._options.lengths}
        return Measured(
            {column: _mean(values) for column, values in by_group.items()},
            {column: mean_interval(by_group[column]) for column in self._options.tested},
            {n: (float(low), float(high)) for n, (low, high) in ranges.items()},
        )

    def figures(self) -> GroupFigures:
        counts = {"group": self.names, "items": self.items, "positives": self.positives}
        table = pl.concat(
            pl.DataFrame(counts | {column.name: values for column, values in by_group.items()})
            .select(pl.lit(name).alias("ranking"), pl.all())
            .fill_nan(None)
            for name, by_group in self._by_group.items()
        )
        is_barren, groups = self.positives == 0, self._groups
        barren, absent = tuple(self.names.filter(is_barren)), tuple(groups.absent)
        without_auc = int((is_barren | (self.items == self.found)).sum())
        return GroupFigures(groups.column, len(self.names), barren, without_auc, absent, table)

    def totals(self) -> tuple[Array, Array, Array]:
        return self.items, self.found, self.positives

    def rank_alike(self, a: str, b: str) -> bool:
        pairs = zip(self._by_group[a].values(), self._by_group[b].values(), strict=True)
        return all(np.array_equal(first, second, equal_nan=True) for first, second in pairs)

    def test_name(self, column: MetricColumn) -> str:
        return "sign-flip test over groups"

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> list[Test]:
        values = self._by_group
        return [sign_flip_test(values[a][column] - values[b][column]) for a, b in pairs]

    def roc(self, name: str) -> tuple[Floats, Floats]:
        """The mean of the groups' curves at each rate, so that its area is their mean AUC."""
        rates = np.linspace(0, 1, _ROC_POINTS + 1)
        columns = (MetricColumn("partial_auc_raw", 0, rate) for rate in rates)
        areas = [_mean(column.values(self._steps[name])) or 0.0 for column in columns]
        heights = np.diff(areas) * _ROC_POINTS
        middles = (rates[1:] + rates[:-1]) / 2
        return np.concatenate([[0], middles, [1]]), np.concatenate([[0], heights, heights[-1:]])

    def trace(self, name: str) -> Trace:
        steps, lengths = self._steps[name], band_lengths(self._longest[name])
        tops = map(steps.hits_in_top, lengths)
        means = [(hits.mean(), ratio(hits, steps.positives).mean()) for hits in tops]
        hits, recall = np.reshape(means, (-1, 2)).T
        return Trace(lengths, hits / lengths, recall)

    def band(self, name: str) -> Band:
        steps, lengths = self._steps[name], band_lengths(self._longest[name])
        intervals = [mean_interval(steps.hits_in_top(n) / n) or (np.nan, np.nan) for n in lengths]
        return Band(lengths, *np.reshape(intervals, (-1, 2)).T)

    def _count(self, ids: Array) -> Ints:
        return np.bincount(ids, minlength=len(self.names))

    def _best_order(self, groups: Groups, counts_missing: bool) -> tuple[Steps, Ints]:
        judged = self._judged
        ids = groups.gold_ids if counts_missing else groups.ids[judged.truth]
        grades = np.ones(len(ids)) if judged.grades is None else judged.hit_grades(counts_missing)
        grades = np.resize(grades, len(ids))  # A gold that serves every group repeats in each.
        counted = np.flatnonzero(ids < len(self.names))
        order = counted[_order_in_groups(ids[counted], grades[counted])]
        ids, grades = ids[order].astype(np.int64), grades[order]
        starts = (starts_run(ids) | starts_run(grades)).nonzero()[0]
        counts = np.diff(starts, append=len(ids))
        return ideal_steps(grades[starts], counts, ids[starts], len(self.names)), self._count(ids)

    def _steps_of(self, ranking: Ranking) -> Steps:
        ids, scores, truth = self._groups.ids, ranking.scores, self._judged.truth
        grades, lengths = self._judged.grades, self.items
        if (held := ranking.held) is None:
            order = _order_in_groups(ids, scores)
        else:
            order = held.nonzero()[0][_order_in_groups(ids[held], scores[held])]
            lengths = self._count(ids[held])
        self._longest[ranking.name] = int(lengths.max())
        ids, scores, rows = ids[order], scores[order], truth[order].nonzero()[0]

        tie_starts = np.append(starts_run(ids) | starts_run(scores), True).nonzero()[0]
        tie_of_hit = tie_starts.searchsorted(rows, "right") - 1
        if self._judged.is_trec and (tie_starts[tie_of_hit + 1] - tie_starts[tie_of_hit] > 1).any():
            self.has_broken_ties = True
            order = self._by_name_in_ties(order, tie_starts, distinct(tie_of_hit))
            tie_starts = np.arange(len(ids) + 1)
            tie_of_hit = rows = truth[order].nonzero()[0]
        firsts = starts_run(tie_of_hit).nonzero()[0]  # Each step's first, among all the hits.
        ties, owner = tie_of_hit[firsts], ids[rows[firsts]].astype(np.int64)
        hits = gain = np.diff(firsts, append=len(rows))
        if grades is not None:
            gain = np.bincount(np.arange(len(hits)).repeat(hits), grades[order][rows], len(hits))
        found, negatives = self._count(ids[rows]), self.items - self.found
        return Steps(
            hits=hits,
            size=tie_starts[ties + 1] - tie_starts[ties],
            gain=gain,
            above=tie_starts[ties] - (lengths.cumsum() - lengths)[owner],
            hits_above=firsts - (found.cumsum() - found)[owner],
            positives=self.positives,
            negatives=negatives,
            unlisted_hits=self.found - found,
            unlisted_misses=negatives - (lengths - found),
            ideal=self._ideal,
            owner=owner,
        )

    def _by_name_in_ties(self, order: Ints | slice, tie_starts: Ints, ties: Ints) -> Ints:
        """`order`, with the rows of these ties as trec_eval has them: the last name first."""
        assert self._judged.items is not None
        rows = np.arange(len(self._groups.ids))[order]
        sizes = tie_starts[ties + 1] - tie_starts[ties]
        places = ranges(tie_starts[ties], sizes)
        tied = rows[places]
        names = self._judged.items.gather(tied)
        frame = pl.DataFrame({"tie": ties.repeat(sizes), "name": names, "row": tied})
        rows[places] = frame.sort("tie", "name", descending=[False, True])["row"].to_numpy()
        return rows


def _order_in_groups(ids: Array, scores: Array) -> Ints | slice:
    """The order by group, and in each group by falling score. Runs usually come in it already."""
    is_later = ids[1:] > ids[:-1]
    if (is_later | ((ids[1:] == ids[:-1]) & (scores[1:] <= scores[:-1]))).all():
        return slice(None)
    by_score = scores.argsort()[::-1]
    places = np.arange(len(ids))
    sort_together(ids[by_score].astype(np.int64), places)
    return by_score.take(places)


def _mean(by_group: Floats) -> float | None:
    """Over the groups in which the figure is defined."""
    defined = by_group[~np.isnan(by_group)]
    return float(defined.mean()) if len(defined) else None
