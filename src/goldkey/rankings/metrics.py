"""The figures of a ranking, each registered once.

An entry of `METRICS` reaches the text, JSON, `table()` and exports, the means over groups, and
`by=` with its paired test. If its key ends in `_at`, it has a value for each length in `at=`.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Array
from goldkey.errors import InputError, option, quoted, require_range
from goldkey.stats.steps import Steps, ratio

_HARMONIC = (1 / np.arange(1, 1001)).cumsum()


@dataclass(frozen=True)
class Cut:
    """The top `n` items: those that score `threshold` or better, `tp` of them positive."""

    threshold: float | None
    n: int
    tp: int
    fp: int
    value: float


@dataclass(frozen=True)
class Metric:
    label: str
    compute: Callable[[Steps, "MetricColumn"], Array]
    """A number for each list: the higher, the better."""
    aliases: tuple[str, ...] = ()
    """Other names that `by=` takes."""
    counts_hits: bool = False
    """It depends only on how many of the top n are right."""
    is_cut: bool = False
    """`compute` rates cutting the list after each step, and the figure is the best cut."""
    needs_both_classes: bool = False
    """It is undefined for a list without positives or without negatives."""
    is_headline: bool = False
    """It always has an interval and paired tests."""


class MetricColumn(NamedTuple):
    """A figure with its settings, such as precision at 100: one column of the leaderboard."""

    key: str
    n: int
    """0 for a figure that takes no n."""
    max_fpr: float

    @property
    def metric(self) -> Metric:
        return METRICS[self.key]

    @property
    def suits_groups(self) -> bool:
        """A short list's ROC curve changes with the lists beside it, and a best cut for each
        group is chosen by its gold, which no real system could do."""
        return not (self.metric.needs_both_classes or self.metric.is_cut)

    @property
    def name(self) -> str:
        """As in `table()`: `precision_at_100`."""
        return f"{self.key}_{self.n}" if self.n else self.key

    @property
    def label(self) -> str:
        """As printed: `P@100`."""
        return self.metric.label.format(n=self.n, max_fpr=self.max_fpr)

    def values(self, steps: Steps) -> Array:
        """The figure of each list; NaN where it is undefined."""
        values = self.metric.compute(steps, self)
        values = steps.largest(values) if self.metric.is_cut else values
        if self.metric.needs_both_classes:
            return np.where(steps.positives * steps.negatives > 0, values, np.nan)
        return values


def _mcclish(steps: Steps, column: MetricColumn) -> Array:
    """The partial area, rescaled so that chance is 0.5 and the best is 1 (McClish, 1989)."""
    chance = column.max_fpr**2 / 2
    return (1 + (steps.roc_area(column.max_fpr) - chance) / (column.max_fpr - chance)) / 2


def _ndcg(steps: Steps, column: MetricColumn) -> Array:
    assert steps.ideal is not None
    n = column.n or None
    return ratio(steps.discounted_gain(n), steps.ideal.discounted_gain(n))


def _youden(steps: Steps, _: MetricColumn) -> Array:
    # Whole numbers until the end, so that equal cuts are equal and the shortest wins.
    positives, negatives = steps.each(steps.positives), steps.each(steps.negatives)
    misses = steps.through - steps.hits_through
    return ratio(steps.hits_through * negatives - misses * positives, positives * negatives)


METRICS = {
    "auc": Metric(
        "AUC", lambda steps, _: steps.roc_area(1), needs_both_classes=True, is_headline=True
    ),
    "average_precision": Metric(
        "AP", lambda steps, _: steps.average_precision(), ("ap", "map"), is_headline=True
    ),
    "precision_at": Metric(
        "P@{n}",
        lambda steps, column: steps.hits_in_top(column.n) / column.n,
        ("p",),
        counts_hits=True,
        is_headline=True,
    ),
    "recall_at": Metric(
        "R@{n}",
        lambda steps, column: ratio(steps.hits_in_top(column.n), steps.positives),
        ("r",),
        counts_hits=True,
    ),
    "f1_at": Metric(
        "F1@{n}",
        lambda steps, column: 2 * steps.hits_in_top(column.n) / (column.n + steps.positives),
        counts_hits=True,
    ),
    "ndcg_at": Metric("nDCG@{n}", _ndcg, ("ndcg_cut",)),
    "ndcg": Metric("nDCG", _ndcg),
    "reciprocal_rank": Metric(
        "RR", lambda steps, _: steps.reciprocal_rank(), ("rr", "mrr", "recip_rank")
    ),
    "partial_auc_raw": Metric(
        "pAUC to {max_fpr:g}",
        lambda steps, column: steps.roc_area(column.max_fpr),
        needs_both_classes=True,
    ),
    "partial_auc_mcclish": Metric(
        "McClish pAUC", _mcclish, ("pauc", "partial_auc"), needs_both_classes=True
    ),
    "best_youden": Metric(
        "Best Youden's J", _youden, ("youden",), is_cut=True, needs_both_classes=True
    ),
    "best_f1": Metric(
        "Best F1",
        lambda steps, _: ratio(2 * steps.hits_through, steps.through + steps.each(steps.positives)),
        is_cut=True,
    ),
}


def chance_average_precision(items: Array, found: Array, positives: Array) -> float:
    """The mean AP over all orders of each list. A short one's is well above its share of hits."""
    size = items.clip(min=1)
    # The harmonic number of each size: summed if small, and otherwise right to seven digits.
    summed = _HARMONIC[size.clip(max=len(_HARMONIC)).astype(np.int64) - 1]
    harmonic = np.where(size <= len(_HARMONIC), summed, np.log(size + 0.5) + np.euler_gamma)
    others = ratio(found - 1, size - 1).clip(min=0)  # The share of positives beside a given one.
    return float(ratio(found * (others + (1 - others) * harmonic / size), positives).mean())


def all_columns(lengths: Iterable[int], max_fpr: float) -> tuple[MetricColumn, ...]:
    lengths = sorted(set(lengths))
    return tuple(
        MetricColumn(key, n, max_fpr)
        for key in METRICS
        for n in (lengths if key.endswith("_at") else [0])
    )


def named_column(name: str, max_fpr: float, parameter: str) -> MetricColumn:
    """The column that a user means by `ap`, `P@100` or `precision_at_100`."""
    spelled = re.sub(r"[ -]", "_", str(name).strip().lower())
    stem, n = spelled, 0
    if with_n := re.fullmatch(r"(.+?)(?:_at_?|_at@|[@_.])(\d+)", spelled):
        stem, n = with_n[1], int(with_n[2])
        require_range(parameter, n, 1)
    for key, metric in METRICS.items():
        if key.endswith("_at") == bool(n) and stem in (key.removesuffix("_at"), *metric.aliases):
            return MetricColumn(key, n, max_fpr)
    known = ", ".join(key.replace("_at", "@N") for key in METRICS)
    raise InputError(
        f"unknown figure {quoted(name)} for {option(parameter)}; choose from {known}, "
        "with a length for N"
    )
