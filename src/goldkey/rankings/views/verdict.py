"""What a ranking evaluation says, in sentences."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from goldkey.display.text import shortened
from goldkey.errors import counted, listed
from goldkey.rankings.comparisons import DECIMALS, LAST_DIGIT
from goldkey.rankings.metrics import MetricColumn

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_WIDE_INTERVAL = 0.3
_MOST_NAMES, _MOST_RIVALS = 5, 2
_MOST_TESTED = 20
"""With more rankings, the verdict tests only its own figure: each other takes every pair again."""
_FEWEST_GROUPS = 6
"""Five that all agree give a sign-flip test's p of 2 / 32."""
_CLAIMS = {
    "beaten": "is significantly better than {}",
    "tiny": f"is significantly better than {{}}, but by less than {LAST_DIGIT}: too little to see",
    "level": "is not shown to be better than {}",
    "untested": "cannot be tested against {}: the items are too few, or vary too little",
}


def verdict_lines(result: RankingResult) -> list[str]:
    """Which ranking leads, whom it beats, and where another figure or a stratum disagrees."""
    agreement = result.agreement.sentences() if result.agreement else ()
    doubts = [*_disagreements(result), *_strata(result)]
    grounds = [*_alike(result), *_estimate(result), *agreement]
    return [_lead(result), *_chance(result), *_tests(result), *doubts, *grounds]


def _chance(result: RankingResult) -> Iterator[str]:
    """Only for one whole list, since unlisted and missing items lower an AUC in any order."""
    best = result.best
    has_unfound = best.unlisted or (best.missing_gold and result.missing != "ignore")
    interval = None if result.groups or has_unfound else best.auc_ci
    if result.by == "auc" and interval and interval[0] <= 0.5 <= interval[1]:
        yield "Its interval holds 0.5, which is what the same items get in random order."


def _estimate(result: RankingResult) -> Iterator[str]:
    if (estimate := result.estimate) is None:
        return
    low, high = estimate.positives_ci
    yield f"The figures are estimates from {estimate.marks:,} marks, for the whole list."
    yield f"Of its {estimate.items:,} items, {low:,.0f} to {high:,.0f} are right (95% interval)."
    rough = [
        column.label
        for column in result.settings.tested
        if any(np.ptp(one.interval(column) or 0) > _WIDE_INTERVAL for one in result.rankings)
    ]
    if rough:
        yield f"The marks say little of {joined(rough)}: an interval is over {_WIDE_INTERVAL} wide."


def label(result: RankingResult, column: MetricColumn) -> str:
    """A figure's name in a sentence."""
    return f"mean {column.label}" if result.groups else column.label


def main_columns(result: RankingResult) -> list[MetricColumn]:
    """The leaderboard's: those that the user chose, or else the headline figures, `by` first."""
    by, show = result.settings.by, result.settings.show
    if show:
        return list(show if by in show else (by, *show))
    return [
        column
        for column in result.settings.tested
        if result.rankings[0].value(column) is not None
        if column == by or column.suits_groups or not result.groups
    ]


def recall_caveat(result: RankingResult, columns: Sequence[MetricColumn]) -> str:
    """For a table that has recall, where some of the gold is left out."""
    has_recall = any(column.key in ("recall_at", "f1_at") for column in columns)
    if not (has_recall and result.judged.missing_gold and result.missing == "ignore"):
        return ""
    found = result.best.positives
    whole = found + result.judged.missing_gold
    return f"Recall is out of the {counted(found, 'listed positive')}, not the gold's {whole:,}."


def figure_text(value: float | None) -> str:
    return "–" if value is None else f"{value:.{DECIMALS}f}"


