"""What BERTopic, MALLET and gensim write about their topics."""

import re
from collections.abc import Mapping
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.tables.files import numbered_lines

_MALLET_LINE = re.compile(r"(\d+)\t\d+(?:[.,]\d+)*(?:[eE]-?\d+)?(?:\t([^\t]*))?")
_TERM = (
    r"""(?P<plus>\+[\s'"]{0,40})?-?\d{1,9}\.\d{1,20} ?\* ?(?:"(?P<word>[^"\n]*)"|(?P<bare>\w+))"""
)
GENSIM_TERM = re.compile(_TERM)
_GENSIM_PART = re.compile(
    rf"{_TERM}|(?:(?:topic|cluster)[ #:]{{0,4}}|[(\[] ?)(?P<id>\d+)"
    rf"|^ {{0,9}}(?P<first>\d+)(?![\d.])",
    re.IGNORECASE | re.MULTILINE,
)
_GENSIM_LOG_PRIOR = re.compile(r"(?<=\d) ?\(-?\d+\.\d+\):")


def is_mallet(text: str) -> bool:
    first = _MALLET_LINE.fullmatch(next(numbered_lines(text[:5000]), (0, ""))[1])
    return bool(first and first[2])


def parse_mallet(text: str, name: str) -> dict[str, list[str]]:
    topics: dict[str, list[str]] = {}
    for number, line in numbered_lines(text):
        if not (keys := _MALLET_LINE.fullmatch(line)):
            raise InputError(f"{name}, line {number}: write {quoted(line)} as id, alpha and words")
        if (topic := cluster_id(keys[1])) in topics:
            raise InputError(f"{name}, line {number}: topic {topic} stands twice; keep one")
        topics[topic] = [word.replace("_", " ") for word in (keys[2] or "").split()]
    return topics


def gensim_words(text: str) -> list[str]:
    return [_word(term) for term in GENSIM_TERM.finditer(text)]


def _word(term: re.Match[str]) -> str:
    return (term["word"] or term["bare"] or "").replace("\\'", "'").replace("_", " ")


def parse_gensim(text: str, name: str, notes: list[str]) -> dict[str, list[str]]:
    """Terms belong to the id last seen, however the two were printed."""
    text = _GENSIM_LOG_PRIOR.sub(":", text)
    topics: dict[str, list[str]] = {}
    repeated = set()
    waiting, words = None, None
    for part in _GENSIM_PART.finditer(text):
        if part["id"] or part["first"]:
            waiting = cluster_id(part["id"] or part["first"])
            continue
        if words is None or not part["plus"]:
            if waiting is None:
                line = text.count("\n", 0, part.start()) + 1
                raise InputError(f"{name}, line {line}: put 'Topic N:' before {quoted(part[0])}")
            if waiting in topics:
                repeated.add(waiting)
            words = topics[waiting] = []
            waiting = None
        words.append(_word(part))
    if repeated:
        notes.append(f"{name} prints topics {listed(sorted(repeated), 5)} again; the last counts")
    return topics


def bertopic_topics(saved: Mapping[str, Any], aspect: str | None, name: str) -> Any:
    """From `topics.json`, the labels that `get_topic_info()` shows in the column `aspect`."""
    columns = {"Representation": saved["topic_representations"]}
    if isinstance(saved.get("topic_labels"), Mapping):
        columns["Name"] = saved["topic_labels"]
    if isinstance(saved.get("custom_labels"), list):
        first = -1 if saved.get("_outliers") else 0
        columns["CustomName"] = dict(enumerate(saved["custom_labels"], first))
    if isinstance(saved.get("topic_aspects"), Mapping):
        columns.update(saved["topic_aspects"])
    for column, topics in columns.items():
        if column.lower() == (aspect or "representation").lower() and isinstance(topics, Mapping):
            return topics
    raise InputError(
        f"{name} has no {quoted(aspect)}; give {option('label_column')} one of {listed(columns)}"
    )
