"""Tables with one column of labels, and a row for each cluster, label, time or document."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from goldkey.errors import option, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers import headings
from goldkey.labels.readers.headings import (
    CLUSTER_COLUMNS,
    MODELS_CLUSTER,
    TOPIC_WORD,
    topic_number,
)
from goldkey.labels.readers.source import MODEL_WORDS, Clusters, LabelInput
from goldkey.labels.readers.values import Labels, are_lists, label_lists, parse_value
from goldkey.tables.names import TEXT_COLUMNS, Like, column_key, most
from goldkey.tables.numbers import is_number
from goldkey.tables.roles import Role, assign, holds_texts
from goldkey.tables.table import Table

# Any word of a column's name may be one of these.
_SLICE = r"time\w*|date|year|month|week|day|period|slice|bin|class"
_RUN = "run|model|method|algorithm|seed|k|(?:n|num|of) (?:topic|cluster)s"
_RANK, _COUNT = "rank|position", r"freq\w*|count"
_WEIGHT = r"weight|score|beta|phi|prob\w*|importance|relevance|c?(?:tf)?idf|^value"

_OWN_ID = re.compile(rf"(?i)(-?\d+)_|{TOPIC_WORD}[ _#]*+(-?\d+):")
"""How a name may start: BERTopic's `3_tea_cup`, or `Topic 3: Tea`."""


def read_table(source: LabelInput) -> Clusters:
    table = source.require_table()
    given = source.label_column and table.column(source.label_column, "label_column")
    if not (texts := [column for column in text_columns(table) if not table.is_numeric(column)]):
        raise source.error("the table holds no labels, only numbers; give each cluster's words")
    lists = [column for column in texts if are_lists(table.sample(column))]
    names = id_column(source, table, [given] if given else texts if len(texts) == 1 else lists)
    rivals = texts if table.has_header else lists or texts
    rivals = [column for column in rivals if holds_texts(table, column)] or rivals
    role = replace(headings.LABEL, fits=lambda _, c: c in texts, candidate=lambda _, c: c in rivals)
    labels = assign(table, [role], {role.option: given}, [names])[role.option]
    source.columns["label"], ids = labels, row_ids(table, names)
    if len(table.columns) > 1 and not (names or labels in lists or _names_rows(table, labels)):
        remedy = f"add a cluster column, or name it with {option('cluster_column')}"
        raise source.error(f"cannot tell whose labels these are; {remedy}")
    is_bare = not (given or labels in lists or headings.is_label_name(labels))
    if is_bare and len(table.columns) > len(table) + 2 and " " not in "".join(table.sample(labels)):
        remedy = f"mend or remove it, or give {option('label_column', labels)} if it holds names"
        raise source.error(f"this may be a matrix, but {quoted(labels)} holds text; {remedy}")
    if not given and column_key(labels) in TEXT_COLUMNS and len(set(ids)) < len(ids):
        raise source.error("the table holds documents, not labels; describe the clusters first")
    others = [c for c in table.columns_named(["discriminating"]) if not table.is_marks(c)]
    unique = _read_column(source, table, ids, others[0]) if others and labels not in others else {}
    descriptive = _read_column(source, table, ids, labels)
    return {c: ClusterLabels(found, unique.get(c)) for c, found in descriptive.items()}


def _names_rows(table: Table, column: str) -> bool:
    """A `label` that repeats is a document's class, and one with a weight may be a keyword."""
    cells, weights = table.sample(column), _named(_WEIGHT, table.columns)
    is_own_label = column in Like(r"(?:\w+ )?label") and len(set(cells)) == len(cells)
    return column in headings.NAME or (is_own_label and not weights)


def text_columns(table: Table) -> list[str]:
    """Those with any word, as a topic's words may be years."""
    return [column for column in table.columns if not all(map(is_number, table.sample(column)))]


def holds_ids(table: Table, column: str) -> bool:
    """Whole numbers, or `Topic 3` and the like."""
    return most(map(topic_number, table.sample(column)))


def _counts_up(table: Table, column: str) -> bool:
    """Ids that start at 1 or below and leave few numbers out, as sizes and years do not."""
    ids = set(map(int, filter(None, map(topic_number, set(map(str, table.cells(column)))))))
    return holds_ids(table, column) and min(ids) <= 1 and max(ids) <= 1.5 * len(ids)


def id_column(source: LabelInput, table: Table, taken: Sequence[str]) -> str | None:
    """The column of cluster ids, other than those `taken` by the labels."""
    numbered = [c for c in table.columns if table.has_header and holds_ids(table, c)]
    worded = [column_key(column) for column in numbered if not table.is_numeric(column)]
    models = [column_key(column) for column in numbered if column in MODELS_CLUSTER]
    role = Role("cluster_column", [*CLUSTER_COLUMNS, models, worded, ["id"]], required=False)
    taken = [column for column in taken if column not in numbered]
    found = assign(table, [role], {role.option: source.cluster_column}, taken).get(role.option)
    if not found and len(table.columns) > 1 and table.columns[0] not in taken:
        found = _first_column(table)
    if found and found not in table.unnamed:
        source.columns["cluster"] = found
    return found


