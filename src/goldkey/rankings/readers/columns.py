"""Which column has which role: the one with a known name, or else the only candidate."""

import re
from collections.abc import Collection, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

import polars as pl

from goldkey.collocations.measures import MEASURE_NAMES
from goldkey.errors import InputError, listed, option
from goldkey.tables.names import ID_ENDINGS, ITEM_COLUMNS, column_key
from goldkey.tables.roles import Role, assign, holds_words
from goldkey.tables.table import Table

Taken = Sequence[str | None]
"""The columns that have other roles."""


def _with_ids(*nouns: str) -> tuple[str, ...]:
    return tuple(noun + ending for noun in nouns for ending in ("", *ID_ENDINGS, "no", " name"))


# Names are as `column_key` spells them.
ITEMS = (*ITEM_COLUMNS[0], *ITEM_COLUMNS[1])
ITEM_LISTS = ("keyphrases", "keywords", "key phrases", "terms", "phrases")
OVER_ONE_COLUMN = {*ITEMS, *ITEM_LISTS, "key words", "word", "words"}
"""The names that mark a header there. `paper` or `question` is the first item."""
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
SCORES = ("score", "scores", "y score", "probability", "prob", "proba", "confidence")
MEASURES = tuple(map(column_key, MEASURE_NAMES))
GROUP = Role("group", (QUERIES, GROUPS), required=False)
SCORE = Role("score", [(*SCORES, "rank")], candidate=lambda table, column: True)
_COUNT = re.compile(r"count|n|length|f\d*|f\d+( \d+)+|.*\b(count|n|total|size)")


class Columns(NamedTuple):
    """The columns in each role. A gold has no scores, and a list needs no truth."""

    group: str | None
    item: list[str]
    score: list[str]
    truth: str | None
    strata: str | None = None


def is_count(column: str) -> bool:
    """A count that a measure is computed from, as `collocations` writes them."""
    return bool(_COUNT.fullmatch(column_key(column)))


def present(table: Table, given: Sequence[object], parameter: str) -> list[str]:
    """Those of the named columns that this table has; another input may have the rest."""
    names = (str(name) for name in given if name is not None)
    had = (name for name in names if name in table.columns or free(table, (), [column_key(name)]))
    return list(dict.fromkeys(table.column(name, parameter) for name in had))


def free(table: Table, taken: Taken, names: Collection[str] | None = None) -> list[str]:
    """The columns with no role yet; with `names`, only those that have one of them."""
    columns = table.columns if names is None else table.columns_named(names)
    return [column for column in columns if column not in taken]


def is_plain(table: Table, column: str) -> bool:
    dtype = table.frame[column].dtype
    return not dtype.is_nested() and dtype not in (pl.Object, pl.Binary)


def is_collocation_table(table: Table) -> bool:
    has_counts = len(table.columns_named(["ngram", "count"])) == 2
    return has_counts and bool(table.columns_named(["n", "length", *MEASURES]))


def named_groups(table: Table, taken: Taken, has_items: bool) -> list[str]:
    """The columns named for queries, and then for documents, unless they must be the items."""

    def is_group(column: str) -> bool:
        if has_items or free(table, [*taken, column], LIKELY_ITEMS):
            return True
        # With no other column to be the item, a document that repeats may be just a duplicate.
        most = len(table) - 1 if column in queries else len(table) / 2
        return table.frame[column].n_unique() <= most

    queries = free(table, taken, QUERIES)
    named = queries + free(table, [*taken, *queries], GROUPS)
    return [column for column in named if is_plain(table, column) and is_group(column)]


def named_items(table: Table, given: Sequence[str], taken: Taken) -> list[str]:
    """The columns that the user or the header names as the item, or as its words."""
    if given:
        return [table.column(column, "item") for column in given]
    item = assign(table, [_ITEM], taken=taken).get("item")
    return [item] if item else [column for column in table.word_columns() if column not in taken]


def _is_named_for_items(table: Table, column: str) -> bool:
    """Words go before numbers, since UDPipe's `ngram` is the length of its `keyword`."""
    return column_key(column) in ITEMS and not table.is_numeric(column)


_ITEM = Role("item", ITEM_COLUMNS, candidate=_is_named_for_items, required=False)


def unnamed_items(table: Table, taken: Taken, required: bool, wanted: bool) -> list[str]:
    """Items are `required` to meet a gold, and `wanted` to meet other lists."""
    texts = [column for column in free(table, taken) if holds_words(table, column)]
    weak = free(table, taken, WEAK_ITEMS)
    if texts and (not table.has_header or list(map(column_key, texts)) == ["word"]):
        return texts
    if not required and not wanted:
        # A column that merely sorts the rows into kinds must not merge them.
        return next(([c] for c in [*weak, *texts] if _identifies_rows(table, c)), [])
    tiers = [c for c in weak if c in texts], texts, weak, free(table, taken) * required
    if not (item := table.only(next(filter(None, tiers), []), "item")) and required:
        remedy = f"give {option('item')} one of {listed(table.columns)}"
        raise InputError(f"{table.name} has no column of items; {remedy}")
    return [item] if item else []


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
    is_numbering = counts_up and any(holds_words(table, column) for column in table.columns)
    return [*found, first] if is_numbering and column_key(first) not in MEASURES else found
