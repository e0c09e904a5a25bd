"""Python's own values as rankings and golds: lists, dicts, frames, and nested dicts by query."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.files import distinct_names, is_path, names_file
from goldkey.tables.kinds import is_frame
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.series import series_of
from goldkey.tables.table import Table

_ITEM_COLUMNS = {*names.ITEMS[0], *names.ITEMS[1], *names.WEAK_ITEMS, "w1", "l1"}


def named_lists(ranked: Any, hints: Hints, may_be_named: bool) -> dict[str, Any]:
    """Each list by its name. Strings in a list are items, unless they are the names of files."""

    def is_whole(value: Any) -> bool:
        is_run = hints.is_grouped and isinstance(value, Mapping) and _is_nested(value)
        return is_run or names_file(value) or is_frame(value) or hasattr(value, "measures")

    def is_items(value: Any) -> bool:
        return isinstance(value, Mapping) or (
            isinstance(value, list | tuple) and all(isinstance(v, str | tuple) for v in value[:9])
        )

    if isinstance(ranked, Mapping) and ranked:
        is_table = bool({"item", "ngram"} & set(ranked))
        is_named = may_be_named and not is_table and not hints.has_groups_as_keys(ranked)
        if all(is_whole(v) or (is_named and is_items(v)) for v in ranked.values()):
            return {str(name): value for name, value in ranked.items()}
    sources: Sequence[Any] = [ranked]
    is_filled_list = isinstance(ranked, list | tuple) and ranked
    if is_filled_list and all(is_whole(v) or (isinstance(v, list) and is_items(v)) for v in ranked):
        sources = ranked
    if len(sources) == 1 and not is_path(sources[0]):
        return {"ranking": sources[0]}
    return dict(zip(distinct_names(sources, "ranking"), sources, strict=True))


def source_of(data: Any, name: str, hints: Hints) -> Source:
    if hasattr(data, "measures"):  # From `find_collocations`.
        return Source(Table(data.table, name, format="collocations"), data.measures, "ngram")
    if hasattr(data, "score_ngrams"):
        raise InputError(f"{name} is NLTK's finder; pass what its score_ngrams(measure) returns")
    if is_frame(data):
        return Source(table_of_data(data, name))
    if isinstance(data, Mapping) and _is_nested(data):
        if _holds_groups(data, hints):
            return _by_group(data, name, hints)
        return Source(table_of_data(data, name))
    is_unordered = isinstance(data, set | frozenset) and not hints.is_gold
    if not hasattr(data, "__iter__") or isinstance(data, str) or is_unordered:
        raise InputError(f"{name} must be a file, a table, or items in order, best first")
    table = _table_of_values(data, name, hints)
    # A dict's keys are its items, even where they are numbers.
    return Source(table, item=table.frame.columns[0] if isinstance(data, Mapping) else None)


def _table_of_values(data: Any, name: str, hints: Hints) -> Table:
    if isinstance(data, Mapping):
        if hints.is_gold:
            return table_of_data({"item": _items(data), "relevant": list(data.values())}, name)
        data = list(data.items())
    elif hasattr(data, "items") and data.index.dtype.kind == "O":  # A pandas Series as a dict.
        role = "rank" if column_key(str(data.name)) == "rank" else "score"
        return table_of_data({"item": _items(data.index), role: data}, name)
    rows = data if hasattr(data, "dtype") else list(data)
    first = next(iter(rows), "")
    if isinstance(first, Mapping):
        return table_of_data(rows, name)
    if isinstance(first, tuple | list):
        return _table_of_tuples(list(rows), name)
    column = series_of(rows, name)
    is_scores = not hints.is_gold and column.dtype != pl.String and hints.has_marks_apart
    return Table(column.to_frame("score" if is_scores else "item"), name, format="values")


def _table_of_tuples(rows: Sequence[Any], name: str) -> Table:
    """Words, or an item with its score and mark, as NLTK's `nbest` and `score_ngrams` give them."""
    for row in rows:
        if not isinstance(row, tuple | list) or len(row) != len(rows[0]):
            if all(isinstance(cell, str) for row in rows for cell in _cells(row)):
                _require_words(rows, name)
                return table_of_data({"item": _items(rows)}, name)  # N-grams of several lengths.
            raise InputError(f"{name}: {quoted(row)} is not shaped like {quoted(rows[0])}")
    columns = {str(n): _items(cells) for n, cells in enumerate(zip(*rows, strict=True), 1)}
    return replace(table_of_data(columns, name), has_header=False)


def _require_words(rows: Sequence[Any], name: str) -> None:
    """Keyphrase data sets list an item's spellings, which must not be joined as its words."""
    for row in rows:
        if len(cells := _cells(row)) > 1 and any(" " in cell for cell in cells):
            raise InputError(f"{name}: {quoted(row)} holds several phrases; keep one for each item")


def _cells(row: Any) -> Sequence[Any]:
    return row if isinstance(row, tuple | list) else [row]


def _items(values: Iterable[Any]) -> list[Any]:
    return [" ".join(map(str, v)) if isinstance(v, tuple | list) else v for v in values]


def _is_nested(data: Mapping[Any, Any]) -> bool:
    values = data.values()
    return bool(data) and all(isinstance(v, Iterable) and not isinstance(v, str) for v in values)


def _holds_groups(data: Mapping[Any, Any], hints: Hints) -> bool:
    """Whether a dict of lists or dicts has a key for each query, and not for each column."""
    if not (hints.is_gold or hints.has_groups_as_keys(data)):
        return False
    if all(isinstance(value, Mapping) for value in data.values()):
        # pandas' `to_dict` is nested too, but has items as values, under a column's name.
        firsts = {key: next(iter(row.values()), None) for key, row in islice(data.items(), 100)}
        texts = [column_key(str(key)) for key, value in firsts.items() if isinstance(value, str)]
        return {*_ITEM_COLUMNS, *hints.named_columns}.isdisjoint(texts)
    known = {*_ITEM_COLUMNS, *hints.named_columns}
    is_named = any(column_key(str(key)) in known for key in islice(data, 100))
    return not is_named or len({len(v) for v in data.values() if hasattr(v, "__len__")}) > 1


def _by_group(data: Mapping[Any, Any], name: str, hints: Hints) -> Source:
    """`{query: {doc: number}}` as pytrec_eval has it, or `{document: [item, …]}`."""
    is_dicts = all(isinstance(value, Mapping) for value in data.values())
    if not is_dicts and not hints.is_gold and any(isinstance(v, set) for v in data.values()):
        raise InputError(f"{name} holds a set, which has no order; give a list, best first")
    lists = [
        v if is_dicts else list(v.items() if isinstance(v, Mapping) else v) for v in data.values()
    ]
    number = "relevance" if hints.is_gold else "score"
    if is_dicts:
        items = list(chain.from_iterable(lists))
        items = _items(items) if items and isinstance(items[0], tuple) else items
        numbers = list(chain.from_iterable(row.values() for row in data.values()))
        table = table_of_data({"item": items, number: numbers}, name)
    else:
        table = _table_of_values(chain.from_iterable(lists), name, hints)
    sizes = pl.DataFrame({"query": list(map(str, data)), "size": list(map(len, lists))})
    queries = sizes.filter(pl.col("size") > 0).select(pl.col("query").repeat_by("size").explode())
    frame = table.frame.with_columns(queries["query"].alias("group"))
    table = replace(
        table, data=frame, has_header=is_dicts or table.has_header, format="nested dict"
    )
    is_trec = is_dicts and hints.is_gold
    return Source(table, item="item" if is_dicts else None, group="group", is_trec=is_trec)
