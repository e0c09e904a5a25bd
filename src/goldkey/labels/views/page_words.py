"""Labels and reference texts cut into words, so that the page can mark those that they share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from goldkey.corpus.stoplist import ENGLISH
from goldkey.display.page import Limit, shown
from goldkey.display.text import printable_lines
from goldkey.labels.scorers.base import WordScorer
from goldkey.labels.scorers.lesk import Lesk
from goldkey.labels.scorers.tfidf import PREFIX_LETTERS
from goldkey.labels.views.text import origin_text

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

_LETTERS_IN_ALL, _LETTERS_IN_ONE = 1_500_000, 30_000
_BORDER = "\x1f"  # No text on a page has it, as control codes are spelled out.
_BREAK_IN_A_SENTENCE = re.compile(r"\n(?<![.!?:\n]\n)(?!\n)")


class Words:
    """Splits texts as the scorer does, and remembers what each word is matched as."""

    def __init__(self, scorer: WordScorer | None) -> None:
        self._scorer = scorer or Lesk(ENGLISH)
        self._term_of = cache(self._scorer.term_of)
        self._split_chunk = cache(self._split)
        self._terms: dict[str, str] = {}
        self.beginning = PREFIX_LETTERS if self._scorer.name == "tfidf" else None
        """How many first letters make a match, if the scorer counts those."""

    def split(self, text: str) -> str:
        """The text with a `_BORDER` on both sides of each word but stop words."""
        if "<" in text:  # A `<head>…</head>` is not scored, and may hold spaces.
            return self._split(text)
        return " ".join(map(self._split_chunk, text.split(" ")))

    def _split(self, text: str) -> str:
        pieces: list[str] = []
        position = 0
        for start, end, token in self._scorer.spans(text):
            if term := self._term_of(token):
                word = text[start:end]
                self._terms[word] = term
                pieces += (text[position:start], word)
                position = end
        return _BORDER.join([*pieces, text[position:]])

    def data(self) -> dict[str, Any]:
        """What marks.js needs: each word so far that is not its own term, with that term."""
        terms = [(word, term) for word, term in self._terms.items() if word != term]
        return {"terms": terms, "beginning": self.beginning}


def topic_texts(
    result: LabelResult, topics: Sequence[str], words: Words, limit: Limit
) -> list[dict[str, Any]]:
    lengths = [len(result.texts[topic]) for topic in topics]
    most = min(_longest_allowed(lengths, limit(_LETTERS_IN_ALL)), _LETTERS_IN_ONE)

    def described(topic: str) -> dict[str, Any]:
        text, about = result.texts[topic], []
        if len(text) > most:
            about.append(f"The first {most:,} of {len(text):,} characters; all were scored.")
        if origin := result.sources.get(topic):
            about.append(f"From {shown(origin_text(origin))}.")
        marked = words.split(_readable(text[:most]))
        return {"name": shown(topic), "text": marked, "about": " ".join(about)}

    return list(map(described, topics))


def _readable(text: str) -> str:
    lines = "\n".join(text.replace("\t", " ").splitlines())
    return printable_lines(_BREAK_IN_A_SENTENCE.sub(" ", lines))


def _longest_allowed(lengths: list[int], letters: int) -> int:
    """Short texts leave their share of the letters to long ones."""
    for waiting, length in zip(range(len(lengths), 0, -1), sorted(lengths), strict=True):
        if length * waiting > letters:
            return letters // waiting
        letters -= length
    return max(lengths)
