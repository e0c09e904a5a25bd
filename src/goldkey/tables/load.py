"""Tables from data frames and plain Python data."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.tables.limits import check_sparsity
from goldkey.tables.table import Table

_DEEPEST_LIST = 8


def table_of_data(data: Any, name: str) -> Table:
    """A pandas or Polars frame, a mapping of columns, or a list of records."""
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return Table(data, name)
    if hasattr(data, "reset_index"):
        if any(data.index.names) or data.index.dtype.kind == "O":
            data = data.reset_index(allow_duplicates=True)
        data = {column: data.iloc[:, number] for number, column in enumerate(data.columns)}
    elif isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        data = _columns_of(data, name, None)
    if not isinstance(data, Mapping) or not data:
        raise InputError(f"{name} is not a table; give a list of records or a mapping of columns")
    columns = [series_of(values, f"{name}: {quoted(key)}") for key, values in data.items()]
    if len(lengths := sorted({len(column) for column in columns})) > 1:
        raise InputError(f"{name}: columns of {lengths[0]} and {lengths[-1]} rows; make them equal")
    return Table(pl.DataFrame(dict(zip(map(_as_text, data), columns, strict=True))), name)


def table_of_records(
    records: Sequence[Mapping[Any, Any]], name: str, columns: Sequence[str] | None = None
) -> Table:
    """Unlike `table_of_data`, this takes no records at all, and skips keys outside `columns`."""
    cells = _columns_of(records, name, columns)
    return table_of_data(cells, name) if cells else Table(pl.DataFrame(), name)


def _columns_of(
    records: Sequence[Mapping[Any, Any]], name: str, columns: Sequence[str] | None
) -> dict[Any, list[Any]]:
    if columns is None:
        columns = list(dict.fromkeys(chain.from_iterable(records)))
        remedy = "give the records the same keys, or move those that differ into one nested field"
        check_sparsity(name, len(records), len(columns), sum(map(len, records)), remedy)
    return {key: [record.get(key) for record in records] for key in columns}


def series_of(values: Any, name: str) -> pl.Series:
    """One column. Mixed values become text, so that none is lost to a guessed type."""
    if isinstance(values, pl.Series):
        return values
    if isinstance(values, Mapping):
        values = values.values()
    if (
        isinstance(values, str)
        or not hasattr(values, "__iter__")
        or getattr(values, "ndim", 1) != 1
    ):
        raise InputError(f"{name} is not one flat column; give a list of values")
    if hasattr(values, "isna"):
        if values.dtype == object and isinstance(next(iter(values), None), str):
            with suppress(TypeError, ValueError):  # Nothing but text is several times quicker.
                return pl.Series(values.to_numpy(), dtype=pl.String)
        plain = values.dtype.kind in "biuf" and not values.isna().any()
        values = values.to_numpy() if plain else values.to_numpy(object, na_value=None)
    if getattr(getattr(values, "dtype", None), "kind", "O") in "biuf":
        return pl.Series(values)
    values = list(values)
    if _holds_mappings(values):  # Polars would give every row a field for every key.
        return pl.Series(values, dtype=pl.Object)
    try:
        return pl.Series(values, strict=True)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        return pl.Series([None if is_missing(v) else _as_text(v) for v in values], dtype=pl.String)


def _holds_mappings(values: list[Any]) -> bool:
    for _ in range(_DEEPEST_LIST):
        kinds = set(map(type, values))
        if any(issubclass(kind, Mapping) for kind in kinds):
            return True
        if kinds.isdisjoint((list, tuple)):
            return False
        values = list(chain.from_iterable(v for v in values if type(v) in (list, tuple)))
    return True


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    return (
        value is None
        or (isinstance(value, float) and math.isnan(value))
        or type(value).__name__ == "NAType"
    )


def _as_text(value: Any) -> str:
    """JSON can spell half a character, which Polars cannot hold."""
    return str(value).encode(errors="replace").decode()
