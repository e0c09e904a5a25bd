"""What gensim and MALLET write about their topics, and R's and pandas' printed columns."""

import re
from collections.abc import Collection
from itertools import islice

from goldkey.errors import InputError, listed, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import TOPIC_WORD, is_id_name, is_label_name
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.splitting import GENSIM_TERM
from goldkey.labels.readers.values import clusters_of, gensim_word
from goldkey.tables.files import numbered_lines
from goldkey.tables.numbers import NUMBER

_MALLET_LINE = re.compile(rf"(\d+)\t(?:{NUMBER}|NaN|[^\w\s])(?:\t([^\t]*))?")

_GENSIM_PART = re.compile(
    rf"{GENSIM_TERM.pattern}|(?:{TOPIC_WORD}[ _#:]{{0,4}}|[(\[] ?)(?P<id>\d+)(?!\.?\d)"
    r"|^[^\d\n*]{0,20}?(?<![a-z])(?P<first>\d+)(?!\.?\d)",
    re.IGNORECASE | re.MULTILINE,
)
_GENSIM_LOG_PRIOR = re.compile(r"(?<=\d) ?\(-?\d+\.\d+\):")

_COLUMN_NAME = rf"{TOPIC_WORD}[ _.#]{{0,3}}(\d{{1,9}})"
_COLUMN_HEADER = re.compile(
    rf'(?im)^[#> ]*+"?{_COLUMN_NAME}"?(?: ++"?{_COLUMN_NAME}"?)++[ \t\\]*+$'
)
_PRINTED_CELL = re.compile(r'"([^"]*)"|(\S+)')


def is_mallet(source: LabelInput) -> bool:
    first = _MALLET_LINE.fullmatch(next(numbered_lines(source.opening), (0, ""))[1])
    return bool(first and first[2]) and not GENSIM_TERM.search(source.opening)


def read_mallet(source: LabelInput) -> Clusters:
    topics = []
    for number, line in numbered_lines(source.text):
        if not (keys := _MALLET_LINE.fullmatch(line)):
            raise InputError(
                f"{source.name}, line {number}: write {quoted(line)} as id, alpha and words"
            )
        words = re.sub(r" \([\d.,]+\)", "", keys[2] or "")  # Its Java API adds counts.
        labels = words.split(", ") if ", " in words else words.split()
        topics.append((keys[1], [label.replace("_", " ") for label in labels]))
    return clusters_of(source, topics)


def is_gensim(source: LabelInput) -> bool:
    if not (term := GENSIM_TERM.search(source.opening)):
        return False
    # In a table, the columns say which id belongs to which terms.
    before = source.opening[: term.start()].rpartition("\n")[2]
    return not re.search(r'(?:^|[,;\t])"$|^[^(\[:]*[,;\t]$', before) or not before.strip()


def read_gensim(source: LabelInput) -> Clusters:
    """Terms belong to the id last seen, however the two were printed."""
    text = _GENSIM_LOG_PRIOR.sub(":", source.text)
    parts = list(_GENSIM_PART.finditer(text))
    has_ids = any(part["id"] or part["first"] for part in parts)
    topics: dict[str, list[str]] = {}
    repeated = set()
    waiting, words = None, None
    for part in parts:
        if part["id"] or part["first"]:
            waiting = cluster_id(part["id"] or part["first"])
            continue
        if words is None or not part["plus"]:
            if waiting is None and has_ids:
                line = text.count("\n", 0, part.start()) + 1
                raise InputError(
                    f"{source.name}, line {line}: put 'Topic N:' before {quoted(part[0])}"
                )
            if waiting in topics:
                repeated.add(waiting)
            words = topics[waiting or str(len(topics))] = []
            waiting = None
        words.append(gensim_word(part))
    if repeated:
        source.notes.append(
            f"{source.name} prints topics {listed(sorted(repeated), 5)} again; the last counts"
        )
    note_gaps(source, topics)
    return clusters_of(source, topics.items())


def note_gaps(source: LabelInput, topics: Collection[str]) -> None:
    """gensim shows only some of a model's topics unless it is asked for all."""
    ids = [int(topic) for topic in topics if topic.isdecimal() and len(topic) < 10]
    if ids and (missing := max(ids) + 1 - len(ids) - (0 not in ids)):
        source.notes.append(
            f"{source.name}: the ids run to {max(ids)} with {missing:,} missing. gensim prints "
            "at most 20 topics and logs 5; print_topics(num_topics=-1) gives them all"
        )


def is_printed_columns(source: LabelInput) -> bool:
    return bool(_COLUMN_HEADER.search(source.opening)) or _is_printed_frame(source)


def _is_printed_frame(source: LabelInput) -> bool:
    lines = (line for _, line in islice(numbered_lines(source.opening), 5))
    headers = (
        line.split() for line in lines if re.fullmatch(r"[A-Za-z_ ]+", line) and "  " in line
    )
    return any(any(map(is_id_name, h[:2])) and any(map(is_label_name, h[1:])) for h in headers)


def read_printed_columns(source: LabelInput) -> Clusters:
    """A column a topic, lined up by spaces. A wide table goes on under a second header."""
    if _is_printed_frame(source):  # Its cells hold spaces themselves, and are often cut short.
        raise InputError(
            f"{source.name} is a table as a console prints it; "
            "save it as CSV, as with to_csv() or write.csv()"
        )
    topics: list[tuple[str, list[str]]] = []
    shown: list[tuple[str, list[str]]] = []
    for number, line in numbered_lines(source.text):
        line = line.lstrip("#> ")
        if re.fullmatch(rf'(?i)(?:"?{_COLUMN_NAME}"?[ \\]*+)++', line):
            shown = [(topic, []) for topic in re.findall(r"\d+", line)]
            topics += shown
        elif not shown:
            source.note_title(number, line)
        elif line.strip("-= "):
            cells = [in_quotes or bare for in_quotes, bare in _PRINTED_CELL.findall(line)]
            if len(cells) == len(shown) + 1 and re.fullmatch(r"\[?\d+,?\]?", cells[0]):
                del cells[0]
            if len(cells) != len(shown) or "..." in cells:
                raise InputError(
                    f"{source.name}, line {number}: {quoted(line)} is not one word for each of "
                    f"{len(shown)} topics; save the table as CSV"
                )
            for (_, words), cell in zip(shown, cells, strict=True):
                words.append(cell)
    return clusters_of(source, topics)
