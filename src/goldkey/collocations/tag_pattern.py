"""Patterns over parts of speech, such as `(ADJ|NOUN)* NOUN`.

Each of the corpus's tags is given a letter, and the pattern becomes a regular expression for those.
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import polars as pl

from goldkey.arrays import Array, Bools
from goldkey.corpus.tagsets import Tag
from goldkey.errors import InputError, flag, quoted

_SIGN = re.compile(r"[^\s()|?*+]+(?<!\.)\.\*|[^\s()|?*+]+|\S")
_OPERATORS = ("(", ")", "|", "?", "*", "+")
_FIRST_LETTER = 0x10000  # From here on, every number is a character and none is an operator.
_ANY = "_"
"""A letter that every tag of the pattern accepts."""
_MOST_SIGNS = 200
# What can be wrong with the signs, when each tag is written as T.
_FAULTS = {
    r"(^|[(|])[|)?*+]|(^|[(|])$|[?*+]{2}": "a tag is missing",
    r"[\[\]{}]": "it knows only tags, ( ) | ? * + and .",
    f".{{{_MOST_SIGNS + 1}}}": f"it has over {_MOST_SIGNS} tags and signs",
}


class TagPattern:
    """A pattern, in which `NN.*` stands for all tags that start with NN, and `.` for any.

    Attributes:
        lengths: The numbers of words that it can match, up to `longest`.
        has_repeats: Whether it could match ever more words.
        is_word_by_word: Whether any words that are each `fitting` make a match, as in `ADJ* NOUN`.
    """

    def __init__(self, text: str, longest: int) -> None:
        self.text, self._signs = text, _SIGN.findall(text.upper())
        shape = "".join(
            s if s in _OPERATORS else re.sub(r"[^\[\]{}]+", "T", s) for s in self._signs
        )
        faults = [fault for sign, fault in _FAULTS.items() if re.search(sign, shape)]
        try:
            re.compile(shape)
        except re.error:
            faults.append("a ( is never closed, or a ) closes nothing")
        if faults:
            raise InputError(
                f"fix {flag('pattern')} {quoted(text)}: {faults[0]}; "
                "write one such as '(ADJ|NOUN)* NOUN'"
            )
        self.has_repeats = "*" in shape or "+" in shape
        slots = re.sub(r"\(T(\|T)*\)", "T", shape)
        self.is_word_by_word = bool(re.fullmatch("T+[?*+]?T*", slots))
        is_length = self._accepts(pl.Series([_ANY * size for size in range(1, longest + 1)]), ())
        self.lengths: list[int] = (is_length.nonzero()[0] + 1).tolist()

    def matches(self, tags: Sequence[Array], names: tuple[Tag, ...]) -> Bools:
        """For each row of `tags`, which has a column of places in `names` for each word."""
        spelled = pl.concat_str(map(_letters(names).gather, tags))
        return self._accepts(pl.select(spelled).to_series(), names)

    @lru_cache(maxsize=32)  # noqa: B019 - every block asks again.
    def fitting(self, length: int, names: tuple[Tag, ...]) -> list[Bools]:
        """For each word of a match of this length, which of the tags it can have."""
        trials = (_ANY * at + _letters(names) + _ANY * (length - at - 1) for at in range(length))
        return list(self._accepts(pl.concat(trials), names).reshape(length, -1))

    def absent_tags(self, names: Collection[Tag]) -> list[str]:
        """The tags that the pattern names and the corpus lacks."""
        wanted = set(self._signs).difference(_OPERATORS)
        return sorted(tag for tag in wanted if not any(_allows(tag, name) for name in names))

    def _accepts(self, sequences: pl.Series, names: tuple[Tag, ...]) -> Bools:
        expression = "".join(s if s in _OPERATORS else _letter_class(s, names) for s in self._signs)
        return sequences.str.contains(f"^({expression})$").to_numpy()


@lru_cache
def _letter_class(sign: str, names: tuple[Tag, ...]) -> str:
    allowed = (chr(_FIRST_LETTER + n) for n, tag in enumerate(names) if _allows(sign, tag))
    return f"[{_ANY}{''.join(allowed)}]"


def _letters(names: Sequence[Tag]) -> pl.Series:
    return pl.Series([chr(_FIRST_LETTER + number) for number in range(len(names))])


def _allows(sign: str, tag: Tag) -> bool:
    universal, written = tag.universal.upper(), tag.written.upper()
    # A prefix means the corpus's own tags: among the universal ones, `N.*` would take in NUM.
    has_prefix = sign.endswith(".*") and (written or universal).startswith(sign[:-2])
    return has_prefix or sign in (".", universal, written)
