"""The association measures, the choice among them, and ranking candidates by them.

Two-sided measures carry the sign of O − E.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, Ints, starts_run
from goldkey.collocations.contingency import Contingency, fisher
from goldkey.collocations.term_measures import TERM_MEASURES, TermMeasure
from goldkey.errors import InputError, flag, option, quoted, require_known
from goldkey.tables.names import marginal_names

_ROWS_AT_ONCE = 16_384  # Keeps a measure's many temporary arrays in the processor's cache.
_CLR_ALPHA = 0.001


@dataclass(frozen=True)
class Measure:
    """An association measure. Pass your own to `find_collocations` as `measure`.

    Attributes:
        name: The heading of its column.
        score: From a `Contingency` of many n-grams to an array of their scores; higher is better.
        serves_any_size: Whether it also scores n-grams of more than two words.

    Example:
        >>> ratio = Measure("ratio", lambda table: table.o / table.e)
    """

    name: str
    score: Callable[[Contingency], Floats]
    serves_any_size: bool = False


def _ratio(part: Floats, whole: Floats) -> Floats:
    """0 / 0 is no evidence either way."""
    return np.where(part == 0, 0.0, part / whole)


def _log_ratio(t: Contingency) -> Floats:
    return np.where(t.e == 0, 0.0, np.log(t.o / t.e))


def _ll(t: Contingency) -> Floats:
    return np.sign(t.excess) * t.g2


def _phi(t: Contingency, excess: Floats) -> Floats:
    first, second = t.f
    return _ratio(excess * t.n, np.sqrt((first * (t.n - first)) * (second * (t.n - second))))


def _x2(t: Contingency, correction: float) -> Floats:
    return np.sign(t.excess) * t.n * _phi(t, np.maximum(abs(t.excess) - correction, 0)) ** 2


def _npmi(t: Contingency) -> Floats:
    return np.select(
        [t.e == 0, t.o == 0, t.o == t.n], [0, -1, 1], _log_ratio(t) / np.log(t.n / t.o)
    )


def _dice(t: Contingency) -> Floats:
    return _ratio(2 * t.o, t.f[0] + t.f[1])


def _odds(t: Contingency) -> Floats:
    a, b, c, d = (cell + 0.5 for cell in t.observed)
    return np.log(a * d / (b * c))


def _delta_p(t: Contingency, cue: Floats) -> Floats:
    """P(the other word | the cue) − P(the other word | any other cue)."""
    return _ratio(t.excess * t.n, cue * (t.n - cue))


def _weakest_split(t: Contingency) -> Floats:
    return reduce(np.minimum, map(_ll, t.splits()))


def _conservative_log_ratio(t: Contingency) -> Floats:
    """The end nearer 0 of an exact confidence interval for the relative risk (Evert 2022)."""
    from scipy.special import betaincinv

    with_first, _, without_first, _ = t.observed
    sign = np.sign(t.excess)
    more = np.where(sign > 0, with_first, without_first)
    fewer = np.where(sign > 0, without_first, with_first)
    # Inverting the beta function is slow, so each distinct pair of counts is done once.
    pairs, places = np.unique(more + 1j * fewer, return_inverse=True)
    share = betaincinv(pairs.real, pairs.imag + 1, _CLR_ALPHA / 2 / t.comparisons)[places]
    bound = np.log2(share / (1 - share)) + sign * np.log2((t.n - t.f[0]) / t.f[0])
    scores: Floats = sign * np.fmax(bound, 0)
    return scores


_BUILT_IN = [
    Measure("ll", _ll, serves_any_size=True),
    Measure("tmi", lambda t: _ll(t) / (2 * math.log(2) * t.n), serves_any_size=True),
    Measure("x2", lambda t: _x2(t, 0)),
    Measure("x2-yates", lambda t: _x2(t, 0.5)),
    Measure("phi", lambda t: _phi(t, t.excess)),
    Measure("tscore", lambda t: _ratio(t.excess, np.sqrt(t.o)), serves_any_size=True),
    Measure("zscore", lambda t: _ratio(t.excess, np.sqrt(t.e))),
    Measure("pmi", lambda t: _log_ratio(t) / math.log(2), serves_any_size=True),
    Measure("npmi", _npmi),
    Measure("ps", lambda t: np.where(t.o == 0, 0, t.o * (_log_ratio(t) - 1)), serves_any_size=True),
    Measure("dice", _dice),
    Measure("jaccard", lambda t: _ratio(t.o, t.f[0] + t.f[1] - t.o)),
    Measure("logdice", lambda t: 14 + np.log2(_dice(t))),
    Measure("odds", _odds),
    Measure("fisher", fisher),
    Measure("minsens", lambda t: _ratio(t.o, np.maximum(*t.f))),
    Measure("deltap-right", lambda t: _delta_p(t, t.f[0])),
    Measure("deltap-left", lambda t: _delta_p(t, t.f[1])),
    Measure("clr", _conservative_log_ratio),
    Measure("split", _weakest_split, serves_any_size=True),
    Measure("freq", lambda t: t.o, serves_any_size=True),
]
MEASURES = {measure.name: measure for measure in _BUILT_IN}
MEASURE_NAMES = list(MEASURES | TERM_MEASURES)
_OTHER_COLUMNS = ("ngram", "form", "head", "dependent", "collocate", "length", "count", "N")


def measures_of_size(size: int) -> dict[str, Measure]:
    return {name: m for name, m in MEASURES.items() if size == 2 or m.serves_any_size}


def association_measure(given: str | Measure, size: int) -> Measure:
    """A built-in one by its name, or the user's own, if it can score n-grams of this size."""
    if not isinstance(given, Measure):
        require_known("measure", given, MEASURES)
        given = MEASURES[given]
    elif given.name in (*MEASURE_NAMES, *_OTHER_COLUMNS, *marginal_names(size)):
        raise InputError(f"the name {quoted(given.name)} is taken; rename your measure")
    if size > 2 and not given.serves_any_size:
        usable = ", ".join(measures_of_size(size))
        raise InputError(f"{given.name} is for bigrams; for {size}-grams choose {usable}")
    return given


def association(
    measures: Sequence[Measure],
    size: int,
    count: Array,
    marginals: Sequence[Array],
    total: Array,
    comparisons: int | None = None,
) -> dict[str, Floats]:
    """Each measure's scores. `comparisons` is the number of all candidates, if these are a part."""
    scores = {measure.name: np.empty(len(count)) for measure in measures}
    total, comparisons = np.broadcast_to(total, len(count)), comparisons or len(count)
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, len(count), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            some = [marginal[rows] for marginal in marginals]
            table = Contingency(size, count[rows], some, total[rows], comparisons)
            for measure in measures:
                scores[measure.name][rows] = measure.score(table) + 0.0  # No negative zero.
    return scores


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


def ranked(frames: dict[int, pl.DataFrame], measures: Sequence[AnyMeasure]) -> pl.DataFrame:
    """The candidates, their counts, the measures and any other columns; best first.

    Args:
        frames: By length, the spelled candidates with their counts, up to `N`, and other columns.
        measures: The first one ranks. Each `TermMeasure` has its column already.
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
