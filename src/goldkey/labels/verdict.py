"""What the accuracy leaves unsaid: how firm each pair is, and what kind of thing went wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from goldkey.arrays import Bools, Floats, Ints
from goldkey.labels.mapping import UNMATCHED, mapped_cells
from goldkey.labels.matrix import BestCells
from goldkey.stats.curve import Curve

# A second match rivals the first if it is at least this share of it.
_RIVAL = 0.4


@dataclass(frozen=True)
class Pair:
    """A cluster and the topic that it is mapped to.

    Attributes:
        cluster: The cluster's id.
        topic: Its topic; None if it has none, as are then its score, margin and rank.
        score: Their cell of the matrix.
        runner_up: The best other topic, if any scores above 0.
        margin: The score less the runner-up's; negative if the runner-up scores more.
        rank: The topic's place in the cluster's row; in a tie, the last of the tied places.
    """

    cluster: str
    topic: str | None
    score: float | None
    runner_up: str | None
    margin: float | None
    rank: int | None


@dataclass(frozen=True)
class Diagnosis:
    """The four ways in which clusters miss topics, after Chuang et al. (2013).

    Attributes:
        junk: The clusters with no evidence in any reference text. Their status is "unmatched".
        missing: The topics that no clear or doubtful cluster is mapped to.
        fused: Each cluster that is the best for several topics with no other of their own.
        split: Each topic that is clearly the best for several clusters, with those clusters.
    """

    junk: tuple[str, ...]
    missing: tuple[str, ...]
    fused: dict[str, tuple[str, ...]]
    split: dict[str, tuple[str, ...]]


def pairs(
    matrix: Floats, mapping: Ints, clusters: Sequence[str], topics: Sequence[str]
) -> tuple[Pair, ...]:
    found = []
    for cluster, row, column in zip(clusters, matrix, mapping.tolist(), strict=True):
        others = row.copy()
        if column != UNMATCHED:
            others[column] = 0
        rival = int(others.argmax())
        runner_up = topics[rival] if others[rival] else None
        if column == UNMATCHED:
            found.append(Pair(cluster, None, None, runner_up, None, None))
        else:
            score, rank = float(row[column]), int(np.count_nonzero(row >= row[column]))
            margin = score - float(others[rival])
            found.append(Pair(cluster, topics[column], score, runner_up, margin, rank))
    return tuple(found)


def cell_roc(matrix: Floats, mapping: Ints) -> tuple[float | None, dict[str, list[float]] | None]:
    """How well the cells' values tell the mapped cells from the rest: the AUC and its curve."""
    rows = np.flatnonzero(mapping != UNMATCHED)
    mapped = np.zeros(matrix.shape, dtype=bool)
    mapped[rows, mapping[rows]] = True
    if not 0 < len(rows) < matrix.size:
        return None, None
    curve = Curve.of(mapped.ravel(), matrix.ravel())
    tp, fp = curve.outline()
    return curve.auc, {"fpr": (fp / curve.negatives).tolist(), "tpr": (tp / len(rows)).tolist()}


def contradicted(
    evidence: Floats, mapping: Ints, clusters: Sequence[str], topics: Sequence[str]
) -> dict[str, str]:
    """Each mapped cluster that another topic fits better, with that topic."""
    is_beaten = (mapping != UNMATCHED) & (evidence.max(axis=1) > mapped_cells(evidence, mapping))
    return {
        clusters[row]: topics[evidence[row].argmax()] for row in np.flatnonzero(is_beaten).tolist()
    }


def diagnose(
    evidence: Floats,
    mapping: Ints,
    rows: BestCells,
    has_clear_best: Bools,
    clusters: Sequence[str],
    topics: Sequence[str],
) -> Diagnosis:
    has_evidence = evidence.max(axis=1) > 0
    is_covered = np.isin(np.arange(len(topics)), mapping[mapped_cells(evidence, mapping) > 0])
    best_clusters = BestCells(evidence.T)
    is_fusable = _are_fusable(rows, best_clusters) & ~has_clear_best[best_clusters.column]
    return Diagnosis(
        junk=tuple(compress(clusters, ~has_evidence)),
        missing=tuple(compress(topics, ~is_covered)),
        fused=_shared_choices(topics, best_clusters.column, is_fusable, clusters),
        split=_shared_choices(clusters, rows.column, has_clear_best, topics),
    )


def _are_fusable(rows: BestCells, columns: BestCells) -> Bools:
    """Whether each topic is a large part of its best cluster, and has no other of its own."""
    holders = columns.column
    is_other = holders[rows.column] != np.arange(len(rows.column))
    own = np.zeros(len(holders))
    np.maximum.at(own, rows.column[is_other], rows.first[is_other])
    usual_match = np.median(columns.first)
    large = _RIVAL * np.maximum(rows.first[holders], _RIVAL * usual_match)
    return (columns.first >= large) & (own < _RIVAL * columns.first)


def _shared_choices(
    choosers: Sequence[str], choices: Ints, counts: Bools, names: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """Each name that is the choice of several choosers that count, with those choosers."""
    groups = defaultdict(list)
    for chooser in np.flatnonzero(counts).tolist():
        groups[choices[chooser]].append(choosers[chooser])
    return {
        names[choice]: tuple(groups[choice]) for choice in sorted(groups) if len(groups[choice]) > 1
    }
