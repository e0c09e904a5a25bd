"""Fisher's exact test in logarithms, where the smallest p-values stay apart."""

import math

import numpy as np

from goldkey.arrays import Floats
from goldkey.collocations.contingency import Contingency

_SMALL = np.array([0, *(math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, 32))])
_TERMS_AT_ONCE = 2**15


def fisher(table: Contingency) -> Floats:
    """−log₁₀ of the right tail. A tail is summed from its largest term until the rest vanish."""
    a, b, c, d = table.observed
    margins = (*table.f, table.n - table.f[0], table.n - table.f[1])
    # Factorials of the total would cancel each other's digits; G² holds their bulk exactly.
    log_point = sum(map(_stirling_rest, margins)) - sum(map(_stirling_rest, (a, b, c, d, table.n)))
    log_point -= table.g2 / 2
    above = table.excess > 0
    beyond = _tail(*(np.where(above, x, y) for x, y in ((a, b), (b, a), (c, d), (d, c))))
    log_p = np.where(above, log_point + np.log1p(beyond), np.log1p(-np.exp(log_point) * beyond))
    scores: Floats = np.maximum(-log_p / math.log(10), 0)
    return scores


def _stirling_rest(n: Floats) -> Floats:
    """ln n! − (n ln n − n)."""
    series = (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n
    small = _SMALL.take(n.astype(np.int64), mode="clip")
    return np.where(n < len(_SMALL), small, np.log(2 * math.pi * n) / 2 + series)


def _tail(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """P(X > a) / P(X = a)."""
    sums, rows, last, done = np.zeros_like(a), np.arange(len(a)), np.ones_like(a), 0
    while len(rows):
        steps = np.arange(done, done := done + min(max(_TERMS_AT_ONCE // len(rows), 4), done + 8))
        k = steps[:, None]
        terms = np.maximum(b - k, 0) * (c - k) / ((a + 1 + k) * (d + 1 + k))
        terms[0] *= last
        terms = terms.cumprod(axis=0)
        sums[rows] += terms.sum(axis=0)
        going = terms[-1] > 1e-17 * sums[rows]
        a, b, c, d, rows, last = (x[going] for x in (a, b, c, d, rows, terms[-1]))
    return sums
