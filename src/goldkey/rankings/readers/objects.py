"""Python's own values as rankings and golds: lists, dicts, frames, and nested dicts by query."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import is_frame, is_path
from goldkey.errors import InputError, quoted
from goldkey.rankings.readers import columns
from goldkey.rankings.readers.source import POOL, ListOptions, Source
from goldkey.tables.files import distinct_names, names_file
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.series import series_of
from goldkey.tables.table import Table

FORMS = "accepted forms"
"""The column of a gold whose items each have several."""


def named_lists(ranked: Any, options: ListOptions, has_groups: bool = False) -> dict[str, Any]:
    """Each list by its name. Strings in a list are items, unless they are the names of files.

    A dict of lists has names for keys, unless it is judged by group or its columns are needed.
    """
    if isinstance(ranked, Mapping) and ranked:
        has_groups |= options.group not in (None, POOL)
        wants_columns = options.needs_marks or options.has_marks_apart or options.score
        is_table = not has_groups and (wants_columns or {"item", "ngram"} & set(ranked))
        is_list = _is_nested if has_groups else _is_ranking
        if all(is_whole(value) or (is_list(value) and not is_table) for value in ranked.values()):
            return {str(name): value for name, value in ranked.items()}
    lists = ranked if isinstance(ranked, list | tuple) else ()
    if not (lists and all(is_whole(x) or (isinstance(x, list) and _is_ranking(x)) for x in lists)):
        lists = [ranked]
    if len(lists) == 1 and not is_path(lists[0]):
        return {"ranking": lists[0]}
    return dict(zip(distinct_names(lists, "ranking"), lists, strict=True))


def is_whole(value: Any) -> bool:
    """Whether it is an input of its own, and not one of an input's items."""
    return names_file(value) or is_frame(value) or hasattr(value, "measures")


def _is_ranking(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(isinstance(item, str | tuple) for item in value[:9])
    return isinstance(value, Mapping)


def _is_nested(data: Any) -> bool:
    values = data.values() if isinstance(data, Mapping) else ()
    return bool(values) and all(isinstance(v, Iterable) and not isinstance(v, str) for v in values)


def source_of(data: Any, name: str, options: ListOptions) -> Source:
    if hasattr(data, "measures"):  # From `find_collocations`.
        return Source(Table(data.table, name, format="collocations"), data.measures, ["ngram"])
    if _is_nested(data) and _has_groups_as_keys(data, options):
        return by_group(list(data), list(data.values()), name, options)
    if is_frame(data) or _is_nested(data):
        return Source(table_of_data(data, name))
    if not hasattr(data, "__iter__") or isinstance(data, str):
        raise InputError(f"{name} must be a file, a table, or items, as from NLTK's score_ngrams")
    if isinstance(data, Mapping):
        return _numbered(list(data), list(data.values()), name, options)
    if hasattr(data, "items") and data.index.dtype.kind == "O":  # A pandas Series as a dict.
        role = "rank" if column_key(str(data.name)) == "rank" else "score"
        role = data.name if data.name in columns.LOW_IS_BEST else role
        return Source(table_of_data({"item": _joined(data.index), role: data}, name))
    return _of_rows(data if hasattr(data, "dtype") else _rows(data, name, options), name, options)


def _has_groups_as_keys(data: Mapping[Any, Any], options: ListOptions) -> bool:
    """Whether a dict of lists or dicts has a key for each query, and not for each column."""
    if options.needs_marks or options.has_marks_apart:
        return False
    known = {*columns.ITEMS, *columns.WEAK_ITEMS, "w1", "l1", *options.named_columns}
    is_dicts = all(isinstance(values, Mapping) for values in data.values())
    firsts = {
        column_key(str(key)): next(iter(values.values() if is_dicts else values), None)
        for key, values in islice(data.items(), 100)
    }
    if is_dicts:  # pandas' `to_dict` has items where a run has scores.
        return not any(key in known and isinstance(x, str) for key, x in firsts.items())
    is_mixed = len({isinstance(first, Real) for first in firsts.values()}) > 1
    return len(set(map(len, data.values()))) > 1 or (known.isdisjoint(firsts) and not is_mixed)


def by_group(groups: list[Any], lists: list[Any], name: str, options: ListOptions) -> Source:
    """`{query: {doc: number}}` as pytrec_eval has it, or `{document: [item, …]}`."""
    if is_dicts := all(isinstance(value, Mapping) for value in lists):
        numbers = list(chain.from_iterable(value.values() for value in lists))
        source = _numbered(list(chain.from_iterable(lists)), numbers, name, options)
    else:
        rows = [row for values in lists for row in _rows(values, name, options)]
        source = _of_rows(rows, name, options, is_grouped=True)
    places = np.arange(len(lists)).repeat(list(map(len, lists)))
    frame = source.table.frame.with_columns(pl.Series("group", list(map(str, groups)))[places])
    table = Table(frame, name, has_header=is_dicts or source.table.has_header, format="nested dict")
    return replace(source, table=table, group="group", has_ids=is_dicts and options.is_gold)


def _rows(values: Any, name: str, options: ListOptions) -> list[Any]:
    if isinstance(values, set | frozenset) and not options.is_gold:
        raise InputError(f"{name} holds a set, which has no order; give items in order, best first")
    return list(values.items() if isinstance(values, Mapping) else values)


def _numbered(items: list[Any], numbers: list[Any], name: str, options: ListOptions) -> Source:
    """A dict's keys are its items, even where they are numbers."""
    items = _joined(items) if tuple in set(map(type, items)) else items
    cells = {"item": items, "relevance" if options.is_gold else "score": numbers}
    return Source(Table(cells, name, has_header=options.is_gold), item=["item"])


def _of_rows(rows: Any, name: str, options: ListOptions, is_grouped: bool = False) -> Source:
    """Items; scores; records; an n-gram's words; an item and its score; or a keyphrase's forms."""
    if isinstance(first := next(iter(rows), ""), Mapping):
        return Source(table_of_data(rows, name))
    if not isinstance(first, tuple | list):
        is_scores = options.has_marks_apart and isinstance(first, Real)
        frame = series_of(rows, name).to_frame("score" if is_scores else "item")
        return Source(Table(frame, name, format="values"), ["score"] * is_scores)
    rows = [row if isinstance(row, tuple | list) else [row] for row in rows]
    misfit = next((row for row in rows if len(row) != len(first)), None)
    if all(row and all(isinstance(cell, str) for cell in row) for row in rows):
        # The second of two cells may be a class, but then every row has one and it is one word.
        has_phrases = any(len(x.split()) > 1 for row in rows for x in (row if misfit else row[1:]))
        if options.is_gold and (has_phrases or (is_grouped and isinstance(first, list) and misfit)):
            forms = {"item": [row[0] for row in rows], FORMS: list(map(list, rows))}
            return Source(Table(forms, name), item=["item"])
        if misfit and not has_phrases:
            return Source(Table({"item": _joined(rows)}, name), item=["item"])
    if misfit is not None:
        raise InputError(f"{name}: {quoted(misfit)} is not shaped like {quoted(first)}")
    cells = {str(n): _joined(cells) for n, cells in enumerate(zip(*rows, strict=True), 1)}
    return Source(Table(cells, name, has_header=False))


def _joined(values: Iterable[Any]) -> list[Any]:
    return [" ".join(map(str, v)) if isinstance(v, tuple | list) else v for v in values]
