"""Judging rankings against their gold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arguments import several
from goldkey.errors import InputError, option, require_known, require_range
from goldkey.progress import Progress, silent
from goldkey.rankings import defaults
from goldkey.rankings.blend import NAME as BLEND
from goldkey.rankings.blend import fit_blend
from goldkey.rankings.compare import compare
from goldkey.rankings.contexts import line_finder
from goldkey.rankings.evaluation import Evaluation, Stratum
from goldkey.rankings.figures import Column, all_columns, named_column
from goldkey.rankings.judged import Judged
from goldkey.rankings.over_groups import GroupStudy
from goldkey.rankings.readers.read import GoldInput, RankedInput, read_judged
from goldkey.rankings.result import RankingResult
from goldkey.rankings.strata import strata_of, within
from goldkey.rankings.study import Settings
from goldkey.rankings.views.verdict import joined
from goldkey.signature import signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath

_FEWEST_RESAMPLES, _MOST_RESAMPLES = 100, 10_000


def evaluate_ranking(
    ranked: RankedInput,
    gold: GoldInput | None = None,
    *,
    truth: str | ArrayLike | None = None,
    positive: object = None,
    score: str | Iterable[str] | None = None,
    item: str | Iterable[str] | None = None,
    group: str | None = None,
    lower_is_better: bool = False,
    by: str | None = None,
    at: int | Iterable[int] | None = None,
    missing: str | None = None,
    strata: str | None = None,
    bands: float | Iterable[float] | None = None,
    blend: bool = False,
    exact: bool = False,
    max_fpr: float = defaults.MAX_FPR,
    resamples: int = defaults.RESAMPLES,
    seed: int = defaults.SEED,
    wordnet: FilePath | None = None,
    format: str | None = None,
    encoding: str = ENCODING,
    gold_encoding: str | None = None,
    corpus: FilePath | Iterable[Any] | None = None,
    progress: Progress = silent,
) -> RankingResult:
    """Judge one ranking or several against the right items, and test which is better.

    Args:
        ranked: A path, a data frame, items in order, a dict from item to score, a dict of those
            by query, or what `find_collocations` returns; or several, in a list or by name.
        gold: The right items, the path of their file, a dict of grades by query, or "wordnet".
        truth: The column of marks, or the marks themselves, one for each row.
        positive: The mark, or marks, that mean an item is right, if they are not such as Y or 1.
        score: The column of scores, or several to compare.
        item: The column of items, or several whose words are joined.
        group: The column of documents or queries. Each has its own list, and figures are means.
        lower_is_better: Low scores rank first, as p-values do.
        by: The figure that orders the leaderboard and is tested, such as "ap", "p@100" or
            "ndcg@10". None is the AUC; with groups or without negatives, AP.
        at: The lengths n for figures of the top n. None is 10, 100 and 1,000; with groups also 5.
        missing: "ignore" the gold items that no list holds, or "count" them as never found.
            None is "ignore"; with a gold by group, "trec": as "count", less groups in no list.
        strata: A column, such as a frequency, within whose bands or values to judge again.
        bands: The values at which a new band of `strata` starts. None makes four of equal size.
        blend: Add a cross-validated combination of the rankings, named "blend".
        exact: Match items letter for letter, without folding case.
        max_fpr: The false-positive rate at which the partial AUC ends.
        resamples: How many resamples the intervals and tests of AP and precision rest on.
        seed: For those resamples, and for the blend's folds.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        format: The format of the ranked files, if their structure does not tell.
        encoding: The encoding of the input files.
        gold_encoding: That of the gold file, if it differs.
        corpus: Paths or texts in which the report shows false positives. A result of
            `find_collocations` brings its own.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each ranking's figures with their 95% intervals, and paired tests of each two.

    Example:
        >>> ranked = ["full moon", "hot oven", "compost heap", "the oven"]
        >>> best = evaluate_ranking(ranked, gold=["full moon", "compost heap"], at=2).best
        >>> best.auc, best.precision_at[2]
        (0.75, 0.5)
    """
    require_known("policy for missing items", missing or "ignore", ("ignore", "count", "trec"))
    if not 0 < max_fpr <= 1:
        raise InputError(f"{option('max_fpr')} must be above 0 and at most 1, not {max_fpr}")
    for length in (lengths := several(at)):
        require_range("at", length, 1)
    require_range("resamples", resamples, _FEWEST_RESAMPLES, _MOST_RESAMPLES)
    require_range("seed", seed, 0)
    if (starts := several(bands)) and strata is None:
        raise InputError(f"{option('bands')} has no use without {option('strata')}; add that")
    chosen = None if by is None else named_column(by, max_fpr)

    find_lines = line_finder(corpus, ranked, encoding)
    judged = read_judged(
        ranked,
        gold,
        truth=truth,
        score=score,
        item=item,
        group=group,
        strata=strata,
        positive=positive,
        lower_is_better=lower_is_better,
        exact=exact,
        format=format,
        encoding=encoding,
        gold_encoding=gold_encoding,
        wordnet=wordnet,
        every_score=blend,
        progress=progress,
    )
    if gold is None and judged.grades is None and judged.truth.all():
        raise InputError(
            "the marks have no negatives: every item is positive; "
            f"to judge a list of hits alone, give {option('gold')} all the right items"
        )
    fitted = None
    if blend:
        fitted, blended = fit_blend(judged, seed, progress)
        judged = replace(judged, rankings=[*judged.rankings, blended])

    has_auc = judged.groups is None and not judged.truth.all()
    chosen = chosen or Column("auc" if has_auc else "average_precision", 0, max_fpr)
    columns = all_columns(_lengths(judged, lengths, chosen), max_fpr)
    missing = missing or ("trec" if judged.groups and not judged.groups.share_gold else "ignore")
    whole = compare(judged, Settings(columns, chosen, missing, int(resamples), int(seed)))
    if whole.best.value(chosen) is None:
        raise InputError(
            f"{chosen.label} needs a list with both positives and negatives; "
            f"try {option('by', 'ap')}"
        )
    signed = signature(
        "roc",
        direction="lower" if lower_is_better else "higher",
        missing=missing,
        match="exact" if exact or judged.is_trec else "folded",
        max_fpr=max_fpr,
        group=judged.groups and judged.groups.column,
        resamples=None if judged.groups else resamples,
        seed=seed if blend or not judged.groups else None,
        gold=judged.gold_digest,
    )
    return RankingResult(
        **vars(replace(whole, strata=tuple(_strata(whole, starts)), blend=fitted)),
        notes=(*judged.notes, *_hints(whole)),
        signature=signed,
        inputs=judged.inputs,
        find_lines=find_lines,
    )


def _lengths(judged: Judged, given: Sequence[int], by: Column) -> list[int]:
    """Those given, or else the usual ones that the longest list reaches; and that of `by`."""
    longest, usual = len(judged.truth), list(defaults.AT)
    if judged.groups is not None:
        longest, usual = int(np.bincount(judged.groups.ids).max()), list(defaults.AT_IN_GROUPS)
    lengths = list(map(int, given)) or [n for n in usual if n <= longest] or [longest]
    return [*lengths, by.n] if by.n else lengths


def _strata(whole: Evaluation, bands: Sequence[float]) -> Iterator[Stratum]:
    if (column := whole.judged.strata) is None:
        return
    settings = replace(whole.settings, missing="ignore")
    for name, rows in strata_of(column, bands):
        positives = int(np.count_nonzero(whole.judged.truth & rows))
        evaluation = compare(within(whole.judged, rows), settings) if positives else None
        yield Stratum(column.name, name, int(np.count_nonzero(rows)), positives, evaluation)


def _hints(result: Evaluation) -> Iterator[str]:
    if not result.judged.is_trec:
        yield from _direction_hints(result)
    elif isinstance(result.study, GroupStudy) and result.study.groups.has_broken_ties:
        yield (
            "some relevant documents have tied scores; as in trec_eval, "
            "the document whose name sorts last comes first"
        )


def _direction_hints(result: Evaluation) -> Iterator[str]:
    backwards: dict[str, list[str]] = {}
    for ranking, figures in zip(result.judged.rankings, result.rankings, strict=True):
        if figures.auc is None or figures.unlisted or ranking.name == BLEND:
            continue
        # Positives that are never found lower the AUC, whichever way the scores run.
        never_found = 0 if result.missing == "ignore" else figures.missing_gold
        if figures.auc * (figures.positives + never_found) < 0.5 * figures.positives:
            remedy = f"if low scores are the good ones, add {option('lower_is_better', True)}"
            if ranking.is_reversed:
                remedy = "the first row, or the lowest value, is read as the best"
            backwards.setdefault(remedy, []).append(ranking.name)
    for remedy, names in backwards.items():
        yield f"{joined(names)} rank{'s' * (len(names) == 1)} worse than chance; {remedy}"
