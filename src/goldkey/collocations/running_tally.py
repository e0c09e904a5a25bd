"""A tally of rows that come a few at a time, and may fill much of the memory."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import chain, pairwise

import numpy as np
import polars as pl

from goldkey.arrays import Array, Ints, distinct
from goldkey.collocations.tally import Tally

_BATCH_ROWS = 1_000_000
_SMALL_ROWS = 4_000_000
_SHARD_ROWS = 2**15  # Of the first batch.
_LATER_SHARD_STARTS = 1.25 ** np.arange(1, 64)


class RunningTally:
    """Rows are sorted in batches, in `pool`, and kept in shards by their first column.

    No step copies more than one shard, so the time for a row hardly grows with the corpus.
    """

    def __init__(self, size: int, pool: Executor) -> None:
        self.total = 0
        self._pool, self._sorting = pool, pool.submit(lambda: None)
        self._waiting: list[Sequence[Array]] = []
        self._waiting_rows = 0
        self._empty = Tally([np.empty(0, np.int32)] * size, np.empty(0, np.int64))
        self._starts = np.empty(0, np.int32)
        # By number, each shard's pieces. The same row may be in several pieces.
        self._shards: dict[int, list[Tally]] = {}

    def add(self, columns: Sequence[Array]) -> None:
        self._waiting.append(columns)
        self._waiting_rows += len(columns[0])
        self.total += len(columns[0])
        if self._waiting_rows >= _BATCH_ROWS:
            self._start_batch()

    def finish(self) -> None:
        """Call this after the last `add`, and before asking for any count."""
        if self._waiting_rows:
            self._start_batch()
        self._sorting.result()

    def frequent(self, least: int) -> Tally:
        """The rows that occur at least so often."""

        def kept(pieces: Sequence[Tally]) -> Tally:
            merged = _merged(pieces)
            return merged.take(np.flatnonzero(merged.counts >= least)) if least > 1 else merged

        with ThreadPoolExecutor(2) as pool:
            return _concatenated([self._empty, *pool.map(kept, self._shards.values())])

    def with_marginals(
        self, least: int, marginals: Sequence[Sequence[int]]
    ) -> tuple[Tally, list[Ints]]:
        """The frequent rows, and their `Tally.marginal` for each of these sets of positions."""
        held = sum(len(piece.counts) for pieces in self._shards.values() for piece in pieces)
        if held > _SMALL_ROWS and (least > 1 or not marginals):
            wanted = self.frequent(least)
            return wanted, [self._marginal(positions, wanted) for positions in marginals]
        # Sorting a copy of the whole is quicker, if it is small or all of it is wanted anyway.
        whole = self.frequent(1)
        rows = np.flatnonzero(whole.counts >= least)
        with ThreadPoolExecutor(2) as pool:
            sums = list(pool.map(lambda positions: whole.marginal(positions, rows), marginals))
        return whole.take(rows), sums

    def _marginal(self, positions: Sequence[int], wanted: Tally) -> Ints:
        """For each wanted row, the count of all rows that agree with it at these positions."""
        pieces = list(chain.from_iterable(self._shards.values()))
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

    def _start_batch(self) -> None:
        self._sorting.result()
        self._sorting = self._pool.submit(self._add_batch, self._waiting)
        self._waiting, self._waiting_rows = [], 0

    def _add_batch(self, batch: list[Sequence[Array]]) -> None:
        columns, counts = Tally.of(list(map(np.concatenate, zip(*batch, strict=True))))
        if not self._shards:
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


def _shard_starts(first_column: Array) -> Array:
    """Even shares of the first batch; then widening ranges, as words that come later are rarer."""
    later = (int(first_column[-1]) * _LATER_SHARD_STARTS).clip(max=2**31 - 1)
    return distinct(np.concatenate([[0], first_column[::_SHARD_ROWS], later]).astype(np.int32))


def _concatenated(tallies: Sequence[Tally]) -> Tally:
    columns = zip(*(tally.columns for tally in tallies), strict=True)
    return Tally(list(map(np.concatenate, columns)), np.concatenate([t.counts for t in tallies]))


def _merged(tallies: Sequence[Tally]) -> Tally:
    return Tally.of(*_concatenated(tallies)) if tallies[1:] else tallies[0]
