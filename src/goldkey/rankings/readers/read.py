"""From the user's lists and gold to the judged items."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from goldkey.arguments import Frame, several
from goldkey.errors import InputError, option, require_known
from goldkey.progress import Progress, silent
from goldkey.rankings.item_list import ItemList
from goldkey.rankings.join import Gold, judge
from goldkey.rankings.judged import Judged
from goldkey.rankings.readers import column_names as names
from goldkey.rankings.readers import objects
from goldkey.rankings.readers.formats import FORMATS
from goldkey.rankings.readers.gold import read_gold
from goldkey.rankings.readers.lists import ListReader
from goldkey.rankings.readers.marks import is_plain
from goldkey.rankings.readers.pooling import POOL
from goldkey.rankings.readers.source import Hints, Source
from goldkey.rankings.readers.table import with_a_row_for_each_item, with_settled_header
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, is_path
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary
from goldkey.tables.names import column_key
from goldkey.tables.table import Table

RankedInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]
GoldInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]

MOST_RANKINGS = 200


def read_judged(
    ranked: RankedInput,
    gold: GoldInput | None = None,
    *,
    truth: str | ArrayLike | None = None,
    score: str | Iterable[str] | None = None,
    item: str | Iterable[str] | None = None,
    group: str | None = None,
    strata: str | None = None,
    positive: object = None,
    lower_is_better: bool = False,
    exact: bool = False,
    format: str | None = None,
    encoding: str = ENCODING,
    gold_encoding: str | None = None,
    wordnet: FilePath | None = None,
    every_score: bool = False,
    progress: Progress = silent,
) -> Judged:
    """Read the lists and their gold, and join them. `evaluate_ranking` explains the options.

    With `every_score`, several numeric columns are all rankings, and not a choice to be made.
    """
    is_wordnet = isinstance(gold, str) and gold.lower() == "wordnet"
    if gold is not None and truth is not None and (not isinstance(truth, str) or is_wordnet):
        raise InputError(f"the truth is given twice; keep {option('truth')} or {option('gold')}")
    if _holds_marks(gold):
        raise InputError("the gold holds marks, not the right items; pass them as truth=")
    if format is not None:
        require_known("format", format, FORMATS.names)
    group, strata = (None if column is None else str(column) for column in (group, strata))
    scores, items, classes = ([str(x) for x in several(value)] for value in (score, item, positive))
    reader = ListReader(truth, scores, items, group, strata, classes, lower_is_better, every_score)
    named = [*scores, *items, group, strata, truth if isinstance(truth, str) else None]
    hints = Hints(
        named_columns={column_key(column) for column in named if column},
        needs_marks=gold is None and truth is None and not classes,
        has_classes=bool(classes) and gold is None and not reader.has_marks_apart,
        has_marks_apart=reader.has_marks_apart,
        lower_is_better=lower_is_better,
        is_grouped=group not in (None, POOL),
    )
    standard = None
    if gold is not None and not is_wordnet:
        standard = _open_gold(
            gold, replace(hints, has_classes=bool(classes)), encoding, gold_encoding
        )
        reader.gold_columns = _varied_columns(standard.table)
        may_have_documents = standard.group is None and standard.table.frame.width > 1
        hints = replace(
            hints,
            is_grouped=hints.is_grouped or _has_queries(standard),
            gold_items=_spellings(standard),
            gold_documents=_documents(standard.table) if may_have_documents else (),
        )
    given = objects.named_lists(ranked, hints, may_be_named=gold is not None and not scores)
    sources = {name: _open(data, name, hints, encoding, format) for name, data in given.items()}
    if standard is not None and standard.group is not None and group is None:
        sources = {name: _with_query_column(source) for name, source in sources.items()}
    is_trec = any(source.is_trec for source in [*sources.values(), *filter(None, [standard])])
    lists = reader.read_all(sources, has_gold=gold is not None)
    if (count := sum(len(found.rankings) for found in lists)) > MOST_RANKINGS:
        raise InputError(f"the number of rankings must be at most {MOST_RANKINGS}, not {count}")
    right = None
    if is_wordnet:
        right = _wordnet(wordnet, progress, reader)
    elif standard is not None:
        right = Gold(read_gold(standard, lists, reader))
    judged = judge(lists, right, exact or is_trec, is_trec)
    return replace(judged, notes=[*reader.notes, *judged.notes], inputs=tuple(reader.inputs))


def _open(data: Any, name: str, hints: Hints, encoding: str, format: str | None = None) -> Source:
    if is_path(data):
        file = InputFile(str(data), encoding)
        source = FORMATS.choose(file, format)[1](file, hints)
    else:
        source = objects.source_of(data, name, hints)
    source = with_a_row_for_each_item(source, hints)
    if hints.is_gold:  # Its header is settled once the lists are read.
        return source
    return with_settled_header(source, hints.gold_items)


def _open_gold(gold: Any, hints: Hints, encoding: str, gold_encoding: str | None) -> Source:
    try:
        return _open(gold, "the gold", replace(hints, is_gold=True), gold_encoding or encoding)
    except InputError as error:
        # Advice on the encoding must name the option that changes only the gold's.
        flag, gold_flag = option("encoding"), option("gold_encoding")
        raise InputError(str(error).replace(f" {flag}", f" {gold_flag}")) from error.__cause__


def _has_queries(gold: Source) -> bool:
    return gold.group is not None or bool(gold.table.columns_named(names.QUERIES))


def _varied_columns(gold: Table) -> list[str]:
    """The named columns that could be the gold's groups."""
    if not gold.has_header or gold.frame.width == 1:
        return []
    texts = (cells for cells in gold.frame if cells.dtype in (pl.String, pl.Categorical))
    return [cells.name for cells in texts if cells.n_unique() > 1]


def _documents(gold: Table) -> set[str]:
    columns = [c for c in gold.columns_named([*names.GROUPS, "id"]) if is_plain(gold.frame[c])]
    # An `id` that never repeats is a row's number.
    repeating = (c for c in columns if column_key(c) != "id" or gold.frame[c].is_duplicated().any())
    return {name for column in repeating for name in gold.text(column).unique()}


def _spellings(gold: Source) -> pl.Series:
    """The gold's items as far as they can be told before the lists are read."""
    table = gold.table
    texts = [column for column, kind in table.frame.schema.items() if kind == pl.String]
    return table.text(texts[0]) if texts else pl.Series(dtype=pl.String)


def _with_query_column(source: Source) -> Source:
    """A gold with judgements for each query asks for the same of the list."""
    for tier in () if source.group else (names.QUERIES, names.GROUPS):
        if column := source.table.find(None, "group", tier):
            return replace(source, group=column)
    return source


def _wordnet(folder: FilePath | None, progress: Progress, reader: ListReader) -> Gold:
    from goldkey.sources.wordnet_data import open_wordnet
    from goldkey.sources.wordnet_phrases import multiword_forms

    if reader.positive:
        raise InputError(f"WordNet has no classes; leave out {option('positive')}")
    forms = multiword_forms(open_wordnet(folder, progress))
    reader.inputs.append(
        InputSummary("WordNet", "lexicon", {}, {"phrases": forms["entry"].n_unique()})
    )
    return Gold(ItemList("WordNet", forms["form"], None, (), lambda row: "WordNet"), forms["entry"])


def _holds_marks(gold: Any) -> bool:
    if not isinstance(gold, list | tuple) and not hasattr(gold, "dtype"):
        return False
    return len(gold) > 2 and all(isinstance(x, Real | np.bool_) and x in (-1, 0, 1) for x in gold)
