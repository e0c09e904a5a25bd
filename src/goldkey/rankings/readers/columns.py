"""The names that say what a column is for, and which columns hold the items and the scores."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

import polars as pl

from goldkey.collocations.measures import MEASURE_NAMES
from goldkey.errors import InputError, listed, option
from goldkey.tables.names import ITEM_COLUMNS, column_key
from goldkey.tables.roles import Role, assign, holds_words
from goldkey.tables.table import Table

Taken = Sequence[str | None]
"""The columns that have other roles."""


def _with_ids(*nouns: str) -> tuple[str, ...]:
    return tuple(noun + ending for noun in nouns for ending in ("", "id", " id", "no", " name"))


# Names are as `column_key` spells them.
ITEMS = (*ITEM_COLUMNS[0], *ITEM_COLUMNS[1])
ITEM_LISTS = ("keyphrases", "keywords", "key phrases", "terms", "phrases")
DOCUMENTS = _with_ids("doc", "document", "file", "article", "paper")
WEAK_ITEMS = ("word", "collocate", "name", "id", "pid", "corpus id", "passage id", *DOCUMENTS)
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
SCORES = ("score", "scores", "y score", "probability", "prob", "proba", "confidence")
MEASURES = tuple(map(column_key, MEASURE_NAMES))

_COUNT = re.compile(r"count|n|length|f\d*|f\d+( \d+)+|.*\b(count|n|total|size)")


def is_count(column: str) -> bool:
    """A count that a measure is computed from, as `collocations` writes them."""
    return bool(_COUNT.fullmatch(column_key(column)))


def has_column(table: Table, name: str) -> bool:
    return name in table.columns or bool(table.columns_named([column_key(name)]))


def free(table: Table, taken: Taken, names: Sequence[str] | None = None) -> list[str]:
    """The columns with no role yet; with `names`, only those that have one of them."""
    columns = table.columns if names is None else table.columns_named(names)
    return [column for column in columns if column not in taken]


def text_columns(table: Table, taken: Taken) -> list[str]:
    return [column for column in free(table, taken) if holds_words(table, column)]


def is_plain(table: Table, column: str) -> bool:
    dtype = table.frame[column].dtype
    return not dtype.is_nested() and dtype not in (pl.Object, pl.Binary)


def is_collocation_table(table: Table) -> bool:
    has_counts = len(table.columns_named(["ngram", "count"])) == 2
    return has_counts and bool(table.columns_named(["n", "length", *MEASURES]))


def _is_named_for_items(table: Table, column: str) -> bool:
    """Words go before numbers, since UDPipe's `ngram` is the length of its `keyword`."""
    return column_key(column) in ITEMS and not table.is_numeric(column)


def named_items(table: Table, given: Sequence[str], taken: Taken) -> list[str]:
    """The columns that the user or the header names as the item, or as its words."""
    if given:
        return [table.column(column, "item") for column in given]
    role = Role("item", ITEM_COLUMNS, candidate=_is_named_for_items, required=False)
    if item := assign(table, [role], taken=taken):
        return [item["item"]]
    return [column for column in table.word_columns() if column not in taken]


def unnamed_items(table: Table, taken: Taken, required: bool, wanted: bool) -> list[str]:
    """Items are `required` to meet a gold, and `wanted` to meet other lists."""
    texts, weak = text_columns(table, taken), free(table, taken, WEAK_ITEMS)
    if texts and (not table.has_header or list(map(column_key, texts)) == ["word"]):
        return texts
    if not required and not wanted:
        # A column that merely sorts the rows into kinds must not merge them.
        return next(([c] for c in [*weak, *texts] if _identifies_rows(table, c)), [])
    candidates = [c for c in weak if c in texts] or texts or weak
    if required and not (candidates := candidates or free(table, taken)):
        raise InputError(
            f"{table.name} has no column of items; "
            f"give {option('item')} one of {listed(table.columns)}"
        )
    return [item] if (item := table.only(candidates, "item")) else []


def _identifies_rows(table: Table, column: str) -> bool:
    cells = table.text(column).str.to_lowercase() if is_plain(table, column) else None
    return cells is not None and cells.n_unique() == len(cells) and "" not in cells


def named_scores(table: Table, taken: Taken) -> list[str]:
    """The measures in the output of `collocations`, or else the columns named for scores."""
    if not is_collocation_table(table):
        return free(table, taken, [*SCORES, "rank"])
    # The measures follow the counts, and a user's own may have any name. After them may come
    # other columns that were passed through.
    after_counts = dropwhile(is_count, dropwhile(lambda c: not is_count(c), table.columns))
    named, others = table.columns_named([*MEASURES, *SCORES]), numeric_columns(table, ())
    own = list(takewhile(lambda column: column in named or column in others, after_counts))
    return [c for c in free(table, taken) if c in own or c in named] or free(table, (), ["count"])


def numeric_columns(table: Table, taken: Taken) -> list[str]:
    """Those that could be scores: not ids, ranks, row numbers or unused marks."""
    others = table.columns_named([*TRUTH, *WEAK_TRUTH, *WEAK_ITEMS, *GROUPS, "rank"])
    numeric = list(filter(table.is_numeric, free(table, [*taken, *others, *row_numbers(table)])))
    # Beside real scores, a column of 0 and 1 is a prediction or another annotation.
    marks = [c for c in numeric if table.is_marks(c) and table.frame[c].n_unique() <= 2]
    return [column for column in numeric if column not in marks] or numeric


def row_numbers(table: Table) -> list[str | None]:
    found = [*table.columns_named(["id", "index", "no", "no.", "nr", "#"]), table.index_column]
    first, sample = table.columns[0], table.sample(table.columns[0])
    counts_up = any(sample == list(map(str, range(n, n + len(sample)))) for n in (0, 1))
    # Beside nothing that could be an item, 1, 2, 3… must be the scores.
    is_numbering = counts_up and column_key(first) not in MEASURES and text_columns(table, ())
    return [*found, first] if is_numbering else found
