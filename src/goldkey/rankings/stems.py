"""Stems for matching keyphrases, and telling a gold that is made of them."""

import sys
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec, module_from_spec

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
    stem = _porter() if language.is_english else language.stemmer()
    if stem is None:
        raise InputError(
            f"there is no stemmer for the language {quoted(language.code)}; "
            f"name another with {option('language')}, or leave out {option('stem', True)}"
        )
    return cache(stem)


def stemmed(items: pl.Series, stem: Stem) -> pl.Series:
    return pl.Series([" ".join(map(stem, item.split())) for item in items], dtype=pl.String)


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


@cache
def _porter() -> Stem:
    """NLTK's packages import SciPy and take over a second, so they stand empty meanwhile."""
    is_loaded = "nltk" in sys.modules
    try:
        for package in () if is_loaded else ("nltk", "nltk.stem"):
            if spec := find_spec(package):
                sys.modules[package] = module_from_spec(spec)
        from nltk.stem.porter import PorterStemmer
    finally:
        for module in () if is_loaded else list(sys.modules):
            if module.partition(".")[0] == "nltk":
                del sys.modules[module]
    stem: Stem = PorterStemmer().stem
    return stem
