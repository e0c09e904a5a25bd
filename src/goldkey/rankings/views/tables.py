"""The tables of a ranking evaluation, for the terminal, the page and a paper."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from goldkey.display.table import Cell, DisplayTable, Number, decimals
from goldkey.display.text import p_value
from goldkey.rankings.comparisons import DECIMALS, LAST_DIGIT, Comparison
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.views.verdict import (
    alike_names,
    figure_text,
    interval_text,
    label,
    leaders,
    main_columns,
    recall_caveat,
)

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingFigures, RankingResult


def distinct_rankings(result: RankingResult) -> dict[str, RankingFigures]:
    """The leaderboard by row title. Rankings that are alike share a row, as `ll = tmi`."""
    by_name = {ranking.name: ranking for ranking in result.rankings}
    return {" = ".join(names): by_name[first] for first, names in alike_names(result).items()}


def other_columns(result: RankingResult) -> list[MetricColumn]:
    """The figures that the leaderboard lacks, but for the best cuts."""
    main = main_columns(result)
    return [
        column
        for column in result.settings.columns
        if column not in main and not column.metric.is_cut
        if result.rankings[0].value(column) is not None
        if column.suits_groups or not result.groups
    ]


def leaderboard_table(result: RankingResult) -> DisplayTable:
    """The main figures. The one that orders them has its interval, and so has AP."""
    columns, by = main_columns(result), result.settings.by
    with_ap = [c for c in columns if (by.key, c.key) == ("auc", "average_precision")]
    return figure_table(result, columns, with_interval=[by, *with_ap])


def figure_table(
    result: RankingResult,
    columns: Sequence[MetricColumn],
    with_interval: Sequence[MetricColumn] = (),
) -> DisplayTable:
    """A row for each distinct ranking."""
    board = distinct_rankings(result)
    header = ["Ranking"]
    cells: list[list[Cell]] = [list(board)]
    for column in columns:
        header.append(column.label)
        cells.append([decimals(ranking.value(column), DECIMALS) for ranking in board.values()])
        if column in with_interval and result.has_interval(column):
            header.append("95% interval")
            cells.append([Number(interval_text(r.interval(column))) for r in board.values()])
    return DisplayTable(header, list(zip(*cells, strict=True)), recall_caveat(result, columns))


def cut_table(result: RankingResult) -> DisplayTable | None:
    """Where best to cut each list. Rankings that are alike differ in score, so each has a row."""
    columns = [c for c in result.settings.columns if isinstance(result.best.figures[c.key], Cut)]
    if not columns:
        return None

    def cell(cut: Cut) -> Number:
        # A rank would say it twice.
        score = "" if cut.threshold in (None, cut.n) else f" at {cut.threshold:.6g}"
        return Number(f"{figure_text(cut.value)}{score} (top {cut.n:,})")

    rows: list[list[Cell]] = [
        [r.name, *(cell(r.figures[c.key]) for c in columns)] for r in result.leaderboard()
    ]
    return DisplayTable(["Ranking", *(column.label for column in columns)], rows)


def test_title(result: RankingResult, column: MetricColumn) -> str:
    return f"Paired tests of {label(result, column)} ({test_names(result, [column])})"


def test_names(result: RankingResult, columns: Sequence[MetricColumn]) -> str:
    names = list(dict.fromkeys(map(result.study.test_name, columns)))
    return ", ".join(names) + "; for the blend, a likelihood-ratio test" * bool(result.blend)


def paired_table(
    result: RankingResult, column: MetricColumn, only_best: bool = False
) -> DisplayTable:
    """Each pair of distinct rankings, in the leaderboard's order; the one ahead comes first."""
    titles = {ranking.name: title for title, ranking in distinct_rankings(result).items()}
    place = {name: number for number, name in enumerate(titles)}
    pairs = [pair for pair in result.compared_by(column) if pair.a in place and pair.b in place]
    main = main_columns(result)
    values = {r.name: np.array([r.value(c) or 0 for c in main]) for r in result.rankings}

    def row(pair: Comparison) -> list[Cell]:
        first, second = (pair.a, pair.b) if pair.difference >= 0 else (pair.b, pair.a)
        behind = [c.label for c in compress(main, values[second] - values[first] >= LAST_DIGIT)]
        outcome = f"better, but behind in {', '.join(behind)}" if behind else "better"
        gain = figure_text(abs(pair.difference))
        if pair.is_tiny and pair.difference:
            gain, outcome = f"<{LAST_DIGIT}", "better, by too little to see"
        if pair.winner is None:
            outcome = "untestable" if pair.p is None else "no significant difference"
        z, ps = decimals(pair.z and abs(pair.z)), (pair.p, pair.p_adjusted)
        test = [z, *(Number(p_value(p), p) for p in ps)]
        return [titles[first], titles[second], Number(gain), *test, outcome]

    pairs.sort(key=lambda pair: sorted([place[pair.a], place[pair.b]]))
    rows = list(map(row, pairs[: len(place) - 1] if only_best else pairs))
    header = ["Ranking", "Against", f"{column.label} gain", "z", "p", "p (Holm)", "Verdict"]
    return DisplayTable(header, rows)


