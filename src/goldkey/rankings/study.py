"""The options of an evaluation, and what each way of judging gives: over items or over groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from goldkey.arrays import Array, Floats, Ints, distinct
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.stats.intervals import Interval
from goldkey.stats.paired import Test
from goldkey.stats.sweep import Curve

_BAND_POINTS = 60


@dataclass(frozen=True)
class RankingOptions:
    columns: tuple[MetricColumn, ...]
    """Every figure that is worked out."""
    by: MetricColumn
    show: tuple[MetricColumn, ...]
    """The leaderboard's columns, if the user chose them."""
    missing: str
    """One of ignore, count and trec, which counts missing items but not missing groups."""
    resamples: int
    seed: int
    is_stratum: bool = False

    @property
    def lengths(self) -> list[int]:
        return [column.n for column in self.columns if column.key == "precision_at"]

    @cached_property
    def tested(self) -> list[MetricColumn]:
        """The columns that have paired tests, `by` first."""
        headline = (column for column in self.columns if column.metric.is_headline)
        return list(dict.fromkeys([self.by, *self.show, *headline]))


class Measured(NamedTuple):
    """One ranking's figures."""

    values: dict[MetricColumn, float | Cut | None]
    intervals: dict[MetricColumn, Interval | None]
    precision_ranges: dict[int, Interval]


class Trace(NamedTuple):
    """Precision and recall of the top n, at enough lengths to draw them. With groups, means."""

    lengths: Ints
    precision: Floats
    recall: Floats


class Band(NamedTuple):
    """The 95% interval of precision at each of some lengths."""

    lengths: Ints
    low: Floats
    high: Floats


class Study(Protocol):
    """The rankings of one input, by name."""

    curves: dict[str, Curve]
    """Empty unless each ranking is one list, judged whole."""

    def measured(self, name: str) -> Measured: ...

    def totals(self) -> tuple[Array, Array, Array]:
        """For the one list or each group: its items, their positives, and all that count."""

    def rank_alike(self, a: str, b: str) -> bool:
        """Whether no figure and no test can tell the two apart."""

    def tests(self, column: MetricColumn, pairs: Sequence[tuple[str, str]]) -> Sequence[Test]:
        """The test of each pair's a − b."""

    def test_name(self, column: MetricColumn) -> str:
        """As in a sentence: "DeLong's test"."""

    def roc(self, name: str) -> tuple[Floats, Floats]:
        """False and true positive rates, at enough points to draw the curve."""

    def trace(self, name: str) -> Trace:
        """It ends where the ranking's own list does, and so does the band."""

    def band(self, name: str) -> Band: ...


def band_lengths(longest: int) -> Ints:
    lengths = np.geomspace(1, max(longest, 1), _BAND_POINTS).round().astype(np.int64)
    return distinct(lengths[lengths <= longest])
