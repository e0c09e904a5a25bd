"""From counted n-grams to the ranked table."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import polars as pl

from goldkey.collocations.counting import Candidates, numbered, word_names
from goldkey.collocations.measures import Measure, association
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.tokens import fold
from goldkey.tables.marginals import marginal_names


def visible(candidates: Candidates, size: int, stoplist: StopList) -> pl.DataFrame:
    """Without the n-grams that begin or end with a stop word, or meet the list's `@stop.mode`."""
    frame, names = candidates.frame, word_names(size)
    is_used = np.zeros(len(candidates.words), dtype=bool)
    for name in names:
        is_used[frame[name].to_numpy()] = True
    words, places = list(compress(candidates.words, is_used.tolist())), is_used.cumsum() - 1
    if stoplist != StopList():
        is_stopped = np.fromiter(map(stoplist.drops, map(fold, words)), bool, len(words))
        judged = names if stoplist.mode else [names[0], names[-1]]
        combine = np.logical_and if stoplist.mode == "and" else np.logical_or
        frame = frame.filter(
            ~combine.reduce([is_stopped[places[frame[name].to_numpy()]] for name in judged])
        )
    vocabulary = pl.Series(words, dtype=pl.String)
    spelled = (vocabulary.gather(places[frame[name].to_numpy()]) for name in names)
    return frame.with_columns(ngram=pl.concat_str(spelled, separator=" ")).drop(names)


def visible_counts(frame: pl.DataFrame, size: int, stoplist: StopList) -> pl.DataFrame:
    """The same for counts made elsewhere, whose n-grams are spelled out already."""
    words = pl.col("ngram").str.split(" ").list
    places = dict(zip(word_names(size), [*range(size - 1), -1], strict=True))
    apart = frame.select(
        **{n: words.get(p, null_on_oob=True).fill_null("") for n, p in places.items()}
    )
    return frame[visible(numbered(apart.with_row_index(), size), size, stoplist)["index"]]


def ranked(frame: pl.DataFrame, size: int, measures: Sequence[Measure]) -> pl.DataFrame:
    """The counts, the measures and then any other columns; best first by the first measure."""
    counts = ["count", *marginal_names(size), "N"]
    count, *marginals, total = (frame[name].to_numpy() for name in counts)
    scores = association(measures, size, count, marginals, total)
    first = ["ngram", *counts, *scores]
    scored = frame.with_columns(pl.Series(name, column) for name, column in scores.items())
    scored = scored.select(*first, *(frame[c] for c in frame.columns if c not in first))
    return scored.sort(measures[0].name, "ngram", descending=[True, False], maintain_order=True)
