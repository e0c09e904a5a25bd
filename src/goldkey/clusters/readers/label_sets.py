"""One set of labels or several, each with a name."""

import os
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from goldkey.errors import InputError
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import KEYWORDS, keys_like
from goldkey.labels.readers.labels import is_one_label_set
from goldkey.tables.files import is_path, suffix
from goldkey.tables.kinds import EXPORT_SUFFIXES, is_frame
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
        return self.name == "Representation" or bool(keys_like(KEYWORDS, [self.name]))


def label_sources(
    labels: Any,
    model: TopicModel | None,
    columns: Mapping[str, Any],
    clusters: Collection[str],
    column: str | None,
    notes: list[str],
) -> list[LabelSource]:
    """The sets that the user gave; or else the model's own; or those in the documents' columns."""
    if labels is not None:
        return [LabelSource(name, x, column) for name, x in _named_sets(labels, clusters).items()]
    if model is None:
        return [LabelSource(name, table, name, False) for name, table in columns.items()]
    sources = [LabelSource("labels", model.given, column)]
    if not column and (names := model.other_labels().get(CUSTOM_NAMES, {})) is None:
        notes.append(stale_labels(CUSTOM_NAMES))
    elif not column and names:
        sources.append(LabelSource(CUSTOM_NAMES, model.given, CUSTOM_NAMES, False))
    return sources


def _named_sets(labels: Any, clusters: Collection[str]) -> dict[str, Any]:
    """A list or dict holds several sets, unless its values could each be one cluster's labels."""
    if is_one_label_set(labels):
        return {Path(labels).stem if is_path(labels) else "labels": labels}
    values = list(labels.values() if isinstance(labels, Mapping) else labels)
    if not values or not all(_is_whole_set(value, clusters) for value in values):
        return {"labels": labels}
    if isinstance(labels, Mapping):
        return {str(name): source for name, source in labels.items()}
    names = [str(x) if is_path(x) else f"labels {n}" for n, x in enumerate(values, 1)]
    if len(set(names)) < len(names):
        raise InputError("one label file is given twice; give each once")
    stems = [Path(name).stem or name for name in names]
    return dict(zip(stems if len(set(stems)) == len(stems) else names, values, strict=True))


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
