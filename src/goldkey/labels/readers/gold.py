"""Gold topics: their names, their texts and perhaps the cluster that belongs to each."""

import csv
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldkey.errors import InputError, counted, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.headings import CLUSTER_COLUMNS, KEYWORDS, ONE_LABEL, keys_like
from goldkey.labels.readers.lists import wrapper_key
from goldkey.labels.readers.source import is_container
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path, numbered_lines, visible_files
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.kinds import is_frame
from goldkey.tables.load import table_of_data
from goldkey.tables.names import TEXT_COLUMN_TIERS, TEXT_COLUMNS, column_key, fold_name
from goldkey.tables.options import Encoding, HasHeader, ReadOptions
from goldkey.tables.roles import Role, assign, holds_texts, known_names
from goldkey.tables.table import Table

Named = Mapping[str, str | None]
"""The columns that the user named, by option."""

_TOPIC_COLUMNS = (
    re.compile("topic|category"),
    re.compile("(?:topic|category|class|label|target|intent|theme) name|topic label|label text"),
    re.compile("name|title|label|class|target"),
    re.compile(r"intent|theme|\w+ (?:topic|category)"),
)
_SOME_TEXT = re.compile(rf"\w+ (?:{'|'.join(TEXT_COLUMNS)})")
_QUOTED = r'"(?:[^"]|"")*+"'
_MAPPING_LINE = re.compile(rf"\s*+cluster\s*+(-?\d+|{_QUOTED})\s*+:::(.*\S.*)", re.IGNORECASE)
_TEXT_LINE = re.compile(rf"\s*+({_QUOTED}\s*+|.*?):::(.*)")
_ONE_COLON = re.compile(r'(?i)(?!cluster)[^:,"]++: (?:[^,]++,|(?:\S++ ++){6})')


@dataclass
class Gold:
    name: str
    names: dict[str, str] = field(default_factory=dict)
    """Each topic's name as first written, by its folded form."""
    texts: dict[str, str] = field(default_factory=dict)
    """By folded name."""
    documents: dict[str, list[str]] = field(default_factory=dict)
    """By folded name, the documents that each text was joined from; often there is just one."""
    mapping: dict[str, str] = field(default_factory=dict)
    """From cluster to folded name."""
    places: dict[tuple[str, str], str] = field(default_factory=dict)
    """Where each ("name", topic), ("text", topic) and ("mapping", cluster) was given."""
    notes: list[str] = field(default_factory=list)
    format: str = "gold-file"
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> InputSummary:
        counts = {"topics": len(self.names)}
        if (documents := sum(map(len, self.documents.values()))) > len(self.documents):
            counts["texts"] = documents
        if self.mapping:
            counts["mapped clusters"] = len(self.mapping)
        topic = next(iter(self.names))
        first = record_text(*filter(None, [self.names[topic], self.texts.get(topic)]))
        return InputSummary(self.name, self.format, self.columns, counts, first)

    def add_topic(self, name: str, text: str | Sequence[str] | None, where: str) -> None:
        """`text` may be a list of documents."""
        topic = self._register(name, where)
        kind = "name" if text is None else "text"
        if (kind, topic) in self.places:
            raise InputError(f"{where}: the topic {quoted(name)} is defined twice; keep one")
        self.places[kind, topic] = where
        if text is not None:
            self.names[topic] = " ".join(name.split())
            documents = map(_with_plain_line_ends, [text] if isinstance(text, str) else text)
            self.documents[topic] = list(filter(None, documents))
            self.texts[topic] = "\n".join(self.documents[topic])

    def add_mapping(self, cluster: object, name: str, where: str) -> None:
        cluster, topic = cluster_id(cluster), self._register(name, where)
        if self.mapping.setdefault(cluster, topic) != topic:
            raise InputError(
                f"{where}: cluster {cluster} is mapped to two topics; keep one, "
                "or if the rows are documents, remove their column of clusters"
            )
        self.places.setdefault(("mapping", cluster), where)

    def where(self, topic: str) -> str:
        mappings = (("mapping", cluster) for cluster, t in self.mapping.items() if t == topic)
        keys = [("text", topic), ("name", topic), *mappings]
        return next((self.places[key] for key in keys if key in self.places), self.name)

    def _register(self, name: str, where: str) -> str:
        if not (topic := fold_name(name)):
            raise InputError(f"{where}: a topic has no name; give it one")
        self.names.setdefault(topic, " ".join(name.split()))
        return topic


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\n").strip()


