"""The options of a label evaluation, as one object. `evaluate_labels` says what each means."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.corpus.stoplist_files import StopListSource
from goldkey.errors import InputError, option, require_known, require_range
from goldkey.labels import defaults
from goldkey.progress import Progress, silent
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath
from goldkey.tables.options import Encoding, HasHeader

if TYPE_CHECKING:
    from goldkey.labels.scorers.base import Model, Scorer


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    scorer: str | Scorer = defaults.SCORER
    mapping: str | Mapping[Any, str | None] | None = None
    source: str = defaults.SOURCE
    weight: float | None = None
    stoplist: StopListSource = None
    length: int | None = None
    top: int | None = None
    explain: bool = False
    shuffles: int = defaults.SHUFFLES
    seed: int = defaults.SEED
    outliers: bool = False
    model: Model | None = None
    language: str | None = None
    wiki_url: str | None = None
    contact: str | None = None
    refresh: bool = False
    wordnet: FilePath | None = None
    save_gold: FilePath | None = None
    format: str | None = None
    labels_are: str | None = None
    header: HasHeader = None
    cluster_column: str | None = None
    label_column: str | None = None
    topic_column: str | None = None
    text_column: str | None = None
    encoding: Encoding = ENCODING
    progress: Progress = silent

    def __post_init__(self) -> None:
        require_known("source", self.source, defaults.SOURCES)
        if isinstance(self.scorer, str):
            require_known("scorer", self.scorer, defaults.SCORERS)
        elif not all(hasattr(self.scorer, x) for x in ("name", "default_weight", "against")):
            raise InputError("a scorer needs a name, a default_weight and an against(texts) method")
        if self.model is not None and self.scorer not in ("semantic", "hybrid"):
            needed = option("scorer", "semantic")
            raise InputError(f"{option('model')} has no use without {needed} or hybrid")
        if isinstance(self.mapping, str):
            require_known("mapping", self.mapping, defaults.MAPPINGS)
        require_range("weight", self.weight, 0, most=10**9)
        require_range("length", self.length, 1)
        require_range("shuffles", self.shuffles, 0, most=10**6)
        require_range("seed", self.seed, 0)
        if self.wiki_url and self.source != "wikipedia":
            needed = option("source", "wikipedia")
            raise InputError(f"{option('wiki_url')} has no use without {needed}; add that")

    @property
    def compares_runs(self) -> bool:
        """Whether the gold is another run's labels."""
        return self.source == "labels"
