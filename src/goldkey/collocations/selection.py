"""What the user asks to count, and picking its occurrences from a block of tokens."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from goldkey.arrays import Bools, Ints
from goldkey.collocations import defaults
from goldkey.collocations.options import CorpusOptions, Lengths
from goldkey.collocations.tag_pattern import TagPattern
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.tagsets import UNIVERSAL_RELATIONS, Tag, are_relations
from goldkey.corpus.vocabulary import BORDER
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, listed, option, quoted, require_range

Places = list[Ints]
"""For each word of the occurrences, its position in the block."""

MOST_WORDS = 6
_MOST_WINDOW, _MOST_CHOICES = 100, 1000


class Tokens(NamedTuple):
    """A block of tokens to pick from.

    Attributes:
        starts: Occurrences start before this position. The next block repeats the tokens after it.
    """

    block: TokenBlock
    starts: int
    reader: TokenReader


def ngrams(tokens: Tokens, length: int, window: int, fits: Sequence[Bools] = ()) -> Places:
    """Any `length` words in order that fit in `window` consecutive ones.

    `fits` has the tokens that may stand as each word, if that is known. A wide window has very
    many n-grams, and this saves making those that are not wanted.
    """
    is_word, count = tokens.block.words > BORDER, tokens.starts
    unbroken = is_word[:count].copy()
    found = []
    for last in range(window):
        unbroken &= is_word[last : last + count]
        if last >= length - 1:
            for middle in combinations(range(1, last), max(length - 2, 0)):
                offsets, is_start = (*middle, last) if last else (), unbroken
                for is_fit, offset in zip(fits, (0, *offsets), strict=False):
                    is_start = is_start & is_fit[offset : offset + count]
                starts = is_start.nonzero()[0]
                found.append([starts, *(starts + offset for offset in offsets)])
    return list(map(np.concatenate, zip(*found, strict=True))) if len(found) > 1 else found[0]


def dependencies(tokens: Tokens, relations: frozenset[str]) -> Places:
    """A head and then its dependent, in any of these relations."""
    block = tokens.block
    is_wanted = np.array(are_relations(tokens.reader.relations(), relations))
    dependents = is_wanted.take(block.relations).nonzero()[0]
    heads = block.heads[dependents].astype(np.int64)
    are_words = (block.words[heads] > BORDER) & (block.words[dependents] > BORDER)
    return kept([heads, dependents], (heads >= 0) & are_words)


def neighbours(tokens: Tokens, window: int, node: str | None) -> Places:
    """A word and then its neighbour, on either side: of the `node`, or without one of any word."""
    pairs = ngrams(tokens, 2, window)
    sides = [pairs, pairs[::-1]]
    if node is not None:
        is_node = tokens.block.words == tokens.reader.word_id(node)
        sides = [kept(side, is_node.take(side[0])) for side in sides]
    return list(map(np.append, *sides))


def kept(places: Places, is_kept: Bools) -> Places:
    rows = is_kept.nonzero()[0]
    return [column.take(rows) for column in places]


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
    window: int | None = None
    pattern: TagPattern | None = None
    relations: frozenset[str] = frozenset()
    node: str | None = None
    surrounds_node: bool = False

    def __post_init__(self) -> None:
        require_range("window", self.window, self.lengths[0], _MOST_WINDOW)
        if self.choices > _MOST_CHOICES:
            raise InputError(
                f"a window of {self.window} starts {self.choices:,} {self.lengths[0]}-grams at "
                f"every token, over the limit of {_MOST_CHOICES:,}; choose a smaller one"
            )

    @classmethod
    def of(cls, options: CorpusOptions, ngram: Lengths | None, rules: TokenRules) -> "Selection":
        window, pattern, relation = options.window, options.pattern, options.relation
        node = None if options.node is None else rules.fold(options.node.strip())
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
            raise InputError(f"{flag('window')} needs one length, such as {option('ngram', 2)}")
        if is_surrounded and window is None:
            window = defaults.NODE_WINDOW
        elif not is_surrounded and window == lengths[0]:
            window = None
        relations = frozenset(() if relation is None else map(str.strip, relation.split("|")))
        return cls(lengths, window, tags, relations, node, is_surrounded)

    @property
    def has_free_order(self) -> bool:
        """Whether a candidate is a pair whose words may come in either order."""
        return bool(self.relations) or self.surrounds_node

    @property
    def is_adjacent(self) -> bool:
        return self.window is None and not self.relations

    @property
    def reach(self) -> int:
        """How many tokens of the next block an occurrence may need."""
        return 0 if self.relations else (self.window or self.lengths[-1]) - 1

    @property
    def choices(self) -> int:
        """The most occurrences of one length for each token."""
        return (
            comb(self.reach, self.lengths[0] - 1) * (1 + self.surrounds_node) if self.window else 1
        )

    def places(self, length: int, tokens: Tokens, fits: Sequence[Bools] = ()) -> Places:
        """The occurrences of this length. `fits` may save work, as in `ngrams`."""
        tags, names, window = tokens.block.tags, tokens.reader.tags(), self.window or length
        if self.relations:
            places = dependencies(tokens, self.relations)
        elif self.surrounds_node:
            places = neighbours(tokens, window, self.node)
        else:
            if self.pattern and not fits:
                fits = [is_fit.take(tags) for is_fit in self.pattern.fitting(length, names)]
                if self.pattern.is_word_by_word:
                    return ngrams(tokens, length, window, fits)
            places = ngrams(tokens, length, window, fits)
        if self.pattern:
            return kept(places, self.pattern.matches(list(map(tags.take, places)), names))
        return places

    def check_names(self, tags: Collection[Tag], relations: Collection[str]) -> list[str]:
        """Notes on the tags and relations that the corpus lacks, and on subtypes left out."""
        notes = []
        if self.pattern and (absent := self.pattern.absent_tags(tags)):
            names = {tag.universal for tag in tags} - {""} or {tag.written for tag in tags}
            notes.append(_absence("tag", absent, names, 40))
        universal = map(UNIVERSAL_RELATIONS.get, relations)
        if absent := sorted(self.relations.difference(relations, universal)):
            notes.append(_absence("relation", absent, relations, 60))
        subtypes = {name for name in relations if name.partition(":")[0] in self.relations}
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


def _absence(kind: str, absent: Collection[str], present: Collection[str], most: int) -> str:
    names = sorted(filter(None, present))
    return f"no word has the {kind} {listed(absent)}; there are {listed(names, most)}"


def parse_lengths(ngram: Lengths) -> tuple[int, ...]:
    text = "-".join(map(str, ngram)) if isinstance(ngram, tuple | list) else str(ngram).strip()
    found = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", text)
    if not found or (first := int(found[1])) > (last := int(found[2] or first)):
        raise InputError(
            f"{flag('ngram')} must be a number, or a range such as 1-4, not {quoted(ngram)}"
        )
    for end in (first, last):
        require_range("ngram", end, 1, MOST_WORDS)
    return tuple(range(first, last + 1))


def _pattern_lengths(pattern: TagPattern, asked: tuple[int, ...] | None) -> tuple[int, ...]:
    if asked is None:
        longest = defaults.LONGEST_MATCH if pattern.has_repeats else MOST_WORDS
        asked = tuple(range(1, max([longest, *pattern.lengths[:1]]) + 1))
    if not (lengths := tuple(length for length in pattern.lengths if length in asked)):
        words = f"{asked[0]} to {asked[-1]}" if len(asked) > 1 else asked[0]
        raise InputError(f"the pattern {quoted(pattern.text)} fits no candidate of {words} words")
    return lengths
