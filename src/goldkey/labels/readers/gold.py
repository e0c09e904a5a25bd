"""Gold topics: their names, their texts and perhaps the cluster that belongs to each."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, is_path, parse_json, read_text, suffix, visible_files
from goldkey.tables.inputs import InputSummary
from goldkey.tables.kinds import (
    BINARY_TABLE_SUFFIXES,
    TABLE_SUFFIXES,
    is_frame,
    is_json,
    is_json_lines,
)
from goldkey.tables.names import TEXT_COLUMNS, column_key, fold_name

if TYPE_CHECKING:
    from goldkey.tables.table import Table

_TOPIC_COLUMNS = (("topic", "category"), ("name", "title", "label"))
_KNOWN = {*TEXT_COLUMNS, *_TOPIC_COLUMNS[0], *_TOPIC_COLUMNS[1], "cluster"}

_QUOTED = r'"(?:[^"]|"")*+"'
_MAPPING_LINE = re.compile(rf"\s*+cluster\s*+(-?\d+|{_QUOTED})\s*+:::(.*\S.*)", re.IGNORECASE)
_TEXT_LINE = re.compile(rf"\s*+({_QUOTED}\s*+|.*?):::(.*)")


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
    format: str = "gold"
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> InputSummary:
        return InputSummary(self.name, self.format, self.columns, {"topics": len(self.names)})

    def add_topic(self, name: str, text: str | None, where: str) -> None:
        topic = self._register(name, where)
        kind = "name" if text is None else "text"
        if (kind, topic) in self.places:
            raise InputError(f"{where}: the topic {quoted(name)} is defined twice; keep one")
        self.places[kind, topic] = where
        if text is not None:
            self.names[topic] = " ".join(name.split())
            self.texts[topic] = re.sub(r"\r\n?|\0", "\n", text).strip()
            self.documents[topic] = [self.texts[topic]]

    def add_mapping(self, cluster: object, name: str, where: str) -> None:
        if (cluster := cluster_id(cluster)) in self.mapping:
            raise InputError(f"{where}: cluster {cluster} is mapped twice; keep one")
        self.mapping[cluster] = self._register(name, where)
        self.places["mapping", cluster] = where

    def where(self, topic: str) -> str:
        mappings = (("mapping", cluster) for cluster, t in self.mapping.items() if t == topic)
        keys = [("text", topic), ("name", topic), *mappings]
        return next((self.places[key] for key in keys if key in self.places), self.name)

    def _register(self, name: str, where: str) -> str:
        if not (topic := fold_name(name)):
            raise InputError(f"{where}: a topic has no name; give it one")
        self.names.setdefault(topic, " ".join(name.split()))
        return topic


def read_gold(
    source: Any,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
) -> Gold:
    gold = Gold(str(source) if is_path(source) else "the gold")
    known = {*_KNOWN, *(column_key(column) for column in (topic_column, text_column) if column)}
    data = _open(source, gold, encoding, known) if is_path(source) else source
    first = data[0] if isinstance(data, list | tuple) and data else data
    if is_frame(data) or (isinstance(first, Mapping) and _is_table(data, first, known)):
        from goldkey.tables.load import table_of_data

        data = table_of_data(data, gold.name)
    if hasattr(data, "frame"):
        _add_table(gold, data, topic_column, text_column)
    elif hasattr(data, "items"):
        for name, text in data.items():
            gold.add_topic(str(name), _joined(text), gold.name)
    elif isinstance(data, Iterable) and not isinstance(data, str):
        for name in data:
            if not isinstance(name, str):
                raise InputError(f"{gold.name}: {quoted(name)} is no name; map names to texts")
            gold.add_topic(name, None, gold.name)
    if not gold.names:
        raise InputError(f"{gold.name} names no topics; write lines like 'Topic::: its text'")
    return gold


def _is_table(data: Any, first: Mapping[Any, Any], known: set[str]) -> bool:
    """Records, or columns; as opposed to texts by name, where a topic may be called "Text"."""
    columns = [key for key, value in first.items() if not isinstance(value, str)]
    return data is not first or any(column_key(str(key)) in known for key in columns)


def _joined(text: Any) -> str | None:
    if isinstance(text, list | tuple):
        return "\n".join(map(str, text))
    return text if isinstance(text, str) else None


def _open(path: FilePath, gold: Gold, encoding: str, known: set[str]) -> Any:
    """A table or plain data; or nothing, once a gold file's lines are added to `gold`."""
    if Path(path).is_dir():
        for file in visible_files(path):
            name = re.sub(r"(?i)\.(txt|md|text)(\.gz|\.zst)?$", "", file.name)
            gold.add_topic(name, read_text(file, encoding), str(file))
        return None
    text = None
    if suffix(path) not in BINARY_TABLE_SUFFIXES:
        text = read_text(path, encoding)
        if is_json(path, text):
            return parse_json(text, gold.name)
        header = [column_key(cell) for cell in re.split("[\t;,]", text[:500].split("\n")[0])]
        has_header = len(known.intersection(header)) > 1
        is_table = suffix(path) in TABLE_SUFFIXES or has_header or is_json_lines(text)
        if not is_table or re.match(r'\s*+[^\t;,"\n]*?:::', text):
            parse_gold(text, gold)
            return None
    from goldkey.tables.load import read_table

    return read_table(path, encoding, known, text)


def _add_table(
    gold: Gold, table: "Table", topic_column: str | None, text_column: str | None
) -> None:
    gold.notes += table.notes
    columns = table.frame.columns
    if len(columns) == 1:
        topic_column = topic_column or columns[0]
    topic_column = table.require(topic_column, "topic_column", *_TOPIC_COLUMNS)
    cluster_column = next(iter(table.columns_named(["cluster"])), None)
    others = [c for c in columns if c not in (topic_column, cluster_column)]
    unnamed = [column_key(c) for c in others if not table.is_numeric(c)]
    text_column = table.find(text_column, "text_column", TEXT_COLUMNS, unnamed)
    names = table.names(topic_column).to_list()
    texts = table.text(text_column).to_list() if text_column else [None] * len(names)
    clusters = table.text(cluster_column).to_list() if cluster_column else [""] * len(names)
    for row, (name, text, cluster) in enumerate(zip(names, texts, clusters, strict=True)):
        if cluster.strip():
            gold.add_mapping(cluster, name, table.where(row))
        if text is not None or not cluster.strip():
            gold.add_topic(name, text, table.where(row))


def parse_gold(text: str, gold: Gold) -> None:
    """Mapping lines, texts and bare names, in any mix."""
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
