"""spaCy's `Doc`s, and plain text that a spaCy model annotates as it is read."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import polars as pl

from goldkey.corpus.part import AnnotatedPart, Part, TextPart, WantedColumns
from goldkey.corpus.readers.text import TextFile, text_blocks
from goldkey.corpus.spacing import NO_SPACE
from goldkey.corpus.tokens import normalize_word, split_at_heads, unicode_pattern
from goldkey.corpus.words import MARK, WORD_PATTERN, marked
from goldkey.errors import InputError, needs_extra, option, quoted

_CELLS: dict[str, Callable[[Any], Any]] = {
    "form": lambda token: token.text + NO_SPACE * (not token.whitespace_),
    "lemma": lambda token: token.lemma_ or token.text,
    "tag": lambda token: f"{token.pos_}\t{token.tag_}",
    "relation": lambda token: token.dep_,
}
_ATTRIBUTES = {"lemma": ["LEMMA"], "tag": ["POS", "TAG"], "relation": ["DEP"]}
_ROWS_AT_A_TIME, _BYTES_A_ROW = 50_000, 6
_LINES_AT_A_TIME = 64
# A longer line is cut, at a space if it has one: a model needs memory for a whole line.
_LINE = re.compile(r"[^\r\n\0]{1,20000}(?![^\s\0])|[^\r\n\0]{1,20000}|\0")


def is_doc(value: object) -> bool:
    """A `Doc` or a `Span`, known without importing spaCy."""
    return hasattr(value, "vocab") and hasattr(value, "sents")


def annotations_of(doc: Any) -> frozenset[str]:
    has = doc.doc.has_annotation
    filled = (name for name, some in _ATTRIBUTES.items() if any(map(has, some)))
    return frozenset([*filled, "spacing"])


@dataclass(frozen=True)
class Docs(AnnotatedPart):
    """Their tokens are taken as they are."""

    docs: Iterable[Any]

    unit = "documents"

    def frames(self, columns: WantedColumns) -> Iterator[pl.DataFrame]:
        return _frames(self._sentences(), columns, _ROWS_AT_A_TIME)

    def split(self, length: int) -> Iterator[Part]:
        """Workers get the annotations alone: a pickled `Doc` carries its model's vocabulary."""
        for frame in _frames(self._sentences(), _CELLS, length // _BYTES_A_ROW):
            yield _Rows(frame, source=self.source)

    def _sentences(self) -> Iterator[Any]:
        for doc in self.docs:
            if is_doc(doc):
                is_whole = doc.doc is doc and len(doc) and doc.has_annotation("SENT_START")
                yield from doc.sents if is_whole else [doc]
            elif doc is not None:
                raise InputError(f"{quoted(doc)} stands among spaCy Docs; give only Docs or texts")
            yield None


@dataclass(frozen=True)
class _Rows(AnnotatedPart):
    rows: pl.DataFrame

    unit = "documents"

    def size(self) -> int:
        return _BYTES_A_ROW * len(self.rows)

    def frames(self, columns: WantedColumns) -> Iterator[pl.DataFrame]:
        yield self.rows


@dataclass(frozen=True)
class SpacyText(AnnotatedPart):
    """Text that is annotated a line at a time."""

    text: TextPart
    model: str

    @classmethod
    def of(cls, text: TextPart, model: str) -> Self:
        annotations = annotations_of(_load(model)("This is a test."))
        return cls(text, model, source=text.source, notes=text.notes, annotations=annotations)

    def size(self) -> int | None:
        return self.text.size()

    def split(self, length: int) -> Iterator[Self]:
        text = self.text
        if isinstance(text, TextFile):
            text = replace(text, whole_lines=True)
        for piece in text.split(length):
            assert isinstance(piece, TextPart)
            yield replace(self, text=piece)

    def frames(self, columns: WantedColumns) -> Iterator[pl.DataFrame]:
        nlp = _load(self.model)
        idle = ["ner", *["parser"] * ("relation" not in columns)]
        lines = ((_tokenized(nlp, line.strip("\0")), line == "\0") for line in self._lines())
        docs = nlp.pipe(lines, as_tuples=True, disable=idle, batch_size=_LINES_AT_A_TIME)
        sentences = (None if is_end else _signs_as_punctuation(doc) for doc, is_end in docs)
        return _frames(sentences, columns, _ROWS_AT_A_TIME)

    def _lines(self) -> Iterator[str]:
        for block in text_blocks(self.text.utf8()):
            text = "\n".join(split_at_heads(normalize_word(block.decode())))
            yield from filter(str.strip, _LINE.findall(text))


@cache
def _load(model: str) -> Any:
    with needs_extra("spacy"):
        import spacy
    try:
        return spacy.load(model)
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise InputError(
            f"{option('spacy')} {quoted(model)} is no installed spaCy model; "
            "install one, as with: python -m spacy download en_core_web_sm"
        ) from error


def _tokenized(nlp: Any, line: str) -> Any:
    """The model's tokens, joined again where it cuts a word such as `NT-proBNP` in pieces."""
    doc = nlp.make_doc(" ".join(line.split()))
    found = unicode_pattern(WORD_PATTERN).finditer(marked(doc.text.encode()).decode())
    words = (
        doc.char_span(word.start(), word.end() - word[0].endswith(MARK))
        for word in found
        if not word[0].isalpha()
    )
    with doc.retokenize() as retokenizer:
        for word in words:
            if word is not None and len(word) > 1 and not _is_contraction(word):
                retokenizer.merge(word)
    return doc


def _is_contraction(word: Any) -> bool:
    """`didn't`, `it's` and `l'eau` are two words to a parser; `Alzheimer's` names one thing."""
    first, last = word[0], word[-1]
    return len(word) == 2 and bool(first.is_stop or (last.is_stop and last.lower_ != "'s"))


def _signs_as_punctuation(doc: Any) -> Any:
    """A model may take `=` or a bullet for a noun, but in plain text it is no word."""
    for token in doc:
        if not any(map(str.isalnum, token.text)):
            token.pos_ = "PUNCT"
    return doc


def _frames(
    sentences: Iterable[Any], names: Collection[str], length: int
) -> Iterator[pl.DataFrame]:
    """From spans of tokens, and None at the end of each document."""
    schema = dict.fromkeys(names, pl.String) | {"head": pl.Int32}
    cells = {name: list[Any]() for name in schema}
    for sentence in sentences:
        # Spaces are no tokens, but a line end is a break, like the sentence's end.
        tokens = [token for token in sentence or () if token.text.strip() or "\n" in token.text]
        rows = {token.i: row for row, token in enumerate(tokens)}
        cells["head"] += [*(rows.get(t.head.i, row) - row for row, t in enumerate(tokens)), 0]
        for name in names:
            cells[name] += [_CELLS[name](t) if t.text.strip() else None for t in tokens]
            cells[name].append("\0" if sentence is None and name in ("form", "lemma") else None)
        if len(cells["head"]) >= length:
            yield pl.DataFrame(cells, schema)
            cells = {name: [] for name in schema}
    yield pl.DataFrame(cells, schema)
