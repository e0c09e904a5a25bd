"""95% intervals for a share, an AUC, an average precision and a mean over groups."""

import math
from statistics import NormalDist

import numpy as np

from goldkey.arrays import Floats
from goldkey.stats.curve import Curve
from goldkey.stats.delong import auc_variance

LEVEL = 0.05
Z_95 = NormalDist().inv_cdf(1 - LEVEL / 2)

Interval = tuple[float, float]

_FEW_MISPLACED = 30


def wilson_interval(share: float, trials: float) -> Interval:
    """Wilson's (1927) score interval. `trials` may be an effective number."""
    weight = Z_95**2 / trials
    middle = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * max(share * (1 - share), 0) + weight**2 / 4) / (1 + weight)
    return min(max(middle - reach, 0.0), share), max(min(middle + reach, 1.0), share)


def logit_interval(share: float, variance: float) -> Interval:
    """The normal interval on the scale of log-odds, which keeps it between 0 and 1."""
    if not 0 < share < 1:
        return share, share
    odds = share / (1 - share)
    factor = math.exp(min(Z_95 * math.sqrt(variance) / (share * (1 - share)), 700))
    return odds / (odds + factor), 1 - 1 / (1 + odds * factor)


def auc_interval(curve: Curve) -> Interval | None:
    """DeLong's interval on the logit scale; None without negatives.

    DeLong's variance is read off the items that are out of place. Where those are few, the
    interval is widened to hold Newcombe's, whose variance depends only on the classes' sizes.
    """
    if not curve.negatives:
        return None
    low, high = logit_interval(curve.auc, auc_variance(curve))
    misplaced = min(curve.positives, curve.negatives) * min(curve.auc, 1 - curve.auc)
    if misplaced >= _FEW_MISPLACED and low < high:
        return low, high
    wide = newcombe_interval(curve.auc, curve.positives, curve.negatives)
    return min(low, wide[0]), max(high, wide[1])


def newcombe_interval(auc: float, positives: int, negatives: int) -> Interval:
    """Method 5 of Newcombe (2006): Wilson's interval, with Hanley and McNeil's variance."""
    others = (positives + negatives) / 2 - 1

    def end(side: int) -> float:
        # The effective number of trials depends a little on the end itself, so iterate.
        bound = auc
        for _ in range(8):
            shared = (1 - bound) / (2 - bound) + bound / (1 + bound)
            bound = wilson_interval(auc, positives * negatives / (1 + others * shared))[side]
        return bound

    return end(0), end(1)


def mean_interval(values: Floats) -> Interval | None:
    """For the mean of figures between 0 and 1, such as each query's AP. NaN is left out."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return None
    return wilson_interval(float(values.mean()), len(values))
