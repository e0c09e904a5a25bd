"""A label table as columns of plain cells, and whether its first row is a header.

Tables of labels are often nothing but words, so they need rules of their own for the header.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.readers.cells import are_spaced_words, as_number, is_blank, is_list
from goldkey.labels.readers.names import (
    is_id_name,
    is_label_name,
    numbered_series,
    topic_number,
)
from goldkey.tables.kinds import is_frame
from goldkey.tables.names import TEXT_COLUMNS, column_key

_MOST_TITLES = 5
_SAMPLE_ROWS = 2000
_INDEX_NAMES = ("", "unnamed: 0", "index level 0")


@dataclass(eq=False)
class Column:
    name: str
    cells: Sequence[Any]
    is_unnamed: bool = False

    @cached_property
    def key(self) -> str:
        return column_key(self.name)

    @cached_property
    def filled(self) -> list[Any]:
        return [cell for cell in self.cells if not is_blank(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        if not self.filled or as_number(self.filled[0]) is None:
            return False
        return len(self.numbers) - self.numbers.count(None) == len(self.filled)

    @cached_property
    def numbers(self) -> list[float | None]:
        return list(map(as_number, self.cells))

    @cached_property
    def is_text(self) -> bool:
        return bool(self.filled) and not self.is_numeric

    @cached_property
    def holds_ids(self) -> bool:
        """Whole numbers, or `Topic 3` and the like."""
        return bool(self.filled) and all(map(topic_number, dict.fromkeys(map(str, self.filled))))

    @cached_property
    def counts_up(self) -> bool:
        """Ids that start at 1 or below, and leave few numbers out."""
        ids = {int(topic_number(cell) or 0) for cell in self.filled} if self.holds_ids else set()
        return bool(ids) and min(ids) <= 1 and max(ids) <= 1.5 * len(ids)

    @cached_property
    def holds_lists(self) -> bool:
        return self.has_separators or are_spaced_words(self.filled)

    @cached_property
    def has_separators(self) -> bool:
        return not self.holds_ids and 2 * sum(map(is_list, self.filled)) > len(self.filled)

    @cached_property
    def distinct(self) -> int:
        return len(set(map(str, self.filled)))


@dataclass
class Grid:
    name: str
    columns: list[Column]
    has_header: bool = True
    lines: Sequence[int] | None = None

    @property
    def height(self) -> int:
        return len(self.columns[0].cells)

    @cached_property
    def row_names(self) -> Column | None:
        """The first column, if it names or numbers the rows."""
        first = self.columns[0]
        is_index = self.has_header and (first.is_unnamed or is_id_name(first.name))
        is_index = is_index or first.holds_ids or _is_series(first.cells)
        return first if is_index and len(self.columns) > 1 else None

    @cached_property
    def text_columns(self) -> list[Column]:
        return [c for c in self.columns if c is not self.row_names and c.is_text]

    def where(self, row: int) -> str:
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.name}, {place}"

    def named(self, name: str, parameter: str) -> Column:
        """The column that the user named with `parameter`."""
        found = [column for column in self.columns if column.name == name]
        found = found or [column for column in self.columns if column.key == column_key(name)]
        if len(found) != 1:
            raise self.ask(f"has no single column {quoted(name)}", parameter, self.columns)
        return found[0]

    def ask(self, problem: str, parameter: str, choices: Iterable[Column]) -> InputError:
        names = listed(column.name for column in choices)
        return InputError(f"{self.name} {problem}; give {option(parameter)} one of {names}")


def grid_of_data(data: Any, name: str, cluster_column: str | None) -> Grid | None:
    """A frame, a list of records or a dict of columns; None for any other value."""
    columns: list[tuple[Any, Any]]
    if is_frame(data):
        columns = _frame_columns(data)
    elif isinstance(data, list | tuple) and _are_records(data, cluster_column):
        keys = dict.fromkeys(key for record in data for key in record)
        columns = [(key, [record.get(key) for record in data]) for key in keys]
    elif isinstance(data, Mapping) and _are_columns(data, cluster_column):
        columns = [(key, _cells(cells)) for key, cells in data.items()]
    else:
        return None
    if len(lengths := sorted({len(cells) for _, cells in columns})) > 1:
        raise InputError(f"{name}: columns of {lengths[0]} and {lengths[-1]} rows; make them equal")
    if not any(lengths):
        raise InputError(f"{name} is empty")
    return Grid(name, [_column(str(key), cells, n) for n, (key, cells) in enumerate(columns, 1)])


def _frame_columns(frame: Any) -> list[tuple[Any, Any]]:
    if not hasattr(frame, "iloc"):  # Polars
        return list(frame.lazy().collect().to_dict(as_series=False).items())
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().T.tolist()
    index = frame.index
    levels = [(n or "", index.get_level_values(i).tolist()) for i, n in enumerate(index.names)]
    is_default = levels == [("", list(range(len(frame))))]
    return [*([] if is_default else levels), *zip(frame.columns, cells, strict=True)]


def _cells(column: Any) -> list[Any]:
    return list(column.values() if isinstance(column, Mapping) else column)


def _are_records(rows: Sequence[Any], cluster_column: str | None) -> bool:
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        return False
    has_id = any(is_id_name(str(key)) for key in rows[0]) or bool(cluster_column)
    # Word weights may well hold the word "topic", but they hold nothing except numbers.
    return has_id and any(isinstance(cell, Iterable) for cell in rows[0].values())


def _are_columns(data: Mapping[Any, Any], cluster_column: str | None) -> bool:
    """As opposed to labels by cluster, where a cluster may be called "topic"."""
    if not all(isinstance(v, Iterable) and not isinstance(v, str) for v in data.values()):
        return False
    ids = [Column("", _cells(cells)) for key, cells in data.items() if is_id_name(str(key))]
    has_labels = any(is_label_name(str(key)) for key in data)
    return cluster_column in data or any(has_labels or column.holds_ids for column in ids)


def _column(name: str, cells: Sequence[Any], number: int) -> Column:
    is_unnamed = column_key(name) in _INDEX_NAMES
    return Column(name or str(number), cells, is_unnamed)


def grid_of_rows(
    numbered_rows: Sequence[tuple[int, list[str]]],
    name: str,
    named: Collection[str],
    expects_header: bool,
    notes: list[str],
) -> Grid:
    """`named` holds the columns that the user named."""
    lines = [line for line, row in numbered_rows if any(row)]
    rows = [row for _, row in numbered_rows if any(row)]
    if not rows:
        raise InputError(f"{name} is empty")
    start, has_header = _find_start(rows, {column_key(n) for n in named}, expects_header)
    for line, title in zip(lines[:start], rows, strict=False):
        notes.append(f"{name}, line {line}: read {quoted(' '.join(title).strip())} as a title")
    header = rows[start] if has_header else []
    lines, rows = lines[start + has_header :], rows[start + has_header :]
    if not rows:
        raise InputError(f"{name} has a header, but no rows of labels")
    if _is_series(header) and all(len(row) == len(header) + 1 for row in rows):
        header = ["", *header]  # R's write.table gives row names no heading.
    for line, row in zip(lines, rows, strict=True):
        if has_header and any(row[len(header) :]):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells in a table of {len(header)} columns; "
                "put quotes around a cell that holds the separator"
            )
    used = [cells for cells in zip_longest(header, *rows, fillvalue="") if any(cells)]
    columns = [_column(cells[0], cells[1:], number) for number, cells in enumerate(used, 1)]
    return Grid(name, columns, has_header, lines)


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
            below = [Column("", c) for c in zip_longest(*rows[number + 1 :], fillvalue="")]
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
        return False
    has_role = any(is_id_name(cell) or is_label_name(cell) for cell in row)
    if len(below) == 1:
        is_name = has_role and (row[0].count(" ") < 2 or bool(re.search(r"\b\d+ ", row[0])))
        return (is_name and below[0].holds_lists) or (row[0] == "0" and below[0].is_text)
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
    if _is_series(row) and not _is_series([column.cells[0] for column in below]):
        return True
    return _names_both_roles(row, below) or _is_capitalised_apart(row, below)


def _is_series(cells: Sequence[Any]) -> bool:
    """Whether `Topic 1`, `Topic 2` or the like make up much of a row or column."""
    numbers = [int(number) for number in numbered_series(cells)[1].values()]
    return len(numbers) > 1 and min(numbers) <= 1 and 2 * len(numbers) + 1 >= len(cells)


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
