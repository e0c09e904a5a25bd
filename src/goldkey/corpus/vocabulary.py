"""Numbering strings in bulk, with the hash table behind Polars' categorical type.

Short runs of bytes need not become strings first: a cache knows them by keys of a fixed size.
"""

from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, ranges, sort_together

BREAK = 0
"""What no n-gram crosses: punctuation, or the end of a line or sentence."""

BORDER = 1
"""The end of a document, which no n-gram crosses either. Every word's id is greater."""

NO_WORDS = ("\n", "\0")
"""What stands for those two in a vocabulary of words."""

_KEY_BYTES = 32
PADDING = bytes(_KEY_BYTES)
"""Follows a text, so that no key is read from beyond it."""

_MOST_BITS = 21  # 8 MB of slots. A larger table misses less, but is no quicker.
_SLOTS_PER_ENTRY = 4
_MASKS = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view(np.uint64)
"""By a chunk's length, the bytes of a key that belong to it."""
_MIXERS = np.full(4, 0x9E3779B97F4A7C15, np.uint64).cumprod()


ToIntegers = Callable[[pl.Series], Array]
"""A function from strings to integers."""


class ChunkCache:
    """A memory of one function's answers for the chunks of a text. The empty chunk gets 0.

    That is a ring of entries, each a key with its value, and a hash table whose slots point into
    it. A newcomer takes over its slot and the oldest entry. Threads may share it.
    """

    def __init__(self) -> None:
        self._lock, self._bits, self._seen, self._added = Lock(), 0, 0, 0

    def values(self, function: ToIntegers, text: bytearray, starts: Array, stops: Array) -> Array:
        """For these stretches of a text that ends in `PADDING`. None may hold a line end."""
        key_at = np.ndarray(len(text) - _KEY_BYTES + 1, f"V{_KEY_BYTES}", text, strides=(1,))
        keys, lengths = key_at[starts].view(np.uint64).reshape(-1, len(_MIXERS)), stops - starts
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        hashes, is_cut = keys @ _MIXERS, lengths >= _KEY_BYTES
        with self._lock:
            self._seen += len(keys)
            # A small text needs no large table, so it starts anew as the text grows.
            if self._bits < (bits := min(self._seen.bit_length() + 4, _MOST_BITS)):
                self._bits, self._slots = bits, np.zeros(2**bits, np.int32)
                self._values = np.zeros(2**bits // _SLOTS_PER_ENTRY, np.int32)
                self._keys = np.zeros((len(self._values), len(_MIXERS)), np.uint64)
            slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
            entries = self._slots.take(slots)
            values: Array = self._values.take(entries)
            missed = np.flatnonzero(_differ(self._keys.take(entries, axis=0), keys) | is_cut)
        if len(missed):
            # A new word often recurs in its block. In the order of the slots, it follows itself.
            sort_together(slots[missed], missed)
            keys, is_new = keys.take(missed, axis=0), is_cut[missed]
            is_new |= np.append(True, _differ(keys[1:], keys[:-1]))
            asked = missed[is_new]
            answers = function(_spelled(text, starts[asked], lengths[asked]))
            values[missed] = answers.take(is_new.cumsum() - 1)
            self._remember(slots[asked], keys.compress(is_new, axis=0), answers)
        return values

    def _remember(self, slots: Array, keys: Array, values: Array) -> None:
        """As many as fit before the ring's end."""
        with self._lock:
            start = self._added % len(self._values)
            count = min(len(keys), len(self._values) - start)
            own = slice(start, start + count)
            self._slots[slots[:count]] = np.arange(start, start + count)
            self._keys[own], self._values[own] = keys[:count], values[:count]
            self._added += count


def _differ(some: Array, others: Array) -> Bools:
    """For each row. Its four comparisons are read as one number, which is quicker than `any`."""
    return np.asarray((some != others).view(np.uint32).ravel(), bool)


def _spelled(text: bytearray, starts: Array, lengths: Array) -> pl.Series:
    lines = np.frombuffer(text, np.uint8).take(ranges(starts, lengths + 1))
    lines[(lengths + 1).cumsum() - 1] = ord("\n")
    # Polars decodes many times as fast as Python does.
    return pl.Series([lines[:-1].tobytes()]).cast(pl.String).str.split("\n").explode()


class Vocabulary:
    """Gives each new string the next id. The `first` strings get 0, 1 and so on.

    Threads may share it.
    """

    def __init__(self, first: Sequence[str] = ("",)) -> None:
        self._dtype = pl.Categorical(pl.Categories.random())
        self._in_use = pl.Series(first, dtype=self._dtype)  # Polars forgets unused categories.
        self._size, self._adding, self._chunks = len(first), Lock(), ChunkCache()

    def ids(self, strings: pl.Series) -> Array:
        """A null has id 0. A column of whole numbers holds ids already."""
        if strings.dtype == pl.Int32:
            return strings.to_numpy()
        with self._adding:
            codes = strings.cast(self._dtype).to_physical()
            ids = (codes.fill_null(0) if codes.has_nulls() else codes).to_numpy().view(np.int32)
            self._size = max(self._size, int(ids.max(initial=0)) + 1)
        return ids

    def chunk_ids(self, text: bytearray, starts: Array, stops: Array) -> Array:
        """The same ids for strings that are still bytes, if the first string is empty."""
        return self._chunks.values(self.ids, text, starts, stops)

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

    def __init__(self, function: ToIntegers, seen: Vocabulary) -> None:
        self._function, self._seen = function, seen
        self._values = np.empty(0, np.int32)

    def __call__(self, strings: pl.Series) -> Array:
        ids = self._seen.ids(strings)
        if ids.max(initial=0) >= len(self._values):
            new = self._function(self._seen.strings(len(self._values)))
            self._values = np.append(self._values, new.astype(np.int32))
        return self._values.take(ids)
