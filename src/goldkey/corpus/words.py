"""What a word is, and what ends a run of words, when a corpus is counted.

The apostrophe of `workers' rights` and the point of `St. Louis` belong to their words. Only the
text around such a sign tells it from a closing quote or a full stop. Words are found without that
text, so the space after the sign is first replaced by a mark.
"""

import re
import unicodedata
from dataclasses import dataclass

import polars as pl

from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.corpus.patterns import UserPattern
from goldkey.corpus.tokens import ONE_CHARACTER_WORDS, TOKEN_PATTERN, normalize_word
from goldkey.errors import InputError, option, quoted
from goldkey.tables.series import transformed

MARK = "\ufdd0"  # A noncharacter, which Unicode keeps for a program's own use.

_TITLES = ("St", "Mt", "Dr", "Mr", "Mrs", "Ms", "Prof", "vs")
_QUOTE_REACH = 300

# Each pattern opens with its sign, which makes the search several times quicker.
_AFTER_TITLE = "|".join(rf"(?<=\b{title}\. )" for title in _TITLES)
_AFTER_GENUS = r"(?<=[A-Z]\. )(?<![\w.]...)(?=[a-z])"  # E. coli
_ABBREVIATION = re.compile(rf"\. (?<=[A-Zfrst]\. )(?:{_AFTER_GENUS}|{_AFTER_TITLE})".encode())
_PLURAL_POSSESSIVES = [re.compile(rf"{sign} (?<=[sS]{sign} )".encode()) for sign in ("'", "\u2019")]
# The last opening quote, if no sentence has ended since and no quote has surely closed it.
_OPEN_QUOTE = re.compile(
    r"(?:\u2018|'(?<!\w'))\w"
    r"(?:[^.?!\n\r\0'\u2018\u2019]|[.?!]\S|['\u2019]\w|(?<=[sS])['\u2019])*+\Z"
)
_MARKED = MARK.encode()

KEEPS_SIGN = re.compile(rf"(?i)(?:{'|'.join(_TITLES)}|[a-z])\.|\w\S*s'")
"""A word that may have kept its sign, in any case."""

# Polars and the `regex` package (in its V1 syntax) read these patterns alike.
_LETTER, _DIGIT, _MARK = (rf"[\p{{{kind}}}--[{ONE_CHARACTER_WORDS}]]" for kind in "LNM")
_RUN = rf"(?:{_LETTER}(?:\.{_LETTER})*|{_DIGIT}(?:[.,:]{_DIGIT})*|{_MARK})+"  # node.js, 0.05
_INITIALS = rf"(?:{_LETTER}\.){{2,}}"  # U.S.
_PIECE = rf"(?:{_INITIALS}|{_RUN}(?:\++|[#%])?)+"  # CD4+, C#, 95%
# After the ASCII signs come the en dash, and the joiners of Catalan, Hebrew and Persian.
_JOINER = "[-'&/_\u2013·\u05be\u05f3\u05f4\u200c\u200d]"
WORD_PATTERN = rf"{_PIECE}(?:{_JOINER}{_PIECE})*(?:['.]{MARK})?|[{ONE_CHARACTER_WORDS}]"

INNER_SIGNS, TRAILING_SIGNS = "-'&/_.,:", "+#%"
"""The ASCII signs that `WORD_PATTERN` allows inside a word, and those it allows at its end."""

_LINE_ENDS = r"\r\n"
_CLAUSE_ENDS = ".,;:?!。、،؛؟।॥"
_BRACKETS_QUOTES_DASHES = r'\p{Ps}\p{Pe}\p{Pi}\p{Pf}"\u2012-\u2015'
# Invisible signs too, and Tibetan's and Ethiopic's spaces.
_SPACES = r"\s\p{Cf}\u0f0b\u1361" + MARK


def marked(text: bytes) -> bytes:
    """UTF-8 with `MARK` in place of the space after each sign that belongs to its word."""

    def possessive(sign: re.Match[bytes]) -> bytes:
        before = sign.string[max(sign.start() - _QUOTE_REACH, 0) : sign.start()]
        is_quote = _OPEN_QUOTE.search(before.decode(errors="ignore"))
        return sign[0] if is_quote else sign[0][:-1] + _MARKED

    for pattern in _PLURAL_POSSESSIVES:
        text = pattern.sub(possessive, text)
    return _ABBREVIATION.sub(b"." + _MARKED, text)


