"""The apostrophe of `workers' rights` and the point of `St. Louis` belong to their words.

Only the text around such a sign tells it from a closing quote or a full stop. Words are found
without that text, so the space after the sign is first replaced by a mark.
"""

import re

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


def marked(text: bytes) -> bytes:
    """UTF-8 with `MARK` in place of the space after each sign that belongs to its word."""

    def possessive(sign: re.Match[bytes]) -> bytes:
        before = sign.string[max(sign.start() - _QUOTE_REACH, 0) : sign.start()]
        is_quote = _OPEN_QUOTE.search(before.decode(errors="ignore"))
        return sign[0] if is_quote else sign[0][:-1] + _MARKED

    for pattern in _PLURAL_POSSESSIVES:
        text = pattern.sub(possessive, text)
    return _ABBREVIATION.sub(b"." + _MARKED, text)
