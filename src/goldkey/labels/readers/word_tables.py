"""Tables with a word in each cell, a row or a column being a topic; and tables of weights."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from goldkey.errors import InputError, listed, option
from goldkey.labels.cluster_labels import OUTLIERS
from goldkey.labels.readers import headings
from goldkey.labels.readers.headings import TOPIC_WORD, is_id_name, is_label_name, numbered_series
from goldkey.labels.readers.lists import numbered, read_lists
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.splitting import are_lists, most
from goldkey.labels.readers.table import holds_ids, id_column, merge_rows, row_ids, text_columns
from goldkey.labels.readers.values import Labels, clusters_of, parse_value, weighted_words
from goldkey.tables.table import Table
from goldkey.topic_models.weights import heaviest_words

_SENTENCE_END = re.compile(r" \w{3,30}[.!?](?: |$)|。")
_TOPIC_STEM = re.compile(f".*{TOPIC_WORD}")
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
    is_series = len(series) > 1 or re.fullmatch(TOPIC_WORD, stem) or _WORD_STEM.fullmatch(stem)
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
    if len(columns) < 2 or any(is_label_name(c) or are_lists(table.sample(c)) for c in columns):
        return False
    return set(table.columns[1:]) <= set(columns)


def _weights_fall_down_columns(table: Table) -> bool:
    """As under `Word 0, Weight 0, Word 1, Weight 1`, where the numbers are the topics'."""
    columns = [c for c in table.columns if table.is_numeric(c) and not holds_ids(table, c)]
    weights = [[number or 0.0 for number in table.number_cells(column)] for column in columns]
    down = all(a >= b for column in weights for a, b in pairwise(column))
    return down and any(a < b for row in zip(*weights, strict=True) for a, b in pairwise(row))


def read_topic_columns(source: LabelInput) -> Clusters:
    table = _table_of_words(source)
    topics = _series(table)[1] or {
        column if table.has_header else str(place): column
        for place, column in enumerate(_word_columns(table))
    }
    if table.has_header:
        source.columns["cluster"] = tuple(topics.values())
    cells = map(table.cells, topics.values())  # A single row may hold whole lists.
    lists = (some[0] if len(table) == 1 else _words(source, some) for some in cells)
    return clusters_of(source, zip(topics, lists, strict=True))


def is_word_rows(source: LabelInput) -> bool:
    table = source.table
    if not table or source.label_column:
        return False
    if table.has_header:
        return bool(_series(table)[1])
    columns = _word_columns(table)
    if len(columns) < 2:
        return columns == table.columns
    if any(are_lists(table.sample(column)) for column in columns):
        return False
    # Two columns may be a cluster's name and one of its labels.
    return len(columns) > 2 or 2 * len(set(table.cells(columns[0]))) > len(table)


def read_word_rows(source: LabelInput) -> Clusters:
    if source.table is None:  # A printed list on each line.
        return read_lists(source)
    table = source.require_table()
    stem, series = _series(table)
    columns = list(series.values()) or _word_columns(table)
    names = id_column(source, table, columns)
    columns = [column for column in columns if column != names]
    rows = list(zip(*map(table.cells, columns), strict=True))
    lines = [", ".join(str(cell) for cell in row if cell != "") for row in rows]
    if not source.format:
        _refuse_other_text(source, lines)
    # Programs write no space after a CSV's comma, so such a comma may be part of a name.
    is_typed = ", " in source.opening and not re.search('[\t"]', source.opening)
    ids = [headings.topic_number(cluster) or cluster for cluster in row_ids(table, names)]
    if not series and (len(columns) == 1 or is_typed or ": " in lines[0].partition(",")[0]):
        entries = zip(ids, lines, strict=True) if names else numbered(source, lines)
        return clusters_of(source, entries, fewest_words=3)
    if names in (None, table.index_column) and not _WORD_STEM.fullmatch(stem):
        _refuse_doubtful_rows(source, _table_of_words(source), rows, names)
    if table.has_header:
        source.columns["label"] = tuple(columns)
    lists = [_words(source, row) for row in rows]
    return clusters_of(source, merge_rows(source, table, ids, lists, columns).items())


def _words(source: LabelInput, cells: Iterable[Any]) -> Labels:
    """A row or column with a label in each cell, perhaps with its weight."""
    filled = [cell for cell in cells if cell != ""]
    if weighted := weighted_words("\n".join(map(str, filled))):
        return tuple(word.strip() for word, _ in weighted)
    values = (parse_value(source, cell, source.name) for cell in filled)
    return tuple(x for value in values for x in ([value] if isinstance(value, str) else value))


