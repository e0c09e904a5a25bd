"""The registry of term measures, which put candidates of any length on one scale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints

NO_WORD = -1


class WordCounts(NamedTuple):
    """How often each word occurs in a corpus, by id, and how many words the corpus has."""

    counts: Ints
    total: int


@dataclass(frozen=True)
class Terms:
    """All the candidates of a run.

    Attributes:
        words: A row of word ids for each candidate, filled up with `NO_WORD`.
        length: Each one's number of words.
        count: How often each occurs.
        has_single_words: Whether the run looks for terms of one word.
        corpus, reference: The word counts of both corpora, if there is a reference.
    """

    words: Array
    length: Ints
    count: Ints
    has_single_words: bool
    corpus: WordCounts | None = None
    reference: WordCounts | None = None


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

    def pieces(rows: Ints, start: int, length: int) -> pl.DataFrame:
        words = {f"w{place}": terms.words[rows, start + place] for place in range(length)}
        return pl.DataFrame({**words, "row": rows, "count": terms.count[rows]})

    for length in range(1, longest):
        own = pieces(np.flatnonzero(terms.length == length), 0, length)
        key = own.columns[:length]
        inner = pl.concat(
            pieces(np.flatnonzero(terms.length >= max(start, 1) + length), start, length)
            for start in range(longest - length + 1)
        )
        # A longer candidate counts once, even if it holds the shorter one twice.
        nested = own.join(inner, on=key, suffix="_longer").unique(["row", "row_longer"])
        found = nested.group_by("row").agg(mean=pl.col("count_longer").sum() / pl.len())
        means[found["row"].to_numpy()] = found["mean"].to_numpy()
    return means


def _keyness(terms: Terms) -> Floats:
    assert terms.corpus and terms.reference
    ours, theirs = ((side.counts + 0.5) / side.total for side in (terms.corpus, terms.reference))
    log_ratios = np.append(np.log2(ours / theirs), 0)  # The last is that of `NO_WORD`.
    scores: Floats = np.log2(1 + terms.count) * log_ratios[terms.words].sum(axis=1) / terms.length
    return scores


_BUILT_IN = [
    TermMeasure("keyness", _keyness, needs_reference=True),
    TermMeasure("cvalue", _cvalue),
    TermMeasure("freq", lambda terms: terms.count.astype(np.float64)),
]
TERM_MEASURES = {measure.name: measure for measure in _BUILT_IN}
