"""Counting the sliding windows that hold each label, and each pair of one cluster's labels.

No window is ever listed. The windows that hold a label are a few ranges of window numbers, and
those that hold two labels are where their ranges overlap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Ints, ranges, starts_run
from goldkey.corpus.token_ids import BORDER

Term = tuple[int, ...]
"""A label's token ids."""

_PLACE_BITS = 32


class Occurrences(NamedTuple):
    """Where terms start in a block of whole documents, by term and then by place."""

    terms: Ints
    places: Ints
    documents: Ints
    lengths: Ints
    """Of each document, in tokens."""


class TermFinder:
    """Finds every term in a block of token ids. The terms are in sorted order."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._lengths = np.array(list(map(len, terms)))
        self._words, self._starts = np.concatenate(terms), self._lengths.cumsum() - self._lengths
        # By word, how many terms open with it. The last entry is 0, for all later words.
        self._opened = np.append(np.bincount(self._words[self._starts]), 0).astype(np.int32)
        self._first_opened = self._opened.cumsum() - self._opened

    def find(self, ids: Array) -> Occurrences:
        """`ids` holds words and BORDERs, and ends in a BORDER."""
        opened = self._opened.take(ids, mode="clip")
        places = (opened > 0).nonzero()[0]
        terms = ranges(self._first_opened[ids[places]], opened[places])
        places, matched, found = places.repeat(opened[places]), 1, [np.empty(0, np.int64)]
        while len(places):
            is_whole = self._lengths[terms] == matched
            found.append((terms << _PLACE_BITS | places)[is_whole])
            terms, places = terms[~is_whole], places[~is_whole]
            goes_on = self._words[self._starts[terms] + matched] == ids[places + matched]
            terms, places, matched = terms[goes_on], places[goes_on], matched + 1
        terms, places = np.divmod(np.sort(np.concatenate(found)), 1 << _PLACE_BITS)
        ends = (ids == BORDER).nonzero()[0]
        lengths = np.diff(ends, prepend=-1) - 1
        documents = np.arange(len(ends)).repeat(lengths + 1)[places]
        return Occurrences(terms, places - (ends - lengths)[documents], documents, lengths)


class WindowCounts:
    """For windows of one width. A shorter document is one window, and an empty one is none."""

    def __init__(self, width: int, terms: Sequence[Term], topics: Sequence[Sequence[int]]) -> None:
        """Each topic is a list of distinct places in `terms`."""
        self.windows = 0
        self._width = width
        self._term_lengths = np.array(list(map(len, terms)))
        # A slot is one term's place in one topic. Each topic has a square of counts.
        self._sizes = sizes = np.array(list(map(len, topics)))
        self._term_of = np.concatenate(topics).astype(np.int64)
        self._squares = (sizes**2).cumsum() - sizes**2
        self._topic_of = np.arange(len(topics)).repeat(sizes)
        self._column_of = ranges(np.zeros_like(sizes), sizes)
        self._row_of = self._squares.repeat(sizes) + self._column_of * sizes.repeat(sizes)
        self._counts = np.zeros((sizes**2).sum(), np.int64)

    def add(self, found: Occurrences) -> None:
        windows = np.maximum(found.lengths - self._width + 1, found.lengths > 0)
        self.windows += (in_block := int(windows.sum()))
        terms, starts, ends = self._ranges(found, windows)
        firsts = terms.searchsorted(np.arange(len(self._term_lengths) + 1))
        per_slot = np.diff(firsts)[self._term_of]
        taken = ranges(firsts[self._term_of], per_slot)
        # Each topic numbers the windows apart, so only ranges of one topic can overlap.
        shift = (self._topic_of * in_block).repeat(per_slot)
        starts, ends = starts[taken] + shift, ends[taken] + shift
        order = starts.argsort(kind="stable")  # Quick, as each slot's are in order already.
        slots = np.arange(len(per_slot)).repeat(per_slot)[order]
        starts, ends = starts[order], ends[order]
        rows, columns = self._row_of[slots], self._column_of[slots]
        starts = np.append(starts, np.iinfo(np.int64).max)
        # Each range meets itself, and then the later ones for as long as they start inside it.
        first = second = np.arange(len(slots))
        while len(first):
            overlaps = np.minimum(ends[first], ends[second]) - starts[second]
            np.add.at(self._counts, rows[first] + columns[second], overlaps)
            goes_on = (starts[second + 1] < ends[first]).nonzero()[0]
            first, second = first[goes_on], second[goes_on] + 1

    def _ranges(self, found: Occurrences, windows: Ints) -> tuple[Ints, Ints, Ints]:
        """Term, start and end of each range of windows that hold it. No two ranges touch."""
        before = (windows.cumsum() - windows)[found.documents]
        last_word = found.places + self._term_lengths[found.terms] - 1
        starts = before + np.maximum(last_word - self._width + 1, 0)
        ends = before + np.minimum(found.places + 1, windows[found.documents])
        fits = starts < ends  # A term may be longer than the window.
        terms, starts, ends = found.terms[fits], starts[fits], ends[fits]
        opens = starts_run(terms)
        opens[1:] |= starts[1:] > ends[:-1]
        return terms[opens], starts[opens], ends[np.roll(opens, -1)]

    def of_topic(self, topic: int) -> Ints:
        """The windows that hold each two of its terms; on the diagonal, each term."""
        start, size = self._squares[topic], self._sizes[topic]
        counts = self._counts[start : start + size**2].reshape(size, size)
        both_ways: Ints = counts + counts.T - np.diag(counts.diagonal())
        return both_ways
