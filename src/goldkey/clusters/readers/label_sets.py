"""One set of labels or several, each with a name."""

import os
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from goldkey.arguments import is_frame, is_path
from goldkey.errors import InputError
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import KEYWORDS
from goldkey.labels.readers.labels import is_one_label_set
from goldkey.tables.files import EXPORT_SUFFIXES, suffix
from goldkey.topic_models.adapters import CUSTOM_NAMES, TopicModel, stale_labels, topic_model

_FILE_SUFFIXES = {*EXPORT_SUFFIXES, ".label", ".txt", ".keys"}


class LabelSource(NamedTuple):
    """One set of labels, yet to be read.

    Attributes:
        labels: Anything that `read_labels` takes.
        column: The column of it that holds them, if that is known.
        is_input: Whether it is an input of its own, and not a column of the documents.
    """

    name: str
    labels: Any
    column: str | None
    is_input: bool = True

    @property
    def is_from_documents(self) -> bool:
        """Whether these are the keywords that a model made of the documents."""
        if self.is_input:
            return bool(topic_model(self.labels)) and self.column != CUSTOM_NAMES
        return self.name == "Representation" or self.name in KEYWORDS


def own_sources(
    model: TopicModel | None, columns: Mapping[str, Any], column: str | None, notes: list[str]
) -> list[LabelSource]:
    """A model's own labels, or else those in the documents' columns."""
    if model is None:
        return [LabelSource(name, table, name, False) for name, table in columns.items()]
    if (names := {} if column else model.other_labels().get(CUSTOM_NAMES, {})) is None:
        notes.append(stale_labels(CUSTOM_NAMES))
    custom = [LabelSource(CUSTOM_NAMES, model.given, CUSTOM_NAMES, False)] if names else []
    return [LabelSource("labels", model.given, column), *custom]


def given_sources(labels: Any, clusters: Collection[str], column: str | None) -> list[LabelSource]:
    """A list or dict holds several sets, unless its values could each be one cluster's labels."""
    is_dict = isinstance(labels, Mapping)
    values = [] if is_one_label_set(labels) else list(labels.values() if is_dict else labels)
    if not values or not all(_is_whole_set(value, clusters) for value in values):
        return [LabelSource(Path(labels).stem if is_path(labels) else "labels", labels, column)]
    names = [str(x) if is_path(x) else f"labels {n}" for n, x in enumerate(values, 1)]
    if not is_dict and len(set(names)) < len(names):
        raise InputError("one label file is given twice; give each once")
    stems = [Path(name).stem or name for name in names]
    names = list(map(str, labels)) if is_dict else stems if len(set(stems)) == len(stems) else names
    return [LabelSource(name, value, column) for name, value in zip(names, values, strict=True)]


def _is_whole_set(value: Any, clusters: Collection[str]) -> bool:
    if isinstance(value, str):
        # A cluster's name may be "Cooking" or "Node.js", and too long for a path.
        exists = os.path.isfile(value) or os.path.isfile(f"{value}/topics.json")  # noqa: PTH113
        return exists or suffix(value) in _FILE_SUFFIXES
    if isinstance(value, Mapping):
        ids = (cluster_id(key) for key, x in value.items() if not isinstance(x, Real))
        return "topics" in value or any(cluster in clusters for cluster in ids)
    if isinstance(value, list | tuple):
        return is_one_label_set(value) or (bool(value) and all(map(_is_word_list, value)))
    is_model = not isinstance(value, Iterable | Real | None) and not hasattr(value, "descriptive")
    return is_model or is_frame(value)


def _is_word_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(word, str) for word in value)
