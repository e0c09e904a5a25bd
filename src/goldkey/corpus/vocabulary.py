"""Numbering strings in bulk, with the hash table behind Polars' categorical type."""

from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.corpus.chunks import ChunkCache


class Vocabulary:
    """Gives each new string the next id. The `first` strings get 0, 1 and so on.

    Threads may share it.
    """

    def __init__(self, first: Sequence[str] = ("",)) -> None:
        self._dtype = pl.Categorical(pl.Categories.random())
        self._in_use = pl.Series(first, dtype=self._dtype)  # Polars forgets unused categories.
        self._size, self._adding = len(first), Lock()

    def ids(self, strings: pl.Series) -> Array:
        """A null has id 0. One of its own columns costs next to nothing."""
        with self._adding:
            codes = strings.cast(self._dtype).to_physical()
            ids = (codes.fill_null(0) if codes.has_nulls() else codes).to_numpy().view(np.int32)
            self._size = max(self._size, int(ids.max(initial=0)) + 1)
        return ids

    @cached_property
    def chunks(self) -> ChunkCache:
        """Gives the same ids for strings that are still bytes, if the first string is empty."""
        return ChunkCache(self.ids)

    def column(self, ids: Array) -> pl.Series:
        """The strings with these ids, as categories."""
        return pl.Series(ids.view(np.uint32)).cat.to(self._dtype)

    def strings(self, start: int = 0) -> pl.Series:
        """By id, from `start` on."""
        return self.column(np.arange(start, self._size, dtype=np.int32)).cast(pl.String)


class Lookup:
    """A function from strings to integers that is asked once for each string of a vocabulary."""

    def __init__(self, function: Callable[[pl.Series], Array], seen: Vocabulary) -> None:
        self._function, self._seen = function, seen
        self._values = np.empty(0, np.int32)

    def __call__(self, strings: pl.Series) -> Array:
        ids = self._seen.ids(strings)
        if ids.max(initial=0) >= len(self._values):
            new = self._function(self._seen.strings(len(self._values)))
            self._values = np.append(self._values, new.astype(np.int32))
        return self._values.take(ids)
