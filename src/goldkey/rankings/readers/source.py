"""What a format's reader is told, and what it gives back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from goldkey.arguments import OTHERS, FilePath, several
from goldkey.errors import InputError, option
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.roles import known_names
from goldkey.tables.table import Table

POOL = "none"
"""As the group, asks for all rows as one list."""
ROLES = ("group", "item", "score", "truth", "strata")
"""Each is an option, and an attribute of `Source`."""


@dataclass(frozen=True, eq=False)
class ListOptions(ReadOptions):
    """How to read the lists and their gold. `evaluate_ranking` explains the user's options.

    Attributes:
        lower_is_better: Names of rankings; `OTHERS` stands for all that are not named.
        every_score: Several numeric columns are all rankings, and not a choice to be made.
        is_gold: The input at hand is a gold.
        needs_marks: The lists must hold marks, as there is no gold and none were given apart.
    """

    truth: Any = None
    score: Sequence[str] = ()
    item: Sequence[str] = ()
    group: str | None = None
    strata: str | None = None
    positive: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()
    higher_is_better: Sequence[str] = ()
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

    def __post_init__(self) -> None:
        """The options that may be given once or many times become lists of names."""
        for name in "score", "item", "positive", "lower_is_better", "higher_is_better":
            given = getattr(self, name)
            if name.endswith("better") and isinstance(given, bool | np.bool_):
                given = OTHERS if given else None
            object.__setattr__(self, name, list(map(str, several(given))))

    def is_lower_better(self, *names: str) -> bool | None:
        """For the ranking with these names; None if the user has not said. A name beats a flag."""
        lower, higher = set(self.lower_is_better), set(self.higher_is_better)
        said = set(names) & (lower | higher) or {OTHERS} & (lower | higher)
        if said & lower and said & higher:
            raise InputError(f"give {option('lower_is_better')} or {option('higher_is_better')}")
        return said <= lower if said else None

    @property
    def has_marks_apart(self) -> bool:
        """Whether `truth` holds the marks themselves, and not the name of their column."""
        return self.truth is not None and not isinstance(self.truth, str)

    @property
    def named_columns(self) -> set[str]:
        truth = None if self.has_marks_apart else self.truth
        given = [*self.score, *self.item, self.group, self.strata, truth]
        return known_names((), (str(name) for name in given if name not in (None, POOL)))


@dataclass(eq=False)
class Source:
    """An input as a table, and its columns in each role.

    A format's reader fills in the roles that the format fixes; the rest are found afterwards.
    A gold has no scores, and a list needs no truth.
    """

    table: Table
    score: Sequence[str] = ()
    item: Sequence[str] = ()
    """One column, or one for each of the item's words."""
    group: str | None = None
    truth: str | None = None
    strata: str | None = None
    has_ids: bool = False
    """Whether it is TREC's or pytrec_eval's, whose ids match letter for letter."""
    file: InputFile | None = None
    """For a table whose header may turn out to be data, the file to read again."""

    def free(self, names: Collection[str] | None = None, but: Collection[str] = ()) -> list[str]:
        """The columns with no role yet: with any name or one of `names`, and none of `but`."""
        taken = {*self.score, *self.item, self.group, self.truth, self.strata}
        taken.update(self.table.columns_named(but))
        columns = self.table.columns if names is None else self.table.columns_named(names)
        return [column for column in columns if column not in taken]
