"""A ranking evaluation as tables of text, for the terminal and the page."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from goldkey.display.text import p_value
from goldkey.rankings.evaluation import LAST_DIGIT, Comparison, Evaluation, RankingFigures
from goldkey.rankings.figures import Column, Cut
from goldkey.rankings.views.verdict import alike_names, figure_text, interval_text, label, leaders


class Cells(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def distinct_rankings(result: Evaluation) -> dict[str, RankingFigures]:
    """The leaderboard by row title. Rankings that are alike share a row, as `ll = tmi`."""
    by_name = {ranking.name: ranking for ranking in result.rankings}
    return {" = ".join(names): by_name[first] for first, names in alike_names(result).items()}


def defined(result: Evaluation, columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if result.rankings[0].value(column) is not None]


def main_columns(result: Evaluation) -> list[Column]:
    """The figure that orders the leaderboard, then the other headline figures."""
    return defined(result, result.settings.tested)


def leaderboard_cells(result: Evaluation) -> Cells:
    """The main figures. Only the first has its interval, and AP if the AUC is first."""
    by = result.settings.by
    with_interval = [
        column
        for column in main_columns(result)
        if column == by or (by.key, column.key) == ("auc", "average_precision")
    ]
    return figure_cells(result, main_columns(result), with_interval)


def other_columns(result: Evaluation) -> list[list[Column]]:
    """The figures that the leaderboard lacks: those of the top n, of the whole list, and cuts."""
    rest = defined(result, [c for c in result.settings.columns if c not in result.settings.tested])
    return [
        [column for column in rest if column.n],
        [column for column in rest if not column.n and not column.figure.is_cut],
        [column for column in rest if column.figure.is_cut],
    ]


def figure_cells(
    result: Evaluation, columns: Sequence[Column], with_interval: Sequence[Column] = ()
) -> Cells:
    """A row for each distinct ranking."""

    def cells(ranking: RankingFigures) -> list[tuple[str, str]]:
        row = []
        for column in columns:
            row.append((column.label, _cell(ranking, column)))
            if column in with_interval and result.has_interval(column):
                row.append(("95% interval", interval_text(ranking.interval(column))))
        return row

    rows = {title: cells(ranking) for title, ranking in distinct_rankings(result).items()}
    header = ["Ranking", *(heading for heading, _ in next(iter(rows.values())))]
    return Cells(header, [[title, *(cell for _, cell in row)] for title, row in rows.items()])


def _cell(ranking: RankingFigures, column: Column) -> str:
    cut = ranking.figures[column.key]
    if isinstance(cut, Cut) and cut.threshold is not None:
        score = f" at {cut.threshold:.6g}" * (cut.threshold != cut.n)  # A rank would say it twice.
        return f"{figure_text(cut.value)}{score} (top {cut.n:,})"
    return figure_text(ranking.value(column))


def test_title(result: Evaluation, column: Column) -> str:
    if result.groups:
        return f"Paired t-tests of {column.label} over {result.groups.count:,} groups"
    if column.key == "auc":
        return "DeLong's paired tests of the AUC"
    return f"Paired tests of {column.label}, on {result.settings.resamples:,} resamples"


def paired_cells(result: Evaluation, column: Column, only_best: bool = False) -> Cells:
    """Each pair of distinct rankings, in the leaderboard's order; the one ahead comes first."""
    rankings = {ranking.name: ranking for ranking in distinct_rankings(result).values()}
    place = {name: number for number, name in enumerate(rankings)}
    pairs = [pair for pair in result.tests[column.name] if pair.a in place and pair.b in place]
    rows = []
    for pair in sorted(pairs, key=lambda pair: sorted([place[pair.a], place[pair.b]])):
        if only_best and min(place[pair.a], place[pair.b]):
            break
        first, second = (pair.a, pair.b) if pair.difference >= 0 else (pair.b, pair.a)
        z = "–" if pair.z is None else f"{abs(pair.z):.3f}"
        gain = figure_text(abs(pair.difference))
        if pair.is_tiny and pair.difference:
            gain = f"<{LAST_DIGIT}"
        words = _outcome(result, pair, rankings[first], rankings[second])
        rows.append([first, second, gain, z, p_value(pair.p), p_value(pair.p_adjusted), words])
    statistic = "t" if result.groups else "z"
    header = ["Ranking", "Against", f"{column.label} gain", statistic, "p", "p (Holm)", "Verdict"]
    return Cells(header, rows)


def _outcome(
    result: Evaluation, pair: Comparison, first: RankingFigures, second: RankingFigures
) -> str:
    if pair.winner is None:
        return "untestable" if pair.p is None else "no significant difference"
    if pair.is_tiny:
        return "better, by too little to see"
    behind = [
        column.label
        for column in result.settings.tested
        if (second.value(column) or 0) - (first.value(column) or 0) >= LAST_DIGIT
    ]
    return f"better, but behind in {', '.join(behind)}" if behind else "better"


def strata_title(result: Evaluation) -> str:
    by = label(result, result.settings.by)
    return f"{by[0].upper()}{by[1:]} within each stratum of {result.strata[0].column}"


def strata_cells(result: Evaluation) -> Cells:
    """A column for each stratum. `*` marks its leaders, and `†` those significantly worse."""
    by, board = result.settings.by, distinct_rankings(result)
    columns = [["Items", "Positives", *board]]
    for stratum in result.strata:
        cells = ["–  "] * len(board)
        if (part := stratum.evaluation) and part.best.value(by) is not None:
            first, pairs = leaders(part), part.against(part.best.name, by)
            marks = {name: "†" for name, pair in pairs.items() if pair.winner}
            marks |= dict.fromkeys(first, "*") if len(board) > 1 else {}
            names = (ranking.name for ranking in board.values())
            cells = [f"{figure_text(part[n].value(by))} {marks.get(n, ' ')}" for n in names]
        columns.append([f"{stratum.items:,}  ", f"{stratum.positives:,}  ", *cells])
    header = [result.strata[0].column, *(f"{stratum.name}  " for stratum in result.strata)]
    return Cells(header, [list(row) for row in zip(*columns, strict=True)])


def blend_cells(weights: dict[str, float]) -> Cells:
    by_size = sorted(weights, key=lambda name: -abs(weights[name]))
    return Cells(["Ranking", "Weight"], [[name, f"{weights[name]:+.3f}"] for name in by_size])


def group_cells(result: Evaluation, part: pl.DataFrame | None = None) -> Cells:
    """The main figures of each ranking in each group, or in a `part` of the groups' table."""
    assert result.groups is not None
    columns = main_columns(result)
    table = (result.groups.table if part is None else part).select(
        "ranking", "group", "items", "positives", *(column.name for column in columns)
    )
    rows = [
        [name, str(group), f"{items:,}", f"{positives:,}", *map(figure_text, figures)]
        for name, group, items, positives, *figures in table.iter_rows()
    ]
    labels = (column.label for column in columns)
    return Cells(["Ranking", result.groups.column, "Items", "Positives", *labels], rows)
