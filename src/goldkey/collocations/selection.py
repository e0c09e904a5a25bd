"""What the user asks to count: lengths, a window, a pattern, a relation, a node."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral

from goldkey.collocations import defaults
from goldkey.collocations.options import CorpusOptions, Lengths
from goldkey.collocations.pickers import Dependencies, MatchingTags, Neighbours, NgramWindow, Picker
from goldkey.collocations.tag_pattern import TagPattern
from goldkey.corpus.tagsets import UNIVERSAL_RELATIONS, Tag
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, listed, option, quoted, require_range

MOST_WORDS = 6


@dataclass(frozen=True)
class Selection:
    """The options that say what a candidate is, checked against each other.

    Attributes:
        lengths: The numbers of words that candidates have, in rising order.
        window: The tokens that a candidate may spread over; None if its words are adjacent.
        relations: The dependency relations to count, if any.
        node: The word that every candidate holds, as the run spells it.
        surrounds_node: Whether candidates are the node's neighbours on both sides. If not, the
            node only filters the list.
    """

    lengths: tuple[int, ...]
    window: int | None
    pattern: TagPattern | None
    relations: frozenset[str]
    node: str | None
    surrounds_node: bool

    @classmethod
    def of(cls, options: CorpusOptions, ngram: Lengths | None, rules: TokenRules) -> "Selection":
        window, pattern, relation, node = (
            options.window,
            options.pattern,
            options.relation,
            options.node,
        )
        require_range("window", window, 1)
        lengths = None if ngram is None else parse_lengths(ngram)
        if relation is not None:
            if window is not None or lengths not in (None, (2,)):
                raise InputError(
                    f"{flag('relation')} counts pairs at any distance; "
                    f"drop {flag('ngram' if window is None else 'window')}"
                )
            lengths = (2,)
        tags = None if pattern is None else TagPattern(pattern, MOST_WORDS)
        is_surrounded = node is not None and relation is None and lengths in (None, (2,))
        if is_surrounded and tags:  # One tag is the collocate's. A longer pattern is for n-grams.
            is_surrounded = tags.lengths == [1]
            tags = TagPattern(f". ({pattern})", MOST_WORDS) if is_surrounded else tags
        lengths = _pattern_lengths(tags, lengths) if tags else lengths or (defaults.NGRAM,)
        if window is not None and (len(lengths) > 1 or lengths == (1,)):
            raise InputError(
                f"{flag('window')} needs one length of two words or more, "
                f"such as {option('ngram', 2)}"
            )
        if is_surrounded and window is None:
            window = defaults.NODE_WINDOW
        elif not is_surrounded and window == lengths[0]:
            window = None
        relations = frozenset(() if relation is None else map(str.strip, relation.split("|")))
        word = None if node is None else rules.fold(node.strip())
        selection = cls(lengths, window, tags, relations, word, is_surrounded)
        selection.picker(lengths[0])  # Refuses a window that is too small or too large.
        return selection

    @property
    def has_free_order(self) -> bool:
        """Whether a candidate is a pair whose words may come in either order."""
        return bool(self.relations) or self.surrounds_node

    @property
    def is_adjacent(self) -> bool:
        return self.window is None and not self.relations

    def picker(self, length: int) -> Picker:
        picker: Picker = NgramWindow(length, self.window or length)
        if self.relations:
            picker = Dependencies(self.relations)
        if self.surrounds_node:
            picker = Neighbours(picker, self.node)
        return MatchingTags(picker, self.pattern) if self.pattern else picker

    def check_names(self, tags: Collection[Tag], relations: Collection[str]) -> list[str]:
        """Notes on the tags and relations that the corpus lacks, and on subtypes left out."""
        notes = []
        if self.pattern and (absent := self.pattern.absent_tags(tags)):
            names = {tag.universal for tag in tags} - {""} or {tag.written for tag in tags} - {""}
            notes.append(
                f"no word has the tag {listed(absent)}; there are {listed(sorted(names), 40)}"
            )
        universal = map(UNIVERSAL_RELATIONS.get, relations)
        if absent := sorted(self.relations.difference(relations, universal)):
            names = set(relations) - {""}
            notes.append(
                f"no word has the relation {listed(absent)}; there are {listed(sorted(names), 60)}"
            )
        subtypes = {
            name for name in relations if ":" in name and name.split(":")[0] in self.relations
        }
        if left_out := sorted(subtypes - self.relations):
            every = "|".join([*sorted(self.relations), *left_out])
            notes.append(f"subtypes are not counted unless {flag('relation')} is {every!r}")
        return notes

    def settings(self) -> dict[str, object]:
        """For the signature."""
        first, last = self.lengths[0], self.lengths[-1]
        return {
            "ngram": first if first == last else f"{first}-{last}",
            "window": self.window or (first if first == last and not self.relations else None),
            "pattern": self.pattern and " ".join(self.pattern.text.split()).replace("|", "/"),
            "relation": ",".join(sorted(self.relations)) or None,
            "node": self.node,
        }


def parse_lengths(ngram: Lengths) -> tuple[int, ...]:
    if isinstance(ngram, str) and (
        found := re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", ngram.strip())
    ):
        ngram = int(found[1]), int(found[2] or found[1])
    ends = tuple(ngram) if isinstance(ngram, tuple | list) else (ngram, ngram)
    if (
        len(ends) != 2
        or not all(isinstance(end, Integral) for end in ends)
        or int(ends[0]) > int(ends[1])
    ):
        raise InputError(
            f"{flag('ngram')} must be a number, or a range such as 1-4, not {quoted(ngram)}"
        )
    for end in ends:
        require_range("ngram", end, 1, MOST_WORDS)
    return tuple(range(int(ends[0]), int(ends[1]) + 1))


def _pattern_lengths(pattern: TagPattern, asked: tuple[int, ...] | None) -> tuple[int, ...]:
    if asked is None:
        longest = defaults.LONGEST_MATCH if pattern.has_repeats else MOST_WORDS
        asked = tuple(range(1, max([longest, *pattern.lengths[:1]]) + 1))
    if not (lengths := tuple(length for length in pattern.lengths if length in asked)):
        words = f"{asked[0]} to {asked[-1]}" if asked[1:] else asked[0]
        raise InputError(f"the pattern {quoted(pattern.text)} fits no candidate of {words} words")
    return lengths
