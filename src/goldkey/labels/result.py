"""The result of evaluating one set of cluster labels, and that of comparing several."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

from goldkey.arguments import FilePath
from goldkey.arrays import Floats
from goldkey.display.result import Displayable, Result, export_table
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.matching import Chance
from goldkey.labels.scorers.base import Points, WordScorer
from goldkey.labels.verdict import TopicMapping, margins
from goldkey.stats.paired import holm, sign_flip_p

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

    from goldkey.labels.explain import Evidence

_NOT_IN_JSON = {"labels", "texts", "documents", "scorer", "word_matcher", *Result.__annotations__}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LabelResult(TopicMapping, Displayable):
    """One set of labels against the gold.

    Attributes:
        name: The name of the set of labels.
        clusters: The clusters' ids, which are the matrix's rows.
        matrix: The score of each cluster's labels against each topic's text.
        mapping_name: "many-to-one", "automate" or "direct".
        is_automatic: Whether goldkey chose the mapping.
        mean_margin: The mean lead of a cluster's topic over its runner-up; no topic counts 0.
            It compares sets of labels, but falls as clusters get finer.
        accuracy: The mapped cells' share of all score. It is not the share of right clusters.
        even_spread: The accuracy that equal cells would give.
        mean_reciprocal_rank: The mean of 1 / rank; a cluster with no score counts 0.
        cell_auc: How well the scores tell the mapped cells from the rest.
        cell_roc: That curve, as `fpr` and `tpr`.
        contradicted: Under a direct mapping, each cluster that probably has another topic, with it.
        chance: With `shuffles`, the accuracy of shuffled labels.
        explanations: With `explain`, the phrases behind each pair and its runner-up.
        labels: Each cluster's labels.
        texts: Each topic's reference text.
        documents: The texts that were scored for each topic: that one, or its labelled documents.
        sources: The page and revision, or the synset, behind each topic.
        scorer: The scorer's name.
        word_matcher: The part of the scorer that matches words, if it has one.
        weight: The weight of the discriminating labels.
    """

    name: str
    clusters: tuple[str, ...]
    matrix: Floats
    mapping_name: str
    is_automatic: bool
    mean_margin: float
    accuracy: float
    even_spread: float
    mean_reciprocal_rank: float
    cell_auc: float | None
    cell_roc: dict[str, list[float]] | None
    contradicted: dict[str, str]
    chance: Chance | None
    explanations: tuple["Evidence", ...] = ()
    labels: dict[str, ClusterLabels]
    texts: dict[str, str]
    documents: dict[str, tuple[str, ...]]
    sources: dict[str, dict[str, Any]]
    scorer: str
    word_matcher: WordScorer | None
    weight: float

    def points(self, cells: Sequence[tuple[str, str]]) -> list[list[Points]]:
        """What each matched word, pair or beginning adds to each (cluster, topic) cell.

        The discriminating labels' points follow, weighted. For `hybrid` they add up to the `tfidf`
        score whose root it adds; a scorer that matches no words gives none. Each call indexes the
        texts, so ask for all cells at once.
        """
        if self.word_matcher is None:
            return [[] for _ in cells]
        column_of = {topic: column for column, topic in enumerate(self.topics)}
        wanted = [(self.labels[cluster], column_of[topic]) for cluster, topic in cells]
        lists = [(labels.descriptive, column) for labels, column in wanted]
        if self.weight:
            lists += [(labels.discriminating or (), column) for labels, column in wanted]
        found = self.word_matcher.points(list(self.documents.values()), lists)
        for points, more in zip(found, found[len(cells) :], strict=False):
            points += [part._replace(points=self.weight * part.points) for part in more]
        return found[: len(cells)]

    def diagonal_order(self) -> tuple[list[int], list[int]]:
        """Rows and columns in the order that puts the mapping on the diagonal; the rest follow."""
        column_of = {topic: column for column, topic in enumerate(self.topics)}
        row_of: dict[int, int] = {}
        for row, topic in enumerate(self.mapping.values()):
            if topic is not None:
                row_of.setdefault(column_of[topic], row)
        rows = dict.fromkeys([*row_of.values(), *range(len(self.clusters))])
        return list(rows), list(dict.fromkeys([*row_of, *range(len(self.topics))]))

    def __repr__(self) -> str:
        return (
            f"LabelResult(clusters={len(self.clusters)}, clear={self.status_counts['clear']}, "
            f"topics={len(self.topics)}, accuracy={self.accuracy:.2%}, "
            f"signature={self.signature!r})"
        )

    def text(self, everything: bool = False) -> str:
        """What the command prints. `everything` lists every cluster, however many."""
        from goldkey.labels.views.text import labels_text

        return labels_text(self, everything)

    def _content(self) -> dict[str, Any]:
        return {x.name: getattr(self, x.name) for x in fields(self) if x.name not in _NOT_IN_JSON}

    def table(self) -> "pl.DataFrame":
        """The matrix, with the clusters in its first column."""
        import polars as pl

        heading = "cluster" if "cluster" not in self.topics else " cluster"
        is_whole = (self.matrix % 1 == 0).all() and self.matrix.max() < 2**53
        cells = self.matrix.astype(int) if is_whole else self.matrix
        frame = pl.DataFrame(cells, schema=self.topics, orient="row")
        return frame.insert_column(0, pl.Series(heading, self.clusters))

    def mapping_table(self) -> "pl.DataFrame":
        """A row for each cluster, to join onto documents. Ids are integers if they all can be."""
        import polars as pl

        texts = dict.fromkeys(["cluster", "topic", "runner_up"], pl.String)
        types = {**texts, "score": pl.Float64, "margin": pl.Float64, "rank": pl.Int64}
        frame = pl.DataFrame(list(map(vars, self.pairs)), schema_overrides=types)
        frame = frame.with_columns(
            status=pl.Series(list(self.status.values())),
            probability=pl.Series(list(self.probability.values()), dtype=pl.Float64),
        )
        numbers = frame["cluster"].cast(pl.Int64, strict=False)
        return frame if numbers.has_nulls() else frame.with_columns(numbers)

    def save_mapping(self, path: FilePath) -> None:
        export_table(self.mapping_table(), path)

    def figure(self) -> "Figure":
        """The heat map, with the mapping on its diagonal."""
        from goldkey.labels.views.plot import heat_maps

        return heat_maps([self])

    def to_html(self) -> str:
        from goldkey.labels.views.page import label_page

        return label_page([self])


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
