"""The options of a label evaluation, as one object. `evaluate_labels` says what each means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.arguments import FilePath
from goldkey.corpus.stoplist import StopListSource
from goldkey.errors import InputError, option, require_known, require_range, require_with
from goldkey.labels import defaults
from goldkey.progress import Progress, silent
from goldkey.tables.input_file import ReadOptions

if TYPE_CHECKING:
    from goldkey.labels.scorers.base import Model, Scorer


@dataclass(frozen=True, kw_only=True)
class SharedOptions(ReadOptions):
    """Those that `evaluate_clusters` takes too."""

    source: str = defaults.SOURCE
    stoplist: StopListSource = None
    model: "Model | None" = None
    language: str | None = None
    wiki_url: str | None = None
    contact: str | None = None
    wordnet: FilePath | None = None
    top: int | None = None
    labels_are: str | None = None
    label_column: str | None = None
    progress: Progress = silent


@dataclass(frozen=True, kw_only=True)
class LabelOptions(SharedOptions):
    scorer: "str | Scorer" = defaults.SCORER
    mapping: str | Mapping[Any, str | None] | None = None
    weight: float | None = None
    length: int | None = None
    explain: bool = False
    shuffles: int = defaults.SHUFFLES
    seed: int = defaults.SEED
    outliers: bool = False
    refresh: bool = False
    save_gold: FilePath | None = None
    format: str | None = None
    cluster_column: str | None = None
    topic_column: str | None = None
    text_column: str | None = None

    def __post_init__(self) -> None:
        require_known("source", self.source, defaults.SOURCES)
        if isinstance(self.scorer, str):
            require_known("scorer", self.scorer, defaults.SCORERS)
        elif not all(hasattr(self.scorer, x) for x in ("name", "default_weight", "against")):
            raise InputError("a scorer needs a name, a default_weight and an against(texts) method")
        needed, embeds = f"{option('scorer', 'semantic')} or hybrid", ("semantic", "hybrid")
        require_with("model", self.model is not None, needed, self.scorer in embeds)
        if isinstance(self.mapping, str):
            require_known("mapping", self.mapping, defaults.MAPPINGS)
        require_range("weight", self.weight, 0, most=10**9)
        require_range("length", self.length, 1)
        require_range("shuffles", self.shuffles, 0, most=10**6)
        require_range("seed", self.seed, 0)
        needed = option("source", "wikipedia")
        require_with("wiki_url", self.wiki_url, needed, self.source == "wikipedia")

    @property
    def compares_runs(self) -> bool:
        """Whether the gold is another run's labels."""
        return self.source == "labels"
