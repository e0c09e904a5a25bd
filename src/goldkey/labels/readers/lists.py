"""Each cluster's labels in a dict or a list, from Python or from JSON."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from goldkey.errors import InputError, quoted
from goldkey.labels.readers.cells import is_list
from goldkey.labels.readers.names import topic_number
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.labels.readers.values import clusters_of, note_gaps, with_ids


@FORMATS.register("lists", lambda source: True)
def read_lists(source: LabelInput) -> Clusters:
    data = source.data
    if hasattr(data, "items"):
        return clusters_of(source, data.items())
    if isinstance(data, str) or not isinstance(data, Iterable):
        raise InputError(
            f"{source.name} must be a file, a table, a fitted topic model or each cluster's labels"
        )
    entries = list(data)
    if entries and all(_is_pair(entry, Integral, Iterable) for entry in entries):
        clusters = clusters_of(source, entries)  # As from gensim's show_topics.
        note_gaps(source, clusters)
        return clusters
    if entries and all(_is_pair(entry, str, Real) for entry in entries):
        raise InputError(
            f"{source.name}: {quoted(entries[0])} is one word with its weight; "
            "give a list of these for each cluster"
        )
    if entries and all(map(_is_named, entries)):
        return clusters_of(source, entries)
    if entries and all(_is_pair(entry, list, Real) for entry in entries):
        source.notes.append(f"{source.name} has no ids, so its topics are numbered in their order")
        entries = [words for words, _ in entries]  # gensim's top_topics adds the coherence.
    return clusters_of(source, with_ids(entries))


def _is_pair(entry: Any, first: type, second: type) -> bool:
    is_two = isinstance(entry, tuple | list) and len(entry) == 2
    return is_two and isinstance(entry[0], first) and isinstance(entry[1], second)


def _is_named(entry: Any) -> bool:
    """A cluster's name with its labels, as opposed to two labels."""
    if _is_pair(entry, str, str):
        return topic_number(entry[0]) is not None and is_list(entry[1])
    return (
        _is_pair(entry, str, list) or _is_pair(entry, str, tuple) or _is_pair(entry, str, Mapping)
    )
