"""What people call a label table's columns, and how they write a topic's number."""

import re
from collections.abc import Sequence

from goldkey.labels.cluster_labels import cluster_id
from goldkey.tables.names import ID_ENDINGS, Like, column_key
from goldkey.tables.roles import Role

CLUSTER_COLUMNS = (
    tuple(f"cluster{ending}" for ending in ("", *ID_ENDINGS)),
    (*(f"topic{ending}" for ending in ID_ENDINGS), "dominant topic"),
    ("topic",),
)
"""Tiers of names, the best first."""
MODELS_CLUSTER = Like(r"\w+ (?:topic|cluster)(?: id| number| num)?|(?:\w+ )?label")
"""As in `lda_topic` and `kmeans_label`."""
_ID_NAMES = {"id", *(name for tier in CLUSTER_COLUMNS for name in tier)}
USUAL_NAMES = {*_ID_NAMES, "label", "keyword", "keywords", "word", "term", "name", "top words"}

ONE_KEYWORD = Like("keyword|word|term|phrase|ngram")
KEYWORDS = Like(r"(?:\w+ ){0,3}(?:key)?(?:words|terms|tokens|phrases|features)(?: \w+){0,3}")
NAME = Like(r"(?:\w+ )?(?:name|title|summary|description)|customname")
_LABEL_NAMES = (
    Like("representation|descriptive"),
    ("labels",),
    ("keywords", "words", "terms", "top words", "top terms"),
    ONE_KEYWORD,
    KEYWORDS,
    Like(r"customname|(?:\w+ )?label|(?:custom|llm) name"),
    Like("(?:topic |cluster )?(?:name|title)"),
)
"""Keywords come before names, and names that someone gave before those that a program made."""
LABEL = Role("label_column", _LABEL_NAMES, content="labels")

NO_CLUSTER = (
    r"(?i)^(nan|n/?a|<na>|null|none|#.*|[-–]|[+-]?inf(inity)?|\d+[-–]"
    r"|[(\[].*[)\]]|(grand |sub)?totals?:?|sum)$"
)
"""Among numbered clusters: a missing value, or a row of units or totals."""

TOPIC_WORD = "(?:topic|cluster)"
_TOPIC_NAME = re.compile(rf"(?i){TOPIC_WORD}[ _.#:]{{0,4}}(-?\d{{1,9}})(?:th)? ?:?")
_INTEGER = re.compile(r"-?\d{1,18}")
_NUMBERED = re.compile(r"(\D{0,30}?)[ _.#]{0,4}(-?\d{1,9})(\D{0,30})")
GENSIM_TERM = re.compile(
    r"""(?P<plus>\+[\s'"]{0,40})?(?P<weight>-?\d{1,9}\.\d{1,20}) ?\* ?"""
    r"""(?:"(?P<word>[^"\n]*)"|(?P<bare>[^\s*][^\n*]{0,200}?)(?= \+|['"] ?[,)\]]|[ '"]{0,9}$))""",
    re.MULTILINE,
)


def is_id_name(name: str) -> bool:
    return column_key(name) in _ID_NAMES


def is_label_name(name: str) -> bool:
    return LABEL.knows(name)


def topic_number(value: object) -> str | None:
    """The id in `3`, `3.0`, `Topic 3` or `topic_03`; None for anything else."""
    if isinstance(value, str) and (named := _TOPIC_NAME.fullmatch(value.strip())):
        return cluster_id(named[1])
    return number if _INTEGER.fullmatch(number := cluster_id(value)) else None


def numbered_series(names: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The largest family such as `Word 1`, `Word 2`: its stem, and each one by its number."""
    families: dict[tuple[str, str], dict[str, str]] = {("", ""): {}}
    for parts in filter(None, map(_NUMBERED.fullmatch, names)):
        family = families.setdefault((parts[1].lower(), parts[3].lower()), {})
        family[cluster_id(parts[2])] = parts[0]
    (stem, _), series = max(families.items(), key=lambda family: len(family[1]))
    return stem, series
