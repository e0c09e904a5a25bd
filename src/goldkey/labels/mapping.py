"""A mapping is each row's column, or UNMATCHED. Here are the best one-to-one, and its accuracy."""

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.scorers.documents import row_blocks

UNMATCHED = -1


def one_to_one(matrix: Floats) -> Ints:
    """The one-to-one mapping with the largest total. A pair that shares nothing is no pair."""
    choices = best_of_each(matrix)
    wanted, best = choices[choices != UNMATCHED], mapped_cells(matrix, choices)[:, None]
    are_distinct = np.bincount(wanted).max(initial=0) <= 1
    if are_distinct and ((matrix == best) & (best > 0)).sum() == len(wanted):
        return choices  # No two rows compete and none has a tie, which saves the solver.
    from scipy.optimize import linear_sum_assignment

    costs = np.require(matrix, requirements="W")
    try:  # Asked to maximize, the solver would copy a matrix that may fill much of the memory.
        rows, columns = linear_sum_assignment(np.negative(costs, out=costs))
    finally:
        np.negative(costs, out=costs)
    mapping = np.full(len(matrix), UNMATCHED)
    mapping[rows] = np.where(matrix[rows, columns] > 0, columns, UNMATCHED)
    return mapping


def best_of_each(matrix: Floats) -> Ints:
    return np.where(matrix.max(axis=1) > 0, matrix.argmax(axis=1), UNMATCHED)


def best_columns(matrix: Floats, count: int) -> Ints:
    """The columns of each row's highest cells, highest first; in a tie, the leftmost."""
    columns = np.empty((len(matrix), min(count, matrix.shape[1])), dtype=np.int64)
    for rows in row_blocks(*matrix.shape):
        left = matrix[rows].copy()
        for place in range(columns.shape[1]):
            columns[rows, place] = best = left.argmax(axis=1)
            left[np.arange(len(left)), best] = -np.inf
    return columns


def mapped_cells(matrix: Floats, mapping: Ints) -> Floats:
    """Each row's cell in its mapped column; 0 if it has none."""
    return np.where(mapping == UNMATCHED, 0, matrix[np.arange(len(matrix)), mapping])


def accuracy(matrix: Floats, mapping: Ints) -> float:
    total = matrix.sum()
    mapped = mapped_cells(matrix, mapping)[mapping != UNMATCHED].sum()
    return min(float(mapped / total), 1.0) if total else 0.0
