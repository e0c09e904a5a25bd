"""One input of labels, in each view that a format may look at."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from goldkey.arguments import is_container, is_frame
from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.readers.headings import (
    GENSIM_TERM,
    USUAL_NAMES,
    is_id_name,
    is_label_name,
    topic_number,
)
from goldkey.tables.input_file import InputFile
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.printed import parse_printed_values
from goldkey.tables.roles import known_names
from goldkey.tables.table import Table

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

    @cached_property
    def data(self) -> Any:
        """The Python value, or the one that a file spells out; None for any other file."""
        if not isinstance(file := self.given, InputFile):
            return file
        opens_value = file.opening.lstrip().startswith(("[", "{", "(", "array(["))
        if file.table_format == "jsonl" or not (opens_value or file.suffix == ".json"):
            return None
        try:
            return file.json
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
        is_text = self.data is None and self.given and self.given.table_format != "jsonl"
        return self.given.text.replace("\xa0", " ") if is_text and self.given.opening else ""

    @cached_property
    def opening(self) -> str:
        """The first lines of a printout. Empty for a table of labels, whose cells hold anything."""
        if not self.text:
            return ""
        cells = self.given.first_cells[:100]  # Only a matrix has more.
        is_table = any(map(is_id_name, cells)) and any(map(is_label_name, cells))
        starts_with_id = re.search(r"[\d:\[]", cells[0]) and cells[0] != "Unnamed: 0"
        return "" if is_table and not starts_with_id else self.text[: len(self.given.opening)]

    @cached_property
    def table(self) -> Table | None:
        """The input as rows and columns; None for a value that is no table."""
        data, file = self.data, self.given
        if data is None and isinstance(file, InputFile):
            known = self._known_names()
            is_list = not (file.is_table or known.intersection(map(column_key, file.first_cells)))
            # Where nothing speaks for a header, a topic's words are as likely.
            header, in_doubt = False if is_list else None, self.format == "table"
            return file.table(known, header=header, ragged=True, in_doubt=in_doubt)
        if hasattr(data, "iloc") and is_frame(data) and list(data.index) != [*range(len(data))]:
            data = data.reset_index(names=[name or "Unnamed: 0" for name in data.index.names])
        return table_of_data(data, self.name) if self._is_table(data) else None

    def _known_names(self) -> set[str]:
        """In a wide grid of plain words, one like "label" is a topic's word and names nothing."""
        cells, typed = self.given.first_cells[:100], [self.cluster_column, self.label_column]
        more_than_words = r"[^\W\d][ _][^\W\d]" if any(map(is_id_name, cells)) else '"'
        is_grid = not re.search(more_than_words, self.given.opening[:2000])
        if is_grid and len(cells) > 3 and "".join(cells[1:]).islower():
            return known_names((), [*typed, next(filter(is_id_name, cells), None)])
        names = [cell for cell in cells if is_label_name(cell) and cell.count(" ") < 3]
        return USUAL_NAMES | known_names((), [*typed, *names])

    def _is_table(self, data: Any) -> bool:
        """A frame, records or columns; not labels by cluster, where one may be called "topic"."""
        if isinstance(data, list | tuple) and data and all(isinstance(x, Mapping) for x in data):
            return any(isinstance(cell, Iterable) for cell in data[0].values())  # Not word weights.
        if not isinstance(data, Mapping) or not all(map(is_container, data.values())):
            return is_frame(data)
        ids = [x for key, x in data.items() if not str(key).isdecimal() and is_id_name(str(key))]
        has_labels = ids and any(is_label_name(str(key)) for key in data)
        has_numbers = any(all(map(topic_number, cells)) for cells in ids)
        return bool(has_labels or has_numbers or self.cluster_column in data)

    def require_table(self) -> Table:
        if self.table is None or not len(self.table):
            raise self.error("found no rows of labels; add some, or name another format")
        self.notes += [note for note in self.table.notes if note not in self.notes]
        return self.table

    def choose(self, names: Collection[str], default: str) -> str:
        """Of a model's kinds of label or a printout's fields, the one that the user named."""
        by_key = {column_key(name): name for name in names}
        if self.label_column and column_key(self.label_column) not in by_key:
            remedy = f"give {option('label_column')} one of {listed(names)}" if names else "omit it"
            raise self.error(f"found no {quoted(self.label_column)}; {remedy}")
        return by_key[column_key(self.label_column)] if self.label_column else default

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {message}")

    def note(self, message: str, line: int | None = None) -> None:
        self.notes.append(str(self.error(message, line)))
