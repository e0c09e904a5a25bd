"""Stems for matching keyphrases, and telling a gold that is made of them."""

from collections.abc import Callable
from functools import cache

import polars as pl

from goldkey.corpus.language import Language
from goldkey.errors import InputError, listed, option, quoted

Stem = Callable[[str], str]

_GOLD_SAMPLE, _LIST_SAMPLE = 300, 5000
# A stemmer changes most words of ordinary keyphrases (Inspec's: 64%), and few
# stems (there: 4%).
_MOST_CHANGED = 0.25
_INFLECTED = ("s", "ed", "ing")


def stemmer(language: Language) -> Stem:
    """For English NLTK's Porter stemmer, as published golds use it; for the rest, Snowball's."""
    if language.is_english:
        from nltk.stem.porter import PorterStemmer  # NLTK takes a second to import.

        return cache(PorterStemmer().stem)
    if (stem := language.stemmer()) is None:
        raise InputError(
            f"there is no stemmer for the language {quoted(language.code)}; "
            f"name another with {option('language')}, or leave out {option('stem', True)}"
        )
    return cache(stem)


def require_unstemmed(name: str, gold: pl.Series, items: pl.Series, language: Language) -> None:
    """Refuse a gold whose words hardly change when stemmed, and are stems of the listed words."""
    words, stem = _words(gold, _GOLD_SAMPLE), language.stemmer()
    if not words or not stem or sum(stem(w) != w for w in words) > _MOST_CHANGED * len(words):
        return
    # A gold of lemmas has `network` for `networks`; only stems have `servic` for `service`.
    vocabulary = _words(items, _LIST_SAMPLE)
    stems = {stem(word) for word in vocabulary if not word.endswith(_INFLECTED)}
    if len(cut := sorted((words & stems) - vocabulary)) > 1:
        raise InputError(
            f"{name} holds stems, such as {listed(cut[:3])}; match by stems with "
            f"{option('stem', True)}, or letter for letter with {option('exact', True)}"
        )


def _words(items: pl.Series, most: int) -> set[str]:
    return set(filter(str.isalpha, " ".join(items.head(most).to_list()).split()))
