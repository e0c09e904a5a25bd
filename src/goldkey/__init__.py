"""Evaluate cluster labels and ranked lists against a gold standard."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from goldkey.errors import GoldkeyError, InputError, SourceError
from goldkey.version import __version__

if TYPE_CHECKING:
    from goldkey.api.collocations import CollocationResult as CollocationResult
    from goldkey.api.collocations import find_collocations as find_collocations
    from goldkey.api.describe import Description as Description
    from goldkey.api.describe import describe_clusters as describe_clusters
    from goldkey.api.label_result import LabelComparison as LabelComparison
    from goldkey.api.label_result import LabelResult as LabelResult
    from goldkey.api.labels import compare_labels as compare_labels
    from goldkey.api.labels import evaluate_labels as evaluate_labels
    from goldkey.api.overlap import Overlap as Overlap
    from goldkey.api.overlap import text_overlap as text_overlap
    from goldkey.api.ranking import evaluate_ranking as evaluate_ranking
    from goldkey.api.ranking_result import RankingResult as RankingResult
    from goldkey.api.roc import RocCurve as RocCurve
    from goldkey.api.roc import roc_auc as roc_auc
    from goldkey.api.roc import roc_curve as roc_curve
    from goldkey.labels.scorers import Scorer as Scorer

# Loaded on first use: NumPy, SciPy and Polars each cost more than a small evaluation.
_HOMES = {
    "CollocationResult": "api.collocations",
    "Description": "api.describe",
    "LabelComparison": "api.label_result",
    "LabelResult": "api.label_result",
    "Overlap": "api.overlap",
    "RankingResult": "api.ranking_result",
    "RocCurve": "api.roc",
    "Scorer": "labels.scorers",
    "compare_labels": "api.labels",
    "describe_clusters": "api.describe",
    "evaluate_labels": "api.labels",
    "evaluate_ranking": "api.ranking",
    "find_collocations": "api.collocations",
    "roc_auc": "api.roc",
    "roc_curve": "api.roc",
    "text_overlap": "api.overlap",
}

__all__ = ["GoldkeyError", "InputError", "SourceError", "__version__"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'goldkey' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"goldkey.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
