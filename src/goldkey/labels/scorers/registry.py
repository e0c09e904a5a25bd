"""From a scorer's name, or a user's own object, to a scorer that is ready for use."""

from typing import NamedTuple

from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.corpus.stoplist import ENGLISH, load_stoplist
from goldkey.errors import option, quoted
from goldkey.labels.defaults import LESK_SCORERS
from goldkey.labels.options import LabelOptions
from goldkey.labels.scorers.base import Scorer
from goldkey.labels.scorers.semantic import Hybrid, Semantic
from goldkey.labels.scorers.tfidf import RankedTfIdf, TfIdf


class ChosenScorer(NamedTuple):
    """A scorer, with what a result says of it.

    Attributes:
        words: The `tfidf` scorer with the same settings, which may be the scorer itself.
        signature: The settings that its scores depend on.
    """

    scorer: Scorer
    words: TfIdf
    signature: dict[str, str]
    notes: tuple[str, ...]


def make_scorer(options: LabelOptions, language: Language = DEFAULT_LANGUAGE) -> ChosenScorer:
    scorer, stoplist = options.scorer, options.stoplist
    stop = load_stoplist(stoplist, options.encoding, language)
    words = (RankedTfIdf if options.compares_runs else TfIdf)(stop, language.code)
    made: Scorer = words if isinstance(scorer, str) else scorer
    signature, notes = dict[str, str](), list[str]()
    if scorer in ("semantic", "hybrid"):
        from goldkey.sources.embeddings import Embedder

        embedder = Embedder(options.model, options.progress, language)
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
