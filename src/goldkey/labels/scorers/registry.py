"""From a scorer's name, or a user's own object, to a scorer that is ready for use."""

from dataclasses import dataclass
from importlib import import_module

from goldkey.corpus.stoplist_files import StopListSource
from goldkey.errors import InputError, option, require_known
from goldkey.labels import defaults
from goldkey.labels.scorers import named
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.parts import ScorerParts
from goldkey.progress import Progress, silent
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
        require_known("scorer", scorer, named.NAMES)
        made: Scorer = import_module(f"{named.__name__}.{scorer.replace('-', '_')}").make(parts)
    elif all(hasattr(scorer, member) for member in ("name", "default_weight", "against")):
        made = scorer
    else:
        raise InputError("a scorer needs a name, a default_weight and an against(texts) method")
    if model is not None and "model" not in parts.signature:
        raise InputError(
            f"{option('model')} has no use without {option('scorer', 'semantic')} or hybrid"
        )
    return ChosenScorer(made, {"scorer": made.name, **parts.signature}, tuple(parts.notes))