def read_gold(
    source: Any,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
) -> Gold:
    """The gold in a file, a folder, a table, a dict of texts or a list of names."""
    gold = Gold(str(source) if is_path(source) else "the gold")
    named = {"topic_column": topic_column, "text_column": text_column}
    if not is_path(source):
        _add_data(gold, source, named)
    elif Path(source).is_dir():
        _add_folder(gold, Path(source), encoding)
    elif (file := ReadOptions(encoding, header).open(source)).table_format == "json":
        _add_data(gold, file.json, named)
        gold.format = "json"
    elif _is_table(file, named):
        _add_table(gold, _table_in(file, named), named)
    else:
        parse_gold(file.text, gold)
    if not gold.names:
        raise InputError(f"{gold.name} names no topics; write lines like 'Topic::: its text'")
    return gold


def _is_table(file: InputFile, named: Named) -> bool:
    """Names with commas between are no table, unless the file's name or its header says so."""
    if re.match(r'\s*+(?:"[^"]*+"\s*+|[^\t;,"\n]*?):::', file.opening):
        return False
    if file.suffix in (".csv", ".tsv", ".tab") or file.table_format not in (None, "csv", "tsv"):
        return True
    if len(_known_in(file.first_cells, named)) > 1:
        return True
    return file.table_format == "tsv" and ":::" not in file.opening


def _is_table_data(data: Any, named: Named) -> bool:
    """A frame, records or columns; not texts by name, where a topic may be "Category"."""
    if not isinstance(data, Mapping):
        rows = data[:1] if isinstance(data, list | tuple) else ()
        return is_frame(data) or any(isinstance(row, Mapping) for row in rows)
    if not all(map(is_container, data.values())) or len(set(map(len, data.values()))) != 1:
        return False
    names = list(map(str, data))
    topics = {key for tier in _TOPIC_COLUMNS for key in keys_like(tier, names)}
    has_others = len(names) == 1 or _known_in(names, named) - topics
    return bool((topics or named["topic_column"]) and has_others)


def _known_in(names: list[str], named: Named) -> set[str]:
    """Those of the names that a gold's columns may have."""
    return known_names(_roles(names), named.values()).intersection(map(column_key, names))


def _roles(names: list[str]) -> tuple[Role, ...]:
    topics = [keys_like(tier, names) or ["topic"] for tier in _TOPIC_COLUMNS]
    texts = [*TEXT_COLUMN_TIERS, keys_like(_SOME_TEXT, names)]
    return (
        Role("topic_column", topics, content="topics"),
        Role("cluster_column", CLUSTER_COLUMNS[:1], required=False),
        Role("text_column", texts, holds_texts, _may_hold_texts, "texts", required=False),
    )


def _may_hold_texts(table: Table, column: str) -> bool:
    return column != table.index_column and holds_texts(table, column)


def _table_in(file: InputFile, named: Named) -> Table:
    """Names, or names and texts, need no header."""
    table = file.table(known_names(_roles(file.first_cells), named.values()))
    # A heading is short, while a topic's text is several words.
    if table.header_is_guess and len(table.columns) == 2 and len(table.columns[1].split()) > 2:
        return file.table(header=False)
    return table


def _find_columns(table: Table, named: Named) -> dict[str, str]:
    """The column in each role: topics, and perhaps texts and clusters."""
    columns = [column for column in table.columns if column != table.index_column]
    if len(columns) == 1 or (len(columns) == 2 and not table.has_header):
        named = {**named, "topic_column": named["topic_column"] or columns[0]}
    roles = _roles(columns)
    assign(table, roles[:1], named)  # A table with no topics is asked about those first.
    found = assign(table, roles, named)
    return {key.removesuffix("_column"): column for key, column in found.items()}


def _add_data(gold: Gold, data: Any, named: Named) -> None:
    if _is_table_data(data, named):
        _add_table(gold, table_of_data(data, gold.name), named)
    elif (key := wrapper_key(data)) is not None:
        _add_data(gold, data[key], named)
    elif hasattr(data, "items"):
        gold.format = "dict"
        for name, text in data.items():
            gold.add_topic(str(name), _texts_of(text, f"{gold.name}, {quoted(name)}"), gold.name)
    elif is_container(data):
        gold.format = "names"
        for name in data:
            if not isinstance(name, str):
                raise InputError(f"{gold.name}: {quoted(name)} is no name; map names to texts")
            gold.add_topic(name, None, gold.name)


def _texts_of(value: Any, where: str) -> str | list[str] | None:
    """A topic's text or documents. What is called its keywords makes one text."""
    if isinstance(value, Mapping):
        fields = {column_key(str(key)): field for key, field in value.items()}
        keys = [key for key in fields if key in TEXT_COLUMNS] or keys_like(KEYWORDS, fields)
        if len(keys) != 1:
            raise InputError(f"{where}: give the topic's text itself, or under the key 'text'")
        texts = _texts_of(fields[keys[0]], where)
        return "\n".join(texts) if isinstance(texts, list) and _are_keywords(keys[0]) else texts
    if not is_container(value):
        return value if isinstance(value, str) else None
    if isinstance(value, list) and any(isinstance(text, Mapping) for text in value):
        raise InputError(f"{where}: give the topic's texts or keywords themselves, not records")
    return list(map(str, sorted(value, key=str) if isinstance(value, set) else value))


