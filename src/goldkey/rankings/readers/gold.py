"""From a gold to its items and marks. Where no name tells its items, their matches do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.matching import Keys, folded
from goldkey.rankings.readers import columns, plain
from goldkey.rankings.readers.columns import Columns, Taken, free
from goldkey.rankings.readers.lists import ListReader
from goldkey.rankings.readers.objects import FORMS
from goldkey.rankings.readers.source import POOL, Source
from goldkey.rankings.readers.table import OVER_WORDS
from goldkey.tables.names import column_key
from goldkey.tables.roles import holds_words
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
        table, options, groups = self._table(source), self.reader.options, self.lists[0].groups
        self.reader.notes += table.notes
        group = source.group or (None if groups is None else self._group_column(table, groups))
        items = [source.item] if source.item else self._item_columns(table, group)
        taken, truth = [group, *items, FORMS], None
        if free(table, taken) or options.truth or options.classes:
            truth = columns.truth_column(table, options, taken)
            taken += columns.row_numbers(table)
            grades = (c for c in free(table, taken) if _is_grades(table, c, bool(group)))
            truth = truth or table.only(list(grades), "truth")
        if groups is None and options.group != POOL:
            self._require_one_gold(table, group, [*taken, truth])
        if truth is None and not source.item:
            self._require_all_positive(table, free(table, taken))
        roles = Columns(None if groups is None else group, items, [], truth)
        found = self.reader.rows(table, roles)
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
            if options.classes or (may_split and self._matches(bare) > self._matches(lines)):
                return plain.split(table, replace(options, is_gold=True))
        elif source.file and table.has_header and len(table.columns) > 1:
            names = [re.sub(r" \(\d+\)$", "", name) for name in table.columns]  # As it was typed.
            has_marks = table.is_marks(table.columns[-1])
            cells = names if table.header_is_guess else [] if has_marks else names[:1]
            items = [cell for cell in cells if column_key(cell) not in {*OVER_WORDS, "word"}]
            is_words = not any(map(table.is_numeric, table.columns))
            if is_words and self._matches(pl.Series([" ".join(names), *items])):
                whole = source.file.table(header=False)  # Its titles must stay titles.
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

    def _item_columns(self, table: Table, group: str | None) -> list[str]:
        options = self.reader.options
        taken = [group, table.column(options.truth, "truth") if options.truth else None]
        given = columns.present(table, options.items, "item")
        if named := columns.named_items(table, given, taken):
            return named
        spare = [column for column in free(table, taken) if columns.is_plain(table, column)]
        choices = [[column] for column in spare]
        if not table.has_header:  # An n-gram's words, perhaps with a mark after them.
            choices = [spare[:size] for size in range(len(spare), 1, -1)] + choices
        if len(choices) > 1 or spare != free(table, taken):
            joined = (pl.concat_str(map(table.text, c), separator=" ") for c in choices)
            matches = [self._matches(pl.select(items).to_series()) for items in joined]
            if any(matches):
                return choices[matches.index(max(matches))]
        if lists := free(table, [*taken, *spare]):
            remedy = "if they are the items, keep only a column of queries or documents before it"
            raise InputError(f"{table.name}: column {quoted(lists[0])} holds lists; {remedy}")
        return columns.unnamed_items(table, taken, required=True, wanted=True)

    def _require_one_gold(self, table: Table, group: str | None, taken: Taken) -> None:
        """Ask about a column that is named for queries, or of words that the list has too."""
        others = free(table, [*taken, *table.columns_named(columns.KINDS)]) * table.has_header
        in_both = [c for c in others if c in self.reader.spare and holds_words(table, c)]
        groups = [group, *free(table, taken, columns.QUERIES), *in_both]
        for column in (c for c in groups if c and table.frame[c].n_unique() > 1):
            named = option("group", column if column in self.reader.spare else None)
            raise InputError(
                f"{table.name} judges items for each {column}, but {self.lists[0].name} is one "
                f"list; name the list's column with {named}, or pool with {option('group', POOL)}"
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
