"""How far several annotators agree.

Their votes are an array with a row for each annotator and a column for each item: 1 for yes,
0 for no, and -1 for no mark.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Self

import numpy as np

from goldkey.arrays import Array, Bools
from goldkey.errors import counted, listed

_RELIABLE, _TENTATIVE = 0.8, 0.667  # Krippendorff's (2004) thresholds.


@dataclass(frozen=True)
class Agreement:
    """The agreement of several annotators. The figures follow the majority, and a tie means no.

    Attributes:
        annotators: The name of each one's file.
        shared: How many items two or more of them marked.
        alpha: Krippendorff's α over those: 1 for full agreement, 0 for that of chance. None if
            they share no item, or every mark is the same.
        disputed: Each item that they disagree on, with the annotators who said yes.
        winners: For rankings, the best one by each annotator's marks alone.
    """

    annotators: tuple[str, ...]
    shared: int
    alpha: float | None
    disputed: dict[str, list[str]]
    winners: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, annotators: Sequence[str], votes: Array, items: Any) -> Self:
        is_disputed = (votes == 1).any(axis=0) & (votes == 0).any(axis=0)
        columns = np.flatnonzero(is_disputed).tolist()
        disputed = {items[c]: list(compress(annotators, votes[:, c] == 1)) for c in columns}
        shared = int(((votes >= 0).sum(axis=0) > 1).sum())
        return cls(tuple(annotators), shared, alpha(votes), dict(sorted(disputed.items())))

    def sentences(self) -> Iterator[str]:
        who, both = counted(len(self.annotators), "annotator"), counted(self.shared, "item")
        if self.alpha is None:
            yield f"{who} marked {both} in common, which cannot show how far they agree."
        else:
            trust = "reliable" if self.alpha >= _RELIABLE else "enough for tentative conclusions"
            trust = trust if self.alpha >= _TENTATIVE else "too low to rely on"
            yield f"{who} agree with Krippendorff's α = {self.alpha:.3f} on {both}: {trust}."
        if self.disputed:
            how_many, some = counted(len(self.disputed), "item"), listed(self.disputed, 5)
            yield f"They dispute {how_many}, where the majority decides and a tie means no: {some}."
        if len(leaders := set(self.winners.values())) > 1:
            each = "; ".join(f"{winner} by {who}" for who, winner in self.winners.items())
            yield f"The leader depends on the annotator: {each}."
        elif len(self.winners) > 1:
            yield f"{leaders.pop()} leads by each annotator's own marks."


def alpha(votes: Array) -> float | None:
    """Krippendorff's α for nominal data: 1 − the observed disagreement over the expected."""
    yes, no = (votes == 1).sum(axis=0), (votes == 0).sum(axis=0)
    is_shared = yes + no > 1
    yes, no = yes[is_shared], no[is_shared]
    if not yes.any() or not no.any():
        return None
    expected = yes.sum() * no.sum() / (yes.sum() + no.sum() - 1)
    return float(1 - (yes * no / (yes + no - 1)).sum() / expected)


def majority(votes: Array) -> Bools:
    return np.asarray((votes == 1).sum(axis=0) > (votes == 0).sum(axis=0))
