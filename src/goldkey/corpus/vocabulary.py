"""Numbering strings in bulk, with the hash table behind Polars' categorical type.

Short runs of bytes need not become strings first: a cache knows them by keys of a fixed size.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.tables.series import split

BREAK = 0
"""What no n-gram crosses: punctuation, or the end of a line or sentence."""

BORDER = 1
"""The end of a document, which no n-gram crosses either. Every word's id is greater."""

_KEY_WORDS = 3
PADDING = bytes(8 * _KEY_WORDS)
"""Follows a text, so that no key is read from beyond it."""

_MOST_BITS = 19  # 16 MB of slots. A larger table misses less, but is no quicker.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_END_TO_NUL = bytes.maketrans(b"\n", b"\0")


class ChunkCache:
    """A function from strings to integers, for the chunks of a text, with a memory of its answers.

    That is a hash table in which a newcomer replaces a slot's occupant. Threads may share it.
    The empty chunk has the value 0.
    """

    def __init__(self, function: Callable[[pl.Series], Array]) -> None:
        self._function, self._lock = function, Lock()
        self._slots, self._seen = np.empty(0, "<u8"), 1

    def values(self, text: bytearray, starts: Array) -> Array:
        """For the bytes from each start to the next NUL, in a text that ends in `PADDING`."""
        keys, too_long = _keys(text, starts)
        hashes = ((keys[2] * _MIXER + keys[1]) * _MIXER + keys[0]) * _MIXER
        with self._lock:
            self._seen += len(starts)
            bits = min(self._seen.bit_length() + 3, _MOST_BITS)
            if len(self._slots) < 2**bits:  # A small text needs no large table, so it starts anew.
                self._slots = np.zeros((2**bits, _KEY_WORDS + 1), "<u8")  # A key, then its value.
            table, slots = self._slots, (hashes >> np.uint64(64 - bits)).view(np.int64)
            entries = table.take(slots, axis=0)
        values: Array = entries[:, -1].astype(np.int32)
        missed = np.flatnonzero(_differ(entries.T, keys))
        if len(missed) or len(too_long):
            stand_ins = _stand_ins(missed, keys, slots)
            asked = missed[stand_ins == missed]
            new = np.full((len(asked), _KEY_WORDS + 1), ord("\n"), "<u8")
            new[:, :-1] = keys[:, asked].T
            chunks = _spelled(new, text, starts[too_long])
            values[np.append(asked, too_long)] = self._function(chunks)
            values[missed], new[:, -1] = values[stand_ins], values[asked]
            with self._lock:
                table[slots[asked]] = new
                table[0] = 0  # Kept for the key 0, so that a long chunk is never missed too.
        return values


def _keys(text: bytearray, starts: Array) -> tuple[Array, Array]:
    """Each chunk's bytes as three 64-bit words; and the chunks that do not fit, whose key is 0."""
    word_at = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    keys = np.zeros((_KEY_WORDS, len(starts)), "<u8")
    keys[0], goes_on = _before_nul(word_at[starts])
    longer = np.flatnonzero(goes_on)
    for word in range(1, _KEY_WORDS):
        keys[word, longer], goes_on = _before_nul(word_at[starts[longer] + 8 * word])
        longer = longer[goes_on]
    keys[:, longer] = 0
    return keys, longer


def _before_nul(words: Array) -> tuple[Array, Bools]:
    """Each 64-bit word with the bytes from its first NUL on cleared, and whether it had none."""
    nuls = (words - np.uint64(0x0101010101010101)) & ~words & np.uint64(0x8080808080808080)
    return words & (nuls ^ (nuls - np.uint64(1))), nuls == 0


def _differ(some: Array, others: Array) -> Bools:
    differ: Bools = (some[0] != others[0]) | (some[1] != others[1]) | (some[2] != others[2])
    return differ


def _stand_ins(missed: Array, keys: Array, slots: Array) -> Array:
    """For each missed chunk, an equal one or itself: a new word often recurs in its block."""
    claims = np.empty(2**_MOST_BITS, np.int32)
    claims[slots[missed]] = missed
    winners = claims[slots[missed]]
    return np.where(_differ(keys.take(winners, 1), keys.take(missed, 1)), missed, winners)


def _spelled(keys: Array, text: bytearray, long_starts: Array) -> pl.Series:
    """The chunks of keys that each have a line end after them; and then the long chunks."""
    long_chunks = [text[start : text.index(0, start) + 1] for start in long_starts.tolist()]
    joined = b"".join([keys.tobytes().translate(_END_TO_NUL, delete=b"\0"), *long_chunks])
    return split(joined[:-1].decode(), "\0")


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
