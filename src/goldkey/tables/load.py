"""Tables from rows of cells, from JSON, and from data frames and plain Python data."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, Any

import orjson

from goldkey.arguments import is_frame
from goldkey.errors import InputError, quoted
from goldkey.tables.files import check_sparsity
from goldkey.tables.header import Header, Row
from goldkey.tables.names import as_text, column_key
from goldkey.tables.raw_file import read_lines
from goldkey.tables.table import HEAD_ROWS, Table

Records = tuple[list[Any], list[int] | None]
"""Some objects, and in JSON Lines the line of each."""


def table_of_rows(
    numbered: Iterable[tuple[int, Row]], name: str, header: Header, width: int = 0
) -> Table:
    """The rows below a header, each with its line. With no `width`, that of the longest row.

    A row may leave out empty last cells, or add some.
    """
    width, rows = len(header.cells or ()) or width, {}
    for line, row in numbered:
        if 0 < width < len(row) and (extra := next(filter(None, reversed(row[width:])), "")):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells in a table of {width} columns, ending "
                f"in {quoted(extra)}; put quotes around a cell that holds the separator"
            )
        rows[line] = row
    width = width or max(map(len, rows.values()), default=1)
    check_sparsity(name, len(rows), width, sum(map(len, rows.values())))
    padded = [row if len(row) >= width else row + [""] * width for row in rows.values()]
    columns = {str(place): [row[place] or None for row in padded] for place in range(width)}
    return Table(columns, name, list(rows)).under(header)


def table_of_data(data: Any, name: str) -> Table:
    """A pandas or Polars frame, a mapping of columns, or a list of records."""
    if is_frame(data) and hasattr(data, "lazy"):  # Polars
        return Table(data.collect() if hasattr(data, "collect") else data, name)
    if hasattr(data, "reset_index"):
        if any(data.index.names) or data.index.dtype.kind == "O":
            data = data.reset_index(allow_duplicates=True)
        data = dict(data.items())
    elif isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        data = _columns_of(data, name)
    if not isinstance(data, Mapping) or not data:
        raise InputError(f"{name} is not a table; give a list of records or a mapping of columns")
    columns = {as_text(key): _column(data[key], f"{name}: {quoted(key)}") for key in data}
    if len(lengths := sorted(set(map(len, columns.values())))) > 1:
        raise InputError(f"{name}: columns of {lengths[0]} and {lengths[-1]} rows; make them equal")
    return Table(columns, name)


def _column(cells: Any, name: str) -> Any:
    if isinstance(cells, list | Mapping):
        return cells if isinstance(cells, list) else list(cells.values())
    from goldkey.tables.series import series_of

    return series_of(cells, name)


def _columns_of(
    records: Sequence[Mapping[Any, Any]], name: str, columns: Sequence[str] | None = None
) -> dict[str, Any]:
    """A key that a record lacks is an empty cell. Keys outside `columns` are skipped."""
    if columns is None:
        columns = list(dict.fromkeys(chain.from_iterable(records)))
        remedy = "give the records the same keys, or move those that differ into one nested field"
        check_sparsity(name, len(records), len(columns), sum(map(len, records)), remedy)
    return {as_text(key): [record.get(key) for record in records] for key in columns}


def record_tables(
    parts: Iterable[Records],
    name: str,
    columns: Sequence[str] | None,
    sought: Collection[str] | None,
) -> Iterator[Table]:
    """A table for each part; or with `sought`, one of the first records and those with its keys."""
    head: list[Any] = []
    for records, lines in parts:
        format = "json" if lines is None else "jsonl"
        if sought is None:
            yield Table(_columns_of(records, name, columns), name, lines, format=format)
            continue
        keys = [key for key in set[str]().union(*records) if column_key(key) in sought]
        head = head or records[:HEAD_ROWS]
        lacking = sorted(set(keys).difference(*head))
        head += [next(record for record in records if key in record) for key in lacking]
        if keys or not sought:
            break
    if head:
        yield Table(_columns_of(head, name), name, format=format)


def json_lines(stream: IO[Any], name: str, size: int) -> Iterator[Records]:
    first, is_last, is_empty = 1, False, True
    while not is_last:
        data, is_last = read_lines(stream, size, name)
        lines = data.split(b"\n")
        if filled := [number for number, line in enumerate(lines, first) if line.strip()]:
            is_empty = False
            yield [_record(lines[number - first], name, number) for number in filled], filled
        first += len(lines) - 1
    if is_empty:
        raise InputError(f"{name} is empty")


def _record(line: bytes, name: str, number: int) -> Any:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:  # Slower, but it reads NaN and names the fault.
        record = parse_json(line.decode(), name, number)
    if type(record) is not dict:
        raise InputError(f"{name}, line {number}: {quoted(record)} must be a JSON object")
    return record


def parse_json(text: str, name: str, line: int | None = None) -> Any:
    """A whole file, or one of its lines."""
    where = f"{name}, line {line}" if line else name

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
        return found

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        where, problem = f"{name}, line {line or error.lineno}", f"fix the JSON here: {error.msg}"
    except KeyError as error:
        problem = f"the key {quoted(error.args[0])} stands twice; keep one"
    except ValueError:  # Python refuses to convert them.
        problem = "a number has thousands of digits; put it in quotes"
    except RecursionError:
        problem = "the JSON is nested too deeply to be a table"
    raise InputError(f"{where}: {problem}")
