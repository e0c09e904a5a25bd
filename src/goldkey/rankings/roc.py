"""`roc_auc` and `roc_curve`: the ranking core on two plain arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arrays import Array, Bools, Floats, Ints, reversed_order
from goldkey.display.result import Result
from goldkey.errors import InputError
from goldkey.signature import signature
from goldkey.stats.sweep import Sweep


@dataclass(frozen=True, eq=False)
class RocCurve(Result):
    """One point for each distinct score, after (0, 0). Unpacks as `fpr, tpr, thresholds`."""

    fpr: Floats
    tpr: Floats
    thresholds: Array
    """The score of each point. The first is infinite, or None for integers beyond a float."""
    tp: Ints
    fp: Ints
    auc: float

    def __iter__(self) -> Iterator[Array]:
        return iter((self.fpr, self.tpr, self.thresholds))

    def __repr__(self) -> str:
        return f"RocCurve(auc={self.auc:.4f}, points={len(self.tp):,})"

    def text(self) -> str:
        return repr(self)

    def _content(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name) for name in ("fpr", "tpr", "tp", "fp")}
        return {**arrays, "thresholds": self.thresholds.tolist(), "auc": self.auc}


def roc_auc(truth: ArrayLike, scores: ArrayLike, *, lower_is_better: bool = False) -> float:
    """The area under the ROC curve.

    Args:
        truth: For each item, whether it is positive: booleans, 1/0, or marks such as Y/N.
        scores: Each item's score.
        lower_is_better: Low scores rank first, as p-values do.

    Returns:
        The chance that a positive outscores a negative, a tie counting half. It says little about
        the top of a list with few positives: see `evaluate_ranking`.

    Example:
        >>> roc_auc([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
        0.75
    """
    marks, values = _checked(truth, scores, lower_is_better)
    return _sweep(marks, values).auc()


def roc_curve(truth: ArrayLike, scores: ArrayLike, *, lower_is_better: bool = False) -> RocCurve:
    """The ROC curve, on which items with equal scores make one step.

    Args:
        truth: For each item, whether it is positive: booleans, 1/0, or marks such as Y/N.
        scores: Each item's score.
        lower_is_better: Low scores rank first, as p-values do.

    Returns:
        The curve's points and its area.

    Example:
        >>> fpr, tpr, thresholds = roc_curve([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
        >>> tpr.tolist()
        [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    walk = _sweep(*_checked(truth, scores, lower_is_better))
    cuts, tp, fp = walk.every_step()
    if lower_is_better:
        cuts = reversed_order(cuts)
    fits_float = cuts.dtype.kind == "f" or max(abs(int(cuts[0])), abs(int(cuts[-1]))) <= 2**53
    start = (-np.inf if lower_is_better else np.inf) if fits_float else None
    thresholds = np.concatenate([np.array([start]), cuts])
    signed = signature("roc", direction="lower" if lower_is_better else "higher")
    return RocCurve(fp / fp[-1], tp / tp[-1], thresholds, tp, fp, walk.auc(), signature=signed)


def _checked(truth: ArrayLike, scores: ArrayLike, lower_is_better: bool) -> tuple[Bools, Array]:
    """The marks, and scores of which the higher are the better."""
    marks, values = _array(truth), _array(scores)
    if marks.ndim != 1 or marks.shape != values.shape:
        raise InputError(
            f"truth has shape {marks.shape} and scores {values.shape}; "
            "give two flat sequences of one length"
        )
    if marks.dtype.kind in "iuf":
        ones = marks == 1
        if np.count_nonzero(ones) == np.count_nonzero(marks):
            marks = ones
    if marks.dtype.kind != "b":
        from goldkey.rankings.readers.columns import yes_or_no

        marks = yes_or_no(_column(marks, "truth"), "truth")
    if values.dtype.kind not in "iuf":
        values = _column(values, "scores").numbers("scores").to_numpy()
    return marks, reversed_order(values) if lower_is_better else values


def _sweep(marks: Bools, values: Array) -> Sweep:
    walk = Sweep(marks, values)
    if not 0 < walk.positives < len(values):
        absent = "negatives" if walk.positives else "positives"
        raise InputError(f"truth has no {absent}; a ROC curve needs both classes")
    if walk.highest != walk.highest:
        _column(values, "scores").numbers("scores")  # NaN sorts last; this raises with its row.
    return walk


def _array(values: Any) -> Array:
    if isinstance(values, Iterator) or hasattr(values, "filled"):  # A masked cell becomes None.
        values = list(values) if isinstance(values, Iterator) else values.tolist()
    array = np.asarray(values)
    # NumPy makes floats of the largest integers.
    is_rounded = (
        isinstance(values, list | tuple) and array.dtype.kind == "f" and (array > 2**62).any()
    )
    return np.array(values, dtype=object) if is_rounded else array


def _column(values: Array, name: str) -> Any:
    """Unusual input takes the table reader's rules and messages."""
    from goldkey.tables.load import table_of_data

    return table_of_data({name: values.tolist()}, "the input")
