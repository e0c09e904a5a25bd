"""Tables with a word in each cell, a row or a column being a topic; and tables of weights."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from goldkey.errors import listed, option
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels
from goldkey.labels.readers.headings import is_id_name, is_label_name, numbered_series, topic_number
from goldkey.labels.readers.lists import numbered, read_lists
from goldkey.labels.readers.source import MODEL_WORDS, Clusters, LabelInput
from goldkey.labels.readers.table import holds_ids, id_column, merge_rows, row_ids, text_columns
from goldkey.labels.readers.values import (
    Labels,
    are_lists,
    clusters_of,
    parse_value,
    weighted_words,
)
from goldkey.tables.names import most
from goldkey.tables.printed import parse_printed_values
from goldkey.tables.table import Table
from goldkey.topic_models.adapters import heaviest_words

_SENTENCE_END = re.compile(r" \w{3,30}[.!?](?: |$)|。")
_TOPIC_STEM = re.compile(".*(?:topic|cluster)")
_ANY_TOPIC = re.compile(rf"(?i){_TOPIC_STEM.pattern}[\W_]*+\d[\W\d]*")  # Also `Topic 1 (2)`.
_WORD_STEM = re.compile(r"(?:top.?)?(?:word|term|label|keyword|token|rank|top|w|kw)")


def _word_columns(table: Table) -> list[str]:
    """Those of text, but for one that names the rows."""
    first = table.columns[0]
    is_id = holds_ids(table, first) or first == table.index_column or is_id_name(first)
    return [column for column in text_columns(table) if column != first or not is_id]


def _series(table: Table) -> tuple[str, dict[str, str]]:
    """The stem of headings like `Word 1` and `Word 2`, and each column by its number."""
    stem, series = numbered_series([c for c in _word_columns(table) if c not in table.unnamed])
    if not _TOPIC_STEM.fullmatch(stem):  # Top 5 words and Top 10 words are rival lists.
        series = {n: c for n, c in series.items() if not are_lists(table.sample(c))}
    is_series = len(series) > 1 or stem in ("topic", "cluster") or _WORD_STEM.fullmatch(stem)
    return stem, {n: series[n] for n in sorted(series, key=int)} if is_series else {}


def is_topic_columns(source: LabelInput) -> bool:
    table = source.table
    if not table or not table.has_header or source.cluster_column or source.label_column:
        return False
    stem, series = _series(table)
    if series and (_TOPIC_STEM.fullmatch(stem) or OUTLIERS in series):
        return True
    row_stem = numbered_series(table.sample(table.columns[0]))[0]
    if any(map(is_id_name, table.columns)) or _TOPIC_STEM.fullmatch(row_stem):
        return False
    if series:
        return bool(_WORD_STEM.fullmatch(row_stem)) or _weights_fall_down_columns(table)
    columns = _word_columns(table)  # Perhaps each is headed by its topic's name.
    has_labels = any(is_label_name(c) or are_lists(table.sample(c)) for c in columns)
    return len(columns) > 1 and not has_labels and set(table.columns[1:]) <= set(columns)


def _weights_fall_down_columns(table: Table) -> bool:
    """As under `Word 0, Weight 0, Word 1, Weight 1`, where the numbers are the topics'."""
    columns = [c for c in table.columns if table.is_numeric(c) and not holds_ids(table, c)]
    weights = [[number or 0.0 for number in table.number_cells(column)] for column in columns]
    down = all(a >= b for column in weights for a, b in pairwise(column))
    return down and any(a < b for row in zip(*weights, strict=True) for a, b in pairwise(row))


def read_topic_columns(source: LabelInput) -> Clusters:
    table = _table_of_words(source)
    columns = enumerate(_word_columns(table))
    topics = _series(table)[1] or {c if table.has_header else str(n): c for n, c in columns}
    if unread := set(filter(_ANY_TOPIC.fullmatch, _word_columns(table))) - set(topics.values()):
        raise source.error(f"{listed(sorted(unread), 1)} may be another run's; give each a file")
    if table.has_header:
        source.columns["cluster"] = tuple(topics.values())
    cells = map(table.cells, topics.values())  # A single row may hold whole lists.
    lists = (some[0] if len(table) == 1 else _words(source, some) for some in cells)
    return clusters_of(source, zip(topics, lists, strict=True))


def is_word_rows(source: LabelInput) -> bool:
    if not (table := source.table) or source.label_column:
        return False
    if table.has_header:
        return bool(_series(table)[1])
    if len(columns := _word_columns(table)) < 2:
        return columns == table.columns
    # Two columns may be a cluster's name and one of its labels.
    are_words = len(columns) > 2 or 2 * len(set(table.cells(columns[0]))) > len(table)
    return are_words and not any(are_lists(table.sample(column)) for column in columns)


