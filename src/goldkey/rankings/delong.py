"""Intervals and paired tests for AUC (DeLong, DeLong and Clarke-Pearson, 1988)."""

import math
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Bools, Ints
from goldkey.rankings.curve import Curve
from goldkey.rankings.significance import Z_95


class Placements(NamedTuple):
    """For each item, twice the items of the other class that it is rightly ordered with."""

    positives: Array
    negatives: Array


def _by_segment(curve: Curve) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints]]:
    """For positives, then negatives: the placement on each segment, and how many have it."""
    wins = np.append(2 * curve.negatives - curve.fp[1:] - curve.fp[:-1], 0)
    losses = curve.tp[1:] + curve.tp[:-1]
    return (wins, np.diff(curve.tp, append=curve.positives)), (losses, np.diff(curve.fp))


def auc_interval(curve: Curve) -> tuple[float, float] | None:
    """The 95% interval; None if a class has a single item, which shows no spread."""
    sizes = curve.positives, curve.negatives
    if min(sizes) < 2:
        return None
    variance = sum(
        float((counts * (values / (2 * other) - curve.auc) ** 2).sum()) / (own * (own - 1))
        for (values, counts), own, other in zip(_by_segment(curve), sizes, sizes[::-1], strict=True)
    )
    reach = Z_95 * math.sqrt(variance)
    return max(curve.auc - reach, 0.0), min(curve.auc + reach, 1.0)


def placements(curve: Curve, truth: Bools, segments: Array) -> Placements:
    """`segments` is `curve.segments_of(scores)`."""
    (wins, _), (losses, _) = _by_segment(curve)
    wins, losses = (x.astype(np.min_scalar_type(-2 * x.max() - 1)) for x in (wins, losses))
    never_found = np.zeros(curve.positives - curve.tp[-1], dtype=wins.dtype)
    found = wins[segments.compress(truth)]
    return Placements(np.append(found, never_found), losses[segments.compress(~truth)])


def paired_test(a: Placements, b: Placements) -> tuple[float | None, float | None]:
    """z for AUC(a) − AUC(b), and its two-sided p; None where the data show no variance."""
    wins, losses = a.positives - b.positives, a.negatives - b.negatives
    if not wins.any() and not losses.any():
        return 0.0, 1.0
    m, n = len(wins), len(losses)
    if min(m, n) < 2:
        return None, None
    variance = wins.var(ddof=1) / (4 * n * n * m) + losses.var(ddof=1) / (4 * m * m * n)
    if not variance:
        return None, None
    z = float(wins.mean() / (2 * n) / math.sqrt(variance))
    return z, math.erfc(abs(z) / math.sqrt(2))
