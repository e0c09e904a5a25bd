"""From tables to items, marks and rankings.

Two things are asked and never guessed: which way scores run, and whether a table is one list.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import lgamma, log
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import OTHERS, several
from goldkey.arrays import Array, reversed_order
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.readers import columns
from goldkey.rankings.readers.columns import present
from goldkey.rankings.readers.source import POOL, ROLES, ListOptions, Source
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.roles import holds_words
from goldkey.tables.table import Table

MOST_RANKINGS = 200
_MOST_SPARE = 30
"""Beyond these columns, only its name can mark one as the groups, so that width costs little."""

_ODDS = 100
"""An order that chance gives less often than once in so many tables was meant."""


@dataclass
class ListReader:
    """Reads the ranked lists, and gathers what there is to say about them and their gold.

    Attributes:
        may_group: Whether a column that is named for groups is used without asking.
        names: Each name by which an option may call a ranking.
        backwards: The rankings that may run from low to high, with the reason to think so.
        spare: The columns with no role, in lists that are read as one.
    """

    options: ListOptions
    may_group: bool = False
    notes: list[str] = field(default_factory=list)
    inputs: list[InputSummary] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    backwards: dict[str, str] = field(default_factory=dict)
    spare: set[str] = field(default_factory=set)

    def read_all(self, sources: dict[str, Source]) -> list[ItemList]:
        options, tables = self.options, [source.table for source in sources.values()]
        for role, column in [*(("score", c) for c in options.score), ("strata", options.strata)]:
            if column is not None and not any(present(table, [column], role) for table in tables):
                tables[0].column(str(column), role)  # Raises, and lists the columns.
        lists = [self._read(source, name, len(sources) == 1) for name, source in sources.items()]
        names = [ranking.name for found in lists for ranking in found.rankings]
        if len(names) > MOST_RANKINGS:
            raise InputError(f"there may be at most {MOST_RANKINGS} rankings, not {len(names)}")
        for parameter in "lower_is_better", "higher_is_better":
            for name in set(getattr(options, parameter)) - {OTHERS, *self.names}:
                choices = f"give {option(parameter)} one of {listed(names)}"
                raise InputError(f"there is no ranking {quoted(name)}; {choices}")
        if 0 < len(bare := [found.name for found in lists if found.groups is None]) < len(lists):
            raise InputError(f"{bare[0]} has no groups, as the others do; give {option('group')}")
        return lists

    def rows(self, source: Source, rankings: Sequence[Ranking] = ()) -> ItemList:
        """Any input, a gold too, once its columns are known."""
        table, group, strata = source.table, source.group, source.strata
        found = ItemList(
            table.name,
            table.where,
            _names(table, source.item) if source.item else pl.Series(dtype=pl.String),
            self._marks(table, source.truth, expects_grades=bool(group) or not rankings),
            rankings,
            _names(table, [group]).alias(group) if group else None,
            _strata(table, strata).alias(strata) if strata else None,
        )
        counts = {"items": len(table)}
        first = [x[0] for x in (found.groups, found.items) if x is not None and len(x)]
        first += [ranking.shown(ranking.scores[:1])[0] for ranking in rankings[:2] if source.score]
        if found.groups is not None:
            counts["groups"] = found.groups.rle().struct.field("value").n_unique()
        if (values := found.marks) is not None:
            counts["positives"] = int(np.count_nonzero(values))
            first.append("NY"[int(values[0])] if values.dtype == bool else values[0])
        has_columns = table.format not in ("list", "items", "nltk", "values", "nested dict")
        shown = {role: getattr(source, role) for role in ROLES if has_columns}
        self.inputs.append(table.summary(shown, record_text(*first), **counts))
        return found

    def _marks(self, table: Table, column: str | None, expects_grades: bool) -> Array | None:
        options, rows = self.options, len(table)
        if options.has_marks_apart:
            table, column = table_of_data({"truth": options.truth}, "the input"), "truth"
            if len(table) != rows:
                raise InputError(f"{len(table):,} marks for {rows:,} rows; give one each")
        if column is None:
            return None
        return columns.read_marks(table, column, options.positive, self.notes, expects_grades)

    def _read(self, source: Source, name: str, is_alone: bool) -> ItemList:
        table = source.table
        self.notes += table.notes
        # A format that fixes the items fixes the groups too.
        seeks_group = not (self.options.group or source.group or source.item)
        self._assign_columns(source, name, is_alone, seeks_group)
        scores, spare = source.score, [c for c in source.free() if c != table.index_column]
        # A ranking goes by its column's name; among several files, by its file's.
        titles = {column: column if is_alone else f"{name}: {column}" for column in scores}
        if len(scores) == 1 and not (is_alone and table.has_header):
            titles = {scores[0]: name}
        self.names |= {name, table.name, *scores, *titles.values()}
        rankings = [self._ranking(source, column, name, titles[column]) for column in scores]
        found = self.rows(source, rankings or [self._row_order(table, name, spare)])
        if table.format == "nsp" or columns.is_collocation_table(table):
            forms = table.text("form") if "form" in spare else None
            return replace(found, name=name, forms=forms, is_from_corpus=True)
        if seeks_group and not source.group:
            _require_one_list(source, spare[:_MOST_SPARE], found)
            self.spare.update(spare)
        return replace(found, name=name)

    def _assign_columns(self, source: Source, name: str, is_alone: bool, seeks_group: bool) -> None:
        """Options and names decide first; then a role takes the only column that could serve."""
        table, options = source.table, self.options
        if options.group == POOL:
            source.group = None
        elif options.group is not None and not source.group:
            source.group = table.column(str(options.group), "group")
        if options.needs_marks and options.truth is not None:
            source.truth = table.column(options.truth, "truth")
        source.score = present(table, options.score, "score") or source.score
        given = [table.column(column, "item") for column in options.item]
        source.item = given or source.item or columns.named_items(source)
        source.strata = next(iter(present(table, [options.strata], "strata")), None)
        if options.needs_marks and not source.truth:
            source.truth = columns.truth_column(source, options)
        if seeks_group:
            source.group = self._named_group(source)
        if not source.item:
            has_marks = options.needs_marks or options.has_marks_apart
            source.item = columns.unnamed_items(source, not has_marks, is_alone)
        source.score = source.score or self._score_columns(source, name)

    def _named_group(self, source: Source) -> str | None:
        table, named = source.table, columns.named_groups(source)
        if self.may_group:
            return columns.choose(table, named, columns.GROUP)
        for column in (c for c in named if 1 < table.frame[c].n_unique() < len(table)):
            raise ask_for_groups(table, column)
        return None

    def _score_columns(self, source: Source, name: str) -> list[str]:
        table, options = source.table, self.options
        unstratified = replace(source, strata=None)  # The strata may be bands of a score.
        if columns.is_collocation_table(table):
            return columns.measures(unstratified)
        if options.every_score or column_key(source.strata or "") in columns.MEASURES:
            source = unstratified
        ranks = unstratified.free(["rank"])
        if options.every_score or options.has_marks_apart:
            named, numeric = unstratified.free(columns.SCORES), columns.numeric_columns(source)
            # A constant, such as a corpus's size, ranks nothing.
            varied = [c for c in numeric if (table.frame[c] != table.frame[c][0]).any()] or numeric
            return [c for c in table.columns if c in named or c in varied] or ranks
        if score := columns.choose(table, unstratified.free(), columns.SCORE):
            is_lower = options.is_lower_better(name, table.name, score)
            rivals = (c for c in ranks if c != score and not _agree(source, c, score, is_lower))
            return several(table.only([score, *rivals], "score"))
        numeric = columns.numeric_columns(source)
        if all(column_key(column) in columns.MEASURES for column in numeric):
            return numeric
        return several(columns.choose(table, numeric, columns.NUMERIC_SCORE))

    def _ranking(self, source: Source, column: str, name: str, title: str) -> Ranking:
        table = source.table
        scores: Array = table.numbers(column).to_numpy()
        groups = table.frame[source.group] if source.group else None
        is_lower = self.options.is_lower_better(name, table.name, column, title)
        if is_lower is None and not table.has_header and _counts_places(table, scores, groups):
            self.notes.append(f"{table.name}: read column {column} as ranks")
            is_lower = True
        if is_lower or column_key(column) == "rank":
            return Ranking(title, reversed_order(scores), is_reversed=True)
        if is_lower is None and not self.options.has_marks_apart:
            is_whole = table.format == "list" and source.item and scores.dtype.kind == "i"
            may_be_ranks = is_whole and len(scores) > 2 and scores[0] < scores[-1]
            if may_be_ranks and never_falls(scores, None):
                hint = f"({option('format', 'items')} keeps numbers in the items)"
                reason = f"rises from {scores[0]} to {scores[-1]} {hint}"
                raise ask_direction(title, reason)
            if is_sorted_rising(scores, groups, len(source.score)):
                self.backwards[title] = "is sorted by rising score"
        low_names = [x for x in (column, title) if x in columns.LOW_IS_BEST]
        if is_lower is None and low_names:
            self.backwards[title] = f"may run from low to high, by the name {quoted(low_names[0])}"
        return Ranking(title, scores)

    def _row_order(self, table: Table, name: str, spare: Sequence[str]) -> Ranking:
        for column in columns.without_row_numbers(table, spare):
            cells = table.sample(column) if columns.is_plain(table, column) else []
            digits = sum(bool(re.match(r"\W*\d", cell)) for cell in cells)
            if 2 * digits > len(cells) and not table.is_numeric(column):
                remedy = "write scores as plain numbers, or remove the column to rank by row order"
                raise table.bad_cell(0, column, remedy)
        if spare or self.options.strata or self.options.is_lower_better(name):
            self.notes.append(f"{name} is read best first, as no {option('score')} names a column")
        return Ranking(name, ~np.arange(1, len(table) + 1), is_reversed=True, has_scores=False)


def _require_one_list(source: Source, spare: list[str], found: ItemList) -> None:
    table, items = source.table, source.item
    if len(items) > 1 and not table.has_header:  # The first column may hold documents, not words.
        if any(" " in cell for cell in table.sample(items[-1])):
            raise ask_for_groups(table, items[0])
        spare = [items[0], *spare]
    for column in spare:
        # With no column of items, any other of words may hold them.
        others = (table.frame[c] for c in spare if c != column and holds_words(table, c))
        cells = found.items if items else next(others, found.items)
        if columns.is_plain(table, column) and splits_list(table, column, cells, found):
            raise ask_for_groups(table, column)


def _agree(source: Source, rank: str, score: str, is_lower: bool | None) -> bool:
    """Whether the scores put each group's rows in the order of the ranks."""
    table, group = source.table, source.group
    cells = {"rank": table.numbers(rank), "score": table.numbers(score)}
    frame = pl.DataFrame({"group": table.frame[group] if group else 0, **cells})
    frame = frame.sort("group", "rank", "score", descending=[False, not is_lower, False])
    return never_falls(frame["score"].to_numpy(), frame["group"])


