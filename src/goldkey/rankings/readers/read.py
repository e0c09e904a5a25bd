"""From the user's lists and gold to the judged items."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import FilePath, Frame, is_path
from goldkey.errors import InputError, option, require_known
from goldkey.progress import Progress, silent
from goldkey.rankings.item_list import ItemList, united
from goldkey.rankings.join import gold_digest, judge, keyed
from goldkey.rankings.judged import Judged
from goldkey.rankings.matching import Matching
from goldkey.rankings.readers import columns, objects, plain, table, tools
from goldkey.rankings.readers.gold import GoldReader
from goldkey.rankings.readers.lists import ListReader, require_right_way_round
from goldkey.rankings.readers.source import ListOptions, Source
from goldkey.sheets.sheet import chances, is_sheet, marked_codes, read_sheet
from goldkey.tables.files import distinct_names
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import Format, InputSummary, choose_format
from goldkey.tables.nsp import is_nsp

RankedInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]
GoldInput = RankedInput

FORMATS: Sequence[Format[InputFile, Callable[[InputFile, ListOptions], Source]]] = (
    Format("nsp", lambda file: is_nsp(file.opening), tools.read_nsp),
    Format("antconc", tools.is_antconc, tools.read_antconc),
    Format("trec", tools.is_trec, tools.read_trec),
    Format("nltk", tools.is_nltk, tools.read_nltk),
    Format("table", table.matches, table.read),
    Format("items", lambda file: False, plain.read),
    Format("list", lambda file: True, plain.read),
)


def read_judged(
    ranked: RankedInput, gold: Any, options: ListOptions, progress: Progress = silent
) -> Judged:
    """Read the lists and their gold, or several annotators' golds, and join them."""
    is_wordnet = isinstance(gold, str) and gold.lower() == "wordnet"
    _require_usable(gold, is_wordnet, options)
    is_several = isinstance(gold, list | tuple) and gold and all(map(objects.is_whole, gold))
    given = [] if gold is None or is_wordnet else list(gold) if is_several else [gold]
    encoding = options.gold_encoding or options.encoding
    for_gold = replace(options, is_gold=True, format=None, encoding=encoding)
    golds = [_open(data, "the gold", for_gold) for data in given]

    options = replace(options, needs_marks=gold is None and not options.has_marks_apart)
    # A gold for each query answers the question whether to judge the lists' queries apart.
    reader = ListReader(options, may_group=any(source.group for source in golds))
    named = objects.named_lists(ranked, options, reader.may_group or _has_keys_in(golds, ranked))
    sources = {name: _open(data, name, options) for name, data in named.items()}
    lists = reader.read_all(sources)
    has_ids = any(source.has_ids for source in [*sources.values(), *golds])
    matching = Matching.of(lists[0].items, options.exact or has_ids, options.stem, options.language)
    if is_wordnet:
        judged = _by_wordnet(lists, reader, matching, progress)
    elif any(is_sheet(source.table) for source in golds):
        judged = _by_sheets(lists, golds, reader, matching)
    else:
        standards = [GoldReader(lists, reader).read(source) for source in golds]
        judged = judge(lists, standards, matching, _unjudged_policy(lists, standards, options))
        # Marks for each query are qrels, in whatever format.
        has_ids |= any(x.groups is not None and x.marks is not None for x in standards)
    require_right_way_round(judged, reader.backwards)
    return replace(
        judged,
        notes=[*reader.notes, *judged.notes],
        inputs=tuple(reader.inputs),
        is_trec=has_ids,
        annotators=tuple(distinct_names(given, "gold")) if is_several and len(given) > 1 else (),
        unjudged_policy=options.unjudged,
        match=str(matching),
    )


def read_lists(ranked: RankedInput, options: ListOptions) -> tuple[ItemList, ListReader]:
    """The lists' union, with no gold and no marks; and the reader, for its notes and inputs."""
    reader, named = ListReader(options), objects.named_lists(ranked, options)
    lists = reader.read_all({name: _open(data, name, options) for name, data in named.items()})
    matching = Matching.of(lists[0].items, options.exact, options.stem, options.language)
    return united(keyed(lists, matching)[0], reader.notes), reader


