"""`text_overlap`: the Lesk overlap of two texts."""

import math
import os
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from goldkey.arguments import ENCODING
from goldkey.corpus.stoplist import StopListSource, load_stoplist
from goldkey.corpus.tokens import classic_tokens
from goldkey.display.result import Result
from goldkey.display.table import DisplayTable, Number
from goldkey.display.text import input_lines, number
from goldkey.errors import InputError, option, quoted
from goldkey.labels.scorers.documents import GAP, TermIds, text_words
from goldkey.labels.scorers.shared_runs import shared_runs
from goldkey.signature import signature
from goldkey.tables.files import names_file
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary

_MEASURES = ("raw", "raw_lesk", "lesk", "precision", "recall", "f", "dice", "cosine")
_PHRASES_SHOWN = 20


@dataclass(frozen=True)
class Overlap(Result):
    """The measures of Perl's Text::Similarity. One that would divide by no words is None."""

    raw: int
    """The shared words."""
    raw_lesk: int
    """The sum of the shared phrases' squared lengths."""
    lesk: float | None
    """`raw_lesk` over the product of the two lengths."""
    precision: float | None
    """`raw` over the second text's length."""
    recall: float | None
    """`raw` over the first text's length."""
    f: float | None
    dice: float | None
    cosine: float | None
    lengths: tuple[int, int]
    phrases: tuple[str, ...] = field(repr=False)
    """Longest first."""

    def text(self) -> str:
        figures = [(name, Number(number(getattr(self, name)))) for name in _MEASURES]
        sections = [input_lines(self.inputs), DisplayTable(["Measure", "Value"], figures).text()]
        if phrases := list(Counter(self.phrases).items()):
            table = DisplayTable(["Shared phrase", "Times"], phrases[:_PHRASES_SHOWN]).text(80)
            rest = len(phrases) - _PHRASES_SHOWN
            more = f"\n… and {rest:,} more (--json has them all)" if rest > 0 else ""
            sections.append(table + more)
        return "\n\n".join([*sections, self.signature])

    def _content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_MEASURES, "lengths", "phrases")}


def text_overlap(
    a: str | os.PathLike[str],
    b: str | os.PathLike[str],
    *,
    classic: bool = False,
    stoplist: StopListSource = None,
    encoding: str = ENCODING,
) -> Overlap:
    """Measure the words and phrases that two texts share.

    Args:
        a: The first text, or the path of its file.
        b: The second text, or the path of its file.
        classic: Split words as Perl's Text::Similarity does.
        stoplist: A file, the words themselves, or False for none. None is the built-in list.
        encoding: The encoding of the files.

    Returns:
        Lesk's overlap, the measures that derive from it, and the shared phrases.

    Example:
        >>> text_overlap("a pot of green tea", "green tea in a cup").phrases
        ('green tea',)
    """
    stop = load_stoplist(stoplist, encoding)
    split, drops = (classic_tokens, stop.drops_classic) if classic else (text_words, stop.drops)
    vocabulary = TermIds(lambda word: None if drops(word) else word)
    (a_name, a_text), (b_name, b_text) = _read(a, "first", encoding), _read(b, "second", encoding)
    first, second = (vocabulary.pack([split(text)]).terms for text in (a_text, b_text))
    starts, sizes = shared_runs(first, second)
    words = np.array([*vocabulary.terms, ""], dtype=object)[first].tolist()  # A gap is -1.
    runs = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
    m, n = int((first != GAP).sum()), int((second != GAP).sum())
    raw, raw_lesk = int(sizes.sum()), int((sizes**2).sum())
    dice = _ratio(2 * raw, m + n)
    scorer = "lesk-classic" if classic else "lesk"
    no_words = f"a text has no words but stop words; try {option('stoplist', 'none')}"
    return Overlap(
        raw=raw,
        raw_lesk=raw_lesk,
        lesk=_ratio(raw_lesk, m * n),
        precision=_ratio(raw, n),
        recall=_ratio(raw, m),
        f=dice,
        dice=dice,
        cosine=_ratio(raw, math.sqrt(m * n)),
        lengths=(m, n),
        phrases=tuple(" ".join(words[start:end]) for start, end in runs),
        inputs=tuple(
            InputSummary(name, "text", counts={"content words": count})
            for name, count in ((a_name, m), (b_name, n))
        ),
        signature=signature("overlap", scorer=scorer, stop=stop.name),
        notes=() if m and n else (no_words,),
    )


def _read(given: Any, place: str, encoding: str) -> tuple[str, str]:
    """A name for the input, and its text."""
    if names_file(given):
        return str(given), InputFile(str(given), encoding).text
    if not isinstance(given, str):
        raise InputError(f"{quoted(given)} is no text; give a string or a path")
    return f"the {place} text", given


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
