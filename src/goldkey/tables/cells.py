"""How a row of CSV or TSV splits into cells.

Each row is read by itself, so no other part of the file can change what it means.
"""

import re
from collections.abc import Iterator
from functools import cache

from goldkey.errors import InputError, quoted
from goldkey.tables.limits import ROW_CHARACTERS

NO_SEPARATOR = "\0"
"""For a table of one column. No text holds it."""

FORMULA_GUARD = r"^'('*[=+@-])"
"""In CSV, the apostrophe that keeps a spreadsheet from running a cell as a formula."""
TSV_FORMULA_GUARD = r"""'(?<="')(?<![^\t\n]..)(?='*[=+@-])"""
"""In TSV it counts only in a quoted cell, since most TSV is written with no escapes at all."""

Row = list[str]

_OPEN_QUOTE = re.compile(r' *+"(?:[^"]++|"")*+')
_WHOLE_QUOTED = re.compile(r' *+"((?:[^"]++|"")*+)" *+')


class UnfinishedRowError(Exception):
    """The text at hand ends inside a quoted cell."""


class UnclosedQuoteError(Exception):
    """A cell of CSV opens with a quote, and does not end with one."""


def read_row(text: str, start: int, separator: str, width: int, is_last: bool) -> tuple[Row, int]:
    """The cells of the row at `start`, and the start of the next row. `text` ends in `\\n`.

    Quotes are read as RFC 4180 says. But most programs write TSV with no quoting at all, so there
    a quote is text if it is never closed, or if the lines that it would join are already rows of
    `width` cells (0: not known). In CSV, a cell of one quote that is never closed is text too.
    """
    line_end = text.index("\n", start)
    plain = text[start:line_end].split(separator)
    if text.find('"', start, line_end) < 0:
        return plain, line_end + 1
    opened = (cell for cell in plain if cell.lstrip(" ").startswith('"'))
    if unclosed := {cell for cell in opened if not _WHOLE_QUOTED.fullmatch(cell)}:
        is_whole_row = len(plain) == width > 1
        if found := _quoted_row(text, start, separator, width, is_last):
            if not (
                separator == "\t" and is_whole_row and _are_rows(text[start : found[1]], width)
            ):
                return found
        elif separator not in ("\t", NO_SEPARATOR) and not (is_whole_row and unclosed == {'"'}):
            raise UnclosedQuoteError
    return list(map(_unquoted, plain)), line_end + 1


def quote_notes(text: str, width: int, name: str, first_line: int = 1) -> tuple[str, ...]:
    """For the first quote in TSV that is read as text, but could open a cell of several lines."""
    done = 0
    while (found := text.find('"', done)) >= 0:
        start = max(done, text.rfind("\n", done, found) + 1)
        _, done = read_row(text, start, "\t", width, is_last=True)
        if (as_quoted := _quoted_row(text, start, "\t", width, True)) and as_quoted[1] > done:
            line = first_line + text.count("\n", 0, start)
            return (
                f"{name}, line {line}: read a quote as text, since each line is a whole row; "
                "if it opens a cell that holds tabs and line breaks, save the table as CSV",
            )
    return ()


def _are_rows(lines: str, width: int) -> bool:
    is_row = [line.count("\t") == width - 1 for line in lines.split("\n") if line]
    return is_row[-1] and 3 * sum(is_row) > 2 * len(is_row)


def _quoted_row(
    text: str, start: int, separator: str, width: int, is_last: bool
) -> tuple[Row, int] | None:
    """The row as RFC 4180 reads it, if it can."""
    cells: Row = []
    limit = start + ROW_CHARACTERS
    while found := _cell_pattern(separator).match(text, start, limit):
        if 0 < width <= len(cells) and "\n" in (found[1] or ""):
            return None  # Quotes at the edges of many rows would otherwise chain them all.
        cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        start = found.end()
        if found[3] == "\n":
            return cells, start
    opened = _OPEN_QUOTE.match(text, start, limit)
    if opened and opened.end() == len(text) and not is_last:
        raise UnfinishedRowError
    return None


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    ends = re.escape(separator) + "\n"
    return re.compile(f'(?:{_WHOLE_QUOTED.pattern}|(?! *+")([^{ends}]*+))([{ends}])')


def _unquoted(cell: str) -> str:
    found = _WHOLE_QUOTED.fullmatch(cell)
    return found[1].replace('""', '"') if found else cell


def split_rows(
    text: str, separator: str, width: int = 0, *, is_last: bool = True, name: str | None = None
) -> Iterator[tuple[int, Row]]:
    """Each filled row's line and stripped cells. With no `name`, a broken row is one cell."""
    if separator == "\t":
        return _split_rows(re.sub(TSV_FORMULA_GUARD, "", text), separator, width, is_last, name)
    rows = _split_rows(text, separator, width, is_last, name)
    return rows if "'" not in text else ((line, list(map(_unguarded, row))) for line, row in rows)


def _split_rows(
    text: str, separator: str, width: int, is_last: bool, name: str | None
) -> Iterator[tuple[int, Row]]:
    if '"' not in text:
        for line, row in enumerate(text.split("\n"), 1):
            if any(cells := list(map(str.strip, row.split(separator)))):
                yield line, cells
        return
    start, line = 0, 1
    while start < len(text):
        try:
            cells, end = read_row(text, start, separator, width, is_last)
        except UnfinishedRowError:
            return
        except UnclosedQuoteError:
            if name is not None:
                raise unclosed_quote(name, line) from None
            end = text.index("\n", start) + 1
            cells = [text[start:end]]
        if any(cells := [cell.strip() for cell in cells]):
            yield line, cells
        start, line = end, line + text.count("\n", start, end)


def _unguarded(cell: str) -> str:
    return re.sub(FORMULA_GUARD, r"\1", cell) if cell[:1] == "'" else cell


def unclosed_quote(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: a quoted cell does not end where it should; "
        'close it, and write a quote inside it as ""'
    )


def fitted(row: Row, width: int, name: str, line: int) -> Row:
    """A row may leave out empty last cells, or add some."""
    if extra := "".join(row[width:]).strip():
        raise InputError(
            f"{name}, line {line}: {len(row)} cells in a table of {width} columns, ending "
            f"in {quoted(extra)}; put quotes around a cell that holds the separator"
        )
    return row[:width] + [""] * (width - len(row))
