"""Judging rankings against their gold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arguments import ENCODING, Encoding, FilePath, HasHeader, several
from goldkey.display.outputs import protects_inputs
from goldkey.errors import (
    InputError,
    counted,
    flag,
    listed,
    option,
    require_known,
    require_range,
    require_with,
)
from goldkey.progress import Progress, silent
from goldkey.rankings import defaults, metrics
from goldkey.rankings.blend import NAME as BLEND
from goldkey.rankings.blend import Blend, fit_blend
from goldkey.rankings.contexts import line_finder
from goldkey.rankings.estimates import SampleStudy
from goldkey.rankings.judged import NO_VOTE, Judged, strata_of, within
from goldkey.rankings.metrics import MetricColumn, all_columns, named_column
from goldkey.rankings.over_groups import GroupStudy
from goldkey.rankings.over_items import ItemStudy
from goldkey.rankings.readers.lists import direction_signature
from goldkey.rankings.readers.read import GoldInput, RankedInput, read_judged
from goldkey.rankings.readers.source import ListOptions
from goldkey.rankings.result import RankingFigures, RankingResult, Stratum
from goldkey.rankings.study import Measured, RankingOptions, Study
from goldkey.rankings.views.verdict import joined, leaders
from goldkey.sheets.agreement import Agreement
from goldkey.signature import signature
from goldkey.stats.steps import ratio

_FEWEST_RESAMPLES, _MOST_RESAMPLES = 100, 10_000
_MOST_PAIRS_IN_STRATA = 20_000
"""As many as 200 rankings have without strata: a few seconds of tests."""


@protects_inputs
def evaluate_ranking(
    ranked: RankedInput,
    gold: GoldInput | None = None,
    *,
    truth: str | ArrayLike | None = None,
    positive: object = None,
    score: str | Iterable[str] | None = None,
    item: str | Iterable[str] | None = None,
    group: str | None = None,
    lower_is_better: bool | str | Iterable[str] = False,
    higher_is_better: bool | str | Iterable[str] = False,
    unjudged: str | None = None,
    stem: bool = False,
    language: str | None = None,
    by: str | None = None,
    at: int | Iterable[int] | None = None,
    show: str | Iterable[str] | None = None,
    name: str | Iterable[str] | None = None,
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
    header: HasHeader = None,
    encoding: Encoding = ENCODING,
    gold_encoding: str | None = None,
    corpus: FilePath | Iterable[Any] | None = None,
    progress: Progress = silent,
) -> RankingResult:
    """Judge one ranking or several against the right items, and test which is better.

    Args:
        ranked: A path, a data frame, items in order, a dict from item to score, a dict of those
            by query, or what `find_collocations` returns; or several, in a list or by name.
        gold: The right items, the path of their file, a dict of grades by query, or "wordnet".
            A list of files or frames holds the marks of several annotators.
        truth: The column of marks, or the marks themselves, one for each row.
        positive: The mark, or marks, that mean an item is right, if they are not such as Y or 1.
        score: The column of scores, or several to compare.
        item: The column of items, or several whose words are joined.
        group: The column of documents or queries. Each has its own list, and figures are means.
        lower_is_better: Low scores rank first, as p-values do: in every ranking, or in those
            that it names by file or column.
        higher_is_better: The same for high scores. It is the default, so it is needed only
            where goldkey asks.
        unjudged: What the listed items are that a gold with negative marks omits: "negative";
            the rest of a random "sample", so that the figures are estimated; or to "drop".
        stem: Match items by their stems: Porter's for English, else Snowball's.
        language: The code of the items' language, such as "de". With `stem`, None identifies it.
        by: The figure that orders the leaderboard and is tested, such as "ap", "p@100" or
            "ndcg@10". None is the AUC; with groups, a sample or no negatives, AP.
        at: The lengths n for figures of the top n. None is 10, 100 and 1,000; with groups also 5.
        show: The leaderboard's columns, such as ["f1@5", "f1@10"]. Unless `by` is given, the
            first orders it.
        name: What to call the rankings: a name for each, in the order of the input.
        missing: "ignore" the gold items that no list holds, or "count" them as never found.
            None is "ignore"; with a gold by group, "trec": as "count", less groups in no list.
        strata: A column, such as a frequency, within whose bands or values to judge again.
        bands: The values at which a new band of `strata` starts. None makes four of equal size.
        blend: Add a cross-validated combination of the rankings, named "blend".
        exact: Match items letter for letter, without folding case.
        max_fpr: The false-positive rate at which the partial AUC ends.
        resamples: How many permutations a permutation test draws.
        seed: For those permutations, and for the blend's folds.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        format: The format of the ranked files, if their structure does not tell.
        header: Whether the ranked tables have a header; or a dict of that by file.
        encoding: The encoding of the input files; or a dict of that by file.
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
    reading = ListOptions.of(locals() | {"every_score": blend})
    require_known("policy for missing items", missing or "ignore", ("ignore", "count", "trec"))
    if not 0 < max_fpr <= 1:
        raise InputError(f"{option('max_fpr')} must be above 0 and at most 1, not {max_fpr}")
    for length in (lengths := several(at)):
        require_range("at", length, 1)
    require_range("resamples", resamples, _FEWEST_RESAMPLES, _MOST_RESAMPLES)
    require_range("seed", seed, 0)
    require_with("bands", starts := several(bands), option("strata"), strata is not None)
    shown = tuple(dict.fromkeys(named_column(figure, max_fpr, "show") for figure in several(show)))
    chosen = next(iter(shown), None) if by is None else named_column(by, max_fpr, "by")

    find_lines = line_finder(corpus, ranked, reading, language)
    judged = read_judged(ranked, gold, reading, progress)
    if gold is None and judged.grades is None and judged.truth.all():
        raise InputError(
            "the marks have no negatives: every item is positive; "
            f"to judge a list of hits alone, give {option('gold')} all the right items"
        )
    judged, fitted = _renamed(judged, several(name)), None
    if blend:
        fitted, judged = fit_blend(judged, seed, progress)

    # A sample has few marks far down a list, on which the AUC depends most.
    has_auc = not (judged.groups or judged.is_sample or judged.truth.all())
    chosen = chosen or MetricColumn("auc" if has_auc else "average_precision", 0, max_fpr)
    lengths = [*(lengths or _usual_lengths(judged)), *(c.n for c in (chosen, *shown) if c.n)]
    missing = missing or ("trec" if judged.groups and not judged.groups.share_gold else "ignore")
    columns = all_columns(map(int, lengths), max_fpr)
    options = RankingOptions(columns, chosen, shown, missing, int(resamples), int(seed))

    parts = tuple(_strata(judged, options, fitted, starts))
    result = evaluate(judged, options, fitted)
    for column in (chosen, *shown):
        if result.rankings[0].value(column) is None:
            raise InputError(
                f"{column.label} needs a list with both positives and negatives; "
                f"try {option('by' if column == chosen else 'show', 'ap')}"
            )
    signed = signature(
        "roc",
        direction=direction_signature(reading),
        missing=missing,
        match=judged.match,
        unjudged="sample" if judged.is_sample else judged.unjudged_policy,
        max_fpr=max_fpr,
        group=judged.groups and judged.groups.column,
        resamples=None if judged.groups else resamples,
        seed=seed if blend or not judged.groups else None,
        gold=judged.gold_digest,
    )
    return replace(
        result,
        strata=parts,
        agreement=_agreement(judged, options),
        notes=(*judged.notes, *_hints(result)),
        signature=signed,
        inputs=judged.inputs,
        find_lines=find_lines,
    )


