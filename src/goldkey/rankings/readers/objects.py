"""Python's own values as rankings and golds: lists, dicts, frames, and nested dicts by query."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.rankings.readers import columns
from goldkey.rankings.readers.source import Request, Source
from goldkey.tables.files import distinct_names, is_path, names_file
from goldkey.tables.kinds import is_frame
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.series import series_of
from goldkey.tables.table import Table

FORMS = "accepted forms"
"""The column of a gold whose items each have several."""
_ITEM_NAMES = {*columns.ITEMS, *columns.WEAK_ITEMS, "w1", "l1"}


def named_lists(ranked: Any, keys_are: str) -> dict[str, Any]:
    """Each list by its name. Strings in a list are items, unless they are the names of files.

    `keys_are` says what a dict of lists or dicts has for keys: "names", "groups" or "columns".
    """
    if isinstance(ranked, Mapping) and ranked:
        may_be_names = keys_are == "names" and not {"item", "ngram"} & set(ranked)
        if all(
            is_whole(value)
            or (keys_are == "groups" and _is_nested(value))
            or (may_be_names and (isinstance(value, Mapping) or _is_items(value)))
            for value in ranked.values()
        ):
            return {str(name): value for name, value in ranked.items()}
    is_several = isinstance(ranked, list | tuple) and all(
        is_whole(value) or (isinstance(value, list) and _is_items(value)) for value in ranked
    )
    sources = ranked if is_several and ranked else [ranked]
    if len(sources) == 1 and not is_path(sources[0]):
        return {"ranking": sources[0]}
    return dict(zip(distinct_names(sources, "ranking"), sources, strict=True))


def is_whole(value: Any) -> bool:
    """Whether it is an input of its own, and not one of an input's items."""
    return names_file(value) or is_frame(value) or hasattr(value, "measures")


def _is_items(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(v, str | tuple) for v in value[:9])


def _is_nested(data: Any) -> bool:
    values = data.values() if isinstance(data, Mapping) else ()
    return bool(values) and all(isinstance(v, Iterable) and not isinstance(v, str) for v in values)


def source_of(data: Any, name: str, request: Request) -> Source:
    if hasattr(data, "measures"):  # From `find_collocations`.
        return Source(Table(data.table, name, format="collocations"), data.measures, "ngram")
    if hasattr(data, "score_ngrams"):
        raise InputError(f"{name} is NLTK's finder; pass what its score_ngrams(measure) returns")
    if _is_nested(data) and _has_groups_as_keys(data, request):
        return by_group(list(data), list(data.values()), name, request)
    if is_frame(data) or _is_nested(data):
        return Source(table_of_data(data, name))
    if not hasattr(data, "__iter__") or isinstance(data, str):
        raise InputError(f"{name} must be a file, a table, or items in order, best first")
    return _source_of_values(data, name, request)


def _has_groups_as_keys(data: Mapping[Any, Any], request: Request) -> bool:
    """Whether a dict of lists or dicts has a key for each query, and not for each column."""
    if request.needs_marks or request.options.has_marks_apart:
        return False
    known = {*_ITEM_NAMES, *request.options.named_columns}
    is_dicts = all(isinstance(values, Mapping) for values in data.values())
    firsts = {
        column_key(str(key)): next(iter(values.values() if is_dicts else values), None)
        for key, values in islice(data.items(), 100)
    }
    if is_dicts:  # pandas' `to_dict` has items where a run has scores.
        return not any(key in known and isinstance(x, str) for key, x in firsts.items())
    is_mixed = len({isinstance(first, Real) for first in firsts.values()}) > 1
    is_table = is_mixed or not known.isdisjoint(firsts)
    return not is_table or len(set(map(len, data.values()))) > 1


