"""Ranked lists and gold lists from any file or Python value, and the role of each column."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from goldkey.arrays import Array, reversed_order
from goldkey.collocations.measures import MEASURES
from goldkey.errors import InputError, listed, quoted
from goldkey.formats.files import FilePath, is_path, parse_json, read_text, suffix
from goldkey.formats.kinds import BINARY_TABLE_SUFFIXES, TABLE_SUFFIXES, is_frame, is_json_lines
from goldkey.formats.lines import parse_plain_list
from goldkey.formats.nsp import is_nsp, parse_nsp
from goldkey.formats.table import MARKS, Table
from goldkey.formats.tables import read_table, series_of, table_of_data
from goldkey.ranking.join import ItemList, Ranking
from goldkey.text.tokens import column_key

ITEM_COLUMNS = (
    ("item", "items", "ngram", "n gram", "candidate"),
    ("phrase", "term", "bigram", "trigram", "collocation", "keyphrase", "keyword", "expression"),
)
_WEAK_ITEM_COLUMNS = ("word", "name", "id")
_TRUTH_COLUMNS = ("truth", "gold", "y true", "mark", "ground truth")
_WEAK_TRUTH_COLUMNS = ("label", "y", "class", "target", "relevant", "correct", "actual", "tp")
_SCORE_COLUMNS = ("score", "scores", "y score", "probability", "prob", "proba", "confidence")
_KNOWN = {*ITEM_COLUMNS[0], *ITEM_COLUMNS[1], *_TRUTH_COLUMNS, *_SCORE_COLUMNS, "rank", "label"}
_MEASURES = set(map(column_key, MEASURES))
_NUMBER_CELL = re.compile(r"[,;] ?[+-]?\d[\d.e+-]*(?:[,;]|$)|^[+-]?\d[\d.e+-]*[,;]", re.IGNORECASE)


@dataclass
class ListReader:
    truth: Any = None
    """A column's name, or the marks themselves."""
    scores: Sequence[str] = ()
    items: Sequence[str] = ()
    lower_is_better: bool = False
    encoding: str = "utf-8"
    notes: list[str] = field(default_factory=list)

    def ranked(self, sources: Mapping[str, Any], has_gold: bool) -> list[ItemList]:
        """A file's only ranking goes by the file's name where there are several files."""
        tables = {name: self._open(source, name, not has_gold) for name, source in sources.items()}
        for column in self.scores:
            if not any(table.columns_named([column_key(column)]) for table in tables.values()):
                next(iter(tables.values())).column(column, "--score")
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
        truth = self._truth_column(table, named) if table.frame.width > 1 or self.truth else None
        items = self._item_columns(table, named, [truth], needed=True)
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
        known, name, text = {*_KNOWN, *map(column_key, given)}, str(path), None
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
        data = getattr(data, "table", data) if hasattr(data, "measures") else data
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
        scores = list(dict.fromkeys(table.column(column, "--score") for column in named))
        marks = truth = None
        if self._has_marks_apart():
            marks = table_of_data({"truth": self.truth}, "the input").marks("truth").to_numpy()
            if len(marks) != len(table.frame):
                raise InputError(
                    f"{len(marks):,} marks for {len(table.frame):,} rows; give one each"
                )
        elif not has_gold:
            if not (truth := self._truth_column(table, [*scores, *self.items])):
                raise InputError(
                    f"{table.name} has no column of marks; give --gold FILE, "
                    f"or --truth one of {listed(table.frame.columns)}"
                )
            marks = table.marks(truth).to_numpy()
        items = self._item_columns(table, self.items, [truth, *scores], has_gold, not is_alone)
        scores = scores or self._score_columns(table, [truth, *items])
        rankings = [self._ranking(table, column) for column in scores]
        if len(rankings) == 1 and not table.has_header:
            rankings = [replace(rankings[0], name=name)]
        if not rankings:
            unused = set(table.frame.columns).difference([truth, *items])
            if self.lower_is_better or any(map(table.is_numeric, unused)):
                self.notes.append(
                    f"{table.name} is read best first, since no --score names a column"
                )
            rankings = [Ranking(name, ~np.arange(1, len(table.frame) + 1), is_reversed=True)]
        return ItemList(
            table.name, table.joined(items) if items else None, marks, rankings, table.where
        )

    def _ranking(self, table: Table, column: str) -> Ranking:
        values: Array = table.numbers(column).to_numpy()
        if self.lower_is_better or column_key(column) == "rank":
            return Ranking(column, reversed_order(values), is_reversed=True)
        return Ranking(column, values)

    def _truth_column(self, table: Table, taken: Sequence[str]) -> str | None:
        if found := table.find(self.truth, "--truth", _TRUTH_COLUMNS):
            return found
        spoken_for = {*map(column_key, taken), *_SCORE_COLUMNS, *ITEM_COLUMNS[0], "rank", "count"}
        free = [c for c in table.frame.columns if column_key(c) not in {*spoken_for, *_MEASURES}]
        # A column that opens with a mark and has a fault further down is reported, not passed over.
        opening = [c for c in free if str(table.frame[c][0]).strip().lower() in MARKS]
        tiers = (
            [c for c in opening if column_key(c) in _WEAK_TRUTH_COLUMNS],
            [c for c in opening if table.is_marks(c)],
            [c for c in opening if not table.is_numeric(c)],
        )
        return table.only(next(filter(None, tiers), []), "--truth")

    def _item_columns(
        self,
        table: Table,
        named: Sequence[str],
        taken: Sequence[str | None],
        needed: bool,
        wanted: bool = False,
    ) -> list[str]:
        if named:
            return [table.column(column, "--item") for column in named]
        free = [column for column in table.frame.columns if column not in taken]
        tiers = ([column_key(c) for c in free if column_key(c) in tier] for tier in ITEM_COLUMNS)
        if found := table.find(None, "--item", *tiers):
            return [found]
        if words := table.word_columns():
            return words
        texts = [c for c in free if not table.is_numeric(c) and not table.is_marks(c)]
        if texts and not table.has_header:
            return texts
        weak = [c for c in free if column_key(c) in _WEAK_ITEM_COLUMNS]
        if not needed and not wanted:
            # A column that merely groups the rows must not merge them.
            plain = (c for c in [*weak, *texts] if not table.frame[c].dtype.is_nested())
            return next(([c] for c in plain if _identifies_rows(table.text(c))), [])
        candidates = [c for c in weak if c in texts] or texts or weak or (free if needed else [])
        return [found] if (found := table.only(candidates, "--item")) else []

    def _score_columns(self, table: Table, taken: Sequence[str | None]) -> list[str]:
        free = [column for column in table.frame.columns if column not in taken]
        measures = [column for column in free if column_key(column) in _MEASURES]
        if measures and len(table.columns_named(["ngram", "count"])) == 2:
            return measures
        scores = [column for column in free if column_key(column) in _SCORE_COLUMNS]
        ranks = [column for column in free if column_key(column) == "rank"]
        if len(scores) == len(ranks) == 1 and self._agree(table, ranks[0], scores[0]):
            ranks = []
        numeric = [c for c in free if table.is_numeric(c) and not _is_bookkeeping(table, c)]
        if not scores and not ranks and (numeric == measures or self._has_marks_apart()):
            return numeric
        found = table.only([*scores, *ranks] or numeric, "--score")
        return [found] if found else []

    def _agree(self, table: Table, rank: str, score: str) -> bool:
        by_rank = self._ranking(table, score).scores[self._ranking(table, rank).scores.argsort()]
        return bool((by_rank[1:] >= by_rank[:-1]).all())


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


def _identifies_rows(cells: pl.Series) -> bool:
    return not (cells == "").any() and cells.str.to_lowercase().n_unique() == len(cells)


def _is_bookkeeping(table: Table, column: str) -> bool:
    """Ids, unused marks, and row numbers."""
    if column_key(column) in ("id", "index", "unnamed: 0", *_TRUTH_COLUMNS, *_WEAK_TRUTH_COLUMNS):
        return True
    if column == "1" and table.has_header:  # The unnamed index that pandas and R write.
        return True
    others = [other for other in table.frame.columns if other != column]
    # Beside nothing that could be an item, 1, 2, 3… must be the scores.
    if column_key(column) in _MEASURES or all(
        table.is_numeric(other) or table.is_marks(other) for other in others
    ):
        return False
    numbers = table.frame[column].head(1000).cast(pl.Float64, strict=False)
    return numbers[0] in (0, 1) and (numbers.diff()[1:] == 1).all(ignore_nulls=False) is True
