"""From a gold to its items and marks. Where no name tells its items, their matches do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.matching import Keys, folded
from goldkey.rankings.readers import columns, plain
from goldkey.rankings.readers.lists import ListReader
from goldkey.rankings.readers.objects import FORMS
from goldkey.rankings.readers.source import POOL, ListOptions, Source
from goldkey.rankings.readers.table import OVER_WORDS
from goldkey.tables.names import column_key
from goldkey.tables.roles import Role, holds_words
from goldkey.tables.table import Table

_HIGHEST_GRADE = 10
# A bare N may be a noun; as "no", it comes with a Y.
_VERDICT = (
    r"(?i)^\s*(y|yes|no|true|false|o|none|bad|wrong|incorrect|invalid|irrelevant|reject(ed)?"
    r"|neg(ative)?|no[nt]?[ _-].*|nonterm)\s*$"
)


@dataclass
class GoldReader:
    lists: Sequence[ItemList]
    reader: ListReader
    """It holds the user's options, and gets the notes."""

    def read(self, source: Source) -> ItemList:
        table = source.table = self._table(source)
        options, groups, is_fixed = self.reader.options, self.lists[0].groups, bool(source.item)
        self.reader.notes += table.notes
        if groups is not None and not source.group:
            source.group = self._group_column(table, groups)
        if options.truth is not None:
            source.truth = table.column(options.truth, "truth")
        source.item = source.item or self._item_columns(source)
        truth = source.truth = source.truth or _truth_column(source, options)
        others = columns.without_row_numbers(table, source.free())
        if groups is None and options.group != POOL:
            self._require_one_gold(source, others)
        if truth is None and not is_fixed:
            self._require_all_positive(table, others)
        found = self.reader.rows(replace(source, group=None) if groups is None else source)
        if truth and found.marks is not None and _names_kinds(table, truth):
            return replace(found.taking(found.marks.nonzero()[0]), marks=None)
        return replace(found, forms=table.frame[FORMS]) if FORMS in table.columns else found

    @cached_property
    def _listed(self) -> Keys:
        return Keys(folded(pl.concat(found.items for found in self.lists)))

    def _matches(self, cells: pl.Series) -> int:
        return len(self._listed.matches(Keys(folded(cells)))[0])

    def _table(self, source: Source) -> Table:
        """`web 2.0` may be an item with its score, and `term,limit` a header; the matches tell."""
        table, options = source.table, self.reader.options
        if table.format == "list":
            bare = plain.bare(lines := table.frame["item"])
            may_split = 2 * (bare != lines).sum() > len(lines)
            if options.positive or (may_split and self._matches(bare) > self._matches(lines)):
                return plain.split(table, replace(options, is_gold=True))
        elif source.file and table.has_header and len(table.columns) > 1:
            names = [re.sub(r" \(\d+\)$", "", name) for name in table.columns]  # As it was typed.
            has_marks = table.is_marks(table.columns[-1])
            cells = names if table.header_is_guess else [] if has_marks else names[:1]
            items = [cell for cell in cells if column_key(cell) not in {*OVER_WORDS, "word"}]
            is_words = not any(map(table.is_numeric, table.columns))
            if is_words and self._matches(pl.Series([" ".join(names), *items])):
                whole = source.file.table(header=False)  # Now with its titles as rows, to cut off.
                return replace(whole.take(slice(-len(table) - 1, None)), notes=table.notes)
        if not len(table):
            raise InputError(f"{table.name} has no items")
        return table

    def _group_column(self, table: Table, groups: pl.Series) -> str | None:
        """The lists' column of groups, under whatever name the gold has it."""
        if table.has_header and (same := columns.present(table, [groups.name], "group")):
            return same[0]
        known = folded(groups.unique().cast(pl.String)).implode()
        named = table.columns_named(columns.QUERIES) or table.columns_named(columns.GROUPS)
        # Marks such as 1 and 0 may equal the numbers of queries, which usually stand first.
        others = [c for c in table.columns if c == table.columns[0] or not table.is_marks(c)]
        for column in named or others * (len(table.columns) > 1):
            cells = table.text(column).unique() if columns.is_plain(table, column) else None
            if cells is not None and folded(cells).is_in(known).any():
                return column
        if not named:
            note = f"{table.name} has no column {quoted(groups.name)}, so it serves every group"
            self.reader.notes.append(note)
        return next(iter(named), None)

    def _item_columns(self, source: Source) -> list[str]:
        table, given = source.table, self.reader.options.item
        if named := columns.present(table, given, "item") or columns.named_items(source):
            return named
        spare = [column for column in source.free() if columns.is_plain(table, column)]
        lists = [column for column in source.free() if column not in spare]
        choices = [[column] for column in spare]
        if not table.has_header:  # An n-gram's words, perhaps with a mark after them.
            choices = [spare[:size] for size in range(len(spare), 1, -1)] + choices
        if len(choices) > 1 or lists:
            joined = (pl.concat_str(map(table.text, c), separator=" ") for c in choices)
            matches = [self._matches(pl.select(items).to_series()) for items in joined]
            if any(matches):
                return choices[matches.index(max(matches))]
        if lists:
            remedy = "if they are the items, keep only a column of queries or documents before it"
            raise InputError(f"{table.name}: column {quoted(lists[0])} holds lists; {remedy}")
        return columns.unnamed_items(source, required=True)

    def _require_one_gold(self, source: Source, others: list[str]) -> None:
        """Ask about a column that is named for queries, or of words that the list has too."""
        table = source.table
        named = [c for c in others if table.has_header and column_key(c) not in columns.KINDS]
        in_both = [c for c in named if c in self.reader.spare and holds_words(table, c)]
        groups = [source.group, *(c for c in others if column_key(c) in columns.QUERIES), *in_both]
        for column in (c for c in groups if c and table.frame[c].n_unique() > 1):
            remedy = option("group", column if column in self.reader.spare else None)
            raise InputError(
                f"{table.name} judges items for each {column}, but {self.lists[0].name} is one "
                f"list; name the list's column with {remedy}, or pool with {option('group', POOL)}"
            )

    def _require_all_positive(self, table: Table, others: list[str]) -> None:
        """Refuse a gold whose other columns may say that some of its items are wrong."""
        neutral = table.columns_named([*columns.GROUPS, *columns.ATTRIBUTES])
        for column in (c for c in others if c not in neutral and columns.is_plain(table, c)):
            verdict = r"^\s*0([.,]0*)?\s*$" if table.is_numeric(column) else _VERDICT
            is_binary = columns.is_binary(table, column) and not columns.is_count(column)
            if is_binary or table.text(column).str.contains(verdict).any():
                raise columns.ask_for_classes(
                    table, column, "which may be marks (if not, remove it)"
                )
        if others and table.format not in ("list", "nltk"):
            self.reader.notes.append(
                f"{table.name}: every item is positive, whatever its value in column "
                f"{listed(others, 4)}; {option('positive')} keeps only some values"
            )

    def of_lexicon(self, forms: pl.DataFrame) -> ItemList:
        """The listed forms, and the entries of the candidates' lengths that have none."""
        lengths = self._listed.items.str.count_matches(" ", literal=True).unique().implode()
        found = forms.filter(pl.col("form").is_in(self._listed.items.implode()))
        unlisted = forms["entry"].filter(
            forms["entry"].str.count_matches(" ", literal=True).is_in(lengths)
            & ~forms["entry"].is_in(found["entry"].implode())
        )
        items = pl.concat([found["form"], unlisted]).unique(maintain_order=True)
        return ItemList("WordNet", lambda row: "WordNet", items if len(items) else forms["entry"])


