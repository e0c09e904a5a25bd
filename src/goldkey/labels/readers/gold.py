"""Gold topics: their names, their texts and perhaps the cluster that belongs to each."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goldkey.errors import InputError, counted, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.gold_table import GoldColumns, gold_rows
from goldkey.labels.readers.names import names_words
from goldkey.labels.readers.nested import wrapper_key
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path, numbered_lines, visible_files
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary
from goldkey.tables.names import TEXT_COLUMNS, column_key, fold_name

if TYPE_CHECKING:
    from goldkey.tables.table import Table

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
        return InputSummary(self.name, self.format, self.columns, counts)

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


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\n").strip()


def read_gold(
    source: Any,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
) -> Gold:
    """The gold in a file, a folder, a table, a dict of texts or a list of names."""
    gold = Gold(str(source) if is_path(source) else "the gold")
    columns = GoldColumns(topic_column, text_column)
    if not is_path(source):
        _add_data(gold, source, columns)
    elif Path(source).is_dir():
        _add_folder(gold, Path(source), encoding)
    elif (file := InputFile(str(source), encoding)).table_format == "json":
        _add_data(gold, file.json, columns)
        gold.format = "json"
    elif _is_table(file, columns):
        _add_table(gold, columns.table_of(file), columns)
    else:
        parse_gold(file.text, gold)
    if not gold.names:
        raise InputError(f"{gold.name} names no topics; write lines like 'Topic::: its text'")
    return gold


def _is_table(file: InputFile, columns: GoldColumns) -> bool:
    """Names with commas between are no table, unless the file's name or its header says so."""
    if re.match(r'\s*+(?:"[^"]*+"\s*+|[^\t;,"\n]*?):::', file.opening):
        return False
    if file.suffix in (".csv", ".tsv", ".tab") or file.table_format not in (None, "csv", "tsv"):
        return True
    if len(columns.known.intersection(map(column_key, file.first_cells))) > 1:
        return True
    return file.table_format == "tsv" and ":::" not in file.opening


def _add_data(gold: Gold, data: Any, columns: GoldColumns) -> None:
    if columns.are_in(data):
        from goldkey.tables.load import table_of_data

        _add_table(gold, table_of_data(data, gold.name), columns)
    elif (key := wrapper_key(data)) is not None:
        _add_data(gold, data[key], columns)
    elif hasattr(data, "items"):
        gold.format = "dict"
        for name, text in data.items():
            gold.add_topic(str(name), _texts_of(text, f"{gold.name}, {quoted(name)}"), gold.name)
    elif isinstance(data, Iterable) and not isinstance(data, str):
        gold.format = "names"
        for name in data:
            if not isinstance(name, str):
                raise InputError(f"{gold.name}: {quoted(name)} is no name; map names to texts")
            gold.add_topic(name, None, gold.name)


def _texts_of(value: Any, where: str) -> str | list[str] | None:
    if isinstance(value, Mapping):
        texts = [text for key, text in value.items() if column_key(str(key)) in TEXT_COLUMNS]
        texts = texts or [words for key, words in value.items() if names_words(str(key))]
        if len(texts) != 1:
            raise InputError(f"{where}: give the topic's text itself, or under the key 'text'")
        value = texts[0]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return value if isinstance(value, str) else None
    if isinstance(value, list) and any(isinstance(text, Mapping) for text in value):
        raise InputError(f"{where}: give the topic's texts or keywords themselves, not records")
    return list(map(str, sorted(value, key=str) if isinstance(value, set) else value))


def _add_folder(gold: Gold, folder: Path, encoding: str) -> None:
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


def _add_table(gold: Gold, table: "Table", columns: GoldColumns) -> None:
    gold.format, gold.columns = table.format, columns.find(table)
    gold.notes += table.notes
    rows_of: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
    names: dict[str, str] = {}
    for row, (name, text, cluster) in enumerate(gold_rows(table, gold.columns)):
        topic = names.get(name) or names.setdefault(name, fold_name(name))
        mapped = gold.mapping.get(cluster_id(cluster)) if cluster else topic
        if mapped is None:
            gold.add_mapping(cluster, name, table.where(row))
        elif mapped != topic:
            raise InputError(
                f"{table.where(row)}: cluster {cluster} is mapped to two topics; keep one, "
                f"or if the rows are documents, remove column {quoted(gold.columns['cluster'])}"
            )
        if text is not None or not cluster:
            rows_of[topic].append((row, text))
    first_names = {topic: name for name, topic in reversed(names.items())}
    for topic, rows in rows_of.items():
        texts = [text for _, text in rows if text is not None]
        if gold.mapping:  # Two clusters of one topic each repeat its text.
            texts = list(dict.fromkeys(texts))
        gold.add_topic(first_names[topic], texts or None, table.where(rows[0][0]))
    empty = sum(
        not text.strip() for rows in rows_of.values() for _, text in rows if text is not None
    )
    if empty and not gold.mapping and len(table.frame) > len(rows_of):
        gold.notes.append(f"{gold.name}: left out {counted(empty, 'row')} with no text")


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
