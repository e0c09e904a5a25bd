"""The registry of association measures. Two-sided ones carry the sign of O − E."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Array, Floats
from goldkey.collocations import defaults
from goldkey.collocations.contingency import Contingency
from goldkey.collocations.fisher import fisher
from goldkey.errors import InputError, quoted, require_known
from goldkey.tables.marginals import marginal_names

_ROWS_AT_ONCE = 16_384  # Keeps a measure's many temporary arrays in the processor's cache.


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
    Measure("freq", lambda t: t.o, serves_any_size=True),
]
MEASURES = {measure.name: measure for measure in _BUILT_IN}


def chosen_measures(given: Iterable[str | Measure], size: int) -> list[Measure]:
    """Each once, with `all` spelled out."""
    usable = {name: m for name, m in MEASURES.items() if size == 2 or m.serves_any_size}
    chosen: list[Measure] = []
    for measure in given:
        if not isinstance(measure, Measure):
            require_known("measure", measure, [*MEASURES, "all"])
        elif measure.name in (*MEASURES, "ngram", "count", "N", *marginal_names(size)):
            raise InputError(f"the name {quoted(measure.name)} is taken; rename your measure")
        chosen += (
            usable.values()
            if measure == "all"
            else [MEASURES[measure] if isinstance(measure, str) else measure]
        )
        if size > 2 and not chosen[-1].serves_any_size:
            raise InputError(
                f"{chosen[-1].name} is for bigrams; for {size}-grams choose {', '.join(usable)}"
            )
    return list(dict.fromkeys(chosen)) or [MEASURES[defaults.MEASURE]]


def association(
    measures: Sequence[Measure], size: int, count: Array, marginals: Sequence[Array], total: Array
) -> dict[str, Floats]:
    scores = {measure.name: np.empty(len(count)) for measure in measures}
    total = np.broadcast_to(total, len(count))
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, len(count), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            table = Contingency(size, count[rows], [m[rows] for m in marginals], total[rows])
            for measure in measures:
                scores[measure.name][rows] = measure.score(table) + 0.0  # No negative zero.
    return scores
