"""Tables in JSON and JSON Lines."""

from collections.abc import Collection, Iterable, Iterator
from typing import IO, Any

import orjson

from goldkey.errors import InputError, quoted
from goldkey.tables.files import numbered_lines, parse_json
from goldkey.tables.names import column_key
from goldkey.tables.streams import read_lines
from goldkey.tables.table import HEAD_ROWS

Records = tuple[list[Any], list[int] | None]
"""Some objects, and in JSON Lines the line of each."""


def are_records(data: Any) -> bool:
    return isinstance(data, list) and set(map(type, data)) == {dict}


def json_lines(stream: IO[Any], name: str, size: int) -> Iterator[Records]:
    first_line, is_last, is_empty = 1, False, True
    while not is_last:
        data, is_last = read_lines(stream, size, name)
        lines = data.split(b"\n")[:-1]
        try:
            records = list(map(orjson.loads, lines))
            numbers = list(range(first_line, first_line + len(lines)))
        except orjson.JSONDecodeError:  # A blank line, NaN, a byte-order mark, or a fault.
            filled = dict(numbered_lines(data.decode().removeprefix("\ufeff"), first_line))
            records, numbers = [_parsed(filled[n], name, n) for n in filled], list(filled)
        first_line += len(lines)
        if records and not are_records(records):
            line, value = next(
                x for x in zip(numbers, records, strict=True) if type(x[1]) is not dict
            )
            raise InputError(f"{name}, line {line}: {quoted(value)} must be a JSON object")
        if records:
            is_empty = False
            yield records, numbers
    if is_empty:
        raise InputError(f"{name} is empty")


def _parsed(line: str, name: str, number: int) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # Slower, but it reads NaN and names the fault.
        return parse_json(line, name, number)


def first_records(parts: Iterable[Records], known: Collection[str]) -> Records:
    """The first records, and the first with each known key, since those may all lack it."""
    head: list[Any] = []
    for records, _ in parts:
        keys = [key for key in set[str]().union(*records) if column_key(key) in known]
        head = head or records[:HEAD_ROWS]
        lacking = set(keys).difference(*head)
        head += [next(record for record in records if key in record) for key in sorted(lacking)]
        if keys or not known:
            break
    return head, None
