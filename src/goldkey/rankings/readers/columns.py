"""Which column has which role, and what the marks, grades or classes of the truth mean."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import dropwhile, takewhile

import polars as pl

from goldkey.arrays import Array
from goldkey.collocations.measures import MEASURE_NAMES
from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.readers.source import ListOptions, Source
from goldkey.tables.names import ID_ENDINGS, ITEM_COLUMNS, MARKS, Like, column_key, fold_name
from goldkey.tables.roles import Role, assign, holds_words
from goldkey.tables.table import Table

SIGNED_MARKS = {**MARKS, "-1": False}
PREDICTED = re.compile(r"(?i)(?<![a-z])(y?pred|y.?hat|guess|output|decision|estimate)|(?-i:Pred)")
TRUE = re.compile(r"(?i)(?<![a-z])(true|truth|actual|gold|expected)")


def _with_ids(*nouns: str) -> tuple[str, ...]:
    return tuple(noun + ending for noun in nouns for ending in ("", *ID_ENDINGS, "no", " name"))


# Names are as `column_key` spells them.
ITEMS = (*ITEM_COLUMNS[0], *ITEM_COLUMNS[1])
ITEM_LISTS = ("keyphrases", "keywords", "key phrases", "terms", "phrases")
OVER_ONE_COLUMN = {*ITEMS, *ITEM_LISTS, "key words", "word", "words"}
"""The names that are a header above a lone column. `paper` or `question` is an item there."""
DOCUMENTS = _with_ids("doc", "document", "file", "article", "paper")
LIKELY_ITEMS = ("word", "collocate", "pid", "corpus id", "passage id", *DOCUMENTS)
WEAK_ITEMS = (*LIKELY_ITEMS, "name", "id")
QUERIES = ("qid", "q id", "group", *_with_ids("query", "topic", "question"))
GROUPS = (*QUERIES, *DOCUMENTS, "filename", "text id", "group id")
ATTRIBUTES = (
    *("pos", "upos", "xpos", "pos tag", "pos tags", "pos pattern", "part of speech", "pattern"),
    *("relation", "deprel", "language", "lang", "split", "fold", "sex", "gender", "form"),
)
"""These describe an item, and never say whether it is right."""
KINDS = (*ATTRIBUTES, "category", "type", "kind", "tag", "class", "label", "domain", "genre")
"""These usually sort the items of one list, and do not tell lists apart."""
TRUTH = ("truth", "gold", "y true", "mark", "ground truth", "true label", "gold label")
GRADES = ("relevant", "relevance", "rel", "grade", "gain", "judgment", "judgement")
CLASSES = ("label", "labels", "y", "class", "target", "actual", "y test", "true class")
WEAK_TRUTH = (*CLASSES, *GRADES, "correct", "tp")
ANY_TRUTH = (*TRUTH, *WEAK_TRUTH)
SCORES = ("score", "scores", "y score", "probability", "prob", "proba", "confidence")
LOW_IS_BEST = Like(
    r"p|(?:.*[ .])?(?:[pqe][ .]?val(?:ue)?(?: adj)?|p[ .]?adj\w*|fdr|distance|loss|perplexity)"
)
MEASURES = tuple(map(column_key, MEASURE_NAMES))
_COUNT = re.compile(r"count|n|length|f\d*|f\d+( \d+)+|.*\b(count|n|total|size)")


def _is_named_for_items(table: Table, column: str) -> bool:
    """Words go before numbers, since UDPipe's `ngram` is the length of its `keyword`."""
    return column_key(column) in ITEMS and not table.is_numeric(column)


def _is_named_for_truth(table: Table, column: str) -> bool:
    """Beside another such name, a `label` that differs from row to row is the item."""
    return column_key(column) in ANY_TRUTH and (
        not holds_words(table, column) or 2 * table.frame[column].n_unique() <= max(len(table), 4)
    )


