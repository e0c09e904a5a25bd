"""From a gold table to its items and marks. The ranked lists settle what it leaves open."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from goldkey.arrays import Array
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.items import count_shared
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers import marks, plain, pooling, roles
from goldkey.rankings.readers.lists import ListReader, has_column, names_in, summary
from goldkey.rankings.readers.source import Source
from goldkey.rankings.readers.table import with_settled_header
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

_HIGHEST_GRADE = 10
_MAY_MEAN_WRONG = (
    r"(?i)^\s*(y|n|yes|no|true|false|o|none|bad|wrong|incorrect|invalid|irrelevant|reject(ed)?"
    r"|neg(ative)?|no[nt]?[ _-].*|nonterm)\s*$"
)


def read_gold(source: Source, lists: Sequence[ItemList], reader: ListReader) -> ItemList:
    """`reader` holds the user's options, and gets the notes."""
    candidates = pl.concat(found.items for found in lists if found.items is not None)
    table = with_settled_header(source, candidates).table
    if table.format == "list" and "item" in table.frame.columns:
        table = plain.without_scores(table, candidates)
    reader.notes += table.notes
    group = source.group or _group_column(table, lists[0].groups, reader)
    given = [source.item] if source.item else [c for c in reader.items if has_column(table, c)]
    items = roles.named_item_columns(table, given, [group])
    if not source.item and not reader.truth and not reader.positive:
        items = _word_columns(table, group, candidates) or items
    truth = None
    if table.frame.width > max(len(items), 1) + bool(group) or reader.truth or reader.positive:
        truth = _truth_column(table, group, items, reader)
    items = [c for c in items if c != truth] or _item_columns(table, [group, truth], candidates)
    if lists[0].groups is None and not reader.pools(table):
        _require_one_gold(source, table, [truth, *items], lists)
    if truth is None and not source.item:
        _require_all_positive(table, [group, *items], reader)
    found = ItemList(
        table.name,
        names_in(table, items),
        None if truth is None else _marks(table, truth, reader),
        (),
        table.where,
        table.names(group) if group and lists[0].groups is not None else None,
    )
    reader.inputs.append(summary(table, {"group": group, "item": items, "truth": truth}, found))
    if reader.positive and truth and found.marks is not None and _names_kinds(table, truth):
        return replace(found.taking(found.marks.nonzero()[0]), marks=None)
    return found


def _group_column(table: Table, groups: pl.Series | None, reader: ListReader) -> str | None:
    """The lists' group column, under whatever name the gold has it."""
    if groups is None:
        return None
    if table.has_header and has_column(table, groups.name):
        return table.column(groups.name, "group")
    known = groups.unique().cast(pl.String).implode()
    plain_columns = [c for c in table.frame.columns if marks.is_plain(table.frame[c])]
    sharing = [c for c in plain_columns if table.text(c).str.strip_chars().is_in(known).any()]
    for tier in names.QUERIES, names.GROUPS:
        if named := table.columns_named(tier):
            return next((column for column in named if column in sharing), named[0])
    if table.frame.width > 1 and sharing and not marks.is_marks(table, sharing[0]):
        return sharing[0]
    reader.notes.append(
        f"{table.name} has no column {quoted(groups.name)}, so it serves every group"
    )
    return None


def _truth_column(
    table: Table, group: str | None, items: Sequence[str], reader: ListReader
) -> str | None:
    taken = [group, *items]
    if not items and reader.truth is None:
        # The only column that could hold the items does, even if it is named `label` or `gold`.
        texts = roles.text_columns(table, taken)
        if len(texts) == 1 and not marks.has_class(table, texts[0], reader.positive):
            table = replace(table, data=table.frame.drop(texts))
    if truth := marks.truth_column(table, reader.truth, taken, reader.positive):
        return truth
    if reader.positive:
        raise InputError(
            f"{table.name} has no column with the class {listed(reader.positive)}; "
            f"give {option('truth')} one of {listed(table.frame.columns)}"
        )
    free = roles.free_columns(table, [*taken, *roles.row_number_columns(table)])
    return table.only(
        [column for column in free if _is_grades(table, column, bool(group))], "truth"
    )


