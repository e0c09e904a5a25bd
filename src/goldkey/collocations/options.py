"""The options of `collocations`, as one object. `find_collocations` says what each means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from goldkey.arguments import FilePath, Frame
from goldkey.collocations.measures import Measure
from goldkey.corpus.language import Language
from goldkey.corpus.stoplist import StopListSource
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress
from goldkey.tables.input_file import ReadOptions

if TYPE_CHECKING:
    from distributed import Client

CorpusInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]

Lengths = int | str | tuple[int, int]
"""The words in an n-gram: one number, or a range such as "1-4" or `(1, 4)`."""

Scheduler: TypeAlias = "Client | Literal['local'] | str"


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(ReadOptions):
    """How a corpus is read, and what an occurrence is. `find_contexts` takes only these."""

    window: int | None = None
    pattern: str | None = None
    relation: str | None = None
    node: str | None = None
    language: str | None = None
    lemma: bool = False
    keep_case: bool = False
    token: str | None = None
    split_words: bool = False
    cross_punctuation: bool = False
    spacy: str | None = None
    format: str | None = None
    text_column: str | None = None

    def rules(self, language: Language) -> TokenRules:
        chosen = self.keep_case, self.token, self.cross_punctuation, self.lemma, self.split_words
        return TokenRules(*chosen, language)


@dataclass(frozen=True, kw_only=True)
class CollocationOptions(CorpusOptions):
    measure: str | Measure | Iterable[str | Measure] | None
    ngram: Lengths | None
    reference: CorpusInput | None
    min_count: int | None
    stoplist: StopListSource
    top: int | None
    reference_format: str | None
    reference_column: str | None
    scheduler: "Scheduler | None"
    progress: Progress