def _refuse_other_text(source: LabelInput, lines: Sequence[str]) -> None:
    """Any text splits into rows of words, so this format must not take just any."""
    is_prose = 3 * sum(bool(_SENTENCE_END.search(line)) for line in lines) > len(lines)
    if is_prose or not any(re.search(r"[\s,，、|_](?![\s\d.]*$)", line) for line in lines):
        raise InputError(
            f"{source.name} looks like {'prose' if is_prose else 'one list of words'}, not labels; "
            f"write lines like 'Topic 0: tea, cup', or give {option('format', 'word-rows')} "
            "if each line is a cluster"
        )


def _stands_apart(first: Sequence[Any], others: Iterable[Sequence[Any]]) -> bool:
    """`Sport, Politics` beside words in lower case may be names, which is worth a question."""
    words = (str(cell) for cells in others for cell in cells if cell)
    return most(str(x)[:1].isupper() for x in first if x) and most(x.islower() for x in words)


def _table_of_words(source: LabelInput) -> Table:
    table = source.require_table()
    first, *others = zip(*map(table.cells, table.columns), strict=True)
    if table.header_is_guess and _stands_apart(first, others):
        raise source.given.table(ragged=True).ask_header()
    return table


def _refuse_doubtful_rows(
    source: LabelInput, table: Table, rows: Sequence[Sequence[Any]], names: str | None
) -> None:
    """Headings such as `0, 1, 2` do not say which way a topic runs, and no topic repeats a word."""
    if source.format or (names and not table.is_numeric(names)):
        return
    repeats = any(len(set(words)) < len(words) for words in (_words(source, row) for row in rows))
    if table.has_header or repeats:
        raise InputError(
            f"{source.name}: cannot tell whether a row or a column is a topic; "
            f"give {option('format', 'word-rows')} or {option('format', 'topic-columns')}"
        )
    first, *others = zip(*rows, strict=True)
    if _stands_apart(first, others):
        raise InputError(
            f"{source.name}: cannot tell if {listed(first, 2)} name their rows; give "
            f"{option('cluster_column', '1')} if so, and otherwise {option('format', 'word-rows')}"
        )
    if len(first) > len(others) + 1:
        source.notes.append(
            f"{source.name}: read each row as a topic; "
            f"if each column is one, give {option('format', 'topic-columns')}"
        )


def _matrix_ids(table: Table) -> str | None:
    """A first column that names the rows, or one anywhere that is named as ids and counts them.

    The name alone does not decide, since a column of weights may well be headed "topic".
    """
    first = table.columns[0]
    if first == table.index_column or not table.is_numeric(first):
        return first
    named = (column for column in table.columns if is_id_name(column) and holds_ids(table, column))
    return next((c for c in named if len(set(table.cells(c))) == len(table)), None)


def _matrix_words(table: Table) -> str | None:
    """Whether the words of a table of weights name its "rows" or its "columns"."""
    ids = _matrix_ids(table)
    columns = [column for column in table.columns if column != ids]
    if not table.has_header or not columns or not all(map(table.is_numeric, columns[:100])):
        return None
    stem, series = numbered_series(columns)
    names = table.sample(ids) if ids and not table.is_numeric(ids) else []
    if len(numbered_series(names)[1]) < len(names) and not are_lists(names):
        are_topics = len(series) == len(columns) and (len(columns) > 1 or _TOPIC_STEM.match(stem))
        if are_topics or (ids == table.index_column and len(table) > len(columns) > 1):
            return "rows"
    # A vocabulary outnumbers its topics, which a table of sizes and scores does not.
    is_wide = len(columns) > max(2, len(table), len(series)) and not are_lists(names)
    return "columns" if is_wide else None


def is_matrix(source: LabelInput) -> bool:
    return bool(source.table and _matrix_words(source.table))


def read_matrix(source: LabelInput) -> Clusters:
    table = source.require_table()
    ids = _matrix_ids(table)
    columns = [column for column in table.columns if column != ids]
    weights = np.array([[n or 0.0 for n in table.number_cells(column)] for column in columns])
    topics, words = row_ids(table, ids), columns
    if ids and _matrix_words(table) == "rows":
        series = numbered_series(columns)[1]
        topics, words = list(series) if len(series) == len(columns) else columns, table.cells(ids)
        source.columns["word"] = ids
    else:
        topics, weights = [headings.topic_number(topic) or topic for topic in topics], weights.T
    heaviest = (heaviest_words(row, words, source.model_words) for row in weights)
    return clusters_of(source, zip(topics, heaviest, strict=True))
