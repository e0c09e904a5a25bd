"""A gold in a table: a row for each topic, or for each labelled document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.errors import InputError, listed, option
from goldkey.labels.readers.names import CLUSTER_COLUMNS
from goldkey.tables.input_file import InputFile
from goldkey.tables.kinds import is_frame
from goldkey.tables.names import TEXT_COLUMNS, column_key

if TYPE_CHECKING:
    from goldkey.tables.table import Table

_TOPIC_COLUMNS = (
    ("topic", "category"),
    (
        "topic name",
        "topic label",
        "category name",
        "class name",
        "label text",
        "label name",
        "target name",
    ),
    ("name", "title", "label", "class", "target"),
)
_TOPIC_NAMES = {name for tier in _TOPIC_COLUMNS for name in tier}
_KNOWN = {*TEXT_COLUMNS, *_TOPIC_NAMES, *CLUSTER_COLUMNS[0]}


@dataclass(frozen=True)
class GoldColumns:
    """The columns that the user named."""

    topic: str | None
    text: str | None

    @property
    def known(self) -> set[str]:
        return {*_KNOWN, *(column_key(name) for name in (self.topic, self.text) if name)}

    def are_in(self, data: Any) -> bool:
        """A frame, records or columns; not texts by name, where a topic may be "Category"."""
        if isinstance(data, list | tuple):
            return bool(data) and isinstance(data[0], Mapping)
        if not isinstance(data, Mapping):
            return is_frame(data)
        if not all(isinstance(v, Iterable) and not isinstance(v, str) for v in data.values()):
            return False
        keys = {column_key(str(key)) for key in data}
        has_topic = bool(keys & (_TOPIC_NAMES | {column_key(self.topic or "topic")}))
        has_other = bool(keys & (self.known - _TOPIC_NAMES))
        return (
            has_topic and (has_other or len(keys) == 1) and len(set(map(len, data.values()))) == 1
        )

    def table_of(self, file: InputFile) -> "Table":
        """Names, or names and texts, need no header."""
        table = file.table(self.known)
        columns = table.frame.columns
        # A heading is short, while a topic's text is several words.
        if table.header_is_guess and len(columns) == 2 and len(columns[1].split()) > 2:
            return file.table(header=False)
        return table

    def find(self, table: "Table") -> dict[str, str]:
        """The column in each role: topics, and perhaps texts and clusters."""
        columns = [
            c for c in table.frame.columns if c != table.index_column or not table.has_header
        ]
        is_first = len(columns) == 1 or (len(columns) == 2 and not table.has_header)
        topic = self.topic or (columns[0] if is_first else None)
        if topic is None and table.header_is_guess:
            raise InputError(
                f"{table.name} has no column with a name like 'topic'; "
                f"give {option('topic_column')} one of {listed(columns, 6)}, or if each row or "
                "column is one topic's words, write lines like 'Topic::: its words'"
            )
        topic = table.require(topic, "topic_column", *_TOPIC_COLUMNS)
        cluster = next((c for c in table.columns_named(CLUSTER_COLUMNS[0]) if c != topic), None)
        others = [c for c in columns if c not in (topic, cluster) and not table.is_numeric(c)]
        text = table.find(self.text, "text_column", TEXT_COLUMNS, list(map(column_key, others)))
        roles = {"topic": topic, "text": text, "cluster": cluster}
        return {role: column for role, column in roles.items() if column}


def gold_rows(table: "Table", roles: Mapping[str, str]) -> Iterator[tuple[str, str | None, str]]:
    """Each row's topic, text and cluster."""
    names = table.names(roles["topic"]).to_list()
    texts: list[Any] = [None] * len(names)
    if "text" in roles and table.frame[roles["text"]].dtype.is_nested():
        texts = ["\n".join(map(str, words or ())) for words in table.frame[roles["text"]].to_list()]
    elif "text" in roles:
        texts = table.text(roles["text"]).to_list()
    clusters = table.text(roles["cluster"]).to_list() if "cluster" in roles else [""] * len(names)
    return zip(names, texts, map(str.strip, clusters), strict=True)
