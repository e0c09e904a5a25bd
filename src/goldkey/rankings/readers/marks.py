"""Which column holds the truth, and what its values mean: marks, grades or named classes."""

from collections.abc import Sequence

import polars as pl

from goldkey.arrays import Array
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.readers import column_names as names
from goldkey.tables.names import MARKS, column_key, fold_name
from goldkey.tables.table import Table

SIGNED_MARKS = {**MARKS, "-1": False}
_MOST_CLASSES = 20


def truth_column(
    table: Table, given: str | None, taken: Sequence[str | None], positive: Sequence[str]
) -> str | None:
    """The column named for the truth, or else the only one that could be it."""
    if found := named_truth_column(table, given, taken):
        return found
    other_roles = {*names.SCORES, *names.ITEMS[0], *names.MEASURE_NAMES, "rank", "count"}
    free = [
        column
        for column in table.frame.columns
        if column not in (*taken, table.index_column)
        and column_key(column) not in other_roles
        and not names.is_prediction(column)
    ]
    if positive:
        return table.only([c for c in free if has_class(table, c, positive)], "truth")
    free = [column for column in free if column_key(column) not in names.ATTRIBUTES]
    # A column that opens with a mark and has a fault further down is reported, not passed over.
    marked = [c for c in free if is_marks(table, c)] or [
        c for c in free if not table.is_numeric(c) and _spelling(table.frame[c][0]) in MARKS
    ]
    if len(marked) != 1:
        return table.only(marked, "truth")
    rivals = [c for c in free if c not in marked and _may_predict(table, marked[0], c)]
    return table.only([*marked, *rivals], "truth")


def named_truth_column(table: Table, given: str | None, taken: Sequence[str | None]) -> str | None:
    if found := table.find(given, "truth", names.TRUTH):
        return found
    named = [column for column in table.columns_named(names.WEAK_TRUTH) if column not in taken]
    if len(named) > 1:  # A `label` that differs from row to row is the item.
        named = [c for c in named if is_marks(table, c) or not _is_mostly_distinct(table, c)]
    return table.only(named, "truth")


def is_marks(table: Table, column: str) -> bool:
    cells = table.frame[column]
    return is_plain(cells) and all(
        _meanings(part.unique()) is not None for part in (cells.head(200), cells)
    )


def has_class(table: Table, column: str, classes: Sequence[str]) -> bool:
    if not is_plain(table.frame[column]):
        return False
    return not set(map(_spelling, classes)).isdisjoint(map(_spelling, _values(table, column)))


def _may_predict(table: Table, marks: str, column: str) -> bool:
    """Whether a column of marks may be a mere prediction of the named classes in another."""
    cells = table.frame[column]
    if not is_plain(cells) or table.is_numeric(column):
        return False
    if cells.head(200).n_unique() > _MOST_CLASSES:
        return False
    count = cells.n_unique()
    if count == 2 < len(cells) and not column_key(marks).startswith("is "):
        return True
    is_classes = 2 <= count <= len(cells) / 2
    return is_classes and (names.may_be_truth(column) or _is_cut_from_score(table, marks))


def _is_cut_from_score(table: Table, column: str) -> bool:
    """Whether the rows marked positive are just those above some value of a score."""
    marks = yes_or_no(table, column)
    if marks.all() or not marks.any():
        return False
    named = filter(table.is_numeric, table.columns_named(names.SCORES))
    scores = (table.numbers(name).to_numpy() for name in named)
    return any(values[marks].min() > values[~marks].max() for values in scores)


def read_marks(
    table: Table, column: str, positive: Sequence[str], notes: list[str], *, expects_grades: bool
) -> Array:
    """Booleans, or for graded marks numbers with 0 for a negative.

    Without `expects_grades`, numbers in a column such as `label` may stand for classes.
    """
    if positive:
        return _in_classes(table, column, positive, notes)
    if (marks := _booleans(table, column)) is not None:
        return marks
    if table.is_numeric(column):
        return _grades(table, column, expects_grades, notes)
    if any(_spelling(value) in SIGNED_MARKS for value in _values(table, column)):
        return yes_or_no(table, column)
    raise _unnamed_classes(table, column)


