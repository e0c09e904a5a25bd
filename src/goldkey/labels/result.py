"""The results of evaluating cluster labels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.display.result import Displayable
from goldkey.labels.figures import ComparisonFigures, LabelFigures
from goldkey.tables.files import FilePath

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class LabelResult(LabelFigures, Displayable):
    def __repr__(self) -> str:
        return (
            f"LabelResult(accuracy={self.accuracy:.2%}, clusters={len(self.clusters)}, "
            f"topics={len(self.topics)}, signature={self.signature!r})"
        )

    def text(self) -> str:
        from goldkey.labels.views.text import labels_text

        return labels_text(self)

    def _content(self) -> dict[str, Any]:
        inputs = ("labels", "texts", "scorer", "word_matcher", "notes", "signature")
        return {key: value for key, value in vars(self).items() if key not in inputs}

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
        from goldkey.tables.export import write_table

        write_table(self.mapping_table(), path)

    def figure(self) -> "Figure":
        """The heat map, with the mapping on its diagonal."""
        from goldkey.labels.views.plot import heat_maps

        return heat_maps([self])

    def to_html(self) -> str:
        from goldkey.labels.views.page import label_page

        return label_page([self])


@dataclass(frozen=True, eq=False)
class LabelComparison(ComparisonFigures, Displayable):
    """Several sets of labels against one gold."""

    results: tuple[LabelResult, ...]

    def text(self) -> str:
        from goldkey.labels.views.text import comparison_text

        return comparison_text(self)

    def _content(self) -> dict[str, Any]:
        return {"comparison": self.rows(), "results": [r._content() for r in self.results]}

    def table(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows())

    def figure(self) -> "Figure":
        from goldkey.labels.views.plot import heat_maps

        return heat_maps(self.results)

    def to_html(self) -> str:
        from goldkey.labels.views.page import label_page

        return label_page(self.results, self)
