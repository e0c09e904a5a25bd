"""A language's stemmer (Snowball's) and stop list (the `stop-words` package's)."""

from collections.abc import Callable

import Stemmer

from goldkey.corpus.stoplist import ENGLISH, StopList
from goldkey.corpus.tokens import tokens

# "simple" is a Wikipedia edition, and the two libraries know Norwegian by different codes.
_ALIASES = {"simple": "en", "english": "en", "no": "norwegian", "nb": "norwegian"}


def base_language(code: str) -> str:
    """A code without its region: `pt-BR` gives `pt`."""
    base = code.strip().lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(base, base)


def stemmer_of(language: str) -> Callable[[str], str] | None:
    try:
        # No cache: callers stem each distinct word once.
        stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    except (KeyError, UnicodeError):
        return None
    return stem


def stoplist_of(language: str) -> StopList | None:
    if language == "en":
        return ENGLISH
    from stop_words import StopWordError, get_stop_words

    try:
        words = get_stop_words(language)
    except StopWordError:
        return None
    # An entry of several tokens would stop each of them, content words included.
    return StopList(frozenset(word for word in words if len(tokens(word)) == 1))
