"""CSV and TSV as people save them: any separator, a title on top, blank rows, stray quotes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, takewhile

import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.tables.names import column_key
from goldkey.tables.table import MARKS, Table

_SEPARATORS = ("\t", ";", ",")
_SAMPLE_ROWS = 60
_SAMPLE_CHARACTERS = 2**21
_SEPARATOR_HINT = re.compile(r"sep=([\t;,|])\n")
_NUMBER = re.compile(r"[+−-]?(?:(?:\d[\d.,]*|[.,]\d+)(?:e[+-]?\d+)?|inf|infinity)")
_WHOLE_QUOTED = r'^"(?:[^"]|"")*"$'
_LINE = "\0line"

Row = Sequence[str]


def parse_delimited(text: str, name: str, known: Collection[str] = ()) -> Table:
    """`known` holds the column names that the caller would recognise, to help find the header."""
    csv.field_size_limit(2**31 - 1)
    if hint := _SEPARATOR_HINT.match(text):
        separator, text = hint[1], text[hint.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda s: _regularity(_sample(text, s), known))
    sample = _sample(text, separator)
    width = _usual_width(sample, known)
    cells = _split_lines(text, separator, width, sample) if sample else None
    if cells is None:
        cells = _frame_of(_quoted_rows(io.StringIO(text), separator, name), width, name)
    table = _with_header(cells, name, known, separator)
    header = sample[min(len(table.notes), len(sample) - 1)]
    if table.has_header and len(header) < width:
        # Cells that the header has no room for are the rest of a list, a text or a number.
        spill = cells.drop(cells.columns[1 : len(header) + 1])
        for line, *extra in spill.filter(pl.any_horizontal(pl.exclude(_LINE) != "")).iter_rows():
            _fitted([*header, *(cell or "" for cell in extra)], len(header), line, name)
    return table


def column_cells(lines: Iterable[str], opening: Table, column: str, head: str) -> Iterator[str]:
    """One column of a file too large to hold, given the table read from its first lines, `head`."""
    assert opening.separator and opening.lines is not None
    separator, first_line = opening.separator, opening.lines[0]
    rows: Iterable[tuple[int, Row]] = _quoted_rows(lines, separator, opening.name)
    sample = _sample(head, separator)
    width = max(map(len, sample))
    # Only a stray quote shows that quotes are text; a cell further down may span lines.
    cells = re.split("[\t\n]", head) if separator == "\t" else []
    has_stray = any(cell.startswith('"') and not re.match(_WHOLE_QUOTED, cell) for cell in cells)
    if has_stray and _split_lines(head, separator, width, sample) is not None:
        rows = enumerate((line.split("\t") for line in lines), 1)
    header = next(row for row in sample if column in map(_bare, row))
    place = list(map(_bare, header)).index(column)
    for line, row in rows:
        if line >= first_line:
            yield _fitted(row, len(header), line, opening.name)[place]


def _bare(cell: str) -> str:
    return cell.strip().strip('"').strip()


def table_of_rows(rows: Sequence[Row], name: str, known: Collection[str]) -> Table:
    """A worksheet's rows, under the same rules."""
    width = max(map(len, rows), default=1)
    return _with_header(_frame_of(enumerate(rows, 1), width, name), name, known, None)


def _sample(text: str, separator: str) -> list[Row]:
    """The first rows. A lone quote is tried as text too, or it would swallow the rest."""
    head = text[:_SAMPLE_CHARACTERS]
    readings = []
    for quoting in (csv.QUOTE_NONE, csv.QUOTE_MINIMAL):
        rows = csv.reader(io.StringIO(head, newline=None), delimiter=separator, quoting=quoting)
        readings.append(list(islice((r for r in rows if "".join(r).strip()), _SAMPLE_ROWS)))
    return list(max(readings, key=_regularity))


def _usual_width(rows: Sequence[Row], known: Collection[str] = ()) -> int:
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    # Rows may leave out their empty last cells, but a header names them all.
    return max([usual, *(len(row) for row in rows[:3] if _names_known(row, known))])


def _regularity(rows: Sequence[Row], known: Collection[str] = ()) -> tuple[bool, float]:
    """How much the rows look like a table."""
    width = _usual_width(rows, known)
    if width == 1:
        return False, 0
    named = any(len(row) == width and _names_known(row, known) for row in rows[:6])
    return named, sum(len(row) == width for row in rows) / len(rows)


def _names_known(row: Iterable[str], known: Collection[str]) -> bool:
    return any(len(cell) < 40 and column_key(cell.strip('"')) in known for cell in row)


