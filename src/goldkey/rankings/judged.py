"""What reading and joining give: every ranking's scores for the same items, and their truth."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Floats, Ints, reversed_order
from goldkey.tables.inputs import InputSummary

UNLISTED = -1
NO_VOTE = -1


@dataclass(frozen=True, eq=False)
class Ranking:
    """One score for each row."""

    name: str
    scores: Array
    """Higher is better here, whatever the user's scores are."""
    is_reversed: bool = False
    levels: Array | None = None
    """If the list lacks some items, `scores` are places in this array of the true scores,
    and `UNLISTED` for those items."""
    has_scores: bool = True
    """False if the user gave only an order, and `scores` count the rows."""

    def shown(self, scores: Array) -> pl.Series:
        """Some of `scores` as the user wrote them; null for items that the list lacks."""
        true = scores if self.levels is None else self.levels[scores]
        written = pl.Series(reversed_order(true) if self.is_reversed else true)
        return written if self.levels is None else written.set(pl.Series(scores < 0), None)

    @property
    def held(self) -> Bools | None:
        """The rows that this list itself holds; None if it holds them all."""
        return None if self.levels is None else self.scores != UNLISTED

    @property
    def unlisted(self) -> int:
        return 0 if self.levels is None else int(np.count_nonzero(self.scores == UNLISTED))

    @property
    def length(self) -> int:
        return len(self.scores) - self.unlisted

    def taking(self, rows: Array) -> "Ranking":
        return replace(self, scores=self.scores[rows])

    def spread(self, places: Array, size: int) -> "Ranking":
        """These scores at `places` among `size` rows, the rest of which are unlisted."""
        levels, values = self.levels, self.scores
        if levels is None and len(places) < size:
            # Ranks stand in for the scores, since no score lies below minus infinity.
            levels, values = np.unique(values, return_inverse=True)
        scores = np.empty(size, values.dtype) if levels is None else np.full(size, UNLISTED)
        scores[places] = values
        return replace(self, scores=scores, levels=levels)


@dataclass(frozen=True, eq=False)
class Groups:
    """The documents or queries, each of which has a list of its own."""

    column: str
    ids: Array
    """Each row's group, as a place in `names`. The rows are in no particular order."""
    names: pl.Series
    """Every group that has a judged row, in the order of their first rows."""
    positives: Ints
    """How many positives the gold has for each group, listed or not. It may be 0."""
    gold_ids: Array
    """The group of each of those positives."""
    gold_grades: Floats
    """The grade of each of those positives; 1 where marks are not graded."""
    absent: pl.Series
    """The names of the groups that have positives in the gold, but no judged row in any list."""
    absent_positives: Ints
    """How many positives each of those has. `Judged.missing_gold` leaves them out."""
    share_gold: bool
    """Whether one gold, such as a lexicon, serves every group."""


@dataclass(frozen=True, eq=False)
class Unjudged:
    """The listed items that the gold does not judge, with their scores in each ranking."""

    items: pl.Series
    rankings: Sequence[Ranking]
    groups: pl.Series | None = None
    """The name of each one's group."""
    strata: pl.Series | None = None

    def taking(self, rows: Bools) -> "Unjudged":
        return Unjudged(self.items.filter(rows), [r.taking(rows) for r in self.rankings])


@dataclass(frozen=True, eq=False)
class Judged:
    """One row for each judged item, or with groups for each item in each group.

    At least one row is positive, unless there are groups. All of them may be.
    """

    items: pl.Series | None
    truth: Bools
    rankings: Sequence[Ranking]
    missing_gold: int
    """How many of the gold's positives no list holds."""
    unjudged: int
    """How many listed items the gold does not judge. They have no row."""
    gold_digest: str
    notes: list[str] = field(default_factory=list)
    inputs: tuple[InputSummary, ...] = ()
    grades: Floats | None = None
    """Each row's graded mark, 0 for a negative; None if the marks are only yes and no."""
    gold_grades: Floats | None = None
    """With graded marks, the grades of all the gold's positives, listed or not."""
    groups: Groups | None = None
    is_trec: bool = False
    """Whether trec_eval's conventions apply: in groups, ties are ordered by name."""
    strata: pl.Series | None = None
    """Each row's value in the strata column, which names the series: numbers, or else text."""
    unjudged_rows: Unjudged | None = None
    inclusion: Floats | None = None
    """If the judged rows are a sample of the list, each one's chance of being in it."""
    annotators: tuple[str, ...] = ()
    """With several golds, their names. `truth` is then their majority; a tie is negative."""
    votes: Array | None = None
    """With several golds, each one's mark for each row: 1, 0 or `NO_VOTE`."""
    unjudged_policy: str | None = None
    """What the user said of the items that the gold omits: negative, sample or drop."""
    match: str = "folded"
    """How items were compared, for the signature."""
    missing_names: pl.Series | None = None
    missing_groups: pl.Series | None = None

    @property
    def is_sample(self) -> bool:
        """Whether the judged rows stand for unjudged ones, so that figures are estimates."""
        return self.inclusion is not None and self.unjudged_rows is not None

    def missing_items(self) -> pl.DataFrame:
        """The gold's positives that no list holds: `item`, and for a gold by group `group`."""
        items = pl.Series(dtype=pl.String) if self.missing_names is None else self.missing_names
        groups = {} if self.missing_groups is None else {"group": self.missing_groups}
        return pl.DataFrame({**groups, "item": items})
