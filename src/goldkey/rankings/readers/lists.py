"""Ranked lists and gold lists from any file or Python value."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.join import ItemList, Ranking
from goldkey.rankings.readers import roles
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, is_path, parse_json, read_text, suffix
from goldkey.tables.kinds import BINARY_TABLE_SUFFIXES, TABLE_SUFFIXES, is_frame, is_json_lines
from goldkey.tables.lines import parse_plain_list
from goldkey.tables.load import read_table, series_of, table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.nsp import is_nsp, parse_nsp
from goldkey.tables.table import Table

_NUMBER_CELL = re.compile(r"[,;] ?[+-]?\d[\d.e+-]*(?:[,;]|$)|^[+-]?\d[\d.e+-]*[,;]", re.IGNORECASE)


@dataclass
class ListReader:
    truth: Any = None
    """A column's name, or the marks themselves."""
    scores: Sequence[str] = ()
    items: Sequence[str] = ()
    lower_is_better: bool = False
    encoding: str = ENCODING
    notes: list[str] = field(default_factory=list)

    def ranked(self, sources: Mapping[str, Any], has_gold: bool) -> list[ItemList]:
        """A file's only ranking goes by the file's name where there are several files."""
        tables = {name: self._open(source, name, not has_gold) for name, source in sources.items()}
        for column in self.scores:
            if not any(table.columns_named([column_key(column)]) for table in tables.values()):
                next(iter(tables.values())).column(column, "score")
        lists = []
        for name, table in tables.items():
            found = self._ranked(table, name, has_gold, is_alone=len(tables) == 1)
            if len(tables) > 1:
                names = (
                    [f"{name}: {r.name}" for r in found.rankings] if found.rankings[1:] else [name]
                )
                renamed = [replace(r, name=n) for r, n in zip(found.rankings, names, strict=True)]
                found = replace(found, rankings=renamed)
            lists.append(found)
        return lists

    def gold(self, source: Any) -> ItemList:
        if isinstance(source, Mapping) and not _holds_columns(source):
            source = {"item": list(source), "truth": list(source.values())}
        table = self._open(source, "the gold", needs_marks=False, is_gold=True)
        named = [c for c in self.items if table.columns_named([column_key(c)])]
        truth = (
            roles.truth_column(table, self.truth, named)
            if table.frame.width > 1 or self.truth
            else None
        )
        items = roles.item_columns(table, named, [truth], needed=True)
        for column in () if truth else set(table.frame.columns).difference(items):
            if table.frame[column].n_unique() == 2 < len(table.frame):
                raise InputError(
                    f"{table.name}: column {quoted(column)} has two values, so it may say which "
                    "items are right; write it as Y and N, or remove it"
                )
        marks = table.marks(truth).to_numpy() if truth else None
        return ItemList(table.name, table.joined(items), marks, (), table.where)

    def _open(self, source: Any, name: str, needs_marks: bool, is_gold: bool = False) -> Table:
        if is_path(source):
            table = self._file(source, needs_marks and self.truth is None)
        else:
            table = self._data(source, name, is_gold)
        if table.frame.is_empty():
            raise InputError(f"{table.name} has no items")
        self.notes += table.notes
        return table

    def _file(self, path: FilePath, needs_marks: bool) -> Table:
        given = [*self.scores, *self.items, *([self.truth] if isinstance(self.truth, str) else [])]
        known, name, text = {*roles.KNOWN_COLUMNS, *map(column_key, given)}, str(path), None
        if suffix(path) not in BINARY_TABLE_SUFFIXES:
            text = read_text(path, self.encoding)
            if is_nsp(text):
                table = parse_nsp(text, name)
                column = "score" if "score" in table.frame.columns else "count"
                return replace(table, frame=table.frame.select("ngram", column))
            if suffix(path) == ".json" and not is_json_lines(text):
                return self._data(parse_json(text, name), name, is_gold=False)
            if suffix(path) not in TABLE_SUFFIXES and not _looks_like_table(text, known):
                return parse_plain_list(text, name, needs_marks)
        table = read_table(path, self.encoding, known, text)
        if text and table.frame.width == 1 and not table.has_header and needs_marks:
            return parse_plain_list(text, name, needs_marks)
        return table

    def _data(self, data: Any, name: str, is_gold: bool) -> Table:
        data = data.table if hasattr(data, "measures") else data  # From find_collocations.
        if is_frame(data) or (isinstance(data, Mapping) and _holds_columns(data)):
            return table_of_data(data, name)
        if not hasattr(data, "__iter__") or (isinstance(data, set | frozenset) and not is_gold):
            raise InputError(f"{name} must be a file, a table, or items in order, best first")
        if not isinstance(data, Mapping) and _is_indexed_by_items(data):
            role = "rank" if column_key(str(data.name)) == "rank" else "score"
            return table_of_data({"item": list(data.index), role: data}, name)
        if isinstance(data, Mapping):
            data = list(data.items())
        rows = data if hasattr(data, "dtype") else list(data)
        first = next(iter(rows), "")
        if isinstance(first, Mapping):
            return table_of_data(rows, name)
        if isinstance(first, tuple | list):
            return _table_of_tuples(rows, name)
        column = series_of(rows, name)
        is_scores = not is_gold and column.dtype != pl.String and self._has_marks_apart()
        return Table(column.to_frame("score" if is_scores else "item"), name)

    def _has_marks_apart(self) -> bool:
        return self.truth is not None and not isinstance(self.truth, str)

    def _ranked(self, table: Table, name: str, has_gold: bool, is_alone: bool) -> ItemList:
        named = [c for c in self.scores if is_alone or table.columns_named([column_key(c)])]
        scores = list(dict.fromkeys(table.column(column, "score") for column in named))
        marks = truth = None
        if self._has_marks_apart():
            marks = table_of_data({"truth": self.truth}, "the input").marks("truth").to_numpy()
            if len(marks) != len(table.frame):
                raise InputError(
                    f"{len(marks):,} marks for {len(table.frame):,} rows; give one each"
                )
        elif not has_gold:
            if not (truth := roles.truth_column(table, self.truth, [*scores, *self.items])):
                raise InputError(
                    f"{table.name} has no column of marks; give {option('gold')}, "
                    f"or {option('truth')} one of {listed(table.frame.columns)}"
                )
            marks = table.marks(truth).to_numpy()
        items = roles.item_columns(table, self.items, [truth, *scores], has_gold, not is_alone)
        scores = scores or roles.score_columns(
            table, [truth, *items], self.lower_is_better, every=self._has_marks_apart()
        )
        rankings = [roles.ranking_of(table, column, self.lower_is_better) for column in scores]
        if len(rankings) == 1 and not table.has_header:
            rankings = [replace(rankings[0], name=name)]
        if not rankings:
            unused = set(table.frame.columns).difference([truth, *items])
            if self.lower_is_better or any(map(table.is_numeric, unused)):
                self.notes.append(
                    f"{table.name} is read best first, since no {option('score')} names a column"
                )
            rankings = [Ranking(name, ~np.arange(1, len(table.frame) + 1), is_reversed=True)]
        return ItemList(
            table.name, table.joined(items) if items else None, marks, rankings, table.where
        )