def _are_keywords(heading: str) -> bool:
    return any(keys_like(names, [heading]) for names in (KEYWORDS, ONE_LABEL))


def _add_folder(gold: Gold, folder: Path, encoding: Encoding) -> None:
    """A file for each topic, or a folder of documents for each."""
    gold.format = "folder"
    files = visible_files(folder)
    while files and len({file.relative_to(folder).parts[0] for file in files}) == 1:
        if files[0].parent == folder:
            break
        folder /= files[0].relative_to(folder).parts[0]  # As an archive unpacks.
    entries: dict[str, list[str]] = defaultdict(list)
    for file in files:
        entries[file.relative_to(folder).parts[0]].append(InputFile(str(file), encoding).text)
    for entry, texts in entries.items():
        name = re.sub(r"(?i)\.(txt|md|text)(\.gz|\.zst)?$", "", entry)
        gold.add_topic(name, texts, str(folder / entry))


def _add_table(gold: Gold, table: Table, named: Named) -> None:
    gold.format, gold.columns = table.format, _find_columns(table, named)
    gold.notes += table.notes
    cells = {role: table.cells(column) for role, column in gold.columns.items()}
    names = list(map(str, cells["topic"]))
    folded = {name: fold_name(name) for name in set(names)}
    clusters = cells.get("cluster", [""] * len(names))
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, (name, cluster) in enumerate(zip(names, clusters, strict=True)):
        if "text" in cells or cluster == "":
            rows_of[folded[name]].append(row)
        if cluster != "":
            gold.add_mapping(cluster, name, table.where(row))
    texts = ["\n".join(map(str, x)) if is_container(x) else str(x) for x in cells.get("text", ())]
    for rows in rows_of.values():
        some = [texts[row] for row in rows] if texts else []
        if gold.mapping:  # Two clusters of one topic each repeat its text.
            some = list(dict.fromkeys(some))
        if some and _are_keywords(gold.columns["text"]):
            some = ["\n".join(some)]
        gold.add_topic(names[rows[0]], some or None, table.where(rows[0]))
    if "" in texts and not gold.mapping and len(table) > len(rows_of):
        gold.notes.append(f"{gold.name}: left out {counted(texts.count(''), 'row')} with no text")


def parse_gold(text: str, gold: Gold) -> None:
    """Mapping lines, texts and bare names, in any mix."""
    lines = [] if ":::" in text else [line for _, line in numbered_lines(text)]
    if len(lines) > 1 and all(map(_ONE_COLON.match, lines)):
        raise InputError(
            f"{gold.name}: write three colons between a topic and its text in {quoted(lines[0])}, "
            "or put quotes around a name that holds a colon"
        )
    entries: list[tuple[str, list[str], str]] = []
    body = None
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{gold.name}, line {number}"
        if ":::" in line and not (line.startswith("\\") and body is not None):
            if mapping := _MAPPING_LINE.match(line):
                gold.add_mapping(_unquoted(mapping[1]), _unquoted(mapping[2]), where)
                body = None
            elif start := _TEXT_LINE.match(line):
                entries.append((_unquoted(start[1]), body := [start[2]], where))
        elif body is not None:
            body.append(line[1:] if ":::" in line else line)
        else:
            for name in _names(line, where):
                gold.add_topic(name, None, where)
    for name, lines, where in entries:
        gold.add_topic(name, "\n".join(lines), where)


def _names(line: str, where: str) -> list[str]:
    if re.match(r"(?i)\s*cluster\s*-?\d+\s*(\(.*\))?:", line):
        raise InputError(f"{where}: {quoted(line)} is no gold line; write 'Cluster0:::Topic'")
    try:
        cells = next(csv.reader([line], skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"{where}: {quoted(line)} is no list of names: {error}") from error
    return [cell for cell in cells if cell.strip()]


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, name) else name


def format_gold(texts: Mapping[str, str], mapping: Mapping[str, str]) -> str:
    """A gold file that reads back the same, whatever the names and texts hold."""

    def protected(name: str, plain: str = r"(?i)(?!cluster)\w[^:\"]*") -> str:
        return name if re.fullmatch(plain, name) else '"' + name.replace('"', '""') + '"'

    lines = [f"Cluster{protected(c, '-?[0-9]+')}:::{protected(t)}" for c, t in mapping.items()]
    for name, text in texts.items():
        first, *rest = text.split("\n")
        lines += ["", f"{protected(name)}::: {first}"]
        lines += ["\\" + line if ":::" in line else line for line in rest]
    return "\n".join(lines).lstrip() + "\n"