def _counts_places(table: Table, numbers: Array, groups: pl.Series | None) -> bool:
    """Whether they run 1, 2, 3… in each group, as in MS MARCO's runs."""
    if groups is None or table.lines is None or table.format == "trec":
        return False
    sizes = groups.rle().struct.field("len")
    places = pl.int_ranges(1, sizes + 1, eager=True).explode().to_numpy()
    return len(sizes) < len(places) and np.array_equal(numbers, places)


def _names(table: Table, named: Sequence[str]) -> pl.Series:
    """The items or groups in these columns. TREC's are never empty or padded."""
    if (cells := table.frame[named[0]]).dtype == pl.List(pl.String):  # NLTK's tuples in a frame.
        table = replace(table, data=table.frame.with_columns(cells.list.join(" ")))
    return cells if table.format == "trec" else table.joined(named)


def _strata(table: Table, column: str) -> pl.Series:
    return table.numbers(column) if table.is_numeric(column) else table.names(column)


def direction_signature(options: ListOptions) -> str:
    """The usual direction, and the rankings that have the other."""
    usual, others = "higher", options.lower_is_better
    if OTHERS in others:
        usual, others = "lower", options.higher_is_better
    return "-but-".join([usual, *(Path(name).name for name in others)])


def never_falls(scores: Array, groups: pl.Series | None) -> bool:
    """From one row to the next of the same group."""
    return not ((scores[1:] < scores[:-1]) & _continues(groups)).any()


