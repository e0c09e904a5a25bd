"""Gold topics: their names, their texts and perhaps the cluster that belongs to each."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldkey.arguments import is_container, is_frame, is_missing, is_path
from goldkey.errors import InputError, counted, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import (
    CLUSTER_COLUMNS,
    KEYWORDS,
    ONE_KEYWORD,
    topic_number,
)
from goldkey.labels.readers.lists import unwrapped
from goldkey.labels.readers.values import are_lists
from goldkey.tables.files import visible_files
from goldkey.tables.input_file import InputFile, ReadOptions
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.load import table_of_data
from goldkey.tables.names import TEXT_COLUMN_TIERS, TEXT_COLUMNS, Like, column_key, fold_name, most
from goldkey.tables.roles import Role, assign, holds_texts, known_names
from goldkey.tables.table import Table

Named = Mapping[str, str | None]
"""The columns that the user named, by option."""

_DEFAULTS = ReadOptions()
_TOPIC_NAMES = (
    ("topic", "category"),
    Like("(?:topic|category|class|label|target|intent|theme) name|topic label|label text"),
    Like("name|title|label|class|target"),
    Like(r"intent|theme|tag|\w+ (?:topic|category)"),
)
_KEYWORDS = Like(KEYWORDS.pattern, r"(?:\w+ )?tags")
_TEXT_NAMES = (*TEXT_COLUMN_TIERS, Like(rf"\w+ (?:{'|'.join(TEXT_COLUMNS)})"), _KEYWORDS)
_ANY_KEYWORDS = Like(_KEYWORDS.pattern, ONE_KEYWORD.pattern, "label")
_LONGEST_NAME = 6  # In words. Most descriptions are longer.
_QUOTED = r'"(?:[^"]|"")*+"'
_MAPPING_LINE = re.compile(rf"(?i)\s*+cluster\s*+(-?\d+|{_QUOTED})\s*+:::(.*\S.*)")
_TEXT_LINE = re.compile(rf"\s*+({_QUOTED}\s*+|.*?):::(.*)")
_BARE_NAME = re.compile(rf"\s*+({_QUOTED}(?=\s*+(?:,|$))|[^,]+)")
_OUTLINE = re.compile(r"(?m)^.*: *+\n++[ \t-]++\S")  # As in YAML.
_ONE_COLON = re.compile(r'(?i)(?!cluster)[^:,"]++: (?:[^,]++,|(?:\S++ ++){6})')


@dataclass
class Gold:
    name: str
    names: dict[str, str] = field(default_factory=dict)
    """Each topic's name as first written, by its folded form."""
    documents: dict[str, list[str]] = field(default_factory=dict)
    """By folded name; often a topic has just one."""
    mapping: dict[str, str] = field(default_factory=dict)
    """From cluster to folded name."""
    places: dict[tuple[str, str], str] = field(default_factory=dict)
    """Where each "name", "text" and "mapping" was given, and each "topic" defined or else met."""
    notes: list[str] = field(default_factory=list)
    format: str = "gold-file"
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> InputSummary:
        counts = {"topics": len(self.names)}
        if (documents := sum(map(len, self.documents.values()))) > len(self.documents):
            counts["texts"] = documents
        counts |= {"mapped clusters": len(self.mapping)} if self.mapping else {}
        topic = next(iter(self.names))
        text = "\n".join(self.documents.get(topic, ()))
        first = record_text(*filter(None, [self.names[topic], text]))
        return InputSummary(self.name, self.format, self.columns, counts, first)

    def add_topic(self, name: str, text: str | Sequence[str] | None, where: str) -> None:
        """`text` may be a list of documents."""
        topic = self._register(name, where)
        if (key := ("name" if text is None else "text", topic)) in self.places:
            raise InputError(f"{where}: the topic {quoted(name)} is defined twice; keep one")
        self.places[key] = self.places["topic", topic] = where
        if text is not None:
            self.names[topic] = " ".join(name.split())
            documents = map(_with_plain_line_ends, [text] if isinstance(text, str) else text)
            self.documents[topic] = list(filter(None, documents))

    def add_mapping(self, cluster: object, name: str, where: str) -> None:
        cluster, topic = cluster_id(cluster), self._register(name, where)
        if self.mapping.setdefault(cluster, topic) != topic:
            remedy = "keep one, or if the rows are documents, remove their column of clusters"
            raise InputError(f"{where}: cluster {cluster} is mapped to two topics; {remedy}")
        self.places.setdefault(("mapping", cluster), where)

    def _register(self, name: str, where: str) -> str:
        if not (topic := fold_name(name)):
            raise InputError(f"{where}: a topic has no name; give it one")
        self.names.setdefault(topic, " ".join(name.split()))
        self.places.setdefault(("topic", topic), where)
        return topic


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\n").strip()


