"""Lines of tab-separated fields, found with NumPy: twice as quick as a CSV parser."""

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, ranges
from goldkey.corpus.chunks import PADDING
from goldkey.tables.strings import split

NO_NUMBER = -1

_TAB, _LINE_END = 9, 10
_DIGIT_VALUES = np.array([int(b) - 48 if 48 <= b <= 57 else NO_NUMBER for b in range(256)], "i4")
_MOST_DIGITS = 6
_NO_LINE = b"\t" * 10  # So that even a blank block has a place for every field.


class Fields:
    """A block of lines. A line is known by its place among the `separators`: that of its start.

    Attributes:
        text: The block, padded; and `bytes`, the same memory as an array.
        lines: All the lines. A blank one is added at the end.
        widths: The number of fields in each.
    """

    def __init__(self, block: bytes) -> None:
        ending = b"\n" if block.endswith(b"\n") else b"\n\n"
        self.text = bytearray().join([b"\n", block, ending, _NO_LINE, PADDING])
        self.bytes = np.frombuffer(self.text, np.uint8)
        self._separators = np.flatnonzero(self.bytes[: -len(PADDING)] <= _LINE_END)
        kinds = self.bytes.take(self._separators)
        if kinds.min() < _TAB:
            self._separators, kinds = self._separators[kinds >= _TAB], kinds[kinds >= _TAB]
        line_ends = np.flatnonzero(kinds == _LINE_END)
        self.lines, self.widths = line_ends[:-1], np.diff(line_ends)

    def places(self, lines: Array, first: int, last: int | None = None) -> tuple[Array, Array]:
        """For each of these lines, where a field, or a run of fields, starts and stops."""
        before, after = self._separators[first:], self._separators[(last or first) + 1 :]
        return before.take(lines, mode="clip") + 1, after.take(lines, mode="clip")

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

    def are_underscores(self, starts: Array, stops: Array) -> Bools:
        underscores: Bools = (self.bytes.take(starts) == ord("_")) & (stops - starts == 1)
        return underscores

    def holding(self, text: bytes) -> Bools:
        """For each line, whether it holds this text. The rarer its first byte, the quicker."""
        places = np.flatnonzero(self.bytes == text[0])
        for offset in range(1, len(text)):
            places = places[self.bytes.take(places + offset) == text[offset]]
        holds = np.zeros(len(self.lines), bool)
        holds[self._separators.take(self.lines).searchsorted(places) - 1] = True
        return holds

    def strings(self, lines: Array, field: int) -> pl.Series:
        """A field that a tab follows, of a few lines."""
        starts, stops = self.places(lines, field)
        return split(self.bytes[ranges(starts, stops - starts + 1)].tobytes().decode(), "\t")[:-1]

    def line(self, number: int) -> str:
        """The text of a line, counted from 0."""
        start, stop = self.places(self.lines[number], 0, self.widths[number] - 1)
        return self.text[start:stop].decode(errors="replace")
