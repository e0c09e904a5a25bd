"""From tokens back to the text's own spelling: `droits de l'homme`, and `des` for `de les`.

A treebank's word form carries marks for what its line says about that. They take effect only
among tokens that are spelled together, so `de` alone stays `de`.
"""

import re
from collections.abc import Sequence

import polars as pl

from goldkey.corpus.language import Language

NO_SPACE = "\x01"
"""After a form that the next one follows at once."""
OPEN, WORDS, CLOSE = "\x02", "\x03", "\x04"
"""A multi-word token's first form follows OPEN, its spelling and WORDS; its last follows CLOSE."""

_WHOLE_TOKEN = rf"{OPEN}([^{WORDS}]*){WORDS}[^{CLOSE}]*{CLOSE}[^\s{NO_SPACE}]*"
_MARKS = f"{OPEN}[^{WORDS}]*{WORDS}|{CLOSE}|{NO_SPACE} ?"


def unmarked(texts: pl.Series) -> pl.Series:
    """Forms, or several with spaces between, as the text has them."""
    return texts.str.replace_all(_WHOLE_TOKEN, "$1").str.replace_all(_MARKS, "")


def phrases(words: Sequence[pl.Series], language: Language) -> pl.Series:
    """Each row's words, with a space after any that is not elided."""
    joined = pl.select(pl.concat_str(words, separator=" ")).to_series()
    elided = "|".join(language.elided)
    return joined.str.replace_all(rf"(?i)\b({elided}) ", "$1") if elided else joined


def spaced(phrase: str, language: Language) -> str:
    """With a space after each elided word."""
    elided = "|".join(language.elided)
    return re.sub(rf"(?i)\b({elided})", r"\1 ", phrase) if elided else phrase