def read_gold(source: Any, reading: ReadOptions = _DEFAULTS, **named: str | None) -> Gold:
    """The gold in a file, a folder, a table, a dict of texts or a list of names.

    `named` may hold `topic_column` and `text_column`.
    """
    gold = Gold(str(source) if is_path(source) else "the gold")
    if not is_path(source):
        _add_data(gold, source, named)
    elif Path(source).is_dir():
        _add_folder(gold, visible_files(source), reading)
    elif (file := reading.open(source)).table_format == "json":
        _add_data(gold, file.json, named)
        gold.format = "json"
    elif _is_table(file, known := _known_in(file.first_cells, named)):
        _add_table(gold, file.table(known | known_names(_ROLES, named.values())), named)
    else:
        _add_lines(gold, file.text)
    if not gold.names:
        raise InputError(f"{gold.name} names no topics; write lines like 'Topic::: its text'")
    return gold


def _is_table(file: InputFile, known: set[str]) -> bool:
    """Names with commas between are no table, unless the file's name or its header says so."""
    if re.match(r'\s*+(?:"[^"]*+"\s*+|[^\t;,"\n]*?):::', file.opening):
        return False
    kind = file.table_format
    if file.suffix in (".csv", ".tsv", ".tab") or kind not in (None, "csv", "tsv"):
        return True
    return len(known) > 1 or (kind == "tsv" and ":::" not in file.opening)


def _has_columns(data: Mapping[Any, Any], named: Named) -> bool:
    """As opposed to texts by name, where a topic may be "Category"."""
    if not all(map(is_container, data.values())) or len(set(map(len, data.values()))) != 1:
        return False
    keys = {column_key(str(key)) for key in data}
    topics = set(filter(_TOPIC.knows, keys))
    has_others = len(keys) == 1 or _known_in(keys, named) - topics
    return bool((topics or named.get("topic_column")) and has_others)


def _known_in(names: Iterable[str], named: Named) -> set[str]:
    """Those of the names that a gold's columns may have."""
    keys, typed = map(column_key, names), known_names((), named.values())
    return {key for key in keys if key in typed or any(role.knows(key) for role in _ROLES)}


def _may_name_topics(table: Table, column: str) -> bool:
    """Short phrases, but no ids. Under a header that is only a guess, a topic could be lost."""
    cells, is_id = table.sample(column), column in Like(r"(?:\w+ )?id")
    are_names = most(len(cell.split()) <= _LONGEST_NAME for cell in cells) and not are_lists(cells)
    return are_names and holds_texts(table, column) and not (is_id or table.header_is_guess)


_TOPIC = Role("topic_column", _TOPIC_NAMES, candidate=_may_name_topics, content="topics")
_ROLES = (
    _TOPIC,
    Role("cluster_column", CLUSTER_COLUMNS[:1], required=False),
    Role("text_column", _TEXT_NAMES, holds_texts, holds_texts, "texts", required=False),
)


def _add_data(gold: Gold, data: Any, named: Named) -> None:
    is_dict = hasattr(data, "items")
    rows = data[:1] if isinstance(data, list | tuple) else ()
    has_columns = is_frame(data) or (isinstance(data, Mapping) and _has_columns(data, named))
    if has_columns or any(isinstance(row, Mapping) for row in rows):
        _add_table(gold, table_of_data(data, gold.name), named)
    elif (topics := unwrapped(data)) is not None:
        _add_data(gold, topics, named)
    elif is_dict and any(isinstance(value, Mapping) for _, value in data.items()):
        _add_data(gold, [row for topic in data.items() for row in _rows(*topic)], named)
    elif is_container(data):
        gold.format = "dict" if is_dict else "names"
        for name, text in data.items() if is_dict else ((name, None) for name in data):
            if not (is_dict or isinstance(name, str)):
                raise InputError(f"{gold.name}: {quoted(name)} is no name; map names to texts")
            gold.add_topic(str(name), _texts_of(text, f"{gold.name}, {quoted(name)}"), gold.name)


def _rows(key: Any, fields: Any) -> list[dict[Any, Any]]:
    """A row for each of a topic's texts. Its key names it, unless it is a number beside a name."""
    fields = fields if isinstance(fields, Mapping) else {"text": fields}
    has_name = topic_number(key) and any(map(_TOPIC.knows, map(str, fields)))
    row = {**fields} if has_name else {**fields, "topic": str(key)}
    texts = _strings(row["text"]) if is_container(row.get("text")) else []
    return [{**row, "text": text} for text in texts] or [row]


def _texts_of(value: Any, where: str) -> str | list[str] | None:
    """A topic's text or documents."""
    if not is_container(value):
        return value if isinstance(value, str) else None
    if isinstance(value, list) and any(isinstance(text, Mapping) for text in value):
        raise InputError(f"{where}: give the topic's texts or keywords themselves, not records")
    return _strings(sorted(value, key=str) if isinstance(value, set) else value)


