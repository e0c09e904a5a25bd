"""What a ranking evaluation says, in sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from goldkey.display.text import shortened
from goldkey.errors import counted, listed
from goldkey.rankings.comparisons import DECIMALS, LAST_DIGIT
from goldkey.rankings.metrics import MetricColumn

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingFigures, RankingResult

_WIDE_INTERVAL = 0.3
_MOST_NAMES, _MOST_RIVALS = 5, 2
_FEWEST_GROUPS = 6
"""Five that all agree give a sign-flip test's p of 2 / 32."""


def verdict_lines(result: RankingResult) -> list[str]:
    """Which ranking leads, whom it beats, and where another figure or a stratum disagrees."""
    board = [ranking for ranking in result.leaderboard() if ranking.same_as is None]
    grounds = [*_estimate(result), *(result.agreement.sentences() if result.agreement else ())]
    if len(result.rankings) == 1:
        return [_alone(result), *grounds]
    return [
        _lead(result, board),
        *_tests(result, board),
        *_disagreements(result, board),
        *_strata(result),
        *_alike(result),
        *grounds,
    ]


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


def _with_interval(ranking: RankingFigures, column: MetricColumn) -> str:
    text, interval = figure_text(ranking.value(column)), interval_text(ranking.interval(column))
    return text if interval == "–" else f"{text} (95% interval {interval})"


def _alone(result: RankingResult) -> str:
    best, by = result.best, result.settings.by
    return f"The {label(result, by)} of {joined([best.name])} is {_with_interval(best, by)}."


def leaders(result: RankingResult) -> list[str]:
    """The rankings that share the first place."""
    by = result.settings.by
    top = result.best.value(by) or 0
    return [r.name for r in result.leaderboard() if top - (r.value(by) or 0) < 1e-12]


def _lead(result: RankingResult, board: Sequence[RankingFigures]) -> str:
    by, names = result.settings.by, leaders(result)
    if len(names) > 1:
        value = figure_text(board[0].value(by))
        return f"{joined(names)} tie for the largest {label(result, by)}, {value}."
    return f"{joined(names)} has the largest {label(result, by)}, {_with_interval(board[0], by)}."


def _tests(result: RankingResult, board: Sequence[RankingFigures]) -> Iterator[str]:
    best, tied = board[0].name, leaders(result)
    pairs = result.against(best, result.settings.by)
    beaten, barely, level, untested = claims = [
        "is significantly better than {}",
        f"is significantly better than {{}}, but by less than {LAST_DIGIT}: too little to see",
        "is not shown to be better than {}",
        "cannot be tested against {}: the items are too few, or vary too little",
    ]
    others: dict[str, list[str]] = {claim: [] for claim in claims}
    for name in (ranking.name for ranking in result.leaderboard() if ranking.name not in tied):
        if pairs[name].winner:
            others[barely if pairs[name].is_tiny else beaten].append(name)
        else:
            others[untested if pairs[name].p is None else level].append(name)
    subject = "It" if len(tied) == 1 else joined([best])
    for claim, names in others.items():
        rest = "all the others" if claim in (beaten, barely) else "any of the others"
        is_all = len(names) == len(result.rankings) - len(tied) > _MOST_NAMES
        if names:
            yield f"{subject} {claim.format(rest if is_all else joined(names))}."


