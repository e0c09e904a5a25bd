"""The column names that say what a column is for, as `column_key` spells them."""

import re

from goldkey.collocations.measures import MEASURE_NAMES as _MEASURE_NAMES
from goldkey.tables.names import ITEM_COLUMNS, column_key


def _with_ids(*nouns: str) -> tuple[str, ...]:
    return tuple(noun + ending for noun in nouns for ending in ("", "id", " id", "no", " name"))


ITEMS = ITEM_COLUMNS
ITEM_LISTS = ("keyphrases", "keywords", "key phrases", "terms", "phrases")
DOCUMENTS = _with_ids("doc", "document", "file", "article", "paper")
WEAK_ITEMS = ("word", "collocate", "name", "id", "pid", "corpus id", "passage id", *DOCUMENTS)
QUERIES = ("qid", "q id", "group", *_with_ids("query", "topic", "question"))
GROUPS = (*QUERIES, *DOCUMENTS, "filename", "text id", "group id")

ATTRIBUTES = (
    *("pos", "upos", "xpos", "pos tag", "pos tags", "pos pattern", "part of speech", "pattern"),
    *("relation", "deprel", "language", "lang", "split", "fold", "sex", "gender"),
)
"""These describe an item, and never say whether it is right."""
KINDS = (*ATTRIBUTES, "category", "type", "kind", "tag", "class", "label", "domain", "genre")
"""These usually sort the items of one list, and do not tell lists apart."""

TRUTH = ("truth", "gold", "y true", "mark", "ground truth", "true label", "gold label")
GRADES = ("relevant", "relevance", "rel", "grade", "gain", "judgment", "judgement")
CLASSES = ("label", "labels", "y", "class", "target", "actual", "y test", "true class")
WEAK_TRUTH = (*CLASSES, *GRADES, "correct", "tp")

SCORES = ("score", "scores", "y score", "probability", "prob", "proba", "confidence")
MEASURE_NAMES = set(map(column_key, _MEASURE_NAMES))
ROW_NUMBERS = ("id", "index", "no", "no.", "nr", "#")

HEADERS = {*ITEMS[0], *ITEMS[1], *TRUTH, *SCORES, "rank", "label"}
"""A line with two of these is a header, whatever stands between them."""

_PREDICTION = re.compile(r"\b(y?pred\w*|y ?hat|guess\w*|output|decision|estimated?)\b")
_TRUE = re.compile(r"\b(true|truth|actual|gold|expected)\b")
_COUNT = re.compile(r"count|n|length|f\d*|f\d+( \d+)+|.*\b(count|n|total|size)")


def is_prediction(column: str) -> bool:
    return bool(_PREDICTION.search(_words(column)))


def may_be_truth(column: str) -> bool:
    return bool(_TRUE.search(_words(column)))


def _words(column: str) -> str:
    return column_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))


def is_count(column: str) -> bool:
    """A count that a measure is computed from, as `collocations` writes them."""
    return bool(_COUNT.fullmatch(column_key(column)))
