"""What gensim and MALLET write about their topics, and R's and pandas' printed columns."""

import re
from itertools import islice

from goldkey.errors import InputError, listed, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.cells import GENSIM_TERM, gensim_word
from goldkey.labels.readers.names import TOPIC_WORD, is_id_name, is_label_name
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.labels.readers.values import clusters_of, note_gaps
from goldkey.tables.files import numbered_lines

_MALLET_LINE = re.compile(r"(\d+)\t\d+(?:[.,]\d+)*(?:[eE]-?\d+)?(?:\t([^\t]*))?")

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


def _is_mallet(source: LabelInput) -> bool:
    first = _MALLET_LINE.fullmatch(next(numbered_lines(source.opening), (0, ""))[1])
    return bool(first and first[2]) and not GENSIM_TERM.search(source.opening)


@FORMATS.register("mallet", _is_mallet)
def read_mallet(source: LabelInput) -> Clusters:
    topics: dict[str, list[str]] = {}
    for number, line in numbered_lines(source.text):
        where = f"{source.name}, line {number}"
        if not (keys := _MALLET_LINE.fullmatch(line)):
            raise InputError(f"{where}: write {quoted(line)} as id, alpha and words")
        if (topic := cluster_id(keys[1])) in topics:
            raise InputError(f"{where}: topic {topic} stands twice; keep one")
        words = re.sub(r" \([\d.,]+\)", "", keys[2] or "")  # Its Java API adds counts.
        labels = words.split(", ") if ", " in words else words.split()
        topics[topic] = [label.replace("_", " ") for label in labels]
    return clusters_of(source, topics.items())


def _is_gensim(source: LabelInput) -> bool:
    if hasattr(source.data, "show_topics"):
        return True
    if not (term := GENSIM_TERM.search(source.opening)):
        return False
    # In a table, the columns say which id belongs to which terms.
    before = source.opening[: term.start()].rpartition("\n")[2]
    return not re.search(r'(?:^|[,;\t])"$|^[^(\[:]*[,;\t]$', before) or not before.strip()


@FORMATS.register("gensim", _is_gensim)
def read_gensim(source: LabelInput) -> Clusters:
    if hasattr(source.data, "show_topics"):
        shown = source.data.show_topics(
            num_topics=getattr(source.data, "m_T", -1),  # Only HDP takes -1 for none.
            num_words=source.model_words,
            formatted=False,
        )
        topics = ((n, [str(word).replace("_", " ") for word, _ in words]) for n, words in shown)
        return clusters_of(source, topics)
    clusters = clusters_of(source, _printed_by_gensim(source).items())
    note_gaps(source, clusters)
    return clusters


def _printed_by_gensim(source: LabelInput) -> dict[str, list[str]]:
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
    return topics


def _is_printed_columns(source: LabelInput) -> bool:
    if not _COLUMN_HEADER.search(source.opening):
        _refuse_printed_frame(source)
        return False
    return True


def _refuse_printed_frame(source: LabelInput) -> None:
    """Its cells are lined up by spaces, hold spaces themselves, and are often cut short."""
    for number, line in islice(numbered_lines(source.opening), 5):
        names = line.split() if re.fullmatch(r"[\w ]+", line) and "  " in line else []
        has_roles = any(map(is_id_name, names[:2])) and any(map(is_label_name, names[1:]))
        if has_roles and not any(map(str.isdecimal, names)):
            raise InputError(
                f"{source.name}, line {number}: this is a table as a console prints it; "
                "save it as CSV, as with to_csv() or write.csv()"
            )


@FORMATS.register("printed-columns", _is_printed_columns)
def read_printed_columns(source: LabelInput) -> Clusters:
    """A column a topic, lined up by spaces. A wide table goes on under a second header."""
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
