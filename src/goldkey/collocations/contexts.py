"""Showing a candidate in the lines where it occurs."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, product
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import ENCODING, Encoding, FilePath, HasHeader, several
from goldkey.collocations import defaults
from goldkey.collocations.options import CorpusInput, CorpusOptions
from goldkey.collocations.readers.inputs import open_input
from goldkey.collocations.selection import MOST_WORDS, Selection, Tokens
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.language import Language
from goldkey.corpus.opening import Corpus
from goldkey.corpus.spacing import NO_SPACE, OPEN, phrases, unmarked
from goldkey.corpus.vocabulary import BORDER, BREAK
from goldkey.corpus.words import TokenRules
from goldkey.display.outputs import protects_inputs
from goldkey.display.result import Result, export_table
from goldkey.display.text import input_lines, printable, text_width
from goldkey.errors import InputError, listed, quoted, require_range
from goldkey.signature import signature

_CONTEXT_CHARACTERS = 45
_OVERLAP = 100  # Tokens: the widest window.
_LINE_END = re.compile(r"[\r\n\0]")

_COLUMNS = dict.fromkeys(["ngram", "left", "match", "right"], pl.String)
_WIDER_WINDOW = 5

Phrase = tuple[int, ...]
"""The ids of a candidate's words."""


ContextLine = tuple[str, ...]
"""The text before an occurrence in its line, the occurrence as written, and the text after it."""


def context_lines(block: TokenBlock, spans: Sequence[tuple[int, int]]) -> list[ContextLine]:
    """A line for each pair of places in the block: the match's first token and its last."""
    if not spans:
        return []
    written, reach = block.written(), _CONTEXT_CHARACTERS

    def text(start: int, stop: int) -> str:
        return "".join(written[max(start, 0) : stop].to_list())

    pieces = pl.Series(
        [
            text(*ends)
            for first, last in spans
            for ends in pairwise([first - reach, first, last + 1, last + 1 + reach])
        ]
    )
    # A treebank's punctuation stands apart, as it does beside the match.
    pieces = unmarked(pieces.str.replace_all(NO_SPACE + r"( \p{Po}(?:\s|$))", "$1"))
    lines = []
    for left, match, right in pieces.reshape((-1, 3)).to_list():
        left, right = _LINE_END.split(left)[-1], _LINE_END.split(right)[0]
        line = _shortened(left[::-1])[::-1], match, _shortened(right)
        lines.append(tuple(" ".join(piece.split()) for piece in line))
    return lines


def with_overlap(blocks: Iterable[TokenBlock]) -> Iterator[tuple[TokenBlock, int]]:
    """Each block, after the end of the one before if a line goes on; and that end's length."""
    before = None
    for block in blocks:
        if before is None:
            yield block, 0
        else:
            words = np.append(end := before.words[-_OVERLAP:], block.words)
            yield TokenBlock(words, forms=words, written=partial(_joined, before, block)), len(end)
        before = block if len(block.words) and block.words[-1] > BORDER else None


def _joined(before: TokenBlock, block: TokenBlock) -> pl.Series:
    written = block.written()  # The space at which the line was cut is in neither block's tokens.
    return pl.concat([before.written()[-_OVERLAP:], " " + written[:1], written[1:]])


def _shortened(text: str) -> str:
    """Cut after a word, if there is a space to cut at."""
    if len(text) <= _CONTEXT_CHARACTERS:
        return text
    head = text[: _CONTEXT_CHARACTERS + 1]
    return head.rpartition(" ")[0].strip() or head


