"""Plain lists: one item a line, perhaps with a number before or after it, and a mark last."""

import re
from dataclasses import replace

import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.rankings.items import count_shared
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers.marks import SIGNED_MARKS
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

_SAMPLE = 200
_NUMBER = r"[+\u2212-]?(?:(?:\d[\d.,]*\d|\d|[.,]\d+)(?:[eE][+\u2212-]?\d+)?(?:\s?%)?|[iI]nf)"
_WHOLE = r"^[+\u2212-]?\d+$"
_LAST_NUMBER = rf"(?:^|\s)({_NUMBER}|\({_NUMBER}\))$"
_FIRST_NUMBER = rf"^({_NUMBER}[.):]?)\s"
_DECIMAL_COMMA = re.compile(r"(?:[^,;\t]*\s)?[+\u2212-]?\d+,\d[\deE%+-]*(\s+[^\s,;]+)?\s*")
_NO_MARK = "ends in no mark; end each line in Y or N"
_GAP = " \t\xa0,;:"


def has_decimal_commas(file: InputFile) -> bool:
    """`full moon 0,9 Y` is not two cells."""
    lines = [line for line in file.opening.split("\n", _SAMPLE)[:_SAMPLE] if line.strip()]
    with_commas = [line for line in lines if "," in line and not line.startswith("# ")]
    return (
        file.suffix not in (".csv", ".tsv")
        and bool(with_commas)
        and all(_DECIMAL_COMMA.fullmatch(line) and len(line.split()) > 1 for line in with_commas)
    )


def read(file: InputFile, hints: Hints) -> Source:
    table = _without_comments(replace(line_table(file.text, file.path), format="list"))
    if table.frame.is_empty():
        raise InputError(f"{file.path} is empty")
    if columns := _spaced_columns(table, hints):
        return Source(columns)
    last = table.frame["item"].head(_SAMPLE).str.extract(r"\s(\S+)$")
    is_graded = hints.needs_marks and last.str.contains(r"^[+-]?\d$").all(ignore_nulls=False)
    if is_graded or hints.has_classes:
        table = _with_last_word_as_truth(table)
    else:
        table = _with_marks(table, hints.needs_marks)
    if "item" in table.frame.columns and not hints.is_gold:
        _require_no_lost_marks(table, hints.gold_items)
        table = _with_numbers(table, hints.gold_items)
        if not hints.lower_is_better:
            _require_no_ranks_as_scores(table)
    return Source(table)


def without_scores(gold: Table, candidates: pl.Series) -> Table:
    """A gold list without the number in each line, unless that is part of an item: `web 2.0`."""
    _require_no_lost_marks(gold, candidates)
    lines = gold.frame["item"]
    if not any(lines.head(_SAMPLE).str.contains(p).all() for p in (_LAST_NUMBER, _FIRST_NUMBER)):
        return gold
    if count_shared(lines, candidates):
        return gold
    return replace(_with_numbers(gold, candidates), notes=gold.notes)


def _rows_from(table: Table, start: int) -> Table:
    lines = None if table.lines is None else table.lines[start:]
    return replace(table, data=table.frame[start:], lines=lines)


def _without_comments(table: Table) -> Table:
    """`# ` opens a comment above the list; a hashtag has no space."""
    is_comment = table.frame["item"].head(_SAMPLE).str.contains(r"^#+(\s|$)").to_list()
    if not (count := [*is_comment, False].index(False)):
        return table
    note = f"{table.where(0)}: read {quoted(table.frame['item'][0])} as a comment"
    return replace(_rows_from(table, count), notes=(note,))


