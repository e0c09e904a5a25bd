"""A topic-word matrix with its vocabulary: as a pair, a scikit-learn model, or a table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from goldkey.errors import InputError
from goldkey.labels.readers.grid import Column, Grid
from goldkey.labels.readers.names import TOPIC_WORD, is_id_name, numbered_series, topic_number
from goldkey.labels.readers.source import FORMATS, Clusters, LabelInput
from goldkey.labels.readers.values import clusters_of

_MATRIX_ATTRIBUTES = ("components_", "cluster_centers_", "topic_word_")


def is_matrix_with_vocabulary(data: Any) -> bool:
    return _is_two(data) and sum(_matrix_of(part) is not None for part in data) == 1


def _is_two(data: Any) -> bool:
    return isinstance(data, tuple | list) and len(data) == 2


def _is_matrix(source: LabelInput) -> bool:
    if is_matrix_with_vocabulary(source.data):
        return True
    return _is_table_of_weights(source.grid) if source.grid else _matrix_of(source.data) is not None


@FORMATS.register("matrix", _is_matrix)
def read_matrix(source: LabelInput) -> Clusters:
    if source.grid:
        ids, weights, words = _of_table(source, source.grid)
    else:
        weights, words = _of_objects(source)
        ids = range(weights.shape[0])
    return clusters_of(
        source,
        (
            (topic, [words[place] for place in _heaviest(weights[row], source.model_words)])
            for row, topic in enumerate(ids)
        ),
    )


def _heaviest(row: Any, count: int) -> Any:
    """The places of the greatest weights. A word of weight 0 is no part of the topic."""
    weights = np.asarray(row.toarray() if hasattr(row, "toarray") else row, float).ravel()
    places = np.flatnonzero(np.isfinite(weights) & (weights != 0))
    if len(places) > count:
        places = places[weights[places] >= np.partition(weights[places], -count)[-count]]
    return places[np.argsort(-weights[places], kind="stable")[:count]]


def _matrix_of(value: Any) -> Any:
    """The weights in an array, in a model or in a pipeline's last step; else None."""
    if hasattr(value, "named_steps"):
        value = value[-1]
    value = next((getattr(value, a) for a in _MATRIX_ATTRIBUTES if hasattr(value, a)), value)
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        is_even = len(set(map(len, value))) == 1
        if is_even and all(isinstance(cell, float | int) for row in value for cell in row):
            value = np.array(value)
    if getattr(value, "ndim", 0) != 2:
        return None
    value = value.tocsr() if hasattr(value, "tocsr") else np.asarray(value)
    return value if value.dtype.kind in "fiu" else None


def _of_objects(source: LabelInput) -> tuple[Any, Sequence[Any]]:
    model = vocabulary = source.data
    if is_matrix_with_vocabulary(source.data):
        model, vocabulary = sorted(source.data, key=lambda part: _matrix_of(part) is None)
    elif hasattr(model, "named_steps"):
        vocabulary = model[0]
    else:
        vocabulary = getattr(model, "feature_names_in_", None)
    if (weights := _matrix_of(model)) is None or (words := _words_of(vocabulary)) is None:
        raise InputError(
            f"{source.name} holds no labels; give a topic-word matrix with its words, "
            "as in (model.components_, vectorizer.get_feature_names_out())"
        )
    if len(words) not in weights.shape:
        raise InputError(
            f"{source.name}: the matrix is {weights.shape[0]:,} × {weights.shape[1]:,}, but the "
            f"vocabulary has {len(words):,} words; give the one that the model was fitted on"
        )
    return _matrix_of(weights if weights.shape[1] == len(words) else weights.T), words


def _words_of(vocabulary: Any) -> Sequence[Any] | None:
    """From a vectorizer, a list, or a dict from word to column or from column to word."""
    if hasattr(vocabulary, "get_feature_names_out"):
        return list(vocabulary.get_feature_names_out())
    if isinstance(vocabulary, Mapping):
        if all(isinstance(key, Integral) for key in vocabulary):
            return [vocabulary[column] for column in sorted(vocabulary)]
        has_columns = all(isinstance(column, Integral) for column in vocabulary.values())
        return sorted(vocabulary, key=vocabulary.__getitem__) if has_columns else None
    is_ordered = isinstance(vocabulary, Iterable) and not isinstance(vocabulary, str | set)
    return list(vocabulary) if is_ordered else None


def _id_column(grid: Grid) -> Column | None:
    """A first column that names the rows, or one anywhere that is named as ids and counts them.

    The name alone does not decide, since a column of weights may well be headed "topic".
    """
    first = grid.columns[0]
    if first.is_text or first.is_unnamed:
        return first
    named = (column for column in grid.columns if is_id_name(column.name))
    return next((c for c in named if c.counts_up and c.distinct == grid.height), None)


def _weight_columns(grid: Grid) -> list[Column]:
    ids = _id_column(grid)
    return [column for column in grid.columns if column is not ids]


def _has_words_as_rows(grid: Grid, columns: Sequence[Column]) -> bool:
    first = grid.columns[0]
    if not first.is_text or first.holds_ids or len(numbered_series(first.cells)[1]) == grid.height:
        return False
    stem, numbered = numbered_series([column.name for column in columns])
    is_topics = len(numbered) == len(columns) and (len(columns) > 1 or re.match(TOPIC_WORD, stem))
    return bool(is_topics) or (first.is_unnamed and grid.height > len(columns) > 1)


def _is_table_of_weights(grid: Grid) -> bool:
    """A vocabulary outnumbers its topics, which a table of sizes and scores does not."""
    columns = _weight_columns(grid)
    if not grid.has_header or not columns or any(column.is_text for column in columns):
        return False
    are_words = len(numbered_series([column.name for column in columns])[1]) < len(columns)
    is_wide = len(columns) > max(2, grid.height) and not grid.columns[0].holds_lists
    return _has_words_as_rows(grid, columns) or (are_words and is_wide)


def _of_table(source: LabelInput, grid: Grid) -> tuple[Sequence[Any], Any, Sequence[Any]]:
    columns = _weight_columns(grid)
    if not grid.has_header or not columns or any(column.is_text for column in columns):
        raise source.is_not("a table of weights with words as its column or row names")
    weights = np.array([[number or 0.0 for number in column.numbers] for column in columns])
    names = [column.name for column in columns]
    if _has_words_as_rows(grid, columns):
        source.columns["word"] = grid.columns[0].name
        numbers = list(numbered_series(names)[1].values())
        return numbers if len(numbers) == len(names) else names, weights, grid.columns[0].cells
    if (ids := _id_column(grid)) is None:
        return range(grid.height), weights.T, names
    source.columns["cluster"] = ids.name
    return [topic_number(cell) or cell for cell in ids.cells], weights.T, names
