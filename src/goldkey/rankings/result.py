"""The result of evaluating rankings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.display.result import Displayable
from goldkey.rankings.evaluation import Evaluation

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class RankingResult(Evaluation, Displayable):
    def __repr__(self) -> str:
        areas = ", ".join(f"{r.name!r}: {r.auc:.4f}" for r in self.leaderboard())
        return f"RankingResult(auc={{{areas}}}, signature={self.signature!r})"

    def text(self) -> str:
        from goldkey.rankings.views.text import ranking_text

        return ranking_text(self)

    def _content(self) -> dict[str, Any]:
        comparisons = [{**vars(pair), "verdict": pair.verdict} for pair in self.comparisons]
        rankings = [
            {k: v for k, v in vars(r).items() if k != "figures"} | r.figures for r in self.rankings
        ]
        return {"rankings": rankings, "comparisons": comparisons}

    def figure(self, curves: Sequence[str] = ("roc", "pr", "precision")) -> "Figure":
        """Side by side: ROC, precision against recall, and precision at n; or some of these."""
        from goldkey.rankings.views.plot import ranking_figure

        return ranking_figure(self, [curves] if isinstance(curves, str) else curves)

    def to_html(self) -> str:
        from goldkey.rankings.views.page import ranking_page

        return ranking_page(self)
