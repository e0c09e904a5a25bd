"""From a scorer's name, or a user's own object, to a scorer that is ready for use."""

from dataclasses import dataclass

from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.corpus.stoplist import ENGLISH
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.errors import InputError, option, quoted, require_known
from goldkey.labels.defaults import LESK_SCORERS, SCORERS
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.semantic import Hybrid, Semantic
from goldkey.labels.scorers.tfidf import RankedTfIdf, TfIdf
from goldkey.progress import Progress, silent
from goldkey.tables.defaults import ENCODING
from goldkey.tables.options import Encoding


@dataclass(frozen=True)
class ChosenScorer:
    """A scorer, with what a result says of it.

    Attributes:
        words: The `tfidf` scorer with the same settings, which may be the scorer itself.
        signature: The settings that its scores depend on.
    """

    scorer: Scorer
    words: TfIdf
    signature: dict[str, str]
    notes: tuple[str, ...]


def make_scorer(
    scorer: str | Scorer,
    *,
    stoplist: StopListSource = None,
    language: Language = DEFAULT_LANGUAGE,
    model: Model | None = None,
    encoding: Encoding = ENCODING,
    progress: Progress = silent,
    compares_runs: bool = False,
) -> ChosenScorer:
    if isinstance(scorer, str):
        require_known("scorer", scorer, SCORERS)
    elif not all(hasattr(scorer, member) for member in ("name", "default_weight", "against")):
        raise InputError("a scorer needs a name, a default_weight and an against(texts) method")
    if model is not None and scorer not in ("semantic", "hybrid"):
        raise InputError(
            f"{option('model')} has no use without {option('scorer', 'semantic')} or hybrid"
        )
    stop = load_stoplist(stoplist, encoding, language)
    words = (RankedTfIdf if compares_runs else TfIdf)(stop, language.code)
    made: Scorer = words if isinstance(scorer, str) else scorer
    signature, notes = dict[str, str](), list[str]()
    if scorer in ("semantic", "hybrid"):
        from goldkey.sources.embeddings import Embedder

        embedder = Embedder(model, progress, language)
        made = Semantic(embedder) if scorer == "semantic" else Hybrid(Semantic(embedder), words)
        signature["model"] = embedder.name
        notes += embedder.notes
    if scorer in ("tfidf", "hybrid"):
        signature |= {"stop": stop.name, "stem": language.code if language.stemmer() else "none"}
        notes += language.stoplist_notes() if stoplist is None else []
        if not language.stemmer():
            notes.append(
                f"there is no stemmer for the language {quoted(language.code)}, "
                "so words match only whole or by their beginnings"
            )
    if scorer in LESK_SCORERS:
        from goldkey.labels.scorers.lesk import ClassicLesk, Lesk  # Loads SciPy.

        if stoplist is None and not language.is_english:  # As the original method has it.
            stop = ENGLISH
            notes.append(
                f"this scorer keeps the English stop list for {quoted(language.code)}; "
                f"give a {option('stoplist')} of your own, or use {option('scorer', 'tfidf')}"
            )
        made = (Lesk if scorer == "lesk" else ClassicLesk)(stop)
        signature["stop"] = stop.name
    return ChosenScorer(made, words, {"scorer": made.name, **signature}, tuple(notes))
