"""What is passed to every step of an evaluation: the user's options, and a log of the run."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from numpy.typing import ArrayLike

from goldkey.corpus.stoplist_files import StopListSource
from goldkey.errors import InputError, option, quoted, require_known, require_range
from goldkey.labels.defaults import SOURCE
from goldkey.labels.options import LabelOptions
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.progress import Progress
from goldkey.sheets.sheet import MarkSheet
from goldkey.tables.files import FilePath
from goldkey.tables.inputs import InputSummary
from goldkey.tables.options import Encoding, HasHeader

Part = Literal["quality", "fit", "coherence", "classes", "gold"]

_PARTS_THAT_USE: dict[str, tuple[Part, ...]] = {
    "scorer": ("fit",),
    "save_documents": ("fit",),
    "marks": ("fit",),
    "gold": ("gold",),
    "model": ("fit", "quality", "gold"),
    "embeddings": ("fit", "quality", "gold"),
    "sample": ("fit", "quality", "gold"),
    "reference": ("coherence",),
}
_SMALLEST_SAMPLE = 100


@dataclass(frozen=True, kw_only=True)
class ClusterOptions:
    """The arguments of `evaluate_clusters`, which explains them."""

    only: tuple[Part, ...]
    has_classes: bool
    marks: list[MarkSheet] | None
    gold: Any
    gold_options: LabelOptions
    scorer: str | Scorer | None
    model: Model | None
    embeddings: ArrayLike | FilePath | None
    sample: int | str | None
    reference: Any
    reference_column: str | None
    top: int | None
    outliers: bool
    stoplist: StopListSource
    language: str | None
    label_column: str | None
    labels_format: str | None
    labels_are: str | None
    encoding: Encoding
    header: HasHeader
    save_documents: FilePath | None
    progress: Progress

    def __post_init__(self) -> None:
        for part in self.only:
            require_known("part", part, get_args(Part))
        require_range("top", self.top, 1)
        if not isinstance(self.sample, str):
            require_range("sample", self.sample, _SMALLEST_SAMPLE)
        elif self.sample != "all":
            raise InputError(f"give {option('sample')} a number or all, not {quoted(self.sample)}")
        for name, parts in _PARTS_THAT_USE.items():
            if getattr(self, name) is not None and not self.wants(*parts):
                raise InputError(f"{option(name)} has no use without {option('only', parts[0])}")
        if self.has_classes and not self.wants("classes"):
            raise InputError(f"known classes have no use without {option('only', 'classes')}")
        if "classes" in self.only and not self.has_classes:
            raise InputError(f"{option('only', 'classes')} needs {option('class_column')}")
        given = self.gold_options
        if self.gold is None and (
            "gold" in self.only or given.source != SOURCE or given.topic_column or given.text_column
        ):
            raise InputError(f"give {option('gold')} the topics that you expect")
        if self.reference_column and self.reference is None:
            raise InputError(
                f"{option('reference_column')} has no use without {option('reference')}"
            )
        if self.embeddings is not None and self.model is None and not self.wants("quality"):
            raise InputError(f"give {option('model')} the model that made the embeddings")

    def wants(self, *parts: Part) -> bool:
        """Whether any of these parts is to be computed."""
        return not self.only or any(part in self.only for part in parts)

    @property
    def needs_texts(self) -> bool:
        """Known classes can be compared without texts, unless an option asks for more."""
        is_asked_for_more = any(getattr(self, name) is not None for name in _PARTS_THAT_USE)
        return not self.has_classes or is_asked_for_more or bool(set(self.only) - {"classes"})


@dataclass
class RunLog:
    """What the result says about how it came about. Each step adds to it.

    Attributes:
        notes: What the reader should know.
        inputs: What was read.
        settings: For the signature.
    """

    notes: list[str] = field(default_factory=list)
    inputs: list[InputSummary] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
