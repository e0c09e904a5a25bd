"""A part of a corpus: what one reader or one worker takes at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import ClassVar, Self

import polars as pl

from goldkey.corpus.vocabulary import Vocabulary


class WantedColumns(dict[str, Vocabulary]):
    """The wanted columns of annotated text. Each is cheapest as a column of its vocabulary."""

    only_pairs: frozenset[str] = frozenset()
    """Relations. If there are any, a word that takes part in none of them may be given as `_`."""


@dataclass(frozen=True, kw_only=True)
class Part:
    """Parts pickle, unless they read a pipe or an iterator.

    Attributes:
        source: The number of the input that it belongs to.
        roles: The column that it reads in each role, for the input's summary.
        notes: What the user should know of how it is read, such as a skipped title.
        annotations: Which of "lemma", "tag", "relation" and "spacing" it holds.
    """

    source: int = 0
    roles: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    annotations: frozenset[str] = frozenset()

    unit: ClassVar[str | None] = None
    """What is counted beside its words: "documents" or "sentences"."""

    def opening(self) -> Sequence[str]:
        """Its first texts, to show what was read and to tell the language. No pipe is used up."""
        return ()

    def first_record(self) -> Sequence[str]:
        return first_line(self.opening())

    def size(self) -> int | None:
        """About how many bytes it holds, if that is known without reading it."""
        return None

    def split(self, length: int) -> Iterator["Part"]:
        """Parts of about `length` bytes, if it can be cut, that another process can read."""
        yield self

    def rest(self) -> Self | None:
        """What follows, if it was cut where an n-gram may go on."""
        return None


def first_line(texts: Iterable[str]) -> list[str]:
    """The first that holds anything, if there is one."""
    return [text.strip().partition("\n")[0] for text in islice(filter(str.strip, texts), 1)]


class TextPart(Part, ABC):
    @abstractmethod
    def utf8(self) -> Iterator[bytes]:
        """The text in pieces of any length. A NUL ends each document."""


class AnnotatedPart(Part, ABC):
    @abstractmethod
    def frames(self, columns: WantedColumns) -> Iterator[pl.DataFrame]:
        """Whole sentences, a row for each token and then a row of nulls or empty strings.

        The columns are `form` (with the marks of `spacing`), `lemma`, `tag` (as `parse_tag` reads
        it) and `relation`. With that comes `head`: how many rows further on the token's head is,
        or 0. A word that is NUL ends a document.
        """
