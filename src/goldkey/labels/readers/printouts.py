"""What gensim and MALLET write about their topics, and R's and pandas' printed columns."""

import re
from collections.abc import Collection

from goldkey.errors import quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import TOPIC_WORD
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.splitting import GENSIM_TERM
from goldkey.labels.readers.values import clusters_of, gensim_word
from goldkey.tables.files import numbered_lines
from goldkey.tables.numbers import NUMBER

_MALLET_LINE = re.compile(rf"(\d+)\t(?:{NUMBER}|NaN|[^\w\s])(?:\t([^\t]*))?")

# An id follows "Topic" or a bracket, is a dict's key, or is the first number of its line.
_BEFORE_ID = rf"{TOPIC_WORD}[ _#:]{{0,4}}|[(\[] ?|[{{,] ?(?=\d+: )|^[^\d\n*]{{0,20}}?(?<![a-z])"
_GENSIM_PART = re.compile(rf"(?im){GENSIM_TERM.pattern}|(?:{_BEFORE_ID})(?P<id>\d+)(?!\.?\d)")
_GENSIM_LOG_PRIOR = re.compile(r"(?<=\d) ?\(-?\d+\.\d+\):")

_COLUMN_NAME = rf'"?{TOPIC_WORD}[ _.#]{{0,3}}\d{{1,9}}"?'
_COLUMN_HEADER = re.compile(rf"(?im)^[#> ]*+{_COLUMN_NAME}(?: ++{_COLUMN_NAME})++[ \t\\]*+$")
_FRAME_NAMES = rf"(?:\w+ +)?(?:{TOPIC_WORD}|id)(?:_\w+)? .*(?:name|label|word|term|represent)"
_FRAME_HEADER = re.compile(rf"(?i)(?:.*\n){{0,4}}(?=[a-z_ ]*+\n)(?=.*  ) *+{_FRAME_NAMES}")
_PRINTED_CELL = re.compile(r'"([^"]*)"|(\S+)')


def is_mallet(source: LabelInput) -> bool:
    first = _MALLET_LINE.fullmatch(next(numbered_lines(source.opening), (0, ""))[1])
    return bool(first and first[2]) and not GENSIM_TERM.search(source.opening)


def read_mallet(source: LabelInput) -> Clusters:
    topics = []
    for number, line in numbered_lines(source.text):
        if not (keys := _MALLET_LINE.fullmatch(line)):
            raise source.error(f"write {quoted(line)} as id, alpha and words", number)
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
    parts = list(_GENSIM_PART.finditer(_GENSIM_LOG_PRIOR.sub(":", source.text)))
    has_ids = any(part["id"] for part in parts)
    printed: list[tuple[str, list[str]]] = []
    for before, part in zip([None, *parts], parts, strict=False):
        if not part["id"] and not (part["plus"] and printed):
            if has_ids and not (before and before["id"]):
                line = part.string.count("\n", 0, part.start()) + 1
                raise source.error(f"put 'Topic N:' before {quoted(part[0])}", line)
            printed.append((cluster_id((before and before["id"]) or len(printed)), []))
        if not part["id"]:
            printed[-1][1].append(gensim_word(part))
    if len(topics := dict(printed)) < len(printed):
        source.note("some topics are printed again; the last printing counts")
    note_gaps(source, topics)
    return clusters_of(source, topics.items())


def note_gaps(source: LabelInput, topics: Collection[str]) -> None:
    """gensim shows only some of a model's topics unless it is asked for all."""
    ids = [int(topic) for topic in topics if topic.isdecimal() and len(topic) < 10]
    if ids and (missing := max(ids) + 1 - len(ids) - (0 not in ids)):
        cause = "gensim prints at most 20 topics and logs 5; print_topics(num_topics=-1) gives all"
        source.note(f"the ids run to {max(ids)} with {missing:,} missing. {cause}")


def is_printed_columns(source: LabelInput) -> bool:
    return bool(_COLUMN_HEADER.search(source.opening) or _FRAME_HEADER.match(source.opening))


def read_printed_columns(source: LabelInput) -> Clusters:
    """A column a topic, lined up by spaces. A wide table goes on under a second header."""
    if _FRAME_HEADER.match(source.opening):  # Its cells hold spaces, and are often cut short.
        raise source.error("this table is as a console prints it; save it as CSV, as by to_csv()")
    topics: list[tuple[str, list[str]]] = []
    shown: list[tuple[str, list[str]]] = []
    for number, line in numbered_lines(source.text):
        line = line.lstrip("#> ")
        if re.fullmatch(rf"(?i)(?:{_COLUMN_NAME}[ \\]*+)++", line):
            topics += (shown := [(topic, []) for topic in re.findall(r"\d+", line)])
        elif not shown:
            source.note(f"read {quoted(line)} as a title", number)
        elif line.strip("-= "):
            cells = [in_quotes or bare for in_quotes, bare in _PRINTED_CELL.findall(line)]
            if len(cells) == len(shown) + 1 and re.fullmatch(r"\[?\d+,?\]?", cells[0]):
                del cells[0]
            if len(cells) != len(shown) or "..." in cells:
                problem = f"{quoted(line)} is not one word for each of {len(shown)} topics"
                raise source.error(f"{problem}; save the table as CSV", number)
            for (_, words), cell in zip(shown, cells, strict=True):
                words.append(cell)
    return clusters_of(source, topics)
