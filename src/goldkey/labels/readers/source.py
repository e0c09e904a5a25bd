"""One input of labels, in each view that a format may look at; and the registry of formats."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.readers.grid import Grid, grid_of_data
from goldkey.labels.readers.header import grid_of_rows
from goldkey.labels.readers.names import is_id_name, is_label_name
from goldkey.labels.readers.nested import printed_value
from goldkey.tables.files import numbered_lines
from goldkey.tables.formats import Formats
from goldkey.tables.input_file import InputFile

Clusters = dict[str, ClusterLabels]

MODEL_WORDS = 10
"""How many words a topic gets from a model that ranks its whole vocabulary."""

_MARKDOWN_RULE = re.compile(r"^ *\|? *:?-{3,}:? *\|[ :|-]*$", re.MULTILINE)


@dataclass
class LabelInput:
    name: str
    given: Any
    """An `InputFile`, or a Python value."""
    format: str | None = None
    top: int | None = None
    cluster_column: str | None = None
    label_column: str | None = None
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
        if file.table_format in ("jsonl", "parquet"):
            return file.table().frame
        if not file.opening.lstrip().startswith(("[", "{", "array([")):
            return file.json if file.suffix == ".json" else None
        try:
            return file.json
        except InputError:
            printed = printed_value(file.text, self.name)
            if printed is None and file.table_format == "json":
                raise
            return printed

    @cached_property
    def text(self) -> str:
        """A text file's text; empty for anything that has `data`, and for a workbook."""
        is_text = isinstance(self.given, InputFile) and self.data is None and self.given.opening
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
    def grid(self) -> Grid | None:
        """The input as rows and columns; None for a value that is no table."""
        named = [name for name in (self.cluster_column, self.label_column) if name]
        if self.data is not None or not isinstance(self.given, InputFile):
            return grid_of_data(self.data, self.name, self.cluster_column)
        return grid_of_rows(self._rows(), self.name, named, self.format == "table", self.notes)

    def _rows(self) -> list[tuple[int, list[str]]]:
        lines = numbered_lines(self.text)
        if re.match(r"\s*[\[(]", self.opening):  # A printed list on each line.
            return [(number, [line]) for number, line in lines]
        if _MARKDOWN_RULE.search(self.opening):
            return [
                (number, [cell.strip(" *`") for cell in line.removeprefix("|").split("|")])
                for number, line in lines
                if not _MARKDOWN_RULE.match(line)
            ]
        file: InputFile = self.given
        return file.rows(notes=self.notes)

    def require_grid(self) -> Grid:
        if self.grid is None:
            raise self.is_not("a table")
        return self.grid

    def is_not(self, what: str) -> InputError:
        """For an input that lacks the format which the user named."""
        return InputError(f"{self.name} is not {what}; name another format, or none")

    def note_title(self, line_number: int, line: str) -> None:
        self.notes.append(f"{self.name}, line {line_number}: read {quoted(line)} as a title")


FORMATS: Formats[Callable[[LabelInput], Clusters]] = Formats("labels")