def strata_title(result: RankingResult) -> str:
    by = label(result, result.settings.by)
    return f"{by[0].upper()}{by[1:]} within each stratum of {result.strata[0].column}"


def strata_table(result: RankingResult) -> DisplayTable:
    """A column for each stratum."""
    by, board = result.settings.by, distinct_rankings(result)
    columns: list[list[Cell]] = [["Items", "Positives", *board]]
    for stratum in result.strata:
        cells: list[Cell] = [None] * len(board)
        if (part := stratum.evaluation) and part.best.value(by) is not None:
            marks = {name: "†" for name, x in part.against(part.best.name, by).items() if x.winner}
            marks |= dict.fromkeys(leaders(part), "*") if len(board) > 1 else {}
            names = (ranking.name for ranking in board.values())
            cells = [Number(figure_text(part[n].value(by)), mark=marks.get(n, "")) for n in names]
        columns.append([stratum.items, stratum.positives, *cells])
    header = [result.strata[0].column, *(stratum.name for stratum in result.strata)]
    note = "* leads its stratum; † is significantly worse." if len(board) > 1 else ""
    return DisplayTable(header, list(zip(*columns, strict=True)), note)


def blend_table(weights: dict[str, float]) -> DisplayTable:
    by_size = sorted(weights, key=lambda name: -abs(weights[name]))
    rows: list[list[Cell]] = [[name, Number(f"{weights[name]:+.3f}")] for name in by_size]
    return DisplayTable(["Ranking", "Weight"], rows)


def group_table(result: RankingResult, part: pl.DataFrame | None = None) -> DisplayTable:
    """The main figures of each ranking in each group, or in a `part` of the groups' table."""
    assert result.groups is not None
    columns = main_columns(result)
    table = (result.groups.table if part is None else part).select(
        "ranking", "group", "items", "positives", *(column.name for column in columns)
    )
    rows = [
        [name, str(group), items, positives, *(decimals(figure, DECIMALS) for figure in figures)]
        for name, group, items, positives, *figures in table.iter_rows()
    ]
    labels = (column.label for column in columns)
    return DisplayTable(["Ranking", result.groups.column, "Items", "Positives", *labels], rows)


def paper_table(result: RankingResult) -> DisplayTable:
    """The main figures, with the best in bold; with strata, for the whole and then for each."""
    columns = main_columns(result)
    # A user who chooses the columns gets those alone.
    has_interval = not result.settings.show and result.has_interval(columns[0])
    header = ["Ranking", *(column.label for column in columns)]
    header[2:2] = ["95% CI"] * has_interval

    def rows_of(part: RankingResult) -> Iterator[list[Cell]]:
        board = distinct_rankings(part)
        marked = zip(*(_marked(part, list(board.values()), c) for c in columns), strict=True)
        for (title, ranking), (first, *rest) in zip(board.items(), marked, strict=True):
            interval = [Number(interval_text(ranking.interval(columns[0])))] * has_interval
            yield [title, first, *interval, *rest]

    rows = list(rows_of(result))
    if result.strata:
        header.insert(0, result.strata[0].column)
        parts = [("all", result), *((s.name, s.evaluation) for s in result.strata)]
        rows = [
            ["" if number else name, *row]
            for name, part in parts
            if part is not None
            for number, row in enumerate(rows_of(part))
        ]
    notes = [recall_caveat(result, columns)]
    if result.estimate:
        notes.insert(0, f"Estimated from {result.estimate.marks:,} marks.")
    if result.groups:
        notes.insert(0, f"Means over {result.groups.count:,} groups.")
    if len(distinct_rankings(result)) > 1:
        tests = f"{test_names(result, columns)}; Holm's correction"
        notes.append(f"Bold: best. † Worse than the best at p < 0.05 ({tests}).")
    return DisplayTable(header, rows, " ".join(filter(None, notes)))


def _marked(
    result: RankingResult, board: Sequence[RankingFigures], column: MetricColumn
) -> Iterator[Number]:
    best = max(board, key=lambda ranking: ranking.value(column) or 0)
    worse = {name for name, pair in result.against(best.name, column).items() if pair.winner}
    for ranking in board:
        text = figure_text(value := ranking.value(column))
        is_best = value is not None and text == figure_text(best.value(column))
        is_worse = not is_best and ranking.name in worse
        yield Number(text, bold=is_best and len(board) > 1, mark="†" * is_worse)
