"""Tables in Parquet, of which only the wanted columns are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from goldkey.errors import InputError
from goldkey.tables.table import HEAD_ROWS, Table

_CHARACTERS_A_ROW = 400
"""A rough figure, to turn the size of a part into rows."""


def head(source: Path | bytes, name: str) -> Table:
    with _scanning(source, name) as scan:
        return Table(scan.head(HEAD_ROWS).collect(), name, format="parquet")


def parts(
    source: Path | bytes, name: str, columns: Sequence[str] | None, size: int | None
) -> Iterator[Table]:
    """With no `size`, one part."""
    with _scanning(source, name) as scan:
        if columns is not None:
            wanted = Table(scan.head(0).collect(), name).selected(columns).frame.columns
            scan = scan.select(pl.nth(list(map(scan.collect_schema().names().index, wanted))))
        if size is None:
            yield Table(scan.collect(), name, format="parquet")
            return
        first_row = 1
        for frame in scan.collect_batches(chunk_size=max(1, size // _CHARACTERS_A_ROW)):
            yield Table(frame, name, format="parquet", first_row=first_row)
            first_row += len(frame)


@contextmanager
def _scanning(source: Path | bytes, name: str) -> Iterator[pl.LazyFrame]:
    try:
        yield pl.scan_parquet(source, glob=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{name} is not a whole Parquet file; write it again") from error
