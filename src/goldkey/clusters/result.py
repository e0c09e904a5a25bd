"""What `evaluate_clusters` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from goldkey.arguments import FilePath
from goldkey.clusters.findings import (
    ClusterFit,
    Clustering,
    ClusterProfile,
    LabelSetFit,
    LabelSetTest,
)
from goldkey.clusters.gold import GoldMatch
from goldkey.clusters.marks import NameMarks
from goldkey.clusters.partition import DocumentSample
from goldkey.clusters.views import tables
from goldkey.clusters.views.text import clusters_text
from goldkey.display.result import Displayable, export_table
from goldkey.errors import InputError
from goldkey.labels.scorers.tfidf import TfIdf

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIT_COLUMNS = ["label_set", "cluster", "size", "labels", "verdict", "auc", "auc_low", "auc_high"]
_FIT_COLUMNS += ["average_precision", "r_precision", "rival", "rival_auc", "npmi", "c_v", "absent"]
_FIT_COLUMNS += ["mixed", "is_mixed", "stability"]
_RUN_COLUMNS = ["documents", "outliers", *tables.CLASS_FIGURES, "ami_all"]
_RUN_COLUMNS += ["method", "quality", "is_too_close"]


@dataclass(frozen=True, eq=False)
class DocumentScores:
    """The input's rows, and what each label set scored the sampled ones.

    Attributes:
        documents: The columns that were read.
        sample: The documents that were scored.
        scores: For each label set, those documents' `score`, `rival` and `rival_score`.
    """

    documents: pl.DataFrame
    sample: DocumentSample
    scores: dict[str, pl.DataFrame]

    def joined(self) -> pl.DataFrame:
        """The first set's columns keep their names; another's end in the name of the set."""
        documents = self.documents
        columns = [
            column.clear(len(documents))
            .scatter(self.sample.rows, column)
            .rename(f"{column.name}_{name}" if number else column.name)
            for number, (name, frame) in enumerate(self.scores.items())
            for column in frame
        ]
        for name in {column.name for column in columns}.intersection(documents.columns):
            kept = f"input_{name}"
            while kept in documents.columns:
                kept = f"input_{kept}"
            documents = documents.rename({name: kept})
        return documents.hstack(columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterResult(Displayable):
    """Everything that `evaluate_clusters` finds, and ways to show and save it.

    Attributes:
        clusterings: For each cluster column: its quality, its clusters, and its figures against
            the known classes.
        label_sets: Each label set's figures, in the order given.
        comparisons: A paired test for each two sets that label the same clustering.
        marks: With a marked sheet, how well the names fit by its marks.
        gold_matches: With a gold, each clustering's mapping to its topics.
        scorer: The name of the scorer, if label fit was judged.
        sampled: The number of documents that were judged, if they are only a sample.
        why_words_only: Why no embeddings were used, if some step would have gained by them.
        word_matcher: Tells which words of a text match a label, so that a report can mark them.
    """

    clusterings: tuple[Clustering, ...]
    label_sets: tuple[LabelSetFit, ...] = ()
    comparisons: tuple[LabelSetTest, ...] = ()
    marks: NameMarks | None = None
    gold_matches: tuple[GoldMatch, ...] = ()
    scorer: str | None = None
    sampled: int | None = None
    why_words_only: str | None = None
    scored: DocumentScores | None = None
    word_matcher: TfIdf | None = None

    def __repr__(self) -> str:
        runs, sets = ([one.name for one in some] for some in (self.clusterings, self.label_sets))
        return f"ClusterResult(clusterings={runs}, label_sets={sets}, signature={self.signature!r})"

    @property
    def classes(self) -> Clustering | None:
        """The first cluster column's figures against the known classes, if those were given."""
        return self.clusterings[0] if self.clusterings[0].class_names else None

    @property
    def gold(self) -> GoldMatch | None:
        """The best clustering's mapping to the gold's topics, if those were given."""
        best = self.ranking()[0].name
        return next((match for match in self.gold_matches if match.clustering == best), None)

    def clustering_of(self, labels: LabelSetFit) -> Clustering:
        """The clustering that a label set labels."""
        return next(run for run in self.clusterings if run.name == labels.clustering)

    def label_sets_of(self, run: Clustering) -> list[LabelSetFit]:
        """Those that label one clustering, best first."""
        return [one for one in self.leaderboard() if one.clustering == run.name]

    def ranking(self) -> list[Clustering]:
        """The clusterings, best first: by the known classes, or else by quality, or as given."""
        return sorted(self.clusterings, key=lambda run: (-(run.ami_all or 0), -(run.quality or 0)))

    def leaderboard(self) -> list[LabelSetFit]:
        """The label sets in the order of `ranking()`; those of one clustering by AUC, or NPMI."""
        places = {run.name: place for place, run in enumerate(self.ranking())}

        def order(one: LabelSetFit) -> list[float]:
            return [places[one.clustering], *(1 if x is None else -x for x in (one.auc, one.npmi))]

        return sorted(self.label_sets, key=order)

    def text(self, everything: bool = False) -> str:
        """What the command prints. `everything` lists every cluster, however many."""
        return clusters_text(self, everything)

    def _content(self) -> dict[str, Any]:
        keys = ("label_sets", "comparisons", "classes", "clusterings", "sampled", "why_words_only")
        return {key: getattr(self, key) for key in (*keys, "marks", "gold", "gold_matches")}

    def table(self) -> pl.DataFrame:
        """A row for each cluster of each label set; without labels, `ranking_table()`."""
        if not self.label_sets:
            return self.ranking_table()
        rows = [
            _fit_row(one, *pair)
            for one in self.label_sets
            for pair in zip(one.clusters, self.clustering_of(one).clusters, strict=True)
        ]
        columns = {key: [row[key] for row in rows] for key in _FIT_COLUMNS}
        types = {"verdict": pl.String, "rival": pl.String, "is_mixed": pl.Boolean}
        return pl.DataFrame(columns, schema_overrides=types).cast({pl.Null: pl.Float64})

    def ranking_table(self) -> pl.DataFrame:
        """A row for each clustering, in the order given: its quality and its class figures."""
        runs = self.clusterings
        first = {"clustering": [x.name for x in runs], "clusters": [len(x.clusters) for x in runs]}
        figures = {key: [getattr(run, key) for run in runs] for key in _RUN_COLUMNS}
        return pl.DataFrame(first | figures).cast({pl.Null: pl.Float64})

    def class_table(self) -> pl.DataFrame:
        """The first clustering's documents: a row for each cluster, a column for each class."""
        if self.classes is None:
            raise InputError("this evaluation has no known classes; give it class_column=")
        table, names, first = self.classes.table, self.classes.class_names, "cluster"
        while first in names:
            first += "_id"
        counts = {name: [row.get(name, 0) for row in table.values()] for name in names}
        return pl.DataFrame({first: list(table), **counts})

    def document_table(self) -> pl.DataFrame:
        """The documents in their input order, with `score`, `rival` and `rival_score`.

        Those outside the sample, if one was taken, have no scores.
        """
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


def _fit_row(one: LabelSetFit, fit: ClusterFit, profile: ClusterProfile) -> dict[str, object]:
    low, high = fit.auc_ci or (None, None)
    words = {"labels": ", ".join(fit.labels), "absent": ", ".join(fit.absent)}
    derived = {"label_set": one.name, "auc_low": low, "auc_high": high}
    return vars(profile) | vars(fit) | words | derived