def _word_columns(table: Table, group: str | None, candidates: pl.Series) -> list[str]:
    """All columns of a gold with no header, if together they spell listed items: `say`, `no`."""
    columns = roles.free_columns(table, [group])
    if len(columns) < 2 or (table.has_header and table.format != "list"):
        return []
    if any(table.frame[column].dtype != pl.String for column in columns):
        return []
    matches = count_shared(_spelled(table, columns), candidates)
    if matches and marks.is_marks(table, columns[-1]):
        return columns if matches >= count_shared(_spelled(table, columns[:-1]), candidates) else []
    return columns if matches else []


def _spelled(table: Table, columns: Sequence[str]) -> pl.Series:
    cells = pl.DataFrame([table.text(column) for column in columns])
    return cells.select(pl.concat_str(pl.all(), separator=" ")).to_series()


def _is_grades(table: Table, column: str, is_grouped: bool) -> bool:
    """Small whole numbers: with a 0 among them, or laid out as qrels, which need none."""
    if not table.is_numeric(column):
        return False
    if names.is_count(column) or column_key(column) in (*names.WEAK_ITEMS, *names.GROUPS):
        return False
    values = table.frame[column].cast(pl.Float64, strict=False)
    is_small = (values == values.round()) & (values.abs() <= _HIGHEST_GRADE)
    is_qrels = is_grouped and (column_key(column) == "score" or not table.has_header)
    return bool(is_small.all(ignore_nulls=False) and (is_qrels or (values <= 0).any()))


def _item_columns(table: Table, taken: roles.Taken, candidates: pl.Series) -> list[str]:
    """Of several columns of text, one may be the item and the others its classes."""
    texts = roles.text_columns(table, taken)
    if len(texts) > 1:
        if not table.has_header and count_shared(_spelled(table, texts), candidates):
            return texts
        matches = [count_shared(table.text(column), candidates) for column in texts]
        if max(matches):
            return [texts[matches.index(max(matches))]]
    if items := roles.unnamed_item_columns(table, taken, needed=True, wanted=True):
        return items
    raise InputError(f"{table.name} has no column of items; give the right items, not just marks")


def _require_one_gold(
    source: Source, table: Table, taken: roles.Taken, lists: Sequence[ItemList]
) -> None:
    """A gold for several queries cannot judge one list."""
    free = roles.free_columns(table, taken)
    for column in free:
        is_group = column == source.group or column_key(column) in names.QUERIES
        if is_group and table.frame[column].n_unique() > 1:
            raise InputError(
                f"{table.name} judges items for each {column}, but {lists[0].name} is one list; "
                f"name its column with {option('group')}, "
                f"or pool the gold with {option('group', pooling.POOL)}"
            )


def _require_all_positive(table: Table, taken: roles.Taken, reader: ListReader) -> None:
    """Refuse a gold whose other columns may say that some of its items are wrong."""
    others = roles.free_columns(table, [*taken, *roles.row_number_columns(table)])
    for column in others:
        is_neutral = column_key(column) in (*names.GROUPS, *names.ATTRIBUTES)
        if is_neutral or not marks.is_plain(table.frame[column]):
            continue
        cells = table.text(column)
        has_two_values = cells.n_unique() == 2 < len(cells) and not names.is_count(column)
        pattern = r"^\s*0([.,]0*)?\s*$" if table.is_numeric(column) else _MAY_MEAN_WRONG
        if has_two_values or cells.str.contains(pattern).any():
            found = "has two values" if has_two_values else "holds"
            raise InputError(
                f"{table.name}: column {quoted(column)} {found} "
                f"({listed(cells.unique(maintain_order=True), 6)}), so it may say which items are "
                f"right; name each positive one with {option('positive')}, or remove the column"
            )
    if others:
        reader.notes.append(
            f"{table.name}: every item is positive, whatever its value in column "
            f"{listed(others, 4)}; {option('positive')} keeps only some values"
        )


def _marks(table: Table, column: str, reader: ListReader) -> Array:
    return marks.read_marks(table, column, reader.positive, reader.notes, expects_grades=True)


def _names_kinds(table: Table, column: str) -> bool:
    """Whether a column sorts right items into kinds, and does not tell right from wrong.

    Such a gold is complete: an item that it omits is wrong, and not merely unjudged.
    """
    cells = table.text(column)
    is_verdict = table.is_numeric(column) or cells.str.contains(_MAY_MEAN_WRONG).any()
    return not is_verdict and cells.n_unique() > 2
