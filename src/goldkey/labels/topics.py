"""From the gold as given to topics that each have a reference text."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import natural_order
from goldkey.labels.readers.gold import Gold
from goldkey.sources.reference import Reference

Fetch = Callable[[Sequence[str]], Mapping[str, Reference]]

_LAST_WORD = re.compile(r"\s\S*\Z")


@dataclass(frozen=True)
class Topics:
    texts: dict[str, str]
    """By name, in natural order."""
    origins: dict[str, dict[str, Any]]
    notes: tuple[str, ...]


def resolve_topics(gold: Gold, fetch: Fetch | None, length: int | None) -> Topics:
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
    origins = {name: origin for name in names if (origin := references[name].origin)}
    return Topics(texts, origins, tuple(notes))


def first_characters(text: str, length: int | None) -> str:
    """At most `length` characters and no part of a word, unless there is no space to cut at."""
    if length is None or len(text) <= length:
        return text
    last = _LAST_WORD.search(text[: length + 1])
    return text[: last.start() if last else length].rstrip()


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