def _spaced_columns(table: Table, hints: Hints) -> Table | None:
    """Columns with spaces between, under a header or of nothing but numbers."""
    lines = table.frame["item"]
    header, sample = lines[0].split(), lines[1:_SAMPLE]
    known = {*names.HEADERS, *names.WEAK_TRUTH, *names.MEASURE_NAMES, *hints.named_columns}
    is_numbers = lines.head(_SAMPLE).str.contains(rf"^(?:{_NUMBER}\s+)+{_NUMBER}$").all()
    if is_numbers and hints.needs_marks:
        header, table = [str(n + 1) for n in range(len(header))], replace(table, has_header=False)
    elif (
        len(set(header)) == len(header) > 1
        and any(column_key(word) in known for word in header)
        and not any(re.fullmatch(_NUMBER, word) for word in header)
        and not sample.is_empty()
        and sample.str.contains(rf"(?:^|\s){_NUMBER}(?:\s|$)").all()
        and (sample.str.count_matches(r"\S+") >= len(header)).all()
        and 2 * sum(column_key(word) in known for word in header) > len(header) - (len(header) > 2)
    ):
        table = _rows_from(table, 1)
    else:
        return None
    # Only an item in the first column may hold spaces.
    first = r"\S+" if column_key(header[0]) not in {*names.ITEMS[0], *names.ITEMS[1]} else ".+?"
    pattern = rf"^({first})" + r"\s+(\S+)" * (len(header) - 1) + "$"
    cells = table.frame["item"].str.extract_groups(pattern).struct.rename_fields(header)
    frame = cells.struct.unnest()
    _refuse_line(table, frame[header[0]].is_null(), f"does not have {len(header)} cells; fix it")
    return replace(table, data=frame, format="table")


def _refuse_line(table: Table, is_bad: pl.Series, complaint: str) -> None:
    if is_bad.any():
        row = is_bad.arg_true()[0]
        raise InputError(f"{table.where(row)}: {quoted(table.frame['item'][row])} {complaint}")


def _with_column(table: Table, items: pl.Series, cells: pl.Series) -> Table:
    frame = table.frame.with_columns(items.str.strip_chars(_GAP), cells)
    return replace(table, data=frame.drop("item") if (frame["item"] == "").all() else frame)


def _with_last_word_as_truth(table: Table) -> Table:
    lines = table.frame["item"]
    last = lines.str.extract(r"[\s,;]([^\s,;]+)$")
    _refuse_line(table, last.is_null(), "ends in no class or grade; end each line in one")
    return _with_column(table, lines.str.strip_suffix(last), last.alias("truth"))


def _with_marks(table: Table, needed: bool) -> Table:
    lines = table.frame["item"]
    for part in (lines.head(_SAMPLE), lines):
        last, marks = _last_marks(part)
        unmarked = marks.is_null() | ((last == part) & (not needed))
        if unmarked.any() and not needed:
            return table
        _refuse_line(table, unmarked, f"{_NO_MARK}, or give {option('gold')}")
    if not needed and marks.n_unique() == 1 and last[0][0].isdigit():
        return table  # Apollo 1
    return _with_column(table, lines.str.strip_suffix(last), last.alias("truth"))


