"""`text_overlap`: the Lesk overlap of two texts."""

import math
import os
from dataclasses import dataclass, field
from typing import Any

from goldkey.api.result import Result
from goldkey.errors import InputError, quoted
from goldkey.formats.files import names_file, read_text
from goldkey.formats.stoplist import StopListSource, load_stoplist
from goldkey.labels.documents import text_words
from goldkey.signature import signature
from goldkey.text.overlap import shared_phrases
from goldkey.text.tokens import classic_tokens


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
    signature: str
    notes: tuple[str, ...] = field(default=(), repr=False)

    def _content(self) -> dict[str, Any]:
        return vars(self)


def text_overlap(
    a: str | os.PathLike[str],
    b: str | os.PathLike[str],
    *,
    classic: bool = False,
    stoplist: StopListSource = None,
    encoding: str = "utf-8",
) -> Overlap:
    """Compare two texts. Each is a string, or the path of a file."""
    stop = load_stoplist(stoplist, encoding)
    split, drops = (classic_tokens, stop.drops_classic) if classic else (text_words, stop.drops)
    texts = [split(_text_of(given, encoding)) for given in (a, b)]
    dropped = {word for word in {*texts[0], *texts[1]} if word and drops(word)}
    first, second = ([word for word in words if word not in dropped] for words in texts)
    phrases = shared_phrases(first, second)
    m, n = len(first) - first.count(None), len(second) - second.count(None)
    raw, raw_lesk = sum(map(len, phrases)), sum(len(phrase) ** 2 for phrase in phrases)
    dice = _ratio(2 * raw, m + n)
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
        phrases=tuple(map(" ".join, phrases)),
        signature=signature(
            "overlap", scorer="lesk-classic" if classic else "lesk", stop=stop.name
        ),
        notes=() if m and n else ("a text has no words but stop words; try --stoplist none",),
    )


def _text_of(given: Any, encoding: str) -> str:
    if names_file(given):
        return read_text(given, encoding)
    if not isinstance(given, str):
        raise InputError(f"{quoted(given)} is no text; give a string or a path")
    return given


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
