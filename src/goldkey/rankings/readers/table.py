"""Tables of any kind: CSV, TSV, JSON, JSON Lines, Parquet and workbooks."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from goldkey.errors import InputError
from goldkey.rankings.items import count_shared
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers import nltk, objects, plain
from goldkey.rankings.readers.marks import is_marks
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.input_file import PART_SIZE, InputFile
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
    known = {*_HEADS_WORDS, *hints.named_columns}
    table = file.table(known, floats=_fraction_columns(file, known))
    is_one_word = table.frame.width == 1 and table.has_header and table.lines is not None
    if is_one_word and table.columns_named(set(names.GROUPS).difference(hints.named_columns)):
        table = file.table(header=False)  # Over no other column, `paper` is the first item.
    if table.frame.width == 1 and not table.has_header and hints.needs_marks and file.opening:
        return plain.read(file, hints)
    is_delimited = table.lines is not None and file.table_format != "jsonl"
    return Source(table, file=file if is_delimited else None)


def _fraction_columns(file: InputFile, known: set[str]) -> list[str]:
    """The columns of a large table to parse straight to numbers, since text takes more room."""
    is_small = file.size is not None and file.size < PART_SIZE
    if is_small or file.table_format not in ("csv", "tsv"):
        return []
    head = file.head(known)
    return [
        column
        for column in head.frame.columns
        if column_key(column) not in _HEADS_WORDS
        and head.text(column).str.contains(r"\.\d{4}").any()
        and not head.text(column).cast(pl.Float64, strict=False).has_nulls()
    ]


def with_a_row_for_each_item(source: Source, hints: Hints) -> Source:
    """A table of documents, each with its items in one cell as a list, gets a row for each."""
    table = source.table
    named = table.columns_named(names.GROUPS)
    documents = table.columns_named(["id"]) or named
    plurals = table.columns_named(names.ITEM_LISTS)
    has_roles = set(table.columns_named([*names.ITEMS[0], *names.TRUTH, *names.WEAK_TRUTH]))
    if hints.is_gold and len(plurals) == 1 and documents and not has_roles.difference(plurals):
        # The other columns, such as the documents' texts, have no part to play.
        table = replace(table, data=table.frame.select(documents[0], *plurals))
    elif not hints.is_grouped and not set(table.frame.columns[:1]) & set(named):
        return source
    if (lists := _lists_in_cells(table, hints)) is None:
        return source
    if source.file is not None and table.has_header and table.header_is_guess:
        return with_a_row_for_each_item(Source(source.file.table(header=False)), hints)
    rows = np.arange(len(lists)).repeat(lists.list.len().fill_null(0).to_numpy())
    items = lists.filter(lists.list.len() > 0).explode().alias(table.frame.columns[1])
    table = table.take(rows)
    table = replace(table, data=table.frame.with_columns(items))
    return replace(source, table=table, file=None)


def _lists_in_cells(table: Table, hints: Hints) -> pl.Series | None:
    """The second of two columns, if its cells are lists of items."""
    if table.frame.width != 2 or table.frame.is_empty():
        return None
    cells = table.frame[:, 1]
    if cells.dtype != pl.String:
        return cells if cells.dtype == pl.List(pl.String) else None
    printed = nltk.printed_lists(cells)
    expects_lists = hints.is_grouped or column_key(cells.name) in names.ITEM_LISTS
    return _separated_lists(table) if printed is None and expects_lists else printed


def _separated_lists(table: Table) -> pl.Series | None:
    """Cells such as `neural nets; deep learning`, where each document has a single row."""
    documents, cells = table.frame.get_columns()
    if table.is_numeric(cells.name) or documents.n_unique() < len(documents):
        return None
    # A comma in a few cells may be part of an item.
    for separator, fewest in (";", 1), ("|", 1), (",", len(cells) / 2):
        if cells.str.contains(separator, literal=True).sum() >= fewest:
            items = pl.element().str.strip_chars()
            return cells.str.split(separator).list.eval(items.filter(items != ""))
    return None


def with_settled_header(source: Source, items: pl.Series) -> Source:
    """Read a table of nothing but words again, if its first row was data and not a header.

    `items` are those of the other side: the gold's for a list, and the lists' for a gold.
    """
    table = source.table
    if source.file is not None and table.has_header and _first_row_is_data(table, items):
        whole = source.file.table(header=False)
        rows = len(table.frame) + 1  # Titles stay titles.
        table = replace(whole.take(slice(-rows, None)), notes=table.notes)
    if table.frame.is_empty():
        raise InputError(f"{table.name} has no items")
    return replace(source, table=table)


def _first_row_is_data(table: Table, items: pl.Series) -> bool:
    first_row = table.frame.columns
    if len(first_row) == 1:
        return False
    if any(map(table.is_numeric, first_row)):
        return False
    # A repeated name has had its number added.
    spellings = [" ".join(re.sub(r" \(\d+\)$", "", name) for name in first_row)]
    if column_key(first_row[0]) not in _HEADS_WORDS and not is_marks(table, first_row[-1]):
        spellings.append(first_row[0])
    if count_shared(pl.Series(spellings), items):
        return True
    # Over a column of a few classes, a value that never comes again is the column's name.
    sample = table.frame.head(10_000)
    classes = [c for c in first_row if 0 < 2 * sample[c].n_unique() <= len(sample)]
    if any((table.frame[column] == column).any() for column in classes):
        return True
    return table.header_is_guess and not classes
