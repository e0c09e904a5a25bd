"""The figures of a label evaluation, as its views take them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from goldkey.arrays import Floats
from goldkey.labels.chance import Chance
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.differences import Difference, margins, sign_flip_p
from goldkey.labels.runs import Changes
from goldkey.labels.scorers.base import Points, WordScorer
from goldkey.labels.status import STATUSES, Status
from goldkey.labels.verdict import Diagnosis, Pair
from goldkey.tables.inputs import InputSummary


@dataclass(frozen=True)
class Evidence:
    """The phrases behind one cell, each with what it scores.

    Attributes:
        cluster: The cell's cluster.
        topic: The cell's topic.
        mapped: Whether that is the cluster's topic; if not, it is the runner-up.
        score: The cell.
        descriptive: The descriptive labels' phrases and their points. With a scorer that does not
            only match words, each label and what it scores alone.
        discriminating: The same for the discriminating labels, before their weight is applied.
    """

    cluster: str
    topic: str
    mapped: bool
    score: float
    descriptive: list[tuple[str, float]]
    discriminating: list[tuple[str, float]]


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelFigures:
    name: str
    clusters: tuple[str, ...]
    topics: tuple[str, ...]
    matrix: Floats
    mapping: dict[str, str | None]
    mapping_name: str
    is_automatic: bool
    status: dict[str, Status]
    mean_margin: float
    accuracy: float
    even_spread: float
    pairs: tuple[Pair, ...]
    mean_reciprocal_rank: float
    cell_auc: float | None
    cell_roc: dict[str, list[float]] | None
    diagnosis: Diagnosis
    contradicted: dict[str, str]
    changes: Changes | None
    chance: Chance | None
    explanations: tuple[Evidence, ...]
    labels: dict[str, ClusterLabels]
    texts: dict[str, str]
    documents: dict[str, tuple[str, ...]]
    sources: dict[str, dict[str, Any]]
    scorer: str
    word_matcher: WordScorer | None
    weight: float
    inputs: tuple[InputSummary, ...]
    notes: tuple[str, ...]
    signature: str

    @property
    def status_counts(self) -> dict[Status, int]:
        """How many clusters are clear, doubtful and unmatched."""
        counts = Counter(self.status.values())
        return {status: counts[status] for status in STATUSES}

    def covered_topics(self, clearly: bool = False) -> tuple[str, ...]:
        """The topics that have a clear or doubtful cluster; with `clearly`, a clear one."""
        enough = ("clear",) if clearly else ("clear", "doubtful")
        covered = {self.mapping[c] for c, status in self.status.items() if status in enough}
        return tuple(topic for topic in self.topics if topic in covered)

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


@dataclass(frozen=True, eq=False, kw_only=True)
class ComparisonFigures:
    results: tuple[LabelFigures, ...]
    differences: tuple[Difference, ...]
    inputs: tuple[InputSummary, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    signature: str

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
            for result in best_first(self.results)
        ]


def best_first(results: Sequence[LabelFigures]) -> list[LabelFigures]:
    return sorted(results, key=lambda result: -result.mean_margin)


def differences_from_best(results: Sequence[LabelFigures]) -> tuple[Difference, ...]:
    """Sets with the same cluster ids are taken to label the same clusters."""
    best, *others = best_first(results)
    tests = sum(other.clusters == best.clusters for other in others)
    found = []
    for other in others:
        lead = best.mean_margin - other.mean_margin
        if other.clusters != best.clusters:
            found.append(Difference(best.name, other.name, lead, None, None, ()))
            continue
        gaps = margins(best.pairs) - margins(other.pairs)
        by_gap = (best.clusters[row] for row in (-abs(gaps)).argsort(kind="stable"))
        differing = tuple(
            cluster
            for cluster in by_gap
            if best.mapping[cluster] != other.mapping[cluster]
            or best.status[cluster] != other.status[cluster]
        )
        p = sign_flip_p(gaps)
        found.append(Difference(best.name, other.name, lead, p, min(p * tests, 1.0), differing))
    return tuple(found)
