"""Whether one set of labels is better than another, and in which clusters they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from goldkey.arrays import Floats
from goldkey.labels.verdict import Pair
from goldkey.stats.paired import holm, sign_flip_p

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult


@dataclass(frozen=True)
class Difference:
    """The set of labels with the highest mean margin, against one of the others.

    Attributes:
        first: The name of the leading set.
        second: The name of the other.
        mean_margin: The first's mean margin less the second's.
        p: Of a two-sided sign-flip test of the margins; None if the sets' cluster ids differ.
        p_adjusted: `p` after Holm's correction for the tests of all pairs of sets.
        clusters: Those whose topic or status differs, the largest change of margin first.
    """

    first: str
    second: str
    mean_margin: float
    p: float | None
    p_adjusted: float | None
    clusters: tuple[str, ...]

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < 0.05


def differences_from_best(results: Sequence["LabelResult"]) -> tuple[Difference, ...]:
    """Sets with the same cluster ids are taken to label the same clusters.

    Any of them might have come out best, so the correction is for the tests of all pairs.
    """
    ranked = sorted(results, key=lambda result: -result.mean_margin)
    pairs = list(combinations(ranked, 2))  # The best set's come first.
    p_values = [
        sign_flip_p(margins(a.pairs) - margins(b.pairs)) if a.clusters == b.clusters else None
        for a, b in pairs
    ]
    return tuple(
        Difference(a.name, b.name, a.mean_margin - b.mean_margin, p, adjusted, _differing(a, b))
        for (a, b), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        if a is ranked[0]
    )


def _differing(first: "LabelResult", second: "LabelResult") -> tuple[str, ...]:
    if first.clusters != second.clusters:
        return ()
    gaps = abs(margins(first.pairs) - margins(second.pairs))
    by_gap = (first.clusters[row] for row in (-gaps).argsort(kind="stable"))
    return tuple(
        cluster
        for cluster in by_gap
        if first.mapping[cluster] != second.mapping[cluster]
        or first.status[cluster] != second.status[cluster]
    )


def margins(pairs: Sequence[Pair]) -> Floats:
    """Each cluster's margin; 0 if it has no topic."""
    return np.array([pair.margin or 0.0 for pair in pairs])
