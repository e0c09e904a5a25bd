"""Polars columns from Python values, and Python's string functions on a whole column."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import polars as pl

from goldkey.arguments import is_missing
from goldkey.errors import InputError, quoted
from goldkey.tables.names import as_text
from goldkey.tables.printed import STRING, parse_printed

_DEEPEST_LIST = 8


def frame_of(columns: Mapping[str, Any], name: str) -> pl.DataFrame:
    return pl.DataFrame({key: series_of(columns[key], f"{name}: {quoted(key)}") for key in columns})


def series_of(values: Any, name: str) -> pl.Series:
    """One column. Mixed values become text, so that none is lost to a guessed type."""
    if isinstance(values, pl.Series):
        return values
    if isinstance(values, Mapping):
        values = values.values()
    is_flat = hasattr(values, "__iter__") and getattr(values, "ndim", 1) == 1
    if isinstance(values, str) or not is_flat:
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
        series = pl.Series(values, strict=True)
        return series.cast(pl.String) if series.dtype == pl.Null else series
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        return pl.Series([None if is_missing(v) else as_text(v) for v in values], dtype=pl.String)


def joined_words(cells: pl.Series, name: str) -> pl.Series:
    """Cells such as `('full', 'moon')` as `full moon`, if all are such."""
    if not cells.str.contains(rf"^[(\[](?:{STRING},?\s*)+[)\]]$").all():
        return cells
    # Most have nothing but plain quotes to drop.
    joined = cells.str.replace_all("', '", " ", literal=True).str.slice(2).str.head(-2)
    odd = (~cells.str.contains(r"^.'[^',\\]+(?:', '[^',\\]+)*'.$")).arg_true()
    words = [" ".join(parse_printed(cell, name)) for cell in cells.gather(odd)]
    return joined.scatter(odd, words) if words else joined


def _holds_mappings(values: list[Any]) -> bool:
    for _ in range(_DEEPEST_LIST):
        kinds = set(map(type, values))
        if any(issubclass(kind, Mapping) for kind in kinds):
            return True
        if kinds.isdisjoint((list, tuple)):
            return False
        values = list(chain.from_iterable(v for v in values if type(v) in (list, tuple)))
    return True


def transformed(texts: pl.Series, needs: str, change: Callable[[str], str]) -> pl.Series:
    """Apply `change` to the texts that match the pattern `needs`, all joined by NULs."""
    places = texts.str.contains(needs).arg_true()
    if places.is_empty():
        return texts
    joined = texts.gather(places).str.replace_all("\0", " ", literal=True).str.join("\0").item()
    return texts.clone().scatter(places, split(change(joined), "\0"))


def split(text: str, separator: str) -> pl.Series:
    return pl.Series([text]).str.split(separator).explode()