def _split_lines(text: str, separator: str, width: int, sample: list[Row]) -> pl.DataFrame | None:
    """One row a line, which is quick and lets a lone quote be text. None if cells need quoting."""
    has_quotes = '"' in text
    if has_quotes and any(separator in cell or "\n" in cell for row in sample for cell in row):
        return None
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    # Above a title, a made-up first line gives Polars the width.
    has_title = text.count(separator, 0, text.find("\n")) != width - 1 or text.startswith("\n")
    content = (f"{separator.join(schema)}\n{text}" if has_title else text).encode(errors="replace")
    try:
        cells = pl.read_csv(
            content, has_header=has_title, separator=separator, quote_char=None, schema=schema
        )
    except pl.exceptions.PolarsError:
        return None
    if has_quotes:
        cell = pl.all()
        opened = cell.str.starts_with('"') & ~cell.str.contains(_WHOLE_QUOTED)
        strays = cells.select(pl.any_horizontal(opened & (cell != '"')).any()).item()
        if cells.select(pl.any_horizontal(opened).any()).item():
            filled = cells.select(pl.any_horizontal(cell.is_not_null()).sum()).item()
            titles = sum(1 for _ in takewhile(lambda row: len(row) < width, sample))
            ragged = text.count(separator) < (filled - titles) * (width - 1)
            if ragged or (strays and separator != "\t"):
                return None
        inside = cell.str.slice(1).str.strip_suffix('"').str.replace_all('""', '"', literal=True)
        cells = cells.select(pl.when(cell.str.contains(_WHOLE_QUOTED)).then(inside).otherwise(cell))
    return cells.with_row_index(_LINE, 1)


def _quoted_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[tuple[int, Row]]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quoted cell does not end where it should; "
            'close it, and write a quote inside it as ""'
        ) from error


def _frame_of(rows: Iterable[tuple[int, Row]], width: int, name: str) -> pl.DataFrame:
    lines, padded = [], []
    for line, row in rows:
        lines.append(line)
        padded.append(_fitted(row, width, line, name))
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    cells = pl.DataFrame(padded, schema=schema, orient="row")
    return cells.insert_column(0, pl.Series(_LINE, lines, dtype=pl.UInt32))


def _fitted(row: Row, width: int, line: int, name: str) -> Row:
    if len(row) == width:
        return row
    if extra := "".join(row[width:]).strip():
        raise InputError(
            f"{name}, line {line}: {len(row)} cells in a table of {width} columns, ending "
            f"in {quoted(extra)}; put quotes around a cell that holds the separator"
        )
    return [*row[:width], *[""] * (width - len(row))]


def _with_header(
    cells: pl.DataFrame, name: str, known: Collection[str], separator: str | None
) -> Table:
    for column in cells.columns[1:]:
        if _is_blank(cells[column].head(_SAMPLE_ROWS)).all() and _is_blank(cells[column]).all():
            cells = cells.drop(column)
    if cells.width == 1:
        raise InputError(f"{name} is empty")
    opens_visibly = pl.nth(-1).is_between(pl.lit("!"), pl.lit("\x7f")).fill_null(False)
    blank = cells.filter(~opens_visibly)
    for column in cells.columns[1:]:
        blank = blank.filter(_is_blank(blank[column]))
    if len(blank):
        cells = cells.join(blank.select(_LINE), on=_LINE, how="anti", maintain_order="left")

    top = [[(cell or "").strip() for cell in row[1:]] for row in cells.head(_SAMPLE_ROWS).rows()]
    start = _first_row(top, known)
    has_header = _is_header(top[start], top[start + 1 :], known)
    if not has_header:
        start = 0  # With no header to stand above, a short first row is data and not a title.
    notes = tuple(
        f"{name}, line {cells[_LINE][row]}: read {quoted(' '.join(top[row]).strip())} as a title"
        for row in range(start)
    )
    names = _distinct(top[start] if has_header else [""] * len(top[start]))
    body = cells.slice(start + has_header)
    frame = body.drop(_LINE).rename(dict(zip(body.columns[1:], names, strict=True)))
    return Table(frame, name, body[_LINE], notes, separator, has_header)


def _is_blank(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().fill_null("") == ""


def _first_row(rows: Sequence[Row], known: Collection[str]) -> int:
    """The first row after any titles, which fill fewer cells than a header does."""
    filled = [sum(map(bool, row)) for row in rows[:6]]
    for number, row in enumerate(rows[:6]):
        if _names_known(row, known) and filled[number] >= max(filled) - 1 and all(row[1:2]):
            return number
    return next((number for number, row in enumerate(rows[:6]) if any(row[1:])), 0)


def _kind(cell: str) -> str:
    cell = cell.lower()
    return "number" if _NUMBER.fullmatch(cell) else "mark" if cell in MARKS else "text"


def _is_header(row: Row, below: Sequence[Row], known: Collection[str]) -> bool:
    """A header differs in kind from a column of numbers or marks below it, or is all words."""
    if len(row) == 1:
        return _names_known(row, known)
    for column, cell in enumerate(row):
        kinds = Counter(_kind(other[column]) for other in below if other[column])
        usual = max(kinds, key=kinds.__getitem__, default="text")
        # A first row with a missing score is a fault to report, not a header to skip.
        if usual != "text" and cell.lower() not in ("", "nan", "na") and _kind(cell) != usual:
            return True
    return all(_kind(cell) == "text" and cell.lower() not in ("nan", "na") for cell in row)


def _distinct(header: Row) -> list[str]:
    """Unnamed columns go by their number, and a repeated name gets it added."""
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or str(number)
        while name in names:
            name = f"{name} ({number})"
        names.append(name)
    return names
