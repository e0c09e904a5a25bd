"""The curves that the plot and the page both draw."""

from typing import TYPE_CHECKING

import numpy as np

from goldkey.arrays import Array
from goldkey.rankings.study import Trace

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

Line = tuple[Array, Array]

PANELS = {
    "roc": ("ROC", "False positive rate", "True positive rate"),
    "pr": ("Precision and recall", "Recall", "Precision"),
    "precision": ("Precision at n", "Top n items", "Precision"),
}
CASE_DASHES = {"best case": (6, 2, 1, 2), "chance": (4, 3), "worst case": (1, 2)}


def usual_panels(result: "RankingResult") -> list[str]:
    """With groups, a list's ROC curve depends on its rivals' items, and so is not drawn unasked."""
    has_roc = result.best.auc is not None and not result.groups
    return [panel for panel in PANELS if has_roc or panel != "roc"]


def panel_texts(result: "RankingResult", panel: str) -> tuple[str, str, str]:
    """The title, and the names of the axes."""
    title, x, y = PANELS[panel]
    kind = ": means over groups" if result.groups else ": estimated" if result.estimate else ""
    return title + kind, x, y


def line_of(result: "RankingResult", name: str, trace: Trace, panel: str) -> Line:
    if panel == "roc":
        return result.study.roc(name)
    return trace.recall if panel == "pr" else trace.lengths, trace.precision


def reference_lines(result: "RankingResult", panel: str, longest: int) -> dict[str, Line]:
    """The best order, chance and the worst. Precision is drawn no further than the lists go."""
    if result.groups or result.estimate:  # These have no one best order.
        return {"chance": (np.arange(2), np.arange(2))} if panel == "roc" else {}
    curve, found = result.curves[result.best.name], result.best.positives
    negatives = max(curve.negatives, 1)
    n = np.unique(np.append(curve.lengths(), [found, negatives, found + curve.negatives]))
    hits = np.minimum(n, found), n * found / n[-1], np.maximum(n - curve.negatives, 0)

    def line(tp: Array) -> Line:
        if panel == "roc":
            return np.append(0, (n - tp) / negatives), np.append(0, tp / curve.positives)
        x = tp / curve.positives if panel == "pr" else n
        return x[n <= longest], (tp / n)[n <= longest]

    return dict(zip(CASE_DASHES, map(line, hits), strict=True))
