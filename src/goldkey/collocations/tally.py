"""Counting rows of small integers, by packing each into one key and sorting the keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Ints, runs

_KEY_BITS = 63


class Tally(NamedTuple):
    """Distinct rows in sorted order, by column, and how often each occurs."""

    columns: list[Array]
    counts: Ints

    @classmethod
    def of(cls, columns: Sequence[Array], weights: Ints | None = None) -> "Tally":
        packing = _Packing(columns)
        if weights is None:
            packing.keys.sort()
            keys, counts = runs(packing.keys)
        else:
            keys, counts = _summed(packing.keys, weights)
        return cls(packing.unpack(keys), counts)

    def take(self, rows: Ints) -> "Tally":
        return Tally([column.take(rows) for column in self.columns], self.counts.take(rows))

    def marginal(self, positions: Sequence[int], rows: Ints) -> Ints:
        """For each of `rows`, the total count of the rows that agree with it at these positions."""
        columns = [self.columns[position] for position in positions]
        if len(columns) == 1:
            return np.bincount(columns[0], self.counts)[columns[0][rows]].astype(np.int64)
        every = _Packing(columns).keys
        keys, sums = _summed(every, self.counts)
        return sums[keys.searchsorted(every[rows])]


class _Packing:
    """Keys that sort as their rows do. When the bits run out, the key so far becomes its rank."""

    def __init__(self, columns: Sequence[Array]) -> None:
        self.keys = columns[0].astype(np.int64)
        self._steps: list[tuple[Array | None, int]] = []
        used = _bits(columns[0])
        for column in columns[1:]:
            ranked, bits = None, _bits(column)
            if used + bits > _KEY_BITS:
                ranked, self.keys = np.unique(self.keys, return_inverse=True)
                used = len(ranked).bit_length()
            self.keys <<= bits
            self.keys |= column
            self._steps.append((ranked, bits))
            used += bits

    def unpack(self, keys: Ints) -> list[Array]:
        columns = []
        for ranked, bits in reversed(self._steps):
            columns.append((keys & ((1 << bits) - 1)).astype(np.int32))
            keys = keys >> bits if ranked is None else ranked[keys >> bits]
        return [keys.astype(np.int32), *reversed(columns)]


def _bits(values: Array) -> int:
    return int(values.max(initial=0)).bit_length()


def _summed(keys: Ints, weights: Ints) -> tuple[Ints, Ints]:
    bits = _bits(weights)
    if _bits(keys) + bits <= _KEY_BITS:  # Sorting values is far quicker than sorting indices.
        keys = keys << bits | weights
        keys.sort()
        keys, weights = keys >> bits, keys & ((1 << bits) - 1)
    else:
        order = keys.argsort()
        keys, weights = keys[order], weights[order]
    keys, sizes = runs(keys)
    return keys, np.diff(weights.cumsum()[sizes.cumsum() - 1], prepend=0)