@dataclass(frozen=True, eq=False)
class Contexts(Result):
    """Occurrences of some candidates, in the order of the corpus.

    Attributes:
        table: `ngram`, the candidate as you gave it; `match`, the text from its first word to
            its last; and `left` and `right`, the text around that.
        notes: Which candidates were not found.
        inputs: What was opened. Reading stops when there are lines enough, so it has no counts.
    """

    table: pl.DataFrame

    def text(self) -> str:
        """Under each candidate, its lines with the matches aligned."""
        paragraphs = [input_lines(self.inputs)]
        for group in self.table.partition_by("ngram"):
            rows = [list(map(printable, row)) for row in group.rows()]
            width = max(text_width(left) for _, left, _, _ in rows)
            lines = (
                f"  {' ' * (width - text_width(left))}{left} [{match}] {right}".rstrip()
                for _, left, match, right in rows
            )
            paragraphs.append("\n".join([rows[0][0], *lines]))
        return "\n\n".join(paragraphs)

    def export(self, path: FilePath) -> None:
        """Write the table, in the format that the extension names."""
        export_table(self.table, path)

    def _content(self) -> dict[str, Any]:
        return {"contexts": self.table.to_dicts()}


@protects_inputs
def find_contexts(
    corpus: CorpusInput,
    candidates: str | Iterable[str],
    *,
    lines: int = defaults.CONTEXT_LINES,
    window: int | None = None,
    pattern: str | None = None,
    relation: str | None = None,
    node: str | None = None,
    language: str | None = None,
    lemma: bool = False,
    keep_case: bool = False,
    token: str | None = None,
    split_words: bool = False,
    cross_punctuation: bool = False,
    spacy: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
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
        language: A code such as "fr", for elision and case. None tells it
            from the texts.
        lemma: The candidates are lemmas.
        keep_case: Do not fold case.
        token: A regular expression that says what a token is.
        split_words: Cut words at hyphens, apostrophes and decimal points.
        cross_punctuation: Let candidates cross punctuation.
        spacy: The spaCy model that gives plain text its lemmas, tags and dependencies.
        format: The format of the files, if it is not to be told from their structure.
        text_column: The column of texts, if its name is not obvious.
        encoding: The encoding of the input files, or each one's by its path.
        header: Whether a table has a header, if that is not to be told from its structure.

    Returns:
        A table with a row for each occurrence, which prints as a concordance.

    Example:
        >>> find_contexts(["A cup of Green Tea, please."], "green tea").table.row(0)
        ('green tea', 'A cup of', 'Green Tea', ', please.')
    """
    return contexts_in(corpus, CorpusOptions.of(locals()), candidates, lines)


def contexts_in(
    corpus: CorpusInput, options: CorpusOptions, candidates: str | Iterable[str], lines: int
) -> Contexts:
    require_range("lines", lines, 1)
    if not isinstance(opened := open_input(corpus, options), Corpus):
        raise InputError(f"{opened.summary.name} holds counts, with no context; give the text")
    opened, chosen = opened.with_language(options.language)
    found = _search(opened, map(str, several(candidates)), lines, chosen, options)
    rows = [(candidate, *line) for candidate, some in found.items() for line in some]
    absent = [candidate for candidate, some in found.items() if not some]
    notes = (f"the corpus has no {listed(absent)}, counted with these options",) if absent else ()
    settings = {"window": options.window, "relation": options.relation, "language": chosen.code}
    signed = signature("contexts", **settings, words="lemmas" if options.lemma else None)
    table = pl.DataFrame(rows, _COLUMNS, orient="row")
    return Contexts(table, inputs=tuple(opened.summaries), notes=notes, signature=signed)


def example_lines(
    corpus: Corpus, items: Collection[str], most: int, language: str | None = None
) -> dict[str, list[ContextLine]]:
    """For a list that may be of lemmas, or counted in a window: each is tried for what is left."""
    corpus, chosen = corpus.with_language(language)
    has_lemmas = all("lemma" in part.annotations for part in corpus.parts)
    found: dict[str, list[ContextLine]] = {}
    for window, lemma in product((None, _WIDER_WINDOW), sorted({False, has_lemmas})):
        rules = (options := CorpusOptions(window=window, lemma=lemma)).rules(chosen)
        lengths = range(2, window + 1) if window else range(1, MOST_WORDS + 1)
        absent = (item for item in items if not found.get(item))
        if fitting := [item for item in absent if len(corpus.words_of(item, rules)) in lengths]:
            found |= _search(corpus, fitting, most, chosen, options, any_order=bool(window))
    return found


def _search(
    corpus: Corpus,
    candidates: Iterable[str],
    most: int,
    language: Language,
    options: CorpusOptions,
    any_order: bool = False,
) -> dict[str, list[ContextLine]]:
    """Reading stops once every candidate has the `most` lines."""
    tags, relations = options.pattern is not None, options.relation is not None
    corpus.require(rules := options.rules(language), tags, relations)
    reader = TokenReader(rules, tags, relations, forms=True)
    word_id, wanted, selections = cache(reader.word_id), {}, {}
    # A treebank may have more words for a candidate than its spaces show.
    may_be_joined = corpus.has_spacing and not (rules.lemma or options.window or relations)
    for candidate in candidates:
        words = corpus.words_of(candidate, rules)
        if not 1 <= len(words) <= MOST_WORDS or (relations and len(words) != 2):
            allowed = "2 words in a relation" if relations else f"1 to {MOST_WORDS} words"
            raise InputError(f"a candidate has {allowed}, and {quoted(candidate)} has {len(words)}")
        longest = MOST_WORDS if may_be_joined and options.node is None else len(words)
        selection = selections[candidate] = Selection.of(options, (len(words), longest), rules)
        ids = tuple(map(word_id, words))
        wanted[candidate] = {ids, ids[::-1]} if any_order or selection.has_free_order else {ids}
    found: dict[str, list[ContextLine]] = {candidate: [] for candidate in wanted}
    for block, overlap in with_overlap(reader.blocks(corpus.parts)):
        if may_be_joined:
            adjacent = [candidate for candidate in wanted if selections[candidate].is_adjacent]
            for candidate, phrase in _spelled_so(adjacent, block, reader, rules):
                wanted[candidate].add(phrase)
        hits = []
        for candidate, some in wanted.items():
            spans = {s for p in some for s in _spans(p, selections[candidate], block, reader)}
            new = sorted(span for span in spans if span[1] >= overlap)
            hits += [(candidate, span) for span in new[: most - len(found[candidate])]]
        made = context_lines(block, [span for _, span in hits])
        for (candidate, _), line in zip(hits, made, strict=True):
            found[candidate].append(line)
        if not (wanted := {c: some for c, some in wanted.items() if len(found[c]) < most}):
            break
    return found


def _spelled_so(
    candidates: Iterable[str], block: TokenBlock, reader: TokenReader, rules: TokenRules
) -> Iterator[tuple[str, Phrase]]:
    """The words that this block spells as a candidate, as `de les` is spelled `des`."""
    by_spelling, forms = {rules.fold(c): c for c in candidates}, reader.words().gather(block.forms)
    initials = forms.str.strip_prefix(OPEN).str.head(1)
    starts = initials.is_in([spelling[0] for spelling in by_spelling]).arg_true().to_numpy()
    for length in range(2, MOST_WORDS + 1):
        places = starts[starts + length <= len(forms)] + np.arange(length)[:, None]
        spelled = unmarked(phrases(list(map(forms.gather, places)), rules.language))
        for row in spelled.is_in(list(by_spelling)).arg_true():
            yield by_spelling[spelled[row]], tuple(block.words[places[:, row]].tolist())


def _spans(
    phrase: Phrase, selection: Selection, block: TokenBlock, reader: TokenReader
) -> Iterable[tuple[int, int]]:
    """The first and last position of each occurrence that would be counted."""
    words = np.append(block.words, np.full(selection.reach, BREAK, np.int32))
    fits = [words == word for word in phrase]
    if not all(map(np.any, fits)):
        return ()
    tokens = Tokens(block._replace(words=words), len(block.words), reader)
    places = np.array(selection.places(len(phrase), tokens, fits))
    found = places[:, np.equal(words[places].T, phrase).all(axis=1)]
    return zip(found.min(axis=0).tolist(), found.max(axis=0).tolist(), strict=True)
