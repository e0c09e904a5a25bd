"""From the gold as given to topics that each have a reference text."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import natural_order
from goldkey.labels.readers.gold import Gold
from goldkey.sources.reference import Reference

Fetch = Callable[[Sequence[str]], Mapping[str, Reference]]

_LONGEST_KEYWORD = 30
_LAST_WORD = re.compile(r"\s\S*\Z")


@dataclass(frozen=True)
class Topics:
    texts: dict[str, str]
    """By name, in natural order."""
    documents: dict[str, tuple[str, ...]]
    """What is scored for each topic: its text, or the labelled documents that make it up."""
    origins: dict[str, dict[str, Any]]
    notes: tuple[str, ...]

    @property
    def has_documents(self) -> bool:
        return any(len(texts) > 1 for texts in self.documents.values())


def resolve_topics(
    gold: Gold, fetch: Fetch | None, length: int | None, joins_documents: bool
) -> Topics:
    """The user's own texts, or else those that `fetch` finds for the names."""
    names = sorted(gold.names.values(), key=natural_order)
    notes = list(gold.notes)
    if fetch is None:
        _require_texts(gold)
        references: Mapping[str, Reference] = {
            gold.names[topic]: Reference(text) for topic, text in gold.texts.items()
        }
    else:
        if gold.texts:
            notes.append(
                f"the texts in {gold.name} are not used, since {option('source')} names another"
            )
        references = fetch(names)
    notes += [note for name in names if (note := references[name].note)]
    texts = {name: first_characters(references[name].text, length) for name in names}
    documents: dict[str, tuple[str, ...]] = {name: (text,) for name, text in texts.items()}
    if fetch is None and not joins_documents and _holds_documents(gold):
        for topic, parts in gold.documents.items():
            documents[gold.names[topic]] = tuple(first_characters(part, length) for part in parts)
        texts = {name: "\n".join(parts) for name, parts in documents.items()}
    origins = {name: origin for name in names if (origin := references[name].origin)}
    return Topics(texts, documents, origins, tuple(notes))


def first_characters(text: str, length: int | None) -> str:
    """At most `length` characters and no part of a word, unless there is no space to cut at."""
    if length is None or len(text) <= length:
        return text
    last = _LAST_WORD.search(text[: length + 1])
    return text[: last.start() if last else length].rstrip()


def _holds_documents(gold: Gold) -> bool:
    """Whether topics have several texts each, and those are documents rather than keywords."""
    parts = [part for parts in gold.documents.values() for part in parts]
    return len(parts) > len(gold.documents) and median(map(len, parts)) > _LONGEST_KEYWORD


def _require_texts(gold: Gold) -> None:
    if not gold.texts:
        raise InputError(
            f"{gold.name} has topic names but no texts; add 'Topic::: text' lines, "
            f"or choose {option('source', 'wikipedia')}, wordnet or names"
        )
    for topic, name in gold.names.items():
        if not gold.texts.get(topic):
            with_text = [gold.names[other] for other, text in gold.texts.items() if text]
            close = difflib.get_close_matches(name, with_text, n=3) or with_text
            raise InputError(
                f"{gold.where(topic)}: the topic {quoted(name)} has no text; "
                f"give it one, or use one of {listed(close, 8) or 'the other sources'}"
            )