def _last_marks(lines: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each line's last word, and what it means as a mark; null if it is none."""
    if lines.str.contains(r" \w$").all():  # Marks of one letter are found without a search.
        last = lines.str.tail(1)
    else:  # The comma of `0,1` is a decimal mark, where a space stands before the number.
        last = lines.str.extract(r"(\s\d+,\d+|[^\s,;]*)$").str.strip_chars_start()
    return last, last.str.to_lowercase().replace_strict(SIGNED_MARKS, default=None)


def _require_no_lost_marks(table: Table, others: pl.Series) -> None:
    """Refuse a list in which only most lines end in a mark, unless those are words: `say no`."""
    if "truth" in table.frame.columns:
        return
    lines = table.frame["item"]
    for part in (lines.head(_SAMPLE), lines):
        last, marks = _last_marks(part)
        is_marked = marks.is_not_null() & (last != part)
        if 2 * is_marked.sum() <= len(part) or last.str.contains(f"^{_NUMBER}$").all():
            return
    stripped = lines.str.strip_suffix(last).str.strip_chars(_GAP).filter(is_marked)
    are_words = count_shared(lines.filter(is_marked), others) >= count_shared(stripped, others)
    if marks.drop_nulls().n_unique() == 2 and not are_words:
        _refuse_line(table, ~is_marked, _NO_MARK)


def _with_numbers(table: Table, gold_items: pl.Series) -> Table:
    """Split off the score or rank that ends each line, or else the one that opens it."""
    lines = table.frame["item"]
    for pattern, side in (_LAST_NUMBER, "last"), (_FIRST_NUMBER, "first"):
        if 2 * lines.head(_SAMPLE).str.contains(pattern).sum() <= len(lines.head(_SAMPLE)):
            continue
        found = _numbers_in(lines, pattern)
        items = lines.str.strip_suffix(found) if side == "last" else lines.str.strip_prefix(found)
        numbers = found.str.strip_chars_end(".):").str.strip_prefix("(")
        is_whole = numbers.str.contains(_WHOLE).all()
        if is_whole or numbers.has_nulls():
            # Items hold numbers too, as `Apollo 11` does.
            is_repeating = 2 * items.n_unique() <= len(items) and len(items) > 1
            if is_repeating or count_shared(gold_items, lines.filter(found.is_not_null())):
                continue
        may_be_names = is_whole and numbers.has_nulls() and not _is_sorted(numbers.drop_nulls())
        if may_be_names and not count_shared(gold_items, items.filter(found.is_not_null())):
            continue
        if (items == "").any() and "truth" not in table.frame.columns:
            continue
        _refuse_line(
            table,
            numbers.is_null(),
            "has no score, as other lines do; add one, or # before a title",
        )
        is_rank = is_whole and _are_ranks(numbers.cast(pl.Int64, strict=False))
        role = "rank" if is_rank or found.str.contains(r"^\d+[.)]$").all() else "score"
        if side == "last":
            items = _without_numbering(items)
        note = f"{table.name}: read each line's {side} number as its {role}"
        return replace(_with_column(table, items, numbers.alias(role)), notes=(*table.notes, note))
    return table


def _is_sorted(numbers: pl.Series) -> bool:
    values = numbers.cast(pl.Int64, strict=False)
    return values.is_sorted() or values.is_sorted(descending=True)


def _are_ranks(numbers: pl.Series) -> bool:
    """1, 2, 3… or 0, 1, 2…, in which tied items may share a place: 1, 2, 2, 4."""
    if numbers.has_nulls() or numbers[0] not in (0, 1) or numbers[0] == numbers[-1]:
        return False
    is_tied = numbers.eq_missing(numbers.shift())
    return bool((is_tied | (numbers == _counting(numbers) - 1 + numbers[0])).all())


def _require_no_ranks_as_scores(table: Table) -> None:
    if "score" not in table.frame.columns or "item" not in table.frame.columns:
        return
    numbers = table.frame["score"].cast(pl.Int64, strict=False)
    if len(numbers) < 3 or numbers.has_nulls():
        return
    if numbers[0] < numbers[-1] and numbers.is_sorted():
        raise InputError(
            f"{table.name}: its numbers rise from {numbers[0]} to {numbers[-1]}; if they are "
            f"ranks, add {option('lower_is_better', True)}; if scores, put the highest first"
        )


def _numbers_in(lines: pl.Series, pattern: str) -> pl.Series:
    if pattern == _LAST_NUMBER:  # Plain numbers are found much faster without the pattern.
        last = lines.str.split(" ").list.last()
        if not last.cast(pl.Float64, strict=False).has_nulls():
            return last
    return lines.str.extract(pattern)


def _without_numbering(items: pl.Series) -> pl.Series:
    """`1. full moon`, `2. hot oven` and so on, without the numbers."""
    numbers = items.head(_SAMPLE).str.extract(r"^(\d+)[.)]?\s+\S").cast(pl.Int64, strict=False)
    is_numbered = len(numbers) > 1 and numbers.equals(_counting(numbers))
    return items.str.replace(r"^\d+[.)]?\s+", "") if is_numbered else items


def _counting(lines: pl.Series) -> pl.Series:
    return pl.int_range(1, len(lines) + 1, eager=True)
