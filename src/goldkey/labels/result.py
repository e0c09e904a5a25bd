"""The result of evaluating one set of cluster labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from goldkey.arrays import Floats
from goldkey.display.result import Displayable
from goldkey.display.table import export_table
from goldkey.labels.chance import Chance
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.scorers.base import Points, WordScorer
from goldkey.labels.verdict import TopicMapping
from goldkey.tables.files import FilePath
from goldkey.tables.inputs import InputSummary

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

    from goldkey.labels.explain import Evidence

_NOT_IN_JSON = {"is_left_out": True}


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
    labels: dict[str, ClusterLabels] = field(metadata=_NOT_IN_JSON)
    texts: dict[str, str] = field(metadata=_NOT_IN_JSON)
    documents: dict[str, tuple[str, ...]] = field(metadata=_NOT_IN_JSON)
    sources: dict[str, dict[str, Any]]
    scorer: str = field(metadata=_NOT_IN_JSON)
    word_matcher: WordScorer | None = field(metadata=_NOT_IN_JSON)
    weight: float
    inputs: tuple[InputSummary, ...] = field(metadata=_NOT_IN_JSON)
    notes: tuple[str, ...] = field(metadata=_NOT_IN_JSON)
    signature: str = field(metadata=_NOT_IN_JSON)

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
        return {x.name: getattr(self, x.name) for x in fields(self) if x.metadata != _NOT_IN_JSON}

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
