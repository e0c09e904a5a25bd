"""Which column holds the truth, and what its values mean: marks, grades or named classes."""

import re
from collections.abc import Sequence

import polars as pl

from goldkey.arrays import Array
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.readers import columns
from goldkey.rankings.readers.columns import Taken, free, is_plain
from goldkey.tables.names import MARKS, column_key, fold_name
from goldkey.tables.table import Table

SIGNED_MARKS = {**MARKS, "-1": False}
_PREDICTION = re.compile(r"(?i)(?<![a-z])(y?pred|y.?hat|guess|output|decision|estimate)|(?-i:Pred)")
_TRUE = re.compile(r"(?i)(?<![a-z])(true|truth|actual|gold|expected)")


def truth_column(
    table: Table, given: str | None, taken: Taken, positive: Sequence[str]
) -> str | None:
    """The column named for the truth, or else the only one that could be it."""
    if given is not None:
        return table.column(given, "truth")
    named = free(table, taken, columns.TRUTH) or free(table, taken, columns.WEAK_TRUTH)
    if len(named) > 1:  # A `label` that differs from row to row is the item.
        named = [c for c in named if table.is_marks(c) or not _is_mostly_distinct(table, c)]
    if named:
        return table.only(named, "truth")
    others = table.columns_named([*columns.SCORES, *columns.MEASURES, "item", "rank", "count"])
    spare = free(table, [*taken, *others, table.index_column])
    spare = [c for c in spare if is_plain(table, c) and not _PREDICTION.search(c)]
    if positive:
        return table.only([c for c in spare if has_class(table, c, positive)], "truth")
    spare = [column for column in spare if column_key(column) not in columns.ATTRIBUTES]
    marked = [c for c in spare if _is_marks(table, c)] or [c for c in spare if _has_marks(table, c)]
    if len(marked) == 1:  # They may be a model's predictions of the classes in another column.
        may_predict = not column_key(marked[0]).startswith("is ")
        texts = [column for column in columns.text_columns(table, marked) if column in spare]
        marked += [c for c in texts if _TRUE.search(c) or (may_predict and is_binary(table, c))]
    return table.only(marked, "truth")


def is_true_or_predicted(column: str) -> bool:
    return bool(_TRUE.search(column) or _PREDICTION.search(column))


def _is_marks(table: Table, column: str) -> bool:
    sample = set(table.sample(column))
    return bool(sample) and _are_marks(list(sample)) and _are_marks(_values(table, column))


def _has_marks(table: Table, column: str) -> bool:
    """Whether half of it is marks. The other cells are then reported, and not passed over."""
    if table.is_numeric(column) or column_key(column) in columns.KINDS:
        return False
    sample = table.sample(column)
    return 0 < len(sample) <= 2 * sum(_spelling(cell) in MARKS for cell in sample)


def is_binary(table: Table, column: str) -> bool:
    return len(set(table.sample(column))) <= 2 == table.frame[column].n_unique() < len(table)


def has_class(table: Table, column: str, classes: Sequence[str]) -> bool:
    return not set(map(_spelling, classes)).isdisjoint(map(_spelling, _values(table, column)))


def read_marks(
    table: Table, column: str, positive: Sequence[str], notes: list[str], *, expects_grades: bool
) -> Array:
    """Booleans, or for graded marks numbers with 0 for a negative.

    Without `expects_grades`, numbers in a column such as `label` may stand for classes.
    """
    if positive:
        return _in_classes(table, column, positive, notes)
    if (cells := table.frame[column]).dtype == pl.Boolean and not cells.has_nulls():
        return cells.to_numpy()
    values = _values(table, column)
    if table.is_numeric(column) and not _are_marks(values):
        return _grades(table, column, expects_grades, notes)
    if any(_spelling(value) in SIGNED_MARKS for value in values):
        return yes_or_no(table, column)
    raise _unnamed_classes(table, column)


def yes_or_no(table: Table, column: str) -> Array:
    """Booleans, or an error at the first cell that is no mark."""
    cells, values = table.frame[column], _values(table, column)
    known = MARKS if "0" in map(_spelling, values) else SIGNED_MARKS
    meanings = [known.get(_spelling(value)) for value in values]
    if None in meanings:
        row = cells.is_first_distinct().arg_true()[meanings.index(None)]
        raise table.bad_cell(row, column, "a mark is Y/N, yes/no, true/false, 1/0 or 1/-1")
    return _among(cells, values, meanings)


def _among(cells: pl.Series, values: pl.Series, is_chosen: Sequence[bool | None]) -> Array:
    return cells.is_in(values.filter(pl.Series(is_chosen)).implode()).to_numpy()


def _unnamed_classes(table: Table, column: str) -> InputError:
    return InputError(
        f"{table.name}: column {quoted(column)} holds {listed(_values(table, column), 6)}, which "
        f"are not marks; name each positive one with {option('positive')}, "
        f"or another column with {option('truth')}"
    )


def _grades(table: Table, column: str, expected: bool, notes: list[str]) -> Array:
    grades = table.numbers(column).cast(pl.Float64)
    table.refuse(grades.is_infinite(), column, "a grade is a finite number")
    key, values = column_key(column), grades.to_numpy()
    is_qrels = expected and (key == "score" or not table.has_header)
    lacks_zero = (values > 0).all() and not is_qrels
    is_doubtful = not expected and (key in columns.CLASSES or (values != values.round()).any())
    if key not in columns.GRADES and (lacks_zero or is_doubtful):
        raise _unnamed_classes(table, column)
    if table.format not in ("trec", "nested dict"):
        notes.append(
            f"{table.name}: column {quoted(column)} is graded, and every grade above 0 is "
            f"positive; {option('positive')} names others"
        )
    return values.clip(0)


def _in_classes(table: Table, column: str, classes: Sequence[str], notes: list[str]) -> Array:
    cells, values = table.frame[column], _values(table, column)
    spellings, wanted = list(map(_spelling, values)), set(map(_spelling, classes))
    if blanks := [n for n, spelling in enumerate(spellings) if spelling in ("", "nan")]:
        row = cells.is_first_distinct().arg_true()[blanks[0]]
        raise table.bad_cell(row, column, "give the row a class")
    if absent := [name for name in classes if _spelling(name) not in spellings]:
        raise InputError(
            f"{table.name}: column {quoted(column)} has no class {quoted(absent[0])}; "
            f"give {option('positive')} one of {listed(values)}"
        )
    if len(others := [s for s in dict.fromkeys(spellings) if s not in wanted]) > 1:
        notes.append(f"{table.name}: the classes {listed(others, 6)} are all negative")
    return _among(cells, values, [spelling in wanted for spelling in spellings])


def _values(table: Table, column: str) -> pl.Series:
    if not is_plain(table, column):
        raise InputError(f"{table.name}: column {quoted(column)} must hold plain values")
    return table.frame[column].unique(maintain_order=True)


def _are_marks(values: pl.Series | list[str]) -> bool:
    """-1, 0 and 1 together are three grades."""
    is_known = all(_spelling(value) in SIGNED_MARKS for value in values)
    return is_known and not {"-1", "0"} <= set(map(_spelling, values))


def _spelling(value: object) -> str:
    """The form in which marks and classes are compared: `1`, `1.0` and `+1` are one."""
    text = "" if value is None else fold_name(str(value))
    try:
        number = float(text.replace("\u2212", "-").replace(",", "."))
    except ValueError:
        return text
    return str(int(number)) if number.is_integer() else text


def _is_mostly_distinct(table: Table, column: str) -> bool:
    return not table.is_numeric(column) and 2 * table.frame[column].n_unique() > max(len(table), 4)
