"""Numbers as people write them: `0,5`, `85%`, `−1`, `1,234,567`."""

import polars as pl

_SPACED_GROUPS = r"^[+-]?\d{1,3}(?:[ '’\xa0\u202f\u2009]\d{3})+(?:[.,]\d+)?$"


def parse_numbers(
    cells: pl.Series, separator: str | None = None, *, are_counts: bool = False
) -> pl.Series:
    """Null where a cell is no number, or could be two. A column has one decimal mark.

    `separator` is the table's: where it is `;`, commas are decimal marks by custom.
    """
    numbers = _cast(cells)
    if not numbers.has_nulls() and (separator != ";" or numbers.dtype.is_integer()):
        return numbers
    cells = cells.str.strip_chars().str.replace_all("−", "-", literal=True)
    if (is_percent := cells.str.ends_with("%")).any():
        cells = cells.str.strip_suffix("%").str.strip_chars_end()
    if (is_spaced := cells.str.contains(_SPACED_GROUPS)).any():
        cells = cells.str.replace_all(r"[^\d.,+-]", "").zip_with(is_spaced, cells)
    cells = _with_decimal_points(cells, separator, are_counts)
    if not is_percent.any():
        return _cast(cells)
    # Moving the point in the text keeps 7% equal to 0.07.
    exact = (cells + "e-2").cast(pl.Float64, strict=False)
    numbers = cells.cast(pl.Float64, strict=False)
    return exact.zip_with(exact.is_not_null(), numbers / 100).zip_with(is_percent, numbers)


def _with_decimal_points(cells: pl.Series, separator: str | None, are_counts: bool) -> pl.Series:
    marked = cells.filter(cells.str.contains("[.,]"))
    fitting = {mark: marked.str.contains(_written_with(mark)).sum() for mark in ".,"}
    decimal: str | None = max(fitting, key=fitting.__getitem__)
    if fitting["."] == fitting[","] == len(marked) > 0:
        decimal = _settled(marked, len(marked) == len(cells), separator, are_counts)
    if decimal is None:
        return cells.set(cells.str.contains("[.,]").fill_null(False), None)
    grouping = "," if decimal == "." else "."
    if (is_grouped := cells.str.contains(grouping, literal=True).fill_null(False)).any():
        cells = cells.set(is_grouped & ~cells.str.contains(_written_with(decimal)), None)
        cells = cells.str.replace_all(grouping, "", literal=True)
    return cells.str.replace(",", ".", literal=True)


def _written_with(decimal: str) -> str:
    grouping = "," if decimal == "." else "."
    whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+)"
    return rf"^[+-]?{whole}(?:[{decimal}]\d*)?(?:[eE][+-]?\d+)?$"


def _settled(
    marked: pl.Series, all_marked: bool, separator: str | None, are_counts: bool
) -> str | None:
    """The decimal mark where every marked cell is like `1,234`; None if nothing tells."""
    marks = [mark for mark in ".," if marked.str.contains(mark, literal=True).any()]
    if len(marks) > 1:
        return None
    mark = marks[0]
    if mark == ("," if separator == ";" else "."):
        return mark
    if are_counts:  # `5,000` in every row could also be 5, written to three places.
        is_padded = all_marked and separator != "," and marked.str.ends_with("000").all()
        return None if is_padded else "," if mark == "." else "."
    # Where every cell has the mark, both readings put the rows in the same order.
    return mark if all_marked else None


def _cast(cells: pl.Series) -> pl.Series:
    if not cells.head(100).cast(pl.Int128, strict=False).has_nulls():
        for dtype in (pl.Int64, pl.UInt64):
            if not (integers := cells.cast(dtype, strict=False)).has_nulls():
                return integers
    return cells.cast(pl.Float64, strict=False)
