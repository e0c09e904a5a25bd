"""Which columns of a ranked table hold its items, its marks and its scores."""

from collections.abc import Sequence

import polars as pl

from goldkey.arrays import Array, reversed_order
from goldkey.collocations.measures import MEASURES
from goldkey.rankings.join import Ranking
from goldkey.tables.names import ITEM_COLUMNS, column_key
from goldkey.tables.table import MARKS, Table

_WEAK_ITEM_COLUMNS = ("word", "name", "id")
_TRUTH_COLUMNS = ("truth", "gold", "y true", "mark", "ground truth")
_WEAK_TRUTH_COLUMNS = ("label", "y", "class", "target", "relevant", "correct", "actual", "tp")
_SCORE_COLUMNS = ("score", "scores", "y score", "probability", "prob", "proba", "confidence")
KNOWN_COLUMNS = {
    *ITEM_COLUMNS[0],
    *ITEM_COLUMNS[1],
    *_TRUTH_COLUMNS,
    *_SCORE_COLUMNS,
    "rank",
    "label",
}
_MEASURES = set(map(column_key, MEASURES))


def ranking_of(table: Table, column: str, lower_is_better: bool) -> Ranking:
    values: Array = table.numbers(column).to_numpy()
    if lower_is_better or column_key(column) == "rank":
        return Ranking(column, reversed_order(values), is_reversed=True)
    return Ranking(column, values)


def truth_column(table: Table, given: str | None, taken: Sequence[str]) -> str | None:
    if found := table.find(given, "truth", _TRUTH_COLUMNS):
        return found
    spoken_for = {*map(column_key, taken), *_SCORE_COLUMNS, *ITEM_COLUMNS[0], "rank", "count"}
    free = [c for c in table.frame.columns if column_key(c) not in {*spoken_for, *_MEASURES}]
    # A column that opens with a mark and has a fault further down is reported, not passed over.
    opening = [c for c in free if str(table.frame[c][0]).strip().lower() in MARKS]
    tiers = (
        [c for c in opening if column_key(c) in _WEAK_TRUTH_COLUMNS],
        [c for c in opening if table.is_marks(c)],
        [c for c in opening if not table.is_numeric(c)],
    )
    return table.only(next(filter(None, tiers), []), "truth")


def item_columns(
    table: Table,
    named: Sequence[str],
    taken: Sequence[str | None],
    needed: bool,
    wanted: bool = False,
) -> list[str]:
    """Items are `needed` to meet a gold list, and `wanted` to meet other lists."""
    if named:
        return [table.column(column, "item") for column in named]
    free = [column for column in table.frame.columns if column not in taken]
    tiers = ([column_key(c) for c in free if column_key(c) in tier] for tier in ITEM_COLUMNS)
    if found := table.find(None, "item", *tiers):
        return [found]
    if words := table.word_columns():
        return words
    texts = [c for c in free if not table.is_numeric(c) and not table.is_marks(c)]
    if texts and (not table.has_header or list(map(column_key, texts)) == ["word"]):
        return texts
    weak = [c for c in free if column_key(c) in _WEAK_ITEM_COLUMNS]
    if not needed and not wanted:
        # A column that merely groups the rows must not merge them.
        plain = (c for c in [*weak, *texts] if not table.frame[c].dtype.is_nested())
        return next(([c] for c in plain if _identifies_rows(table.text(c))), [])
    candidates = [c for c in weak if c in texts] or texts or weak or (free if needed else [])
    return [found] if (found := table.only(candidates, "item")) else []


def score_columns(
    table: Table, taken: Sequence[str | None], lower_is_better: bool, every: bool
) -> list[str]:
    """With `every`, several numeric columns are all rankings, and not a choice to be made."""
    free = [column for column in table.frame.columns if column not in taken]
    measures = [column for column in free if column_key(column) in _MEASURES]
    scores = [column for column in free if column_key(column) in _SCORE_COLUMNS]
    if measures and len(table.columns_named(["ngram", "count"])) == 2:
        return measures + scores
    ranks = [column for column in free if column_key(column) == "rank"]
    if len(scores) == len(ranks) == 1 and _agree(table, ranks[0], scores[0], lower_is_better):
        ranks = []
    numeric = [c for c in free if table.is_numeric(c) and not _is_bookkeeping(table, c)]
    if not scores and not ranks and (numeric == measures or every):
        return numeric
    found = table.only([*scores, *ranks] or numeric, "score")
    return [found] if found else []


def _agree(table: Table, rank: str, score: str, lower_is_better: bool) -> bool:
    scores, ranks = (ranking_of(table, c, lower_is_better).scores for c in (score, rank))
    by_rank = scores[ranks.argsort()]
    return bool((by_rank[1:] >= by_rank[:-1]).all())


def _identifies_rows(cells: pl.Series) -> bool:
    return not (cells == "").any() and cells.str.to_lowercase().n_unique() == len(cells)


def _is_bookkeeping(table: Table, column: str) -> bool:
    """Ids, unused marks, and row numbers."""
    if column_key(column) in ("id", "index", "unnamed: 0", *_TRUTH_COLUMNS, *_WEAK_TRUTH_COLUMNS):
        return True
    if column == "1" and table.has_header:  # The unnamed index that pandas and R write.
        return True
    first, *others = table.frame.columns
    if column != first:
        return False
    # Beside nothing that could be an item, 1, 2, 3… must be the scores.
    if column_key(column) in _MEASURES or all(
        table.is_numeric(other) or table.is_marks(other) for other in others
    ):
        return False
    numbers = table.frame[column].head(1000).cast(pl.Float64, strict=False)
    return numbers[0] in (0, 1) and (numbers.diff()[1:] == 1).all(ignore_nulls=False) is True
