"""What a format's reader is told, and what it gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from goldkey.arguments import FilePath, several
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.roles import known_names
from goldkey.tables.table import Table

POOL = "none"
"""As the group, asks for all rows as one list."""


@dataclass(frozen=True, eq=False)
class ListOptions(ReadOptions):
    """How to read the lists and their gold. `evaluate_ranking` explains the user's options.

    Attributes:
        every_score: Several numeric columns are all rankings, and not a choice to be made.
        is_gold: The input at hand is a gold.
        needs_marks: The lists must hold marks, as there is no gold and none were given apart.
    """

    truth: Any = None
    score: str | Iterable[str] | None = None
    item: str | Iterable[str] | None = None
    group: str | None = None
    strata: str | None = None
    positive: object = None
    lower_is_better: bool | str | Iterable[str] = False
    higher_is_better: bool | str | Iterable[str] = False
    unjudged: str | None = None
    stem: bool = False
    language: str | None = None
    exact: bool = False
    format: str | None = None
    gold_encoding: str | None = None
    wordnet: FilePath | None = None
    every_score: bool = False
    is_gold: bool = False
    needs_marks: bool = False

    @cached_property
    def scores(self) -> list[str]:
        return list(map(str, several(self.score)))

    @cached_property
    def items(self) -> list[str]:
        return list(map(str, several(self.item)))

    @cached_property
    def classes(self) -> list[str]:
        return list(map(str, several(self.positive)))

    @property
    def has_marks_apart(self) -> bool:
        """Whether `truth` holds the marks themselves, and not the name of their column."""
        return self.truth is not None and not isinstance(self.truth, str)

    @property
    def named_columns(self) -> set[str]:
        truth = None if self.has_marks_apart else self.truth
        given = [*self.scores, *self.items, self.group, self.strata, truth]
        return known_names((), (str(name) for name in given if name not in (None, POOL)))


@dataclass(frozen=True, eq=False)
class Source:
    """An input as a table, with the roles that its format fixes. The user's options come first."""

    table: Table
    scores: Sequence[str] = ()
    item: str | None = None
    group: str | None = None
    has_ids: bool = False
    """Whether it is TREC's or pytrec_eval's, whose ids match letter for letter."""
    file: InputFile | None = None
    """For a table whose header may turn out to be data, the file to read again."""