def _continues(groups: pl.Series | None) -> Any:
    return np.True_ if groups is None else groups.eq_missing(groups.shift()).to_numpy()[1:]


def is_sorted_rising(scores: Array, groups: pl.Series | None, rankings: int) -> bool:
    """n scores rise by chance once in n! times, and each of a table's rankings has that chance."""
    top = None if groups is None else groups[:1000]  # Most lists fall at once.
    if not (never_falls(scores[:1000], top) and never_falls(scores, groups)):
        return False
    continues = np.broadcast_to(_continues(groups), len(scores) - 1)
    rises = np.bincount((~continues).cumsum(), continues & (scores[1:] > scores[:-1]))
    return sum(map(lgamma, rises + 2)) > log(_ODDS * rankings)


def ask_direction(name: str, reason: str) -> InputError:
    return InputError(
        f"the ranking {quoted(name)} {reason}; if low scores are its best, add "
        f"{option('lower_is_better', name)}; if high ones are, {option('higher_is_better', name)}"
    )


def require_right_way_round(judged: Judged, backwards: dict[str, str]) -> None:
    """Ask about a list that may run from low to high, if its positives do have the lower scores."""
    for ranking in (ranking for ranking in judged.rankings if ranking.name in backwards):
        groups = 0 if judged.groups is None else judged.groups.ids
        frame = pl.DataFrame({"score": ranking.scores, "truth": judged.truth, "group": groups})
        frame = frame if ranking.held is None else frame.filter(ranking.held)
        from_middle = (pl.col("score").rank() - (pl.len() + 1) / 2).over("group")
        if frame.select(from_middle.filter("truth").sum()).item() < 0:
            raise ask_direction(ranking.name, f"{backwards[ranking.name]}, and is better that way")