def evaluate(judged: Judged, options: RankingOptions, blend: Blend | None) -> RankingResult:
    """Every ranking's figures, of all the items or of one stratum."""
    study = _study(judged, options)
    measured = {ranking.name: study.measured(ranking.name) for ranking in judged.rankings}
    if blend:
        # Held-out scores understate a weak blend, and fitted ones flatter it. Its intervals run
        # from the low end of the one to the high end of the other.
        held_out = measured[BLEND].intervals
        as_fitted = replace(judged.rankings[-1], scores=blend.fitted_scores)
        fitted = _study(replace(judged, rankings=[as_fitted]), options).measured(BLEND).intervals
        for column, interval in held_out.items():
            if interval and (hopeful := fitted[column]):
                held_out[column] = interval[0], max(interval[1], hopeful[1])

    items, found, positives = study.totals()
    chance = metrics.chance_average_precision(items, found, positives)
    distinct: list[str] = []
    rankings = []
    for ranking in judged.rankings:
        same_as = next((name for name in distinct if study.rank_alike(name, ranking.name)), None)
        if same_as is None:
            distinct.append(ranking.name)
        rankings.append(
            RankingFigures(
                name=ranking.name,
                items=round(items.sum().item()),
                positives=round(found.sum().item()),
                missing_gold=judged.missing_gold,
                unjudged=judged.unjudged,
                unlisted=ranking.unlisted,
                same_as=same_as,
                max_fpr=options.by.max_fpr,
                baseline_precision=float(ratio(found**2, items * positives).mean()),
                chance_average_precision=chance,
                precision_at_range=measured[ranking.name].precision_ranges,
                figures=_by_key(measured[ranking.name]),
            )
        )
    return RankingResult(
        rankings=tuple(rankings),
        groups=study.figures() if isinstance(study, GroupStudy) else None,
        blend=blend,
        estimate=study.estimate() if isinstance(study, SampleStudy) else None,
        settings=options,
        judged=judged,
        study=study,
    )


def _study(judged: Judged, options: RankingOptions) -> Study:
    if judged.groups:
        return GroupStudy(judged, judged.groups, options)
    return (SampleStudy if judged.is_sample else ItemStudy)(judged, options)


