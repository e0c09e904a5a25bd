"""Tables with a word in each cell: a row for each topic, or a column for each."""

import re
from collections.abc import Sequence
from itertools import pairwise

from goldkey.errors import InputError, option
from goldkey.labels.cluster_labels import OUTLIERS
from goldkey.labels.readers.cells import labels_of_cells
from goldkey.labels.readers.grid import Column, Grid
from goldkey.labels.readers.names import (
    TOPIC_WORD,
    is_id_name,
    is_label_name,
    numbered_series,
    topic_number,
)
from goldkey.labels.readers.repeats import merge_lists
from goldkey.labels.readers.roles import id_column, row_ids
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.labels.readers.values import clusters_of, with_ids

_SENTENCE_END = re.compile(r" \w{3,30}[.!?](?: |$)|。")
_STARTS_WITH_ID = re.compile(rf"(?i){TOPIC_WORD}[ _#]*+-?\d++:")
_WORD_STEM = re.compile(r"(?:top.?)?(?:word|term|label|keyword|token|rank|top|w|kw)")


def _series(grid: Grid) -> tuple[str, dict[str, Column]]:
    """The stem of text columns named like `Word 1` and `Word 2`, and each by its number."""
    columns = [column for column in grid.text_columns if not column.is_unnamed]
    stem, numbers = numbered_series([column.name for column in columns])
    if not re.search(f"{TOPIC_WORD}$", stem):  # Top 5 words and Top 10 words are rival lists.
        numbers = {place: n for place, n in numbers.items() if not columns[place].holds_lists}
    are_numbered = len(numbers) > 1 or re.fullmatch(TOPIC_WORD, stem) or _WORD_STEM.fullmatch(stem)
    in_order = sorted(numbers.items(), key=lambda numbered: int(numbered[1]))
    return stem, {n: columns[place] for place, n in in_order} if are_numbered else {}


def _repeats_in(lists: Sequence[Sequence[object]]) -> bool:
    filled = (labels_of_cells(cells, "the table", split=False) for cells in lists)
    return any(len(set(cells)) < len(cells) for cells in filled)


def _topics_are_columns(columns: Sequence[Column]) -> bool | None:
    """A topic holds no word twice, while topics share words. None if that does not tell."""
    in_a_row = _repeats_in(list(zip(*(column.cells for column in columns), strict=True)))
    in_a_column = _repeats_in([column.cells for column in columns])
    return None if in_a_row == in_a_column else in_a_row


def _weights_fall_down_columns(grid: Grid) -> bool:
    columns = [c for c in grid.columns if c.is_numeric and not c.holds_ids]
    weights = [[number or 0.0 for number in column.numbers] for column in columns]
    down = all(a >= b for column in weights for a, b in pairwise(column))
    across = all(a >= b for row in zip(*weights, strict=True) for a, b in pairwise(row))
    return down and not across


def _which_way(source: LabelInput) -> InputError:
    return InputError(
        f"{source.name}: cannot tell whether a row or a column is a topic; "
        f"give {option('format', 'word-rows')} or {option('format', 'topic-columns')}"
    )


def _is_topic_columns(source: LabelInput) -> bool:
    grid = source.grid
    if not grid or not grid.has_header or source.cluster_column or source.label_column:
        return False
    stem, series = _series(grid)
    if series and re.search(f"{TOPIC_WORD}$", stem):
        return True
    rows = grid.row_names
    if any(is_id_name(c.name) for c in grid.columns) or (rows and rows.is_text and rows.holds_ids):
        return False
    if series and _WORD_STEM.fullmatch(stem):
        return _weights_fall_down_columns(grid)
    if series and rows and rows.is_text:
        return bool(_WORD_STEM.fullmatch(numbered_series(rows.cells)[0]))
    if OUTLIERS in series:
        return True
    if series:
        if (are_columns := _topics_are_columns(list(series.values()))) is None:
            raise _which_way(source)
        return are_columns
    columns = grid.text_columns  # Perhaps each is headed by its topic's name.
    if len(columns) < 2 or any(c.holds_lists or is_label_name(c.name) for c in columns):
        return False
    return len(columns) + bool(rows) == len(grid.columns) and not _repeats_in(
        [c.cells for c in columns]
    )


@FORMATS.register("topic-columns", _is_topic_columns)
def read_topic_columns(source: LabelInput) -> Clusters:
    grid = source.require_grid()
    topics = list(_series(grid)[1].items()) or [
        (column.name if grid.has_header else str(place), column)
        for place, column in enumerate(grid.text_columns)
    ]
    if grid.has_header:
        source.columns["cluster"] = tuple(column.name for _, column in topics)
    return clusters_of(
        source,
        ((n, labels_of_cells(c.cells, grid.name, split=c.has_separators)) for n, c in topics),
    )


def _is_word_rows(source: LabelInput) -> bool:
    if not (grid := source.grid) or source.label_column:
        return False
    if grid.has_header:
        return bool(_series(grid)[1])
    columns = grid.text_columns
    if source.cluster_column or not columns or (grid.row_names and len(columns) == 1):
        return False
    if len(columns) == 2 and not grid.row_names:  # Perhaps a cluster's name, then its labels.
        names, labels = columns
        if (labels.holds_lists and not names.holds_lists) or 2 * names.distinct <= grid.height:
            return False
    _refuse_other_text(source, grid)
    if len(columns) > 1 and _topics_are_columns(columns):
        raise _which_way(source)
    return True


def _refuse_other_text(source: LabelInput, grid: Grid) -> None:
    """Any text splits into rows of words, so this format must not take just any."""
    cells = (cell for column in grid.text_columns for cell in column.filled)
    is_prose = 3 * sum(bool(_SENTENCE_END.search(cell)) for cell in cells) > grid.height
    is_one_list = len(grid.text_columns) == 1 and not any(
        re.search(r"[\s,，、|_](?![\s\d.]*$)", cell) for cell in grid.text_columns[0].filled
    )
    if is_prose or is_one_list:
        raise InputError(
            f"{source.name} looks like {'prose' if is_prose else 'one list of words'}, not labels; "
            f"write lines like 'Topic 0: tea, cup', or give {option('format', 'word-rows')} "
            "if each line is a cluster"
        )


@FORMATS.register("word-rows", _is_word_rows)
def read_word_rows(source: LabelInput) -> Clusters:
    grid = source.require_grid()
    columns = list(_series(grid)[1].values()) or grid.text_columns
    if not columns:
        raise source.is_not("a table of words")
    names = id_column(source, grid, columns) if grid.has_header else grid.row_names
    if len(columns) == 1 and not names:
        return clusters_of(source, with_ids(columns[0].cells), fewest_words=3)
    if not names and all(_STARTS_WITH_ID.match(str(cell)) for cell in grid.columns[0].cells):
        lines = zip(*(column.cells for column in grid.columns), strict=True)
        return clusters_of(source, with_ids([", ".join(map(str, line)) for line in lines]))
    if grid.has_header:
        source.columns["label"] = tuple(column.name for column in columns)
    elif not names and _topics_are_columns(columns) is None and grid.height > len(columns):
        source.notes.append(
            f"{source.name}: read each row as a topic; "
            f"if each column is one, give {option('format', 'topic-columns')}"
        )
    rows = zip(*(column.cells for column in columns), strict=True)
    split = any(column.has_separators for column in columns)
    lists = [
        labels_of_cells(row, grid.where(number), split=split) for number, row in enumerate(rows)
    ]
    ids = [topic_number(cluster) or cluster for cluster in row_ids(grid, names)]
    return clusters_of(source, merge_lists(source, ids, lists, [names, *columns]).items())
