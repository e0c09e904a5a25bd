"""The judged items with every ranking's scores: all of them, or a stratum such as a band."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Floats, Ints, reversed_order, runs
from goldkey.errors import InputError, option, quoted
from goldkey.tables.inputs import InputSummary

UNLISTED = -1
NO_VOTE = -1
_NO_ITEMS = pl.DataFrame(schema={"item": pl.String})
_NO_SCORES = np.empty(0, bool)  # Scores of any type keep it when this is appended.
_BANDS, _FEW_VALUES, _MOST_STRATA = 4, 6, 50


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
    unjudged: Array = field(default_factory=_NO_SCORES.copy)
    """The scores of `Judged.unjudged_rows`."""

    @property
    def whole(self) -> "Ranking":
        """With a row for each unjudged item too, after the judged ones."""
        return replace(self, scores=np.append(self.scores, self.unjudged), unjudged=_NO_SCORES)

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
class Rows:
    """A record whose arrays, series and `rankings` have an entry for each row."""

    def taking(self, rows: Array) -> Self:
        columns: dict[str, Any] = {
            name: column[rows]
            for name, column in vars(self).items()
            if isinstance(column, pl.Series | np.ndarray)
        }
        columns["rankings"] = [ranking.taking(rows) for ranking in vars(self)["rankings"]]
        return replace(self, **columns)


@dataclass(frozen=True, eq=False)
class Groups:
    """The documents or queries, each of which has a list of its own."""

    column: str
    ids: Array
    """Each row's group, as a place in `names`. The rows are in no particular order."""
    names: pl.Series
    """Every group that has a judged row, in the order of their first rows."""
    gold_ids: Array
    """The group of each of the gold's positives, listed or not. A group may have none.
    Those that are `absent` are numbered after `names`."""
    absent: pl.Series
    """The names of the groups that have positives in the gold, but no judged row in any list.
    `Judged.missing_gold` leaves their positives out."""
    share_gold: bool
    """Whether one gold, such as a lexicon, serves every group."""


@dataclass(frozen=True, eq=False)
class Judged(Rows):
    """One row for each judged item, or with groups for each item in each group.

    At least one row is positive, unless there are groups. All of them may be.
    """

    items: pl.Series | None
    truth: Bools
    rankings: Sequence[Ranking]
    missing_gold: int
    """How many of the gold's positives no list holds."""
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
    unjudged_rows: pl.DataFrame = field(default_factory=_NO_ITEMS.clone)
    """The listed items that the gold does not judge: `item`, and any `group` and `stratum`."""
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
    missing: pl.DataFrame = field(default_factory=_NO_ITEMS.clone)
    """The gold's positives that no list holds: `item`, and for a gold by group `group`."""

    @property
    def is_sample(self) -> bool:
        """Whether the judged rows stand for unjudged ones, so that figures are estimates."""
        return self.inclusion is not None and self.unjudged > 0

    @property
    def unjudged(self) -> int:
        """How many listed items the gold does not judge. They have no row."""
        return len(self.unjudged_rows)

    def hit_grades(self, with_missing: bool) -> Floats:
        """With graded marks, those of the listed positives, or of all the gold's."""
        assert self.grades is not None
        return np.asarray(self.gold_grades) if with_missing else self.grades[self.truth]


def strata_of(column: pl.Series, bands: Sequence[float]) -> Iterator[tuple[str, Bools]]:
    """Each stratum's name and rows: a band of numbers, or one value of a text column."""
    if column.dtype.is_numeric():
        values = column.to_numpy()
        starts = np.array(sorted(set(bands))) if bands else _even_bands(values)
        _require_few(len(starts) + 1, column.name)
        band = starts.searchsorted(values, "right")
        for number in np.bincount(band).nonzero()[0]:
            rows = band == number
            low, high = (_number(x) for x in (values[rows].min(), values[rows].max()))
            yield low if low == high else f"{low} to {high}", rows
        return
    if bands:
        raise InputError(f"{option('bands')} needs numbers, but {quoted(column.name)} holds text")
    names = column.unique().sort()
    _require_few(len(names), column.name)
    for name in names:
        yield str(name), (column == name).to_numpy()


def _even_bands(values: Array) -> Array:
    """Where each band but the first starts: bands as equal in size as equal values allow."""
    levels, counts = runs(np.sort(values))
    if len(levels) <= _FEW_VALUES:
        return levels[1:]
    below, starts = counts.cumsum() - counts, [0]
    for left in range(_BANDS, 1, -1):
        if later := below[starts[-1] + 1 :].size:
            aim = below[starts[-1]] + (len(values) - below[starts[-1]]) / left
            starts.append(starts[-1] + 1 + int(np.abs(below[-later:] - aim).argmin()))
    return levels[starts[1:]]


def _number(value: np.number) -> str:
    return f"{value:,.0f}" if abs(value) < 1e15 and value == int(value) else f"{value:.6g}"


def _require_few(count: int, column: str) -> None:
    if count > _MOST_STRATA:
        raise InputError(
            f"{quoted(column)} gives {count:,} strata, and the most is {_MOST_STRATA}; "
            f"for a list of its own for each value, use {option('group')}"
        )


def within(judged: Judged, rows: Bools) -> tuple[Judged, Ints]:
    """Only these rows, and only the groups that have a positive among them; and the rows kept.

    Gold items that no list holds have no stratum, so none is missing. In a sample, `rows` go on
    over the unmarked items.
    """
    rows, is_unmarked = np.split(rows, [len(judged.truth)])
    if groups := judged.groups:
        rows = rows & np.isin(groups.ids, groups.ids[rows & judged.truth])
        numbers, ids = np.unique(groups.ids[rows], return_inverse=True)
        groups = replace(groups, ids=ids, names=groups.names.gather(numbers))
    kept, unmarked = np.flatnonzero(rows), np.flatnonzero(is_unmarked)
    # `taking` needs every array to have an entry for each row, so the others go first.
    part = replace(judged, missing_gold=0, missing=_NO_ITEMS, gold_grades=None, votes=None)
    part = replace(part.taking(kept), groups=groups, unjudged_rows=judged.unjudged_rows[unmarked])
    rankings = [replace(r, unjudged=r.unjudged[unmarked]) for r in part.rankings]
    return replace(part, rankings=rankings, unjudged_policy=None), kept
