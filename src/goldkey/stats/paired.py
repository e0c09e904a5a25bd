"""The sign-flip test for paired figures, and Holm's correction for several tests."""

import math
from collections.abc import Sequence

import numpy as np

from goldkey.arrays import Floats
from goldkey.stats.distributions import normal_p

Test = tuple[float | None, float | None]
"""A statistic and its two-sided p; None where the data allow none."""

_EXACT_UP_TO = 20
"""Beyond so many pairs the normal approximation is within about 0.005 of a p near 0.05."""
_ROUNDING = 1e-12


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
