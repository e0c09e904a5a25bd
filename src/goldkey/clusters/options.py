"""What is passed to every step of an evaluation: the user's options, and a log of the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from goldkey.arguments import OTHERS, FilePath, HasHeader, several
from goldkey.errors import (
    InputError,
    flag,
    option,
    quoted,
    require_known,
    require_range,
    require_with,
)
from goldkey.labels.defaults import SOURCE
from goldkey.labels.options import SharedOptions
from goldkey.labels.scorers.base import Scorer
from goldkey.tables.inputs import InputSummary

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
    "classes": ("classes",),
    "class_column": ("classes",),
}
_USED_WITH = {
    "wiki_url": "gold",
    "reference_column": "reference",
    "gold_topic_column": "gold",
    "gold_text_column": "gold",
}
_SMALLEST_SAMPLE = 100


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(SharedOptions):
    """The arguments of `evaluate_clusters`, which explains them."""

    labels: object
    classes: Any
    marks: Any
    gold: Any
    scorer: str | Scorer | None
    embeddings: Any
    reference: Any
    only: Part | Sequence[Part] | None
    sample: int | str | None
    class_column: str | None
    labels_format: str | None
    reference_column: str | None
    gold_topic_column: str | None
    gold_text_column: str | None
    save_documents: FilePath | None

    def __post_init__(self) -> None:
        for part in (only := several(self.only)):
            require_known("part", part, get_args(Part))
        require_range("top", self.top, 1)
        if not isinstance(self.sample, str):
            require_range("sample", self.sample, _SMALLEST_SAMPLE)
        elif self.sample != "all":
            raise InputError(f"give {option('sample')} a number or all, not {quoted(self.sample)}")
        for name, parts in _PARTS_THAT_USE.items():
            if self._has(name) and not self.wants(*parts):
                remedy = f"add {option('only', parts[0])}, or leave one of them out"
                raise InputError(f"{flag('only')} skips what {flag(name)} is for; {remedy}")
        for name, needed in _USED_WITH.items():
            require_with(name, self._has(name), option(needed), self._has(needed))
        if "classes" in only and not self.has_classes:
            raise InputError(f"{option('only', 'classes')} needs {option('class_column')}")
        if self.gold is None and ("gold" in only or self.source != SOURCE):
            raise InputError(f"give {option('gold')} the topics that you expect")
        if self.embeddings is not None and self.model is None and not self.wants("quality"):
            raise InputError(f"give {option('model')} the model that made the embeddings")

    def _has(self, name: str) -> bool:
        return getattr(self, name) is not None

    def wants(self, *parts: Part) -> bool:
        """Whether any of these parts is to be computed."""
        return not (only := several(self.only)) or any(part in only for part in parts)

    @property
    def has_classes(self) -> bool:
        return self.class_column is not None or self.classes is not None

    @property
    def needs_texts(self) -> bool:
        """Known classes can be compared without texts, unless an option asks for more."""
        if self.only:
            return self.wants("quality", "fit", "coherence", "gold")
        for_texts = {"labels", *_PARTS_THAT_USE} - {"classes", "class_column"}
        return not self.has_classes or any(map(self._has, for_texts))

    @property
    def header_by_file(self) -> HasHeader:
        """For the other inputs: the documents' file alone is what a bare `header` speaks of."""
        by_file = self.header if isinstance(self.header, Mapping) else {}
        return {file: has for file, has in by_file.items() if file != OTHERS} or None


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
