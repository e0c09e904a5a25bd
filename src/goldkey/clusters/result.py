"""What `evaluate_clusters` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from goldkey.clusters.figures import ClusterEvaluation
from goldkey.clusters.views import tables
from goldkey.clusters.views.text import clusters_text
from goldkey.display.result import Displayable
from goldkey.display.table import export_table
from goldkey.errors import InputError
from goldkey.tables.files import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class ScoredDocuments:
    documents: pl.DataFrame
    scores: dict[str, pl.DataFrame]
    """For each label set: `score`, `rival` and `rival_score`."""

    def joined(self) -> pl.DataFrame:
        """The first set's columns keep their names; another's end in the name of the set."""
        columns = [
            column.rename(f"{column.name}_{name}") if number else column
            for number, (name, frame) in enumerate(self.scores.items())
            for column in frame
        ]
        documents = self.documents
        for name in {column.name for column in columns}.intersection(documents.columns):
            kept = f"input_{name}"
            while kept in documents.columns:
                kept = f"input_{kept}"
            documents = documents.rename({name: kept})
        return documents.hstack(columns)


@dataclass(frozen=True, eq=False)
class ClusterResult(ClusterEvaluation, Displayable):
    """The figures of `ClusterEvaluation`, and ways to show and save them."""

    scored: ScoredDocuments | None

    def __repr__(self) -> str:
        sets = [one.name for one in self.label_sets]
        return f"ClusterResult(label_sets={sets}, signature={self.signature!r})"

    def text(self, everything: bool = False) -> str:
        """What the command prints. `everything` lists every cluster, however many."""
        return clusters_text(self, everything)

    def _content(self) -> dict[str, Any]:
        keys = ("label_sets", "comparisons", "classes", "clusterings")
        return {key: getattr(self, key) for key in keys}

    def table(self) -> pl.DataFrame:
        """A row for each cluster of each label set; without labels, for each clustering."""
        return tables.fit_frame(self) if self.label_sets else tables.class_frame(self)

    def class_table(self) -> pl.DataFrame:
        """The first clustering's documents: a row for each cluster, a column for each class."""
        if self.classes is None:
            raise InputError("this evaluation has no known classes; give it class_column=")
        return tables.cluster_by_class_frame(self.classes)

    def document_table(self) -> pl.DataFrame:
        """The documents in their input order, with `score`, `rival` and `rival_score`."""
        if self.scored is None:
            raise InputError("no document was scored: that needs texts in at least two clusters")
        return self.scored.joined()

    def save_documents(self, path: FilePath) -> None:
        """Write `document_table()`, in the format that the extension names."""
        export_table(self.document_table(), path)

    def export(self, path: FilePath) -> None:
        """Write `table()`; as Markdown or LaTeX, the first table of the text instead."""
        export_table(self.table(), path, paper=tables.paper_table(self))

    def figure(self) -> "Figure":
        from goldkey.clusters.views.plot import clusters_figure

        return clusters_figure(self)

    def to_html(self) -> str:
        from goldkey.clusters.views.page import clusters_page

        return clusters_page(self)
