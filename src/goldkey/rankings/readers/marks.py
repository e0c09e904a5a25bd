"""Which column holds the truth, and what its values mean: marks, grades or named classes."""

import re
from collections.abc import Sequence

import polars as pl

from goldkey.arrays import Array
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.readers import columns
from goldkey.rankings.readers.source import ListOptions
from goldkey.tables.names import MARKS, column_key, fold_name
from goldkey.tables.roles import Role, assign, holds_words
from goldkey.tables.table import Table

SIGNED_MARKS = {**MARKS, "-1": False}
PREDICTED = re.compile(r"(?i)(?<![a-z])(y?pred|y.?hat|guess|output|decision|estimate)|(?-i:Pred)")
TRUE = re.compile(r"(?i)(?<![a-z])(true|truth|actual|gold|expected)")


def truth_column(table: Table, options: ListOptions, taken: columns.Taken) -> str | None:
    """The column named for the truth, or else the only one that could be it.

    A gold may have none, unless the user names a class.
    """
    if options.truth is not None:
        return table.column(options.truth, "truth")
    if named := assign(table, [_TRUTH], taken=taken).get("truth"):
        return named
    others = table.columns_named([*columns.SCORES, *columns.MEASURES, "item", "rank", "count"])
    spare = columns.free(table, [*taken, *others, table.index_column])
    spare = [c for c in spare if columns.is_plain(table, c) and not PREDICTED.search(c)]
    wanted = set(map(_spelling, options.classes))
    with_class = (column for column in spare if wanted & set(_spellings(table, column)))
    found = list(with_class) if wanted else _marked_columns(table, spare)
    if not found and (wanted or options.needs_marks):
        what = f"with the class {listed(options.classes)}" if wanted else "of marks"
        remedy = f"{option('gold')}, or " * options.needs_marks + option("truth")
        raise InputError(
            f"{table.name} has no column {what}; give {remedy} one of {listed(table.columns)}"
        )
    return table.only(found, "truth")


def _marked_columns(table: Table, spare: list[str]) -> list[str]:
    """A lone one may hold a model's predictions of the classes in another, so both could serve."""
    spare = [column for column in spare if column_key(column) not in columns.ATTRIBUTES]
    marked = [column for column in spare if _is_marks(table, column)]
    if len(marked := marked or [column for column in spare if _has_marks(table, column)]) != 1:
        return marked
    may_predict = not column_key(marked[0]).startswith("is ")
    texts = [column for column in spare if column not in marked and holds_words(table, column)]
    return marked + [c for c in texts if TRUE.search(c) or (may_predict and is_binary(table, c))]


def _may_judge(table: Table, column: str) -> bool:
    """Beside another such name, a `label` that differs from row to row is the item."""
    return column_key(column) in columns.TRUTH + columns.WEAK_TRUTH and (
        not holds_words(table, column) or 2 * table.frame[column].n_unique() <= max(len(table), 4)
    )


_TRUTH = Role("truth", (columns.TRUTH, columns.WEAK_TRUTH), candidate=_may_judge, required=False)


def _is_marks(table: Table, column: str) -> bool:
    sample = list(map(_spelling, set(table.sample(column))))
    return bool(sample) and _are_marks(sample) and _are_marks(_spellings(table, column))


def _has_marks(table: Table, column: str) -> bool:
    """Whether half of it is marks. The other cells are then reported, and not passed over."""
    is_other = table.is_numeric(column) or column_key(column) in columns.KINDS
    sample = [] if is_other else table.sample(column)
    return 0 < len(sample) <= 2 * sum(_spelling(cell) in MARKS for cell in sample)


def is_binary(table: Table, column: str) -> bool:
    return len(set(table.sample(column))) <= 2 == table.frame[column].n_unique() < len(table)


