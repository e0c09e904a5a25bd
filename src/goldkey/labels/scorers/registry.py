"""From a scorer's name, or a user's own object, to a scorer that is ready for use."""

from dataclasses import dataclass, field

from goldkey.corpus.stoplist import StopList
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.errors import InputError, option, quoted, require_known
from goldkey.labels import defaults
from goldkey.labels.scorers.base import Embed, Model, Scorer
from goldkey.labels.scorers.language import base_language, stemmer_of, stoplist_of
from goldkey.labels.scorers.tfidf import RankedTfIdf, TfIdf
from goldkey.progress import Progress, silent
from goldkey.sources.defaults import MODEL
from goldkey.tables.defaults import ENCODING


@dataclass(frozen=True)
class ChosenScorer:
    scorer: Scorer
    signature: dict[str, str]
    """The settings that its scores depend on."""
    notes: tuple[str, ...] = ()


def make_scorer(
    scorer: str | Scorer,
    *,
    stoplist: StopListSource = None,
    language: str = defaults.LANGUAGE,
    model: Model | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
    compares_runs: bool = False,
) -> ChosenScorer:
    parts = ScorerParts(stoplist, language, model, encoding, progress, compares_runs)
    if isinstance(scorer, str):
        require_known("scorer", scorer, defaults.SCORERS)
        made: Scorer = _built_in(scorer, parts)
    elif all(hasattr(scorer, member) for member in ("name", "default_weight", "against")):
        made = scorer
    else:
        raise InputError("a scorer needs a name, a default_weight and an against(texts) method")
    if model is not None and "model" not in parts.signature:
        raise InputError(
            f"{option('model')} has no use without {option('scorer', 'semantic')} or hybrid"
        )
    return ChosenScorer(made, {"scorer": made.name, **parts.signature}, tuple(parts.notes))


@dataclass
class ScorerParts:
    """Loads the parts that a scorer asks for, and records each for the signature."""

    stoplist: StopListSource
    language: str
    model: Model | None
    encoding: str
    progress: Progress
    compares_runs: bool = False
    """Whether the texts are another run's labels."""
    signature: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def english_stoplist(self) -> StopList:
        """The user's list, or else the English one, whatever the language."""
        if self._has_no_stoplist() and base_language(self.language) != "en":
            self.notes.append(
                f"this scorer keeps the English stop list for {quoted(self.language)}; "
                f"give a {option('stoplist')} of your own, or use {option('scorer', 'tfidf')}"
            )
        return self._given_stoplist()

    def language_stoplist(self) -> StopList:
        """The user's list, or else the language's."""
        if not self._has_no_stoplist():
            return self._given_stoplist()
        stoplist = stoplist_of(base_language(self.language))
        if stoplist is None:
            self.notes.append(
                f"there is no stop list for the language {quoted(self.language)}, so every word "
                f"counts; check its code (such as 'de'), or give a {option('stoplist')}"
            )
        stoplist = stoplist or StopList()
        self.signature["stop"] = stoplist.name
        return stoplist

    def stem_language(self) -> str:
        language = base_language(self.language)
        has_stemmer = stemmer_of(language) is not None
        if not has_stemmer:
            self.notes.append(
                f"there is no stemmer for the language {quoted(self.language)}, "
                "so words match only whole or by their beginnings"
            )
        self.signature["stem"] = language if has_stemmer else "none"
        return language

    def embedder(self) -> Embed:
        from goldkey.sources.embeddings import Embedder

        if self.model is None and base_language(self.language) != "en":
            self.notes.append(
                f"the default embedding model knows English only; for {quoted(self.language)}, "
                f"choose a multilingual {option('model')}"
            )
        embedder = Embedder(MODEL if self.model is None else self.model, self.progress)
        self.signature["model"] = embedder.name
        self.notes += embedder.notes
        return embedder

    def _has_no_stoplist(self) -> bool:
        return self.stoplist is None or self.stoplist is True

    def _given_stoplist(self) -> StopList:
        stoplist = load_stoplist(self.stoplist, self.encoding)
        self.signature["stop"] = stoplist.name
        return stoplist


def _built_in(name: str, parts: ScorerParts) -> Scorer:
    if name in ("lesk", "lesk-classic"):
        from goldkey.labels.scorers.lesk import ClassicLesk, Lesk  # Loads SciPy.

        return (Lesk if name == "lesk" else ClassicLesk)(parts.english_stoplist())
    by_words = RankedTfIdf if parts.compares_runs else TfIdf
    if name == "tfidf":
        return by_words(parts.language_stoplist(), parts.stem_language())
    from goldkey.labels.scorers.semantic import Hybrid, Semantic

    by_meaning = Semantic(parts.embedder())
    if name == "semantic":
        return by_meaning
    return Hybrid(by_meaning, by_words(parts.language_stoplist(), parts.stem_language()))