def _first_column(table: Table) -> str | None:
    """The first column, past a saved index, if it numbers or names the rows."""
    first, second, *rest = table.columns
    is_index = first == table.index_column
    if is_index and rest and (holds_ids if second == "0" else _counts_up)(table, second):
        return second
    is_bare = is_index or not table.has_header
    if table.is_numeric(first):
        return first if (holds_ids if is_bare else _counts_up)(table, first) else None
    is_key = len(text_columns(table)) == 2 or len(set(map(str, table.cells(first)))) == len(table)
    return first if is_bare or (is_key and not headings.is_label_name(first)) else None


def row_ids(table: Table, column: str | None) -> list[str]:
    if column is None:
        for cells in map(table.cells, text_columns(table)):
            if all(starts := [_OWN_ID.match(str(cell)) for cell in cells]):
                return [cluster_id(start[1] or start[2]) for start in filter(None, starts)]
        return [str(row) for row in range(len(table))]
    if "" in (names := list(map(str, table.cells(column)))):
        raise table.bad_cell(names.index(""), column, "fill it in or remove the row")
    ids = {name: cluster_id(name) for name in set(names)}
    return [ids[name] for name in names]


def _read_column(source: LabelInput, table: Table, ids: list[str], name: str) -> dict[str, Labels]:
    values = [  # Most cells of a long table are one word, which needs no parsing.
        x if isinstance(x, str) and x.isalpha() else parse_value(source, x, table.where(n), ids[n])
        for n, x in enumerate(table.cells(name))
    ]
    is_singular = column_key(name) == "label" or name in headings.ONE_KEYWORD
    if len(set(ids)) < len(ids) and (is_singular or not are_lists(table.sample(name))):
        lists = [(x,) * bool(x) if isinstance(x, str) else x for x in values]  # A label a row.
    else:
        lists = label_lists(source, values, "" if name in table.unnamed else name)
    return merge_rows(source, table, ids, lists, [name])


def merge_rows(
    source: LabelInput, table: Table, ids: Sequence[str], lists: Sequence[Labels], used: list[str]
) -> dict[str, Labels]:
    """One list for each cluster, however many rows it has. `used` holds the labels' columns."""
    rows: dict[str, list[Labels]] = {cluster: [] for cluster in ids}
    others = [c for c in table.columns if c not in used and c != source.columns.get("cluster")]
    is_row_per_label = max(map(len, lists)) == 1 and len(rows) < len(ids)
    for row in _best_first(source, table, others) if is_row_per_label else range(len(ids)):
        rows[ids[row]].append(lists[row])
    if (cluster := next((c for c in rows if rows[c][1:] != rows[c][:-1]), None)) is None:
        return {c: found[0] for c, found in rows.items()}  # As with a row for each document.
    slices, order = _named(_SLICE, others), source.columns.get("order")
    suspects = _named(_RUN, others) if slices else [c for c in others if c != order]
    run = next((column for column in suspects if _parts_runs(table, column, ids, lists)), "")
    if run or not (is_row_per_label or slices):
        apart = f"column {quoted(run)} tells them apart, so " if run else ""
        raise source.error(f"cluster {cluster} has several sets of labels; {apart}give each a file")
    if not is_row_per_label:
        source.note(f"joined the labels of every {quoted(slices[0])}")
        return {c: _most_prominent_first(found) for c, found in rows.items()}
    merged = {c: tuple(dict.fromkeys(chain(*found))) for c, found in rows.items()}
    # With every word under every topic, this is a topic-word matrix in long form.
    is_matrix = order and len(set(map(frozenset, merged.values()))) == 1
    count = (source.top or MODEL_WORDS) if is_matrix and len(rows) > 1 else None
    return {c: labels[:count] for c, labels in merged.items()}


def _best_first(source: LabelInput, table: Table, columns: Sequence[str]) -> Sequence[int]:
    """The rows by a column of ranks or weights, if there is one. Those that lack it come last."""
    numeric = [column for column in columns if table.is_numeric(column)]
    ranks, counts = _named(_RANK, numeric), _named(_COUNT, numeric)
    bare = [c for c in numeric if not table.has_header and not holds_ids(table, c)]  # MALLET's
    if not (by := next(iter(ranks + _named(_WEIGHT, numeric) + counts + bare), None)):
        return range(len(table))
    source.columns["order"] = by
    numbers = table.number_cells(by, are_counts=by in ranks + counts)
    keys = [math.inf if x is None else x if ranks else -x for x in numbers]
    return sorted(range(len(table)), key=keys.__getitem__)


def _parts_runs(table: Table, column: str, ids: Sequence[str], lists: Sequence[Labels]) -> bool:
    """It is named like `seed` and varies in a cluster; or it alone parts rows that repeat."""
    cells = list(map(str, table.cells(column)))
    if _named(_RUN, [column]):
        return len(set(zip(ids, cells, strict=True))) > len(set(ids))
    keys = [] if 2 * len(set(cells)) > len(cells) else list(zip(ids, lists, strict=True))
    return len(set(keys)) < len(keys) == len(set(zip(keys, cells, strict=True)))


def _named(words: str, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if re.search(rf"\b(?:{words})\b", column_key(column))]


def _most_prominent_first(lists: Sequence[Labels]) -> Labels:
    """By the sum of a label's reciprocal ranks, so that the order of the rows does not matter."""
    prominence = Counter[str]()
    for labels in lists:  # Whole numbers add up the same in any order.
        prominence.update({label: 10**12 // rank for rank, label in enumerate(labels, 1)})
    return tuple(sorted(prominence, key=lambda label: (-prominence[label], label)))