def _agreement(judged: Judged, options: RankingOptions) -> Agreement | None:
    """Each annotator's own marks choose a winner too. The majority fills in what they left."""
    if judged.votes is None or judged.items is None:
        return None
    options, winners = replace(options, columns=(options.by,), show=()), {}
    for annotator, votes in zip(judged.annotators, judged.votes, strict=True):
        truth, groups = np.where(votes == NO_VOTE, judged.truth, votes == 1), judged.groups
        if groups:
            changes = np.bincount(groups.ids, 1 * truth - judged.truth).astype(int)
            counts = np.bincount(groups.gold_ids, minlength=len(changes))
            counts[: len(changes)] += changes
            groups = replace(groups, gold_ids=np.arange(len(counts)).repeat(counts))
        if len(judged.rankings) > 1 and truth.any():
            own = replace(judged, truth=truth, groups=groups)
            winners[annotator] = joined(leaders(evaluate(own, options, None)))
    items = judged.items
    if judged.groups:
        items = judged.groups.names.gather(judged.groups.ids) + ": " + items
    return replace(Agreement.of(judged.annotators, judged.votes, items), winners=winners)


def _by_key(measured: Measured) -> dict[str, Any]:
    """As in JSON: `auc`, `auc_ci`, and `precision_at` as a dict by length."""
    figures: dict[str, Any] = {}
    for suffix, entries in (("", measured.values), ("_ci", measured.intervals)):
        for column, entry in entries.items():
            if column.n:
                figures.setdefault(column.key + suffix, {})[column.n] = entry
            else:
                figures[column.key + suffix] = entry
    return figures


def _renamed(judged: Judged, names: Sequence[str]) -> Judged:
    if not names:
        return judged
    if not len(set(names)) == len(names) == len(judged.rankings):
        raise InputError(
            f"give {option('name')} a different name for each of the "
            f"{counted(len(judged.rankings), 'ranking')}, in this order: "
            f"{listed(ranking.name for ranking in judged.rankings)}"
        )
    pairs = zip(judged.rankings, names, strict=True)
    return replace(judged, rankings=[replace(ranking, name=str(name)) for ranking, name in pairs])


def _usual_lengths(judged: Judged) -> list[int]:
    """Those of the usual lengths that some list reaches."""
    if groups := judged.groups:
        lengths = [np.bincount(groups.ids, r.held).max(initial=1) for r in judged.rankings]
    else:
        lengths = [(r.whole if judged.is_sample else r).length for r in judged.rankings]
    usual, longest = defaults.AT_IN_GROUPS if groups else defaults.AT, int(max(lengths))
    return [n for n in usual if n <= longest] or [longest]


def _strata(
    judged: Judged, options: RankingOptions, blend: Blend | None, bands: Sequence[float]
) -> Iterator[Stratum]:
    if (column := judged.strata) is None:
        return
    if judged.is_sample:
        column = column.clone().append(judged.unjudged_rows["stratum"])
    strata = list(strata_of(column, bands))
    if (pairs := len(strata) * comb(len(judged.rankings), 2)) > _MOST_PAIRS_IN_STRATA:
        raise InputError(
            f"{len(judged.rankings)} rankings in {len(strata)} strata make {pairs:,} pairs, "
            f"and the most is {_MOST_PAIRS_IN_STRATA:,}; choose some with {option('score')}"
        )
    options = replace(options, missing="ignore", is_stratum=True)
    for name, rows in strata:
        evaluation = None
        if (judged.truth & rows[: len(judged.truth)]).any():
            part, kept = within(judged, rows)
            fitted = blend and replace(blend, fitted_scores=blend.fitted_scores[kept])
            evaluation = evaluate(part, options, fitted)
        positives = evaluation.best.positives if evaluation else 0
        yield Stratum(column.name, name, int(np.count_nonzero(rows)), positives, evaluation)


def _hints(result: RankingResult) -> Iterator[str]:
    if isinstance(result.study, GroupStudy) and result.study.has_broken_ties:
        yield (
            "some relevant documents have tied scores; as in trec_eval, "
            "the document whose name sorts last comes first"
        )
    backwards: dict[bool, list[str]] = {}
    for ranking, figures in zip(result.judged.rankings, result.rankings, strict=True):
        if not figures.auc_ci or figures.unlisted or ranking.name == BLEND or result.judged.is_trec:
            continue
        # Positives that are never found lower the AUC, whichever way the scores run.
        never_found = 0 if result.missing == "ignore" else figures.missing_gold
        # The whole interval must be below chance: a gap that is noise gets no hint.
        if figures.auc_ci[1] * (figures.positives + never_found) < 0.5 * figures.positives:
            backwards.setdefault(ranking.is_reversed, []).append(ranking.name)
    for is_reversed, names in backwards.items():
        remedy = f"if low scores are the good ones, add {option('lower_is_better', True)}"
        if is_reversed:
            remedy = "the first row, or the lowest value, is read as the best"
        elif len(names) < len(result.rankings):  # The bare option would reverse the others too.
            remedy = f"if low scores are good, name the file or column in {flag('lower_is_better')}"
        yield f"{joined(names)} rank{'s' * (len(names) == 1)} worse than chance; {remedy}"
