"""The normal and t distributions. Importing SciPy would add a third to a small command's time."""

import math
from functools import cache

import numpy as np

_STEP = 0.2
_BEYOND = np.exp(np.arange(-30, 35, _STEP))


def normal_p(z: float) -> float:
    """The chance of a standard normal value at least this far from 0."""
    return math.erfc(abs(z) / math.sqrt(2))


def student_p(t: float, freedom: float) -> float:
    """The chance of a Student's t at least this far from 0."""
    # The tail's integral over log(x − |t|), on which the trapezoid rule is right to ten digits.
    density = np.exp(-(freedom + 1) / 2 * np.log1p((abs(t) + _BEYOND) ** 2 / freedom))
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    return min(2 * _STEP * float(density @ _BEYOND) * scale / math.sqrt(freedom * math.pi), 1.0)


@cache
def student_quantile(p: float, freedom: int) -> float:
    """The t whose two-sided p is `p`, by bisection."""
    low, high = 0.0, 1 / p  # With one degree of freedom it is below 1 / p; with more, lower still.
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (middle, high) if student_p(middle, freedom) > p else (low, middle)
    return low
