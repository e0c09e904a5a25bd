"""Numbers as people write them: `0,5`, `85%`, `−1`, `1,234,567`.

A column has one decimal mark, so numbers are parsed a column at a time.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

_GROUPS = r"[0-9]{1,3}(?:[.,'’\xa0\u202f\u2009][0-9]{3})+"
NUMBER = rf"[+−-]?(?:(?:{_GROUPS}|[0-9]+)(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+−-]?[0-9]+)?%?"
"""A number within a line, so with no plain space inside. Polars takes this pattern too."""

MISSING = ("", "nan", "na", "n/a", "#n/a", "<na>")
"""How a missing number is spelled, in lower case."""

_NUMBER_CELL = re.compile(rf"{NUMBER}|[+−-]?inf(?:inity)?", re.IGNORECASE)
_INNER_SPACE = re.compile(
    r"[ '’\xa0\u202f\u2009](?<=\d.)(?:%|(?<![.,]\d.)(?<!\d{4}.)(?=\d{3}(?!\d)))"
)
_OTHER_MARK = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return len(cell) < 400 and bool(_NUMBER_CELL.fullmatch(_without_spaces(cell.strip())))


def parse_numbers(
    cells: Sequence[str], separator: str | None = None, *, are_counts: bool = False
) -> list[float | None]:
    """None where a cell is no number, or could be two.

    `separator` is the table's: where it is `;`, commas are decimal marks by custom.
    With `are_counts`, the numbers should be whole, so that `1,200` is no fraction.
    """
    lines = "\n".join(cell.strip().replace("\n", "?") for cell in cells)
    lines = _in_plain_form(lines, separator, are_counts)
    return list(map(_float, lines.split("\n"))) if cells else []


def parse_number_series(
    cells: "pl.Series", separator: str | None = None, *, are_counts: bool = False
) -> "pl.Series":
    """`parse_numbers` for Polars. Integers stay integers, since floats would merge large ones."""
    from goldkey.tables.series import split

    numbers = _cast(cells)
    may_be_thousands = (separator == ";" or are_counts) and numbers.dtype.is_float()
    # A fourth decimal place shows that the point is no mark of thousands.
    may_be_thousands = may_be_thousands and not cells.head(100).str.contains(r"\.\d{4}").any()
    if cells.is_empty() or not (numbers.has_nulls() or may_be_thousands):
        return numbers
    stripped = cells.fill_null("").str.strip_chars()
    if (lines := stripped.str.join("\n").item()).count("\n") >= len(cells):  # A cell holds one.
        lines = stripped.str.replace_all("\n", "?").str.join("\n").item()
    return _cast(split(_in_plain_form(lines, separator, are_counts), "\n")).alias(cells.name)


def _in_plain_form(lines: str, separator: str | None, are_counts: bool) -> str:
    """A number on each line, as a program would write it; `?` for one that is ambiguous."""
    lines = _without_spaces(lines).replace("−", "-")
    # Moving the point in the text keeps 7% equal to 0.07.
    lines = (lines + "\n").replace("%\n", "e-2\n")[:-1]
    decimal = _decimal_mark(lines, separator, are_counts)
    if decimal is None:
        return re.sub("[.,]", "?", lines)
    grouping = _OTHER_MARK[decimal]
    if grouping in lines:
        misfit = rf"(?m)^(?=[^{grouping}\n]*+[{grouping}])(?!{_written_with(decimal)}$).*"
        lines = re.sub(misfit, "?", lines).replace(grouping, "")
    return lines.replace(",", ".")


def _decimal_mark(lines: str, separator: str | None, are_counts: bool) -> str | None:
    """That of the first number which reads only one way; None if nothing tells."""
    marks = [mark for mark in ".," if mark in lines]
    if not marks:
        return "."
    point, comma = _written_with("."), _written_with(",")
    if proof := re.search(rf"(?m)^(?:(?!{comma}$)({point})|(?!{point}$){comma})$", lines):
        return "." if proof[1] else ","
    if len(marks) > 1:
        return None
    # Every number with a mark is like `1,234`.
    mark, cells = marks[0], lines.count("\n") + 1
    is_everywhere = lines.count(mark) == cells
    if are_counts and not is_everywhere:
        return _OTHER_MARK[mark]
    if mark == ("," if separator == ";" else "."):
        return mark
    if are_counts:  # `5,000` in every row could also be 5, written to three places.
        is_padded = separator != "," and lines.count(f"{mark}000") == cells
        return None if is_padded else _OTHER_MARK[mark]
    # Where every cell has the mark, both readings put the rows in the same order.
    return mark if is_everywhere else None


def _written_with(decimal: str) -> str:
    whole = rf"(?:\d*+|[1-9]\d{{0,2}}(?:[{_OTHER_MARK[decimal]}]\d{{3}})++)"
    return rf"[+-]?{whole}(?:[{decimal}]\d*+)?(?:[eE][+-]?\d++)?"


def _without_spaces(text: str) -> str:
    """Without those between thousands, and the one before a percent sign."""
    return _INNER_SPACE.sub(lambda space: space[0][1:], text)


def _float(cell: str) -> float | None:
    try:
        number = float(cell)
    except ValueError:
        return None
    # Python alone takes `1_0` and other scripts' digits.
    return number if number == number and "_" not in cell and cell.isascii() else None


def _cast(cells: "pl.Series") -> "pl.Series":
    import polars as pl

    if not cells.head(100).cast(pl.Int128, strict=False).has_nulls():
        for dtype in (pl.Int64, pl.UInt64):
            if not (integers := cells.cast(dtype, strict=False)).has_nulls():
                return integers
    return cells.cast(pl.Float64, strict=False)
