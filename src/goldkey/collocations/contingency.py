"""The contingency tables of many n-grams, and Fisher's exact test of them in logarithms."""

import math
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import product

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints
from goldkey.tables.names import marginal_positions

_SMALL = np.array([0, *(math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, 32))])
_TERMS_AT_ONCE = 2**15


class Contingency:
    """The contingency tables of many n-grams. Each array has a value for each n-gram.

    Attributes:
        size: The number of words in an n-gram.
        o: The n-gram's count.
        e: Its expected count, if its words were independent.
        excess: `o - e`, without the rounding error of that subtraction for a pair.
        f: For each position, the count of the n-grams that have the same word there.
        n: The count of all n-grams.
        observed: The cells, from all the words present to none: O11, O12, O21, O22 for a pair.
        g2: The log-likelihood ratio G², never negative.
        comparisons: How many candidates are scored in all, to correct for multiple tests.
    """

    def __init__(
        self,
        size: int,
        count: Array,
        marginals: Sequence[Array],
        total: Array,
        comparisons: int = 1,
    ) -> None:
        self.size, self.comparisons = size, comparisons
        positions = [tuple(range(size)), *marginal_positions(size), ()]
        given = (np.asarray(column, dtype=np.int64) for column in (count, *marginals, total))
        # For each set of positions, the count of the n-grams that have the same words there.
        self._sharing = dict(zip(positions, given, strict=True))
        self.o, self.n = (self._sharing[key].astype(np.float64) for key in (positions[0], ()))
        self.f = [self._sharing[position,].astype(np.float64) for position in range(size)]

    def splits(self) -> list["Contingency"]:
        """The n-gram as a pair of phrases, for each place where it can be cut in two."""
        every = tuple(range(self.size))
        count, total = self._sharing[every], self._sharing[()]
        halves = ([self._sharing[every[:cut]], self._sharing[every[cut:]]] for cut in every[1:])
        return [Contingency(2, count, pair, total, self.comparisons) for pair in halves]

    def impossible(self) -> Bools:
        """Where the counts contradict each other."""
        return reduce(np.logical_or, (cell < 0 for cell in self._integer_cells), self.n <= 0)

    @cached_property
    def observed(self) -> list[Floats]:
        return [cell.astype(np.float64) for cell in self._integer_cells]

    @cached_property
    def e(self) -> Floats:
        return self._expectation(self.f)

    @cached_property
    def excess(self) -> Floats:
        if self.size > 2:
            return self.o - self.e
        # O·N − f1·f2 has up to 100 bits. Integers that overflow keep the low 64, floats the rest.
        sharing = self._sharing
        low = sharing[0, 1] * sharing[()] - sharing[0,] * sharing[1,]
        rough = self.o * self.n - self.f[0] * self.f[1]
        excess: Floats = (np.rint((rough - low) / 2.0**64) * 2.0**64 + low) / self.n
        return excess

    @cached_property
    def g2(self) -> Floats:
        expected = map(self._expectation, product(*((f, self.n - f) for f in self.f)))
        terms = []
        for cell, (o, e) in enumerate(zip(self.observed, expected, strict=True)):
            # All four cells of a pair differ from their expectation by the same amount.
            excess = o - e if self.size > 2 else -self.excess if cell in (1, 2) else self.excess
            terms.append(_deviance(o, e, excess))
        # Opposite cells first, so that tables which mirror each other tie exactly.
        g2: Floats = 2 * reduce(np.add, (terms[k] + terms[~k] for k in range(len(terms) // 2)))
        return g2

    @cached_property
    def _integer_cells(self) -> list[Ints]:
        cells = [
            self._sharing[tuple(p for p, is_present in enumerate(present) if is_present)]
            for present in product((True, False), repeat=self.size)
        ]
        # One position at a time, "any word" becomes "any other word".
        for bit in (1 << position for position in range(self.size)):
            cells = [c - cells[k - bit] if k & bit else c for k, c in enumerate(cells)]
        return cells

    def _expectation(self, margins: Sequence[Floats]) -> Floats:
        return reduce(np.multiply, margins) / self.n ** (self.size - 1)


def _deviance(o: Floats, e: Floats, excess: Floats) -> Floats:
    """O ln(O/E) − (O − E). The second terms add up to 0, but keep the cells from cancelling."""
    x = np.fmax(excess / e, -1 + 2.0**-53)  # Keeps the logarithm finite where O, or E too, is 0.
    series = excess * x * (1 / 2 - x * (1 / 6 - x * (1 / 12 - x / 20)))
    return np.where(abs(x) < 1e-3, series, o * np.log1p(x) - excess)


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
