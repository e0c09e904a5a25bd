"""A table from any source: finding its columns, and reading cells as text, numbers or marks."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, takewhile

import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.tables.inputs import InputSummary
from goldkey.tables.names import column_key

# Spreadsheets save TRUE and FALSE in the user's language.
MARKS = {
    **dict.fromkeys(["y", "yes", "true", "1", "1.0", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["n", "no", "false", "0", "0.0", "falsch", "faux", "falso"], False),
}
_INDEX_NAME = re.compile(r"__index_level_\d+__|Unnamed: 0")
_GROUPED_DIGITS = r"^[+-]?[1-9]\d{0,2}(?:[.,]\d{3})+$"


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

    @property
    def index_column(self) -> str | None:
        """The row labels that pandas and R save beside the data: never a score."""
        return next(filter(_INDEX_NAME.fullmatch, self.frame.columns), None)

    def summary(
        self, columns: Mapping[str, str | Sequence[str] | None], **counts: int
    ) -> InputSummary:
        """What was read, given the column or columns in each role. Empty roles are left out."""
        roles = {role: (c,) if isinstance(c, str) else tuple(c) for role, c in columns.items() if c}
        named = {role: c[0] if len(c) == 1 else c for role, c in roles.items()}
        return InputSummary(self.name, self.format, named, counts or {"rows": len(self.frame)})

    def where(self, row: int) -> str:
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.name}, {place}"

    def columns_named(self, names: Collection[str]) -> list[str]:
        """The columns with one of these (lower-case) names, whatever their case and padding."""
        return [column for column in self.frame.columns if column_key(column) in names]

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
        return cells.cast(pl.String).fill_null("")

    def names(self, column: str) -> pl.Series:
        """A column of ids or names, which no row may lack."""
        cells = self.text(column)
        if cells.str.contains(r"^\s|\s$").any():  # Looking is quicker than copying.
            cells = cells.str.strip_chars()
        self.refuse(cells == "", column, "fill it in or remove the row")
        return cells

    def numbers(self, column: str) -> pl.Series:
        """A column as numbers. Integers stay integers, since floats would merge large ones."""
        cells = self.frame[column]
        if cells.dtype == pl.Boolean:
            cells = cells.cast(pl.Int8)
        elif not cells.dtype.is_numeric() or cells.dtype in (pl.Decimal, pl.Int128, pl.UInt128):
            cells = self._parsed(column)
        unusable = cells.is_null() | cells.is_nan() if cells.dtype.is_float() else cells.is_null()
        self.refuse(unusable, column, "write a number there or remove the row")
        return cells

    def is_numeric(self, column: str) -> bool:
        """Whether most of a column's first cells are numbers."""
        cells = self.frame[column]
        if cells.dtype != pl.String:
            return cells.dtype.is_numeric()
        sample = cells.head(200).drop_nulls().str.replace_all(r"[,.\s]", "")
        return 2 * sample.cast(pl.Float64, strict=False).count() > len(sample)

    def marks(self, column: str) -> pl.Series:
        marks = _as_marks(self.frame[column])
        self.refuse(marks.is_null(), column, "a mark is Y/N, yes/no, true/false or 1/0")
        return marks

    def is_marks(self, column: str) -> bool:
        cells = self.frame[column]
        return all(not _as_marks(part).has_nulls() for part in (cells.head(200), cells))

    def refuse(self, bad: pl.Series, column: str, remedy: str) -> None:
        """Raise for the first of the `bad` rows, if there is one."""
        if bad.any():
            row = bad.arg_true()[0]
            value = self.frame[column][row]
            found = "is empty" if value in (None, "") else f"holds {quoted(value)}"
            raise InputError(f"{self.where(row)}: column {quoted(column)} {found}; {remedy}")

    def _parsed(self, column: str) -> pl.Series:
        cells = self.text(column)
        numbers = _cast(cells)
        if numbers.has_nulls():
            cells = cells.str.strip_chars().str.replace("−", "-", literal=True)
            numbers = _cast(cells.str.replace(",", ".", literal=True))
            self._refuse_grouped_digits(column, cells, ",")
        if self.separator == ";":
            self._refuse_grouped_digits(column, cells, ".")
        return numbers

    def _refuse_grouped_digits(self, column: str, cells: pl.Series, mark: str) -> None:
        """`1,234` is a thousand and more to some, and little more than one to others."""
        marked = cells.str.contains(mark, literal=True)
        remedy = "write numbers with one kind of decimal mark and no thousands separators"
        if marked.any() and cells.str.contains("." if mark == "," else ",", literal=True).any():
            self.refuse(marked, column, remedy)
        decimal_by_custom = mark == "," and self.separator == ";"
        # Where every cell has the mark, both readings put the rows in the same order.
        if not (decimal_by_custom or marked.all()) and (
            cells.filter(marked).str.contains(_GROUPED_DIGITS).all()
        ):
            self.refuse(marked, column, f"that is ambiguous, so {remedy}")


def _cast(cells: pl.Series) -> pl.Series:
    if not cells.head(100).cast(pl.Int128, strict=False).has_nulls():
        for dtype in (pl.Int64, pl.UInt64):
            if not (integers := cells.cast(dtype, strict=False)).has_nulls():
                return integers
    return cells.cast(pl.Float64, strict=False)


def _as_marks(cells: pl.Series) -> pl.Series:
    """Null where a cell is no mark."""
    if cells.dtype == pl.Boolean:
        return cells
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary):
        return pl.repeat(None, len(cells), dtype=pl.Boolean, eager=True)
    cells = cells.cast(pl.String)
    spellings = cells.unique().drop_nulls()
    meanings = spellings.str.strip_chars().str.to_lowercase().replace_strict(MARKS, default=None)
    return cells.replace_strict(spellings, meanings, default=None, return_dtype=pl.Boolean)
