"""Plain text as token ids, a block of UTF-8 at a time.

NumPy cuts the bytes into chunks at ASCII spaces and signs. Most chunks are one word and have been
seen before, so nearly all of a corpus becomes ids without a Python step or a regular expression.
"""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from threading import Lock

import numpy as np
import polars as pl

from goldkey.arrays import Array, ranges
from goldkey.corpus.patterns import is_simple
from goldkey.corpus.tokens import HEAD_PATTERN
from goldkey.corpus.vocabulary import BORDER, BREAK, PADDING, ChunkCache, Lookup, Vocabulary
from goldkey.corpus.words import INNER_SIGNS, MARK, TRAILING_SIGNS, TokenRules, marked
from goldkey.tables.series import split
from goldkey.threads import ordered_map

_HEAD = re.compile(HEAD_PATTERN.encode())
_LINE_END = re.compile(r"([\r\n\0])")
_OPENS_WORD = r"^[\p{L}\p{N}\p{M}\p{Han}\p{Hiragana}\p{Katakana}]"
# What stands in place of a byte that is no letter or digit. An inner sign, such as a hyphen, is
# part of a word or not according to its neighbours.
_SPACE, _BREAK_SIGN, _BORDER_SIGN, _INNER_SIGN = range(4)
_MOST_EXPANSIONS = 2**22


class Tokenizer:
    """The built-in tokens."""

    def __init__(self, rules: TokenRules, words: Vocabulary) -> None:
        self._rules, self._words, self._sign_table = rules, words, _sign_table(rules)
        self._coder = _ChunkCoder(rules, words)

    def ids(self, blocks: Iterable[bytes]) -> Iterator[tuple[bytes, Array]]:
        """Each block with its ids."""
        return ordered_map(lambda block: (block, self._ids(block)), blocks)

    def written(self, block: bytes) -> pl.Series:
        """For each of the block's ids, the text from the end of the token before to its own."""
        text = self._rules.normalize(self._prepared(block).decode())
        up_to_a_token = rf"(?s:.*?)(?:{self._coder.pattern}|\x00)"
        pieces = pl.Series([text]).str.extract_all(up_to_a_token)
        return pieces.explode(empty_as_null=False).str.replace_all(MARK, " ", literal=True)

    def _prepared(self, block: bytes) -> bytes:
        block = _without_heads(block)
        return block if self._rules.split_words else marked(block)

    def _ids(self, block: bytes) -> Array:
        text = self._signs(self._prepared(block))
        signs = np.frombuffer(text, np.uint8)
        in_word = signs > _INNER_SIGN
        is_break_or_border = (signs - np.uint8(1)) < _BORDER_SIGN  # A space wraps around to 255.
        # Where each chunk or sign starts, and where each chunk stops.
        edges = np.flatnonzero((in_word[1:] != in_word[:-1]) | is_break_or_border[1:]) + 1
        first_signs = signs.take(edges)
        words = np.flatnonzero(first_signs > _INNER_SIGN)
        codes = np.where(first_signs == _BORDER_SIGN, np.int32(BORDER), np.int32(BREAK))
        coder = self._coder
        if len(coder.expansions) > _MOST_EXPANSIONS:  # Text without spaces has ever new chunks.
            coder = self._coder = _ChunkCoder(self._rules, self._words)
        codes[words] = coder.cache.values(coder.codes, text, edges[words], edges[1:][words])
        return coder.expanded(codes.compress(first_signs != _SPACE))

    def _signs(self, block: bytes) -> bytearray:
        """The padded block, with a sign in place of each byte that cannot belong to a word."""
        padded = bytearray().join([PADDING, block, PADDING])
        text = padded.translate(self._sign_table)
        original, signs = np.frombuffer(padded, np.uint8), np.frombuffer(text, np.uint8)
        signs[: len(PADDING)] = signs[-len(PADDING) :] = _SPACE
        # Most hyphens, commas and stops are plainly outside words. The pattern judges the rest.
        own, before, second_before = original[2:-1], original[1:-2], original[:-3]
        is_letter, is_inner = signs > _INNER_SIGN, signs[2:-1] == _INNER_SIGN
        may_end_initials = (own == ord(".")) & ((second_before == own) | (second_before > 127))
        may_join = is_letter[3:] | may_end_initials
        if self._rules.language.elided:  # A space may follow, as in `l' homme`.
            may_join |= own == ord("'")
        stays = is_inner & may_join & (is_letter[1:-2] | (before == ord(".")))
        outside = _SPACE if self._rules.cross_punctuation else _BREAK_SIGN
        # Arithmetic on every byte is quicker than picking out the signs.
        signs[2:-1] -= is_inner * np.uint8(_INNER_SIGN - outside)
        np.maximum(signs[2:-1], own * stays, out=signs[2:-1])
        return text


