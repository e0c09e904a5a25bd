"""Lines of tab-separated fields, found with NumPy: twice as quick as a CSV parser."""

import re

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.corpus.chunks import PADDING, ChunkCache, Chunks
from goldkey.tables.strings import split

NO_NUMBER = -1

_TAB, _LINE_END = 9, 10
_DIGIT_VALUES = np.array([int(b) - 48 if 48 <= b <= 57 else NO_NUMBER for b in range(256)], "i4")
_MOST_DIGITS = 6


class Fields:
    """A block of lines. A line is known by its place among the `separators`: that of its start.

    Attributes:
        lines: All the lines. A blank one is added at the end.
        widths: The number of fields in each.
    """

    def __init__(self, block: bytes) -> None:
        ending = b"\n" if block.endswith(b"\n") else b"\n\n"
        self._text = bytearray().join([b"\n", block, ending, PADDING])
        self.bytes = np.frombuffer(self._text, np.uint8)
        self._separators = np.flatnonzero(self.bytes[: -len(PADDING)] <= _LINE_END)
        kinds = self.bytes.take(self._separators)
        if kinds.min() < _TAB:
            self._separators, kinds = self._separators[kinds >= _TAB], kinds[kinds >= _TAB]
        line_ends = np.flatnonzero(kinds == _LINE_END)
        self.lines, self.widths = line_ends[:-1], np.diff(line_ends)

    def starts(self, lines: Array, field: int) -> Array:
        """Where this field starts in the `bytes`, for each of these lines."""
        starts: Array = self._separators.take(lines + field, mode="clip") + 1
        return starts

    def stops(self, lines: Array, field: int) -> Array:
        return self._separators.take(lines + (field + 1), mode="clip")

    def numbers(self, starts: Array, stops: Array) -> Array:
        """The whole numbers written there, or `NO_NUMBER`."""
        values: Array = _DIGIT_VALUES.take(self.bytes.take(starts))
        longer = np.flatnonzero(stops - starts > 1)
        for offset in range(1, _MOST_DIGITS):
            places, before = starts[longer] + offset, values[longer]
            digits = _DIGIT_VALUES.take(self.bytes.take(places))
            values[longer] = np.where((before | digits) < 0, NO_NUMBER, 10 * before + digits)
            longer = longer[places + 1 < stops[longer]]
        values[longer] = NO_NUMBER
        return values

    def holding(self, text: bytes) -> Bools:
        """For each line, whether it holds this text."""
        places = [found.start() for found in re.finditer(re.escape(text), self._text)]
        holds = np.zeros(len(self.lines), bool)
        holds[self._separators[self.lines].searchsorted(places) - 1] = True
        return holds

    def chunks(self, starts: Array, stops: Array) -> Chunks:
        self.bytes[stops] = 0
        return Chunks(self._text, starts)

    def line(self, number: int) -> str:
        """The text of a line, counted from 0."""
        first = self.lines[number]
        start, stop = self._separators[[first, first + self.widths[number]]]
        return self._text[start + 1 : stop].decode(errors="replace")


class CategoryColumn:
    """Makes chunks a column of a categorical type whose first category is the empty string."""

    def __init__(self, dtype: pl.DataType) -> None:
        self._dtype, self._cache = dtype, ChunkCache()

    def __call__(self, chunks: Chunks) -> pl.Series:
        codes = self._cache.values(chunks, self._codes)
        return pl.Series(codes.view(np.uint32)).cat.to(self._dtype)

    def _codes(self, spelled: bytes) -> Array:
        cells = split(spelled[:-1].decode(), "\0")
        return cells.cast(self._dtype).to_physical().to_numpy()
