"""Showing a candidate in the lines where it occurs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from rich.cells import cell_len

from goldkey.arguments import Frame, several
from goldkey.arrays import Array
from goldkey.collocations import defaults
from goldkey.collocations.pickers import Picker, Tokens
from goldkey.collocations.readers.inputs import open_input
from goldkey.collocations.selection import MOST_WORDS, Selection
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.concordance import ContextLine, context_lines, with_overlap
from goldkey.corpus.opening import Corpus
from goldkey.corpus.part import TextPart
from goldkey.corpus.token_ids import BREAK
from goldkey.corpus.words import TokenRules
from goldkey.display.result import Result
from goldkey.display.table import export_table
from goldkey.display.text import input_lines
from goldkey.errors import InputError, listed, quoted, require_range
from goldkey.printable import printable
from goldkey.signature import signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath
from goldkey.tables.inputs import InputSummary

CorpusInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]

_COLUMNS = dict.fromkeys(["ngram", "left", "match", "right"], pl.String)


@dataclass(frozen=True, eq=False)
class Contexts(Result):
    """Occurrences of some candidates, in the order of the corpus.

    Attributes:
        table: `ngram`, the candidate as you gave it; `match`, the text from its first word to
            its last; and `left` and `right`, the text around that.
        notes: Which candidates were not found.
        signature: The settings that decide what an occurrence is.
        inputs: What was opened. Reading stops when there are lines enough, so it has no counts.
    """

    table: pl.DataFrame
    notes: tuple[str, ...]
    signature: str
    inputs: tuple[InputSummary, ...]

    def text(self) -> str:
        """Under each candidate, its lines with the matches aligned."""
        paragraphs = [input_lines(self.inputs)]
        for group in self.table.partition_by("ngram"):
            rows = [list(map(printable, row)) for row in group.rows()]
            width = max(cell_len(left) for _, left, _, _ in rows)
            lines = (
                f"  {' ' * (width - cell_len(left))}{left} [{match}] {right}".rstrip()
                for _, left, match, right in rows
            )
            paragraphs.append("\n".join([rows[0][0], *lines]))
        return "\n\n".join(paragraphs)

    def export(self, path: FilePath) -> None:
        """Write the table, in the format that the extension names."""
        export_table(self.table, path)

    def _content(self) -> dict[str, Any]:
        return {"contexts": self.table.to_dicts()}


def find_contexts(
    corpus: CorpusInput,
    candidates: str | Iterable[str],
    *,
    lines: int = defaults.CONTEXT_LINES,
    window: int | None = None,
    pattern: str | None = None,
    relation: str | None = None,
    node: str | None = None,
    lemma: bool = False,
    keep_case: bool = False,
    token: str | None = None,
    split_words: bool = False,
    cross_punctuation: bool = False,
    spacy: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
) -> Contexts:
    """Find the first occurrences of candidates, as `find_collocations` would count them.

    Args:
        corpus: A path or several, texts or spaCy `Doc`s, or a data frame of texts.
        candidates: A word or phrase, as in the `ngram` column, or several.
        lines: The most occurrences of each.
        window: Let a candidate's words spread over this many tokens.
        pattern: Only where its words have these parts of speech.
        relation: Only where its two words are in this dependency relation, in either order.
        node: The word whose collocates were listed: pairs then match in either order.
        lemma: The candidates are lemmas.
        keep_case: Do not fold case.
        token: A regular expression that says what a token is.
        split_words: Cut words at hyphens, apostrophes and decimal points.
        cross_punctuation: Let candidates cross punctuation.
        spacy: The spaCy model that gives plain text its lemmas, tags and dependencies.
        format: The format of the files, if it is not to be told from their structure.
        text_column: The column of texts, if its name is not obvious.
        encoding: The encoding of the input files.

    Returns:
        A table with a row for each occurrence, which prints as a concordance.

    Example:
        >>> find_contexts(["A cup of Green Tea, please."], "green tea").table.row(0)
        ('green tea', 'A cup of', 'Green Tea', ', please.')
    """
    require_range("lines", lines, 1)
    rules = TokenRules(keep_case, token, cross_punctuation, lemma, split_words)
    rules.check()
    opened = open_input(
        corpus, format=format, text_column=text_column, encoding=encoding, spacy=spacy
    )
    if not isinstance(opened, Corpus):
        raise InputError(
            f"{opened.summary.name} holds counts, which have no context; give the text"
        )
    opened.require(rules, pattern is not None, relation is not None)
    is_plain = all(isinstance(part, TextPart) for part in opened.parts)
    reader = TokenReader(rules, pattern is not None, relation is not None, written=True)
    word_id = cache(reader.word_id)
    searches = {}
    for candidate in map(str, several(candidates)):
        words = rules.words(candidate) if is_plain else rules.fold(candidate).split()
        if not 1 <= len(words) <= MOST_WORDS or (relation and len(words) != 2):
            allowed = "2 words in a relation" if relation else f"1 to {MOST_WORDS} words"
            raise InputError(f"a candidate has {allowed}, and {quoted(candidate)} has {len(words)}")
        selection = Selection.of(len(words), window, pattern, relation, node, rules)
        orders = [words, words[::-1]] if selection.has_free_order else [words]
        ids = np.array([list(map(word_id, order)) for order in orders])
        searches[candidate] = _Search(selection.picker(len(words)), ids, [])
    for block, overlap in with_overlap(reader.blocks(opened.parts)):
        _search_block(block, overlap, reader, searches.values(), lines)
        if all(len(search.lines) == lines for search in searches.values()):
            break
    rows = [(candidate, *line) for candidate, search in searches.items() for line in search.lines]
    absent = [candidate for candidate, search in searches.items() if not search.lines]
    notes = (f"the corpus has no {listed(absent)}, counted with these options",) if absent else ()
    signed = signature(
        "contexts", window=window, relation=relation, words="lemmas" if lemma else None
    )
    return Contexts(
        pl.DataFrame(rows, _COLUMNS, orient="row"), notes, signed, tuple(opened.summaries)
    )


@dataclass
class _Search:
    picker: Picker
    orders: Array
    """The candidate's word ids, in a row for each order that counts."""
    lines: list[ContextLine]

    def spans(self, places: Array, words: Array) -> list[tuple[int, int]]:
        """The first and last position of each occurrence, among all n-grams of its length."""
        near = np.flatnonzero(np.isin(words[0], self.orders[:, 0]))
        is_match = (words[:, near] == self.orders[:, :, None]).all(axis=1).any(axis=0)
        found = places[:, near[is_match]]
        return sorted(set(zip(found.min(axis=0).tolist(), found.max(axis=0).tolist(), strict=True)))


def _search_block(
    block: TokenBlock, overlap: int, reader: TokenReader, searches: Iterable[_Search], most: int
) -> None:
    """Picking n-grams and spelling out the block are slow, so all searches share them."""
    ngrams: dict[int, tuple[Array, Array]] = {}
    hits = []
    for search in searches:
        if not (wanted := most - len(search.lines)):
            continue
        if (length := search.orders.shape[1]) not in ngrams:
            ngrams[length] = _ngrams(block, reader, search.picker)
        spans = [span for span in search.spans(*ngrams[length]) if span[1] >= overlap]
        hits += [(search, span) for span in spans[:wanted]]
    made = context_lines(block, [span for _, span in hits])
    for (search, _), line in zip(hits, made, strict=True):
        search.lines.append(line)


def _ngrams(block: TokenBlock, reader: TokenReader, picker: Picker) -> tuple[Array, Array]:
    """The positions and the word ids of every n-gram, each in a column."""
    words = np.append(block.words, np.full(picker.reach, BREAK, np.int32))
    tokens = Tokens(words, block.tags, block.heads, block.relations, len(block.words), reader)
    places = np.array(picker.places(tokens))
    return places, words[places]
