"""Paired tests, and Holm's correction for several.

DeLong, DeLong and Clarke-Pearson's (1988) is for two AUCs, and the sign-flip test for any figures.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints
from goldkey.stats.distributions import normal_p, student_p
from goldkey.stats.sweep import Curve

FEW_MISPLACED = 10
"""Below so many, a variance read off the data is often far too small. Chosen by simulation."""
_UNSEEN = 0.15
"""Then a test adds so much of the variance that one wholly misplaced item of each class would.
Chosen by simulation: less gives more false verdicts where curves cross, and more costs power."""

Test = tuple[float | None, float | None]
"""A statistic and its two-sided p; None where the data allow none."""

_EXACT_UP_TO = 20
"""Beyond so many pairs the normal approximation is within about 0.005 of a p near 0.05."""
_ROUNDING = 1e-12


class Placements(NamedTuple):
    """For each item, twice the items of the other class that it is rightly ordered with."""

    positives: Array
    negatives: Array
    are_few_misplaced: bool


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
    auc = found.mean() / (2 * curve.negatives)  # Of the positives that a list could misplace.
    are_few = min(len(found), curve.negatives) * min(auc, 1 - auc) < FEW_MISPLACED
    return Placements(np.append(found, never_found), losses[segments.compress(~truth)], are_few)


def delong_test(a: Placements, b: Placements) -> tuple[float, float]:
    """AUC(a) − AUC(b) over its standard error, and its p. Each class needs two items.

    It is read as Student's t, with Satterthwaite's degrees of freedom. But a list that misplaces
    few items may have been spared a bad one by luck, which no variance of the data can show. Then
    part of such an item is allowed for, as Agresti and Coull do for a share.
    """
    wins, losses = a.positives - b.positives, a.negatives - b.negatives
    m, n = len(wins), len(losses)
    of_positives = float(wins.var(ddof=1)) / (4 * n * n * m)
    of_negatives = float(losses.var(ddof=1)) / (4 * m * m * n)
    gap, variance = float(wins.mean()) / (2 * n), of_positives + of_negatives
    if a.are_few_misplaced or b.are_few_misplaced or not variance:
        z = gap / math.sqrt(variance + _UNSEEN * (1 / m**2 + 1 / n**2))
        return z, normal_p(z)
    freedom = variance**2 / (of_positives**2 / (m - 1) + of_negatives**2 / (n - 1))
    t = gap / math.sqrt(variance)
    return t, student_p(t, freedom)


def sign_flip_test(differences: Floats) -> tuple[float, float]:
    """Fisher's (1935) paired permutation test. NaN is left out.

    Returns:
        The sum over its standard deviation, were each difference's sign a coin toss; and how
        often the sum would then be as far from 0. With k differences, p is at least 2 / 2^k.
    """
    differences = differences[np.abs(differences) > _ROUNDING]
    if not len(differences):
        return 0.0, 1.0
    total, spread = float(differences.sum()), math.sqrt(differences @ differences)
    if len(differences) > _EXACT_UP_TO:
        # Half of the least step that the sum can take is the correction for continuity.
        p = normal_p(max(abs(total) - np.abs(differences).min(), 0) / spread)
    else:
        # Each sum is one of the first half's sums plus one of the second's.
        first, second = _signed_sums(differences[::2]), np.sort(_signed_sums(differences[1::2]))
        below = second.searchsorted(abs(total) - spread * 1e-9 - first).sum()
        p = min(2 * (1 - int(below) / 2 ** len(differences)), 1.0)
    return total / spread, p


def sign_flip_p(differences: Floats) -> float:
    """The two-sided p of `sign_flip_test`."""
    return sign_flip_test(differences)[1]


def _signed_sums(values: Floats) -> Floats:
    """The sum under each choice of signs."""
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums + value, sums - value])
    return sums


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) step-down correction."""
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for rank, (p, place) in enumerate(ranked):
        adjusted[place] = floor = min(1.0, max(floor, p * (len(ranked) - rank)))
    return adjusted
