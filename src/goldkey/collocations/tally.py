"""Counting rows of small integers, by packing each into one key and sorting the keys."""

from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Ints, runs

_KEY_BITS = 63
_BATCH_ROWS = 2_000_000
# Frequent words come early and get small ids, so ranges that widen hold alike numbers of rows.
_SHARD_STARTS = np.array([0, *(int(1.5**power) for power in range(4, 53))], np.int32)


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

    def plus(self, other: "Tally") -> "Tally":
        if not len(self.counts):
            return other
        packing = _Packing(list(map(np.concatenate, zip(self.columns, other.columns, strict=True))))
        known, added = np.split(packing.keys, [len(self.counts)])
        places = known.searchsorted(added)
        is_new = known.take(places, mode="clip") != added
        del packing, known, added
        counts = self.counts.copy()
        counts[places[~is_new]] += other.counts[~is_new]
        places = places[is_new]
        pairs = zip([*self.columns, counts], [*other.columns, other.counts], strict=True)
        *columns, counts = (np.insert(old, places, new[is_new]) for old, new in pairs)
        return Tally(columns, counts)

    def marginal(self, positions: Sequence[int], rows: Ints) -> Ints:
        """For each of `rows`, the total count of the rows that agree with it at these positions."""
        columns = [self.columns[position] for position in positions]
        if len(columns) == 1:
            return np.bincount(columns[0], self.counts)[columns[0][rows]].astype(np.int64)
        every = _Packing(columns).keys
        keys, sums = _summed(every, self.counts)
        return sums[keys.searchsorted(every[rows])]


class RunningTally:
    """A tally of rows that come a few at a time. The sorting is done in `pool`.

    Rows are kept in shards by their first column. Merging a shard needs little spare memory, and
    waits until it has tripled, so the time for a row hardly grows with the corpus.
    """

    def __init__(self, size: int, pool: Executor) -> None:
        self._pool, self._sorting = pool, pool.submit(lambda: None)
        self._empty = Tally([np.empty(0, np.int32)] * size, np.empty(0, np.int64))
        self._waiting: list[Sequence[Array]] = []
        self._waiting_rows = 0
        self._shards: list[list[Tally]] = [[] for _ in _SHARD_STARTS]

    def add(self, columns: Sequence[Array]) -> None:
        self._waiting.append(columns)
        self._waiting_rows += len(columns[0])
        if self._waiting_rows >= _BATCH_ROWS:
            self._start_batch()

    def finish(self) -> Tally:
        if self._waiting:
            self._start_batch()
        self._sorting.result()
        shards = [self._empty]
        while self._shards:
            if pieces := self._shards.pop(0):
                shards.append(_merged(pieces))
        return _concatenated(shards)

    def _start_batch(self) -> None:
        self._sorting.result()
        self._sorting = self._pool.submit(self._add_batch, self._waiting)
        self._waiting, self._waiting_rows = [], 0

    def _add_batch(self, batch: list[Sequence[Array]]) -> None:
        columns, counts = Tally.of(list(map(np.concatenate, zip(*batch, strict=True))))
        edges = [*columns[0].searchsorted(_SHARD_STARTS), len(counts)]
        for pieces, (start, stop) in zip(self._shards, pairwise(edges), strict=True):
            if start < stop:
                # Copies, or each piece would keep the whole batch in memory.
                rows = slice(start, stop)
                pieces.append(Tally([c[rows].copy() for c in columns], counts[rows].copy()))
                if sum(len(piece.counts) for piece in pieces[1:]) > 2 * len(pieces[0].counts):
                    pieces[:] = [_merged(pieces)]


def _concatenated(tallies: Sequence[Tally]) -> Tally:
    columns = zip(*(tally.columns for tally in tallies), strict=True)
    return Tally(list(map(np.concatenate, columns)), np.concatenate([t.counts for t in tallies]))


def _merged(tallies: Sequence[Tally]) -> Tally:
    return Tally.of(*_concatenated(tallies)) if tallies[1:] else tallies[0]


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