def _truth_column(source: Source, options: ListOptions) -> str | None:
    """As in a list, or else the only column of grades."""
    table, spare = source.table, columns.without_row_numbers(source.table, source.free())
    is_grades = partial(_is_grades, is_grouped=bool(source.group))
    grades = Role("truth", candidate=is_grades, required=False)
    return columns.truth_column(source, options) or columns.choose(table, spare, grades)


def _is_grades(table: Table, column: str, is_grouped: bool) -> bool:
    """Small whole numbers: with a 0 among them, or laid out as qrels, which need none."""
    is_other = columns.is_count(column) or column_key(column) in columns.WEAK_ITEMS + columns.GROUPS
    if is_other or not table.is_numeric(column):
        return False
    values = table.frame[column].cast(pl.Float64, strict=False)
    is_small = (values == values.round()) & (values.abs() <= _HIGHEST_GRADE)
    is_qrels = is_grouped and (column_key(column) == "score" or not table.has_header)
    return bool(is_small.all(ignore_nulls=False) and (is_qrels or (values <= 0).any()))


def _names_kinds(table: Table, column: str) -> bool:
    """Whether a column sorts right items into kinds, and does not tell right from wrong.

    Such a gold is complete: an item that it omits is wrong, and not merely unjudged.
    """
    values = () if table.is_numeric(column) else table.text(column).unique()
    return len(values) > 2 and not pl.Series(values).str.contains(_VERDICT).any()
