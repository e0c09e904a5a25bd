"""What scorers are made from: a stop list, a language and an embedding model."""

from dataclasses import dataclass, field

from goldkey.corpus.stoplist import StopList
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.errors import option, quoted
from goldkey.labels.scorers.base import Embed, Model
from goldkey.labels.scorers.language import base_language, stemmer_of, stoplist_of
from goldkey.progress import Progress
from goldkey.sources.defaults import MODEL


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