def _is_indexed_by_items(data: Any) -> bool:
    """A pandas Series that serves as a dict."""
    return hasattr(data, "items") and data.index.dtype.kind == "O"


def _holds_columns(data: Mapping[Any, Any]) -> bool:
    return all(isinstance(v, Iterable) and not isinstance(v, str) for v in data.values())


def _table_of_tuples(rows: Sequence[Any], name: str) -> Table:
    """Words, or an item with its score and mark, as NLTK's `score_ngrams` and `nbest` give them."""
    for row in rows:
        if not isinstance(row, tuple | list) or len(row) != len(rows[0]):
            raise InputError(f"{name}: {quoted(row)} is not shaped like {quoted(rows[0])}")
    columns = {
        str(number): [" ".join(map(str, c)) if isinstance(c, tuple | list) else c for c in cells]
        for number, cells in enumerate(zip(*rows, strict=True), 1)
    }
    return replace(table_of_data(columns, name), has_header=False)


def _looks_like_table(text: str, known: set[str]) -> bool:
    lines = [line.strip() for line in text[:20_000].split("\n") if line.strip()][:50]
    header = max(
        (
            sum(column_key(c.strip('" ')) in known for c in re.split("[\t;,]", line))
            for line in lines[:6]
        ),
        default=0,
    )
    cut = sum("\t" in line or bool(_NUMBER_CELL.search(line)) for line in lines)
    return header > 1 or 2 * cut > len(lines) or is_json_lines(text)
