"""From a scorer's name, or a user's own object, to a scorer that is ready for use."""

from dataclasses import dataclass, field

from goldkey.corpus.language import Language, choose_language
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.errors import InputError, option, quoted, require_known
from goldkey.labels import defaults
from goldkey.labels.scorers.base import Embed, Model, Scorer
from goldkey.labels.scorers.tfidf import RankedTfIdf, TfIdf
from goldkey.progress import Progress, silent
from goldkey.tables.defaults import ENCODING
from goldkey.tables.options import Encoding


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
    language: Language | str = defaults.LANGUAGE,
    model: Model | None = None,
    encoding: Encoding = ENCODING,
    progress: Progress = silent,
    compares_runs: bool = False,
) -> ChosenScorer:
    if not isinstance(language, Language):
        language = choose_language(language)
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
    language: Language
    model: Model | None
    encoding: Encoding
    progress: Progress
    compares_runs: bool = False
    """Whether the texts are another run's labels."""
    signature: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def english_stoplist(self) -> StopList:
        """The user's list, or else the English one, whatever the language."""
        if self._has_no_stoplist() and not self.language.is_english:
            self.notes.append(
                f"this scorer keeps the English stop list for {quoted(self.language.code)}; "
                f"give a {option('stoplist')} of your own, or use {option('scorer', 'tfidf')}"
            )
        return self._signed(load_stoplist(self.stoplist, self.encoding))

    def language_stoplist(self) -> StopList:
        """The user's list, or else the language's."""
        if self._has_no_stoplist():
            self.notes += self.language.stoplist_notes()
        return self._signed(load_stoplist(self.stoplist, self.encoding, self.language))

    def stem_language(self) -> str:
        language, has_stemmer = self.language.code, self.language.stemmer() is not None
        if not has_stemmer:
            self.notes.append(
                f"there is no stemmer for the language {quoted(language)}, "
                "so words match only whole or by their beginnings"
            )
        self.signature["stem"] = language if has_stemmer else "none"
        return language

    def embedder(self) -> Embed:
        from goldkey.sources.embeddings import Embedder

        embedder = Embedder(self.model, self.progress, self.language)
        self.signature["model"] = embedder.name
        self.notes += embedder.notes
        return embedder

    def _has_no_stoplist(self) -> bool:
        return self.stoplist is None or self.stoplist is True

    def _signed(self, stoplist: StopList) -> StopList:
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
