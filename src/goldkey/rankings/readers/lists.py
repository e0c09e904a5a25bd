"""From a ranked table to its items, marks and rankings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array, reversed_order
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.judged import Ranking
from goldkey.rankings.readers import columns, direction, marks, pooling
from goldkey.rankings.readers.columns import Taken, has_column
from goldkey.rankings.readers.source import POOL, ListOptions, Source
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

MOST_RANKINGS = 200


class ListColumns(NamedTuple):
    group: str | None
    item: list[str]
    score: list[str]
    truth: str | None
    strata: str | None


@dataclass
class ListReader:
    """Reads the ranked lists, and gathers what there is to say about them."""

    options: ListOptions
    needs_marks: bool
    """Whether the marks are in the lists or beside them, and not in a gold."""
    notes: list[str] = field(default_factory=list)
    inputs: list[InputSummary] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    """Each name by which an option may call a ranking."""
    rising: list[str] = field(default_factory=list)
    """The rankings that are sorted by rising score, with no word on their direction."""
    spare: set[str] = field(default_factory=set)
    """The columns with no role, in lists that are read as one."""

    def read_all(self, sources: dict[str, Source]) -> list[ItemList]:
        options, tables = self.options, [source.table for source in sources.values()]
        for parameter, named in ("score", options.scores), ("strata", [options.strata]):
            for column in (str(column) for column in named if column is not None):
                if not any(has_column(table, column) for table in tables):
                    tables[0].column(column, parameter)  # Raises, and lists the columns.
        lists = [self._read(source, name, len(sources) == 1) for name, source in sources.items()]
        names = [ranking.name for found in lists for ranking in found.rankings]
        if len(names) > MOST_RANKINGS:
            raise InputError(f"there may be at most {MOST_RANKINGS} rankings, not {len(names)}")
        for parameter in "lower_is_better", "higher_is_better":
            for name in set(direction.given_names(getattr(options, parameter))) - self.names:
                choices = f"give {option(parameter)} one of {listed(names)}"
                raise InputError(f"there is no ranking {quoted(name)}; {choices}")
        if len({found.groups is None for found in lists}) > 1:
            bare = next(found.name for found in lists if found.groups is None)
            raise InputError(f"{bare} has no groups, as the other lists do; give {option('group')}")
        return lists

    def _read(self, source: Source, name: str, is_alone: bool) -> ItemList:
        table = source.table
        self.notes += table.notes
        group, items, scores, truth, strata = roles = self._columns(source, name, is_alone)
        spare = columns.free(table, [truth, group, strata, table.index_column, *items, *scores])
        groups = names_in(table, [group]).alias(group) if group else None
        # A ranking goes by its column's name; among several files, by its file's.
        titles = [column if is_alone else f"{name}: {column}" for column in scores]
        if len(scores) == 1 and not (is_alone and table.has_header):
            titles = [name]
        rankings = [
            self._ranking(table, column, {name, table.name, column}, title, groups)
            for column, title in zip(scores, titles, strict=True)
        ]
        is_from_corpus = table.format == "nsp" or columns.is_collocation_table(table)
        found = ItemList(
            name,
            table.where,
            names_in(table, items) if items else pl.Series(dtype=pl.String),
            self._marks(table, truth, group is not None) if self.needs_marks else None,
            rankings or [self._row_order(table, name, spare)],
            groups,
            _strata(table, strata) if strata else None,
            table.text("form") if is_from_corpus and "form" in spare else None,
            is_from_corpus,
        )
        if not (group or self.options.group or source.item or is_from_corpus):
            pooling.require_one_list(table, items, spare, found)
            self.spare.update(spare)
        self.inputs.append(summary(table, roles._asdict(), found))
        return found

    def _columns(self, source: Source, name: str, is_alone: bool) -> ListColumns:
        """Options and names decide first; then a role takes the only column that could serve."""
        table, options = source.table, self.options
        group = source.group if options.group != POOL else None
        if options.group not in (None, POOL) and not group:
            group = table.column(str(options.group), "group")
        strata = next(iter(_present(table, [options.strata], "strata")), None)
        scores = _present(table, options.scores, "score") or list(source.scores)
        given = [source.item] if source.item and not options.items else options.items
        items = columns.named_items(table, given, [group, *scores])
        truth = self._truth_column(table, [group, strata, *scores, *items])
        items = [column for column in items if column != truth]
        if not (group or options.group or source.item):
            pooling.require_no_named_groups(table, [truth, strata, *items], bool(items))
        if not items:
            taken = [truth, group, strata, *(scores or columns.named_scores(table, [truth]))]
            items = columns.unnamed_items(table, taken, not self.needs_marks, not is_alone)
        if not scores and columns.free(table, [truth, group, *items]):
            scores = self._score_columns(table, [truth, group, *items], strata, group, name)
        return ListColumns(group, items, scores, truth, strata)

    def _truth_column(self, table: Table, taken: Taken) -> str | None:
        classes = self.options.classes
        if not self.needs_marks or self.options.has_marks_apart:
            return None
        if truth := marks.truth_column(table, self.options.truth, taken, classes):
            return truth
        what = f"with the class {listed(classes)}" if classes else "of marks"
        raise InputError(
            f"{table.name} has no column {what}; give {option('gold')}, "
            f"or {option('truth')} one of {listed(table.columns)}"
        )

    def _marks(self, table: Table, column: str | None, is_grouped: bool) -> Array:
        rows, classes = len(table), self.options.classes
        if column is None:
            table, column = table_of_data({"truth": self.options.truth}, "the input"), "truth"
            if len(table) != rows:
                raise InputError(f"{len(table):,} marks for {rows:,} rows; give one each")
        return marks.read_marks(table, column, classes, self.notes, expects_grades=is_grouped)

    def _score_columns(
        self, table: Table, taken: Taken, strata: str | None, group: str | None, name: str
    ) -> list[str]:
        named, options = columns.named_scores(table, taken), self.options
        ranks = [column for column in named if column_key(column) == "rank"]
        scores = [column for column in named if column not in ranks]
        if columns.is_collocation_table(table):
            return named
        if not options.every_score and column_key(strata or "") not in columns.MEASURES:
            taken = [*taken, strata]
        if options.every_score or options.has_marks_apart:
            numeric = columns.numeric_columns(table, taken)
            # A constant, such as a corpus's size, ranks nothing.
            varied = [c for c in numeric if (table.frame[c] != table.frame[c][0]).any()] or numeric
            return [c for c in table.columns if c in scores or c in varied] or ranks
        if len(scores) == len(ranks) == 1:
            is_lower = direction.is_lower_better(options, [name, table.name, *scores])
            named = scores if _agree(table, ranks[0], scores[0], group, is_lower) else named
        found = named or columns.numeric_columns(table, taken)
        if any(column_key(column) not in columns.MEASURES for column in found):
            table.only(found, "score")
        return found

    def _ranking(
        self, table: Table, column: str, names: set[str], title: str, groups: pl.Series | None
    ) -> Ranking:
        self.names |= {*names, title}
        scores: Array = table.numbers(column).to_numpy()
        is_lower = direction.is_lower_better(self.options, {*names, title})
        if is_lower is None and not table.has_header and _counts_places(table, scores, groups):
            self.notes.append(f"{table.name}: read column {column} as ranks")
            is_lower = True
        if is_lower or column_key(column) == "rank":
            return Ranking(title, reversed_order(scores), is_reversed=True)
        if is_lower is None and not self.options.has_marks_apart:
            may_be_ranks = table.format == "list" and scores.dtype.kind == "i" and len(scores) > 2
            if may_be_ranks and "item" in table.columns and direction.rises(scores, None, 1):
                numbers = f"rises from {scores[0]} to {scores[-1]}"
                hint = f"({option('format', 'items')} keeps numbers in the items)"
                raise direction.ask_direction(title, f"{numbers} {hint}")
            if direction.rises(scores, groups):
                self.rising.append(title)
        return Ranking(title, scores)

    def _row_order(self, table: Table, name: str, spare: Sequence[str]) -> Ranking:
        self.names |= {name, table.name}
        for column in set(spare).difference(columns.row_numbers(table)) if spare else ():
            cells = table.sample(column) if columns.is_plain(table, column) else []
            digits = sum(bool(re.match(r"\W*\d", cell)) for cell in cells)
            if 2 * digits > len(cells) and not table.is_numeric(column):
                raise InputError(
                    f"{table.name}: column {quoted(column)} seems to hold scores, such as "
                    f"{quoted(cells[0])}; write a plain number in each row, "
                    "or remove the column to rank by row order"
                )
        if spare or self.options.strata or direction.is_lower_better(self.options, [name]):
            self.notes.append(f"{name} is read best first, as no {option('score')} names a column")
        return Ranking(name, ~np.arange(1, len(table) + 1), is_reversed=True)


def _agree(table: Table, rank: str, score: str, group: str | None, is_lower: bool | None) -> bool:
    """Whether the scores put each group's rows in the order of the ranks."""
    cells = {"rank": table.numbers(rank), "score": table.numbers(score)}
    frame = pl.DataFrame({"group": table.frame[group] if group else 0, **cells})
    frame = frame.sort("group", "rank", "score", descending=[False, not is_lower, False])
    return direction.rises(frame["score"].to_numpy(), frame["group"], 0)


