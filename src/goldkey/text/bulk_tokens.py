"""A corpus's tokens as integers, a block of UTF-8 at a time."""

import re
import unicodedata
from array import array
from dataclasses import dataclass

import numpy as np
import regex

from goldkey.arrays import Array, Bools, ranges
from goldkey.errors import InputError, quoted
from goldkey.text.tokens import HEAD_END, HEAD_PATTERN, TOKEN_PATTERN

BREAK, BORDER = 0, 1
"""The ids of what no n-gram crosses: a clause or line end, and a NUL, which ends a document."""

BLOCK_BYTES = 2**19
CUT_REACH = 2**16

_CLAUSE_ENDS = ".,;:?!。、،؛؟।॥"
_HEAD = re.compile(HEAD_PATTERN.encode())
# Best first: after a line, after a word, after a clause, before a Han ideograph.
_CUTS = [re.compile(b"\n")] + [
    re.compile(place + b"(?i:(?!" + HEAD_END.encode() + b"))")
    for place in (rb"\s", rb"[.,;:?!]", rb"(?=[\xe5-\xe9])")
]
_CACHE_BITS = 20
_MOST_REMEMBERED = 2**23


def first_cut(block: bytes | bytearray, start: int) -> int | None:
    """A place soon after `start` where UTF-8 text can be parted without changing its tokens."""
    ends = (cut.search(block, start, start + CUT_REACH) for cut in _CUTS)
    return next((end.end() for end in ends if end), None)


@dataclass(frozen=True)
class TokenRules:
    keep_case: bool = False
    pattern: str | None = None
    cross_punctuation: bool = False

    @property
    def breaks(self) -> str:
        return "\r\n" + ("" if self.cross_punctuation else _CLAUSE_ENDS)

    def compiled(self) -> "regex.Pattern[str]":
        try:
            regex.compile(token := self.pattern or TOKEN_PATTERN)
            return regex.compile(rf"(?:{token})|[{self.breaks}]", 0 if self.pattern else regex.V1)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"mend the --token pattern {quoted(self.pattern)}: {error}") from error


