"""The registry of term measures, which put candidates of any length on one scale."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Floats, Ints

_NO_WORD = -1

# Not a number, nor a letter in a formula: two letters, or one of a script such as Chinese.
_WORD_WITH_CONTENT = r"\p{L}.*\p{L}|\p{Lo}"
_POSSESSIVE = r"(?i)('s|s')$"


class Terms:
    """All the candidates of a run, in the order of their frames.

    Args:
        frames: By length, `w1`, `w2`… as rows of the vocabulary, and `count`.
        vocabulary: Each `word`. If a measure needs them, its `count` in the corpus, its
            `reference_rate`, and whether it `is_stop_word`.
        has_head_first: Whether the language puts a noun before what describes it.

    Attributes:
        words: A row of word ids for each candidate, filled up with `_NO_WORD`.
        length: Each one's number of words.
        count: How often each occurs.
    """

    def __init__(
        self, frames: dict[int, pl.DataFrame], vocabulary: pl.DataFrame, has_head_first: bool
    ) -> None:
        self.vocabulary, self.has_head_first = vocabulary, has_head_first
        self.has_single_words = 1 in frames
        every = pl.concat(frames.values(), how="diagonal")
        self.words: Array = every.select(
            pl.col(r"^w\d$").cast(pl.Int32).fill_null(_NO_WORD)
        ).to_numpy()
        self.length: Ints = np.repeat(list(frames), list(map(len, frames.values())))
        self.count: Ints = every["count"].to_numpy()

    def pieces(self, is_wanted: Bools, start: int, length: int) -> pl.DataFrame:
        """Some candidates' `row` and `count`, after their `length` words from `start` on."""
        rows = np.flatnonzero(is_wanted)
        words = {f"w{place}": self.words[rows, start + place] for place in range(length)}
        return pl.DataFrame({**words, "row": rows, "count": self.count[rows]})

    def within(self, pieces: pl.DataFrame, length: int) -> pl.DataFrame:
        """The candidates of this length that are such pieces; adds `row_longer`, `count_longer`."""
        own = self.pieces(self.length == length, 0, length)
        return own.join(pieces, on=own.columns[:length], suffix="_longer")


class TermMeasure(NamedTuple):
    name: str
    score: Callable[[Terms], Floats]


def rates(counts: pl.Series, corpus: pl.Series) -> Floats:
    """Among all the counts of a corpus. 0.5 is added, so that an absent word has a rate too."""
    shares: Floats = (counts.to_numpy() + 0.5) / max(int(corpus.sum()), 1)
    return shares


def _cvalue(terms: Terms) -> Floats:
    """Frantzi, Ananiadou and Mima (2000). Their log₂ of the length would give single words 0."""
    weight = np.log2(terms.length + terms.has_single_words)
    scores: Floats = weight * (terms.count - _mean_count_of_longer(terms))
    return scores


def _mean_count_of_longer(terms: Terms) -> Floats:
    """For each candidate, the mean count of the longer ones that contain it; 0 if none does."""
    means, longest = np.zeros(len(terms.count)), terms.words.shape[1]
    for length in range(1, longest):
        inner = pl.concat(
            terms.pieces(terms.length >= max(start, 1) + length, start, length)
            for start in range(longest - length + 1)
        )
        # A longer candidate counts once, even if it holds the shorter one twice.
        groups = terms.within(inner, length).unique(["row", "row_longer"]).group_by("row")
        found = groups.agg(mean=pl.sum("count_longer") / pl.len())
        means[found["row"].to_numpy()] = found["mean"].to_numpy()
    return means


def _keyness(terms: Terms) -> Floats:
    """Log frequency times the words' mean log ratio, halved for each word without content."""
    words, counts, theirs, is_stop_word = terms.vocabulary.get_columns()
    has_content = (words.str.contains(_WORD_WITH_CONTENT) & ~is_stop_word).to_numpy()
    ratios = rates(counts, counts) / theirs.to_numpy()
    # Each array by word gets one more value at its end, which `_NO_WORD` picks.
    log_ratios = np.append(np.log2(ratios) * has_content, 0)[terms.words]
    empty_words = np.append(~has_content, False)[terms.words].sum(axis=1)
    # With another content word on the head's side, it is likely a modifier and no whole term.
    frequency = terms.count - _count_as_modifier(terms, empty_words == 0) / 2
    mean_log_ratio = log_ratios.sum(axis=1) / terms.length
    # A possessive waits for its noun: `workers' rights` may be a term, `workers'` hardly.
    last_words = terms.words[np.arange(len(terms.length)), terms.length - 1]
    halvings = empty_words + words.str.contains(_POSSESSIVE).to_numpy()[last_words]
    scores: Floats = np.log2(1 + frequency) * mean_log_ratio / 2.0**halvings
    return scores


def _count_as_modifier(terms: Terms, is_eligible: Bools) -> Ints:
    """For each candidate, the summed count of the eligible ones that add a head to it."""
    sums = np.zeros_like(terms.count)
    for length in range(1, terms.words.shape[1]):
        is_longer = (terms.length == length + 1) & is_eligible
        nested = terms.within(terms.pieces(is_longer, terms.has_head_first, length), length)
        np.add.at(sums, nested["row"].to_numpy(), nested["count_longer"].to_numpy())
    # Under a pattern, `light blue` may occur more often than `light` does as a noun.
    return np.minimum(sums, terms.count)


def _logdice(terms: Terms) -> Floats:
    """From the two words' own frequencies, as in Rychlý (2008) and Sketch Engine."""
    frequencies = terms.vocabulary["count"].to_numpy()[terms.words]
    scores: Floats = 14 + np.log2(2 * terms.count / frequencies.sum(axis=1))
    return scores


NODE_LOGDICE = TermMeasure("logdice", _logdice)
"""For a node's collocates, whose marginals grow with the window."""

TERM_MEASURES = {
    "keyness": TermMeasure("keyness", _keyness),
    "cvalue": TermMeasure("cvalue", _cvalue),
    "freq": TermMeasure("freq", lambda terms: terms.count.astype(np.float64)),
}