@dataclass(frozen=True)
class TokenRules:
    """How text is turned into words.

    Attributes:
        keep_case: Do not fold case.
        pattern: The user's regular expression for a token.
        cross_punctuation: Only the end of a line or sentence ends a run of words.
        lemma: Take the lemmas of an annotated corpus in place of its word forms.
        split_words: Take the scorers' tokens: runs of letters and digits, fully case-folded.
        language: Decides which words are elided, and the case of I.
    """

    keep_case: bool = False
    pattern: str | None = None
    cross_punctuation: bool = False
    lemma: bool = False
    split_words: bool = False
    language: Language = DEFAULT_LANGUAGE

    def __post_init__(self) -> None:
        if self.pattern:
            self.user_pattern()  # Refuses one that is no regular expression.

    @property
    def break_pattern(self) -> str:
        """One character that no n-gram crosses, where it is not part of a token."""
        if self.cross_punctuation:
            return f"[{_LINE_ENDS}]"
        if self.split_words:
            return f"[{_LINE_ENDS}{_CLAUSE_ENDS}]"
        if self.pattern:  # It may pass over hyphens, or whole words, on purpose.
            return f"[{_LINE_ENDS}{_CLAUSE_ENDS}{_BRACKETS_QUOTES_DASHES}]"
        return f"[{_LINE_ENDS}]|[^{_SPACES}]"

    @property
    def token_pattern(self) -> str:
        if self.pattern or self.split_words:
            return self.pattern or TOKEN_PATTERN
        elided = "|".join(self.language.elided)
        return f"(?i:{elided})|{WORD_PATTERN}" if elided else WORD_PATTERN

    def user_pattern(self) -> UserPattern:
        """The user's token or else a break."""
        name = f"the {option('token')} pattern {quoted(self.pattern)}"
        try:
            UserPattern(self.token_pattern, name)  # Alone, or `a)(b` would pass.
            return UserPattern(rf"(?:{self.pattern})|{self.break_pattern}", name)
        except ValueError as error:
            raise InputError(f"fix {name}: {error}") from error

    def normalize(self, text: str) -> str:
        """The text in which tokens are sought."""
        return unicodedata.normalize("NFKC", text) if self.split_words else normalize_word(text)

    def fold(self, text: str) -> str:
        """A word as this run spells it."""
        text = self.normalize(text)
        if self.keep_case:
            return text
        text = self.language.lower_i(text)
        return text.casefold() if self.split_words else text.lower()

    def folded(self, words: pl.Series) -> pl.Series:
        """`fold` for each of many words."""
        lowered = words if self.keep_case else self.lowered(words)
        return transformed(lowered, r"[^\x00-\x7f]", self.fold)

    def lowered(self, words: pl.Series) -> pl.Series:
        if self.language.has_dotless_i:
            words = words.str.replace_many({i: self.language.lower_i(i) for i in "Iİ"})
        return words.str.to_lowercase()

    def words(self, text: str) -> list[str]:
        """The words of a phrase, such as a candidate. `Tokenizer` reads a corpus."""
        text = self.normalize(text)
        if self.pattern:
            matches = pl.Series(self.user_pattern().find_all([text])[0], dtype=pl.String)
            found = self.without_breaks(matches).drop_nulls()
        else:
            if not self.split_words:
                text = "".join(w + (MARK if KEEPS_SIGN.fullmatch(w) else " ") for w in text.split())
            found = pl.Series([text]).str.extract_all(self.token_pattern)[0].str.strip_suffix(MARK)
        return list(map(self.fold, filter(None, found)))

    def without_breaks(self, tokens: pl.Series) -> pl.Series:
        """What the `user_pattern` matched, with a null for each break."""
        return tokens.scatter(tokens.str.contains(f"^{self.break_pattern}$").arg_true(), None)
