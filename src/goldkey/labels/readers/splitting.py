"""Whether a file's plain texts are names or lists of keywords. One rule decides for them all.

A name that is cut up scores far worse than a list that is left whole, so doubt means names.
"""

import re
from collections.abc import Callable, Collection, Iterable
from statistics import median_low

Split = Callable[[str], list[str]]

GENSIM_TERM = re.compile(
    r"""(?P<plus>\+[\s'"]{0,40})?-?\d{1,9}\.\d{1,20} ?\* ?(?:"(?P<word>[^"\n]*)"|"""
    r"""(?P<bare>[^\s*][^\n*]{0,200}?)(?= \+|['"] ?[,)\]]|[ '"]{0,9}$))""",
    re.MULTILINE,
)
# Not the comma in `1,000`, a plus with no spaces around it, or any mark between round brackets.
_EXCEPTIONS = r"(?<!\d,(?=\d{3}\b))(?:(?<!\+)|(?<= \+) )(?![^()]{0,200}+\))"
SEPARATOR = re.compile(rf"[,;，、；،؛|\t\n+]{_EXCEPTIONS}")
_SPACED_MARK = re.compile(" [/–-] ")
_AND = "and|&|or|und|sowie|et|ou|y|e|ed|en|och|og|i|ja|ve|dan|và|и|і|και|और|و"
# Chinese and Japanese set no spaces around theirs, and Arabic none after.
_CONJUNCTION = re.compile(rf"(?i)(?:^| )(?:{_AND}) |\w[和与與及とや]\w|\w وال")
_LINKING_WORD = re.compile(" (?:and|&|or|of|in|on|for|with|to|the|a|about|und|et|de|di|y|para) ")

_NEARLY_ALL = 0.79
"""Four in five, so that one short topic or odd name does not turn a small file."""
_LONGEST_KEYWORD = 3
"""In words, on average: vectorizers and keyphrase tools seldom go beyond trigrams."""
_LONGER_THAN_A_NAME = 8
_USUAL_KEYWORDS = 10
"""What BERTopic, gensim and tomotopy give by default."""
_MOST_JUDGED = 500
"""Of more texts, an even sample of this many decides, with shares right to a few points."""


def keyword_splitter(texts: Collection[str], fewest_words: int = 4) -> Split | None:
    """What splits these texts into keywords; None if they are names.

    `fewest_words` is the length from which words with only spaces between are keywords.
    """
    texts = sorted(texts)[:: 1 + len(texts) // _MOST_JUDGED]  # In any order, the same ones.
    parts = [_keywords_in(text, SEPARATOR) for text in texts]
    # Two parts may be a name, as `Bread, Cakes` is. Programs write theirs in lower case.
    are_plain = (x.lstrip("0123456789, ")[:1].islower() or "\n" in x for x in texts)
    if most(count > 2 for count in parts) or (all(parts) and most(are_plain)):
        return SEPARATOR.split
    if most(_keywords_in(text, _SPACED_MARK) > 2 for text in texts):
        return _SPACED_MARK.split
    if any(map(SEPARATOR.search, texts)):
        return None
    lengths = [len(text.split()) for text in texts]
    usual = median_low(lengths)
    # A program gives each topic as many words, unless a few topics run short.
    is_even = most((length == usual for length in lengths), _NEARLY_ALL)
    if most((text[0].isupper() or _LINKING_WORD.search(text) for text in texts), _NEARLY_ALL):
        return str.split if is_even and usual >= _USUAL_KEYWORDS else None
    return str.split if usual >= (fewest_words if is_even else _LONGER_THAN_A_NAME) else None


def known_splitter(texts: Collection[str]) -> Split:
    """For texts that are known to be keywords."""
    marks = (mark for mark in (SEPARATOR, _SPACED_MARK) if any(map(mark.search, texts)))
    return next((mark.split for mark in marks), str.split)


def are_lists(texts: Collection[str]) -> bool:
    """Whether a column's cells each hold several labels, in any form."""
    is_printed = most(x[0] + x[-1] in ("[]", "()", "{}") or GENSIM_TERM.match(x) for x in texts)
    return is_printed or bool(texts and keyword_splitter(texts))


def _keywords_in(text: str, mark: re.Pattern[str]) -> int:
    """The number of parts; 0 for a phrase such as `Sky: stars, moons` or `Tea, milk and sugar`."""
    if len(parts := list(filter(str.strip, mark.split(text)))) < 2:
        return 0
    is_short = len(" ".join(parts).split()) <= _LONGEST_KEYWORD * len(parts)
    opens_long = re.search(": | [–—-] ", parts[0]) or len(parts[0].split()) > _LONGEST_KEYWORD + 1
    return len(parts) if is_short and not (opens_long or _CONJUNCTION.search(parts[-1])) else 0


def most(verdicts: Iterable[object], share: float = 0.5) -> bool:
    """Whether more than this share of them are true."""
    found = list(map(bool, verdicts))
    return sum(found) > share * len(found)
