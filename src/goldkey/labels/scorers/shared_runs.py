"""Lesk's phrase overlap: strike the longest shared run of tokens, again and again."""

from bisect import bisect_left

import numpy as np

from goldkey.arrays import Ints, starts_run
from goldkey.labels.scorers.documents import GAP


def shared_runs(first: Ints, second: Ints, shortest: int = 1) -> tuple[Ints, Ints]:
    """Each run's start in `first`, and its length.

    Longest first; on a tie the earliest in `first`, matched to its earliest in `second`.
    """
    return _SharedRunSearch(first, second).strike_down_to(shortest)


class _SharedRunSearch:
    """Names each shared window of 1, 2, 4… tokens by its halves, as suffix sorting does.

    Two overlapping windows of one such width then identify a run of any length exactly, so
    repetitive text costs no more than a few sorts for each length that is struck.
    """

    def __init__(self, first: Ints, second: Ints) -> None:
        self.tokens = np.concatenate([first, [GAP], second, [GAP]])
        self.border = len(first)
        self.flags = bytearray(b"\1" * len(self.tokens))
        self.free = np.frombuffer(self.flags, dtype=bool)
        self.levels: dict[int, tuple[Ints, Ints]] = {}

    def strike_down_to(self, shortest: int) -> tuple[Ints, Ints]:
        starts = np.flatnonzero(self.tokens != GAP)
        starts, names = self._on_both_sides(starts, self.tokens[starts])
        width = 1
        while len(starts):
            name_at = np.full(len(self.tokens), GAP)
            name_at[starts] = names
            self.levels[width] = starts, name_at
            starts, names = self._matches(width, 2 * width)
            width *= 2

        struck: list[int] = []
        sizes: list[int] = []
        for width in reversed(self.levels):
            lengths = range(max(width, shortest), 2 * width)
            while lengths := lengths[: self._count_with_matches(width, lengths)]:
                found = self._strike(*self._matches(width, lengths[-1]), lengths[-1])
                struck += found
                sizes += [lengths[-1]] * len(found)
                lengths = lengths[:-1]
        return np.array(struck, dtype=np.int64), np.array(sizes, dtype=np.int64)

    def _count_with_matches(self, width: int, lengths: range) -> int:
        def has_none(length: int) -> bool:
            return not len(self._matches(width, length)[0])

        starts, name_at = self.levels[width]
        self.levels[width] = starts[self.free[starts]], name_at
        return bisect_left(lengths, True, key=has_none)

    def _matches(self, width: int, length: int) -> tuple[Ints, Ints]:
        """The starts and names of the unstruck runs of `length` that both sides have."""
        starts, name_at = self.levels[width]
        starts = starts[name_at[starts + length - width] != GAP]
        # What was struck earlier is no shorter than this run, so it cannot hide inside it.
        starts = starts[self.free[starts] & self.free[starts + length - 1]]
        keys = name_at[starts] * len(name_at) + name_at[starts + length - width]
        return self._on_both_sides(starts, keys)

    def _on_both_sides(self, starts: Ints, keys: Ints) -> tuple[Ints, Ints]:
        order = keys.argsort()
        names = np.empty_like(order)
        names[order] = starts_run(keys[order]).cumsum() - 1
        split = starts.searchsorted(self.border)
        seen = np.zeros((2, len(names)), dtype=bool)
        seen[0, names[:split]] = seen[1, names[split:]] = True
        shared = (seen[0] & seen[1])[names]
        return starts[shared], names[shared]

    def _strike(self, starts: Ints, names: Ints, length: int) -> list[int]:
        """Pair off the runs of one length, and return their starts in the first sequence."""
        split = starts.searchsorted(self.border)
        order = names[split:].argsort(kind="stable")
        places, place_names = starts[split:][order].tolist(), names[split:][order]
        # The second side's places for each name lie between `upcoming` and the next name's.
        bounds = place_names.searchsorted(np.arange(place_names[-1] + 2)).tolist()
        upcoming = bounds.copy()
        free, struck, last = self.flags, bytes(length), length - 1
        found = []
        for start, name in zip(starts[:split].tolist(), names[:split].tolist(), strict=True):
            while free[start] and upcoming[name] < bounds[name + 1]:
                place = places[upcoming[name]]
                upcoming[name] += 1
                if free[place] and free[place + last]:
                    free[start : start + length] = free[place : place + length] = struck
                    found.append(start)
        return found