def read_marks(
    table: Table, column: str, classes: Sequence[str], notes: list[str], expects_grades: bool
) -> Array:
    """Booleans, or for graded marks numbers with 0 for a negative.

    Without `expects_grades`, numbers in a column such as `label` may stand for classes.
    """
    if (cells := table.frame[column]).dtype == pl.Boolean and not (classes or cells.has_nulls()):
        return cells.to_numpy()
    spellings = _spellings(table, column)
    if classes:
        return _in_classes(table, column, classes, notes)
    if table.is_numeric(column) and not _are_marks(spellings):
        return _grades(table, column, expects_grades, notes)
    if SIGNED_MARKS.keys().isdisjoint(spellings):
        raise ask_for_classes(table, column, "which are not marks")
    return yes_or_no(table, column)


def yes_or_no(table: Table, column: str) -> Array:
    """Booleans, or an error at the first cell that is no mark."""
    spellings = _spellings(table, column)
    meanings = list(map((MARKS if "0" in spellings else SIGNED_MARKS).get, spellings))
    return _by_value(table, column, meanings, "a mark is Y/N, yes/no, true/false, 1/0 or 1/-1")


def _in_classes(table: Table, column: str, classes: Sequence[str], notes: list[str]) -> Array:
    spellings, wanted = _spellings(table, column), set(map(_spelling, classes))
    meanings = [None if spelling in ("", "nan") else spelling in wanted for spelling in spellings]
    marks = _by_value(table, column, meanings, "give the row a class")
    if absent := [name for name in classes if _spelling(name) not in spellings]:
        raise ask_for_classes(table, column, f"and no class {quoted(absent[0])}")
    if len(others := [s for s in dict.fromkeys(spellings) if s not in wanted]) > 1:
        notes.append(f"{table.name}: the classes {listed(others, 6)} are all negative")
    return marks


def _by_value(table: Table, column: str, meanings: list[bool | None], remedy: str) -> Array:
    """Each row's meaning, given that of each distinct value."""
    cells = table.frame[column]
    if None in meanings:
        row = cells.is_first_distinct().arg_true()[meanings.index(None)]
        raise table.bad_cell(row, column, remedy)
    positives = cells.unique(maintain_order=True).filter(pl.Series(meanings))
    return cells.is_in(positives.implode()).to_numpy()


def _grades(table: Table, column: str, expected: bool, notes: list[str]) -> Array:
    grades = table.numbers(column).cast(pl.Float64)
    table.refuse(grades.is_infinite(), column, "a grade is a finite number")
    key, values = column_key(column), grades.to_numpy()
    is_qrels = expected and (key == "score" or not table.has_header)
    lacks_zero = (values > 0).all() and not is_qrels
    is_doubtful = not expected and (key in columns.CLASSES or (values != values.round()).any())
    if key not in columns.GRADES and (lacks_zero or is_doubtful):
        raise ask_for_classes(table, column, "which are not marks")
    if table.format not in ("trec", "nested dict"):
        remedy = f"every grade above 0 is positive; {option('positive')} names others"
        notes.append(f"{table.name}: column {quoted(column)} is graded, and {remedy}")
    return values.clip(0)


def ask_for_classes(table: Table, column: str, problem: str) -> InputError:
    values = listed(table.text(column).unique(maintain_order=True), 8)
    return InputError(
        f"{table.name}: column {quoted(column)} holds {values}, {problem}; name each positive one "
        f"with {option('positive')}, or another column with {option('truth')}"
    )


def _are_marks(spellings: list[str]) -> bool:
    """-1, 0 and 1 together are three grades."""
    return set(spellings) <= SIGNED_MARKS.keys() and not {"-1", "0"} <= set(spellings)


def _spellings(table: Table, column: str) -> list[str]:
    """Those of the distinct values, in the order of their first rows."""
    if not columns.is_plain(table, column):
        raise InputError(f"{table.name}: column {quoted(column)} must hold plain values")
    return list(map(_spelling, table.frame[column].unique(maintain_order=True)))


def _spelling(value: object) -> str:
    """The form in which marks and classes are compared: `1`, `1.0` and `+1` are one."""
    text = "" if value is None else fold_name(str(value))
    try:
        number = float(text.replace("\u2212", "-").replace(",", "."))
    except ValueError:
        return text
    return str(int(number)) if number.is_integer() else text
