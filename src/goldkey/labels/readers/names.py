"""What people call a label table's columns, and how they write a topic's number."""

import re
from collections.abc import Sequence

from goldkey.labels.cluster_labels import cluster_id
from goldkey.tables.names import column_key

_ID_ENDINGS = ("", " id", "id", " number", " num", " no", " nr", " index", " idx", " #")
CLUSTER_COLUMNS = (
    tuple(f"cluster{ending}" for ending in _ID_ENDINGS),
    (*(f"topic{ending}" for ending in _ID_ENDINGS), "dominant topic"),
)
ID_COLUMNS = (*CLUSTER_COLUMNS, ("id",))
"""Best first, as are the tiers of `LABEL_COLUMNS`."""

_WORD_LISTS = ("keywords", "words", "terms", "top words", "top terms")
NAME_COLUMNS = ("name", "customname", "topic name", "title", "cluster name", "topic label")
ONE_LABEL_COLUMNS = ("label", "keyword", "word", "term", "phrase", "ngram")
LABEL_COLUMNS = (("representation", "descriptive"), (*ONE_LABEL_COLUMNS, "labels", *_WORD_LISTS))

TOPIC_WORD = "(?:topic|cluster)"
_WORD_LIST = re.compile(r"(?:words|terms|tokens|phrases|features)\b")
_TOPIC_NAME = re.compile(rf"(?i){TOPIC_WORD}[ _.#:]{{0,4}}(-?\d{{1,9}})(?:th)? ?:?")
_INTEGER = re.compile(r"-?\d{1,18}")
_NUMBERED = re.compile(r"(\D{0,30}?)[ _.#]{0,4}(-?\d{1,9})(\D{0,30})")


def is_id_name(name: str) -> bool:
    return any(column_key(name) in tier for tier in ID_COLUMNS)


def is_label_name(name: str) -> bool:
    key = column_key(name)
    return any(key in tier for tier in (*LABEL_COLUMNS, NAME_COLUMNS)) or names_words(name)


def names_words(name: str) -> bool:
    """Whether a name promises several words, as `Top Keywords` and `terms_per_topic` do."""
    key = column_key(name)
    return bool(_WORD_LIST.search(key)) and key.count(" ") < 5 and "," not in key


def topic_number(value: object) -> str | None:
    """The id in `3`, `3.0`, `Topic 3` or `topic_03`; None for anything else."""
    if isinstance(value, str) and (named := _TOPIC_NAME.fullmatch(value.strip())):
        return cluster_id(named[1])
    return number if _INTEGER.fullmatch(number := cluster_id(value)) else None


def numbered_series(names: Sequence[object]) -> tuple[str, dict[int, str]]:
    """The largest family such as `Word 1`, `Word 2`: its stem, and each one's number by place."""
    families: dict[tuple[str, str], dict[int, str]] = {}
    for place, name in enumerate(names):
        if isinstance(name, str) and (parts := _NUMBERED.fullmatch(name)):
            family = families.setdefault((parts[1].lower(), parts[3].lower()), {})
            family[place] = cluster_id(parts[2])
    (stem, _), numbers = max(
        families.items(), key=lambda family: len(family[1]), default=(("", ""), {})
    )
    return stem, numbers if len(set(numbers.values())) == len(numbers) else {}


def is_series(cells: Sequence[object]) -> bool:
    """Whether `Topic 1`, `Topic 2` or the like make up much of a row or column."""
    numbers = [int(number) for number in numbered_series(cells)[1].values()]
    return len(numbers) > 1 and min(numbers) <= 1 and 2 * len(numbers) + 1 >= len(cells)