def joined(names: Sequence[str], width: int = 100) -> str:
    """`a, b and c`, or the first few and how many more."""
    shown = [shortened(name, width) for name in names[: _MOST_NAMES + 1]]
    if len(names) > _MOST_NAMES:
        shown[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def interval_text(interval: tuple[float, float] | None) -> str:
    return "–".join(map(figure_text, interval)) if interval else "–"


def leaders(result: RankingResult) -> list[str]:
    """The rankings that share the first place."""
    by = result.settings.by
    top = result.best.value(by) or 0
    return [r.name for r in result.leaderboard() if top - (r.value(by) or 0) < 1e-12]


def _lead(result: RankingResult) -> str:
    best, by, names = result.best, result.settings.by, leaders(result)
    figure, value = label(result, by), figure_text(best.value(by))
    if len(names) > 1:
        return f"{joined(names)} tie for the largest {figure}, {value}."
    if interval := best.interval(by):
        value += f" (95% interval {interval_text(interval)})"
    if len(result.rankings) == 1:
        return f"The {figure} of {joined(names)} is {value}."
    return f"{joined(names)} has the largest {figure}, {value}."


def _tests(result: RankingResult) -> Iterator[str]:
    best, tied = result.best.name, leaders(result)
    pairs, others = result.against(best, result.settings.by), defaultdict(list)
    for name in (ranking.name for ranking in result.leaderboard() if ranking.name not in tied):
        claim = _CLAIMS["untested" if pairs[name].p is None else "level"]
        if pairs[name].winner:
            claim = _CLAIMS["tiny" if pairs[name].is_tiny else "beaten"]
        others[claim].append(name)
    subject = "It" if len(tied) == 1 else joined([best])
    for claim in _CLAIMS.values():
        if names := others[claim]:
            rest = "all the others" if pairs[names[0]].winner else "any of the others"
            is_all = len(names) == len(result.rankings) - len(tied) > _MOST_NAMES
            yield f"{subject} {claim.format(rest if is_all else joined(names))}."


def _disagreements(result: RankingResult) -> Iterator[str]:
    """The rankings that another of the main figures puts above the leader, the surest first."""
    best, columns = result.best, [result.settings.by]
    board = [ranking for ranking in result.leaderboard() if ranking.same_as is None]
    gaps: dict[str, list[str]] = defaultdict(list)
    wins: Counter[str] = Counter()
    for column in main_columns(result):
        rival = max(board, key=lambda ranking: ranking.value(column) or 0)
        if (rival.value(column) or 0) - (best.value(column) or 0) < LAST_DIGIT:
            continue
        gap = " against ".join(figure_text(ranking.value(column)) for ranking in (rival, best))
        if len(board) <= _MOST_TESTED:
            is_sure = result.against(best.name, column)[rival.name].winner is not None
            gap += ", significant" if is_sure else ", not significant"
            wins[rival.name] += is_sure
        gaps[rival.name].append(f"{column.label} ({gap})")
        columns.append(column)
    if shown := sorted(gaps, key=lambda name: -wins[name])[:_MOST_RIVALS]:
        claims = (f"{joined([name])} is ahead in {joined(gaps[name])}" for name in shown)
        has_auc = any(column.key == "auc" for column in columns)
        subject = "The AUC and the top of the list" if has_auc else "The figures"
        opening = (
            f"{subject} disagree" if any(wins.values()) else "Other figures have other leaders"
        )
        yield f"{opening}: {'; '.join(claims)}."


def _alike(result: RankingResult) -> Iterator[str]:
    if families := [names for names in alike_names(result).values() if len(names) > 1]:
        yield f"These rank alike, and are shown and tested once: {_clauses(map(joined, families))}."


def _clauses(clauses: Iterable[str]) -> str:
    every = list(clauses)
    return "; ".join(every[:_MOST_NAMES]) + "; and more" * (len(every) > _MOST_NAMES)


def alike_names(result: RankingResult) -> dict[str, list[str]]:
    """For each distinct ranking, in the order of the leaderboard: all its names."""
    families: dict[str, list[str]] = {}
    for ranking in result.leaderboard():
        families.setdefault(ranking.same_as or ranking.name, []).append(ranking.name)
    return families


def _strata(result: RankingResult) -> Iterator[str]:
    by, best = result.settings.by, result.best.name
    parts = {
        stratum.name: stratum.evaluation
        for stratum in result.strata
        if stratum.evaluation and stratum.evaluation.best.value(by) is not None
    }
    if len(alike_names(result)) < 2 or len(parts) < 2:
        return
    column = shortened(result.strata[0].column, 40)
    if all(best in leaders(part) for part in parts.values()):
        yield f"{joined([best])} also leads in each stratum of {column} that can be judged."
        return
    led: dict[str, list[str]] = {}
    for name, part in parts.items():
        led.setdefault(joined(leaders(part)), []).append(name)
    leads = _clauses(f"{names} for {joined(strata)}" for names, strata in led.items())
    yield f"Within strata of {column}, the lead goes to {leads}."
    behind = [
        name
        for name, part in parts.items()
        if any(pair.winner == other for other, pair in part.against(best, by).items())
    ]
    where = f"for {joined(behind)}" if behind else "in none of them"
    yield f"{joined([best])} is significantly behind {where}."


def summary_lines(result: RankingResult) -> Iterator[str]:
    """What was counted, and what was left out."""
    best, groups = result.best, result.groups
    items = counted(best.items, "item")
    items += f" in {counted(groups.count, 'group')}" if groups else ""
    counts = f"{items}, {'about ' * bool(result.estimate)}{best.positives:,} of them positive"
    if best.positives == best.items:
        yield f"{items}, all of them positive: without negatives there is no AUC"
    elif groups and any(ranking.unlisted for ranking in result.rankings):
        yield counts  # Shuffling the union of several short lists is no baseline for any one.
    else:
        chance = figure_text(best.chance_average_precision)
        yield f"{counts}: in random order, their average precision (AP) would be {chance}"
    if best.missing_gold:
        fate = "counted as never found"
        if result.missing == "ignore":
            fate = "left out of these figures (--missing count keeps them)"
        yield f"Missing from the list: {counted(best.missing_gold, 'gold item')}, {fate}"
        if len(absent := result.missing_table()["item"]):
            rest = "… (--save-missing writes them all)" * (len(absent) > _MOST_NAMES)
            yield f"No list holds {listed(absent.head(_MOST_NAMES))}{rest}"
    if best.unjudged and not result.estimate:
        yield f"Unjudged by the gold, and left out: {counted(best.unjudged, 'item')}"
    if groups is None:
        return
    if names := groups.without_positives:
        yield f"No positives, and so 0, in {counted(len(names), 'group')}: {listed(names, 3)}"
    if names := groups.absent:
        fate = "scored 0" if result.missing == "count" else "left out (--missing count scores 0)"
        yield f"In no list, and {fate}: {counted(len(names), 'group')}, {listed(names, 3)}"
    if groups.count < _FEWEST_GROUPS and len(alike_names(result)) > 1:
        yield f"No difference can be significant in fewer than {_FEWEST_GROUPS} groups"
    if groups.without_auc and any(c.metric.needs_both_classes for c in main_columns(result)):
        yield f"The AUC leaves out {counted(groups.without_auc, 'group')} with one class only"
