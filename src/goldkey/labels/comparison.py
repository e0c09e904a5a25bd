"""Several sets of labels: whether one is better than another, and in which clusters they differ."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

from goldkey.display.result import Displayable
from goldkey.display.table import export_table
from goldkey.labels.result import LabelResult
from goldkey.labels.verdict import margins
from goldkey.stats.paired import holm, sign_flip_p
from goldkey.tables.files import FilePath
from goldkey.tables.inputs import InputSummary

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Difference:
    """The set of labels with the highest mean margin, against one of the others.

    Attributes:
        first: The name of the leading set.
        second: The name of the other.
        mean_margin: The first's mean margin less the second's.
        p: Of a two-sided sign-flip test of the margins; None if the sets' cluster ids differ.
        p_adjusted: `p` after Holm's correction for the tests of all pairs of sets.
        clusters: Those whose topic or status differs, the largest change of margin first.
    """

    first: str
    second: str
    mean_margin: float
    p: float | None
    p_adjusted: float | None
    clusters: tuple[str, ...]

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < 0.05


@dataclass(frozen=True, eq=False)
class LabelComparison(Displayable):
    """Several sets of labels against one gold.

    Attributes:
        results: Each set's result, in the order given.
    """

    results: tuple[LabelResult, ...]
    inputs: tuple[InputSummary, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    signature: str

    @cached_property
    def differences(self) -> tuple[Difference, ...]:
        """The set with the highest mean margin against each of the others.

        Sets with the same cluster ids are taken to label the same clusters. Any of them might
        have come out best, so the correction is for the tests of all pairs.
        """
        best, *others = self.best_first()
        p_values = [
            sign_flip_p(margins(a.pairs) - margins(b.pairs)) if a.clusters == b.clusters else None
            for a, b in combinations([best, *others], 2)  # The best set's pairs come first.
        ]
        return tuple(
            _difference(best, other, p, adjusted)
            for other, p, adjusted in zip(others, p_values, holm(p_values), strict=False)
        )

    def rows(self) -> list[dict[str, Any]]:
        """The headline figures of each set of labels, the highest mean margin first."""
        return [
            {
                "labels": result.name,
                "clusters": len(result.clusters),
                "mean_margin": result.mean_margin,
                **{str(status): count for status, count in result.status_counts.items()},
                "covered": len(result.covered_topics()),
                "covered_clearly": len(result.covered_topics(clearly=True)),
                "accuracy": result.accuracy,
                "even_spread": result.even_spread,
                "mean_reciprocal_rank": result.mean_reciprocal_rank,
                "cell_auc": result.cell_auc,
                **{fault: len(cases) for fault, cases in vars(result.diagnosis).items()},
                **({"p": result.chance.p} if result.chance else {}),
            }
            for result in self.best_first()
        ]

    def best_first(self) -> list[LabelResult]:
        """The results by their mean margin."""
        return sorted(self.results, key=lambda result: -result.mean_margin)

    @property
    def verdict(self) -> str:
        """Which set is best, in words."""
        from goldkey.labels.views.comparison import verdict_lines

        return "\n".join(verdict_lines(self))

    def text(self, everything: bool = False) -> str:
        """What the command prints. `everything` adds each set's own evaluation."""
        from goldkey.labels.views.comparison import comparison_text

        return comparison_text(self, everything)

    def _content(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "comparison": self.rows(),
            "differences": self.differences,
            "results": [result._content() for result in self.results],
        }

    def export(self, path: FilePath) -> None:
        """Write `table()`; as Markdown or LaTeX, its main columns, rounded for a paper."""
        from goldkey.labels.views.comparison import comparison_table

        export_table(self.table(), path, paper=comparison_table(self))

    def table(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows())

    def figure(self) -> "Figure":
        from goldkey.labels.views.plot import heat_maps

        return heat_maps(self.results)

    def to_html(self) -> str:
        from goldkey.labels.views.page import label_page

        return label_page(self.best_first(), self)


def _difference(
    a: LabelResult, b: LabelResult, p: float | None, holm_p: float | None
) -> Difference:
    changed = []
    if a.clusters == b.clusters:
        gaps = abs(margins(a.pairs) - margins(b.pairs))
        by_gap = (a.clusters[row] for row in (-gaps).argsort(kind="stable"))
        changed = [c for c in by_gap if (a.mapping[c], a.status[c]) != (b.mapping[c], b.status[c])]
    return Difference(a.name, b.name, a.mean_margin - b.mean_margin, p, holm_p, tuple(changed))
