"""From the judged items to every ranking's figures, and every pair's tests."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.rankings.evaluation import Comparison, Evaluation, GroupFigures, RankingFigures
from goldkey.rankings.figures import Column
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.over_groups import GroupStudy
from goldkey.rankings.over_items import ItemStudy
from goldkey.rankings.significance import Test, holm
from goldkey.rankings.study import Settings, Study
from goldkey.stats.steps import ratio

_SUMMED = 1000


def compare(judged: Judged, settings: Settings) -> Evaluation:
    study: Study
    if judged.groups is None:
        study = items = ItemStudy(judged, settings)
        curves, groups = {name: listed.curve for name, listed in items.lists.items()}, None
    else:
        study = grouped = GroupStudy(judged, settings)
        curves, groups = {}, _group_figures(judged, grouped)

    first_alike: dict[str, str] = {}
    for name in (ranking.name for ranking in judged.rankings):
        earlier = dict.fromkeys(first_alike.values())
        first_alike[name] = next((x for x in earlier if study.rank_alike(x, name)), name)
    rankings = {
        r.name: _ranking_figures(r, judged, settings, study, first_alike[r.name])
        for r in judged.rankings
    }
    pairs = list(combinations(dict.fromkeys(first_alike.values()), 2))
    tests = {
        column.name: _comparisons(column, dict(zip(pairs, found, strict=True)), rankings)
        for column, found in study.tests(pairs).items()
    }
    return Evaluation(
        rankings=tuple(rankings.values()),
        tests=tests,
        groups=groups,
        settings=settings,
        judged=judged,
        curves=curves,
        study=study,
    )


def _ranking_figures(
    ranking: Ranking, judged: Judged, settings: Settings, study: Study, first_alike: str
) -> RankingFigures:
    measured = study.measured(ranking.name)
    items, found, positives = study.totals()
    figures: dict[str, Any] = {}
    for column, value in measured.values.items():
        entries = {column.key: value}
        if column in measured.intervals:
            entries[f"{column.key}_ci"] = measured.intervals[column]
        for key, entry in entries.items():
            figures[key] = figures.get(key, {}) | {column.n: entry} if column.n else entry
    return RankingFigures(
        name=ranking.name,
        items=len(judged.truth),
        positives=int(found.sum()),
        missing_gold=judged.missing_gold,
        unjudged=judged.unjudged,
        unlisted=ranking.unlisted,
        same_as=None if first_alike == ranking.name else first_alike,
        max_fpr=settings.by.max_fpr,
        baseline_precision=float(ratio(found**2, items * positives).mean()),
        chance_average_precision=float(ratio(found * _shuffled_ap(items, found), positives).mean()),
        precision_at_range=measured.precision_ranges,
        figures=figures,
    )


def _shuffled_ap(items: Ints, hits: Ints) -> Floats:
    """The mean AP over all orders. In a short list it is well above the share of positives."""
    exact = np.append(0, 1 / np.arange(1, _SUMMED + 1)).cumsum()
    size = items.clip(min=1)
    harmonic = np.where(
        size <= _SUMMED, exact[size.clip(max=_SUMMED)], np.log(size + 0.5) + np.euler_gamma
    )
    others = ratio(hits - 1, size - 1).clip(min=0)  # The share of positives beside a given one.
    return np.asarray(others + (1 - others) * harmonic / size)


def _comparisons(
    column: Column, tests: Mapping[tuple[str, str], Test], rankings: Mapping[str, RankingFigures]
) -> tuple[Comparison, ...]:
    """Of every pair. `tests` has the distinct rankings; the others share their results."""
    results: dict[tuple[str, str], tuple[float | None, float | None, float | None]] = {}
    adjusted = holm([p for _, p in tests.values()])
    for ((a, b), (z, p)), p_adjusted in zip(tests.items(), adjusted, strict=True):
        results[a, b], results[b, a] = (z, p, p_adjusted), (z and -z, p, p_adjusted)
    values = {name: ranking.value(column) or 0.0 for name, ranking in rankings.items()}
    comparisons = []
    for a, b in combinations(rankings, 2):
        pair = rankings[a].same_as or a, rankings[b].same_as or b
        test = results.get(pair, (0.0, 1.0, 1.0))
        comparisons.append(
            Comparison(a, b, values[a] - values[b], *test, column.name, pair[0] == pair[1])
        )
    return tuple(comparisons)


def _group_figures(judged: Judged, study: GroupStudy) -> GroupFigures:
    assert judged.groups is not None
    lists = study.groups
    has_auc = (lists.positives > 0) & (lists.items > lists.found)
    return GroupFigures(
        column=judged.groups.column,
        count=len(lists.names),
        without_positives=tuple(lists.names.filter(lists.positives == 0)),
        without_auc=int((~has_auc).sum()),
        absent=tuple(judged.groups.absent),
        table=study.table(),
    )
