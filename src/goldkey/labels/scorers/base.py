"""What a scorer is, and what the word-based ones share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arguments import FilePath
from goldkey.arrays import Array, Floats
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.tokens import split_at_heads, token_spans, tokens
from goldkey.errors import InputError
from goldkey.labels.scorers.documents import Words

LabelLists = Sequence[Sequence[str]]
Kind = Literal["word", "pair", "beginning", "phrase"]
Score = Callable[[LabelLists], ArrayLike]


def checked_scores(score: Score, lists: LabelLists, texts: int) -> Floats:
    """A scorer's matrix for these lists. It may be a user's own, so nothing is taken on trust."""
    matrix = np.asarray(score(lists), dtype=np.float64, order="C")
    if matrix.shape != (len(lists), texts) or not 0 <= matrix.min() <= matrix.max() < np.inf:
        wanted = f"a {len(lists)} × {texts} matrix of finite numbers, none negative"
        raise InputError(f"the scorer must return {wanted}")
    return matrix


class Embed(Protocol):
    """Unit vectors. Some models put one prompt before a query and another before a document."""

    def queries(self, texts: Sequence[str]) -> Array: ...

    def documents(self, texts: Sequence[str]) -> Array: ...


class LoadedModel(Protocol):
    """An embedding model that is already loaded, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any:
        """A vector for each text."""


Model = FilePath | LoadedModel
"""A hub name, a folder, or a loaded model."""


class Scorer(Protocol):
    """Any object with these three members can be passed as `scorer`.

    A score of 0 means no evidence. A scorer that gives unrelated texts more than that, as
    embeddings do, can set `scores_unrelated_texts = True`; it then scores twenty such lists too.
    Otherwise it gets only the clusters' own lists, unless `explain` or `shuffles` asks for more,
    or the gold is another run, whose lists it also scores.
    """

    @property
    def name(self) -> str:
        """Shown in the signature."""

    @property
    def default_weight(self) -> float:
        """The weight of the discriminating labels, unless the user gives one."""

    def against(self, texts: Sequence[str]) -> Score:
        """Prepare the reference texts once, and return a function that scores label lists.

        Its matrix has a row for each list and a column for each text. No cell is negative.
        """


class Points(NamedTuple):
    """What one match adds to a cell.

    Attributes:
        kind: A "word", a "pair" of words or a word's "beginning"; for Lesk, a shared "phrase".
        term: What matched: `term_of` each word, with spaces between, or the first letters of that.
        words: The same as the labels spell it, folded.
        points: Its part of the cell.
    """

    kind: Kind
    term: str
    words: str
    points: float


class WordScorer(ABC):
    """A scorer that matches words, so that a report can mark them in a text."""

    name: str

    def __init__(self, stoplist: StopList) -> None:
        self.stoplist = stoplist
        self._phrases = lru_cache(maxsize=2**17)(self._split_label)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.stoplist,)

    @property
    def word_matcher(self) -> "WordScorer":
        """The part that matches words, which a result can keep without holding a model."""
        return self

    @abstractmethod
    def points(
        self, documents: Sequence[Sequence[str]], cells: Sequence[tuple[Sequence[str], int]]
    ) -> list[list[Points]]:
        """The matches that add up to each cell, highest first.

        `documents` has the texts of every topic, and a cell is some labels and a topic's number.
        """

    def term_of(self, token: str) -> str | None:
        """What a token is matched as; None for a stop word."""
        return None if self.stoplist.drops(token) else token

    def spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        return token_spans(text)

    def label_words(self, labels: Sequence[str]) -> Words:
        """Each distinct label once, sorted, with gaps between them."""
        phrases = chain.from_iterable(sorted(set(map(self._phrases, labels))))
        return [word for phrase in phrases for word in (*phrase, None)]

    def _split_label(self, label: str) -> tuple[tuple[str, ...], ...]:
        drops = self.stoplist.drops
        kept = (tuple(t for t in tokens(part) if not drops(t)) for part in split_at_heads(label))
        return tuple(filter(None, kept))