def yes_or_no(table: Table, column: str) -> Array:
    """Booleans, or an error at the first cell that is no mark."""
    if (marks := _booleans(table, column)) is None:
        values = _values(table, column)
        spellings = list(map(_spelling, values))
        known = MARKS if "0" in spellings else SIGNED_MARKS
        fit = values.filter(pl.Series([spelling in known for spelling in spellings]))
        unfit = ~table.frame[column].is_in(fit.implode()).fill_null(False)
        table.refuse(unfit, column, "a mark is Y/N, yes/no, true/false, 1/0 or 1/-1")
        raise _unnamed_classes(table, column)
    return marks


def _booleans(table: Table, column: str) -> Array | None:
    cells = table.frame[column]
    if cells.dtype == pl.Boolean and not cells.has_nulls():
        return cells.to_numpy()
    values = _values(table, column)
    if (meanings := _meanings(values)) is None:
        return None
    return cells.is_in(values.filter(meanings).implode()).to_numpy()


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
    may_be_classes = ((values > 0).all() and not is_qrels) or (
        key in names.CLASSES and not expected
    )
    may_be_scores = (values != values.round()).any() and not expected
    if key not in names.GRADES and (may_be_classes or may_be_scores):
        raise _unnamed_classes(table, column)
    if not table.format.startswith(("trec", "nested")):
        notes.append(
            f"{table.name}: column {quoted(column)} is graded, and every grade above 0 is "
            f"positive; {option('positive')} names others"
        )
    return grades.clip(0).to_numpy()


def _in_classes(table: Table, column: str, classes: Sequence[str], notes: list[str]) -> Array:
    cells, values = table.frame[column], _values(table, column)
    spellings = [_spelling(value) for value in values]
    blanks = values.filter(pl.Series([spelling in ("", "nan") for spelling in spellings]))
    table.refuse(cells.is_null() | cells.is_in(blanks.implode()), column, "give the row a class")
    for name in classes:
        if _spelling(name) not in spellings:
            raise InputError(
                f"{table.name}: column {quoted(column)} has no class {quoted(name)}; "
                f"give {option('positive')} one of {listed(values)}"
            )
    wanted = set(map(_spelling, classes))
    if len(others := [s for s in dict.fromkeys(spellings) if s not in wanted]) > 1:
        notes.append(f"{table.name}: the classes {listed(others, 6)} are all negative")
    chosen = values.filter(pl.Series([spelling in wanted for spelling in spellings]))
    return cells.is_in(chosen.implode()).to_numpy()


def _values(table: Table, column: str) -> pl.Series:
    if not is_plain(table.frame[column]):
        raise InputError(f"{table.name}: column {quoted(column)} must hold plain values")
    return table.frame[column].unique(maintain_order=True)


def _meanings(values: pl.Series) -> pl.Series | None:
    """Whether each of a column's distinct values is positive; None unless all are marks."""
    spellings = [_spelling(value) for value in values.head(50)]
    if len(values) > 50 or not all(spelling in SIGNED_MARKS for spelling in spellings):
        return None
    if {"-1", "0"} <= set(spellings):  # Three grades.
        return None
    return pl.Series([SIGNED_MARKS[spelling] for spelling in spellings], dtype=pl.Boolean)


def _spelling(value: object) -> str:
    """The form in which marks and classes are compared: `1`, `1.0` and `+1` are one."""
    text = "" if value is None else fold_name(str(value))
    try:
        number = float(text.replace("\u2212", "-").replace(",", "."))
    except ValueError:
        return text
    return str(int(number)) if number.is_integer() else text


def is_plain(cells: pl.Series) -> bool:
    return not cells.dtype.is_nested() and cells.dtype not in (pl.Object, pl.Binary)


def _is_mostly_distinct(table: Table, column: str) -> bool:
    cells = table.frame[column]
    return not table.is_numeric(column) and 2 * cells.n_unique() > max(len(cells), 4)
