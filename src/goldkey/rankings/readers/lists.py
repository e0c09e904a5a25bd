"""From a ranked table to its items, marks and rankings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.errors import InputError, listed, option
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.judged import Ranking
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers import marks, nltk, pooling, roles
from goldkey.rankings.readers.source import Source
from goldkey.tables.inputs import InputSummary
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.table import Table


@dataclass
class ListReader:
    """The user's choice of columns, and what reading by it has found."""

    truth: Any = None
    """A column's name, or the marks themselves."""
    scores: Sequence[str] = ()
    items: Sequence[str] = ()
    group: str | None = None
    strata: str | None = None
    positive: Sequence[str] = ()
    lower_is_better: bool = False
    every_score: bool = False
    gold_columns: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)
    inputs: list[InputSummary] = field(default_factory=list)

    @property
    def has_marks_apart(self) -> bool:
        return self.truth is not None and not isinstance(self.truth, str)

    def read_all(self, sources: dict[str, Source], has_gold: bool) -> list[ItemList]:
        """A file's only ranking goes by the file's name where there are several files."""
        tables = [source.table for source in sources.values()]
        for parameter, columns in ("score", self.scores), ("strata", [self.strata]):
            for column in filter(None, columns):
                if not any(has_column(table, column) for table in tables):
                    tables[0].column(column, parameter)  # Raises, and lists the columns.
        lists = []
        for name, source in sources.items():
            found = self._read(source, name, has_gold, is_alone=len(sources) == 1)
            if len(sources) > 1:
                is_only = len(found.rankings) == 1
                renamed = [
                    replace(r, name=name if is_only else f"{name}: {r.name}")
                    for r in found.rankings
                ]
                found = replace(found, rankings=renamed)
            lists.append(found)
        if len({found.groups is None for found in lists}) > 1:
            bare = next(found.name for found in lists if found.groups is None)
            raise InputError(f"{bare} has no groups, as the other lists do; give {option('group')}")
        return lists

    def pools(self, table: Table) -> bool:
        return self.group == pooling.POOL and not has_column(table, pooling.POOL)

    def _read(self, source: Source, name: str, has_gold: bool, is_alone: bool) -> ItemList:
        table = source.table
        self.notes += table.notes
        group = self._group_column(source)
        strata = next(iter(_present(table, [self.strata], "strata")), None)
        scores = _present(table, self.scores, "score") or list(source.scores)
        given_items = [source.item] if source.item and not self.items else self.items
        items = roles.named_item_columns(table, given_items, [group, *scores])
        truth = (
            None if has_gold or self.has_marks_apart else self._truth(table, group, scores, items)
        )
        items = [column for column in items if column != truth]
        if group is None and not self.pools(table) and not source.item:
            named = scores or roles.named_score_columns(table, [truth, *items])
            pooling.require_one_list(table, items, named, [truth, strata], self.gold_columns)
        items = items or roles.unnamed_item_columns(
            table,
            [truth, group, strata, *(scores or roles.named_score_columns(table, [truth]))],
            needed=has_gold,
            wanted=not is_alone,
        )
        if has_gold and not items:
            raise InputError(
                f"{table.name} has no column of items to look up in the gold; "
                f"give {option('item')} one of {listed(table.frame.columns)}"
            )
        taken = [truth, group, *items]
        scores = scores or self._score_columns(table, taken, group, strata)
        rankings = self._rankings(table, scores, name, [*taken, strata], group)
        found = ItemList(
            table.name,
            names_in(table, items) if items else None,
            None if has_gold else self._marks(table, truth, group is not None),
            rankings,
            table.where,
            names_in(table, [group]).alias(group) if group else None,
            _strata(table, strata) if strata else None,
            is_from_corpus=table.format == "nsp" or roles.is_collocation_table(table),
        )
        columns = {"group": group, "item": items, "score": scores, "truth": truth, "strata": strata}
        self.inputs.append(summary(table, columns, found))
        return found

    def _group_column(self, source: Source) -> str | None:
        table = source.table
        if self.pools(table):
            return None
        if self.group is None or (source.group and not has_column(table, self.group)):
            return source.group
        return table.column(self.group, "group")

    def _truth(
        self, table: Table, group: str | None, scores: Sequence[str], items: Sequence[str]
    ) -> str:
        taken = [group, *scores, *items, *_present(table, [self.strata], "strata")]
        if truth := marks.truth_column(table, self.truth, taken, self.positive):
            return truth
        what = f"with the class {listed(self.positive)}" if self.positive else "of marks"
        raise InputError(
            f"{table.name} has no column {what}; give {option('gold')}, "
            f"or {option('truth')} one of {listed(table.frame.columns)}"
        )

    def _marks(self, table: Table, column: str | None, is_grouped: bool) -> Array:
        rows = len(table.frame)
        if column is None:
            table, column = table_of_data({"truth": self.truth}, "the input"), "truth"
            if len(table.frame) != rows:
                raise InputError(f"{len(table.frame):,} marks for {rows:,} rows; give one each")
        return marks.read_marks(table, column, self.positive, self.notes, expects_grades=is_grouped)

    def _score_columns(
        self, table: Table, taken: roles.Taken, group: str | None, strata: str | None
    ) -> list[str]:
        is_also_score = strata and (
            column_key(strata) in (*names.SCORES, *names.MEASURE_NAMES, "rank")
        )
        every = self.every_score or self.has_marks_apart
        return roles.score_columns(
            table,
            taken if is_also_score or self.every_score else [*taken, strata],
            group,
            lower_is_better=self.lower_is_better,
            every=every,
        )

    def _rankings(
        self, table: Table, scores: Sequence[str], name: str, taken: roles.Taken, group: str | None
    ) -> list[Ranking]:
        ranks = [column for column in scores if group and roles.counts_places(table, column, group)]
        self.notes += [f"{table.name}: read column {column} as ranks" for column in ranks]
        rankings = [roles.ranking_of(table, c, self.lower_is_better or c in ranks) for c in scores]
        if len(rankings) == 1 and not table.has_header:
            return [replace(rankings[0], name=name)]
        if rankings:
            return rankings
        roles.require_no_lost_scores(table, taken)
        if self.lower_is_better or roles.free_columns(table, taken) or self.strata:
            self.notes.append(
                f"{table.name} is read best first, since no {option('score')} names a column"
            )
        return [Ranking(name, ~np.arange(1, len(table.frame) + 1), is_reversed=True)]


