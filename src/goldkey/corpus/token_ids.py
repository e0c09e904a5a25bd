"""A corpus's tokens as integers, a block of UTF-8 at a time."""

import re
import sys
import unicodedata
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
import regex

from goldkey.arrays import Array, Bools, distinct, ranges
from goldkey.corpus.byte_keys import BREAKING, NUL, SPACE, Stretches
from goldkey.corpus.tokens import HEAD_END, HEAD_PATTERN, TOKEN_PATTERN
from goldkey.errors import InputError, option, quoted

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
_MOST_REMEMBERED = 2**22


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
            return regex.compile(rf"(?:{token})|[{self.breaks}\0]", 0 if self.pattern else regex.V1)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise InputError(
                f"fix the {option('token')} pattern {quoted(self.pattern)}: {error}"
            ) from error


class Tokenizer:
    """Converts UTF-8 to token ids, caching by byte sequence."""

    def __init__(self, rules: TokenRules) -> None:
        self._rules, self._pattern = rules, rules.compiled()
        self._not_words = dict.fromkeys(rules.breaks, BREAK) | {"\0": BORDER}
        self._ids = defaultdict(count(BORDER + 1).__next__, self._not_words)
        self._translation = bytes(map(self._translated, range(256)))
        self._matches_in_pair = np.zeros(sys.maxunicode + 1, np.uint8)  # Plus 1; 0 until asked.
        self._forget()

    def words(self) -> list[str]:
        """By id."""
        return ["\n", "\0", *islice(self._ids, len(self._not_words), None)]

    def __call__(self, block: bytes) -> Array:
        if b"<" in block:
            block = _HEAD.sub(b"\n", block)
        if self._rules.pattern:
            return self._by_pattern(block)
        is_crowded = 2 * len(self._ids) > len(self._cache) < 2**_CACHE_BITS
        if is_crowded or len(self._expansions) > _MOST_REMEMBERED:
            self._forget()
        codes = self._codes(Stretches(block, self._translation))
        if codes.min(initial=0) >= 0:
            return codes
        places = np.flatnonzero(codes < 0)
        expansions, starts = np.frombuffer(self._expansions, np.int32), ~codes[places]
        lengths = np.ones(len(codes), np.int64)
        lengths[places] = expansions[starts]
        ids = codes.repeat(lengths)
        ids[ids < 0] = expansions[ranges(starts + 1, lengths[places])]
        return ids

    def _translated(self, byte: int) -> int:
        sign = chr(byte)
        if byte > 127 or sign in "<=>":  # Unicode joins these three to a stroke that follows.
            return byte
        if sign.isalnum():
            return byte if self._rules.keep_case else ord(sign.lower())
        return BREAKING if sign in self._rules.breaks else SPACE if byte else NUL

    def _codes(self, stretches: Stretches) -> Array:
        """For each stretch its id; or unless it is one token, ~ its place in the expansions."""
        keys, slots = stretches.keys, stretches.slots(len(self._cache))
        entries = self._cache.take(slots, axis=0)
        is_missed = _differ(entries.T, keys)
        is_missed[stretches.too_long] = True
        codes = entries[:, 3].astype(np.int32)
        if len(missed := is_missed.nonzero()[0]):
            # A new word tends to recur in its block: one of a slot's claimants speaks for its like.
            claims, claimed = self._cache[:, 3], slots[missed]
            claims[claimed] = missed
            twins = claims[claimed].astype(np.int64)
            is_missed[missed] = (twins == missed) | _differ(
                keys.take(twins, 1), keys.take(missed, 1)
            )
            is_missed[stretches.too_long] = True
            asked, repeats = is_missed.nonzero()[0], ~is_missed[missed]
            codes[asked] = self._new_codes(stretches.spelled(asked))
            codes[missed[repeats]] = codes[twins[repeats]]
            self._cache[slots[asked]] = np.vstack([keys[:, asked], codes[asked].astype("<u8")]).T
            self._cache[0] = 0  # The first slot stays a break's, whose key is 0.
        codes[stretches.nuls] = BORDER
        return codes

    def _new_codes(self, stretches: bytes) -> Array:
        """Each stretch ends in a NUL."""
        text = self._cased(unicodedata.normalize("NFKC", stretches.decode()))
        if stretches.replace(b"\0", b"").isalnum():
            return self._ids_of(text.split("\0")[:-1])
        ids = self._ids_of(self._spaced(text).split(" "))
        ends = np.flatnonzero(ids == BORDER)
        lengths = np.diff(ends, prepend=-1) - 1
        codes, several = ids[ends - 1], np.flatnonzero(lengths != 1)
        # An expansion is its length, and then its ids.
        sizes = lengths[several] + 1
        expansions, starts = ids[ranges(ends[several] - sizes, sizes)], sizes.cumsum() - sizes
        expansions[starts] = lengths[several]
        codes[several] = ~(len(self._expansions) + starts)
        self._expansions.frombytes(expansions.tobytes())
        return codes

    def _spaced(self, text: str) -> str:
        """The pattern's matches with spaces between. It is asked about each character once."""
        signs = np.frombuffer(text.encode("utf-32-le"), "<u4")
        for sign in distinct(signs[self._matches_in_pair[signs] == 0]).tolist():
            self._matches_in_pair[sign] = 1 + len(self._pattern.findall(2 * chr(sign)))
        matches = self._matches_in_pair[signs] - 1
        spaced = np.where(matches, signs, ord(" "))
        alone = np.flatnonzero(matches == 2)
        return (
            np.insert(spaced, np.append(alone, alone + 1), ord(" ")).tobytes().decode("utf-32-le")
        )

    def _by_pattern(self, block: bytes) -> Array:
        """The user's pattern sees each line as it was written, so it can ask for capitals."""
        tokens: list[str] = []
        pattern = self._pattern
        for line in unicodedata.normalize("NFKC", block.decode()).replace("\r", "\n").split("\n"):
            tokens += (
                [m[0] for m in pattern.finditer(line)] if pattern.groups else pattern.findall(line)
            )
            tokens.append("\n")
        return self._ids_of(self._cased("\r".join(tokens[:-1])).split("\r"))

    def _ids_of(self, tokens: list[str]) -> Array:
        return np.fromiter(map(self._ids.__getitem__, filter(None, tokens)), np.int32)

    def _cased(self, text: str) -> str:
        return text if self._rules.keep_case else text.casefold()

    def _forget(self) -> None:
        """Start afresh, since text without spaces has ever new stretches, or with more room."""
        bits = min(max(len(self._ids).bit_length() + 5, 15), _CACHE_BITS)
        self._cache = np.zeros((2**bits, 4), "<u8")
        self._expansions = array("i")


def _differ(some: Array, others: Array) -> Bools:
    """Key by key."""
    differ: Bools = (some[0] != others[0]) | (some[1] != others[1]) | (some[2] != others[2])
    return differ
