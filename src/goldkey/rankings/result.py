"""The result of evaluating rankings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import orjson
import polars as pl

from goldkey.display.result import Displayable
from goldkey.errors import InputError, option
from goldkey.rankings import frames
from goldkey.rankings.contexts import FindLines
from goldkey.rankings.evaluation import Evaluation
from goldkey.tables.files import FilePath
from goldkey.tables.inputs import InputSummary

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, kw_only=True)
class RankingResult(Evaluation, Displayable):
    """What `evaluate_ranking` returns. `result[name]` gives one ranking's figures.

    Attributes:
        rankings: Each one's figures, in the order of the input; `best` is the leader's.
        comparisons: The paired test of each two, by the figure that `by` names.
        tests: Such tests for the AUC, AP and each precision at n as well, by the figure's name.
        groups: With groups, the figures of each.
        strata: With strata, the evaluation within each.
        blend: With a blend, its weights.
        find_lines: Where the corpus is at hand, gives some items' lines in it for the report.
    """

    notes: tuple[str, ...]
    signature: str
    inputs: tuple[InputSummary, ...] = ()
    find_lines: FindLines | None = None

    def __repr__(self) -> str:
        by = self.settings.by
        values = ", ".join(f"{r.name!r}: {r.value(by):.4f}" for r in self.leaderboard())
        return f"RankingResult({by.name}={{{values}}}, signature={self.signature!r})"

    def text(self, everything: bool = False) -> str:
        """What the command prints; with `everything`, what it prints with `--all`."""
        from goldkey.rankings.views.text import ranking_text

        return ranking_text(self, self.inputs, self.signature, everything)

    def _content(self) -> dict[str, Any]:
        from goldkey.rankings.views.verdict import verdict_lines

        content = {"by": self.by, "verdict": verdict_lines(self), **_figures_and_tests(self)}
        content["tests"] = {name: _tests(self, name) for name in self.tests}
        if self.groups:
            about = {key: value for key, value in vars(self.groups).items() if key != "table"}
            content["groups"] = about | {"figures": orjson.Fragment(self.groups.table.write_json())}
        if self.strata:
            content["strata"] = [
                {key: value for key, value in vars(stratum).items() if key != "evaluation"}
                | _figures_and_tests(stratum.evaluation)
                for stratum in self.strata
            ]
        if self.blend:
            content["blend"] = {"weights": self.blend.weights, "folds": self.blend.folds}
        return content

    def table(self) -> pl.DataFrame:
        """The leaderboard, with every figure; with strata, also that of each."""
        return frames.leaderboard_frame(self)

    def group_table(self) -> pl.DataFrame:
        """Every figure, in a row for each ranking and group."""
        if self.groups is None:
            raise InputError(f"there are no groups; name their column with {option('group')}")
        return self.groups.table

    def blend_table(self) -> pl.DataFrame:
        """Every item with the blend's probability, best first. `gold` is null for the unjudged."""
        if self.blend is None:
            raise InputError(f"there is no blend; add {option('blend', True)}")
        return frames.blend_frame(self, self.blend)

    def walk(self, name: str | None = None) -> pl.DataFrame:
        """The running totals down one ranking. Tied items all show the totals after their tie."""
        return frames.walk_frame(self, name).drop("positives", "negatives")

    def export(self, path: FilePath) -> None:
        """Write `table()`, by extension. .md and .tex get its main figures, set for a paper."""
        from goldkey.display.table import export_table
        from goldkey.rankings.views.paper import paper_table

        export_table(self.table(), path, paper=paper_table(self))

    def figure(self, curves: Sequence[str] | None = None) -> "Figure":
        """Side by side: "roc", "pr" (precision and recall) and "precision" (at n); or some."""
        from goldkey.rankings.views.plot import ranking_figure

        return ranking_figure(self, [curves] if isinstance(curves, str) else curves)

    def to_html(self) -> str:
        from goldkey.rankings.views.page import ranking_page

        return ranking_page(self, self.inputs, self.notes, self.signature, self.find_lines)


def _figures_and_tests(result: Evaluation | None) -> dict[str, Any]:
    if result is None:
        return {"rankings": [], "comparisons": []}
    rankings = [
        {key: value for key, value in vars(r).items() if key != "figures"} | r.figures
        for r in result.rankings
    ]
    return {"rankings": rankings, "comparisons": _tests(result, result.by)}


def _tests(result: Evaluation, figure: str) -> list[dict[str, Any]]:
    return [{**vars(pair), "verdict": pair.verdict} for pair in result.tests.get(figure, ())]
