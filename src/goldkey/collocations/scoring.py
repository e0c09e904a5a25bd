"""Choosing the measures for a run, and ranking its candidates by them."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from goldkey.arrays import Floats, Ints, starts_run
from goldkey.collocations.measures import (
    MEASURE_NAMES,
    Measure,
    association,
    association_measure,
    measures_of_size,
)
from goldkey.collocations.term_measures import TERM_MEASURES, TermMeasure, Terms
from goldkey.errors import InputError, flag, option, require_known
from goldkey.tables.marginals import marginal_names

AnyMeasure = Measure | TermMeasure

_LENGTHS_WITH_MARGINALS = range(2, 5)


def has_marginals(lengths: Sequence[int]) -> bool:
    return all(length in _LENGTHS_WITH_MARGINALS for length in lengths)


def measures_for(
    given: Iterable[str | Measure], lengths: Sequence[int], has_reference: bool
) -> list[AnyMeasure]:
    """Each measure once, with `all` spelled out. The default is the first of those."""
    associations = list(measures_of_size(max(lengths))) if has_marginals(lengths) else []
    # Among candidates of one length none is nested, and the C-value is the frequency again.
    every = ["keyness"] * has_reference + ["cvalue"] * (len(lengths) > 1)
    every += associations or ["freq"]
    wanted = [one for measure in given for one in (every if measure == "all" else [measure])]
    chosen: list[AnyMeasure] = []
    for measure in wanted or every[:1]:
        name = measure.name if isinstance(measure, Measure) else measure
        if not isinstance(measure, Measure):
            require_known("measure", measure, [*MEASURE_NAMES, "all"])
        if measure in TERM_MEASURES and measure not in associations:
            chosen.append(TERM_MEASURES[name])
        elif associations:
            chosen.append(association_measure(measure, max(lengths)))
        else:
            raise InputError(
                f"{name} scores only candidates of 2 to 4 words; "
                f"change {flag('ngram')}, or choose from {', '.join(TERM_MEASURES)}"
            )
    if has_reference != (TERM_MEASURES["keyness"] in chosen):
        raise InputError(
            f"only keyness uses {flag('reference')}; add {option('measure', 'keyness')}"
            if has_reference
            else f"keyness compares two corpora; give a general one as {flag('reference')}"
        )
    return list(dict.fromkeys(chosen))


def ranked(
    frames: dict[int, pl.DataFrame], measures: Sequence[AnyMeasure], terms: Terms | None = None
) -> pl.DataFrame:
    """The candidates, their counts, the measures and any other columns; best first.

    Args:
        frames: By length, the spelled candidates with their counts, up to `N`, and other columns.
        measures: The first one ranks.
        terms: The same candidates in the same order, if there is a `TermMeasure`.
    """
    associations = [measure for measure in measures if isinstance(measure, Measure)]
    scored = []
    for length, frame in frames.items():
        counts = ["count", *marginal_names(length), "N"]
        leading = frame.columns[: frame.columns.index("N") + 1]
        if associations:
            count, *marginals, total = (frame[name].to_numpy() for name in counts)
            frame = frame.with_columns(**association(associations, length, count, marginals, total))
        if len(frames) > 1:  # Each length has marginals of its own, which one table cannot hold.
            leading = ["ngram", "length", "count"]
            frame = frame.drop(counts[1:], strict=False).with_columns(
                length=pl.lit(length, pl.Int64)
            )
        scored.append(frame)
    table = pl.concat(scored)
    for measure in measures:
        if isinstance(measure, TermMeasure) and terms:
            table = table.with_columns(pl.Series(measure.name, measure.score(terms) + 0.0))
    first = [*leading, *(measure.name for measure in measures)]
    table = table[[*first, *(name for name in table.columns if name not in first)]]
    names = table[leading[: leading.index("count")]]
    return table[_best_first(table[measures[0].name].to_numpy(), names)]


def _best_first(scores: Floats, names: pl.DataFrame) -> Ints:
    """The order of the rows. Comparing names is slow, so it is done only among equal scores."""
    order = np.argsort(-scores)
    is_first = starts_run(np.nan_to_num(scores.take(order), nan=-np.inf))
    tied = np.flatnonzero(~(is_first & np.append(is_first[1:], True)))
    keys = names[order[tied]].with_columns(run=is_first[tied].cumsum(), row=order[tied])
    order[tied] = keys.sort("run", *names.columns, "row")["row"].to_numpy()
    return order
