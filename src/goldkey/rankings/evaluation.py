"""The figures of a ranking evaluation, as its views take them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goldkey.errors import require_known
from goldkey.rankings.curve import Curve
from goldkey.rankings.figures import FIGURES, Cut
from goldkey.rankings.join import Judged, Ranking

if TYPE_CHECKING:
    pass

_LEVEL = 0.05


@dataclass(frozen=True)
class RankingFigures:
    """One ranking's counts and figures. Each key of `figures` is an attribute too, as `.auc` is."""

    name: str
    items: int
    positives: int
    """Among the items."""
    missing_gold: int
    unjudged: int
    unlisted: int
    """Items that only other lists have, which are tied last in this one."""
    max_fpr: float
    baseline_precision: float
    """The average precision of a list whose items are all tied."""
    precision_at_range: dict[int, tuple[float, float]]
    """The worst and the best over the orders of a tie."""
    figures: dict[str, Any]

    def __getattr__(self, key: str) -> Any:
        if key not in FIGURES:
            raise AttributeError(key)
        return self.figures[key]

    def cells(self) -> dict[str, float | None]:
        """Every figure, as one row of a table."""
        row = {}
        for key, value in self.figures.items():
            if key.endswith("_ci"):
                row[f"{key[:-3]}_low"], row[f"{key[:-3]}_high"] = value or (None, None)
            elif isinstance(value, dict):
                row |= {f"{key}_{n}": figure for n, figure in value.items()}
            else:
                row[key] = value.value if isinstance(value, Cut) else value
        return row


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
class Evaluation:
    rankings: tuple[RankingFigures, ...]
    """In the order of the input."""
    comparisons: tuple[Comparison, ...]
    missing: str
    notes: tuple[str, ...]
    signature: str
    judged: Judged
    curves: dict[str, Curve]

    def __getitem__(self, name: str) -> RankingFigures:
        return self.rankings[self.judged.rankings.index(self.ranking(name))]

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
        return pl.DataFrame({"ranking": r.name, **r.cells()} for r in self.leaderboard())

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
