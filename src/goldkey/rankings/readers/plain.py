"""Plain lists: one item a line, perhaps with a number before or after it, and a mark last."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.rankings.readers import columns
from goldkey.rankings.readers.columns import SIGNED_MARKS
from goldkey.rankings.readers.source import ListOptions, Source
from goldkey.tables.header import count_known, is_header
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table
from goldkey.tables.names import column_key
from goldkey.tables.numbers import NUMBER
from goldkey.tables.table import HEAD_ROWS, Table

HEADERS = {*columns.ITEMS, *columns.TRUTH, *columns.SCORES, "rank", "label"}
"""A line with two of these is a header, whatever stands between them."""

_NUMBER = rf"(?:{NUMBER}(?:\s%)?|[+−-]?[iI]nf)"
_COMMENT = r"#+(\s|$)"  # A hashtag has no space.
_TITLE = rf"{_COMMENT}|.* .*:$|[-=]{{3,}}$"
_LAST_NUMBER = rf"(?:^|\s)({_NUMBER}|\({_NUMBER}\))$"
_FIRST_NUMBER = rf"^({_NUMBER}[):]?)\s"


def read(file: InputFile, options: ListOptions) -> Source:
    table = replace(line_table(file.text, file.path), format="list")
    top, skipped = table.sample("item"), _TITLE if file.header is None else _COMMENT
    count = next((row for row, line in enumerate(top) if not re.match(skipped, line)), len(top))
    if count == len(table):
        raise InputError(f"{file.path} is empty")
    if count := count + bool(file.header):
        note = f"{table.where(0)}: passed over {quoted(top[0])}"
        table = replace(table.take(slice(count, None)), notes=(note,))
    elif file.header is None and count_known(top[:1], columns.OVER_ONE_COLUMN):
        remedy = f"if it is a header, give {table.header_option(True)}"
        table = replace(table, notes=(f"{file.path}: read {quoted(top[0])} as an item; {remedy}",))
    if options.format == "items":  # Numbers stay in the items. With no gold, a mark still ends one.
        table = replace(table, format="items")
        return Source(_with_marks(table, options) if options.needs_marks else table)
    # A gold's lines are split, if at all, once its matches are known.
    spaced = _spaced_columns(table, options)
    return Source(spaced or (table if options.is_gold else split(table, options)))


def split(table: Table, options: ListOptions) -> Table:
    """The lines' items, and their marks and numbers if most lines have them."""
    table = _with_marks(table, options)
    return _with_numbers(table).without_totals() if "item" in table.columns else table


def bare(lines: pl.Series) -> pl.Series:
    """Each line without whatever might be its mark or its numbers."""
    mark = "|".join(map(re.escape, SIGNED_MARKS))
    ends = rf"(?i)^{_NUMBER}[):]?\s+|([\s,;:]+\(?{_NUMBER}\)?)?([\s,;:]+\+?({mark}))?$"
    return lines.str.replace_all(ends, "")


def _spaced_columns(table: Table, options: ListOptions) -> Table | None:
    """Columns with spaces between: under a header of known names, or of nothing but numbers."""
    sample = table.sample("item")
    width = len(names := sample[0].split())
    known = {*HEADERS, *columns.WEAK_TRUTH, *columns.MEASURES, *options.named_columns}
    is_named = len(set(names)) == width > 1 and 2 * count_known(names, known) >= max(width, 3)
    may_be_numbers = options.needs_marks or (options.is_gold and width > 2)
    if may_be_numbers and all(re.fullmatch(rf"({_NUMBER}\s+)+{_NUMBER}", x) for x in sample):
        names, table = [str(n + 1) for n in range(width)], replace(table, has_header=False)
    elif is_named and is_header(names, [line.rsplit(None, width - 1) for line in sample[1:]]):
        table = table.take(slice(1, None))
    else:
        return None
    # Only an item in the first column may hold spaces.
    first = "^(.+?)" if column_key(names[0]) in columns.ITEMS else r"^(\S+)"
    table = with_fields(table, names, first + r"\s+(\S+)" * (width - 1) + "$")
    return replace(table, format="table").without_totals()


def with_fields(table: Table, names: Sequence[str], pattern: str) -> Table:
    """The lines as columns, one for each group of a pattern that every line must match."""
    cells = table.frame["item"].str.extract_groups(pattern)
    frame = cells.struct.rename_fields(names).struct.unnest()
    table.refuse_line(frame[:, 0].is_null(), f"must have the fields {', '.join(names)}; fix it")
    return replace(table, data=frame)


