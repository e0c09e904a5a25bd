"""From counted n-grams to the ranked table."""

from collections.abc import Sequence

import polars as pl

from goldkey.collocations.contingency import marginal_names
from goldkey.collocations.measures import association
from goldkey.text.stoplist import StopList
from goldkey.text.tokens import fold


def is_hidden(words: Sequence[pl.Series], stoplist: StopList) -> pl.Series:
    """Whether each n-gram begins or ends with a stop word, or meets the list's own `@stop.mode`."""
    if stoplist.mode is None:
        words = [words[0], words[-1]]
    stopped = [
        word for word in pl.concat(words).unique().drop_nulls() if stoplist.drops(fold(word))
    ]
    flags = [column.is_in(stopped).fill_null(False).alias(str(n)) for n, column in enumerate(words)]
    combine = pl.all_horizontal if stoplist.mode == "and" else pl.any_horizontal
    return pl.DataFrame(flags).select(combine(pl.all())).to_series()


def ranked(frame: pl.DataFrame, size: int, measures: Sequence[str]) -> pl.DataFrame:
    """The counts, the measures and then any other columns; best first by the first measure."""
    counts = ["count", *marginal_names(size), "N"]
    count, *marginals, total = (frame[name].to_numpy() for name in counts)
    scores = association(measures, size, count, marginals, total)
    first = ["ngram", *counts, *measures]
    scored = frame.with_columns(pl.Series(name, column) for name, column in scores.items())
    scored = scored.select(*first, *(frame[c] for c in frame.columns if c not in first))
    return scored.sort(measures[0], "ngram", descending=[True, False], maintain_order=True)
