"""Short runs of bytes in bulk: a fixed-size key for each, and a cache by those keys."""

from collections.abc import Callable

import numpy as np

from goldkey.arrays import Array, Bools

_KEY_WORDS = 3
_KEY_BYTES = 8 * _KEY_WORDS
PADDING = bytes(_KEY_BYTES)
"""Follows a text, so that no key is read from beyond it."""

_LEAST_BITS, _MOST_BITS, _SLOTS_A_CHUNK = 16, 19, 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_END_TO_NUL = bytes.maketrans(b"\n", b"\0")


class Chunks:
    """The runs of bytes from each of `starts` to the next NUL, in a text that ends in `PADDING`."""

    def __init__(self, text: bytearray, starts: Array) -> None:
        self._text, self._starts = text, starts
        self.keys, self.too_long = _keys(text, starts)
        self.hashes = _hashes(self.keys)

    def spelled(self, places: Array) -> bytes:
        """These chunks and then the ones that are too long for a key, each ended by a NUL."""
        rows = np.full((len(places), _KEY_WORDS + 1), ord("\n"), "<u8")
        rows[:, :_KEY_WORDS] = self.keys[:, places].T
        text, starts = self._text, self._starts[self.too_long].tolist()
        long_chunks = (text[start : text.index(0, start) + 1] for start in starts)
        return b"".join([rows.tobytes().translate(_END_TO_NUL, delete=b"\0"), *long_chunks])


class ChunkCache:
    """A hash table from chunks to integers, in which a newcomer replaces a slot's occupant."""

    def __init__(self) -> None:
        self._slots = np.zeros((2**_LEAST_BITS, _KEY_WORDS + 1), "<u8")  # A key, then its value.
        self._stored = 0

    def values(self, chunks: Chunks, compute: Callable[[bytes], Array]) -> Array:
        """Each chunk's value. `compute` gives those of the unknown chunks, as `spelled`."""
        if _SLOTS_A_CHUNK * self._stored > len(self._slots) < 2**_MOST_BITS:
            self._grow()
        keys, slots = chunks.keys, self._slots_of(chunks.hashes)
        entries = self._slots.take(slots, axis=0)
        values: Array = entries[:, -1].astype(np.int32)
        missed = np.flatnonzero(_differ(entries.T, keys))
        if len(missed) or len(chunks.too_long):
            stand_ins = self._stand_ins(missed, keys, slots)
            asked = missed[stand_ins == missed]
            values[np.append(asked, chunks.too_long)] = compute(chunks.spelled(asked))
            values[missed] = values[stand_ins]
            self._slots[slots[asked]] = np.vstack([keys[:, asked], values[asked].astype("<u8")]).T
            self._slots[0] = 0  # Kept for the key 0, so that a long chunk is never missed too.
            self._stored += len(asked)
        return values

    def _slots_of(self, hashes: Array) -> Array:
        slots: Array = (hashes >> np.uint64(65 - len(self._slots).bit_length())).view(np.int64)
        return slots

    def _grow(self) -> None:
        entries = self._slots[self._slots[:, 0] != 0]
        bits = min(len(self._slots).bit_length() + 2, _MOST_BITS)
        self._slots = np.zeros((2**bits, _KEY_WORDS + 1), "<u8")
        self._slots[self._slots_of(_hashes(entries.T))] = entries
        self._slots[0] = 0

    def _stand_ins(self, missed: Array, keys: Array, slots: Array) -> Array:
        """For each missed chunk, an equal one or itself: a new word often recurs in its block."""
        claims = self._slots[:, -1]  # These slots are about to be overwritten anyway.
        claims[slots[missed]] = missed
        winners = claims[slots[missed]].astype(np.int64)
        return np.where(_differ(keys.take(winners, 1), keys.take(missed, 1)), missed, winners)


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


def _hashes(keys: Array) -> Array:
    hashes: Array = ((keys[2] * _MIXER + keys[1]) * _MIXER + keys[0]) * _MIXER
    return hashes


def _before_nul(words: Array) -> tuple[Array, Bools]:
    """Each 64-bit word with the bytes from its first NUL on cleared, and whether it had none."""
    nuls = (words - np.uint64(0x0101010101010101)) & ~words & np.uint64(0x8080808080808080)
    return words & (nuls ^ (nuls - np.uint64(1))), nuls == 0


def _differ(some: Array, others: Array) -> Bools:
    differ: Bools = (some[0] != others[0]) | (some[1] != others[1]) | (some[2] != others[2])
    return differ
