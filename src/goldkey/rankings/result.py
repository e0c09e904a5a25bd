"""The result of evaluating rankings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import orjson
import polars as pl

from goldkey.arguments import FilePath
from goldkey.display.result import Displayable, export_table
from goldkey.errors import InputError, option, require_known
from goldkey.rankings.blend import Blend
from goldkey.rankings.comparisons import Comparison, compare_pairs
from goldkey.rankings.contexts import FindLines
from goldkey.rankings.estimates import Estimate
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.over_groups import GroupFigures
from goldkey.rankings.study import RankingOptions, Study
from goldkey.rankings.views import tables, text, verdict
from goldkey.sheets.agreement import Agreement
from goldkey.stats.intervals import Interval
from goldkey.stats.sweep import Curve

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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

    def value(self, column: MetricColumn) -> float | None:
        found = self.figures[column.key]
        value: float | Cut | None = found[column.n] if column.n else found
        return value.value if isinstance(value, Cut) else value

    def interval(self, column: MetricColumn) -> Interval | None:
        """The 95% interval. Headline figures have one, and with groups so do `by` and `show`."""
        found = self.figures.get(f"{column.key}_ci")
        interval: Interval | None = found.get(column.n) if found and column.n else found
        return interval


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
    evaluation: "RankingResult | None"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class RankingResult(Displayable):
    """What `evaluate_ranking` returns. `result[name]` gives one ranking's figures.

    Attributes:
        rankings: Each one's figures, in the order of the input; `best` is the leader's.
        groups: With groups, the figures of each.
        strata: With strata, the evaluation within each.
        blend: With a blend, its weights.
        estimate: If the figures are estimated from a sample, what they rest on.
        agreement: With several golds, how far their annotators agree.
        study: Gives the points to draw: `roc(name)`, `trace(name)` and `band(name)`.
        find_lines: Where the corpus is at hand, gives some items' lines in it for the report.
    """

    rankings: tuple[RankingFigures, ...]
    groups: GroupFigures | None = None
    strata: tuple[Stratum, ...] = ()
    blend: Blend | None = None
    estimate: Estimate | None = None
    agreement: Agreement | None = None
    settings: RankingOptions
    judged: Judged
    study: Study
    find_lines: FindLines | None = None
    _compared: dict[MetricColumn, tuple[Comparison, ...]] = field(default_factory=dict, init=False)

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
    def curves(self) -> dict[str, Curve]:
        """Each ranking's ROC curve. With groups there are none."""
        return self.study.curves

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        """The paired test of each two, by the figure that `by` names."""
        return self.compared_by(self.settings.by)

    @property
    def tests(self) -> dict[str, tuple[Comparison, ...]]:
        """Such tests for the AUC, AP and each precision at n as well, by the figure's name."""
        defined = (c for c in self.settings.tested if self.rankings[0].value(c) is not None)
        return {column.name: self.compared_by(column) for column in defined}

    def compared_by(self, column: MetricColumn) -> tuple[Comparison, ...]:
        """The paired test of each two by one figure. It is made when it is first asked for."""
        if column not in self._compared:
            is_defined = self.rankings[0].value(column) is not None
            self._compared[column] = compare_pairs(self, column) if is_defined else ()
        return self._compared[column]

    @property
    def best(self) -> RankingFigures:
        """The first on the leaderboard. Of equals, that is the first in the input."""
        return self.leaderboard()[0]

    def has_interval(self, column: MetricColumn) -> bool:
        if self.estimate:
            return column in self.settings.tested or column.metric.counts_hits
        return column.metric.is_headline or (bool(self.groups) and column in self.settings.tested)

    def leaderboard(self) -> list[RankingFigures]:
        return sorted(self.rankings, key=lambda ranking: -(ranking.value(self.settings.by) or 0))

    def ranking(self, name: str | None = None) -> Ranking:
        name = self.best.name if name is None else name
        by_name = {ranking.name: ranking for ranking in self.judged.rankings}
        require_known("ranking", name, by_name)
        return by_name[name]

    def against(self, name: str, column: MetricColumn) -> dict[str, Comparison]:
        """One ranking's tests by one figure, by the name of the other ranking."""
        pairs = (pair for pair in self.compared_by(column) if name in (pair.a, pair.b))
        return {pair.b if pair.a == name else pair.a: pair for pair in pairs}

    def __repr__(self) -> str:
        by = self.settings.by
        values = ", ".join(f"{r.name!r}: {r.value(by):.4f}" for r in self.leaderboard())
        return f"RankingResult({by.name}={{{values}}}, signature={self.signature!r})"

    def text(self, everything: bool = False) -> str:
        """What the command prints; with `everything`, what it prints with `--all`."""
        return text.ranking_text(self, everything)

    def _content(self) -> dict[str, Any]:
        content: dict[str, Any] = {"by": self.by, "verdict": verdict.verdict_lines(self)}
        content |= _figures_and_tests(self)
        content["tests"] = {name: _as_dicts(pairs) for name, pairs in self.tests.items()}
        content["missing_items"] = orjson.Fragment(self.missing_table().write_json())
        if self.groups:
            figures = orjson.Fragment(self.groups.table.write_json())
            content["groups"] = _fields(self.groups, but="table") | {"figures": figures}
        if self.strata:
            content["strata"] = [
                _fields(x, but="evaluation") | _figures_and_tests(x.evaluation) for x in self.strata
            ]
        if self.blend:
            content["blend"] = {"weights": self.blend.weights, "folds": self.blend.folds}
        return content | {key: x for key in ("estimate", "agreement") if (x := getattr(self, key))}

    def table(self) -> pl.DataFrame:
        """The leaderboard, with every figure; with strata, also that of each."""
        return tables.leaderboard_frame(self)

    def group_table(self) -> pl.DataFrame:
        """Every figure, in a row for each ranking and group."""
        if self.groups is None:
            raise InputError(f"there are no groups; name their column with {option('group')}")
        return self.groups.table

    def missing_table(self) -> pl.DataFrame:
        """The gold's positives that no list holds: `item`, and for a gold by group `group`."""
        return self.judged.missing

    def blend_table(self) -> pl.DataFrame:
        """Every item with the blend's probability, best first. `gold` is null for the unjudged."""
        if self.blend is None:
            raise InputError(f"there is no blend; add {option('blend', True)}")
        return tables.blend_frame(self)

    def walk(self, name: str | None = None) -> pl.DataFrame:
        """The running totals down one ranking. Tied items all show the totals after their tie."""
        return tables.walk_frame(self, name).drop("positives", "negatives")

    def export(self, path: FilePath) -> None:
        """Write `table()`, by extension. .md and .tex get its main figures, set for a paper."""
        export_table(self.table(), path, paper=tables.paper_table(self))

    def figure(self, curves: Sequence[str] | None = None) -> "Figure":
        """Side by side: "roc", "pr" (precision and recall) and "precision" (at n); or some."""
        from goldkey.rankings.views.plot import ranking_figure

        return ranking_figure(self, [curves] if isinstance(curves, str) else curves)

    def to_html(self) -> str:
        from goldkey.rankings.views.page import ranking_page

        return ranking_page(self)


def _figures_and_tests(result: RankingResult | None) -> dict[str, Any]:
    if result is None:
        return {"rankings": [], "comparisons": []}
    rankings = [_fields(ranking, but="figures") | ranking.figures for ranking in result.rankings]
    return {"rankings": rankings, "comparisons": _as_dicts(result.comparisons)}


def _as_dicts(pairs: Sequence[Comparison]) -> list[dict[str, Any]]:
    return [{**vars(pair), "verdict": pair.verdict} for pair in pairs]


def _fields(record: object, but: str) -> dict[str, Any]:
    return {key: value for key, value in vars(record).items() if key != but}
