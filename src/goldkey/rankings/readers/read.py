"""From the user's lists and gold to the judged items."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import Frame
from goldkey.corpus.language import choose_language
from goldkey.errors import InputError, option, require_known
from goldkey.progress import Progress, silent
from goldkey.rankings.item_list import ItemList, united, without_repeats
from goldkey.rankings.join import gold_digest, judge, keyed
from goldkey.rankings.judged import Judged
from goldkey.rankings.matching import Matching
from goldkey.rankings.readers import antconc, columns, nltk, objects, plain, table, trec
from goldkey.rankings.readers.direction import require_right_way_round
from goldkey.rankings.readers.gold import GoldReader
from goldkey.rankings.readers.lists import ListReader
from goldkey.rankings.readers.source import POOL, ListOptions, Request, Source
from goldkey.rankings.stems import stemmer
from goldkey.sheets.sheet import MarkSheet, chances, is_sheet, marked_codes, read_sheet
from goldkey.tables.files import FilePath, distinct_names, is_path
from goldkey.tables.formats import Format, choose_format
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary
from goldkey.tables.nsp import is_nsp, parse_nsp

RankedInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]
GoldInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]


def _read_nsp(file: InputFile, request: Request) -> Source:
    found = replace(parse_nsp(file.text, file.path), format="nsp")
    return Source(found, ["score" if "score" in found.columns else "count"], "ngram")


FORMATS: Sequence[Format[InputFile, Callable[[InputFile, Request], Source]]] = (
    Format("nsp", lambda file: is_nsp(file.opening), _read_nsp),
    Format("antconc", antconc.matches, antconc.read),
    Format("trec", trec.matches, trec.read),
    Format("nltk", nltk.matches, nltk.read),
    Format("table", table.matches, table.read),
    Format("items", lambda file: False, plain.read_items),
    Format("list", lambda file: True, plain.read),
)


def read_judged(
    ranked: RankedInput, gold: GoldInput | None, options: ListOptions, progress: Progress = silent
) -> Judged:
    """Read the lists and their gold, or several annotators' golds, and join them."""
    is_wordnet = isinstance(gold, str) and gold.lower() == "wordnet"
    _require_usable(gold, is_wordnet, options)
    is_several = isinstance(gold, list | tuple) and gold and all(map(objects.is_whole, gold))
    given = [] if gold is None or is_wordnet else list(gold) if is_several else [gold]  # type: ignore[arg-type]
    golds = [_open(data, "the gold", Request(options, is_gold=True)) for data in given]
    sheets = [read_sheet(x.table, options.truth) for x in golds if is_sheet(x.table)]

    reader = ListReader(options, needs_marks=gold is None)
    sources = _open_lists(ranked, golds, reader)
    lists = reader.read_all(sources)
    has_ids = any(source.has_ids for source in [*sources.values(), *golds])
    matching = _matching(lists, options, has_ids)
    if is_wordnet:
        judged = _by_wordnet(lists, reader, matching, progress)
    elif sheets:
        judged = _by_sheets(lists, sheets, len(golds), reader, matching)
    else:
        standards = [GoldReader(lists, reader).read(source) for source in golds]
        judged = judge(lists, standards, matching, _unjudged_policy(lists, standards, options))
        # Marks for each query are qrels, in whatever format.
        has_ids |= any(x.groups is not None and x.marks is not None for x in standards)
    require_right_way_round(judged, reader.rising)
    return replace(
        judged,
        notes=[*reader.notes, *judged.notes],
        inputs=tuple(reader.inputs),
        is_trec=has_ids,
        annotators=tuple(distinct_names(given, "gold")) if len(given) > 1 else (),
        unjudged_policy=options.unjudged,
        match=str(matching),
    )


def read_lists(ranked: RankedInput, options: ListOptions) -> tuple[ItemList, ListReader]:
    """The lists' union, with no gold and no marks; and the reader, for its notes and inputs."""
    reader = ListReader(options, needs_marks=False)
    lists = reader.read_all(_open_lists(ranked, [], reader))
    lists, _ = keyed(lists, _matching(lists, options, has_ids=False))
    return united([without_repeats(x, reader.notes) for x in lists], reader.notes), reader


def _require_usable(gold: Any, is_wordnet: bool, options: ListOptions) -> None:
    require_known("policy", options.unjudged or "drop", ("negative", "sample", "drop"))
    if gold is not None and (options.has_marks_apart or (is_wordnet and options.truth)):
        raise InputError(f"the truth is given twice; keep {option('truth')} or {option('gold')}")
    if is_wordnet and options.classes:
        raise InputError(f"WordNet has no classes; leave out {option('positive')}")
    if options.stem and options.exact:
        raise InputError(f"give {option('stem', True)} or {option('exact', True)}, not both")
    is_values = isinstance(gold, list | tuple) or hasattr(gold, "dtype")
    if (
        is_values
        and len(gold) > 2
        and all(isinstance(x, Real | np.bool_) and x in (-1, 0, 1) for x in gold)
    ):
        raise InputError("the gold holds marks, not the right items; pass them as truth=")


