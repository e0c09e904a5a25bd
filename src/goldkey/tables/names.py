"""How names are compared, and the column names and marks that several readers know."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

TEXT_COLUMNS = ("text", "document", "content", "body", "description", "definition", "reference")
TEXT_COLUMN_TIERS = (
    ("text",),
    ("document", "content", "body", "description", "definition", "abstract"),
    ("sentence", "paragraph", "review", "comment", "tweet", "message", "texts", "documents"),
    ("reference",),
)
# What stands beside a text: its source, its class, or its topic's words.
NOT_TEXT_COLUMNS = (
    *("id", "doc id", "document id", "file", "filename", "file name", "path", "url"),
    *("category", "class", "group", "keywords", "topic keywords", "representation", "top n words"),
)
ID_ENDINGS = (" id", "id", " number", " num", " no", " nr", " index", " idx", " #")
ITEM_COLUMNS = (
    ("item", "items", "ngram", "n gram", "candidate"),
    ("phrase", "term", "bigram", "trigram", "collocation", "keyphrase", "keyword", "expression"),
)
# Spreadsheets save TRUE and FALSE in the user's language.
MARKS = {
    **dict.fromkeys(["y", "yes", "true", "1", "1.0", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["n", "no", "false", "0", "0.0", "falsch", "faux", "falso"], False),
}

Positions = tuple[int, ...]


def fold_name(name: str) -> str:
    """The form in which names of topics are compared."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@lru_cache(2**14)  # A matrix has thousands of names, and each is asked about many roles.
def column_key(name: str) -> str:
    return fold_name(name.replace("_", " ").replace("-", " "))


class Like:
    """All column names of some form, given as patterns for what `column_key` spells."""

    def __init__(self, *patterns: str) -> None:
        self.pattern = "|".join(patterns)

    def __contains__(self, name: object) -> bool:
        return bool(re.fullmatch(self.pattern, column_key(str(name))))


def as_text(value: Any) -> str:
    """JSON can spell half a character, which Polars cannot hold."""
    return str(value).encode(errors="replace").decode()


def marginal_positions(size: int) -> list[Positions]:
    """Each position, then each pair and triple of them: NSP's order."""
    return [some for count in range(1, size) for some in combinations(range(size), count)]


def marginal_names(size: int) -> list[str]:
    """`f1` counts the n-grams that share the first word, `f13` the first and third."""
    return ["f" + "".join(str(p + 1) for p in some) for some in marginal_positions(size)]


def most(verdicts: Iterable[object], share: float = 0.5) -> bool:
    """Whether more than this share of them are true."""
    found = list(map(bool, verdicts))
    return sum(found) > share * len(found)


def are_repeated(cells: Sequence[str]) -> bool:
    """Whether each value comes twice or more on average, as classes do."""
    return 0 < 2 * len(set(cells)) <= len(cells)
