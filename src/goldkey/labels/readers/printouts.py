"""What SenseClusters, MALLET and gensim write, and R's and pandas' printed columns."""

import html
import re
from collections.abc import Collection, Iterator, Mapping

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.headings import GENSIM_TERM, TOPIC_WORD
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.values import Weighted, clusters_of, gensim_word
from goldkey.tables.files import numbered_lines
from goldkey.tables.numbers import NUMBER

_KINDS = ("descriptive", "discriminating")
_KIND = r"\((descriptive|discriminating)\)"
_HEADING = re.compile(rf"(?i)cluster(?:(.{{1,500}}?){_KIND}|\s*+(-?\d+))\s*+:")
_KIND_OR_GOLD = re.compile(rf"(?im)^[^\S\n]*+(?:cluster.{{1,500}}?{_KIND}\s*+:|\w[^:\n]*+:::)")
_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # Between digits it is part of a word: 1,000.
_CLUSTER_TAG = r"""<cluster\s+id=["']?([^"'<>]*)["']?\s*>"""
_CONTEXT_PART = re.compile(rf"(?s){_CLUSTER_TAG}|<context>(.*?)(</?context>|\Z)|</context>")

_MALLET_LINE = re.compile(rf"(\d+)\t(?:{NUMBER}|NaN|[^\w\s])(?:\t([^\t]*))?")

_ID = r"(?:(?<![^\W_])-1|\d+)"  # The outliers are -1, but in `Topic-1` that is a hyphen.
# An id follows "Topic" or a bracket, is a dict's key, or is the first number of its line.
_BEFORE_ID = rf"{TOPIC_WORD}[ _#:]{{0,4}}|[(\[] ?|[{{,] ?(?=-?\d+: )|^[^\d\n*]{{0,20}}?(?<![a-z])"
_GENSIM_PART = re.compile(rf"(?im){GENSIM_TERM.pattern}|(?:{_BEFORE_ID})(?P<id>{_ID})(?!\.?\d)")
_GENSIM_LOG_PRIOR = re.compile(r"(?<=\d) ?\(-?\d+\.\d+\):")

_COLUMN_NAME = rf'"?{TOPIC_WORD}[ _.#]{{0,3}}{_ID}"?'
_COLUMN_HEADER = re.compile(rf"(?im)^[#> ]*+{_COLUMN_NAME}(?: ++{_COLUMN_NAME})++[ \t\\]*+$")
_FRAME_NAMES = rf"(?:\w+ +)?(?:{TOPIC_WORD}|id)(?:_\w+)? .*(?:name|label|word|term|represent)"
_FRAME_HEADER = re.compile(rf"(?i)(?:.*\n){{0,4}}(?=[a-z_ ]*+\n)(?=.*  ) *+{_FRAME_NAMES}")
_PRINTED_CELL = re.compile(r'"([^"]*)"|(\S+)')


def is_label_file(source: LabelInput) -> bool:
    """Or a gold file given in its place, which the reader then names."""
    return bool(_KIND_OR_GOLD.search(source.opening))


def read_label_file(source: LabelInput) -> Clusters:
    lists: dict[tuple[str, str], str] = {}  # By cluster and kind, which may be empty.
    key, previous = None, 0
    for number, line in numbered_lines(source.text):
        if ":::" in line and not key:
            raise source.error(f"{quoted(line)} is a gold line; give the labels first", number)
        if heading := _HEADING.match(line):
            if (key := (cluster_id(heading[1] or heading[3]), (heading[2] or "").lower())) in lists:
                raise source.error(f"cluster {key[0]} has these labels already; keep one", number)
            lists[key] = line[heading.end() :]
        elif re.match(r"(?i)cluster\s*-?\d+\s*[(（]", line):
            raise source.error(f"start {quoted(line)} as in 'Cluster 0 (Descriptive):'", number)
        elif not key:
            source.note(f"read {quoted(line)} as a title", number)
        else:
            if number > previous + 1:
                source.note(f"read {quoted(line)} as more of the labels above it", number)
            lists[key] += f" {line}"
        previous = number
    if (kinds := {kind for _, kind in lists}) - {""} == {"descriptive"}:
        source.note("there are no Discriminating lines, so the weight changes nothing")
    # A spreadsheet saves its own separator in place of the commas.
    separator = _COMMA if "," in source.text else re.compile("[;|\t]")

    def labels(cluster: str, *wanted: str) -> tuple[str, ...]:
        parts = (x for kind in wanted for x in separator.split(lists.get((cluster, kind), "")))
        return tuple(filter(None, (" ".join(part.split()) for part in parts)))

    ids = dict.fromkeys(cluster for cluster, _ in lists)
    unique = {c: None if kinds == {""} else labels(c, "discriminating") for c in ids}
    return {c: ClusterLabels(labels(c, "descriptive", ""), found) for c, found in unique.items()}


def format_labels(clusters: Mapping[str, ClusterLabels]) -> str:
    return "".join(
        f"Cluster {cluster} ({kind.title()}): {', '.join(getattr(labels, kind) or ())}\n\n"
        for cluster, labels in clusters.items()
        for kind in _KINDS
    )


def is_contexts(text: str) -> bool:
    return text[:2000].lstrip().startswith("<") and "<cluster" in text[:2000]


def parse_contexts(text: str, name: str) -> Iterator[tuple[str, str]]:
    """Each context's cluster and text. The file has no root and bare `&`s, so it is not XML."""
    cluster = None
    for part in _CONTEXT_PART.finditer(text):
        if part[1] is not None:
            cluster = cluster_id(part[1])
        elif cluster is None or part[3] != "</context>":
            line = text.count("\n", 0, part.start()) + 1
            raise InputError(f"{name}, line {line}: put each <context>…</context> in a <cluster>")
        else:
            yield cluster, html.unescape(" ".join(part[2].split()))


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
    printed: list[tuple[str, list[Weighted]]] = []
    waiting = None  # An id that has no terms yet.
    for part in parts:
        if part["plus"] and printed:
            printed[-1][1].append(gensim_word(part))
        elif not part["id"]:
            if has_ids and not waiting:
                line = part.string.count("\n", 0, part.start()) + 1
                raise source.error(f"put 'Topic N:' before {quoted(part[0])}", line)
            printed.append((cluster_id(waiting or len(printed)), [gensim_word(part)]))
        waiting = part["id"]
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
            topics += (shown := [(topic, []) for topic in re.findall(_ID, line)])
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