def _is_marks(table: Table, column: str) -> bool:
    sample = list(map(_spelling, set(table.sample(column))))
    return bool(sample) and _are_marks(sample) and _are_marks(_spellings(table, column))


def _is_mostly_marks(table: Table, column: str) -> bool:
    """The other cells are then reported, and not passed over."""
    is_other = table.is_numeric(column) or column_key(column) in KINDS
    sample = [] if is_other else table.sample(column)
    return 0 < len(sample) <= 2 * sum(_spelling(cell) in MARKS for cell in sample)


_role = partial(Role, required=False)
GROUP = _role("group", (QUERIES, GROUPS))
_ITEM = _role("item", ITEM_COLUMNS, candidate=_is_named_for_items)
_WEAK_ITEM = _role("item", [WEAK_ITEMS])
SCORE = _role("score", (SCORES, ["rank"]))
NUMERIC_SCORE = _role("score", [Like(".* prob(a|ability)?")], candidate=Table.is_numeric)
"""Where no name is exact. Not `gold score` and the like, which may well be no prediction."""
_TRUTH = _role("truth", (TRUTH, WEAK_TRUTH), candidate=_is_named_for_truth)
_MARKS = _role("truth", candidate=_is_marks), _role("truth", candidate=_is_mostly_marks)


def choose(table: Table, among: Sequence[str], *roles: Role) -> str | None:
    """One of these columns for a role. If that is described in several ways, the first is best."""
    return assign(table, roles, taken=set(table.columns) - set(among)).get(roles[0].option)


def is_count(column: str) -> bool:
    """A count that a measure is computed from, as `collocations` writes them."""
    return bool(_COUNT.fullmatch(column_key(column)))


def present(table: Table, given: Sequence[object], parameter: str) -> list[str]:
    """Those of the named columns that this table has; another input may have the rest."""
    names = (str(name) for name in given if name is not None)
    had = (name for name in names if table.columns_named([column_key(name)]))
    return list(dict.fromkeys(table.column(name, parameter) for name in had))


def is_plain(table: Table, column: str) -> bool:
    dtype = table.frame[column].dtype
    return not dtype.is_nested() and dtype not in (pl.Object, pl.Binary)


def is_collocation_table(table: Table) -> bool:
    has_counts = len(table.columns_named(["ngram", "count"])) == 2
    return has_counts and bool(table.columns_named(["n", "length", *MEASURES]))


def named_groups(source: Source) -> list[str]:
    """The columns named for queries, and then for documents, unless they must be the items."""
    table, named = source.table, source.free(QUERIES) + source.free(GROUPS, but=QUERIES)

    def is_group(column: str) -> bool:
        if source.item or set(source.free(LIKELY_ITEMS)) - {column}:
            return True
        # With no other column to be the item, a document that repeats may be just a duplicate.
        most = len(table) - 1 if column_key(column) in QUERIES else len(table) / 2
        return table.frame[column].n_unique() <= most

    return [column for column in named if is_plain(table, column) and is_group(column)]


def named_items(source: Source) -> list[str]:
    """The column that the header names as the item, or those that it names as the item's words."""
    table, free = source.table, source.free()
    item = choose(table, free, _ITEM)
    return [item] if item else [column for column in table.word_columns() if column in free]


def unnamed_items(source: Source, required: bool, is_alone: bool = True) -> list[str]:
    """Items are `required` to match a gold. Lists with their own marks are paired by them."""
    table, free, weak = source.table, source.free(but=[*SCORES, "rank"]), source.free(WEAK_ITEMS)
    texts = [column for column in free if holds_words(table, column)]
    if texts and (not table.has_header or list(map(column_key, texts)) == ["word"]):
        return texts
    if is_alone and not required:
        # A column that merely sorts the rows into kinds must not merge them.
        return next(([c] for c in [*weak, *texts] if _identifies_rows(table, c)), [])
    among = texts or (free if required else weak)
    if not among and required:
        remedy = f"give {option('item')} one of {listed(table.columns)}"
        raise InputError(f"{table.name} has no column of items; {remedy}")
    item = choose(table, among, _WEAK_ITEM) or table.only(among, "item")
    return [item] if item else []


