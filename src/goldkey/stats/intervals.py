"""95% intervals for a share, an AUC, an average precision and a mean over groups."""

import math

import numpy as np

from goldkey.arrays import Floats
from goldkey.stats.distributions import student_quantile
from goldkey.stats.paired import FEW_MISPLACED, auc_variance
from goldkey.stats.steps import Steps
from goldkey.stats.sweep import Curve

LEVEL = 0.05
Z_95 = 1.959963984540054
"""The standard normal value beyond which, on both sides, lies `LEVEL`."""

Interval = tuple[float, float]

_UNSEEN = 0.1
"""A few skewed values often lie close, so a mean's variance allows for so much of one more value
that is 0 or 1. Without it, ten APs covered 90% in simulation."""
_POISSON_BOUNDS = (0.0, 0.0513, 0.3554, 0.8177)
"""The Poisson means at which 0, 1, 2 and 3 events or more have a chance of 5%."""


def wilson_interval(share: float, trials: float) -> Interval:
    """Wilson's (1927) score interval. `trials` may be an effective number."""
    weight = Z_95**2 / trials
    middle = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * max(share * (1 - share), 0) + weight**2 / 4) / (1 + weight)
    return min(max(middle - reach, 0.0), share), max(min(middle + reach, 1.0), share)


def share_interval(share: float, trials: float) -> Interval:
    """Wilson's interval as Brown, Cai and DasGupta (2001) modify it.

    With one or two hits or misses, the near end is Poisson's. Wilson's can cover as little as 84%.
    """

    def low_end(part: float) -> float:
        hits, low = part * trials, wilson_interval(part, trials)[0]
        if hits > 2.999:
            return low
        return min(low, float(np.interp(hits, range(4), _POISSON_BOUNDS)) / trials)

    return low_end(share), max(1 - low_end(1 - share), share)


def precision_interval(curve: Curve, n: int, length: int) -> Interval:
    """For the top n of a list of this length: that of a share, on an effective number of trials.

    Which items reach the top is luck too. By the delta method, that adds to a trial's variance
    the square of the fall from the top's precision to that around place n, less so as the
    positives run out.
    """
    start, end = n // 2, n + (n + 1) // 2
    before, hits, after = curve.tp_at(np.minimum([start, n, end], length)).tolist()
    share, around_n = hits / n, (after - before) / (end - start)
    smoothed = (hits + 2) / (n + 4)  # Agresti and Coull's, lest a perfect top have no variance.
    added = (share - around_n) ** 2 * (1 - hits / curve.positives)
    return share_interval(share, float(n / (1 + added / (smoothed * (1 - smoothed)))))


def _logit_interval(share: float, variance: float, items: int, wider: Interval) -> Interval:
    """The normal interval on the scale of log-odds, which keeps it between 0 and 1.

    If few of the items are misplaced, it is its union with `wider`.
    """
    if not 0 < share < 1:
        return wider
    odds = share / (1 - share)
    factor = math.exp(min(Z_95 * math.sqrt(variance) / (share * (1 - share)), 700))
    low, high = odds / (odds + factor), 1 - 1 / (1 + odds * factor)
    if items * min(share, 1 - share) >= FEW_MISPLACED and variance > 1e-20:
        return low, high
    return min(low, wider[0]), max(high, wider[1])


def auc_interval(curve: Curve) -> Interval | None:
    """DeLong's interval on the logit scale; None without negatives.

    DeLong's variance is read off the items that are out of place. Where those are few, the
    interval is widened to hold Newcombe's, whose variance depends only on the classes' sizes.
    """
    if not curve.negatives:
        return None
    sizes = curve.positives, curve.negatives
    wider = newcombe_interval(curve.auc, *sizes)
    return _logit_interval(curve.auc, auc_variance(curve), min(sizes), wider)


def average_precision_interval(value: float, steps: Steps) -> Interval:
    """The logit interval (Boyd, Eng and Page, 2013), with the variance of the delta method.

    Where few items are out of place, it is widened to hold that of a share of the positives.
    """
    variance, positives = _average_precision_variance(value, steps), int(steps.positives)
    return _logit_interval(value, variance, positives, share_interval(value, positives))


def _average_precision_variance(value: float, steps: Steps) -> float:
    """An item raises or lowers the precision at each positive from its own place down."""
    precision, weight = steps.hits_through / steps.through, steps.hits / steps.through
    of_hit = precision + (weight * (1 - precision))[::-1].cumsum()[::-1]
    of_miss = (weight * precision)[::-1].cumsum()[::-1]
    misses = np.diff(steps.through - steps.hits_through, prepend=0)
    unlisted = steps.positives - steps.hits.sum()
    spread = steps.hits @ (of_hit - value) ** 2 + unlisted * value**2 + misses @ of_miss**2
    return float(spread / steps.positives**2)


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
    """For the mean of figures between 0 and 1, such as each query's AP. NaN is left out.

    It is Wilson's, on Korn and Graubard's (1998) effective number of trials. Many values give
    Student's interval; a few give a wider one, which allows for their skew.
    """
    values = values[~np.isnan(values)]
    if (count := len(values)) < 2:
        return None
    mean, variance = float(values.mean()), float(values.var(ddof=1))
    # Values that happen to agree do not make the mean certain: they count as a trial each.
    spread = min(variance / (mean * (1 - mean)), 1) if variance > 1e-20 else 1
    trials_each = (count + _UNSEEN) / (count * spread + _UNSEEN)
    shrinkage = (Z_95 / student_quantile(LEVEL, count - 1)) ** 2
    return wilson_interval(mean, count * trials_each * shrinkage)
