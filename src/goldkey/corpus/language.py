"""The one language setting: how it is told from the texts, and what follows from it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, option, quoted

# "simple" is a Wikipedia edition, and "iw" is CLD3's code for Hebrew.
_ALIASES = {"simple": "en", "english": "en", "nb": "no", "iw": "he"}

# Articles, prepositions and pronouns that lose their vowel and are written onto the next word.
_ELIDED = {
    "fr": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "it": "c d l m n s t v ch un all coll dall dell nell sull quell quest nessun ciascun anch dov",
    "ca": "d l m n s t",
}
# Languages that put a noun before what describes it, as in `énergie éolienne`.
_HEAD_FIRST = "ar ca cy es fa fr ga gl he id it ms pt ro sw th vi"
_DOTLESS_I = ("tr", "az")
# The `stop-words` lists have these nouns, full verbs and adjectives, which would hide terms such
# as `valeur ajoutée`. They were found by reading these five lists, and the German and Dutch ones.
_CONTENT_WORDS = """
début droite essai force haut mine nouveau nouveaux parole passé personnes pièce plein
point sujet valeur voie état grande juste nommé nommée nommés
buono collo comprare consecutivi consecutivo doppio gente lavoro lungo nome nuovi nuovo persone
promesso triplo
buen buena buenas bueno buenos cuenta empleo emplear estado estados fuerza grandes largo lugar
momento nueva nuevas nuevo nuevos pasado sentido sentidos tiempo trabaja trabajan trabajar trabajo
uso valor verdad verdadera verdadero
caminho cara comprido corrente direita horas inicio maioria novo povo tempo trabalhar trabalho
verdade verdadeiro
важная важное важные важный времени время год года году день жизнь люди мира процентов человек
"""
# The `stop-words` package holds its Turkish list in the wrong encoding.
_TURKISH_LETTERS = str.maketrans("ýþð", "ışğ")

# The sample is judged in pieces, so that a preface or a quotation does not decide. These values
# keep English keyword lists English: `python -m benchmarks languages` prints the error rates.
_PIECES, _PIECE_BYTES, _LEAST_BYTES = 9, 400, 100
_LEAST_PROBABILITY, _ENOUGH_VOTES, _LEAST_STOP_WORDS = 0.9, 3, 0.15
_TEXTS_SAMPLED = 200
_LEAST_WORDS = 8  # Distinct ones; about what 100 bytes of Cyrillic prose hold.


@dataclass(frozen=True)
class Language:
    """Picks the stop list, the stemmer, elision, the case of I and the side of the head noun.

    Attributes:
        code: In lower case and without a region, as in "pt". Signatures name it.
    """

    code: str

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def elided(self) -> list[str]:
        """The words that end in an apostrophe, such as `l'`."""
        return [f"{word}'" for word in _ELIDED.get(self.code, "").split()]

    @property
    def has_head_first(self) -> bool:
        return self.code in _HEAD_FIRST.split()

    @property
    def has_dotless_i(self) -> bool:
        return self.code in _DOTLESS_I

    def lower_i(self, text: str) -> str:
        """Call this before folding case: Turkish lowers I to ı. The length stays the same."""
        return text.replace("I", "ı").replace("İ", "i") if self.has_dotless_i else text

    def stemmer(self) -> Callable[[str], str] | None:
        """Snowball's, if it has one. It has no cache, so stem each distinct word once."""
        import Stemmer

        try:
            stem: Callable[[str], str] = Stemmer.Stemmer(self.code, 0).stemWord
        except KeyError:
            return None
        return stem

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Those of the `stop-words` package, if any. `load_stoplist` has its own for English."""
        from stop_words import StopWordError, get_stop_words

        try:
            words = get_stop_words("nb" if self.code == "no" else self.code)
        except StopWordError:
            return frozenset()
        if self.code == "tr":
            words = [word.translate(_TURKISH_LETTERS) for word in words]
        if self.code in ("es", "fr", "it", "pt", "ru"):
            words = set(words).difference(_CONTENT_WORDS.split())
        # An entry of several tokens would stop each of them, content words included.
        return frozenset(word for word in [*words, *self.elided] if len(tokens(word)) == 1)

    def stoplist_notes(self) -> list[str]:
        """What to tell a user who relies on its stop list."""
        if self.is_english or self.stop_words:
            return []
        return [
            f"there is no stop list for the language {quoted(self.code)}, so every word "
            f"counts; check its code (such as 'de'), or give a {option('stoplist')}"
        ]


DEFAULT_LANGUAGE = Language("en")


def choose_language(given: str | None, texts: Sequence[str] = ()) -> Language:
    """The language that the user names, or else that of the texts. Doubt means English."""
    if given is None:
        return identify(texts) or DEFAULT_LANGUAGE
    code = str(given).strip().lower().replace("_", "-").partition("-")[0]
    code = _ALIASES.get(code, code)
    if len(code) > 3:  # A name, such as "German".
        from stop_words import LANGUAGE_MAPPING

        code = next((key for key, name in LANGUAGE_MAPPING.items() if name == code), code)
    if not re.fullmatch("[a-z]+", code):
        raise InputError(f"{option('language')} {quoted(given)} is no code, such as en or de")
    return Language(_ALIASES.get(code, code))


def identify(texts: Sequence[str]) -> Language | None:
    """None in doubt. Most pieces of a sample must agree; if few, its stop words must show too."""
    sample = _sample(texts)
    if len(sample) < _LEAST_BYTES:
        return None
    from gcld3 import NNetLanguageIdentifier

    count = min(max(len(sample) // _PIECE_BYTES, 1), _PIECES)
    step, identifier = len(sample) // count, NNetLanguageIdentifier(0, 2 * _PIECE_BYTES)
    pieces = [sample[n * step : (n + 1) * step].decode(errors="ignore") for n in range(count)]
    guesses = map(identifier.FindLanguage, pieces)
    votes = Counter(g.language for g in guesses if g.probability >= _LEAST_PROBABILITY)
    code, agreeing = max(votes.items(), key=lambda vote: vote[1], default=("", 0))
    if 2 * agreeing <= count or code.endswith("-Latn"):  # Such as Russian in Latin letters.
        return None
    language = Language(_ALIASES.get(code, code))
    if language.is_english:
        return language
    words = tokens(language.lower_i(" ".join(piece[: 2 * _PIECE_BYTES] for piece in pieces)))
    if len(set(words)) < _LEAST_WORDS:
        return None
    if agreeing >= _ENOUGH_VOTES:
        return language
    stop_words = sum(word in language.stop_words for word in words)
    return language if stop_words > _LEAST_STOP_WORDS * len(words) else None


def _sample(texts: Sequence[str]) -> bytes:
    """Stretches from all over the texts, without repeats. It is the same for the same texts."""
    step = len(texts) // _TEXTS_SAMPLED + 1
    chosen = [text for n in range(0, len(texts), step) if isinstance(text := texts[n], str)]
    stretches = (
        text[start : start + _PIECE_BYTES]
        for text in chosen
        for start in range(0, len(text), max(len(text) // _PIECES, _PIECE_BYTES))
    )
    return " ".join(sorted(set(stretches), key=_scattered)).encode(errors="ignore")


def _scattered(text: str) -> int:
    """An order that owes nothing to that of the rows."""
    return crc32(text.encode(errors="ignore"))
