"""Tables of any kind: CSV, TSV, JSON, JSON Lines, Parquet and workbooks."""

import re
from dataclasses import replace

import polars as pl

from goldkey.rankings.items import any_shared
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers import objects, plain
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.input_file import InputFile
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

_HEADS_WORDS = {*names.ITEMS[0], *names.ITEMS[1], *names.GROUPS, "w1", "l1", "word1", "word 1"}


def matches(file: InputFile) -> bool:
    if plain.has_decimal_commas(file):
        return False
    lines = file.opening.split("\n", 6)[:6]
    cells = (re.split("[\t;,]", line) for line in lines)
    named = (sum(column_key(cell.strip('" ')) in names.HEADERS for cell in row) for row in cells)
    return file.is_table or any(count > 1 for count in named)


def read(file: InputFile, hints: Hints) -> Source:
    if file.table_format == "json":
        source = objects.source_of(file.json, file.path, hints)
        return (
            source if source.group else replace(source, table=replace(source.table, format="json"))
        )
    table = file.table({*_HEADS_WORDS, *hints.named_columns})
    if table.frame.width == 1 and not table.has_header and hints.needs_marks and file.opening:
        return plain.read(file, hints)
    is_delimited = table.lines is not None and file.table_format != "jsonl"
    return Source(table, file=file if is_delimited else None)


def with_settled_header(source: Source, items: pl.Series) -> Source:
    """Read a table of nothing but words again, if its first row was data and not a header.

    `items` are those of the other side: the gold's for a list, and the lists' for a gold.
    """
    table = source.table
    if source.file is None or not table.has_header or not _first_row_is_data(table, items):
        return source
    return replace(source, table=source.file.table(header=False))


def _first_row_is_data(table: Table, items: pl.Series) -> bool:
    first_row = table.frame.columns
    if table.frame.is_empty() or len(first_row) == 1:
        return table.header_is_guess
    if any(table.is_numeric(column) or table.is_marks(column) for column in first_row):
        return False
    sample = table.frame.head(10_000)
    few_valued = [c for c in first_row if 2 * sample[c].n_unique() <= len(sample)]
    if any((table.frame[column] == column).any() for column in few_valued):
        return True
    if not table.header_is_guess:
        return table.frame.width == 2 and any_shared(pl.Series([" ".join(first_row)]), items)
    # Over a column of a few classes, a value that never comes again is the column's name.
    return not few_valued or any_shared(pl.Series([" ".join(first_row), *first_row]), items)