def _strings(values: Iterable[Any]) -> list[str]:
    """An entry may be a document's words, or a keyword with its weight."""
    entries = (
        value if is_container(value) else [str(value)] for value in values if not is_missing(value)
    )
    return [" ".join(word for word in entry if isinstance(word, str)) for entry in entries]


def _add_folder(gold: Gold, files: Sequence[Path], reading: ReadOptions) -> None:
    """A file for each topic, or a folder of documents for each; perhaps deep in an archive's."""
    gold.format, folder = "folder", Path(os.path.commonpath([x.parent for x in files] or [Path()]))
    entries: dict[str, list[str]] = defaultdict(list)
    for file in files:
        entries[file.relative_to(folder).parts[0]].append(InputFile(file, reading.encoding).text)
    for entry, texts in entries.items():
        name = re.sub(r"(?i)\.(txt|md|text)(\.gz|\.zst)?$", "", entry)
        gold.add_topic(name, texts, str(folder / entry))


def _add_table(gold: Gold, table: Table, named: Named) -> None:
    columns = [column for column in table.columns if column != table.index_column]
    if len(columns) == 1 or (len(columns) == 2 and not table.has_header):
        named = {**named, "topic_column": named.get("topic_column") or columns[0]}
    found = assign(table, _ROLES, named, [table.index_column])
    gold.columns = {key.removesuffix("_column"): column for key, column in found.items()}
    if "text" in gold.columns:  # Among names alone, `All` is a name.
        table = table.without_document_total(gold.columns["topic"])
    gold.format, gold.notes = table.format, list(table.notes)
    cells = {role: table.cells(column) for role, column in gold.columns.items()}
    names = list(map(str, cells["topic"]))
    folded = {name: fold_name(name) for name in set(names)}
    texts = ["\n".join(_strings(x)) if is_container(x) else str(x) for x in cells.get("text", ())]
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(names):
        rows_of[folded[name]].append(row)
    for row, cluster in enumerate(cells.get("cluster", ())):
        if cluster != "":
            gold.add_mapping(cluster, names[row], table.where(row))
    for rows in rows_of.values():
        some = [texts[row] for row in rows] if texts else []
        if gold.mapping:  # Two clusters of one topic each repeat its text.
            some = list(dict.fromkeys(some))
        if some and gold.columns["text"] in _ANY_KEYWORDS:
            some = ["\n".join(some)]
        gold.add_topic(names[rows[0]], some or None, table.where(rows[0]))
    if "" in texts and not gold.mapping and len(table) > len(rows_of):
        gold.notes.append(f"{gold.name}: left out {counted(texts.count(''), 'row')} with no text")


def _add_lines(gold: Gold, text: str) -> None:
    """Mapping lines, texts and bare names, in any mix."""
    filled = [] if ":::" in text else list(filter(str.strip, text.split("\n")))
    if len(filled) > 1 and (_OUTLINE.search(text) or all(map(_ONE_COLON.match, filled))):
        remedy = "write three colons between a topic and its text, or put quotes around each name"
        raise InputError(f"{gold.name}: {quoted(filled[0])} is no gold line; {remedy}")
    entries: list[tuple[str, list[str], str]] = []
    body: list[str] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{gold.name}, line {number}"
        if body is not None and (":::" not in line or line.startswith("\\")):
            body.append(line[1:] if ":::" in line else line)
        elif mapping := _MAPPING_LINE.match(line):
            gold.add_mapping(_unquoted(mapping[1]), _unquoted(mapping[2]), where)
            body = None
        elif start := _TEXT_LINE.match(line):
            entries.append((_unquoted(start[1]), body := [start[2]], where))
        elif re.match(r"(?i)\s*cluster\s*-?\d+\s*(\(.*\))?:", line):
            raise InputError(f"{where}: {quoted(line)} is no gold line; write 'Cluster0:::Topic'")
        else:
            for name in filter(str.strip, map(_unquoted, _BARE_NAME.findall(line))):
                gold.add_topic(name, None, where)
    for name, lines, where in entries:
        gold.add_topic(name, "\n".join(lines), where)


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, name) else name


def format_gold(texts: Mapping[str, str], mapping: Mapping[str, str]) -> str:
    """A gold file that reads back the same, whatever the names and texts hold."""

    def protected(name: str, plain: str = r"(?i)(?!cluster)\w[^:\"]*") -> str:
        return name if re.fullmatch(plain, name) else '"' + name.replace('"', '""') + '"'

    lines = [f"Cluster{protected(c, '-?[0-9]+')}:::{protected(t)}" for c, t in mapping.items()]
    for name, text in texts.items():
        lines += ["", f"{protected(name)}::: " + re.sub(r"\n(?=.*:::)", r"\n\\", text)]
    return "\n".join(lines).lstrip() + "\n"
