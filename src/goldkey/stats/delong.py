"""The variance of an AUC, and the paired test of two (DeLong, DeLong and Clarke-Pearson, 1988)."""

import math
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Bools, Ints
from goldkey.stats.curve import Curve
from goldkey.stats.distributions import student_p
from goldkey.stats.paired import Test, sign_flip_test


class Placements(NamedTuple):
    """For each item, twice the items of the other class that it is rightly ordered with."""

    positives: Array
    negatives: Array


def _by_segment(curve: Curve) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints]]:
    """For positives, then negatives: the placement on each segment, and how many have it."""
    wins = np.append(2 * curve.negatives - curve.fp[1:] - curve.fp[:-1], 0)
    losses = curve.tp[1:] + curve.tp[:-1]
    return (wins, np.diff(curve.tp, append=curve.positives)), (losses, np.diff(curve.fp))


def auc_variance(curve: Curve) -> float:
    """A class with a single item shows no spread, and adds nothing."""
    sizes = curve.positives, curve.negatives
    return sum(
        float(counts @ (values / (2 * other) - curve.auc) ** 2) / (own * max(own - 1, 1))
        for (values, counts), own, other in zip(_by_segment(curve), sizes, sizes[::-1], strict=True)
    )


def placements(curve: Curve, truth: Bools, segments: Array) -> Placements:
    """`segments` is `curve.segments_of(scores)`."""
    (wins, _), (losses, _) = _by_segment(curve)
    wins, losses = (x.astype(np.min_scalar_type(-2 * x.max() - 1)) for x in (wins, losses))
    never_found = np.zeros(curve.positives - curve.tp[-1], dtype=wins.dtype)
    found = wins[segments.compress(truth)]
    return Placements(np.append(found, never_found), losses[segments.compress(~truth)])


def delong_test(a: Placements, b: Placements) -> Test:
    """AUC(a) − AUC(b) over its standard error, read as Student's t.

    The degrees of freedom are Satterthwaite's (1946), so that a small class is allowed for. Each
    class needs two items.
    """
    wins, losses = a.positives - b.positives, a.negatives - b.negatives
    m, n = len(wins), len(losses)
    of_positives = float(wins.var(ddof=1)) / (4 * n * n * m)
    of_negatives = float(losses.var(ddof=1)) / (4 * m * m * n)
    if not (variance := of_positives + of_negatives):  # As for a perfect list and its reverse.
        return sign_flip_test((wins if m <= n else losses).astype(np.float64))
    freedom = variance**2 / (of_positives**2 / (m - 1) + of_negatives**2 / (n - 1))
    t = float(wins.mean()) / (2 * n) / math.sqrt(variance)
    return t, student_p(t, freedom)
