"""The options of a label evaluation, and the scorer and source that they choose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goldkey.api.topics import Fetch
from goldkey.errors import InputError, require_known, require_range
from goldkey.formats.files import FilePath
from goldkey.formats.stoplist import StopListSource, load_stoplist
from goldkey.labels.lesk import ClassicLesk, Lesk
from goldkey.labels.scorers import Scorer, WordScorer
from goldkey.labels.semantic import Embed, Hybrid, Semantic
from goldkey.labels.tfidf import TfIdf
from goldkey.progress import Progress, silent
from goldkey.signature import signature
from goldkey.sources.reference import Reference
from goldkey.text.stoplist import StopList

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

# Each is made from a stop list and a function that loads the model, which only two of them call.
_SCORERS: dict[str, Callable[[StopList, Callable[[], Embed]], Scorer]] = {
    "lesk": lambda stoplist, _: Lesk(stoplist),
    "lesk-classic": lambda stoplist, _: ClassicLesk(stoplist),
    "tfidf": lambda stoplist, _: TfIdf(stoplist),
    "semantic": lambda _, load_model: Semantic(load_model()),
    "hybrid": lambda stoplist, load_model: Hybrid(stoplist, load_model()),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    source: str = "user"
    mapping: str | Mapping[Any, str | None] | None = None
    scorer: str | Scorer = "lesk"
    weight: float | None = None
    stoplist: StopListSource = None
    length: int | None = None
    explain: bool = False
    shuffles: int = 0
    seed: int = 0
    outliers: bool = False
    model: FilePath | None = None
    language: str = "en"
    wiki_url: str | None = None
    contact: str | None = None
    refresh: bool = False
    wordnet: FilePath | None = None
    save_gold: FilePath | None = None
    cluster_column: str | None = None
    label_column: str | None = None
    topic_column: str | None = None
    text_column: str | None = None
    encoding: str = "utf-8"
    progress: Progress = silent

    def __post_init__(self) -> None:
        require_known("source", self.source, _SOURCES)
        if isinstance(self.mapping, str):
            require_known("mapping", self.mapping, ("direct", "automate"))
        if isinstance(self.scorer, str):
            require_known("scorer", self.scorer, _SCORERS)
        elif not all(hasattr(self.scorer, m) for m in ("name", "default_weight", "against")):
            raise InputError("a scorer needs a name, a default_weight and an against(texts) method")
        require_range("--weight", self.weight, 0, most=10**9)
        require_range("--length", self.length, 1)
        require_range("--shuffles", self.shuffles, 0, most=10**6)
        require_range("--seed", self.seed, 0)
        if self.wiki_url and self.source != "wikipedia":
            raise InputError("--wiki-url has no use without --source wikipedia; add that")
        if self.model and self.scorer not in ("semantic", "hybrid"):
            raise InputError("--model has no use without --scorer semantic or hybrid; add that")

    def make_scorer(self) -> tuple[Scorer, dict[str, str]]:
        """The scorer, and the settings that it depends on."""
        if not isinstance(self.scorer, str):
            return self.scorer, {"scorer": self.scorer.name}
        used = {"scorer": self.scorer}

        def load_model() -> Embed:
            from goldkey.sources.embeddings import Embedder

            model = str(self.model or DEFAULT_MODEL)
            used["model"] = Path(model).resolve().name if Path(model).is_dir() else model
            return Embedder(model, self.progress)

        scorer = _SCORERS[self.scorer](load_stoplist(self.stoplist, self.encoding), load_model)
        if isinstance(scorer, WordScorer):
            used["stop"] = scorer.stoplist.name
        return scorer, used

    def fetcher(self) -> Fetch | None:
        return _SOURCES[self.source](self)

    def signature(self, scorer: dict[str, str], weight: float, is_direct: bool, gold: str) -> str:
        return signature(
            "labels",
            **scorer,
            weight=f"{weight:.15g}",
            mapping="direct" if is_direct else "automate",
            source=self.source,
            length=self.length,
            outliers="kept" if self.outliers else None,
            shuffles=self.shuffles or None,
            seed=self.seed if self.shuffles else None,
            gold=gold,
        )


def _wikipedia(settings: Settings) -> Fetch:
    from goldkey.sources.mediawiki import MediaWiki, api_address
    from goldkey.sources.wikipedia import Wikipedia

    wiki = MediaWiki(api_address(settings.wiki_url, settings.language), settings.contact)
    return Wikipedia(wiki, settings.length, settings.refresh, settings.progress).references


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
}
