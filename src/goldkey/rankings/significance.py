"""From a figure's standard error, or its values in groups, to its 95% interval and paired test."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from goldkey.arrays import Floats
from goldkey.rankings.student import critical_value, two_sided_p

LEVEL = 0.05
_NO_ERROR = 1e-6  # Resamples are in single precision.
_FEWEST_TRIALS = 5
Z_95 = NormalDist().inv_cdf(1 - LEVEL / 2)

Interval = tuple[float, float]
Test = tuple[float | None, float | None]
"""A statistic and its two-sided p; None where the data allow none."""


def wilson_interval(value: float, error: float, sample: int) -> Interval:
    """Wilson's interval, for the number of trials that would give this standard error.

    A figure of 0 or 1 says nothing of that number, which is then `sample`.
    """
    trials = value * (1 - value) / error**2 if error > _NO_ERROR and 0 < value < 1 else sample
    weight = Z_95**2 / trials
    middle = (value + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * max(value * (1 - value), 0) + weight**2 / 4) / (1 + weight)
    return min(max(middle - reach, 0.0), value), max(min(middle + reach, 1.0), value)


def resampled_test(first: float, second: float, error: float, trials: int, freedom: int) -> Test:
    """The difference of two figures over its standard error, read as Student's t.

    Each figure rests on `trials` items, which limits what even a gap in every resample can show.
    """
    difference = first - second
    if abs(difference) < 1e-15:
        return 0.0, 1.0
    if trials < _FEWEST_TRIALS or freedom < 1 or math.isnan(error):
        return None, None
    if error < 1e-9:  # The resamples show no spread, so take that of two unpaired proportions.
        mean = (first + second) / 2
        error = math.sqrt(2 * abs(mean * (1 - mean)) / trials)
    z = difference / max(error, abs(difference) / math.sqrt(2 * trials))
    return z, two_sided_p(z, freedom)


def least_p(gap: float) -> float:
    """The smallest p that a lead of so many right items in the top n can honestly have.

    At best, the tops differ in `gap` items each, all right in one and all wrong in the other.
    Chance sorts them so in 2 of C(2 gap, gap) ways, which resampling understates for a small gap.
    """
    return min(2 * math.exp(2 * math.lgamma(gap + 1) - math.lgamma(2 * gap + 1)), 1.0)


def mean_interval(by_group: Floats) -> Interval | None:
    """Student's interval for the mean of a figure over groups, cut to 0–1."""
    values = by_group[~np.isnan(by_group)]
    if len(values) < 2:
        return None
    error = values.std(ddof=1) / math.sqrt(len(values))
    if error < 1e-15:  # Groups that happen to agree do not make the mean certain.
        return wilson_interval(float(values.mean()), 0, len(values))
    mean, reach = float(values.mean()), critical_value(LEVEL, len(values) - 1) * float(error)
    return max(mean - reach, 0.0), min(mean + reach, 1.0)


def paired_t_test(differences: Floats) -> Test:
    """Over groups. If all differ by the same amount there is no t, and p is a sign test's."""
    values = differences[~np.isnan(differences)]
    if len(values) and np.abs(values).max() < 1e-15:
        return 0.0, 1.0
    if len(values) < 2:
        return None, None
    if (spread := values.std(ddof=1)) < 1e-15:
        return None, 2.0 ** (1 - len(values))
    t = float(values.mean() / spread * math.sqrt(len(values)))
    return t, two_sided_p(t, len(values) - 1)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) step-down correction."""
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for rank, (p, place) in enumerate(ranked):
        adjusted[place] = floor = min(1.0, max(floor, p * (len(ranked) - rank)))
    return adjusted
