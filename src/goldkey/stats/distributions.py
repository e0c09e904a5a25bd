"""The normal and t distributions. Importing SciPy would add a third to a small command's time."""

import math
from functools import cache


def normal_p(z: float) -> float:
    """The chance of a standard normal value at least this far from 0."""
    return math.erfc(abs(z) / math.sqrt(2))


def student_p(t: float, freedom: float) -> float:
    """The chance of a Student's t at least this far from 0."""
    if t * t < 1e-300:
        return 1.0
    x, rest = freedom / (freedom + t * t), t * t / (freedom + t * t)
    if t * t > 3:  # Each form converges quickly on its own side.
        return _incomplete_beta(x, rest, freedom / 2, 0.5)
    return 1 - _incomplete_beta(rest, x, 0.5, freedom / 2)


@cache
def student_quantile(p: float, freedom: int) -> float:
    """The t whose two-sided p is `p`, by bisection."""
    low, high = 0.0, 1 / p  # With one degree of freedom it is below 1 / p; with more, lower still.
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (middle, high) if student_p(middle, freedom) > p else (low, middle)
    return low


def _incomplete_beta(x: float, rest: float, a: float, b: float) -> float:
    """Regularised, by its continued fraction in Lentz's form. `rest` is 1 − x, unrounded."""
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 1000):
        m = step // 2
        factor = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = x * factor / ((a + step - 1) * (a + step))
        upper, lower = (1 + term / upper) or 1e-300, 1 / ((1 + term * lower) or 1e-300)
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log(rest) - log_beta) / (a * fraction)
