"""Tables of any kind: CSV, TSV, JSON, JSON Lines, Parquet and workbooks."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from goldkey.errors import InputError, option, quoted
from goldkey.rankings.readers import columns, objects, plain
from goldkey.rankings.readers.source import POOL, ListOptions, Source
from goldkey.tables.header import count_known
from goldkey.tables.input_file import PART_SIZE, InputFile
from goldkey.tables.names import column_key
from goldkey.tables.printed import STRING, parse_printed
from goldkey.tables.table import Table

OVER_WORDS = {*columns.ITEMS, *columns.GROUPS, "w1", "l1", "word1", "word 1", "sample code"}
"""The names that mark a header in a table of nothing but words."""
_SCORED_PAIR = re.compile(rf"\({STRING},\s*(np\.\w+\()?-?\d")


def matches(file: InputFile) -> bool:
    return file.is_table or count_known(file.first_cells, plain.HEADERS) > 1


def read(file: InputFile, options: ListOptions) -> Source:
    if file.table_format == "json":
        source = objects.source_of(file.json, file.path, options)
        format = "nested dict" if source.group else "json"
        return replace(source, table=replace(source.table, format=format))
    usual = OVER_WORDS if len(file.first_cells) > 1 else columns.OVER_ONE_COLUMN
    known = usual | options.named_columns
    table = file.table(known, floats=_fraction_columns(file, known), in_doubt=False)
    if table.lines is None or file.table_format == "jsonl":
        return Source(table)
    is_marked_list = options.needs_marks and table.columns == ["1"] and file.opening
    return plain.read(file, options) if is_marked_list else Source(table, file=file)


def _fraction_columns(file: InputFile, known: set[str]) -> list[str]:
    """The columns of a large table to parse straight to numbers, since text takes more room."""
    if (file.size or PART_SIZE) < PART_SIZE or file.table_format not in ("csv", "tsv"):
        return []
    head = file.head(known)
    others = map(head.text, Source(head).free(but=OVER_WORDS))
    fractions = (cells for cells in others if cells.str.contains(r"\.\d{4}").any())
    return [x.name for x in fractions if not x.cast(pl.Float64, strict=False).has_nulls()]


def with_a_row_for_each_item(source: Source, options: ListOptions) -> Source:
    """A table of documents, each with its items in one cell, gets a row for each item."""
    table = source.table
    if not len(table) and not (options.is_gold and source.file):  # A gold's header may be data.
        raise InputError(f"{table.name} has no items")
    if len(table.columns) == 1 or not len(table) or source.item or source.group:
        return source
    top = table.take(slice(1))
    for pair in filter(_SCORED_PAIR.match, (str(top.data[c][0]) for c in top.columns)):
        raise InputError(
            f"{table.name} has an item with its score in each cell, as in {quoted(pair)}; write a "
            f"row for each, with its document, item and score, and add {option('group')}"
        )
    documents = table.columns_named(["id"]) or table.columns_named(columns.GROUPS)
    plurals = table.columns_named(columns.ITEM_LISTS)
    has_items = set(table.columns_named(columns.ITEMS + columns.LIKELY_ITEMS)) - set(documents[:1])
    if options.is_gold and not (plurals or has_items):
        plurals = [column for column in table.columns if not columns.is_plain(table, column)]
    has_roles = set(table.columns_named(["item", *columns.ANY_TRUTH])) - set(plurals)
    if options.is_gold and len(plurals) == 1 and documents and not has_roles:
        table = table.selected([documents[0], *plurals])  # The texts have no part to play.
    is_grouped = column_key(table.columns[0]) in columns.GROUPS or options.group not in (None, POOL)
    if len(table.columns) != 2 or not (is_grouped or plurals) or not (lists := _lists(table)):
        return source
    found = objects.by_group(table.names(table.columns[0]).to_list(), lists, table.name, options)
    lines = table.take(np.arange(len(lists)).repeat(list(map(len, lists)))).lines
    by_item = replace(found.table, lines=lines, notes=table.notes, format=table.format)
    if by_item.columns != ["item", "group"]:
        return replace(found, table=by_item)
    group, item = table.columns  # The summary shows the user's own names.
    by_item = replace(by_item, data=by_item.frame.rename({"item": item, "group": group}))
    return replace(found, table=by_item, item=[item], group=group)


def _lists(table: Table) -> list[Any]:
    """The second column, if its cells are lists: real, printed, or such as `neural nets; AI`."""
    documents, column = table.columns
    if table.frame[documents].n_unique() < len(table) or table.is_numeric(column):
        return []
    cells = table.cells(column)
    if all(isinstance(cell, str) and cell[:1] in "[" for cell in cells):
        cells = [parse_printed(cell or "[]", table.where(row)) for row, cell in enumerate(cells)]
    if not all(isinstance(cell, str) for cell in cells):
        return list(map(list, cells)) if all(isinstance(x, list) or x == "" for x in cells) else []
    # A comma in a few cells may be part of an item.
    for separator, fewest in (";", 1), ("|", 1), (",", len(cells) / 2):
        if sum(separator in cell for cell in cells) >= fewest:
            return [list(filter(None, map(str.strip, cell.split(separator)))) for cell in cells]
    return []