def ask_for_groups(table: Table, column: str) -> InputError:
    return InputError(
        f"{table.name} seems to hold a list for each value of column {quoted(column)}; judge each "
        f"apart with {option('group', column)}, or all as one with {option('group', POOL)}"
    )


def splits_list(table: Table, column: str, items: pl.Series, listed: ItemList) -> bool:
    """Whether the items repeat under a column's values, or the ranking starts again with each."""
    groups, is_kind = table.frame[column], column_key(column) in columns.KINDS
    is_fractions = table.is_numeric(column) and "." in "".join(table.sample(column))
    is_verdict = columns.TRUE.search(column) or columns.PREDICTED.search(column)
    is_other = is_fractions or is_verdict or columns.is_count(column)
    if is_other or not 1 < groups.n_unique() <= len(table) / 2:
        return False
    if repeats := len(items) - items.n_unique():
        # A tenth of the rows; for kinds a third, since many words have two parts of speech.
        explained = pl.DataFrame({"item": items, "group": groups}).n_unique() - items.n_unique()
        if 2 * explained > repeats and explained >= len(items) / (3 if is_kind else 10):
            return True
    # Sorting by marks, counts or kinds makes blocks too, in each of which the scores fall.
    is_sort_key = is_kind or table.is_numeric(column) or table.is_marks(column)
    rankings = (r for r in listed.rankings if column_key(r.name) == "rank" or not is_sort_key)
    return len(groups.rle()) == groups.n_unique() and any(
        never_falls(r.scores[::-1], groups.reverse()) and not never_falls(r.scores[::-1], None)
        for r in rankings
    )
