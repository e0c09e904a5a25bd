"""Counting rows of small integers, by packing each into one key and sorting the keys."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Ints, distinct, runs, sort_together
from goldkey.threads import ordered_map

_KEY_BITS = 63
_SHARD_ROWS = 2**15  # Of the first batch.
_LATER_SHARD_STARTS = 1.25 ** np.arange(1, 64)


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

    def marginal(self, positions: Sequence[int], rows: Ints) -> Ints:
        """For each of `rows`, the total count of the rows that agree with it at these positions."""
        columns = [self.columns[position] for position in positions]
        if len(columns) == 1:
            return np.bincount(columns[0], self.counts)[columns[0][rows]].astype(np.int64)
        every = _Packing(columns).keys
        keys, sums = _summed(every, self.counts)
        return sums[keys.searchsorted(every[rows])]


class RunningTally:
    """Rows that come in batches and may fill much of the memory, in shards by their first column.

    No step copies more than one shard, so the time for a row hardly grows with the corpus.
    """

    def __init__(self, size: int) -> None:
        self.total = 0
        self._empty = Tally([np.empty(0, np.int32)] * size, np.empty(0, np.int64))
        self._starts = np.empty(0, np.int32)
        # By number, each shard's pieces. The same row may be in several pieces.
        self._shards: dict[int, list[Tally]] = {}

    def add(self, batch: Sequence[Sequence[Array]]) -> None:
        """Several sets of columns, which are sorted as one."""
        columns, counts = Tally.of(list(map(np.concatenate, zip(*batch, strict=True))))
        self.total += int(counts.sum())
        if len(counts) and not self._shards:
            self._starts = _shard_starts(columns[0])
        edges = [*columns[0].searchsorted(self._starts), len(counts)]
        for shard, (start, stop) in enumerate(pairwise(edges)):
            if start < stop:
                pieces = self._shards.setdefault(shard, [])
                # Copies, or each piece would keep the whole batch in memory.
                rows = slice(start, stop)
                pieces.append(Tally([c[rows].copy() for c in columns], counts[rows].copy()))
                # Merging waits until the shard has grown, so that it costs a fixed share of time.
                if sum(len(piece.counts) for piece in pieces[1:]) > 3 * len(pieces[0].counts):
                    pieces[:] = [_merged(pieces)]

    def frequent(self, least: int) -> Tally:
        """The rows that occur at least so often."""

        def kept(pieces: Sequence[Tally]) -> Tally:
            columns, counts = _merged(pieces)
            rows = np.flatnonzero(counts >= least) if least > 1 else slice(None)
            return Tally([column[rows] for column in columns], counts[rows])

        return _concatenated([self._empty, *ordered_map(kept, self._shards.values())])

    def marginal(self, wanted: Tally, positions: Sequence[int]) -> Ints:
        """For each wanted row, the count of all rows that agree with it at these positions."""
        pieces = [self._empty, *chain.from_iterable(self._shards.values())]
        if len(positions) == 1:
            (position,) = positions
            largest = max(int(piece.columns[position].max(initial=0)) for piece in pieces)
            by_word = np.zeros(largest + 1, np.int64)
            for columns, counts in pieces:
                np.add.at(by_word, columns[position], counts)
            return by_word.take(wanted.columns[position])
        keys = [str(position) for position in positions]

        def frame(tally: Tally) -> pl.DataFrame:
            columns = {str(position): tally.columns[position] for position in positions}
            return pl.DataFrame({**columns, "count": tally.counts})

        asked = frame(wanted).lazy().select(keys)
        every = pl.concat(map(frame, pieces), rechunk=False).lazy()
        sums = every.join(asked, keys, how="semi").group_by(keys).sum()
        found = asked.join(sums, keys, how="left", maintain_order="left")
        return found.collect(engine="streaming")["count"].to_numpy()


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
    keys, weights = keys.copy(), weights.astype(np.int64)
    sort_together(keys, weights)
    keys, sizes = runs(keys)
    return keys, np.diff(weights.cumsum()[sizes.cumsum() - 1], prepend=0)


def _shard_starts(first_column: Array) -> Array:
    """Even shares of the first batch; then widening ranges, as words that come later are rarer."""
    later = (int(first_column[-1]) * _LATER_SHARD_STARTS).clip(max=2**31 - 1)
    return distinct(np.concatenate([[0], first_column[::_SHARD_ROWS], later]).astype(np.int32))


def _concatenated(tallies: Sequence[Tally]) -> Tally:
    columns = zip(*(tally.columns for tally in tallies), strict=True)
    return Tally(list(map(np.concatenate, columns)), np.concatenate([t.counts for t in tallies]))


def _merged(tallies: Sequence[Tally]) -> Tally:
    return Tally.of(*_concatenated(tallies)) if len(tallies) > 1 else tallies[0]
