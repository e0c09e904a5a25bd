"""The registry of association measures. Two-sided ones carry the sign of O − E."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array, Floats
from goldkey.collocations.contingency import Contingency
from goldkey.collocations.fisher import fisher
from goldkey.errors import InputError, require_known

_ROWS_AT_ONCE = 16_384  # Keeps a measure's many temporary arrays in the processor's cache.


class Measure(NamedTuple):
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


MEASURES = {
    "ll": Measure(_ll, serves_any_size=True),
    "tmi": Measure(lambda t: _ll(t) / (2 * math.log(2) * t.n), serves_any_size=True),
    "x2": Measure(lambda t: _x2(t, 0)),
    "x2-yates": Measure(lambda t: _x2(t, 0.5)),
    "phi": Measure(lambda t: _phi(t, t.excess)),
    "tscore": Measure(lambda t: _ratio(t.excess, np.sqrt(t.o)), serves_any_size=True),
    "zscore": Measure(lambda t: _ratio(t.excess, np.sqrt(t.e))),
    "pmi": Measure(lambda t: _log_ratio(t) / math.log(2), serves_any_size=True),
    "npmi": Measure(_npmi),
    "ps": Measure(lambda t: np.where(t.o == 0, 0, t.o * (_log_ratio(t) - 1)), serves_any_size=True),
    "dice": Measure(_dice),
    "jaccard": Measure(lambda t: _ratio(t.o, t.f[0] + t.f[1] - t.o)),
    "logdice": Measure(lambda t: 14 + np.log2(_dice(t))),
    "odds": Measure(_odds),
    "fisher": Measure(fisher),
    "freq": Measure(lambda t: t.o, serves_any_size=True),
}


def chosen_measures(names: Iterable[str], size: int) -> list[str]:
    """Each once, with `all` spelled out."""
    usable = [name for name, measure in MEASURES.items() if size == 2 or measure.serves_any_size]
    chosen = []
    for name in names:
        require_known("measure", name, [*MEASURES, "all"])
        if name != "all" and name not in usable:
            raise InputError(f"{name} is for bigrams; for {size}-grams choose {', '.join(usable)}")
        chosen += usable if name == "all" else [name]
    return list(dict.fromkeys(chosen)) or ["ll"]


def association(
    names: Sequence[str], size: int, count: Array, marginals: Sequence[Array], total: Array
) -> dict[str, Floats]:
    scores = {name: np.empty(len(count)) for name in names}
    total = np.broadcast_to(total, len(count))
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, len(count), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            table = Contingency(size, count[rows], [m[rows] for m in marginals], total[rows])
            for name, column in scores.items():
                column[rows] = MEASURES[name].score(table) + 0.0  # No negative zero.
    return scores