def _open(data: Any, name: str, request: Request) -> Source:
    options = request.options
    if is_path(data):
        if request.is_gold and options.gold_encoding:
            options = replace(options, encoding=options.gold_encoding)
        file = options.open(data, is_main=not request.is_gold)
        format = choose_format(FORMATS, file, None if request.is_gold else options.format)
        source = format.read(file, request)
    else:
        source = objects.source_of(data, name, request)
    return table.with_a_row_for_each_item(source, request)


def _open_lists(ranked: Any, golds: Sequence[Source], reader: ListReader) -> dict[str, Source]:
    options = reader.options
    has_groups = any(gold.group for gold in golds)
    keys_are = "columns" if reader.needs_marks or options.scores else "names"
    if has_groups or options.group not in (None, POOL) or _has_keys_in(golds, ranked):
        keys_are = "groups"
    request = Request(options, needs_marks=reader.needs_marks and not options.has_marks_apart)
    sources = {n: _open(x, n, request) for n, x in objects.named_lists(ranked, keys_are).items()}
    if not has_groups or options.group is not None:
        return sources
    # A gold for each query says what to do with a column that is named for the queries.
    return {name: replace(x, group=x.group or _named_group(x)) for name, x in sources.items()}


def _has_keys_in(golds: Sequence[Source], ranked: Any) -> bool:
    """Whether a dict's keys are a gold's queries or documents, and not the names of rankings."""
    if not isinstance(ranked, Mapping) or not golds or len(golds[0].table.columns) == 1:
        return False
    gold, keys = golds[0].table, list(map(str, ranked))
    named = (c for c in gold.columns_named([*columns.GROUPS, "id"]) if columns.is_plain(gold, c))
    return bool(gold.columns_named(columns.QUERIES)) or any(
        gold.text(c).is_in(keys).any() for c in named
    )


def _named_group(source: Source) -> str | None:
    found = source.table
    return found.only(
        found.columns_named(columns.QUERIES) or found.columns_named(columns.GROUPS), "group"
    )


def _matching(lists: Sequence[ItemList], options: ListOptions, has_ids: bool) -> Matching:
    language = choose_language(options.language, lists[0].items if options.stem else ())  # type: ignore[arg-type]
    if options.stem:
        return Matching(False, language, stemmer(language))
    return Matching(options.exact or has_ids, language)


def _unjudged_policy(
    lists: Sequence[ItemList], golds: Sequence[ItemList], options: ListOptions
) -> str | None:
    """A gold that rejects nothing lists all the right items, so it leaves none unjudged."""
    if options.unjudged == "sample" and lists[0].groups is not None:
        raise InputError(f"{option('unjudged', 'sample')} is for one list, not for groups")
    if any(gold.marks is not None and not gold.marks.all() for gold in golds):
        return options.unjudged
    if options.unjudged not in (None, "negative"):
        raise InputError(f"{option('unjudged', options.unjudged)} needs a gold with negative marks")
    return "negative"


def _by_wordnet(
    lists: Sequence[ItemList], reader: ListReader, matching: Matching, progress: Progress
) -> Judged:
    from goldkey.sources.wordnet_data import open_wordnet
    from goldkey.sources.wordnet_phrases import multiword_forms

    forms = multiword_forms(open_wordnet(reader.options.wordnet, progress))
    counts = {"phrases": forms["entry"].n_unique()}
    reader.inputs.append(InputSummary("WordNet", "lexicon", {}, counts))
    gold = GoldReader(lists, reader).of_lexicon(forms)
    judged = judge(lists, [gold], matching, _unjudged_policy(lists, [gold], reader.options))
    return replace(judged, gold_digest=gold_digest(replace(gold, items=forms["form"].unique())))


def _by_sheets(
    lists: Sequence[ItemList],
    sheets: Sequence[MarkSheet],
    golds: int,
    reader: ListReader,
    rule: Matching,
) -> Judged:
    """Marks on a sample that `goldkey sample` drew, each with its chance of being there."""
    name, options = sheets[0].table.name, reader.options
    if len(sheets) < golds or lists[0].groups is not None:
        raise InputError(f"{name} is a sample of one list; use it without groups or other golds")
    if options.stem or options.unjudged not in (None, "sample"):
        raise InputError(
            f"{name} is a sample; leave out {option('stem' if options.stem else 'unjudged')}"
        )
    marked_codes(sheets)  # Refuses a sheet that is not marked yet.
    gold_reader = GoldReader(lists, replace(reader, options=replace(options, truth="mark")))
    standards = [gold_reader.read(Source(sheet.marked, item="item")) for sheet in sheets]
    judged = judge(lists, standards, rule, "sample")
    assert judged.items is not None
    others = [judged.unjudged_rows.items] if judged.unjudged_rows else []
    chance, notes = chances(sheets, pl.concat([judged.items, *others]))
    reader.notes += [*(note for sheet in sheets for note in sheet.notes), *notes]
    by_key = dict(zip(rule.spelled(pl.Series(list(chance))), chance.values(), strict=True))
    inclusion = np.array([by_key[key] for key in rule.spelled(judged.items)])
    return replace(judged, inclusion=inclusion, missing_gold=0, missing_names=None)