def _counts_places(table: Table, numbers: Array, groups: pl.Series | None) -> bool:
    """Whether they run 1, 2, 3… in each group, as in MS MARCO's runs."""
    if groups is None or table.lines is None or table.format == "trec":
        return False
    sizes = groups.rle().struct.field("len")
    places = pl.int_ranges(1, sizes + 1, eager=True).explode().to_numpy()
    return len(sizes) < len(places) and np.array_equal(numbers, places)


def names_in(table: Table, named: Sequence[str]) -> pl.Series:
    """The items or groups in these columns. TREC's are never empty or padded."""
    if (cells := table.frame[named[0]]).dtype == pl.List(pl.String):  # NLTK's tuples in a frame.
        table = replace(table, data=table.frame.with_columns(cells.list.join(" ")))
    return cells if table.format == "trec" else table.joined(named)


def summary(table: Table, roles: dict[str, Any], rows: ItemList) -> InputSummary:
    """What was read from one input."""
    counts = {"items": len(table)}
    first = [cells[0] for cells in (rows.groups, rows.items) if cells is not None and len(cells)]
    if roles.get("score"):
        first += [ranking.shown(ranking.scores[:1])[0] for ranking in rows.rankings[:2]]
    if rows.groups is not None:
        counts["groups"] = rows.groups.rle().struct.field("value").n_unique()
    if rows.marks is not None:
        counts["positives"] = int(np.count_nonzero(rows.marks))
        first.append("NY"[int(rows.marks[0])] if rows.marks.dtype == bool else rows.marks[0])
    has_columns = table.format not in ("list", "items", "nltk", "values", "nested dict")
    return table.summary(roles if has_columns else {}, record_text(*first), **counts)


def _present(table: Table, given: Sequence[Any], parameter: str) -> list[str]:
    """Those of the named columns that this table has; another list may have the rest."""
    names = (str(name) for name in given if name is not None and has_column(table, str(name)))
    return list(dict.fromkeys(table.column(name, parameter) for name in names))


def _strata(table: Table, column: str) -> pl.Series:
    values = table.numbers(column) if table.is_numeric(column) else table.names(column)
    return values.alias(column)
