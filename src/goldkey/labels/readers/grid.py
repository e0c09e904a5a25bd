"""A table of labels as columns of plain cells, which needs no Polars."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.readers.cells import as_number, is_blank, is_list
from goldkey.labels.readers.names import (
    is_id_name,
    is_label_name,
    is_series,
    topic_number,
)
from goldkey.labels.readers.spaces import are_spaced_words
from goldkey.tables.kinds import is_frame
from goldkey.tables.names import column_key

_PLAIN_NUMBERS = re.compile(r"[0-9.e-]*+")
_INDEX_NAMES = ("", "unnamed: 0", "index level 0")


@dataclass(eq=False)
class Column:
    name: str
    cells: Sequence[Any]
    is_unnamed: bool = False

    @classmethod
    def headed(cls, heading: str, cells: Sequence[Any], number: int) -> "Column":
        """A column with no heading goes by its number."""
        return cls(heading or str(number), cells, column_key(heading) in _INDEX_NAMES)

    @cached_property
    def key(self) -> str:
        return column_key(self.name)

    @cached_property
    def filled(self) -> list[Any]:
        with suppress(TypeError):  # A file's cells are all text.
            return list(filter(str.strip, self.cells))
        return [cell for cell in self.cells if not is_blank(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        if not self.filled or as_number(self.filled[0]) is None:
            return False
        return len(self.numbers) - self.numbers.count(None) == len(self.filled)

    @cached_property
    def numbers(self) -> list[float | None]:
        with suppress(TypeError, ValueError):  # Most columns of numbers are plain ones.
            if _PLAIN_NUMBERS.fullmatch("".join(self.cells)):
                return list(map(float, self.cells))
        return list(map(as_number, self.cells))

    @cached_property
    def is_text(self) -> bool:
        return bool(self.filled) and not self.is_numeric

    @cached_property
    def holds_ids(self) -> bool:
        """Whole numbers, or `Topic 3` and the like."""
        return bool(self._ids)

    @cached_property
    def counts_up(self) -> bool:
        """Ids that start at 1 or below, and leave few numbers out."""
        return self.holds_ids and min(self._ids) <= 1 and max(self._ids) <= 1.5 * len(self._ids)

    @cached_property
    def _ids(self) -> set[int]:
        ids = set()
        for cell in dict.fromkeys(map(str, self.filled)):
            if (number := topic_number(cell)) is None:
                return set()
            ids.add(int(number))
        return ids

    @cached_property
    def holds_lists(self) -> bool:
        return self.has_separators or (self.is_text and are_spaced_words(self.filled))

    @cached_property
    def has_separators(self) -> bool:
        if not self.is_text:
            return False
        lists = (cell for cell in self.filled if not (isinstance(cell, str) and cell.isalpha()))
        return 2 * sum(map(is_list, lists)) >= len(self.filled)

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
        is_index = is_index or first.holds_ids or is_series(first.cells)
        return first if is_index and len(self.columns) > 1 else None

    @cached_property
    def text_columns(self) -> list[Column]:
        return [c for c in self.columns if c is not self.row_names and c.is_text]

    def where(self, row: int) -> str:
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.name}, {place}"

    def refuse_stray_text(self, column: Column) -> None:
        """For a column of numbers that one cell, such as `NA`, makes look like text."""
        texts = (
            [cell for cell in column.filled if as_number(cell) is None] if column.is_text else []
        )
        if texts and 2 * len(texts) <= len(column.filled):
            raise InputError(
                f"{self.where(column.cells.index(texts[0]))}: column {quoted(column.name)} holds "
                f"{quoted(texts[0])} among numbers; write a number there, or leave it empty"
            )

    def named(self, name: str, parameter: str) -> Column:
        """The column that the user named with `parameter`."""
        found = [column for column in self.columns if column.name == name]
        found = found or [column for column in self.columns if column.key == column_key(name)]
        if len(found) != 1:
            problem = "has several columns named" if found else "has no column"
            raise self.ask(f"{problem} {quoted(name)}", parameter, self.columns)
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
    return Grid(
        name, [Column.headed(str(key), cells, n) for n, (key, cells) in enumerate(columns, 1)]
    )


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