def _disagreements(result: RankingResult, board: Sequence[RankingFigures]) -> Iterator[str]:
    """The rankings that another of the main figures puts above the leader."""
    best, by = board[0], result.settings.by
    rivals: dict[str, list[MetricColumn]] = {}
    for column in main_columns(result):
        rival = max(board, key=lambda ranking: ranking.value(column) or 0)
        if (rival.value(column) or 0) - (best.value(column) or 0) >= LAST_DIGIT:
            rivals.setdefault(rival.name, []).append(column)

    def is_significant(name: str, column: MetricColumn) -> bool:
        return result.against(best.name, column)[name].winner is not None

    def gap(name: str, column: MetricColumn) -> str:
        values = " against ".join(figure_text(r.value(column)) for r in (result[name], best))
        outcome = "significant" if is_significant(name, column) else "not significant"
        return f"{column.label} ({values}, {outcome})"

    by_evidence = sorted(rivals, key=lambda n: -sum(is_significant(n, c) for c in rivals[n]))
    if shown := by_evidence[:_MOST_RIVALS]:
        claims = (
            f"{joined([name])} is ahead in {joined([gap(name, c) for c in rivals[name]])}"
            for name in shown
        )
        has_auc = any(c.key == "auc" for name in shown for c in (by, *rivals[name]))
        subject = "The AUC and the top of the list" if has_auc else "The figures"
        yield f"{subject} disagree: {'; '.join(claims)}."


def _alike(result: RankingResult) -> Iterator[str]:
    if families := [names for names in alike_names(result).values() if len(names) > 1]:
        shown = "; ".join(map(joined, families[:_MOST_NAMES]))
        more = "; and more" if families[_MOST_NAMES:] else ""
        yield f"These rank alike, and are shown and tested once: {shown}{more}."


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
    leads = [f"{names} for {joined(strata)}" for names, strata in led.items()]
    more = "; and more" if leads[_MOST_NAMES:] else ""
    yield f"Within strata of {column}, the lead goes to {'; '.join(leads[:_MOST_NAMES])}{more}."
    behind = [
        name
        for name, part in parts.items()
        if any(pair.winner == other for other, pair in part.against(best, by).items())
    ]
    where = f"for {joined(behind)}" if behind else "in none of them"
    yield f"{joined([best])} is significantly behind {where}."


def summary_lines(result: RankingResult) -> list[str]:
    """What was counted, and what was left out."""
    best, groups = result.best, result.groups
    items = counted(best.items, "item")
    if groups:
        items += f" in {counted(groups.count, 'group')}"
    about = "about " if result.estimate else ""
    lines = [
        f"{items}, {about}{best.positives:,} of them positive: chance gives "
        f"an average precision (AP) of {figure_text(best.chance_average_precision)}"
    ]
    if groups and any(ranking.unlisted for ranking in result.rankings):
        # Shuffling the union of several short lists is no baseline for any one of them.
        lines = [f"{items}, {best.positives:,} of them positive"]
    if best.positives == best.items:
        lines = [f"{items}, all of them positive: without negatives there is no AUC"]
    if best.missing_gold:
        fate = "counted as never found"
        if result.missing == "ignore":
            fate = "left out of these figures (--missing count keeps them)"
        lines.append(f"Missing from the list: {counted(best.missing_gold, 'gold item')}, {fate}")
        if len(absent := result.missing_table()["item"]):
            rest = "… (--save-missing writes them all)" * (len(absent) > _MOST_NAMES)
            lines.append(f"No list holds {listed(absent.head(_MOST_NAMES))}{rest}")
    if best.unjudged and not result.estimate:
        lines.append(f"Unjudged by the gold, and left out: {counted(best.unjudged, 'item')}")
    if groups and (names := groups.without_positives):
        lines.append(
            f"No positives, and so 0, in {counted(len(names), 'group')}: {listed(names, 3)}"
        )
    if groups and (names := groups.absent):
        fate = "scored 0" if result.missing == "count" else "left out (--missing count scores 0)"
        lines.append(f"In no list, and {fate}: {counted(len(names), 'group')}, {listed(names, 3)}")
    if groups and groups.count < _FEWEST_GROUPS and len(alike_names(result)) > 1:
        lines.append(f"No difference can be significant in fewer than {_FEWEST_GROUPS} groups")
    shows_auc = any(column.metric.needs_both_classes for column in main_columns(result))
    if groups and groups.without_auc and shows_auc:
        lines.append(
            f"The AUC leaves out {counted(groups.without_auc, 'group')} with one class only"
        )
    return lines
