"""From a matrix to a mapping, which is each row's column or UNMATCHED, and its accuracy."""

from collections.abc import Callable

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.defaults import MANY_TO_ONE, ONE_TO_ONE
from goldkey.labels.matrix import BestCells

UNMATCHED = -1


def one_to_one(matrix: Floats) -> Ints:
    """The one-to-one mapping with the largest total. A pair that shares nothing is no pair."""
    best = BestCells(matrix)
    choices = np.where(best.first > 0, best.column, UNMATCHED)
    wanted = choices[choices != UNMATCHED]
    if np.bincount(wanted).max(initial=0) <= 1 and (best.first > best.second).sum() == len(wanted):
        return choices  # No two rows compete, which saves importing the solver.
    return _assigned(matrix, matrix)


def many_to_one(matrix: Floats) -> Ints:
    """Each topic takes the cluster that loses least by it; the others get their best topic."""
    best = matrix.max(axis=1)
    choices = np.where(best > 0, matrix.argmax(axis=1), UNMATCHED)
    if np.isin(np.flatnonzero(matrix.any(axis=0)), choices).all():
        return choices  # Every topic has a cluster that loses nothing.
    if len(matrix) <= matrix.shape[1]:  # Every row is assigned, so its best is a constant.
        mapping = one_to_one(matrix)
    else:
        mapping = _assigned(matrix, matrix - best[:, None])
    return np.where(mapping == UNMATCHED, choices, mapping)


AUTOMATIC_MAPPINGS: dict[str, Callable[[Floats], Ints]] = {
    MANY_TO_ONE: many_to_one,
    ONE_TO_ONE: one_to_one,
}


def mapped_cells(matrix: Floats, mapping: Ints) -> Floats:
    """Each row's score in its mapped column; 0 if it has none."""
    return np.where(mapping == UNMATCHED, 0, matrix[np.arange(len(matrix)), mapping])


def accuracy(matrix: Floats, mapping: Ints) -> float:
    total = matrix.sum()
    mapped = mapped_cells(matrix, mapping)[mapping != UNMATCHED].sum()
    return min(float(mapped / total), 1.0) if total else 0.0


def _assigned(matrix: Floats, gains: Floats) -> Ints:
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(gains, maximize=True)
    mapping = np.full(len(matrix), UNMATCHED)
    mapping[rows] = np.where(matrix[rows, columns] > 0, columns, UNMATCHED)
    return mapping
