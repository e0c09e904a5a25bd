"""What the accuracy leaves unsaid: how firm each pair is, and what kind of thing went wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.mapping import UNMATCHED
from goldkey.rankings.curve import Curve

# A cell is evidence once it has come this share of the way from a usual runner-up to a usual match:
# the first if its cluster and topic are each other's best, the second if not.
_EVIDENCE = 0.1, 0.25
# A second match rivals the first if it is at least this share of it.
_RIVAL = 0.4


@dataclass(frozen=True)
class Pair:
    cluster: str
    topic: str | None
    score: float | None
    runner_up: str | None
    """The best other topic, if any scores above 0."""
    margin: float | None
    """The score less the runner-up's; negative if the cluster would rather have that."""
    rank: int | None
    """The topic's place in the cluster's row; in a tie, the last of the tied places."""


@dataclass(frozen=True)
class Diagnosis:
    """The four ways in which clusters miss topics, after Chuang et al. (2013)."""

    junk: tuple[str, ...]
    """Clusters that match no topic."""
    missing: tuple[str, ...]
    """Topics that no cluster matches."""
    fused: dict[str, tuple[str, ...]]
    """Clusters, each with the several topics that it covers."""
    split: dict[str, tuple[str, ...]]
    """Topics, each with the several clusters that share it."""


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


def diagnose(descriptive: Floats, clusters: Sequence[str], topics: Sequence[str]) -> Diagnosis:
    """From the descriptive labels alone: the halves of a split topic have few that discriminate."""
    rows, columns = _BestCells(descriptive), _BestCells(descriptive.T)
    paired_rows = columns.choice[rows.choice] == np.arange(len(clusters))
    paired_columns = rows.choice[columns.choice] == np.arange(len(topics))
    match = np.median(rows.best[paired_rows & (rows.best > 0)]) if rows.best.any() else 0.0
    noise = np.quantile(np.concatenate([rows.second, columns.second]), 0.25, method="lower")
    least, level = (float(noise + x * (match - noise)) if match > noise else 0.0 for x in _EVIDENCE)
    return Diagnosis(
        junk=tuple(compress(clusters, rows.best <= np.where(paired_rows, least, level))),
        missing=tuple(compress(topics, columns.best <= np.where(paired_columns, least, level))),
        fused=_many_to_one(rows, columns, level, clusters, topics),
        split=_many_to_one(columns, rows, level, topics, clusters),
    )


class _BestCells:
    """The two best cells of each row."""

    def __init__(self, matrix: Floats) -> None:
        self.choice = np.empty(len(matrix), dtype=np.int64)
        self.best, self.second = np.zeros((2, len(matrix)))
        for start in range(0, len(matrix), 256):
            rows = slice(start, start + 256)
            block = matrix[rows].copy()
            self.choice[rows] = block.argmax(axis=1)
            cells = np.arange(len(block)), self.choice[rows]
            self.best[rows] = block[cells]
            block[cells] = 0
            self.second[rows] = block.max(axis=1)


def _many_to_one(
    targets: _BestCells,
    sources: _BestCells,
    level: float,
    target_names: Sequence[str],
    names: Sequence[str],
) -> dict[str, tuple[str, ...]]:
    """Targets that are the first choice of several sources that have no target of their own."""
    chosen_by = defaultdict(list)
    for target, source in enumerate(targets.choice.tolist()):
        chosen_by[source].append(target)
    groups = defaultdict(list)
    for source, (target, cell) in enumerate(
        zip(sources.choice.tolist(), sources.best, strict=True)
    ):
        is_rival = cell > level and cell >= _RIVAL * targets.best[target]
        has_own = any(h != target and targets.best[h] >= _RIVAL * cell for h in chosen_by[source])
        if targets.choice[target] == source or (is_rival and not has_own):
            groups[target].append(names[source])
    return {target_names[h]: tuple(groups[h]) for h in sorted(groups) if len(groups[h]) > 1}
