"""The figures of a ranking. One that is registered here reaches the text, JSON and exports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from goldkey.rankings import delong
from goldkey.rankings.curve import Corner, Curve
from goldkey.rankings.join import Ranking


@dataclass(frozen=True)
class Cut:
    """The top `n` items: those that score `threshold` or better."""

    threshold: float | None
    n: int
    tp: int
    fp: int
    value: float


class Scored(NamedTuple):
    """What a figure is computed from."""

    ranking: Ranking
    curve: Curve
    at: Sequence[int]
    max_fpr: float

    def cut(self, corner: Corner) -> Cut:
        size = corner.tp + corner.fp
        threshold = self.ranking.shown(self.curve.ordered[[-size]]).item()
        return Cut(threshold, size, corner.tp, corner.fp, corner.value)

    def top(self, field: str) -> dict[int, float]:
        return {n: getattr(self.curve.precision_at(n), field) for n in self.at}


class Figure(NamedTuple):
    heading: str
    compute: Callable[[Scored], Any]
    """Gives a number, an interval, a `Cut`, or a number for each n."""
    is_headline: bool = True


FIGURES = {
    "auc": Figure("AUC", lambda s: s.curve.auc),
    "auc_ci": Figure("95% interval", lambda s: delong.auc_interval(s.curve)),
    "average_precision": Figure("AP", lambda s: s.curve.average_precision()),
    "precision_at": Figure("P", lambda s: s.top("precision")),
    "recall_at": Figure("R", lambda s: s.top("recall")),
    "partial_auc_raw": Figure(
        "pAUC to {max_fpr:g}: raw", lambda s: s.curve.partial_auc(s.max_fpr)[0], False
    ),
    "partial_auc_mcclish": Figure("McClish", lambda s: s.curve.partial_auc(s.max_fpr)[1], False),
    "best_youden": Figure("Best Youden's J", lambda s: s.cut(s.curve.best_by_youden()), False),
    "best_f1": Figure("Best F1", lambda s: s.cut(s.curve.best_by_f1()), False),
}
