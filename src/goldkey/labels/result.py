"""The results of evaluating cluster labels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.display.result import Displayable
from goldkey.labels.figures import ComparisonFigures, LabelFigures
from goldkey.tables.files import FilePath

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

_NOT_IN_JSON = (
    "labels",
    "texts",
    "documents",
    "scorer",
    "word_matcher",
    "inputs",
    "notes",
    "signature",
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LabelResult(LabelFigures, Displayable):
    """One set of labels against the gold.

    Attributes:
        name: The name of the set of labels.
        clusters: The clusters' ids, which are the matrix's rows.
        topics: The topics' names, which are its columns.
        matrix: The score of each cluster's labels against each topic's text.
        mapping: Each cluster's topic, or None.
        mapping_name: "many-to-one", "automate" or "direct".
        is_automatic: Whether goldkey chose the mapping.
        status: For each cluster, "clear" if its topic leads all others by more than chance gives,
            "unmatched" if it has no topic or no evidence for it, and else "doubtful".
        mean_margin: The mean lead of a cluster's topic over its runner-up; no topic counts 0.
            It compares sets of labels, but falls as clusters get finer.
        accuracy: The mapped cells' share of all score. It is not the share of right clusters.
        even_spread: The accuracy that equal cells would give.
        pairs: Each cluster's topic, score, runner-up, margin and rank.
        mean_reciprocal_rank: The mean of 1 / rank; a cluster with no score counts 0.
        cell_auc: How well the scores tell the mapped cells from the rest.
        cell_roc: That curve, as `fpr` and `tpr`.
        diagnosis: The junk and fused clusters, and the missing and split topics.
        contradicted: Under a direct mapping, each cluster that fits another topic better, with it.
        changes: With `source="labels"`, what became of the other run's topics.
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

    def __repr__(self) -> str:
        return (
            f"LabelResult(clusters={len(self.clusters)}, clear={self.status_counts['clear']}, "
            f"topics={len(self.topics)}, accuracy={self.accuracy:.2%}, "
            f"signature={self.signature!r})"
        )

    def text(self) -> str:
        from goldkey.labels.views.text import labels_text

        return labels_text(self)

    def _content(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in _NOT_IN_JSON}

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
        frame = frame.with_columns(status=pl.Series(list(self.status.values())))
        numbers = frame["cluster"].cast(pl.Int64, strict=False)
        return frame if numbers.has_nulls() else frame.with_columns(numbers)

    def save_mapping(self, path: FilePath) -> None:
        from goldkey.display.table import export_table

        export_table(self.mapping_table(), path)

    def figure(self) -> "Figure":
        """The heat map, with the mapping on its diagonal."""
        from goldkey.labels.views.plot import heat_maps

        return heat_maps([self])

    def to_html(self) -> str:
        from goldkey.labels.views.page import label_page

        return label_page([self])


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelComparison(ComparisonFigures, Displayable):
    """Several sets of labels against one gold.

    Attributes:
        results: Each set's result, in the order given.
        differences: The set with the highest mean margin against each of the others.
    """

    results: tuple[LabelResult, ...]

    @property
    def verdict(self) -> str:
        """Which set is best, in words."""
        from goldkey.labels.views.comparison import verdict_lines

        return "\n".join(verdict_lines(self))

    def text(self) -> str:
        from goldkey.labels.views.comparison import comparison_text

        return comparison_text(self)

    def _content(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "comparison": self.rows(),
            "differences": self.differences,
            "results": [result._content() for result in self.results],
        }

    def export(self, path: FilePath) -> None:
        """Write `table()`; as Markdown or LaTeX, its main columns, rounded for a paper."""
        from goldkey.display.table import export_table
        from goldkey.labels.views.comparison import paper_table

        export_table(self.table(), path, paper=paper_table(self))

    def table(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows())

    def figure(self) -> "Figure":
        from goldkey.labels.views.plot import heat_maps

        return heat_maps(self.results)

    def to_html(self) -> str:
        from goldkey.labels.views.page import label_page

        return label_page(self.results, self)
