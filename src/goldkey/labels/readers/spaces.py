"""Whether `flour dough yeast` is three labels or one name."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from goldkey.labels.readers.cells import is_blank, is_list

LONGER_THAN_A_NAME = 8
"""In words."""


def are_spaced_words(values: Iterable[Any], fewest: int = 4) -> bool:
    """Whether values are words with only spaces between, as opposed to names.

    Programs print as many words for each topic, while names vary in length, are short, and
    often have capitals. `fewest` is the length from which equally long texts count as words.
    At 2, a heading has promised words, so their number may vary.
    """
    if not (texts := spaced_texts(values)):
        return False
    lengths = sorted(len(text.split()) for text in texts)
    usual = lengths[(len(lengths) - 1) // 2]
    is_even = max(Counter(lengths).values()) >= 0.8 * len(lengths)
    if usual >= LONGER_THAN_A_NAME:
        return True
    if sum(text[0].isupper() for text in texts) >= 0.8 * len(texts):
        return usual >= 5 and is_even and len(texts) > 4
    return usual >= fewest and (is_even or usual > fewest == 2)


def spaced_texts(values: Iterable[Any]) -> list[str]:
    """The filled values, if most hold several words and none has a separator; else nothing."""
    texts = [value for value in values if not is_blank(value)]
    if not all(isinstance(text, str) for text in texts):
        return []
    if 2 * sum(len(text.split(maxsplit=1)) > 1 for text in texts if not text.isalpha()) <= len(
        texts
    ):
        return []
    if any(is_list(re.sub(r"\d,\d{3}\b", "", text)) for text in texts):
        return []
    are_bertopic_names = all(re.match(r"-?\d+_", text) for text in texts)
    return [] if are_bertopic_names else texts
