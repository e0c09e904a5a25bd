"""Python's string functions on a whole Polars column, at the cost of one call."""

from collections.abc import Callable

import polars as pl


def transformed(texts: pl.Series, needs: str, change: Callable[[str], str]) -> pl.Series:
    """Apply `change` to the texts that match the pattern `needs`, all joined by NULs."""
    places = texts.str.contains(needs).arg_true()
    if places.is_empty():
        return texts
    joined = texts.gather(places).str.replace_all("\0", " ", literal=True).str.join("\0").item()
    return texts.clone().scatter(places, split(change(joined), "\0"))


def split(text: str, separator: str) -> pl.Series:
    return pl.Series([text]).str.split(separator).explode()
