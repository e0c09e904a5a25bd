"""Tables in JSON and JSON Lines."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

import orjson

from goldkey.errors import InputError, quoted
from goldkey.tables.files import numbered_lines, parse_json
from goldkey.tables.load import columns_of_records, table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.streams import HEAD_SIZE, read_lines
from goldkey.tables.table import HEAD_ROWS, Table


def json_table(data: Any, name: str, columns: Sequence[str] | None) -> Table:
    if _is_records(data):
        return Table(columns_of_records(data, name, columns), name, format="json")
    return replace(table_of_data(data, name), format="json")


def json_lines_parts(
    stream: IO[Any], name: str, columns: Sequence[str] | None, size: int
) -> Iterator[Table]:
    """A key that a record lacks is an empty cell."""
    for records, lines in _record_parts(stream, name, size):
        yield Table(columns_of_records(records, name, columns), name, lines, format="jsonl")


def _record_parts(stream: IO[Any], name: str, size: int) -> Iterator[tuple[list[Any], list[int]]]:
    first_line, is_last, is_empty = 1, False, True
    while not is_last:
        data, is_last = read_lines(stream, size, name)
        text = data.decode().removeprefix("\ufeff")
        records, lines = _parse_records(text, name, first_line)
        first_line += text.count("\n")
        if records:
            is_empty = False
            yield records, lines
    if is_empty:
        raise InputError(f"{name} is empty")


def _parse_records(text: str, name: str, first_line: int) -> tuple[list[Any], list[int]]:
    """The objects, and the line of each."""
    lines = [(number + first_line - 1, line) for number, line in numbered_lines(text)]
    try:
        records = [orjson.loads(line) for _, line in lines]
    except orjson.JSONDecodeError:  # Slower, but it reads NaN and names the line of a fault.
        records = [parse_json(line, name, number) for number, line in lines]
    for (number, line), record in zip(lines, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(f"{name}, line {number}: {quoted(line)} must be a JSON object")
    return records, [number for number, _ in lines]


def json_head(data: Any, name: str, known: Collection[str]) -> Table:
    if _is_records(data):
        data = [data[place] for place in _head_places(data, known)]
    return json_table(data, name, None)


def json_lines_head(stream: IO[Any], name: str, known: Collection[str]) -> Table:
    """Reads on until a record has a known key, since the first ones may all lack it."""
    head: dict[int, Any] = {}
    for records, lines in _record_parts(stream, name, HEAD_SIZE):
        places = _head_places(records, known, 0 if head else HEAD_ROWS)
        head |= {lines[place]: records[place] for place in places}
        if head and (not known or _known_keys(head.values(), known)):
            break
    return Table(columns_of_records(list(head.values()), name), name, list(head), format="jsonl")


def _head_places(records: list[Any], known: Collection[str], count: int = HEAD_ROWS) -> list[int]:
    """The first records, and the first with each known key."""
    firsts = (
        next(place for place, record in enumerate(records) if key in record)
        for key in _known_keys(records, known)
    )
    return sorted({*range(min(count, len(records))), *firsts})


def _known_keys(records: Iterable[Any], known: Collection[str]) -> list[str]:
    return [key for key in set[str]().union(*records) if column_key(key) in known]


def _is_records(data: Any) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(row, dict) for row in data)
