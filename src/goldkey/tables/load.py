"""Tables from data frames and plain Python data."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from goldkey.errors import InputError, quoted
from goldkey.tables.kinds import as_text, is_frame
from goldkey.tables.limits import check_sparsity
from goldkey.tables.table import Table


def table_of_data(data: Any, name: str) -> Table:
    """A pandas or Polars frame, a mapping of columns, or a list of records."""
    if is_frame(data) and hasattr(data, "lazy"):  # Polars
        return Table(data.collect() if hasattr(data, "collect") else data, name)
    if hasattr(data, "reset_index"):
        if any(data.index.names) or data.index.dtype.kind == "O":
            data = data.reset_index(allow_duplicates=True)
        data = {column: data.iloc[:, number] for number, column in enumerate(data.columns)}
    elif isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        data = columns_of_records(data, name)
    if not isinstance(data, Mapping) or not data:
        raise InputError(f"{name} is not a table; give a list of records or a mapping of columns")
    columns = {
        as_text(key): list(cells.values()) if isinstance(cells, Mapping) else cells
        for key, cells in data.items()
    }
    if all(isinstance(cells, list) for cells in columns.values()):
        _require_equal_lengths(columns, name)
        return Table(columns, name)
    from goldkey.tables.series import frame_of, series_of

    columns = {key: series_of(cells, f"{name}: {quoted(key)}") for key, cells in columns.items()}
    _require_equal_lengths(columns, name)
    return Table(frame_of(columns, name), name)


def columns_of_records(
    records: Sequence[Mapping[Any, Any]], name: str, columns: Sequence[str] | None = None
) -> dict[str, list[Any]]:
    """A key that a record lacks is an empty cell. Keys outside `columns` are skipped."""
    if columns is None:
        columns = list(dict.fromkeys(chain.from_iterable(records)))
        remedy = "give the records the same keys, or move those that differ into one nested field"
        check_sparsity(name, len(records), len(columns), sum(map(len, records)), remedy)
    return {as_text(key): [record.get(key) for record in records] for key in columns}


def _require_equal_lengths(columns: Mapping[str, Any], name: str) -> None:
    if len(lengths := sorted(set(map(len, columns.values())))) > 1:
        raise InputError(f"{name}: columns of {lengths[0]} and {lengths[-1]} rows; make them equal")
