"""Numbering strings in bulk, with the hash table behind Polars' categorical type."""

from collections.abc import Callable, Iterable
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array, distinct


class Vocabulary:
    """Gives each new string the next id. The `first` strings get 0, 1 and so on.

    Threads may share it.
    """

    def __init__(self, first: Iterable[str]) -> None:
        self.dtype = pl.Categorical(pl.Categories.random())
        self._strings = pl.Series(list(first), dtype=pl.String)
        self._in_use = self._strings.cast(self.dtype)  # Polars forgets unused categories.
        self._size, self._adding = len(self._in_use), Lock()

    def __len__(self) -> int:
        return self._size

    def ids(self, strings: pl.Series) -> Array:
        """A null has id 0. A column that already has this `dtype` costs next to nothing."""
        with self._adding:
            codes = strings.cast(self.dtype).to_physical()
            ids = (codes.fill_null(0) if codes.has_nulls() else codes).to_numpy().view(np.int32)
            self._size = max(self._size, int(ids.max(initial=0)) + 1)
        return ids

    def strings(self) -> pl.Series:
        """By id."""
        if len(self._strings) < self._size:
            self._strings = self.spelled(np.arange(self._size, dtype=np.uint32))
        return self._strings.clone()

    def spelled(self, ids: Array) -> pl.Series:
        return pl.Series(ids, dtype=pl.UInt32).cat.to(self.dtype).cast(pl.String)


class Lookup:
    """A function from strings to integers that is asked once for each distinct string.

    It takes a Polars column and returns an array. It sees a null as the empty string. Look-ups
    of the same column may share the strings that they have `seen`, of which "" is the first.
    """

    _UNKNOWN = np.iinfo(np.int32).min

    def __init__(
        self, function: Callable[[pl.Series], Array], seen: Vocabulary | None = None
    ) -> None:
        self._function, self._seen = function, seen or Vocabulary([""])
        self._values = np.empty(0, np.int32)
        self.dtype = self._seen.dtype

    def __call__(self, strings: pl.Series) -> Array:
        ids = self._seen.ids(strings)
        if (needed := len(self._seen)) > len(self._values):
            self._values = np.append(self._values, np.full(needed, self._UNKNOWN, np.int32))
        values = self._values.take(ids)
        if len(rows := np.flatnonzero(values == self._UNKNOWN)):
            new = distinct(ids[rows])
            self._values[new] = self._function(self._seen.spelled(new))
            values[rows] = self._values[ids[rows]]
        return values
