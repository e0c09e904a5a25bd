"""One input of labels, in each view that a format may look at."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.readers.headings import is_id_name, is_label_name, topic_number
from goldkey.labels.readers.splitting import GENSIM_TERM, are_lists
from goldkey.tables.input_file import InputFile
from goldkey.tables.kinds import is_frame
from goldkey.tables.load import table_of_data
from goldkey.tables.printed import parse_printed_values
from goldkey.tables.roles import known_names
from goldkey.tables.table import HEAD_ROWS, Table

Clusters = dict[str, ClusterLabels]

MODEL_WORDS = 10
"""How many words a topic gets from a model that ranks its whole vocabulary."""


@dataclass
class LabelInput:
    name: str
    given: Any
    """An `InputFile`, or a Python value."""
    format: str | None = None
    top: int | None = None
    cluster_column: str | None = None
    label_column: str | None = None
    labels_are: str | None = None
    notes: list[str] = field(default_factory=list)
    columns: dict[str, str | tuple[str, ...]] = field(default_factory=dict)
    """The column in each role, which the reader fills in."""

    @property
    def model_words(self) -> int:
        return self.top or MODEL_WORDS

    @cached_property
    def data(self) -> Any:
        """The Python value, or the one that a file spells out; None for any other file."""
        file = self.given
        if not isinstance(file, InputFile):
            return file
        if not file.opening.lstrip().startswith(("[", "{", "(", "array([")):
            return file.json if file.suffix == ".json" else None
        try:
            return None if file.table_format == "jsonl" else file.json
        except InputError:
            if GENSIM_TERM.search(file.opening):  # pprint cuts gensim's strings into pieces.
                return None
            printed = parse_printed_values(file.text, self.name)
            if printed is None and file.table_format == "json":
                raise
            return printed[0] if printed and len(printed) == 1 else printed

    @cached_property
    def text(self) -> str:
        """A text file's text; empty for anything that has `data`, and for other kinds of table."""
        is_text = isinstance(self.given, InputFile) and self.data is None and self.given.opening
        is_text = is_text and self.given.table_format != "jsonl"
        return self.given.text.replace("\xa0", " ") if is_text else ""

    @cached_property
    def opening(self) -> str:
        """The first lines of a printout. Empty below a table's header: cells may hold anything."""
        if not self.text:
            return ""
        cells = self.given.first_cells
        is_header = any(map(is_id_name, cells)) and any(map(is_label_name, cells))
        starts_with_id = re.search(r"[\d:\[]", cells[0]) and cells[0] != "Unnamed: 0"
        return "" if is_header and not starts_with_id else self.text[: len(self.given.opening)]

    @cached_property
    def table(self) -> Table | None:
        """The input as rows and columns; None for a value that is no table."""
        if self.data is None and isinstance(self.given, InputFile):
            return self._table_in(self.given)
        data = self.data
        if hasattr(data, "iloc") and is_frame(data) and list(data.index) != [*range(len(data))]:
            data = data.reset_index(names=[name or "Unnamed: 0" for name in data.index.names])
        return table_of_data(data, self.name) if self._is_table(data) else None

    def _table_in(self, file: InputFile) -> Table:
        """Where structure does not show a header, the first row is words unless it names roles."""
        table = file.table(known_names((), [self.cluster_column, self.label_column]), ragged=True)
        if len(table.columns) == 1 and not table.has_header and file.header is None:
            first, *rest = table.sample(table.columns[0])
            is_heading = is_label_name(first) and first.count(" ") < 2 and rest
            return file.table(header=True, ragged=True) if is_heading else table
        if table.header_is_guess and self.format != "table" and not _names_roles(table):
            table = replace(file.table(header=False, ragged=True), header_is_guess=True)
        return table if table.has_header else _below_title(table)

    def _is_table(self, data: Any) -> bool:
        """A frame, records or columns; not labels by cluster, where one may be called "topic"."""
        if isinstance(data, list | tuple) and data and all(isinstance(x, Mapping) for x in data):
            return any(isinstance(cell, Iterable) for cell in data[0].values())  # Not word weights.
        if not isinstance(data, Mapping) or not all(map(is_container, data.values())):
            return is_frame(data)
        ids = [cells for key, cells in data.items() if is_id_name(str(key))]
        has_labels = ids and any(is_label_name(str(key)) for key in data)
        has_numbers = any(all(map(topic_number, cells)) for cells in ids)
        return bool(has_labels or has_numbers or self.cluster_column in data)

    def require_table(self) -> Table:
        if self.table is None:
            raise self.is_not("a table")
        if not len(self.table):
            raise InputError(f"{self.name} has no rows of labels")
        self.notes += [note for note in self.table.notes if note not in self.notes]
        return self.table

    def is_not(self, what: str) -> InputError:
        remedy = "name another format, or none" if self.format else "give one of those"
        return InputError(f"{self.name} is not {what}; {remedy}")

    def note_title(self, line_number: int, line: str) -> None:
        self.notes.append(f"{self.name}, line {line_number}: read {quoted(line)} as a title")


def _below_title(table: Table) -> Table:
    """With no header to stand above, a lone word is a short topic, and a lone phrase a title."""
    top = table.take(slice(HEAD_ROWS))
    first, *others = (
        [*filter(None, row)] for row in zip(*map(top.cells, top.columns), strict=True)
    )
    are_whole = all(len(row) > 2 or (len(row) > 1 and topic_number(row[0])) for row in others)
    if (
        len(first) > 1
        or " " not in first[0]
        or topic_number(first[0])
        or not (others and are_whole)
    ):
        return table
    note = f"{table.where(0)}: read {quoted(first[0])} as a title"
    return replace(table.take(slice(1, None)), notes=(*table.notes, note))


def _names_roles(table: Table) -> bool:
    """One known name is not enough among many words, since a topic may hold the word "label"."""
    ids = [table.sample(column) for column in filter(is_id_name, table.columns)]
    labels = [table.sample(column) for column in filter(is_label_name, table.columns)]
    if len(table.columns) <= max(2, len(ids + labels) + 1) or any(map(are_lists, labels)):
        return bool(ids or labels)
    has_phrases = any(" " in "".join(cells) for cells in ids + labels)
    return bool(ids and labels) and (has_phrases or 2 * len(set(ids[0])) <= len(ids[0]))


def is_container(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