def read_word_rows(source: LabelInput) -> Clusters:
    if source.table is None:  # A printed list on each line.
        return read_lists(source)
    table = source.require_table()
    stem, series = _series(table)
    names = id_column(source, table, columns := list(series.values()) or _word_columns(table))
    if not (columns := [column for column in columns if column != names]):
        raise source.error("found no columns of words; add some, or name another format")
    ids = [topic_number(cluster) or cluster for cluster in row_ids(table, names)]
    rows = list(zip(*map(table.cells, columns), strict=True))
    mark = "; " if table.separator == ";" else ", "
    lines = [mark.join(str(cell) for cell in row if cell != "") for row in rows]
    if not source.format:
        _refuse_other_text(source, lines)
    # Programs write no space after a CSV's comma, so such a comma may be part of a name.
    is_typed = mark in source.opening and not re.search('(?m)\t|(?:^|,)"', source.opening)
    if not series and (len(columns) == 1 or is_typed or ": " in lines[0].partition(",")[0]):
        entries = zip(ids, lines, strict=True) if names else numbered(source, lines)
        return clusters_of(source, entries)
    lists = [_words(source, row) for row in rows]
    is_unnamed = not names or (names == table.index_column and table.is_numeric(names))
    if is_unnamed and not _WORD_STEM.fullmatch(stem):
        _refuse_doubtful_rows(source, _table_of_words(source), lists)
    if table.has_header:
        source.columns["label"] = tuple(columns)
    merged = merge_rows(source, table, ids, lists, columns)
    return {cluster: ClusterLabels(labels) for cluster, labels in merged.items()}


def _words(source: LabelInput, cells: Iterable[Any]) -> Labels:
    """A row or column with a label in each cell, perhaps with its weight."""
    filled = [cell for cell in cells if cell != ""]
    text = "\n".join(map(str, filled))
    pairs = parse_printed_values(text, source.name) if text.startswith("(") else None
    if weighted := pairs or weighted_words(text):
        return tuple(parse_value(source, weighted, source.name))
    values = (parse_value(source, cell, source.name) for cell in filled)
    return tuple(x for value in values for x in ([value] if isinstance(value, str) else value))


def _refuse_other_text(source: LabelInput, lines: Sequence[str]) -> None:
    """Any text splits into rows of words, so this format must not take just any."""
    is_prose = most(map(_SENTENCE_END.search, lines), 1 / 3)
    if is_prose or not any(re.search(r"[\s,，、|_](?![\s\d.]*$)", line) for line in lines):
        raise source.error(
            f"this looks like {'prose' if is_prose else 'one list of words'}; write lines like "
            f"'Topic 0: tea, cup', or give {option('format', 'word-rows')} if each is a cluster"
        )


def _stands_apart(lines: Iterable[Sequence[Any]]) -> bool:
    """A first line of `Sport, Politics` beside words in lower case may be names."""
    first, *others = ([str(cell) for cell in line if cell] for line in lines)
    words = (word for line in others for word in line)
    return most(word[0].isupper() for word in first) and most(map(str.islower, words))


def _table_of_words(source: LabelInput) -> Table:
    table = source.require_table()
    if table.header_is_guess and _stands_apart(zip(*map(table.cells, table.columns), strict=True)):
        raise source.given.table(ragged=True).ask_header()
    return table


def _refuse_doubtful_rows(source: LabelInput, table: Table, rows: Sequence[Labels]) -> None:
    """Headings such as `0, 1, 2` do not say which way a topic runs, and no topic repeats a word."""
    if source.format:
        return
    by_row, by_column = option("format", "word-rows"), option("format", "topic-columns")
    if table.has_header or any(len(set(words)) < len(words) for words in rows):
        raise source.error(f"is a row or a column a topic? Give {by_row} or {by_column}")
    if _stands_apart([first := [row[0] for row in rows if row], *(row[1:] for row in rows)]):
        remedy = f"give {option('cluster_column', '1')} if so, and otherwise {by_row}"
        raise source.error(f"cannot tell if {listed(first, 2)} name their rows; {remedy}")
    if len(rows) > len(table.columns):
        source.note(f"read each row as a topic; if each column is one, give {by_column}")


def _matrix_layout(table: Table) -> tuple[str | None, list[str], bool, bool]:
    """The column that names the rows, the others, and whether rows or columns are the words."""
    first = table.columns[0]
    # A name alone does not make ids, since a column of weights may well be headed "topic".
    named = (column for column in table.columns if is_id_name(column) and holds_ids(table, column))
    ids = next((c for c in named if len(set(table.cells(c))) == len(table)), None)
    ids = first if first == table.index_column or not table.is_numeric(first) else ids
    columns = [column for column in table.columns if column != ids]
    names = table.sample(ids) if ids and not table.is_numeric(ids) else []
    if not table.has_header or not all(map(table.is_numeric, columns[:100])) or are_lists(names):
        return ids, columns, False, False
    stem, series = numbered_series(columns)
    are_topics = len(series) == len(columns) and (len(columns) > 1 or _TOPIC_STEM.match(stem))
    are_topics = are_topics or (ids == table.index_column and len(table) > len(columns) > 1)
    in_rows = bool(are_topics) and len(numbered_series(names)[1]) < len(names)
    # A vocabulary outnumbers its topics, which a table of sizes and scores does not.
    return ids, columns, in_rows, len(columns) > max(2, len(table), len(series))


def is_matrix(source: LabelInput) -> bool:
    return bool(source.table and any(_matrix_layout(source.table)[2:]))


def read_matrix(source: LabelInput) -> Clusters:
    ids, columns, are_rows_words, _ = _matrix_layout(table := source.require_table())
    weights: Iterable[Any] = map(table.number_cells, columns)
    if ids and are_rows_words:
        series = numbered_series(columns)[1]
        topics, words = list(series) if len(series) == len(columns) else columns, table.cells(ids)
        source.columns["word"] = ids
    else:
        topics, words = [topic_number(topic) or topic for topic in row_ids(table, ids)], columns
        weights = zip(*weights, strict=True)
    heaviest = (heaviest_words(row, words, source.top or MODEL_WORDS) for row in weights)
    return clusters_of(source, zip(topics, heaviest, strict=False))  # There may be no weights.
