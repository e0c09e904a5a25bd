"""When two spellings are the same word."""

import re
import unicodedata

# Differences of typesetting, not of spelling: apostrophes, hyphens, soft hyphens and ligatures.
_PLAIN_FORMS = {
    "\u2019": "'",
    "\u2010": "-",
    "\u2011": "-",
    "\u00ad": "",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_TYPESET = re.compile(f"[{''.join(_PLAIN_FORMS)}]")
MAY_NEED_NORMALIZING = r"[^\x00-\u02ff\u0400-\u0482]|\u00ad"
"""Most Latin and Cyrillic words have nothing of the kind."""


def normalize_word(text: str) -> str:
    """Composed accents, and plain apostrophes, hyphens and letters. Capitals stay."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _TYPESET.sub(lambda sign: _PLAIN_FORMS[sign[0]], text))


def fold_word(text: str) -> str:
    """The same in lower case. Unlike `casefold`, this keeps `Maße` and `Masse` apart."""
    return normalize_word(text).lower()
