"""What judging over items and judging over groups have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from goldkey.arrays import Floats, Ints
from goldkey.rankings.figures import Column
from goldkey.rankings.significance import Interval, Test


@dataclass(frozen=True)
class Settings:
    columns: tuple[Column, ...]
    by: Column
    missing: str
    """One of ignore, count and trec, which counts missing items but not missing groups."""
    resamples: int
    seed: int

    @property
    def lengths(self) -> list[int]:
        return [column.n for column in self.columns if column.key == "precision_at"]

    @property
    def tested(self) -> list[Column]:
        """The columns that have paired tests, `by` first."""
        return [self.by, *(c for c in self.columns if c.figure.is_headline and c != self.by)]


class Measured(NamedTuple):
    """One ranking's figures."""

    values: dict[Column, Any]
    """A float, a `Cut`, or None where the figure is undefined."""
    intervals: dict[Column, Interval | None]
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

    def measured(self, name: str) -> Measured: ...

    def totals(self) -> tuple[Ints, Ints, Ints]:
        """For the one list or each group: its items, their positives, and all that count."""

    def rank_alike(self, a: str, b: str) -> bool:
        """Whether no figure and no test can tell the two apart."""

    def tests(self, pairs: Sequence[tuple[str, str]]) -> dict[Column, list[Test]]:
        """For each tested column that is defined, the test of each pair's a − b."""

    def roc(self, name: str) -> tuple[Floats, Floats]:
        """False and true positive rates, at enough points to draw the curve."""

    def trace(self, name: str) -> Trace: ...

    def band(self, name: str) -> Band: ...
