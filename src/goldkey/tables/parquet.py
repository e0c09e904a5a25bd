"""Tables in Parquet, of which only the wanted columns are read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from goldkey.errors import InputError
from goldkey.tables.table import Table

_CHARACTERS_A_ROW = 400
"""A rough figure, to turn the size of a part into rows."""


def parts(
    source: Path | bytes, name: str, columns: Sequence[str] | None, size: int, is_head: bool
) -> Iterator[Table]:
    """One part, if `size` is negative or only the first is wanted."""
    rows = max(1, size // _CHARACTERS_A_ROW)
    try:
        scan = pl.scan_parquet(source, glob=False)
        if columns is not None:  # By number, as Polars takes some names for patterns.
            scan = scan.select(pl.nth(list(map(scan.collect_schema().names().index, columns))))
        scan = scan.head(rows) if is_head else scan
        is_one = is_head or size < 0
        for frame in [scan.collect()] if is_one else scan.collect_batches(chunk_size=rows):
            yield Table(frame, name, format="parquet")
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{name} is not a whole Parquet file; write it again") from error
