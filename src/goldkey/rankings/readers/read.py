"""From the user's lists and gold to the judged items."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arguments import Frame, several
from goldkey.errors import InputError, option
from goldkey.progress import Progress, silent
from goldkey.rankings.join import GoldItems, judge
from goldkey.rankings.judged import Judged
from goldkey.rankings.readers.lists import ListReader
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, distinct_names, is_path, names_file
from goldkey.tables.kinds import is_frame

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
    if gold is not None and truth is not None and (not isinstance(truth, str) or _is_wordnet(gold)):
        raise InputError(f"the truth is given twice; keep {option('truth')} or {option('gold')}")
    if _holds_marks(gold):
        raise InputError("the gold holds marks, not the right items; pass them as truth=")

    reader = ListReader(truth, several(score), several(item), lower_is_better, encoding)
    lists = reader.ranked(_sources(ranked, gold is not None and not score), gold is not None)
    if (count := sum(len(x.rankings) for x in lists)) > MOST_RANKINGS:
        raise InputError(f"the number of rankings must be at most {MOST_RANKINGS}, not {count}")
    standard = None
    if _is_wordnet(gold):
        from goldkey.sources.wordnet_data import open_wordnet
        from goldkey.sources.wordnet_phrases import multiword_forms

        forms = multiword_forms(open_wordnet(wordnet, progress))
        standard = GoldItems("WordNet", forms["form"], entries=forms["entry"])
    elif gold is not None:
        standard = GoldItems.of(reader.gold(gold), exact)
    judged = judge(lists, standard, exact)

    return replace(judged, notes=[*reader.notes, *judged.notes])


def _is_wordnet(gold: Any) -> bool:
    return isinstance(gold, str) and gold.lower() == "wordnet"


def _holds_marks(gold: Any) -> bool:
    if not isinstance(gold, list | tuple) and not hasattr(gold, "dtype"):
        return False
    return len(gold) > 2 and all(isinstance(x, Real | np.bool_) and x in (0, 1) for x in gold)


def _sources(ranked: Any, may_be_named_lists: bool) -> dict[str, Any]:
    """Each list by its name. Strings in a list are items, unless they are the names of files."""

    def is_whole(value: Any) -> bool:
        return names_file(value) or is_frame(value) or hasattr(value, "measures")

    def is_items(value: Any) -> bool:
        return isinstance(value, Mapping) or (
            isinstance(value, list | tuple) and all(isinstance(v, str | tuple) for v in value[:9])
        )

    if isinstance(ranked, Mapping) and ranked:
        is_named = may_be_named_lists and "item" not in ranked and "ngram" not in ranked
        if all(is_whole(v) or (is_named and is_items(v)) for v in ranked.values()):
            return {str(name): value for name, value in ranked.items()}
    sources: Sequence[Any] = [ranked]
    is_filled_list = isinstance(ranked, list | tuple) and ranked
    if is_filled_list and all(is_whole(v) or (isinstance(v, list) and is_items(v)) for v in ranked):
        sources = ranked
    if len(sources) == 1 and not is_path(sources[0]):
        return {"ranking": sources[0]}
    return dict(zip(distinct_names(sources, "ranking"), sources, strict=True))
