"""The result of evaluating rankings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goldkey.api.result import Displayable
from goldkey.errors import require_known
from goldkey.ranking.curve import Curve
from goldkey.ranking.join import Judged, Ranking

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEVEL = 0.05


@dataclass(frozen=True)
class Cut:
    """The top `n` items: those that score `threshold` or better."""

    threshold: float | None
    n: int
    tp: int
    fp: int
    value: float


@dataclass(frozen=True)
class RankingFigures:
    name: str
    items: int
    positives: int
    """Among the items."""
    missing_gold: int
    unjudged: int
    unlisted: int
    """Items that only other lists have, which are tied last in this one."""
    auc: float
    auc_ci: tuple[float, float] | None
    max_fpr: float
    partial_auc_raw: float
    partial_auc_mcclish: float
    average_precision: float
    baseline_precision: float
    """The average precision of a list whose items are all tied."""
    precision_at: dict[int, float]
    precision_at_range: dict[int, tuple[float, float]]
    """The worst and the best over the orders of a tie."""
    recall_at: dict[int, float]
    best_youden: Cut
    best_f1: Cut


@dataclass(frozen=True)
class Comparison:
    """DeLong's paired test of AUC(a) − AUC(b), with Holm's correction over all pairs."""

    a: str
    b: str
    difference: float
    z: float | None
    p: float | None
    p_adjusted: float | None

    @property
    def winner(self) -> str | None:
        """The better ranking, if the difference is significant at 5% after the correction."""
        if self.p_adjusted is None or self.p_adjusted >= _LEVEL:
            return None
        return self.a if self.difference > 0 else self.b

    @property
    def verdict(self) -> str:
        if self.winner is not None:
            return f"{self.winner} is better than {self.b if self.winner == self.a else self.a}"
        if self.p is None:
            return f"{self.a} and {self.b} have too few items to be tested"
        return f"no significant difference between {self.a} and {self.b}"


@dataclass(frozen=True, eq=False)
class RankingResult(Displayable):
    rankings: tuple[RankingFigures, ...]
    """In the order of the input."""
    comparisons: tuple[Comparison, ...]
    missing: str
    notes: tuple[str, ...]
    signature: str
    judged: Judged
    curves: dict[str, Curve]

    def __repr__(self) -> str:
        areas = ", ".join(f"{r.name!r}: {r.auc:.4f}" for r in self.leaderboard())
        return f"RankingResult(auc={{{areas}}}, signature={self.signature!r})"

    def __str__(self) -> str:
        from goldkey.report.ranking import ranking_text

        return ranking_text(self)

    def __getitem__(self, name: str) -> RankingFigures:
        return self.rankings[self.judged.rankings.index(self.ranking(name))]

    def _content(self) -> dict[str, Any]:
        comparisons = [{**vars(pair), "verdict": pair.verdict} for pair in self.comparisons]
        return {"rankings": self.rankings, "comparisons": comparisons}

    @property
    def best(self) -> RankingFigures:
        """The ranking with the largest AUC, or the only one."""
        return self.leaderboard()[0]

    def leaderboard(self) -> list[RankingFigures]:
        return sorted(self.rankings, key=lambda ranking: -ranking.auc)

    def ranking(self, name: str | None = None) -> Ranking:
        name = self.best.name if name is None else name
        require_known("ranking", name, self.curves)
        return next(ranking for ranking in self.judged.rankings if ranking.name == name)

    def table(self) -> pl.DataFrame:
        """The leaderboard."""
        return pl.DataFrame(
            {
                "ranking": r.name,
                "auc": r.auc,
                **dict(zip(("auc_low", "auc_high"), r.auc_ci or (None, None), strict=True)),
                "average_precision": r.average_precision,
                "partial_auc_raw": r.partial_auc_raw,
                "partial_auc_mcclish": r.partial_auc_mcclish,
                **{f"precision_at_{n}": precision for n, precision in r.precision_at.items()},
            }
            for r in self.leaderboard()
        )

    def walk(self, name: str | None = None) -> pl.DataFrame:
        """The running totals down one ranking. Tied items all show the totals after their tie."""
        ranking, judged = self.ranking(name), self.judged
        curve = self.curves[ranking.name]
        items = (
            pl.Series(np.arange(len(judged.truth)) + 1) if judged.items is None else judged.items
        )
        frame = pl.DataFrame({"item": items, "gold": judged.truth, "score": ranking.scores})
        frame = frame.sort("score", "item", descending=[True, False])
        tp, fp = curve.cut_after(scores := frame["score"].to_numpy())
        return frame.with_columns(
            score=ranking.shown(scores),
            tp=tp,
            fp=fp,
            y=tp / curve.positives,
            x=fp / curve.negatives,
        )

    def figure(self, curves: Sequence[str] = ("roc", "pr", "precision")) -> "Figure":
        """Side by side: ROC, precision against recall, and precision at n; or some of these."""
        from goldkey.report.ranking_plot import ranking_figure

        return ranking_figure(self, [curves] if isinstance(curves, str) else curves)

    def to_html(self) -> str:
        from goldkey.report.ranking_page import ranking_page

        return ranking_page(self)
