"""One ranking of one set of items: its curve, and the steps that its figures are read from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from goldkey.arrays import Array, Bools, Floats, runs
from goldkey.rankings.judged import Judged, Ranking
from goldkey.stats.curve import Curve
from goldkey.stats.steps import Steps, ideal_steps


@dataclass(frozen=True, eq=False)
class SingleList:
    ranking: Ranking
    truth: Bools
    grades: Floats | None
    curve: Curve
    """Over all items, with those that the list lacks tied last."""
    hits: int
    """The positives that the list itself holds."""
    misses: int
    never_found: int
    """The positives that no list holds, if they count."""
    ideal: Steps

    @classmethod
    def of(cls, ranking: Ranking, judged: Judged, counts_missing: bool) -> "SingleList":
        never_found = judged.missing_gold if counts_missing else 0
        curve = Curve.of(judged.truth, ranking.scores, never_found)
        hits, length = int(curve.tp[-1]), len(judged.truth)
        if (held := ranking.held) is not None:
            hits, length = int(np.count_nonzero(judged.truth & held)), int(np.count_nonzero(held))
        grades, counts = np.ones(1), np.array([curve.positives])
        if judged.grades is not None:
            counted = judged.gold_grades if never_found else None
            grades, counts = runs(
                np.sort(judged.grades[judged.truth] if counted is None else counted)[::-1]
            )
        ideal = ideal_steps(grades, counts)
        return cls(
            ranking, judged.truth, judged.grades, curve, hits, length - hits, never_found, ideal
        )

    @property
    def steps(self) -> Steps:
        """Not kept, since a long list has millions."""
        curve = self.curve
        steps = curve.steps(int(curve.tp[-1]) - self.hits, curve.negatives - self.misses)
        gain = steps.gain
        if self.grades is not None:
            gain = np.bincount(self.segments[self.truth] // 2, self.grades[self.truth])[: len(gain)]
        return replace(steps, gain=gain, ideal=self.ideal)

    @cached_property
    def segments(self) -> Array:
        """The segment of the curve that each item lies on."""
        return self.curve.segments_of(self.ranking.scores)

    def ranks_like(self, other: "SingleList") -> bool:
        """Whether the two differ at most in the order of negatives that no positive separates."""
        return (
            self.hits == other.hits
            and np.array_equal(self.curve.passed, other.curve.passed)
            and np.array_equal(self.segments, other.segments)
        )
