"""The registry of term measures, which put candidates of any length on one scale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Floats, Ints

NO_WORD = -1

# Not a number, nor a letter in a formula: two letters, or one of a script such as Chinese.
_WORD_WITH_CONTENT = r"\p{L}.*\p{L}|\p{Lo}"
_POSSESSIVE = r"(?i)('s|s')$"


class WordCounts(NamedTuple):
    """How often each word occurs in a corpus, by id, and how many words the corpus has."""

    counts: Ints
    total: int


class WordFacts(NamedTuple):
    """What keyness knows of the corpus's words, by id, and of their language."""

    reference: WordCounts
    words: pl.Series
    is_stop_word: Bools
    has_head_first: bool


@dataclass(frozen=True)
class Terms:
    """All the candidates of a run.

    Attributes:
        words: A row of word ids for each candidate, filled up with `NO_WORD`.
        length: Each one's number of words.
        count: How often each occurs.
        has_single_words: Whether the run looks for terms of one word.
        word_counts: Those of the whole corpus, if a measure needs them.
        facts: What else is known of each word, if there is a reference.
    """

    words: Array
    length: Ints
    count: Ints
    has_single_words: bool
    word_counts: WordCounts | None = None
    facts: WordFacts | None = None

    def pieces(self, is_wanted: Bools, start: int, length: int) -> pl.DataFrame:
        """Some candidates' `row` and `count`, after their `length` words from `start` on."""
        rows = np.flatnonzero(is_wanted)
        words = {f"w{place}": self.words[rows, start + place] for place in range(length)}
        return pl.DataFrame({**words, "row": rows, "count": self.count[rows]})


@dataclass(frozen=True)
class TermMeasure:
    name: str
    score: Callable[[Terms], Floats]
    needs_reference: bool = False


def _cvalue(terms: Terms) -> Floats:
    """Frantzi, Ananiadou and Mima (2000). Their log₂ of the length would give single words 0."""
    weight = np.log2(terms.length + terms.has_single_words)
    scores: Floats = weight * (terms.count - _mean_count_of_longer(terms))
    return scores


def _mean_count_of_longer(terms: Terms) -> Floats:
    """For each candidate, the mean count of the longer ones that contain it; 0 if none does."""
    means, longest = np.zeros(len(terms.count)), terms.words.shape[1]
    for length in range(1, longest):
        own = terms.pieces(terms.length == length, 0, length)
        inner = pl.concat(
            terms.pieces(terms.length >= max(start, 1) + length, start, length)
            for start in range(longest - length + 1)
        )
        nested = own.join(inner, on=own.columns[:length], suffix="_longer")
        # A longer candidate counts once, even if it holds the shorter one twice.
        groups = nested.unique(["row", "row_longer"]).group_by("row")
        found = groups.agg(mean=pl.sum("count_longer") / pl.len())
        means[found["row"].to_numpy()] = found["mean"].to_numpy()
    return means


def _keyness(terms: Terms) -> Floats:
    """Log frequency times the words' mean log ratio, halved for each word without content."""
    assert terms.word_counts and terms.facts
    corpus, (reference, words, is_stop_word, has_head_first) = terms.word_counts, terms.facts
    has_content = words.str.contains(_WORD_WITH_CONTENT).to_numpy() & ~is_stop_word
    ours, theirs = ((side.counts + 0.5) / max(side.total, 1) for side in (corpus, reference))
    # Each array by word gets one more value at its end, which `NO_WORD` picks.
    log_ratios = np.append(np.log2(ours / theirs) * has_content, 0)[terms.words]
    empty_words = np.append(~has_content, False)[terms.words].sum(axis=1)
    # With another content word on the head's side, it is likely a modifier and no whole term.
    frequency = terms.count - _count_as_modifier(terms, empty_words == 0, has_head_first) / 2
    mean_log_ratio = log_ratios.sum(axis=1) / terms.length
    # A possessive waits for its noun: `workers' rights` may be a term, `workers'` hardly.
    last_words = terms.words[np.arange(len(terms.length)), terms.length - 1]
    halvings = empty_words + words.str.contains(_POSSESSIVE).to_numpy()[last_words]
    scores: Floats = np.log2(1 + frequency) * mean_log_ratio / 2.0**halvings
    return scores


def _count_as_modifier(terms: Terms, is_eligible: Bools, has_head_first: bool) -> Ints:
    """For each candidate, the summed count of the eligible ones that add a head to it."""
    sums = np.zeros_like(terms.count)
    for length in range(1, terms.words.shape[1]):
        own = terms.pieces(terms.length == length, 0, length)
        longer = terms.pieces((terms.length == length + 1) & is_eligible, has_head_first, length)
        nested = own.join(longer, on=own.columns[:length], suffix="_longer")
        np.add.at(sums, nested["row"].to_numpy(), nested["count_longer"].to_numpy())
    # Under a pattern, `light blue` may occur more often than `light` does as a noun.
    return np.minimum(sums, terms.count)


def _logdice(terms: Terms) -> Floats:
    """From the two words' own frequencies, as in Rychlý (2008) and Sketch Engine."""
    assert terms.word_counts
    scores: Floats = 14 + np.log2(
        2 * terms.count / terms.word_counts.counts[terms.words].sum(axis=1)
    )
    return scores


NODE_LOGDICE = TermMeasure("logdice", _logdice)
"""For a node's collocates, whose marginals grow with the window."""

_BUILT_IN = [
    TermMeasure("keyness", _keyness, needs_reference=True),
    TermMeasure("cvalue", _cvalue),
    TermMeasure("freq", lambda terms: terms.count.astype(np.float64)),
]
TERM_MEASURES = {measure.name: measure for measure in _BUILT_IN}
