"""The contingency table behind every measure, for many n-grams at once."""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import product

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints
from goldkey.tables.marginals import marginal_positions


class Contingency:
    """The contingency tables of many n-grams. Each attribute is an array with a value for each.

    Attributes:
        o: The n-gram's count.
        e: Its expected count, if its words were independent.
        f: For each position, the count of the n-grams that have the same word there.
        n: The count of all n-grams.
        observed: The cells, from all the words present to none: O11, O12, O21, O22 for a bigram.
    """

    def __init__(self, size: int, count: Array, marginals: Sequence[Array], total: Array) -> None:
        self.size = size
        positions = [tuple(range(size)), *marginal_positions(size), ()]
        given = (np.asarray(column, dtype=np.int64) for column in (count, *marginals, total))
        self._sharing = dict(zip(positions, given, strict=True))
        self.o, self.n = (self._sharing[key].astype(np.float64) for key in (positions[0], ()))
        self.f = [self._sharing[position,].astype(np.float64) for position in range(size)]

    @cached_property
    def _whole_cells(self) -> list[Ints]:
        cells = [
            self._sharing[tuple(p for p, is_present in enumerate(present) if is_present)]
            for present in product((True, False), repeat=self.size)
        ]
        # One position at a time, "any word" becomes "any other word".
        for bit in (1 << position for position in range(self.size)):
            cells = [c - cells[k - bit] if k & bit else c for k, c in enumerate(cells)]
        return cells

    def impossible(self) -> Bools:
        return reduce(np.logical_or, (cell < 0 for cell in self._whole_cells), self.n <= 0)

    @cached_property
    def observed(self) -> list[Floats]:
        return [cell.astype(np.float64) for cell in self._whole_cells]

    @cached_property
    def e(self) -> Floats:
        """The n-gram's count if its words were all independent."""
        return self._expectation(self.f)

    @cached_property
    def excess(self) -> Floats:
        return self.o - self.e

    @cached_property
    def g2(self) -> Floats:
        expected = map(self._expectation, product(*((f, self.n - f) for f in self.f)))
        terms = []
        for cell, (o, e) in enumerate(zip(self.observed, expected, strict=True)):
            # A bigram's cells all differ from E by the same amount, which is most exact in O11.
            excess = o - e if self.size > 2 else -self.excess if cell in (1, 2) else self.excess
            terms.append(o * np.log1p(excess / e, out=np.zeros_like(o), where=o > 0))
        # Opposite cells first, so that tables which mirror each other tie exactly.
        total = sum(terms[cell] + terms[~cell] for cell in range(len(terms) // 2))
        g2: Floats = 2 * np.maximum(total, 0)
        return g2

    def _expectation(self, margins: Sequence[Floats]) -> Floats:
        return reduce(np.multiply, margins) / self.n ** (self.size - 1)
