"""Patterns over parts of speech, such as `(ADJ|NOUN)* NOUN`."""

import re
from collections.abc import Collection, Sequence
from typing import NoReturn

import numpy as np

from goldkey.arrays import Array, Bools
from goldkey.corpus.tagsets import Tag
from goldkey.errors import InputError, flag, quoted

Slot = frozenset[str]
"""The tags that one word may have. `NN.*` stands for all that start with NN, and `.*` for all."""
Reading = tuple[Slot, ...]
"""One way to satisfy a pattern: a slot for each word."""

_TOKEN = re.compile(r"[^\s()|?*+]+(?<!\.)\.\*|[^\s()|?*+]+|\S")
_MOST_READINGS, _MOST_SIGNS = 5000, 200


class TagPattern:
    """A pattern, spelled out as the tag sequences of up to `longest` words that it allows.

    Attributes:
        lengths: The numbers of words that it can match, up to `longest`.
        has_longer: Whether it could match more words than that.
    """

    def __init__(self, text: str, longest: int) -> None:
        parser = _Parser(text, longest)
        self.text, self._readings = text, parser.whole()
        self.has_longer = parser.has_longer
        self.lengths = sorted(set(map(len, self._readings)) - {0})

    def matches(self, tags: Sequence[Array], names: Sequence[Tag]) -> Bools:
        """For each row of `tags`, which has a column of places in `names` for each word."""
        readings = [reading for reading in self._readings if len(reading) == len(tags)]
        fits = {
            (place, slot): np.array([_allows(slot, name) for name in names], bool).take(tags[place])
            for place, slot in {pair for reading in readings for pair in enumerate(reading)}
        }
        found = np.zeros(len(tags[0]), bool)
        for reading in readings:
            found |= np.logical_and.reduce([fits[pair] for pair in enumerate(reading)])
        return found

    def fitting(self, length: int, names: Sequence[Tag]) -> list[Bools]:
        """For each word of a match of this length, which of the tags it can have."""
        readings = [reading for reading in self._readings if len(reading) == length]
        slots = ({tag for reading in readings for tag in reading[at]} for at in range(length))
        return [np.array([_allows(slot, name) for name in names], bool) for slot in slots]

    def absent_tags(self, names: Collection[Tag]) -> list[str]:
        """The tags that the pattern names and the corpus lacks."""
        wanted = {tag for reading in self._readings for slot in reading for tag in slot}
        return sorted(tag for tag in wanted if not any(_allows([tag], name) for name in names))


def _allows(slot: Collection[str], tag: Tag) -> bool:
    universal, written = tag.universal.upper(), tag.written.upper()
    # A prefix means the corpus's own tags: among the universal ones, `N.*` would take in NUM.
    prefixes = tuple(name[:-2] for name in slot if name.endswith(".*"))
    return universal in slot or written in slot or (written or universal).startswith(prefixes)


class _Parser:
    """Recursive descent. Each method returns the readings of what it has consumed."""

    def __init__(self, text: str, longest: int) -> None:
        self._text, self._longest = text, longest
        self._signs = _TOKEN.findall(text.upper())[::-1]
        self.has_longer = False

    def whole(self) -> set[Reading]:
        if len(self._signs) > _MOST_SIGNS:
            self._refuse(f"it has over {_MOST_SIGNS} tags and signs")
        readings = self._alternatives()
        if self._signs:
            self._refuse("a ) closes nothing")
        return readings

    def _alternatives(self) -> set[Reading]:
        readings = self._sequence()
        while self._takes("|"):
            readings |= self._sequence()
        # Single words share one slot, or repeating them would multiply the readings.
        singles = {reading for reading in readings if len(reading) == 1}
        merged = frozenset(tag for (slot,) in singles for tag in slot)
        return readings - singles | {(merged,)} if singles else readings

    def _sequence(self) -> set[Reading]:
        readings = self._repeated()
        while self._signs and self._signs[-1] not in ("|", ")"):
            readings = self._joined(readings, self._repeated())
        return readings

    def _repeated(self) -> set[Reading]:
        readings = once = self._tag_or_group()
        sign = self._takes("?", "*", "+")
        if sign in ("*", "+"):
            for _ in range(self._longest):
                readings = readings | self._joined(readings, once)
        return readings | {()} if sign in ("?", "*") else readings

    def _tag_or_group(self) -> set[Reading]:
        if self._takes("("):
            readings = self._alternatives()
            if not self._takes(")"):
                self._refuse("a ( is never closed")
            return readings
        if not self._signs or self._signs[-1] in ("|", ")", "?", "*", "+"):
            self._refuse(
                f"a tag is missing {'before ' + self._signs[-1] if self._signs else 'at its end'}"
            )
        tag = self._signs.pop()
        if re.search(r"[\[\]{}]", tag):
            self._refuse("it knows only tags, ( ) | ? * + and .")
        return {(frozenset([".*" if tag == "." else tag]),)}

    def _joined(self, firsts: set[Reading], seconds: set[Reading]) -> set[Reading]:
        joined: set[Reading] = set()
        for first in firsts:
            fitting = [first + rest for rest in seconds if len(first + rest) <= self._longest]
            self.has_longer |= len(fitting) < len(seconds)
            joined.update(fitting)
            if len(joined) > _MOST_READINGS:
                self._refuse(f"it allows over {_MOST_READINGS:,} sequences of tags")
        return joined

    def _takes(self, *signs: str) -> str | None:
        return self._signs.pop() if self._signs and self._signs[-1] in signs else None

    def _refuse(self, problem: str) -> NoReturn:
        raise InputError(
            f"fix {flag('pattern')} {quoted(self._text)}: {problem}; "
            "write one such as '(ADJ|NOUN)* NOUN'"
        )