def by_group(groups: Sequence[Any], lists: Sequence[Any], name: str, request: Request) -> Source:
    """`{query: {doc: number}}` as pytrec_eval has it, or `{document: [item, …]}`."""
    if is_dicts := all(isinstance(value, Mapping) for value in lists):
        numbers = list(chain.from_iterable(value.values() for value in lists))
        source = _numbered_items(list(chain.from_iterable(lists)), numbers, name, request)
    else:
        rows = [x.items() if isinstance(x, Mapping) else _ordered(x, name, request) for x in lists]
        source = _source_of_values(list(chain.from_iterable(rows)), name, request, is_grouped=True)
    places = np.arange(len(lists)).repeat(list(map(len, lists)))
    names = pl.Series("group", list(map(str, groups)))[places]
    table = replace(source.table, data=source.table.frame.with_columns(names), format="nested dict")
    table = replace(table, has_header=is_dicts or table.has_header)
    return replace(source, table=table, group="group", has_ids=is_dicts and request.is_gold)


def _ordered(values: Any, name: str, request: Request) -> Any:
    if isinstance(values, set | frozenset) and not request.is_gold:
        raise InputError(f"{name} holds a set, which has no order; give items in order, best first")
    return values


def _source_of_values(data: Any, name: str, request: Request, is_grouped: bool = False) -> Source:
    if isinstance(data, Mapping):
        return _numbered_items(list(data), list(data.values()), name, request)
    if hasattr(data, "items") and data.index.dtype.kind == "O":  # A pandas Series as a dict.
        role = "rank" if column_key(str(data.name)) == "rank" else "score"
        return Source(table_of_data({"item": _joined(data.index), role: data}, name))
    rows = data if hasattr(data, "dtype") else list(_ordered(data, name, request))
    first = next(iter(rows), "")
    if isinstance(first, Mapping):
        return Source(table_of_data(rows, name))
    if isinstance(first, tuple | list):
        table = _table_of_tuples(list(rows), name, request, is_grouped)
        return Source(table, item="item" if table.has_header else None)
    is_scores = request.options.has_marks_apart and isinstance(first, Real)
    table = Table(
        series_of(rows, name).to_frame("score" if is_scores else "item"), name, format="values"
    )
    return Source(table, ["score"] * is_scores)


def _numbered_items(items: list[Any], numbers: list[Any], name: str, request: Request) -> Source:
    """A dict's keys are its items, even where they are numbers."""
    items = _joined(items) if tuple in set(map(type, items)) else items
    role = "relevance" if request.is_gold else "score"
    table = Table({"item": items, role: numbers}, name, has_header=request.is_gold)
    return Source(table, item="item")


def _table_of_tuples(rows: list[Any], name: str, request: Request, is_grouped: bool) -> Table:
    """An n-gram's words; an item with its score or mark; or a keyphrase's accepted forms."""
    is_lists = isinstance(rows[0], list)
    rows = [row if isinstance(row, tuple | list) else [row] for row in rows]
    misfit = next((row for row in rows if len(row) != len(rows[0])), None)
    if all(row and all(isinstance(cell, str) for cell in row) for row in rows):
        # The second of two cells may be a class, but then every row has one and it is one word.
        has_phrases = any(
            len(cell.split()) > 1 for row in rows for cell in row[0 if misfit else 1 :]
        )
        if request.is_gold and (has_phrases or (is_grouped and is_lists and misfit)):
            return Table({"item": [row[0] for row in rows], FORMS: list(map(list, rows))}, name)
        if misfit and not has_phrases:
            return Table({"item": _joined(rows)}, name)
    if misfit is not None:
        raise InputError(f"{name}: {quoted(misfit)} is not shaped like {quoted(rows[0])}")
    cells = {str(n): _joined(cells) for n, cells in enumerate(zip(*rows, strict=True), 1)}
    return Table(cells, name, has_header=False)


def _joined(values: Iterable[Any]) -> list[Any]:
    return [" ".join(map(str, v)) if isinstance(v, tuple | list) else v for v in values]