def _identifies_rows(table: Table, column: str) -> bool:
    cells = table.text(column).str.to_lowercase() if is_plain(table, column) else None
    return cells is not None and cells.n_unique() == len(cells) and "" not in cells


def measures(source: Source) -> list[str]:
    """In the output of `collocations` they follow the counts, and a user's own has any name."""
    table, named = source.table, source.table.columns_named([*MEASURES, *SCORES])
    after_counts = dropwhile(is_count, dropwhile(lambda c: not is_count(c), table.columns))
    # After them may come other columns that were passed through.
    numeric = numeric_columns(Source(table))
    own = list(takewhile(lambda column: column in named or column in numeric, after_counts))
    return [c for c in source.free() if c in own or c in named] or table.columns_named(["count"])


def numeric_columns(source: Source) -> list[str]:
    """Those that could be scores: not ids, ranks, row numbers or unused marks."""
    table, free = source.table, source.free(but=[*ANY_TRUTH, *WEAK_ITEMS, *GROUPS, "rank"])
    numeric = list(filter(table.is_numeric, without_row_numbers(table, free)))
    # Beside real scores, a column of 0 and 1 is a prediction or another annotation.
    marks = [c for c in numeric if table.is_marks(c) and table.frame[c].n_unique() <= 2]
    return [column for column in numeric if column not in marks] or numeric


def without_row_numbers(table: Table, columns: Sequence[str]) -> list[str]:
    numbering = [*table.columns_named(["id", "index", "no", "no.", "nr", "#"]), table.index_column]
    if (first := table.columns[0]) in columns and column_key(first) not in MEASURES:
        sample = table.sample(first)
        counts_up = any(sample == list(map(str, range(n, n + len(sample)))) for n in (0, 1))
        # In a table with no column of words, 1, 2, 3… are scores.
        if counts_up and any(holds_words(table, column) for column in table.columns):
            numbering.append(first)
    return [column for column in columns if column not in numbering]


def truth_column(source: Source, options: ListOptions) -> str | None:
    """The column named for the truth, or else the only one that could be it.

    A gold may have none, unless the user names a class.
    """
    table, wanted = source.table, set(map(_spelling, options.positive))
    if named := choose(table, source.free(), _TRUTH):
        return named
    spare = source.free(but=[*SCORES, *MEASURES, "item", "rank", "count"])
    spare = [c for c in spare if is_plain(table, c) and c != table.index_column]
    spare = [column for column in spare if not PREDICTED.search(column)]
    with_class = (column for column in spare if wanted & set(_spellings(table, column)))
    found = list(with_class) if wanted else _marked_columns(table, spare)
    if not found and (wanted or options.needs_marks):
        what = f"with the class {listed(options.positive)}" if wanted else "of marks"
        remedy = f"{option('gold')}, or " * options.needs_marks + option("truth")
        raise InputError(
            f"{table.name} has no column {what}; give {remedy} one of {listed(table.columns)}"
        )
    return table.only(found, "truth")


def _marked_columns(table: Table, spare: list[str]) -> list[str]:
    """Marks may be a model's predictions of the classes in another column, so both could serve."""
    spare = [column for column in spare if column_key(column) not in ATTRIBUTES]
    if not (marks := choose(table, spare, *_MARKS)):
        return []
    may_predict = not column_key(marks).startswith("is ")
    texts = [column for column in spare if column != marks and holds_words(table, column)]
    return [marks, *(c for c in texts if TRUE.search(c) or (may_predict and is_binary(table, c)))]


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
    is_doubtful = not expected and (key in CLASSES or (values != values.round()).any())
    if key not in GRADES and (lacks_zero or is_doubtful):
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
    if not is_plain(table, column):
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
