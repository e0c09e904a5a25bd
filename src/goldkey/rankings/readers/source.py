"""What a format's reader is told, and what it gives back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import polars as pl

from goldkey.tables.input_file import InputFile
from goldkey.tables.table import Table


@dataclass(frozen=True, eq=False)
class Hints:
    """What is known beforehand, for the few layouts that structure alone leaves open."""

    named_columns: Collection[str] = ()
    """The columns that the user named, as `column_key` spells them."""
    is_gold: bool = False
    needs_marks: bool = False
    has_classes: bool = False
    """Whether this input holds the classes that `positive` names."""
    has_marks_apart: bool = False
    lower_is_better: bool = False
    is_grouped: bool = False
    """Whether a dict's keys are expected to be documents or queries."""
    gold_documents: Collection[str] = ()
    """The values of the gold's column of documents, if it has one."""
    gold_items: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))

    def has_groups_as_keys(self, data: Mapping[Any, Any]) -> bool:
        return self.is_grouped or any(str(key) in self.gold_documents for key in islice(data, 100))


@dataclass(frozen=True, eq=False)
class Source:
    """An input as a table, with the roles that its format fixes. The user's options come first."""

    table: Table
    scores: Sequence[str] = ()
    item: str | None = None
    group: str | None = None
    is_trec: bool = False
    file: InputFile | None = None
    """For a table whose first row may turn out to be data, the file to read again."""
