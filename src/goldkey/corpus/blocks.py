"""Reading the parts of a corpus as blocks of token ids."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.corpus.part import AnnotatedPart, Part, TextPart, WantedColumns
from goldkey.corpus.readers.text import BLOCK_BYTES, text_blocks
from goldkey.corpus.spacing import unmarked
from goldkey.corpus.tagsets import Tag, parse_tag
from goldkey.corpus.tokenizer import PatternTokenizer, Tokenizer
from goldkey.corpus.vocabulary import BORDER, BREAK, NO_WORDS, Lookup, Vocabulary
from goldkey.corpus.words import TokenRules

Tallies = Counter[tuple[int, str]]
"""How much was read, by the input's number and a plural noun."""

_LOOKAHEAD_BYTES = 64
_LEAST_BYTES_A_TOKEN = 4  # For showing progress, until a part's end says how far it is.
_NOT_ASKED = np.empty(0, np.int32)
_WORD, _SIGN, _CLAUSE_END = range(3)


class TokenBlock(NamedTuple):
    """Consecutive tokens. Annotated text comes in whole sentences; plain text is cut anywhere.

    Attributes:
        words: Each token's id in `TokenReader.words`, or `BREAK` or `BORDER`.
        tags: Each token's id in `TokenReader.tags`. Like the others, empty unless asked for.
        forms: Its word form with the marks of `spacing`, also as an id in `TokenReader.words`.
        heads: The place of each token's head in this block, or -1.
        relations: Each token's relation to its head, as an id in `TokenReader.relations`.
        written: Gives each token's text as written, with the space or signs before it.
    """

    words: Array
    tags: Array = _NOT_ASKED
    forms: Array = _NOT_ASKED
    heads: Array = _NOT_ASKED
    relations: Array = _NOT_ASKED
    written: Callable[[], pl.Series] = pl.Series


