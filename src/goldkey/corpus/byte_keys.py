"""A block of UTF-8 parted at ASCII spaces and signs, with a fixed-size key for each stretch."""

import numpy as np

from goldkey.arrays import Array, Bools, Ints

SPACE, BREAKING, NUL = 0, 1, 2
"""What a byte is translated to, unless it can be part of a word."""

_KEY_BYTES = 24


class Stretches:
    """Runs of bytes that can be parts of words. A break or a NUL is a stretch of no bytes."""

    def __init__(self, block: bytes, translation: bytes) -> None:
        self._text = bytearray(b"\0" + block + bytes(_KEY_BYTES)).translate(translation)
        signs = np.frombuffer(self._text, np.uint8)
        signs[0] = signs[-_KEY_BYTES:] = SPACE
        is_letter = signs > NUL
        opens = (is_letter[1:] > is_letter[:-1]) | ((signs[1:] - np.uint8(BREAKING)) < NUL)
        self._starts = starts = opens.nonzero()[0] + 1
        self.nuls = (signs[starts] == NUL).nonzero()[0] if b"\0" in block else starts[:0]
        signs *= is_letter
        self.keys, self.too_long = _keys(self._text, starts)
        mixer = np.uint64(0x9E3779B97F4A7C15)
        self._hashes = ((self.keys[2] * mixer + self.keys[1]) * mixer + self.keys[0]) * mixer

    def slots(self, count: int) -> Ints:
        """Each stretch's place in a table of `count` slots, which is a power of two."""
        slots: Ints = (self._hashes >> np.uint64(65 - count.bit_length())).view(np.int64)
        return slots

    def spelled(self, places: Ints) -> bytes:
        """These stretches, each ended by a NUL. They are in order, and hold all the too long."""
        keys = np.ascontiguousarray(self.keys[:, places].T)
        stretches, text = keys.view(f"S{_KEY_BYTES}").ravel().tolist(), self._text
        longer = places.searchsorted(self.too_long).tolist()
        for place, start in zip(longer, self._starts[self.too_long].tolist(), strict=True):
            stretches[place] = text[start : text.index(0, start)]
        return b"\0".join(stretches) + b"\0"


def _keys(text: bytearray, starts: Array) -> tuple[Array, Array]:
    """A stretch's bytes are its key, in three machine words; and which stretches do not fit."""
    eights = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    keys = np.zeros((3, len(starts)), "<u8")
    keys[0], goes_on = _before_nul(eights[starts])
    longer = goes_on.nonzero()[0]
    for word in (1, 2):
        keys[word, longer], goes_on = _before_nul(eights[starts[longer] + 8 * word])
        longer = longer[goes_on]
    return keys, longer


def _before_nul(words: Array) -> tuple[Array, Bools]:
    """Each word with the bytes from its first NUL on cleared, and whether it had no NUL."""
    nuls = (words - np.uint64(0x0101010101010101)) & ~words & np.uint64(0x8080808080808080)
    return words & (nuls ^ (nuls - np.uint64(1))), nuls == 0