def _with_column(table: Table, items: pl.Series, cells: pl.Series) -> Table:
    frame = table.frame.with_columns(items.str.strip_chars(" \t\xa0,;:"), cells)
    return replace(table, data=frame.drop("item") if (frame["item"] == "").all() else frame)


def _with_marks(table: Table, options: ListOptions) -> Table:
    """Split off the mark, grade or class that ends each line."""
    lines, top = table.frame["item"], _last_words(table.frame["item"].head(HEAD_ROWS))
    has_classes = options.positive and (options.needs_marks or options.is_gold)
    has_grades = options.needs_marks and top.str.contains(r"^[+-]?\d$").all()
    # Where they need not be marks, a few 0s and 1s are scores, and a few `no`s are words.
    marks = [SIGNED_MARKS[word] for word in top.str.to_lowercase() if word in SIGNED_MARKS]
    is_all, is_most = len(marks) == len(top), 2 * len(marks) > len(top) and len(set(marks)) == 2
    is_numbers = 2 * top.str.contains(f"^{_NUMBER}$").sum() > len(top)
    is_marked = (is_all and is_most) if is_numbers else (is_all or is_most)
    if not (options.needs_marks or has_classes or (is_marked and (top != lines[: len(top)]).all())):
        return table
    last = _last_words(lines)
    if not has_classes and not has_grades:
        remedy = f"give {option('gold') if options.needs_marks else option('format', 'items')}"
        remedy = "take the marks off" if options.is_gold else remedy
        is_bare = ~last.str.to_lowercase().is_in(list(SIGNED_MARKS))
        table.refuse_line(is_bare, f"ends in no mark; end each line in Y or N, or {remedy}")
    return _with_column(table, lines.str.strip_suffix(last), last.alias("truth"))


def _last_words(lines: pl.Series) -> pl.Series:
    if lines.str.contains(r" \w$").all():  # Marks of one letter are found without a search.
        return lines.str.tail(1)
    # The comma of `0,1` is a decimal mark, where a space stands before the number.
    return lines.str.extract(r"(\s\d+,\d+|[^\s,;]*)$").str.strip_chars_start()


def _with_numbers(table: Table) -> Table:
    """Split off the score or rank that ends most lines, or else the one that opens them."""
    lines, top = table.frame["item"], table.frame["item"].head(HEAD_ROWS)
    for pattern, side in (_LAST_NUMBER, "last"), (_FIRST_NUMBER, "first"):
        if 2 * top.str.contains(pattern).sum() <= len(top):
            continue
        # Plain numbers are found much faster without the pattern.
        found = lines.str.split(" ").list.last()
        if side == "first" or found.cast(pl.Float64, strict=False).has_nulls():
            found = lines.str.extract(pattern)
        items = lines.str.strip_suffix(found) if side == "last" else lines.str.strip_prefix(found)
        numbers = found.str.strip_chars_end(".):").str.strip_prefix("(")
        whole = numbers.cast(pl.Int64, strict=False)
        is_whole = whole.null_count() == numbers.null_count()
        are_names = is_whole and 2 * items.n_unique() <= len(items)  # `doc 1`, `doc 2`
        if are_names or ((items == "").any() and "truth" not in table.columns):
            continue
        remedy = f"add one, remove the line, or keep numbers with {option('format', 'items')}"
        table.refuse_line(numbers.is_null(), f"has no score, as other lines do; {remedy}")
        is_rank = is_whole and (_are_ranks(whole) or found.str.contains("[0-9][.)]$").all())
        role = "rank" if is_rank and not found[0].startswith("(") else "score"
        note = f"{table.name}: read each line's {side} number as its {role}"
        table = _with_column(table, _without_numbering(items), numbers.alias(role))
        return replace(table, notes=(*table.notes, note))
    return table


def _are_ranks(numbers: pl.Series) -> bool:
    """1, 2, 3… or 0, 1, 2…, in which tied items may share a place: 1, 2, 2, 4."""
    places = pl.int_range(len(numbers), eager=True) + numbers[0]
    is_in_place = numbers.eq_missing(numbers.shift()) | (numbers == places)
    return numbers[0] in (0, 1) and numbers[0] != numbers[-1] and is_in_place.all()


def _without_numbering(items: pl.Series) -> pl.Series:
    """`1. full moon`, `2. hot oven` and so on, without the numbers."""
    top = items.head(HEAD_ROWS)
    is_numbered = len(top) > 1 and all(re.match(rf"{n}[.)]?\s+\S", x) for n, x in enumerate(top, 1))
    return items.str.replace(r"^\d+[.)]?\s+", "") if is_numbered else items