class TokenReader:
    """Turns parts into blocks, and keeps the vocabularies that their ids refer to.

    Args:
        rules: What a word is.
        tags: Give each token's part of speech.
        relations: Give its head and relation. Punctuation then stays a word, as in the tree.
        forms: Give its word form, for `written` too, even when lemmas are counted.
    """

    def __init__(
        self, rules: TokenRules, tags: bool = False, relations: bool = False, forms: bool = False
    ) -> None:
        self.counts: Tallies = Counter()
        self.bytes_read = 0
        self._rules, self._gives_forms, self._gives_relations = rules, forms, relations
        self._words, self._tags = Vocabulary(NO_WORDS), {Tag("", ""): 0}
        self._tokenizer = (PatternTokenizer if rules.pattern else Tokenizer)(rules, self._words)
        self._word_column = "lemma" if rules.lemma else "form"
        cells, tag_cells, self._relations = Vocabulary(), Vocabulary(), Vocabulary()
        self.columns = WantedColumns(dict.fromkeys([self._word_column, *["form"] * forms], cells))
        if tags or not relations:
            self.columns["tag"] = tag_cells
        if relations:
            self.columns["relation"] = self._relations
        self._word_ids = Lookup(lambda words: self._new_ids(unmarked(words)), cells)
        self._form_ids = Lookup(self._new_ids, cells)
        self._kinds = Lookup(_kinds_of, cells)
        self._tag_ids = Lookup(self._new_tag_ids, tag_cells)

    def words(self) -> pl.Series:
        """By id. The first two are no words: they stand for `BREAK` and `BORDER`."""
        return self._words.strings()

    def word_id(self, word: str) -> int:
        """The id that a word has, or will have once it occurs."""
        return int(self._new_ids(pl.Series([word]))[0])

    def tags(self) -> tuple[Tag, ...]:
        """By id. A break has the first, which is empty."""
        return tuple(self._tags)

    def relations(self) -> list[str]:
        """By id. A break has the first, which is empty."""
        return self._relations.strings().to_list()

    def blocks(self, parts: Iterable[Part]) -> Iterator[TokenBlock]:
        noun = "tokens" if self._gives_relations else "words"  # Tokens include punctuation.
        for (source, _), group in groupby(parts, lambda part: (part.source, type(part))):
            alike = list(group)
            unit = alike[0].unit
            for block in self._blocks(alike):
                self.counts[source, noun] += int(np.count_nonzero(block.words > BORDER))
                if unit == "documents":
                    self.counts[source, unit] += int(np.count_nonzero(block.words == BORDER))
                yield block

    def lookahead(self, share: Sequence[Part]) -> Iterator[TokenBlock]:
        """What follows these parts, if the last was cut where an n-gram may go on."""
        if share and isinstance(rest := share[-1].rest(), TextPart):
            yield from self._text_blocks(text_blocks(rest.utf8(), _LOOKAHEAD_BYTES))

    def _blocks(self, parts: Sequence[Part]) -> Iterator[TokenBlock]:
        """Small text files share a block, as each block has a fixed cost."""
        pieces = (piece for part in parts if isinstance(part, TextPart) for piece in part.utf8())
        yield from self._text_blocks(filter(None, text_blocks(pieces, BLOCK_BYTES)))
        for part in parts:
            if isinstance(part, AnnotatedPart):
                before = self.bytes_read
                for rows in part.frames(self.columns):
                    self.bytes_read += _LEAST_BYTES_A_TOKEN * len(rows)
                    yield self._annotated_block(rows, part)
                self.bytes_read = max(self.bytes_read, before + (part.size() or 0))

    def _text_blocks(self, texts: Iterable[bytes]) -> Iterator[TokenBlock]:
        for text, ids in self._tokenizer.ids(texts):
            self.bytes_read += len(text)
            forms = ids if self._gives_forms else _NOT_ASKED
            yield TokenBlock(ids, forms=forms, written=partial(self._tokenizer.written, text))

    def _annotated_block(self, rows: pl.DataFrame, part: AnnotatedPart) -> TokenBlock:
        words = self._word_ids(rows[self._word_column])
        tags = self._tag_ids(rows["tag"]) if "tag" in self.columns else _NOT_ASKED
        cells = rows["form" if self._gives_forms else self._word_column]
        if part.unit == "sentences":
            ends = (words[:-1] > BORDER) & (words[1:] == BREAK)
            self.counts[part.source, part.unit] += int(np.count_nonzero(ends))
        heads = relations = _NOT_ASKED
        if self._gives_relations:
            offsets = rows["head"].to_numpy()
            heads = np.where(offsets, np.arange(len(rows), dtype=np.int32) + offsets, -1)
            relations = self._relations.ids(rows["relation"])
        else:
            # By its tag; or if that says nothing, by its lack of letters. A comma always is.
            universal = np.array([tag.universal for tag in self._tags])
            is_sign = self._kinds(cells) >= np.where(universal == "", _SIGN, _CLAUSE_END).take(tags)
            is_punctuation = ((universal == "PUNCT").take(tags) | is_sign) & (words > BORDER)
            is_kept = (words != self._space) & ~(is_punctuation & self._rules.cross_punctuation)
            words[is_punctuation], tags[is_punctuation] = BREAK, 0
            if not is_kept.all():
                words, tags, cells = words[is_kept], tags[is_kept], cells.filter(is_kept)
        forms = self._form_ids(cells) if self._gives_forms else _NOT_ASKED
        return TokenBlock(words, tags, forms, heads, relations, partial(self._spaced, cells))

    def _spaced(self, cells: pl.Series) -> pl.Series:
        forms = self.columns[self._word_column].spelled(cells)
        return (" " + forms.replace("", None)).fill_null("\n")

    @cached_property
    def _space(self) -> int:
        """spaCy makes a token of a second space."""
        return self.word_id(" ")

    def _new_ids(self, words: pl.Series) -> Array:
        """Without the spaces around them, unless they are nothing else."""
        stripped = words.str.strip_chars().replace("", " ").zip_with(words != "", words)
        return self._words.ids(self._rules.folded(stripped).replace("", None))

    def _new_tag_ids(self, cells: pl.Series) -> Array:
        return np.array([self._tags.setdefault(parse_tag(c), len(self._tags)) for c in cells])


def _kinds_of(cells: pl.Series) -> Array:
    kinds = np.where(cells.str.contains(r"[\p{L}\p{N}]"), _WORD, _SIGN)
    return np.where(cells.is_in(list(".,;:?!")), _CLAUSE_END, kinds)