class _ChunkCoder:
    """Only a chunk that is not in its cache meets the regular expression.

    A chunk's code is its id if it is one token. Otherwise it is `~place`, and the expansions hold
    at that place the number of its tokens and then their ids.
    """

    def __init__(self, rules: TokenRules, words: Vocabulary) -> None:
        self._rules, self._words, self._lock = rules, words, Lock()
        self.pattern = f"{rules.token_pattern}|{rules.break_pattern}"
        self.cache, self.expansions = ChunkCache(), array("i")
        # Latin, Greek and Cyrillic letters, and digits, that this run spells as they stand.
        letters = "".join(c for c in map(chr, range(0x530)) if c.isalnum() and rules.fold(c) == c)
        self._plain_word = f"^[{letters}]+$"

    def expanded(self, codes: Array) -> Array:
        """The ids that the codes stand for."""
        several = np.flatnonzero(codes < 0)
        places, lengths = ~codes[several], np.ones(len(codes), np.int64)
        with self._lock:  # The array cannot grow while NumPy looks at it.
            lengths[several] = np.asarray(self.expansions)[places]
            tokens = np.asarray(self.expansions)[ranges(places + 1, lengths[several])]
        ids = codes.repeat(lengths) if len(several) else codes
        ids[ids < 0] = tokens
        return ids

    def codes(self, chunks: pl.Series) -> Array:
        """Most chunks are a word as they stand, which is far quicker to see than tokens are."""
        is_plain = chunks.str.contains(self._plain_word)
        codes, at = np.empty(len(chunks), np.int32), is_plain.to_numpy()
        codes[at] = self._words.ids(chunks.filter(is_plain))
        if not at.all():
            codes[~at] = self._codes_by_pattern(chunks.filter(~is_plain))
        return codes

    def _codes_by_pattern(self, chunks: pl.Series) -> Array:
        rules = self._rules
        lines = chunks.str.join("\n").item()
        chunks = split(rules.fold(lines) if rules.split_words else rules.normalize(lines), "\n")
        # Given a pattern for each row, Polars keeps its automaton from one call to the next.
        found = chunks.str.extract_all(pl.Series([self.pattern]).new_from_index(0, len(chunks)))
        lengths, tokens = found.list.len().to_numpy(), found.explode(empty_as_null=False)
        if not rules.split_words:
            tokens = tokens.str.strip_suffix(MARK)
            # Capitals are lowered word by word, since a Greek sigma changes at a word's end.
            tokens = tokens if rules.keep_case else rules.lowered(tokens)
        ids = self._words.ids(tokens.scatter((~tokens.str.contains(_OPENS_WORD)).arg_true(), None))
        starts = lengths.cumsum(dtype=np.int64) - lengths
        with self._lock:
            codes: Array = ~(len(self.expansions) + starts + np.arange(len(starts)))
            self.expansions.frombytes(np.insert(ids, starts, lengths).tobytes())
        codes[lengths == 1] = ids[starts[lengths == 1]]
        return codes


class PatternTokenizer:
    """The user's tokens. The pattern sees each line as written, so it can ask for capitals."""

    def __init__(self, rules: TokenRules, words: Vocabulary) -> None:
        self._rules, self._pattern = rules, rules.user_pattern()
        self._folded_ids = Lookup(
            lambda new: words.ids(rules.folded(new).replace("", None)), Vocabulary()
        )

    def ids(self, blocks: Iterable[bytes]) -> Iterator[tuple[bytes, Array]]:
        return ((block, self._ids(block)) for block in blocks)

    def written(self, block: bytes) -> pl.Series:
        lines, ends = self._lines(block)
        pieces = []
        for line, end, matches in zip(lines, ends, self._pattern.matches(lines), strict=True):
            cuts = [0, *(match.end() for match in matches if match[0])]
            pieces += [line[start:stop] for start, stop in pairwise(cuts)]
            pieces += [line[cuts[-1] :] + end] if end else []
        return pl.Series(pieces, dtype=pl.String)

    def _ids(self, block: bytes) -> Array:
        lines, ends = self._lines(block)
        if is_simple(self._rules.token_pattern):
            table = pl.DataFrame({"line": lines, "end": ends})
            found = pl.concat_list(pl.col("line").str.extract_all(self._pattern.text), "end")
            tokens = table.select(found.explode(empty_as_null=False)).to_series()
        else:
            by_line = zip(self._pattern.find_all(lines), ends, strict=True)
            tokens = pl.Series([token for some, end in by_line for token in (*some, end)])
        return self._folded_ids(self._rules.without_breaks(tokens.filter(tokens != "")))

    def _lines(self, block: bytes) -> tuple[list[str], list[str]]:
        """The lines, and the one character that ends each; the last has none."""
        pieces = _LINE_END.split(self._rules.normalize(_without_heads(block).decode()))
        return pieces[::2], [*pieces[1::2], ""]


def _without_heads(block: bytes) -> bytes:
    """SenseClusters' `<head>…</head>` is a gap, not words."""
    codes = np.frombuffer(block, np.uint8)
    has_end_tag = ((codes[:-1] == ord("<")) & (codes[1:] == ord("/"))).any()  # Quicker than `in`.
    return _HEAD.sub(b"\n", block) if has_end_tag else block


def _sign_table(rules: TokenRules) -> bytes:
    """For `bytes.translate`. Bytes that may belong to a word stay, in lower case if that is due."""
    characters = list(map(chr, range(128)))
    breaks = pl.Series(characters).str.contains(rules.break_pattern)

    def sign(character: str, is_break: bool) -> int:
        if character.isalnum():
            folded = rules.fold(character)
            return ord(folded if folded.isascii() else character)  # Turkish I is lowered later.
        if character in "<=>":  # Unicode joins these to a combining stroke that follows.
            return ord(character)
        if not rules.split_words and character in INNER_SIGNS + TRAILING_SIGNS:
            return _INNER_SIGN if character in INNER_SIGNS else ord(character)
        return _BORDER_SIGN if character == "\0" else _BREAK_SIGN if is_break else _SPACE

    return bytes([*map(sign, characters, breaks), *range(128, 256)])
