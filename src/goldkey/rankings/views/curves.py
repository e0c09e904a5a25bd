"""The curves that the plot and the page both draw."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from goldkey.arrays import Array
from goldkey.rankings.study import Trace

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

PANELS = {
    "roc": ("ROC", "False positive rate", "True positive rate"),
    "pr": ("Precision and recall", "Recall", "Precision"),
    "precision": ("Precision at n", "Top n items", "Precision"),
}
CASE_DASHES = {"best case": (6, 2, 1, 2), "chance": (4, 3), "worst case": (1, 2)}


def trace_points(trace: Trace, panel: str) -> tuple[Array, Array]:
    return trace.recall if panel == "pr" else trace.lengths, trace.precision


def reference_curves(
    result: RankingResult, first: Trace
) -> dict[str, tuple[tuple[Array, Array], Trace]]:
    """The ROC curve and trace of the best order, of chance and of the worst."""
    if result.groups:  # Each has its own best and worst; only the ROC diagonal is common.
        none = Trace(first.lengths[:0], first.precision[:0], first.recall[:0])
        return {"chance": ((np.arange(2), np.arange(2)), none)}
    curve, found = result.curves[result.best.name], result.best.positives
    n = np.unique(np.append(curve.trace()[0], [found, max(curve.negatives, 1)]))
    hits = np.minimum(n, found), n * found / n[-1], np.maximum(n - curve.negatives, 0)
    return {
        case: (
            (np.append(0, (n - tp) / max(curve.negatives, 1)), np.append(0, tp / curve.positives)),
            Trace(n, tp / n, tp / curve.positives),
        )
        for case, tp in zip(CASE_DASHES, hits, strict=True)
    }
