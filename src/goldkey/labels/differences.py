"""Whether one set of labels is better than another, and in which clusters they differ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from goldkey.arrays import Floats
from goldkey.labels.verdict import Pair

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

_EXACT_UP_TO = 18


@dataclass(frozen=True)
class Difference:
    """The set of labels with the highest mean margin, against one of the others.

    Attributes:
        first: The name of the leading set.
        second: The name of the other.
        mean_margin: The first's mean margin less the second's.
        p: Of a two-sided paired test of the margins; None if the sets' cluster ids differ.
        p_adjusted: `p` times the number of such tests (Bonferroni's correction).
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
    """Sets with the same cluster ids are taken to label the same clusters."""
    best, *others = sorted(results, key=lambda result: -result.mean_margin)
    tests = sum(other.clusters == best.clusters for other in others)
    found = []
    for other in others:
        lead = best.mean_margin - other.mean_margin
        if other.clusters != best.clusters:
            found.append(Difference(best.name, other.name, lead, None, None, ()))
            continue
        gaps = margins(best.pairs) - margins(other.pairs)
        by_gap = (best.clusters[row] for row in (-abs(gaps)).argsort(kind="stable"))
        differing = tuple(
            cluster
            for cluster in by_gap
            if best.mapping[cluster] != other.mapping[cluster]
            or best.status[cluster] != other.status[cluster]
        )
        p = sign_flip_p(gaps)
        found.append(Difference(best.name, other.name, lead, p, min(p * tests, 1.0), differing))
    return tuple(found)


def margins(pairs: Sequence[Pair]) -> Floats:
    """Each cluster's margin; 0 if it has no topic."""
    return np.array([pair.margin or 0.0 for pair in pairs])


def sign_flip_p(differences: Floats) -> float:
    """How often the sum would be as far from 0, were each difference's sign a coin toss."""
    differences = differences[differences != 0]
    total = abs(differences.sum())
    if len(differences) > _EXACT_UP_TO:
        return math.erfc(total / math.sqrt(2 * np.square(differences).sum()))
    sums = np.zeros(1)
    for difference in differences:
        sums = np.concatenate([sums + difference, sums - difference])
    return float(np.mean(abs(sums) >= total * (1 - 1e-9)))
