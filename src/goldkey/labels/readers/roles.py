"""Which column of a table holds the clusters' ids, and which their labels."""

import re
from collections.abc import Sequence

from goldkey.errors import InputError, quoted
from goldkey.labels.cluster_labels import cluster_id
from goldkey.labels.readers.cells import is_blank
from goldkey.labels.readers.grid import Column, Grid
from goldkey.labels.readers.names import (
    ID_COLUMNS,
    LABEL_COLUMNS,
    NAME_COLUMNS,
    TOPIC_WORD,
    is_id_name,
    is_label_name,
    names_words,
    topic_number,
)
from goldkey.labels.readers.source import LabelInput


def id_column(source: LabelInput, grid: Grid, taken: Sequence[Column]) -> Column | None:
    found: Column | None
    if source.cluster_column:
        found = grid.named(source.cluster_column, "cluster_column")
    else:
        rivals = [c for n, c in enumerate(grid.columns) if n < 2 or is_id_name(c.name)]
        free = [column for column in rivals if column not in taken and not column.holds_lists]
        found = (
            _first_tier(grid, "cluster_column", free, ID_COLUMNS)
            or _ids_by_topic_word(grid, taken)
            or _ids_by_shape(grid, free)
        )
    if found and not found.is_unnamed:
        source.columns["cluster"] = found.name
    return found


def _ids_by_topic_word(grid: Grid, taken: Sequence[Column]) -> Column | None:
    found = [c for c in grid.columns if grid.has_header and c not in taken and _numbers_topics(c)]
    return _first_tier(grid, "cluster_column", found, [[column.key for column in found]])


def _numbers_topics(column: Column) -> bool:
    """Numbers under a name like `lda_topic`; or `Topic1` and its like, as pyLDAvis lists them."""
    if re.fullmatch(rf"\w+ {TOPIC_WORD}(?: id| number| num)?", column.key):
        return column.holds_ids
    if not column.is_text or is_label_name(column.name) or not topic_number(column.filled[-1]):
        return False
    return 2 * sum(bool(topic_number(cell)) for cell in column.filled) > len(column.filled)


def _ids_by_shape(grid: Grid, free: Sequence[Column]) -> Column | None:
    """The first column, past a saved index, if its cells are ids or it stands before lists."""
    first, *rest = grid.columns
    if grid.has_header and first.is_unnamed and len(rest) > 1 and rest[0] in free:
        is_ids = rest[0].counts_up or (rest[0].holds_ids and rest[0].name == "0")
        if is_ids:
            return rest[0]
    if first not in free or not rest:
        return None
    if first.is_numeric:  # Under a heading of its own, it may as well hold sizes.
        return first if first.holds_ids and (first.is_unnamed or first.counts_up) else None
    is_name = not is_label_name(first.name) and sum(c.is_text for c in rest) == 1
    return first if first is grid.row_names or is_name or not grid.has_header else None


def label_column(grid: Grid, names: Column | None) -> Column:
    texts = [c for c in grid.columns if c.is_text and c is not names and not c.is_unnamed]
    texts = texts or [column for column in grid.text_columns if column is not names]
    if not texts:
        raise InputError(f"{grid.name} holds no labels, only numbers; give each cluster's words")
    named = [c for c in grid.columns if any(c.key in tier for tier in LABEL_COLUMNS)]
    if named and not any(is_label_name(column.name) for column in texts):
        raise grid.ask(f"has no labels in {quoted(named[0].name)}", "label_column", texts)
    if not any(is_label_name(column.name) for column in texts):
        grid.refuse_stray_text(texts[0])
    word_lists = [column.key for column in texts if names_words(column.name)]
    tiers = [*LABEL_COLUMNS, word_lists, NAME_COLUMNS, [column.key for column in texts]]
    return _first_tier(grid, "label_column", texts, tiers) or texts[0]


def _first_tier(
    grid: Grid, parameter: str, columns: Sequence[Column], tiers: Sequence[Sequence[str]]
) -> Column | None:
    for tier in tiers:
        if len(found := [column for column in columns if column.key in tier]) > 1:
            raise grid.ask("has several columns that could serve", parameter, found)
        if found:
            return found[0]
    return None


def row_ids(grid: Grid, column: Column | None) -> list[str]:
    if column is None:
        for other in grid.text_columns:  # BERTopic's Name starts with the id.
            if all(re.match(r"-?\d+_", str(cell)) for cell in other.cells):
                return [cluster_id(cell.partition("_")[0]) for cell in other.cells]
        return [str(row) for row in range(grid.height)]
    if len(column.filled) < len(column.cells):
        row = list(map(is_blank, column.cells)).index(True)
        raise InputError(f"{grid.where(row)}: the cluster is empty; fill it in or remove the row")
    names = list(map(str, column.cells))
    ids = {name: cluster_id(name) for name in set(names)}
    return [ids[name] for name in names]
