"""Numbering strings in bulk, with the hash table behind Polars' categorical type.

Short runs of bytes need not become strings first: a cache knows them by keys of a fixed size.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, ranges, sort_together

BREAK = 0
"""What no n-gram crosses: punctuation, or the end of a line or sentence."""

BORDER = 1
"""The end of a document, which no n-gram crosses either. Every word's id is greater."""

_KEY_BYTES = 32
PADDING = bytes(_KEY_BYTES)
"""Follows a text, so that no key is read from beyond it."""

_MOST_BITS = 21  # 8 MB of slots. A larger table misses less, but is no quicker.
_SLOTS_PER_ENTRY = 4
_MASKS = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view(np.uint64)
"""By a chunk's length, the bytes of a key that belong to it."""
_MIXERS = np.full(4, 0x9E3779B97F4A7C15, np.uint64).cumprod()


class ChunkCache:
    """A function from strings to integers, for the chunks of a text, with a memory of its answers.

    That is a ring of entries, each a key with its value, and a hash table whose slots point into
    it. A newcomer takes over its slot and the oldest entry. Threads may share it.
    """

    def __init__(self, function: Callable[[pl.Series], Array]) -> None:
        self._function, self._lock = function, Lock()
        self._bits = self._seen = self._added = 0

    def values(self, text: bytearray, starts: Array, stops: Array) -> Array:
        """For these stretches of a text that ends in `PADDING`. None may hold a line end."""
        key_at = np.ndarray(len(text) - _KEY_BYTES + 1, f"V{_KEY_BYTES}", text, strides=(1,))
        keys, lengths = key_at[starts].view(np.uint64).reshape(-1, len(_MIXERS)), stops - starts
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        hashes, is_cut = keys @ _MIXERS, lengths >= _KEY_BYTES
        with self._lock:
            self._make_room(len(keys))
            slots = (hashes >> np.uint64(64 - self._bits)).view(np.int64)
            entries = self._slots.take(slots)
            values: Array = self._values.take(entries)
            missed = np.flatnonzero(_differ(self._keys.take(entries, axis=0), keys) | is_cut)
        if len(missed):
            # A new word often recurs in its block. In the order of the slots, it follows itself.
            sort_together(slots[missed], missed)
            keys, is_new = keys.take(missed, axis=0), is_cut[missed]
            is_new |= np.append(True, _differ(keys[1:], keys[:-1]))
            asked = missed[is_new]
            answers = self._function(_spelled(text, starts[asked], lengths[asked]))
            values[missed] = answers.take(is_new.cumsum() - 1)
            self._remember(slots[asked], keys.compress(is_new, axis=0), answers)
        return values

    def _make_room(self, chunks: int) -> None:
        """A small text needs no large table, so it starts anew as the text grows."""
        self._seen += chunks
        if self._bits < (bits := min(self._seen.bit_length() + 4, _MOST_BITS)):
            self._bits, self._slots = bits, np.zeros(2**bits, np.int32)
            self._values = np.zeros(2**bits // _SLOTS_PER_ENTRY, np.int32)
            self._keys = np.zeros((len(self._values), len(_MIXERS)), np.uint64)

    def _remember(self, slots: Array, keys: Array, values: Array) -> None:
        with self._lock:
            start = self._added % len(self._values)
            entries = np.arange(start, min(start + len(keys), len(self._values)))
            own, count = slice(start, start + len(entries)), len(entries)
            self._slots[slots[:count]] = entries
            self._keys[own], self._values[own] = keys[:count], values[:count]
            self._added += count


def _differ(some: Array, others: Array) -> Bools:
    """For each row. Its four comparisons are read as one number, which is quicker than `any`."""
    return (some != others).view(np.uint32).ravel().astype(bool)


def _spelled(text: bytearray, starts: Array, lengths: Array) -> pl.Series:
    lines = np.frombuffer(text, np.uint8).take(ranges(starts, lengths + 1))
    lines[(lengths + 1).cumsum() - 1] = ord("\n")
    if (joined := decoded(lines[:-1].tobytes())) is None:
        raise UnicodeError
    return joined.str.split("\n").explode()


def decoded(utf8: bytes) -> pl.Series | None:
    """As one string, or None if it is no UTF-8. That is many times as quick as `bytes.decode`."""
    try:
        return pl.Series([utf8]).cast(pl.String)
    except pl.exceptions.PolarsError:
        return None


class Vocabulary:
    """Gives each new string the next id. The `first` strings get 0, 1 and so on.

    Threads may share it.
    """

    def __init__(self, first: Sequence[str] = ("",)) -> None:
        self._dtype = pl.Categorical(pl.Categories.random())
        self._in_use = pl.Series(first, dtype=self._dtype)  # Polars forgets unused categories.
        self._size, self._adding = len(first), Lock()

    def ids(self, strings: pl.Series) -> Array:
        """A null has id 0. A column of whole numbers holds ids already."""
        if strings.dtype == pl.Int32:
            return strings.to_numpy()
        with self._adding:
            codes = strings.cast(self._dtype).to_physical()
            ids = (codes.fill_null(0) if codes.has_nulls() else codes).to_numpy().view(np.int32)
            self._size = max(self._size, int(ids.max(initial=0)) + 1)
        return ids

    @cached_property
    def chunks(self) -> ChunkCache:
        """Gives the same ids for strings that are still bytes, if the first string is empty."""
        return ChunkCache(self.ids)

    def strings(self, start: int = 0) -> pl.Series:
        """By id, from `start` on."""
        return self.spelled(pl.Series(np.arange(start, self._size, dtype=np.int32)))

    def spelled(self, column: pl.Series) -> pl.Series:
        """A column of strings or of their ids, as strings."""
        if column.dtype == pl.Int32:
            column = column.cast(pl.UInt32).cat.to(self._dtype)
        return column.cast(pl.String)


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
