"""Tables with one column of labels."""

from goldkey.errors import InputError
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.readers.cells import labels_of
from goldkey.labels.readers.grid import Column
from goldkey.labels.readers.names import (
    NAME_COLUMNS,
    ONE_LABEL_COLUMNS,
    names_words,
)
from goldkey.labels.readers.repeats import merge_lists, merge_single_labels
from goldkey.labels.readers.roles import id_column, label_column, row_ids
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.labels.readers.values import split_spaced_words
from goldkey.tables.names import TEXT_COLUMNS

_MARKS = {"true", "false", "yes", "no", "y", "n"}


@FORMATS.register("table", lambda source: source.grid is not None)
def read_table(source: LabelInput) -> Clusters:
    """One column of labels, with a row for each cluster or for each label."""
    grid = source.require_grid()
    chosen = grid.named(source.label_column, "label_column") if source.label_column else None
    names = id_column(source, grid, [chosen] if chosen else [])
    labels = chosen or label_column(grid, names)
    if names is None and not labels.holds_lists and labels.key not in NAME_COLUMNS:
        others = [c for c in grid.columns if c is not labels and c.distinct < grid.height]
        if others := [c for c in others if c.is_text or c.holds_ids]:
            raise grid.ask("has no column with a name like 'cluster'", "cluster_column", others)
        raise InputError(f"{source.name} does not say whose labels these are; add a cluster column")
    source.columns["label"] = labels.name
    ids = row_ids(grid, names)
    if not chosen and labels.key in TEXT_COLUMNS and len(set(ids)) < len(ids):
        raise InputError(f"{source.name} holds documents, not labels; describe the clusters first")
    descriptive = _read_column(source, ids, names, labels)
    unique = {}
    for column in grid.text_columns:
        is_marks = all(str(cell).lower() in _MARKS for cell in column.filled)
        if column.key == "discriminating" and column is not labels and not is_marks:
            unique = _read_column(source, ids, names, column)
    return {c: ClusterLabels(found, unique.get(c)) for c, found in descriptive.items()}


def _read_column(
    source: LabelInput, ids: list[str], names: Column | None, column: Column
) -> dict[str, tuple[str, ...]]:
    grid = source.require_grid()
    cells = column.cells
    ids_repeat = len(set(ids)) < len(ids)
    if column.key not in (*NAME_COLUMNS, *ONE_LABEL_COLUMNS):
        fewest = 2 if names_words(column.name) else 3 if column.is_unnamed else 4
        cells = split_spaced_words(source, cells, 4 if ids_repeat else fewest)
    is_row_per_label = ids_repeat and (column.key in ONE_LABEL_COLUMNS or not column.holds_lists)
    lists = [
        (cell,)
        if isinstance(cell, str) and cell.isalpha()  # One word, as in most cells of a long table.
        else labels_of(cell, grid.where(row), cluster, split=not is_row_per_label)
        for row, (cluster, cell) in enumerate(zip(ids, cells, strict=True))
    ]
    merge = merge_single_labels if is_row_per_label else merge_lists
    return merge(source, ids, lists, [names, column])
