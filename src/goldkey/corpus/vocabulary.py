"""Numbering strings in bulk, with the hash table behind Polars' categorical type."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from goldkey.arrays import Array


class Vocabulary:
    """Gives each new string the next id. The `first` strings get 0, 1 and so on."""

    def __init__(self, first: Iterable[str]) -> None:
        self._categories = pl.Categories.random()
        self.dtype = pl.Categorical(self._categories)
        # Polars forgets the categories once no column uses them.
        self._in_use = pl.Series(list(first), dtype=pl.String).cast(self.dtype)

    def ids(self, strings: pl.Series) -> Array:
        """A null has id 0. A column that already has this `dtype` costs next to nothing."""
        codes = strings.cast(self.dtype).to_physical()
        return (codes.fill_null(0) if codes.has_nulls() else codes).to_numpy().view(np.int32)

    def strings(self) -> pl.Series:
        """By id."""
        return self._categories.to_series().rename("")


class Lookup:
    """A function from strings to integers that is asked once for each distinct string.

    It takes a Polars column and returns an array. It sees a null as the empty string.
    """

    _UNKNOWN = np.iinfo(np.int32).min

    def __init__(self, function: Callable[[pl.Series], Array]) -> None:
        self._function, self._seen = function, Vocabulary([""])
        self._values = np.empty(0, np.int32)
        self.dtype = self._seen.dtype

    def __call__(self, strings: pl.Series) -> Array:
        ids = self._seen.ids(strings)
        if (needed := int(ids.max(initial=0)) + 1) > len(self._values):
            self._values = np.append(self._values, np.full(needed, self._UNKNOWN, np.int32))
        values = self._values.take(ids)
        if len(rows := np.flatnonzero(values == self._UNKNOWN)):
            new, first = np.unique(ids[rows], return_index=True)
            asked = strings.gather(rows[first]).cast(pl.String).fill_null("")
            self._values[new] = self._function(asked)
            values[rows] = self._values[ids[rows]]
        return values
