"""The options of a label evaluation, and the scorer and source that they choose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from goldkey.corpus.stoplist_files import StopListSource
from goldkey.errors import InputError, option, require_known, require_range
from goldkey.labels.mapping import AUTOMATIC_MAPPINGS, DIRECT
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.registry import ChosenScorer, make_scorer
from goldkey.labels.topics import Fetch
from goldkey.progress import Progress
from goldkey.signature import signature
from goldkey.sources.reference import Reference
from goldkey.tables.files import FilePath

ANOTHER_RUN = "labels"


@dataclass(frozen=True, kw_only=True)
class Settings:
    source: str
    mapping: str | Mapping[Any, str | None] | None
    scorer: str | Scorer
    weight: float | None
    stoplist: StopListSource
    length: int | None
    top: int | None
    format: str | None
    explain: bool
    shuffles: int
    seed: int
    outliers: bool
    model: Model | None
    language: str
    wiki_url: str | None
    contact: str | None
    refresh: bool
    wordnet: FilePath | None
    save_gold: FilePath | None
    cluster_column: str | None
    label_column: str | None
    topic_column: str | None
    text_column: str | None
    encoding: str
    progress: Progress

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Settings":
        return cls(**{field.name: arguments[field.name] for field in fields(cls)})

    def __post_init__(self) -> None:
        require_known("source", self.source, _SOURCES)
        if isinstance(self.mapping, str):
            require_known("mapping", self.mapping, (*AUTOMATIC_MAPPINGS, DIRECT))
        require_range("weight", self.weight, 0, most=10**9)
        require_range("length", self.length, 1)
        require_range("shuffles", self.shuffles, 0, most=10**6)
        require_range("seed", self.seed, 0)
        if self.wiki_url and self.source != "wikipedia":
            raise InputError(
                f"{option('wiki_url')} has no use without {option('source', 'wikipedia')}; add that"
            )

    @property
    def has_own_scorer(self) -> bool:
        return not isinstance(self.scorer, str)

    def make_scorer(self) -> ChosenScorer:
        return make_scorer(
            self.scorer,
            stoplist=self.stoplist,
            language=self.language,
            model=self.model,
            encoding=self.encoding,
            progress=self.progress,
            compares_runs=self.source == ANOTHER_RUN,
        )

    def fetcher(self) -> Fetch | None:
        return _SOURCES[self.source](self)

    def signature(self, scorer: dict[str, str], weight: float, mapping: str, gold: str) -> str:
        return signature(
            "labels",
            **scorer,
            weight=f"{weight:.15g}",
            mapping=mapping,
            source=self.source,
            length=self.length,
            top=self.top,
            outliers="kept" if self.outliers else None,
            shuffles=self.shuffles or None,
            seed=self.seed if self.shuffles else None,
            gold=gold,
        )


def _wikipedia(settings: Settings) -> Fetch:
    from goldkey.sources.mediawiki import MediaWiki, api_address
    from goldkey.sources.wikipedia import Wikipedia

    wiki = MediaWiki(api_address(settings.wiki_url, settings.language), settings.contact)
    return Wikipedia(
        wiki, settings.length, settings.refresh, settings.progress, settings.language
    ).references


def _wordnet(settings: Settings) -> Fetch:
    from goldkey.sources.wordnet_data import open_wordnet
    from goldkey.sources.wordnet_topics import wordnet_references

    return lambda names: wordnet_references(
        open_wordnet(settings.wordnet, settings.progress), names
    )


def _names(settings: Settings) -> Fetch:
    return lambda names: {name: Reference(name) for name in names}


_SOURCES: dict[str, Callable[[Settings], Fetch | None]] = {
    "user": lambda _: None,
    "wikipedia": _wikipedia,
    "wordnet": _wordnet,
    "names": _names,
    ANOTHER_RUN: lambda _: None,
}
