"""The results of evaluating cluster labels."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from goldkey.api.result import Displayable
from goldkey.arrays import Floats
from goldkey.formats.files import FilePath
from goldkey.labels.clusters import ClusterLabels
from goldkey.labels.mapping import Chance
from goldkey.labels.scorers import Scorer
from goldkey.labels.verdict import Diagnosis, Pair

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Evidence:
    """The phrases behind one cell, each with what it scores."""

    cluster: str
    topic: str
    mapped: bool
    score: float
    descriptive: list[tuple[str, float]]
    discriminating: list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class LabelResult(Displayable):
    name: str
    clusters: tuple[str, ...]
    topics: tuple[str, ...]
    matrix: Floats
    """A row for each cluster and a column for each topic."""
    mapping: dict[str, str | None]
    is_automatic: bool
    accuracy: float
    even_spread: float
    """The accuracy that equal cells would give."""
    pairs: tuple[Pair, ...]
    mean_reciprocal_rank: float
    cell_auc: float | None
    cell_roc: dict[str, list[float]] | None
    diagnosis: Diagnosis
    chance: Chance | None
    explanations: tuple[Evidence, ...]
    labels: dict[str, ClusterLabels]
    texts: dict[str, str]
    sources: dict[str, dict[str, Any]]
    """The page and revision, or the synset, behind each topic."""
    scorer: Scorer
    weight: float
    notes: tuple[str, ...]
    signature: str

    def __repr__(self) -> str:
        return (
            f"LabelResult(accuracy={self.accuracy:.2%}, clusters={len(self.clusters)}, "
            f"topics={len(self.topics)}, signature={self.signature!r})"
        )

    def __str__(self) -> str:
        from goldkey.report.labels import labels_text

        return labels_text(self)

    def _content(self) -> dict[str, Any]:
        inputs = ("labels", "texts", "scorer", "notes", "signature")
        return {key: value for key, value in vars(self).items() if key not in inputs}

    def diagonal_order(self) -> tuple[list[int], list[int]]:
        """Rows and columns in the order that puts the mapping on the diagonal; the rest follow."""
        column_of = {topic: column for column, topic in enumerate(self.topics)}
        row_of: dict[int, int] = {}
        for row, topic in enumerate(self.mapping.values()):
            if topic is not None:
                row_of.setdefault(column_of[topic], row)
        rows = dict.fromkeys([*row_of.values(), *range(len(self.clusters))])
        return list(rows), list(dict.fromkeys([*row_of, *range(len(self.topics))]))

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
        numbers = frame["cluster"].cast(pl.Int64, strict=False)
        return frame if numbers.has_nulls() else frame.with_columns(numbers)

    def save_mapping(self, path: FilePath) -> None:
        from goldkey.formats.export import write_table

        write_table(self.mapping_table(), path)

    def figure(self) -> "Figure":
        """The heat map, with the mapping on its diagonal."""
        from goldkey.report.label_plot import heat_maps

        return heat_maps([self])

    def to_html(self) -> str:
        from goldkey.report.label_page import label_page

        return label_page([self])


@dataclass(frozen=True, eq=False)
class LabelComparison(Displayable):
    """Several sets of labels against one gold."""

    results: tuple[LabelResult, ...]
    notes: tuple[str, ...] = field(repr=False)
    signature: str

    def __str__(self) -> str:
        from goldkey.report.labels import comparison_text

        return comparison_text(self)

    def _content(self) -> dict[str, Any]:
        return {"comparison": self.rows(), "results": [r._content() for r in self.results]}

    def rows(self) -> list[dict[str, Any]]:
        """The headline figures of each set of labels, best accuracy first."""
        return [
            {
                "labels": result.name,
                "clusters": len(result.clusters),
                "accuracy": result.accuracy,
                "even_spread": result.even_spread,
                "mean_reciprocal_rank": result.mean_reciprocal_rank,
                "cell_auc": result.cell_auc,
                **{fault: len(cases) for fault, cases in vars(result.diagnosis).items()},
                **({"p": result.chance.p} if result.chance else {}),
            }
            for result in sorted(self.results, key=lambda result: -result.accuracy)
        ]

    def table(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows())

    def figure(self) -> "Figure":
        from goldkey.report.label_plot import heat_maps

        return heat_maps(self.results)

    def to_html(self) -> str:
        from goldkey.report.label_page import label_page

        return label_page(self.results, self)
