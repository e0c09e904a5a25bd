"""A table from any source: finding its columns, and reading cells as text, numbers or marks."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import count, takewhile

import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.tables.header import Header, is_number
from goldkey.tables.inputs import InputSummary
from goldkey.tables.names import MARKS, column_key
from goldkey.tables.numbers import parse_numbers

HEAD_ROWS = 200
_MARKED_NUMBER = re.compile(r"\s*[+−-]?\d*[.,][\d.,]*\d\s?%?\s*")
_INDEX_NAME = re.compile(r"__index_level_\d+__|Unnamed: 0")


@dataclass(frozen=True)
class Table:
    """Cells of text files stay text until a column's role is known, so `007` stays `007`."""

    frame: pl.DataFrame
    name: str
    lines: pl.Series | None = None
    """The line of the file on which each row starts, if it has lines."""
    notes: tuple[str, ...] = ()
    separator: str | None = None
    has_header: bool = True
    format: str = "table"
    header_is_guess: bool = False
    """All cells are words and no name is a known one, so the first row may be data."""
    unnamed: frozenset[str] = frozenset()
    """The columns that go by their number."""
    first_row: int = 1
    """The number of the first row, in a later part of a table that has no lines."""

    def under(self, header: Header) -> "Table":
        """These rows with the header that was found above them."""
        frame, names = self.frame.clone(), header.names(self.frame.width)
        frame.columns = names
        cells = header.cells or [""] * len(names)
        return replace(
            self,
            frame=frame,
            notes=(*self.notes, *header.notes),
            has_header=header.cells is not None,
            header_is_guess=header.is_guess,
            unnamed=frozenset(name for name, cell in zip(names, cells, strict=True) if not cell),
        )

    def without_empty_columns(self) -> "Table":
        """Spreadsheets save the unused columns around a table."""
        unnamed = [self.frame[name] for name in self.unnamed if name in self._keys]
        empty = [cells.name for cells in unnamed if _is_empty(cells[:100]) and _is_empty(cells)]
        return replace(self, frame=self.frame.drop(empty)) if empty else self

    def selected(self, columns: Sequence[str] | None) -> "Table":
        if columns is None:
            return self
        if absent := [column for column in columns if column not in self._keys]:
            raise InputError(f"{self.name} has no column {quoted(absent[0])}")
        return replace(self, frame=self.frame[list(dict.fromkeys(columns))])

    def first_rows(self, count: int) -> "Table":
        if len(self.frame) <= count:
            return self
        lines = None if self.lines is None else self.lines.head(count)
        return replace(self, frame=self.frame.head(count), lines=lines)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {column: column_key(column) for column in self.frame.columns}

    @cached_property
    def index_column(self) -> str | None:
        """The row labels that pandas and R save beside the data: never a score."""
        if self.has_header and (first := next(iter(self._keys), None)) in self.unnamed:
            return first
        return next(filter(_INDEX_NAME.fullmatch, self.frame.columns), None)

    def summary(
        self, columns: Mapping[str, str | Sequence[str] | None], **counts: int
    ) -> InputSummary:
        """What was read, given the column or columns in each role. Empty roles are left out."""
        roles = {role: (c,) if isinstance(c, str) else tuple(c) for role, c in columns.items() if c}
        named = {role: c[0] if len(c) == 1 else c for role, c in roles.items()}
        return InputSummary(self.name, self.format, named, counts or {"rows": len(self.frame)})

    def where(self, row: int) -> str:
        place = f"row {row + self.first_row}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.name}, {place}"

    def columns_named(self, names: Collection[str]) -> list[str]:
        """The columns with one of these (lower-case) names, whatever their case and padding."""
        return [column for column, key in self._keys.items() if key in names]

    def column(self, name: str, parameter: str) -> str:
        """The column that the user named with `parameter`."""
        found = [name] if name in self.frame.columns else self.columns_named([column_key(name)])
        if len(found) != 1:
            raise InputError(
                f"{self.name} has no column {quoted(name)}; "
                f"give {option(parameter)} one of {listed(self.frame.columns)}"
            )
        return found[0]

    def find(self, given: str | None, parameter: str, *tiers: Collection[str]) -> str | None:
        """The column the user named, or else the one with an obvious name, best tier first."""
        if given is not None:
            return self.column(given, parameter)
        return next(
            filter(None, (self.only(self.columns_named(t), parameter) for t in tiers)), None
        )

    def require(self, given: str | None, parameter: str, *tiers: Collection[str]) -> str:
        if found := self.find(given, parameter, *tiers):
            return found
        raise InputError(
            f"{self.name} has no column with a name like {quoted(next(iter(tiers[0])))}; "
            f"give {option(parameter)} one of {listed(self.frame.columns)}"
        )

    def only(self, columns: Sequence[str], parameter: str) -> str | None:
        if len(columns) > 1:
            raise InputError(
                f"{self.name}: several columns could serve; "
                f"give {option(parameter)} one of {listed(columns)}"
                + ", or repeat it to compare several"
                * (parameter == "score")
            )
        return columns[0] if columns else None

    def word_columns(self) -> list[str]:
        """Columns such as `w1` and `w2`, which hold an n-gram's words."""
        for stem in ("w", "l", "word", "word "):
            numbered = (self.columns_named([f"{stem}{number}"]) for number in count(1))
            if len(found := [columns[0] for columns in takewhile(bool, numbered)]) > 1:
                return found
        return []

    def joined(self, columns: Sequence[str]) -> pl.Series:
        """The names in these columns, with spaces between."""
        first, *rest = map(self.names, columns)
        return reduce(lambda words, word: words + " " + word, rest, first)

    def text(self, column: str) -> pl.Series:
        """A column as strings; an empty cell is `""`."""
        cells = self.frame[column]
        if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary):
            raise InputError(f"{self.name}: column {quoted(column)} must hold plain text")
        if cells.dtype.is_float():
            cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        cells = cells if cells.dtype == pl.String else cells.cast(pl.String)
        return cells.fill_null("") if cells.has_nulls() else cells

    def names(self, column: str) -> pl.Series:
        """A column of ids or names, which no row may lack."""
        cells = self.text(column).str.strip_chars()
        self.refuse(cells == "", column, "fill it in or remove the row")
        return cells

    def numbers(self, column: str) -> pl.Series:
        """A column as numbers. Integers stay integers, since floats would merge large ones."""
        return self._numbers(column, are_counts=False)

    def counts(self, column: str) -> pl.Series:
        """A column of numbers that should be whole, so that `100,000` is no fraction."""
        return self._numbers(column, are_counts=True)

    def _numbers(self, column: str, are_counts: bool) -> pl.Series:
        cells = self.frame[column]
        if cells.dtype == pl.Boolean:
            cells = cells.cast(pl.Int8)
        elif not cells.dtype.is_numeric() or cells.dtype in (pl.Decimal, pl.Int128, pl.UInt128):
            cells = parse_numbers(self.text(column), self.separator, are_counts=are_counts)
        unusable = cells.is_null() | cells.is_nan() if cells.dtype.is_float() else cells.is_null()
        if unusable.any() and _MARKED_NUMBER.fullmatch(self.text(column).filter(unusable)[0]):
            remedy = "write numbers with one kind of decimal mark and no thousands separators"
            self.refuse(unusable, column, f"that is ambiguous, so {remedy}")
        self.refuse(unusable, column, "write a number there or remove the row")
        return cells

    def is_numeric(self, column: str) -> bool:
        """Whether most of a column's first filled cells are numbers."""
        if (dtype := self.frame[column].dtype) != pl.String:
            return dtype.is_numeric()
        sample = self.sample(column)
        return 2 * sum(map(_is_number, sample)) > len(sample)

    def sample(self, column: str) -> list[str]:
        """A column's first filled cells. It costs little, so it can be asked of every column."""
        cells = self.frame[column]
        cells = cells.drop_nulls() if cells.has_nulls() else cells
        return [str(cell) for cell in cells.slice(0, HEAD_ROWS).to_list() if cell != ""]

    def is_marks(self, column: str) -> bool:
        """Whether a column's first filled cells are all like yes and no."""
        sample = self.sample(column)
        return bool(sample) and all(cell.strip().lower() in MARKS for cell in sample)

    def refuse(self, bad: pl.Series, column: str, remedy: str) -> None:
        """Raise for the first of the `bad` rows, if there is one."""
        if bad.any():
            row = bad.arg_true()[0]
            value = self.frame[column][row]
            found = "is empty" if value in (None, "") else f"holds {quoted(value)}"
            raise InputError(f"{self.where(row)}: column {quoted(column)} {found}; {remedy}")


def stacked(parts: Sequence[Table], drop_empty_columns: bool) -> Table:
    """The parts of one table, put together."""
    table = parts[0]
    if len(parts) > 1:
        frame = pl.concat([part.frame for part in parts], rechunk=False)
        lines = pl.concat([part.lines for part in parts if part.lines is not None])
        table = replace(table, frame=frame, lines=lines, notes=parts[-1].notes)
    return table.without_empty_columns() if drop_empty_columns else table


def _is_number(cell: str) -> bool:
    return is_number(cell.strip()) or cell.strip().lower() == "nan"


def _is_empty(cells: pl.Series) -> bool:
    return not cells.cast(pl.String).str.contains(r"\S").any()
