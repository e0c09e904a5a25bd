"""The figures of a ranking evaluation, as its views take them."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from goldkey.errors import require_known
from goldkey.rankings.blend import Blend
from goldkey.rankings.figures import Column, number
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.significance import LEVEL, Interval
from goldkey.rankings.study import Settings, Study
from goldkey.stats.curve import Curve

DECIMALS = 4
"""Of the figures in printed tables."""
LAST_DIGIT = 10.0**-DECIMALS


@dataclass(frozen=True)
class RankingFigures:
    """One ranking's counts and figures. With groups, counts are totals and figures are means.

    Attributes:
        items: The judged items, in this list or in those that it is compared with.
        positives: How many of them are right.
        missing_gold: The gold's positives that no list holds.
        unjudged: The listed items that the gold does not judge.
        unlisted: The items that only other lists hold.
        same_as: An earlier ranking that orders the items in the same way, if there is one.
        baseline_precision: The average precision of a list whose items are all tied.
        chance_average_precision: That of the items in random order, on average.
        precision_at_range: The worst and the best precision over the orders of a tie.
        figures: Each is an attribute too: `auc`, `auc_ci`, `average_precision`,
            `average_precision_ci`, `ndcg`, `reciprocal_rank`, `precision_at[n]` and so on.
            What is undefined is None.
    """

    name: str
    items: int
    positives: int
    missing_gold: int
    unjudged: int
    unlisted: int
    same_as: str | None
    max_fpr: float
    baseline_precision: float
    chance_average_precision: float
    precision_at_range: dict[int, Interval]
    figures: dict[str, Any]

    def __getattr__(self, key: str) -> Any:
        if key not in vars(self).get("figures", ()):
            raise AttributeError(key)
        return self.figures[key]

    def value(self, column: Column) -> float | None:
        found = self.figures[column.key]
        return number(found[column.n] if column.n else found)

    def interval(self, column: Column) -> Interval | None:
        """The 95% interval. Headline figures have one, and with groups so does `by`."""
        found = self.figures.get(f"{column.key}_ci")
        interval: Interval | None = found.get(column.n) if found and column.n else found
        return interval


@dataclass(frozen=True)
class Comparison:
    """A paired test of two rankings by one figure.

    Attributes:
        difference: The figure of `a` less that of `b`.
        z: The difference over its standard error; with groups, Student's t.
        p: Two-sided; None if the data allow no test.
        p_adjusted: After Holm's correction over all pairs. Rankings that are alike count once.
        figure: The figure's name, as in `table()`.
        is_identical: The two order the items in the same way.
    """

    a: str
    b: str
    difference: float
    z: float | None
    p: float | None
    p_adjusted: float | None
    figure: str = "auc"
    is_identical: bool = False

    @property
    def winner(self) -> str | None:
        """The better ranking, if the difference is significant at 5% after the correction."""
        if self.p_adjusted is None or self.p_adjusted >= LEVEL:
            return None
        return self.a if self.difference > 0 else self.b

    @property
    def is_tiny(self) -> bool:
        """Whether the difference is less than the last digit of the printed tables."""
        return abs(self.difference) < LAST_DIGIT

    @property
    def verdict(self) -> str:
        if self.is_identical:
            return f"{self.a} and {self.b} rank alike"
        if self.winner is not None:
            claim = f"{self.winner} is better than {self.b if self.winner == self.a else self.a}"
            return f"{claim}, but by less than {LAST_DIGIT}" if self.is_tiny else claim
        if self.p is None:
            return f"{self.a} and {self.b} have too few items to be tested"
        return f"no significant difference between {self.a} and {self.b}"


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


@dataclass(frozen=True, eq=False)
class Stratum:
    """A band or value of the strata column, judged alone.

    Attributes:
        name: The value, or the least and the greatest, as in "5 to 9".
        evaluation: None if none of its items is positive.
    """

    column: str
    name: str
    items: int
    positives: int
    evaluation: "Evaluation | None"


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation:
    """The figures and tests of some rankings.

    Attributes:
        rankings: Each one's figures, in the order of the input.
        tests: For `by`, the AUC, AP and each precision at n, by name: the test of each pair.
        groups: With groups, what the figures are means over.
        strata: With strata, the same evaluation within each.
        blend: The weights of the ranking named `blend`, if one was asked for.
        curves: Each ranking's ROC curve. With groups there are none.
        study: Gives the points to draw: `roc(name)`, `trace(name)` and `band(name)`.
    """

    rankings: tuple[RankingFigures, ...]
    tests: dict[str, tuple[Comparison, ...]]
    groups: GroupFigures | None = None
    strata: tuple[Stratum, ...] = ()
    blend: Blend | None = None
    settings: Settings
    judged: Judged
    curves: dict[str, Curve]
    study: Study

    def __getitem__(self, name: str) -> RankingFigures:
        return self.rankings[self.judged.rankings.index(self.ranking(name))]

    @property
    def by(self) -> str:
        """The name of the figure that orders the leaderboard."""
        return self.settings.by.name

    @property
    def missing(self) -> str:
        return self.settings.missing

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        """The test of each pair by the figure that orders the leaderboard."""
        return self.tests.get(self.by, ())

    @property
    def best(self) -> RankingFigures:
        """The first on the leaderboard. Of equals, that is the first in the input."""
        return self.leaderboard()[0]

    def has_interval(self, column: Column) -> bool:
        return column.figure.is_headline or (self.groups is not None and column == self.settings.by)

    def leaderboard(self) -> list[RankingFigures]:
        return sorted(self.rankings, key=lambda ranking: -(ranking.value(self.settings.by) or 0))

    def ranking(self, name: str | None = None) -> Ranking:
        name = self.best.name if name is None else name
        by_name = {ranking.name: ranking for ranking in self.judged.rankings}
        require_known("ranking", name, by_name)
        return by_name[name]

    def against(self, name: str, column: Column) -> dict[str, Comparison]:
        """One ranking's tests by one figure, by the name of the other ranking."""
        pairs = (pair for pair in self.tests.get(column.name, ()) if name in (pair.a, pair.b))
        return {pair.b if pair.a == name else pair.a: pair for pair in pairs}