def _require_usable(gold: Any, is_wordnet: bool, options: ListOptions) -> None:
    require_known("policy", options.unjudged or "drop", ("negative", "sample", "drop"))
    if gold is not None and (options.has_marks_apart or (is_wordnet and options.truth)):
        raise InputError(f"the truth is given twice; keep {option('truth')} or {option('gold')}")
    if is_wordnet and options.positive:
        raise InputError(f"WordNet has no classes; leave out {option('positive')}")
    if options.stem and options.exact:
        raise InputError(f"give {option('stem', True)} or {option('exact', True)}, not both")
    values = gold if isinstance(gold, list | tuple) or hasattr(gold, "dtype") else ()
    if len(values) > 2 and all(isinstance(x, Real | np.bool_) and x in (-1, 0, 1) for x in values):
        raise InputError("the gold holds marks, not the right items; pass them as truth=")


def _open(data: Any, name: str, options: ListOptions) -> Source:
    if is_path(data):
        file = options.open(data, is_main=not options.is_gold)
        source = choose_format(FORMATS, file, options.format).read(file, options)
    else:
        source = objects.source_of(data, name, options)
    return table.with_a_row_for_each_item(source, options)


def _has_keys_in(golds: Sequence[Source], ranked: Any) -> bool:
    """Whether a dict's keys are a gold's queries or documents, and not the names of rankings."""
    if not isinstance(ranked, Mapping) or not golds or len((gold := golds[0].table).columns) == 1:
        return False
    named = (c for c in gold.columns_named([*columns.GROUPS, "id"]) if columns.is_plain(gold, c))
    has_keys = any(gold.text(column).is_in(list(map(str, ranked))).any() for column in named)
    return has_keys or bool(gold.columns_named(columns.QUERIES))


def _unjudged_policy(
    lists: Sequence[ItemList], golds: Sequence[ItemList], options: ListOptions
) -> str | None:
    """A gold that rejects nothing lists all the right items, so it leaves none unjudged."""
    if options.unjudged == "sample" and lists[0].groups is not None:
        raise InputError(f"{option('unjudged', 'sample')} is for one list, not for groups")
    is_complete = all(gold.grades.all() for gold in golds)
    if is_complete and options.unjudged not in (None, "negative"):
        raise InputError(f"{option('unjudged', options.unjudged)} needs a gold with negative marks")
    return "negative" if is_complete else options.unjudged


def _by_wordnet(
    lists: Sequence[ItemList], reader: ListReader, matching: Matching, progress: Progress
) -> Judged:
    from goldkey.sources.wordnet import open_wordnet
    from goldkey.sources.wordnet_phrases import multiword_forms

    forms = multiword_forms(open_wordnet(reader.options.wordnet, progress))
    counts = {"phrases": forms["entry"].n_unique()}
    reader.inputs.append(InputSummary("WordNet", "lexicon", {}, counts))
    gold = GoldReader(lists, reader).of_lexicon(forms)
    judged = judge(lists, [gold], matching, _unjudged_policy(lists, [gold], reader.options))
    return replace(judged, gold_digest=gold_digest(replace(gold, items=forms["form"].unique())))


def _by_sheets(
    lists: Sequence[ItemList], golds: Sequence[Source], reader: ListReader, rule: Matching
) -> Judged:
    """Marks on a sample that `goldkey sample` drew, each with its chance of being there."""
    options = reader.options
    sheets = [read_sheet(source.table, options.truth) for source in golds]
    if lists[0].groups is not None or options.stem or options.unjudged not in (None, "sample"):
        unusable = f"groups, {option('stem', True)} or {option('unjudged')}"
        raise InputError(f"{golds[0].table.name} is a sample of one list; leave out {unusable}")
    codes = marked_codes(sheets)
    standards = [reader.rows(Source(x.marked, item=["item"], truth="mark")) for x in sheets]
    judged = judge(lists, standards, rule, "sample")
    assert judged.items is not None
    reader.notes += [note for sheet in sheets for note in sheet.marked.notes]
    chance = chances(codes, golds[0].table.name, len(judged.items), judged.unjudged, reader.notes)
    by_key = dict(zip(rule.spelled(pl.Series([code.key for code in codes])), chance, strict=True))
    inclusion = np.array([by_key[key] for key in rule.spelled(judged.items)])
    return replace(judged, inclusion=inclusion, missing_gold=0, missing=judged.missing.clear())
