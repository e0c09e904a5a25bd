"""A table from any source: finding its columns, and reading cells as text, numbers or marks."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import count, islice, takewhile
from typing import TYPE_CHECKING, Any

from goldkey.arguments import is_missing
from goldkey.errors import InputError, flag, listed, option, quoted, shows_flags
from goldkey.tables.header import Header, kind_of_cells
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.names import MARKS, column_key, most
from goldkey.tables.numbers import MISSING, is_number, parse_number_series, parse_numbers

if TYPE_CHECKING:
    import polars as pl

HEAD_ROWS = 200
_INDEX_NAME = re.compile(r"__index_level_\d+__|Unnamed: 0")
_UNIT = r"[(\[][^'\"\d]+[)\]]"
# `sum` and `all` are common words, so only their capitals make them a total's name.
_NO_DATA = re.compile(
    rf"\s*(?:(?i:(?:grand )?totals?|gesamt(?:ergebnis)?)|Sum|SUM|Summe|All|{_UNIT}):?\s*"
)
_ROUNDING = 0.01  # How far a total may lie from the sum of its rounded parts.


@dataclass(frozen=True)
class Table:
    """Cells of text files stay text until a column's role is known, so `007` stays `007`.

    Importing Polars takes longer than a small job, so a column may be a plain list. Only
    `frame` and the methods that give a Series need Polars.
    """

    data: "pl.DataFrame | dict[str, Any]"
    name: str
    lines: "pl.Series | list[int] | None" = None
    """The line of the file on which each row starts, if it has lines."""
    notes: tuple[str, ...] = ()
    separator: str | None = None
    has_header: bool = True
    format: str = "table"
    header_is_guess: bool = False
    """All cells are words and no name is a known one, so the first row could be either."""
    unnamed: frozenset[str] = frozenset()
    """The columns that go by their number."""

    @classmethod
    def of_parts(cls, parts: Sequence["Table"]) -> "Table":
        """The parts of one file as one table. The last has all the notes."""
        import polars as pl

        frame = pl.concat([part.frame for part in parts], how="diagonal_relaxed", rechunk=False)
        lines = [pl.Series(x.lines, dtype=pl.UInt32) for x in parts if x.lines is not None]
        return replace(parts[-1], data=frame, lines=pl.concat(lines) if lines else None)

    def __len__(self) -> int:
        return len(next(iter(self._cells.values()), ()))

    def __bool__(self) -> bool:
        return True

    @cached_property
    def _cells(self) -> dict[str, Any]:
        """Each column's list or Series."""
        return self.data if isinstance(self.data, dict) else self.data.to_dict()

    @cached_property
    def columns(self) -> list[str]:
        return list(self._cells)

    @cached_property
    def frame(self) -> "pl.DataFrame":
        from goldkey.tables.series import frame_of

        return frame_of(self.data, self.name) if isinstance(self.data, dict) else self.data

    def under(self, header: Header) -> "Table":
        """These rows with the header that was found above them."""
        names = header.names(len(self.columns))
        cells = header.cells or [""] * len(names)
        return replace(
            self,
            data=dict(zip(names, self._cells.values(), strict=True)),
            notes=(*self.notes, *header.notes),
            has_header=header.cells is not None,
            header_is_guess=header.is_guess,
            unnamed=frozenset(name for name, cell in zip(names, cells, strict=True) if not cell),
        )

    def selected(self, columns: Sequence[str] | None) -> "Table":
        return self if columns is None else replace(self, data={c: self._cells[c] for c in columns})

    def take(self, rows: Any) -> "Table":
        """The rows in a slice, or at some places, each still with its line."""

        def taken(cells: Any) -> Any:
            is_by_place = isinstance(cells, list) and not isinstance(rows, slice)
            return [cells[row] for row in rows] if is_by_place else cells[rows]

        lines = None if self.lines is None else taken(self.lines)
        return replace(self, data={c: taken(self._cells[c]) for c in self.columns}, lines=lines)

    def without_empty_columns(self) -> "Table":
        """Spreadsheets save the unused columns around a table."""
        empty = [c for c in self.columns if c in self.unnamed and not self.sample(c)]
        empty = [column for column in empty if not any(self.cells(column))]
        return self.selected([c for c in self.columns if c not in empty]) if empty else self

    def without_totals(self) -> "Table":
        """Without a row of units below the header, and rows called `Total` that add up the rest."""
        # A total stands last, or first in a sorted table. Its name is in an early column.
        ends = {*range(len(self))[:1], *range(len(self))[-3:]} if len(self) > 2 else ()
        texts = ((row, self._cells[column][row]) for column in self.columns[:3] for row in ends)
        named = {row for row, cell in texts if isinstance(cell, str) and _NO_DATA.fullmatch(cell)}
        numeric = filter(self.is_numeric, self.columns) if named else ()
        columns = [list(map(str, self.cells(c))) for c in numeric if c != self.index_column]
        numbers = [parse_numbers(cells, self.separator, are_counts=True) for cells in columns]
        dropped = {row: "totals" for row in sorted(named) if _adds_up(row, numbers)}
        if 0 in named and columns and all(re.match(_UNIT, cells[0]) for cells in columns):
            dropped[0] = "units"
        if not dropped:
            return self
        notes = (f"{self.where(row)}: left out a row of {kind}" for row, kind in dropped.items())
        kept = self.take([row for row in range(len(self)) if row not in dropped])
        return replace(kept, notes=(*self.notes, *notes))

    def without_document_total(self, groups: str) -> "Table":
        """Without a last row of `Total` and counts, which is in none of the documents' `groups`."""
        last = self.take(slice(-1, None))
        cells = [str(cell) for column in self.columns for cell in last.cells(column)]
        words = [cell for cell in cells if cell and not is_number(cell)]
        if not (words and all(map(_NO_DATA.fullmatch, words))):
            return self
        kept, note = self.take(slice(-1)), f"{self.where(len(self) - 1)}: left out a row of totals"
        is_document = last.cells(groups)[0] in kept.cells(groups)
        return self if is_document else replace(kept, notes=(*self.notes, note))

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {column: column_key(column) for column in self.columns}

    @cached_property
    def index_column(self) -> str | None:
        """The row labels that pandas and R save beside the data: never a score."""
        if self.has_header and (first := next(iter(self._keys), None)) in self.unnamed:
            return first
        return next(filter(_INDEX_NAME.fullmatch, self.columns), None)

    def summary(
        self,
        columns: Mapping[str, str | Sequence[str] | None],
        first: str | None = None,
        **counts: int,
    ) -> InputSummary:
        """What was read, given the column or columns in each role. Empty roles are left out.

        Unless `first` gives the first record, it is the first row's cells in those columns.
        """
        roles = {role: (c,) if isinstance(c, str) else tuple(c) for role, c in columns.items() if c}
        named = {role: c[0] if len(c) == 1 else c for role, c in roles.items()}
        if first is None:
            top, shown = self.take(slice(1)), [c for some in roles.values() for c in some[:4]]
            first = record_text(*(x for c in shown if c in self._keys for x in top.cells(c)))
        return InputSummary(self.name, self.format, named, counts or {"rows": len(self)}, first)

    def ask_header(self) -> InputError:
        """For a table whose header is a guess, where nothing else settles it."""
        return InputError(
            f"{self.name}: cannot tell if the first row, {listed(self.columns, 3)}, is a header; "
            f"give {self.header_option(True)} or {self.header_option(False)}"
        )

    def ask_column(self, problem: str, remedy: str) -> InputError:
        """Where no column can be chosen, the cause may be that the header was only a guess."""
        if self.header_is_guess and self.has_header:
            remedy += f"; if the first row is data, add {self.header_option(False)}"
        return InputError(f"{self.name}{problem}; {remedy}")

    def header_option(self, has_header: bool) -> str:
        if shows_flags():
            return f"{flag('header' if has_header else 'no_header')}={self.name}"
        return option("header", {self.name: has_header})

    def where(self, row: int) -> str:
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.name}, {place}"

    def columns_named(self, names: Container[str]) -> list[str]:
        """The columns with one of these (lower-case) names, whatever their case and padding."""
        return [column for column, key in self._keys.items() if key in names]

    def column(self, name: str, parameter: str) -> str:
        """The column that the user named with `parameter`."""
        found = [name] if name in self._keys else self.columns_named([column_key(name)])
        if len(found) != 1:
            remedy = f"give {option(parameter)} one of {listed(self.columns)}"
            raise self.ask_column(f" has no column {quoted(name)}", remedy)
        return found[0]

    def only(self, columns: Sequence[str], parameter: str) -> str | None:
        if len(columns) > 1:
            remedy = f"give {option(parameter)} one of {listed(columns)}"
            remedy += ", or repeat it to compare several" * (parameter == "score")
            raise self.ask_column(": several columns could serve", remedy)
        return columns[0] if columns else None

    def word_columns(self) -> list[str]:
        """Columns such as `w1` and `w2`, which hold an n-gram's words."""
        for stem in ("w", "l", "word", "word "):
            numbered = (self.columns_named([f"{stem}{number}"]) for number in count(1))
            if len(found := [columns[0] for columns in takewhile(bool, numbered)]) > 1:
                return found
        return []

    def joined(self, columns: Sequence[str]) -> "pl.Series":
        """The names in these columns, with spaces between. So is `('full', 'moon')`."""
        first, *rest = map(self.names, columns)
        if len(first) and first[0].startswith(("(", "[")):
            from goldkey.tables.series import joined_words

            first = joined_words(first, self.name)
        return reduce(lambda words, word: words + " " + word, rest, first)

    def cells(self, column: str) -> list[Any]:
        """A column as plain values. Text is stripped, and an empty cell is `""`."""
        return _plain(self._cells[column])

    def number_cells(self, column: str, *, are_counts: bool = False) -> list[float | None]:
        """A column as plain numbers, with None for an empty cell."""
        cells = list(map(str, self.cells(column)))
        numbers = parse_numbers(cells, self.separator, are_counts=are_counts)
        for row in (row for row, number in enumerate(numbers) if number is None):
            if cells[row].lower() not in MISSING:
                raise self._no_number(row, column)
        return numbers

    def text(self, column: str) -> "pl.Series":
        """A column as strings; an empty cell is `""`."""
        import polars as pl

        cells = self.frame[column]
        if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary):
            raise InputError(f"{self.name}: column {quoted(column)} must hold plain text")
        if cells.dtype.is_float():
            cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        cells = cells if cells.dtype == pl.String else cells.cast(pl.String)
        return cells.fill_null("") if cells.has_nulls() else cells

    def names(self, column: str) -> "pl.Series":
        """A column of ids or names, which no row may lack."""
        # The cells of CSV and TSV were stripped as they were read.
        cells = self.text(column) if self.separator else self.text(column).str.strip_chars()
        self.refuse(cells == "", column, "fill it in or remove the row")
        return cells

    def numbers(self, column: str, *, are_counts: bool = False) -> "pl.Series":
        """A column as numbers, which no row may lack. Among counts, `100,000` is no fraction."""
        import polars as pl

        cells = self.frame[column]
        if cells.dtype == pl.Boolean:
            cells = cells.cast(pl.Int8)
        elif not cells.dtype.is_numeric() or cells.dtype in (pl.Decimal, pl.Int128, pl.UInt128):
            cells = parse_number_series(self.text(column), self.separator, are_counts=are_counts)
        if cells.has_nulls() or (cells.dtype.is_float() and cells.is_nan().any()):
            raise self._no_number(cells.is_nan().fill_null(True).arg_true()[0], column)
        return cells

    def _no_number(self, row: int, column: str) -> InputError:
        if is_number(str(self._cells[column][row])):
            remedy = "write numbers with one kind of decimal mark and no thousands separators"
            return self.bad_cell(row, column, f"that is ambiguous, so {remedy}")
        return self.bad_cell(row, column, "write a number there or remove the row")

    def is_numeric(self, column: str) -> bool:
        """Whether most of a column's first filled cells are numbers."""
        dtype = getattr(self._cells[column], "dtype", None)
        return bool(dtype and dtype.is_numeric()) or kind_of_cells(self.sample(column)) == "number"

    def is_marks(self, column: str) -> bool:
        """Whether a column's first filled cells are all like yes and no."""
        sample = self.sample(column)
        return bool(sample) and all(cell.lower() in MARKS for cell in set(sample))

    def sample(self, column: str) -> list[str]:
        """A column's first filled cells. It costs little, so it can be asked of every column."""
        cells = self._cells[column]
        if isinstance(cells, list):
            filled: Any = islice((cell for cell in cells if cell is not None), HEAD_ROWS)
        else:
            filled = (cells.drop_nulls() if cells.has_nulls() else cells).slice(0, HEAD_ROWS)
        return list(filter(None, map(str, _plain(filled))))

    def refuse(self, bad: "pl.Series", column: str, remedy: str) -> None:
        """Raise for the first of the `bad` rows, if there is one."""
        if bad.any():
            raise self.bad_cell(bad.arg_true()[0], column, remedy)

    def refuse_line(self, bad: "pl.Series", complaint: str) -> None:
        """The same, for a table whose column `item` holds whole lines."""
        for row in bad.arg_true()[:1]:
            raise InputError(f"{self.where(row)}: {quoted(self.frame['item'][row])} {complaint}")

    def bad_cell(self, row: int, column: str, remedy: str) -> InputError:
        value = str(self.take(slice(row, row + 1)).cells(column)[0])
        found = f"holds {quoted(value)}" if value else "is empty"
        return InputError(f"{self.where(row)}: column {quoted(column)} {found}; {remedy}")


def _plain(cells: Any) -> list[Any]:
    cells = cells.to_list() if hasattr(cells, "to_list") else cells
    return [c.strip() if isinstance(c, str) else "" if is_missing(c) else c for c in cells]


def _adds_up(row: int, columns: Sequence[list[float | None]]) -> bool:
    """Whether most of a row's numbers are sums. In a shortened list, a total is above the sum."""
    verdicts = []
    for numbers in (numbers for numbers in columns if numbers[row] is not None):
        total, others = numbers[row] or 0, list(filter(None, numbers[:row] + numbers[row + 1 :]))
        is_id = len(others) < 2 or total - max(others) in (0, 1)  # As 3 is after 0, 1 and 2.
        is_above = total > sum(others) and len(others) > 2 and min(others) > 0
        is_sum = is_above or math.isclose(total, sum(others), rel_tol=_ROUNDING)
        verdicts.append(is_sum and not is_id)
    return most(verdicts)
