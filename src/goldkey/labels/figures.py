"""The figures of a label evaluation, as its views take them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from goldkey.arrays import Floats
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.mapping import Chance
from goldkey.labels.scorers.base import WordScorer
from goldkey.labels.verdict import Diagnosis, Pair

if TYPE_CHECKING:
    pass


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
class LabelFigures:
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
    scorer: str
    word_matcher: WordScorer | None
    """Finds the matching words for the report, if the scorer matches words."""
    weight: float
    notes: tuple[str, ...]
    signature: str

    def diagonal_order(self) -> tuple[list[int], list[int]]:
        """Rows and columns in the order that puts the mapping on the diagonal; the rest follow."""
        column_of = {topic: column for column, topic in enumerate(self.topics)}
        row_of: dict[int, int] = {}
        for row, topic in enumerate(self.mapping.values()):
            if topic is not None:
                row_of.setdefault(column_of[topic], row)
        rows = dict.fromkeys([*row_of.values(), *range(len(self.clusters))])
        return list(rows), list(dict.fromkeys([*row_of, *range(len(self.topics))]))


@dataclass(frozen=True, eq=False)
class ComparisonFigures:
    """Several sets of labels against one gold."""

    results: tuple[LabelFigures, ...]
    notes: tuple[str, ...] = field(repr=False)
    signature: str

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