class Tokenizer:
    """Python meets each distinct stretch of letters about once; NumPy recalls it from then on."""

    def __init__(self, rules: TokenRules) -> None:
        self._rules, self._pattern = rules, rules.compiled()
        self._ids = {b"\n": BREAK, b"\0": BORDER}
        self._token_ids = dict.fromkeys(rules.breaks, BREAK) | {"": -1}
        self._translation = bytes(map(self._translated, range(256)))
        self._forget()

    def words(self) -> list[str]:
        """By id."""
        return b"\r".join(self._ids).decode().split("\r")

    def __call__(self, block: bytes) -> Array:
        if b"<" in block:
            block = _HEAD.sub(b"\n", block)
        if self._rules.pattern:
            return self._by_pattern(block)
        if len(self._expanded) + 16 * len(self._codes) > _MOST_REMEMBERED:
            self._forget()
        codes = self._stretch_codes(block)
        if codes.min(initial=0) >= 0:
            return codes
        places = np.flatnonzero(codes < 0)
        bounds, which = np.frombuffer(self._expansion_starts, np.int64), ~codes[places]
        lengths = np.ones(len(codes), np.int64)
        lengths[places] = bounds[which + 1] - bounds[which]
        ids = codes.repeat(lengths)
        ids[ids < 0] = np.frombuffer(self._expanded, np.int32)[
            ranges(bounds[which], lengths[places])
        ]
        return ids

    def _translated(self, byte: int) -> int:
        """0 parts stretches, 1 breaks n-grams too, and 2 is a NUL."""
        sign = chr(byte)
        if byte > 127 or sign in "<=>":  # Unicode joins these three to a stroke that follows.
            return byte
        if sign.isalnum():
            return byte if self._rules.keep_case else ord(sign.lower())
        return 1 if sign in self._rules.breaks else 0 if byte else 2

    def _stretch_codes(self, block: bytes) -> Array:
        """For each stretch its id, or unless it is one token, ~ the number of its expansion."""
        text = bytearray(b"\0" + block + bytes(24)).translate(self._translation)
        signs = np.frombuffer(text, np.uint8)
        signs[0] = signs[-24:] = 0
        is_letter = signs > 2
        opens = (is_letter[1:] > is_letter[:-1]) | ((signs[1:] - np.uint8(1)) < 2)
        starts = opens.nonzero()[0] + 1
        borders = (signs[starts] == 2).nonzero()[0] if b"\0" in block else None
        signs *= is_letter

        # A stretch of up to 15 bytes is its own key, in two machine words.
        eights = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
        low, is_long = _before_nul(eights[starts])
        long = is_long.nonzero()[0]
        high = np.zeros_like(low)
        high[long], is_too_long = _before_nul(eights[starts[long] + 8])
        slots = _slots(low, high)
        entries = self._cache.take(slots)
        is_missed = (entries["low"] != low) | (entries["high"] != high)
        is_missed[long[is_too_long]] = True
        codes = entries["code"].astype(np.int32)

        missed = is_missed.nonzero()[0]
        ids, data = self._ids, bytes(text)
        stretches = [data[start : data.index(0, start)] for start in starts[missed].tolist()]
        codes[missed] = [
            ids.setdefault(s, len(ids)) if s.isalnum() else self._code(s) for s in stretches
        ]
        missed = missed[slots[missed] > 0]  # The first slot stays a break's, whose key is 0.
        entries = np.empty(len(missed), self._cache.dtype)
        entries["low"], entries["high"], entries["code"] = low[missed], high[missed], codes[missed]
        self._cache[slots[missed]] = entries
        if borders is not None:
            codes[borders] = BORDER
        return codes

    def _code(self, stretch: bytes) -> int:
        if (code := self._codes.get(stretch)) is None:
            text = unicodedata.normalize("NFKC", stretch.decode())
            ids = self._ids_of(self._pattern.findall(self._cased(text)), is_cased=True)
            if len(ids) != 1:
                self._expanded.extend(ids)
                self._expansion_starts.append(len(self._expanded))
            code = ids[0] if len(ids) == 1 else 1 - len(self._expansion_starts)
            self._codes[stretch] = code
        return code

    def _by_pattern(self, block: bytes) -> Array:
        """The user's pattern sees each line as it was written, so it can ask for capitals."""
        found: list[int] = []
        pattern = self._pattern
        for group in unicodedata.normalize("NFKC", block.decode()).split("\0"):
            tokens: list[str] = []
            for line in group.replace("\r", "\n").split("\n"):
                tokens += (
                    [m[0] for m in pattern.finditer(line)]
                    if pattern.groups
                    else pattern.findall(line)
                )
                tokens.append("\n")
            found += [*self._ids_of(tokens[:-1], is_cased=False), BORDER]
        ids = np.array(found[:-1], dtype=np.int32)
        return ids[ids >= 0]

    def _ids_of(self, tokens: list[str], is_cased: bool) -> list[int]:
        known, ids = self._token_ids, self._ids
        for token in set(tokens).difference(known):
            word = token if is_cased else self._cased(token)
            known[token] = ids.setdefault(word.encode(), len(ids))
        return list(map(known.__getitem__, tokens))

    def _cased(self, text: str) -> str:
        return text if self._rules.keep_case else text.casefold()

    def _forget(self) -> None:
        """Text without spaces has ever new stretches, which must not fill the memory."""
        self._cache = np.zeros(2**_CACHE_BITS, [("low", "<u8"), ("high", "<u8"), ("code", "<i8")])
        self._codes: dict[bytes, int] = {}
        self._expanded, self._expansion_starts = array("i"), array("q", [0])


def _before_nul(words: Array) -> tuple[Array, Bools]:
    """Each word with the bytes from its first NUL on cleared, and whether it had no NUL."""
    nuls = (words - np.uint64(0x0101010101010101)) & ~words & np.uint64(0x8080808080808080)
    return words & (nuls ^ (nuls - np.uint64(1))), nuls == 0


def _slots(low: Array, high: Array) -> Array:
    mixed = (low + high * np.uint64(0xC2B2AE3D27D4EB4F)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - _CACHE_BITS)).view(np.int64)
