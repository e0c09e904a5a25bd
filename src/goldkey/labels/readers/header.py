"""From a file's rows to a grid: which rows are titles, and whether one is a header.

Tables of labels are often nothing but words, so they need rules of their own.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from operator import itemgetter

from goldkey.errors import InputError, quoted
from goldkey.labels.readers.cells import as_number, is_list
from goldkey.labels.readers.grid import Column, Grid
from goldkey.labels.readers.names import (
    is_id_name,
    is_label_name,
    is_series,
    names_words,
    topic_number,
)
from goldkey.tables.limits import check_sparsity
from goldkey.tables.names import TEXT_COLUMNS, column_key

_MOST_TITLES = 5
_SAMPLE_ROWS = 2000


def grid_of_rows(
    numbered_rows: Sequence[tuple[int, list[str]]],
    name: str,
    named: Collection[str],
    expects_header: bool,
    notes: list[str],
) -> Grid:
    """`named` holds the columns that the user named."""
    filled = [pair for pair in numbered_rows if any(pair[1]) and pair[1][0][:3] != "```"]
    lines, rows = [line for line, _ in filled], [row for _, row in filled]
    if not rows:
        raise InputError(f"{name} is empty")
    check_sparsity(
        name, len(rows), max(map(len, rows)), sum(map(len, rows)), "shorten its longest row"
    )
    start, has_header = _find_start(rows, {column_key(n) for n in named}, expects_header)
    for line, title in zip(lines[:start], rows, strict=False):
        notes.append(f"{name}, line {line}: read {quoted(' '.join(title).strip())} as a title")
    header = rows[start] if has_header else []
    lines, rows = lines[start + has_header :], rows[start + has_header :]
    if not rows:
        raise InputError(f"{name} has a header, but no rows of labels")
    if is_series(header) and all(len(row) == len(header) + 1 for row in rows):
        header = ["", *header]  # R's write.table gives row names no heading.
    for line, row in zip(lines, rows, strict=True):
        if has_header and len(row) > len(header) and any(row[len(header) :]):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells in a table of {len(header)} columns; "
                "put quotes around a cell that holds the separator"
            )
    used = [cells for cells in _columns([header, *rows]) if any(cells)]
    columns = [Column.headed(cells[0], cells[1:], number) for number, cells in enumerate(used, 1)]
    return Grid(name, columns, has_header, lines)


def _columns(rows: Sequence[list[str]]) -> list[list[str]]:
    """As `zip_longest`, which is slow with an iterator for each of very many rows."""
    width = max(map(len, rows), default=0)
    rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]
    return [list(map(itemgetter(place), rows)) for place in range(width)]


def _find_start(
    rows: Sequence[list[str]], named: set[str], expects_header: bool
) -> tuple[int, bool]:
    """The first row after any titles, and whether it is a header."""
    rows = rows[:_SAMPLE_ROWS]
    widths = Counter(sum(map(bool, row)) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    start = 0
    while start < min(_MOST_TITLES, len(rows) - 1) and _is_title(rows[start], width):
        start += 1
    for number, row in enumerate(rows[: start + _MOST_TITLES]):
        # Unnamed columns go by their number, which a cell may equal by chance.
        is_named = any(column_key(cell) in named and not cell.isdigit() for cell in row)
        has_role = any(is_id_name(cell) or is_label_name(cell) for cell in row)
        if number == start and (
            is_named or (has_role and expects_header and not topic_number(row[0]))
        ):
            return number, True
        if number == start or (number > start and has_role and is_id_name(row[0])):
            below = [Column("", c) for c in _columns(rows[number + 1 :])]
            is_header = _is_header if number == start else _heads_numbers
            if is_header(row, below):
                return number, True
    # With no header to stand above, a lone word is a short topic and not a title.
    return start if all(" " in row[0] for row in rows[:start]) else 0, False


def _is_title(row: list[str], width: int) -> bool:
    filled = [cell for cell in row if cell]
    if row[0].startswith("# ") or (len(filled) == 1 and row[0].endswith(":")):
        return True
    is_prose = len(filled) == 1 or (len(filled) == 2 and row[0].count(" ") > 1)
    return len(filled) < width and is_prose and bool(row[0]) and not topic_number(row[0])


def _heads_numbers(row: list[str], below: Sequence[Column]) -> bool:
    return bool(below) and below[0].holds_ids and len(row) >= len(below)


def _is_header(row: list[str], below: Sequence[Column]) -> bool:
    """Structure decides. Role names alone do not, since topics hold words such as "label"."""
    if not below:
        return is_series(row) or (any(map(is_id_name, row)) and any(map(is_label_name, row)))
    has_role = any(is_id_name(cell) or is_label_name(cell) for cell in row)
    if len(below) == 1:
        is_name = has_role and (row[0].count(" ") < 2 or bool(re.search(r"\b\d+ ", row[0])))
        return (is_name and below[0].holds_lists) or (row[0] == "0" and below[0].is_text)
    if names_words(row[-1]) and 2 * len(row) <= len(below):  # Lists that were saved unquoted.
        return True
    is_clear = has_role or len(below[0].cells) > 1
    for cell, column in zip(row, below, strict=False):
        if column.holds_ids and not cell:
            return True
        if is_clear and cell and as_number(cell) is None and not topic_number(cell):
            if column.is_numeric or column.holds_ids:
                return True
            is_short = not is_list(cell) and (is_label_name(cell) or " " not in cell)
            if column.holds_lists and is_short:
                return True
    if len(row) > 2 and not row[0] and all(row[1:]) and all(below[0].cells):
        return True
    if is_series(row) and not is_series([column.cells[0] for column in below]):
        return True
    return _names_both_roles(row, below) or _is_capitalised_apart(row, below)


def _names_both_roles(row: list[str], below: Sequence[Column]) -> bool:
    ids = [column for cell, column in zip(row, below, strict=False) if is_id_name(cell)]
    if not ids or not any(map(is_label_name, row)):
        return False
    keys = [column_key(cell) for cell in row if cell]
    if all(is_id_name(key) or is_label_name(key) or key in TEXT_COLUMNS for key in keys):
        return True
    return 2 * ids[0].distinct <= len(ids[0].cells)


def _is_capitalised_apart(row: list[str], below: Sequence[Column]) -> bool:
    """`Sport, Politics` above words in lower case."""
    words = [cell for column in below for cell in column.filled]
    capitals = sum(cell[:1].isupper() for cell in row)
    is_apart = 10 * sum(word[0].isupper() for word in words) < len(words)
    return capitals >= max(2, 0.75 * len(row)) and is_apart