def has_column(table: Table, name: str) -> bool:
    return name in table.frame.columns or bool(table.columns_named([column_key(name)]))


def names_in(table: Table, columns: Sequence[str]) -> pl.Series:
    """The items or groups in these columns."""
    # These formats have no empty or padded items, and may have millions.
    if table.format == "trec":
        return table.frame[columns[0]]
    if table.format == "list" and columns == ["item"] and (table.frame["item"] != "").all():
        return nltk.spelled_out(table.frame["item"])
    if (words := table.frame[columns[0]]).dtype == pl.List(pl.String):  # NLTK's tuples in a frame.
        table = replace(table, data=table.frame.with_columns(words.list.join(" ")))
    return nltk.spelled_out(table.joined(columns))


def summary(table: Table, columns: dict[str, Any], rows: ItemList) -> InputSummary:
    """What was read from one input."""
    counts = {"items": len(table.frame)}
    if rows.groups is not None:
        counts["groups"] = rows.groups.rle().struct.field("value").n_unique()
    if rows.marks is not None:
        counts["positives"] = int(np.count_nonzero(rows.marks))
    has_columns = table.format not in ("list", "nltk", "values", "nested dict")
    return table.summary(columns if has_columns else {}, **counts)


def _present(table: Table, given: Sequence[str | None], parameter: str) -> list[str]:
    """Those of the named columns that this table has; another list may have the rest."""
    found = (table.column(name, parameter) for name in given if name and has_column(table, name))
    return list(dict.fromkeys(found))


def _strata(table: Table, column: str) -> pl.Series:
    return (table.numbers(column) if table.is_numeric(column) else table.names(column)).alias(
        column
    )
