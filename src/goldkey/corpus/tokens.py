"""What a token is for the scorers, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

ONE_CHARACTER_WORDS = r"\p{Han}\p{Hiragana}\p{Katakana}"
TOKEN_PATTERN = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{ONE_CHARACTER_WORDS}]]+|[{ONE_CHARACTER_WORDS}]"

_ASCII_SEPARATORS = {code: " " for code in range(128) if not chr(code).isalnum()}
HEAD_END = r"[^<\n\0]{0,200}</head>"
HEAD_PATTERN = rf"(?i)<head>{HEAD_END}"
_HEAD = re.compile(HEAD_PATTERN)

# Differences of typesetting, not of spelling: apostrophes, hyphens, soft hyphens and ligatures.
_PLAIN_FORMS = {
    "\u2019": "'",
    "\u2010": "-",
    "\u2011": "-",
    "\u00ad": "",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_TYPESET = re.compile(f"[{''.join(_PLAIN_FORMS)}]")


@cache
def unicode_pattern(pattern: str) -> Any:
    """Compiled by the `regex` package, which is slow to import and not needed for ASCII."""
    import regex

    return regex.compile(pattern, regex.V1)


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def tokens(text: str) -> list[str]:
    """Runs of letters, digits and marks, folded; each Han or kana character stands alone."""
    found: list[str] = []
    # Most words are plain ASCII, and need no pass of the Unicode pattern.
    for chunk in fold(text).translate(_ASCII_SEPARATORS).split():
        if chunk.isascii():
            found.append(chunk)
        else:
            found += unicode_pattern(TOKEN_PATTERN).findall(chunk)
    return found


def token_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Each token with its start and end in the text as written."""
    blanked = _HEAD.sub(lambda head: " " * len(head[0]), text)
    matches = unicode_pattern(TOKEN_PATTERN).finditer(blanked)
    return ((found.start(), found.end(), fold(found[0])) for found in matches)


def split_at_heads(text: str) -> list[str]:
    """The stretches around SenseClusters' `<head>…</head>`, which is a gap, not words."""
    return _HEAD.split(text)


_CLASSIC_FOLD = str.maketrans(
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ.;:,?!(){}"`$%@<>_', "abcdefghijklmnopqrstuvwxyz" + " " * 18
)
_LOOSE_APOSTROPHE = re.compile(r"(?<!\w)'|'(?!\w)", re.ASCII)
_CLASSIC_TOKEN = re.compile(r"\S+", re.ASCII)


def classic_tokens(text: str) -> list[str]:
    """Tokens as Perl's Text::Similarity sees them, which knows ASCII only."""
    return _CLASSIC_TOKEN.findall(_classic_form(text))


def classic_spans(text: str) -> Iterator[tuple[int, int, str]]:
    return ((*found.span(), found[0]) for found in _CLASSIC_TOKEN.finditer(_classic_form(text)))


def _classic_form(text: str) -> str:
    return _LOOSE_APOSTROPHE.sub(" ", text.translate(_CLASSIC_FOLD)).replace("--", "  ")


def normalize_word(text: str) -> str:
    """Composed accents, and plain apostrophes, hyphens and letters. Capitals stay."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _TYPESET.sub(lambda sign: _PLAIN_FORMS[sign[0]], text))


def fold_word(text: str) -> str:
    """The same in lower case. Unlike `casefold`, this keeps `Maße` and `Masse` apart."""
    return normalize_word(text).lower()
